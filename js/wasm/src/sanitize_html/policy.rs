//! The policy behind the rewrite. It allows what the options list, so that it refuses what cannot be safe.

use fumehood_core::rewrite::is_svg;
use fumehood_core::{Policy, PolicyBuilder, PolicyOption, UrlRole, UrlVerdict};

use super::nesting::Nesting;
use super::rules::{Frames, Rules, TagRules};

impl Rules {
    /// Makes the rules ready for use, and gives their policy.
    pub(super) fn prepare(&mut self) -> PolicyBuilder {
        Nesting::add_to(&mut self.tags);
        let builder = (Policy::broad().into_builder())
            .link_rel(None)
            .id_prefix(None)
            .disable([PolicyOption::PrefixIdReferences]);
        let builder = self.with_schemes(self.with_attributes(self.with_tags(builder)));
        self.number_tags();
        builder
    }

    fn allows(&self, tag: &str) -> bool {
        self.allows_any_tag || self.tags.get(tag).is_some_and(|own| own.is_allowed)
    }

    /// A policy allows a figure as a whole, with its elements and their attributes.
    fn is_of_figure(&self, tag: &str) -> bool {
        self.allows("svg") && (is_svg(tag) || tag == "title")
    }

    /// The rules for every tag, and then those of each that is allowed.
    fn allowed(&self) -> impl Iterator<Item = (&str, &TagRules)> {
        let own = self.tags.iter().map(|(tag, own)| (&**tag, own));
        let own = own.filter(|(tag, _)| self.allows(tag) && !self.is_of_figure(tag));
        [("*", &self.every_tag)].into_iter().chain(own)
    }

    fn with_tags(&self, mut builder: PolicyBuilder) -> PolicyBuilder {
        if !self.allows_any_tag {
            let tags = self.allowed().skip(1).map(|(tag, _)| tag);
            builder = builder.set_tags(tags.filter(|&tag| tag != "iframe"));
        }
        if self.allows("svg") {
            builder = builder.enable([PolicyOption::InlineSvg]);
        }
        match &self.frames {
            _ if !self.allows("iframe") => builder,
            None => builder.allow_any_frame(true),
            Some(frames) => frames.allow(builder),
        }
    }

    fn with_attributes(&self, mut builder: PolicyBuilder) -> PolicyBuilder {
        // Where the options name no list, that of the preset stands for all that is safe.
        let is_open = |(_, own): (&str, &TagRules)| {
            let has_styles = own.styles.is_some() || self.every_tag.styles.is_some();
            (own.attributes.globs.iter()).any(|glob| prefix_of(glob).is_none())
                || (own.attributes.exact.iter().any(|name| name == "style") && !has_styles)
        };
        builder = if self.allows_any_attribute || self.allowed().any(is_open) {
            (builder.allow_attribute_prefixes(["data-"])).allow_attributes("a", ["download", "rel"])
        } else {
            builder.clear_attributes()
        };
        // Whichever option has left a frame its sandbox, that is not to be widened.
        builder = builder.allow_attributes("iframe", ["sandbox"]);
        let has_figures = self.allows("svg");
        let is_for_html = |name: &&String| {
            let is_of_xml = *name == "xmlns" || name.contains(':');
            *name != "style" && !(has_figures && is_of_xml)
        };
        for (tag, own) in self.allowed() {
            let with_values = own.values.iter().map(|(name, ..)| name);
            let names = own.attributes.exact.iter().chain(with_values);
            let prefixes = own
                .attributes
                .globs
                .iter()
                .filter_map(|glob| prefix_of(glob));
            builder = builder
                .allow_attributes(tag, names.filter(is_for_html))
                .allow_attribute_prefixes(prefixes);
            if let Some(styles) = &own.styles {
                builder = builder.allow_style_properties(tag, styles.iter().map(|(name, _)| name));
            }
        }
        builder
    }

    fn with_schemes(&self, builder: PolicyBuilder) -> PolicyBuilder {
        let lists = self.allowed().filter_map(|(_, own)| own.schemes.as_ref());
        let mut builder = builder.set_url_schemes([""; 0]);
        for scheme in lists.flat_map(|list| &list.exact) {
            builder = match &**scheme {
                "data" => builder.enable([PolicyOption::InlineImages]),
                _ => builder.allow_url_schemes([scheme]),
            };
        }
        builder
    }
}

impl Frames {
    fn allow(&self, builder: PolicyBuilder) -> PolicyBuilder {
        let builder = builder.allow_frame_hosts(&self.hosts);
        if self.domains.is_empty() {
            return builder;
        }
        let frames = self.clone();
        let builder = builder
            .allow_frame_hosts(&self.domains)
            .allow_any_frame(true);
        builder.url_hook(move |url| match (url.role(), url.host()) {
            (UrlRole::Frame, host) if !host.is_some_and(|host| frames.has(host)) => {
                UrlVerdict::Drop
            }
            _ => UrlVerdict::Keep,
        })
    }

    fn has(&self, host: &str) -> bool {
        let is_within = |domain: &String| {
            (host.strip_suffix(domain)).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        self.hosts.iter().any(|listed| listed == host) || self.domains.iter().any(is_within)
    }
}

/// What a policy is asked to allow for a glob such as `data-*`. It is asked for `on*` too, and says why not.
fn prefix_of(glob: &str) -> Option<&str> {
    let prefix = glob.split('*').next()?;
    (prefix.contains('-') || prefix.starts_with("on")).then_some(prefix)
}
