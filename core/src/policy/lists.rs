//! A policy as it is written down, before it is checked or compiled.

use std::collections::{BTreeMap, BTreeSet};

use fumehood_gate::SCOPE_ATTRIBUTE;
use url::Url;

use super::KATEX_ELEMENT;
use super::PolicyOption;
use super::hook::{AttributeHook, LinkHook, UrlHook};
use super::options::Options;
use super::proxy::Proxy;
use crate::html::Typing;

/// Stands for every tag, wherever a list is kept by tag.
pub(super) const EVERY_TAG: &str = "*";

const FRAME_ATTRIBUTES: [&str; 4] = ["allowfullscreen", "height", "src", "width"];

/// Names by tag.
pub(super) type ByTag = BTreeMap<String, BTreeSet<String>>;

/// All names but those of classes are in lower case.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Lists {
    pub(crate) options: Options,
    /// Of the options that a context can turn on, those that were turned off by name.
    pub(super) declined: Options,
    pub(super) tags: BTreeSet<String>,
    /// These go with their content, unless they are kept.
    pub(super) dropped_tags: BTreeSet<String>,
    /// By tag and attribute. An entry for one tag overrides the entry for every tag.
    pub(super) attributes: BTreeMap<(String, String), Grant>,
    pub(crate) attribute_prefixes: BTreeSet<String>,
    /// In the order in which they are added to a tag.
    pub(super) forced: Vec<Forced>,
    pub(super) classes: ByTag,
    pub(super) class_prefixes: ByTag,
    pub(super) style_properties: ByTag,
    pub(super) schemes: BTreeSet<String>,
    pub(super) relative_urls: Relative,
    pub(super) id_prefix: IdPrefix,
    pub(crate) link_rel: Option<String>,
    pub(crate) frame_hosts: BTreeSet<String>,
    pub(super) allows_any_frame: bool,
    /// Beside `a`, the elements whose text gains no links, if they are not the usual ones.
    pub(crate) unlinked_tags: Option<BTreeSet<String>>,
    /// In place of [`EscapeTags`](PolicyOption::EscapeTags).
    pub(super) typing: Option<Typing>,
    pub(crate) link_hook: Option<LinkHook>,
    pub(super) proxy: Option<Proxy>,
    pub(super) url_hook: Option<UrlHook>,
    pub(super) attribute_hook: Option<AttributeHook>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Grant {
    Whole,
    /// Only with one of these values, in any letter case.
    Values(BTreeSet<String>),
    /// Only the allowed classes of `class`, or the allowed properties of `style`.
    Narrowed,
    Removed,
}

#[derive(Clone, Debug, Hash)]
pub(super) struct Forced {
    pub(super) tag: String,
    pub(super) attribute: String,
    pub(super) value: String,
}

/// A [`RelativeUrls`](super::RelativeUrls), parsed. Only `Context` reads the context's base.
#[derive(Clone, Debug, Default, Hash)]
pub(super) enum Relative {
    #[default]
    Keep,
    Deny,
    Base(Url),
    Root(Url, String),
    Context,
}

#[derive(Clone, Debug, Default, Hash)]
pub(super) enum IdPrefix {
    #[default]
    None,
    Fixed(String),
    Context,
}

impl Lists {
    pub(super) fn grant(&mut self, tag: &str, attribute: &str, grant: Grant) {
        let (tag, attribute) = (tag.to_ascii_lowercase(), attribute.to_ascii_lowercase());
        if tag == EVERY_TAG {
            self.attributes.retain(|(_, name), _| *name != attribute);
        }
        self.attributes.insert((tag, attribute), grant);
    }

    pub(super) fn force(&mut self, tag: &str, attribute: &str, value: &str) {
        self.unforce(tag, attribute);
        self.forced.push(Forced {
            tag: tag.to_ascii_lowercase(),
            attribute: attribute.to_ascii_lowercase(),
            value: value.to_owned(),
        });
    }

    pub(super) fn unforce(&mut self, tag: &str, attribute: &str) {
        self.forced.retain(|forced| {
            !(forced.tag.eq_ignore_ascii_case(tag)
                && forced.attribute.eq_ignore_ascii_case(attribute))
        });
    }

    pub(super) fn keeps(&self, tag: &str) -> bool {
        match tag {
            "iframe" => self.allows_any_frame || !self.frame_hosts.is_empty(),
            "svg" => self.options.has(PolicyOption::InlineSvg),
            KATEX_ELEMENT => self.keeps_katex(),
            _ => self.tags.contains(tag),
        }
    }

    /// Whether a formula from KaTeX keeps its layout. The repairs read that, and it counts as a figure.
    pub(crate) fn keeps_katex(&self) -> bool {
        self.options.has(PolicyOption::InlineSvg)
            && self.options.has_repairs()
            && !self.options.has(PolicyOption::StyledBox)
            && self.typing().is_none()
            && ["math", "mtext", "span"].iter().all(|tag| self.keeps(tag))
    }

    pub(super) fn kept_tags(&self) -> impl Iterator<Item = &str> {
        let others = ["iframe", "svg", KATEX_ELEMENT]
            .into_iter()
            .filter(|tag| self.keeps(tag));
        self.tags.iter().map(String::as_str).chain(others)
    }

    /// Whether a `style` attribute can make a block inline.
    pub(crate) fn may_keep_display(&self) -> bool {
        (self.style_properties.values())
            .any(|names| names.contains("display") || names.contains("all"))
    }

    pub(crate) fn has_style_properties(&self) -> bool {
        !self.style_properties.is_empty()
    }

    /// How tags that are not allowed are read, unless that is as a browser reads them.
    pub(crate) fn typing(&self) -> Option<Typing> {
        let escapes = self.options.has(PolicyOption::EscapeTags);
        self.typing.or(escapes.then_some(Typing::Escape))
    }

    /// The policy's own, where the context has none.
    pub(crate) fn fixed_id_prefix(&self) -> Option<&str> {
        match &self.id_prefix {
            IdPrefix::Fixed(prefix) => Some(prefix),
            IdPrefix::None | IdPrefix::Context => None,
        }
    }

    /// Whether `attribute` was removed by name, which outweighs an allowed prefix.
    pub(super) fn removes(&self, tag: &str, attribute: &str) -> bool {
        let grant = |owner: &str| {
            self.attributes
                .get(&(owner.to_owned(), attribute.to_owned()))
        };
        is_the_gates(attribute) || grant(tag).or_else(|| grant(EVERY_TAG)) == Some(&Grant::Removed)
    }

    /// The attributes that stay on `tag`.
    pub(super) fn attributes_of(&self, tag: &str) -> BTreeMap<&str, &Grant> {
        // What an option or a frame brings with it gives way to anything that was asked for by name.
        let mut grants = BTreeMap::new();
        if tag == "svg" {
            grants.insert(super::FIGURE_ATTRIBUTE, &Grant::Whole);
            return grants;
        } else if tag == KATEX_ELEMENT {
            grants.extend(["class", super::FIGURE_ATTRIBUTE].map(|name| (name, &Grant::Whole)));
            return grants;
        }
        if self.options.has(PolicyOption::TextAlign) {
            grants.insert("style", &Grant::Narrowed);
        }
        if self.keeps_code_languages(tag) {
            grants.insert("class", &Grant::Narrowed);
        }
        if self.options.has(PolicyOption::StyledBox) {
            grants.extend(["class", "style"].map(|name| (name, &Grant::Narrowed)));
            grants.insert("id", &Grant::Whole);
        }
        if self.options.has(PolicyOption::MarkQuotes) {
            grants.insert(super::QUOTE_ATTRIBUTE, &Grant::Whole);
        }
        if tag == "a" && self.options.has(PolicyOption::RepairMail) {
            grants.insert(super::LEADS_TO_ATTRIBUTE, &Grant::Whole);
        }
        if tag == "iframe" {
            grants.extend(FRAME_ATTRIBUTES.map(|name| (name, &Grant::Whole)));
        }
        for owner in [EVERY_TAG, tag] {
            let entries = self.attributes.range((owner.to_owned(), String::new())..);
            let own = entries.take_while(|((tag, _), _)| tag == owner);
            grants.extend(own.map(|((_, attribute), grant)| (attribute.as_str(), grant)));
        }
        let may_stay = |name| !is_the_gates(name) || (tag, name) == ("iframe", "sandbox");
        // `retain` would bring in the code for removal, a kilobyte of the npm package.
        let mut kept = BTreeMap::new();
        kept.extend(
            grants
                .iter()
                .filter(|(name, grant)| ***grant != Grant::Removed && may_stay(name)),
        );
        kept
    }

    /// The attributes that `tag` always has, with their values.
    pub(super) fn forced_of(&self, tag: &str) -> impl Iterator<Item = (&str, &str)> {
        let own = self.forced.iter().filter(move |forced| forced.tag == tag);
        own.map(|forced| (&*forced.attribute, &*forced.value))
    }

    pub(crate) fn keeps_code_languages(&self, tag: &str) -> bool {
        self.options.has(PolicyOption::CodeLanguages) && matches!(tag, "code" | "pre")
    }

    pub(crate) fn has_hook(&self) -> bool {
        self.url_hook.is_some() || self.attribute_hook.is_some() || self.link_hook.is_some()
    }
}

/// Whether only the gate writes `attribute`. A frame's own `sandbox` can narrow the gate's.
pub(super) fn is_the_gates(attribute: &str) -> bool {
    matches!(attribute, "sandbox" | SCOPE_ATTRIBUTE)
}

/// The sets that hold for `tag`: its own, and that of every tag.
pub(super) fn sets_of<'l>(
    names: &'l ByTag,
    tag: &str,
) -> impl Iterator<Item = &'l BTreeSet<String>> + Clone + use<'l> {
    [names.get(tag), names.get(EVERY_TAG)].into_iter().flatten()
}
