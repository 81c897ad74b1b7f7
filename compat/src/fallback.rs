//! The bodies that go to ammonia: those that may hold something which the settings keep and our
//! engines cannot write.

use std::borrow::Cow;
use std::sync::Arc;

use ammonia::{Builder, UrlRelative, UrlRelativeEvaluate};

use fumehood_core::unchecked::{Config, Relative, UrlFn};

/// Which of those things the settings keep.
#[derive(Clone, Copy)]
pub(crate) struct Gaps {
    comments: bool,
    /// Without `svg` itself, ammonia drops every SVG element for its namespace.
    svg: bool,
    /// Its text is written unescaped, though the parser can reopen formatting elements inside it.
    plaintext: bool,
}

impl Gaps {
    pub(crate) fn of(config: &Config<'_>) -> Self {
        Self {
            comments: !config.strip_comments,
            svg: config.tags.contains("svg"),
            plaintext: config.tags.contains("plaintext"),
        }
    }

    pub(crate) fn any(self) -> bool {
        self.comments || self.svg || self.plaintext
    }

    /// It does not parse, so a `<svg` in an attribute's value counts too.
    pub(crate) fn may_be_in(self, input: &str) -> bool {
        let input = input.as_bytes();
        self.any() && memchr::memchr_iter(b'<', input).any(|at| self.may_start(&input[at + 1..]))
    }

    fn may_start(self, after_bracket: &[u8]) -> bool {
        let is_named = |name: &[u8]| {
            (after_bracket.get(..name.len())).is_some_and(|start| start.eq_ignore_ascii_case(name))
        };
        match after_bracket {
            [b'!' | b'?', ..] => self.comments,
            [b'/', next, ..] => self.comments && !next.is_ascii_alphabetic(),
            _ => (self.svg && is_named(b"svg")) || (self.plaintext && is_named(b"plaintext")),
        }
    }
}

pub(crate) fn builder<'a>(config: &Config<'a>) -> Builder<'a> {
    let mut builder = Builder::empty();
    builder
        .tags((*config.tags).clone())
        .clean_content_tags((*config.clean_content_tags).clone())
        .tag_attributes((*config.tag_attributes).clone())
        .tag_attribute_values(config.tag_attribute_values.clone())
        .set_tag_attribute_values(config.set_tag_attribute_values.clone())
        .generic_attributes((*config.generic_attributes).clone())
        .url_schemes((*config.url_schemes).clone())
        .url_relative(url_relative(&config.url_relative))
        .link_rel(config.link_rel)
        .allowed_classes(config.allowed_classes.clone())
        .strip_comments(config.strip_comments)
        .id_prefix(config.id_prefix);
    if let Some(prefixes) = &config.generic_attribute_prefixes {
        builder.generic_attribute_prefixes(prefixes.clone());
    }
    if let Some(properties) = &config.style_properties {
        builder.filter_style_properties(properties.clone());
    }
    if let Some(filter) = &config.attribute_filter {
        let filter = Arc::clone(&filter.0);
        builder.attribute_filter(move |tag, name, value| filter(tag, name, value));
    }
    builder
}

fn url_relative<'a>(relative: &Relative<'a>) -> UrlRelative<'a> {
    match relative {
        Relative::Deny => UrlRelative::Deny,
        Relative::PassThrough => UrlRelative::PassThrough,
        Relative::RewriteWithBase(base) => UrlRelative::RewriteWithBase(base.clone()),
        Relative::RewriteWithRoot { root, path } => UrlRelative::RewriteWithRoot {
            root: root.clone(),
            path: path.clone(),
        },
        Relative::Custom(evaluate) => {
            UrlRelative::Custom(Box::new(SharedEvaluate(Arc::clone(&evaluate.0))))
        }
    }
}

struct SharedEvaluate<'a>(Arc<UrlFn<'a>>);

impl<'a> UrlRelativeEvaluate<'a> for SharedEvaluate<'a> {
    fn evaluate<'url>(&self, url: &'url str) -> Option<Cow<'url, str>> {
        self.0(url)
    }
}
