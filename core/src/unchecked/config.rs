//! The settings of an `ammonia::Builder`, under the names of its methods.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt;

use url::Url;

use super::TagAttributes;

/// Names, which are compared case and all.
pub type NameSet<'a> = HashSet<&'a str>;

/// The same for tags, which every new builder looks up a few dozen times.
pub type TagSet<'a> = foldhash::HashSet<&'a str>;

type AttributeFn = dyn for<'v> Fn(&str, &str, &'v str) -> Option<Cow<'v, str>> + Send + Sync;
/// A `UrlRelative::Custom`.
pub type UrlFn<'a> = dyn Fn(&str) -> Option<Cow<'_, str>> + Send + Sync + 'a;

/// A list that has a default is borrowed until it changes, since many programs make new settings for
/// every body.
#[derive(Debug)]
#[expect(missing_docs, reason = "each field is the method of that name")]
pub struct Config<'a> {
    pub tags: Cow<'a, TagSet<'a>>,
    pub clean_content_tags: Cow<'a, TagSet<'a>>,
    pub tag_attributes: TagAttributes<'a>,
    pub tag_attribute_values: HashMap<&'a str, HashMap<&'a str, NameSet<'a>>>,
    pub set_tag_attribute_values: HashMap<&'a str, HashMap<&'a str, &'a str>>,
    pub generic_attributes: Cow<'a, NameSet<'a>>,
    pub generic_attribute_prefixes: Option<NameSet<'a>>,
    pub url_schemes: Cow<'a, NameSet<'a>>,
    pub url_relative: Relative<'a>,
    pub attribute_filter: Option<Callback<AttributeFn>>,
    pub link_rel: Option<&'a str>,
    pub allowed_classes: HashMap<&'a str, NameSet<'a>>,
    pub strip_comments: bool,
    pub id_prefix: Option<&'a str>,
    pub style_properties: Option<NameSet<'a>>,
}

/// `ammonia::UrlRelative`.
#[derive(Debug)]
#[expect(missing_docs, reason = "each variant is ammonia's of that name")]
pub enum Relative<'a> {
    Deny,
    PassThrough,
    RewriteWithBase(Url),
    RewriteWithRoot { root: Url, path: String },
    Custom(Callback<UrlFn<'a>>),
}

/// A function of the caller's.
pub struct Callback<F: ?Sized>(pub Box<F>);

impl<F: ?Sized> fmt::Debug for Callback<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callback")
    }
}

impl Config<'_> {
    /// Why ammonia would panic on these settings, if it would.
    #[must_use]
    pub fn contradiction(&self) -> Option<String> {
        if self.link_rel.is_some() && self.lists_attribute("a", "rel") {
            return Some("`rel` is an allowed attribute, so `link_rel` has to be `None`".into());
        }
        let mut narrowed = self.allowed_classes.keys();
        if let Some(tag) = narrowed.find(|tag| self.lists_attribute(tag, "class")) {
            return Some(format!(
                "`{tag}` is in `allowed_classes`, so `class` cannot be one of its allowed attributes"
            ));
        }
        for tag in self.clean_content_tags.iter() {
            let list = if self.tags.contains(tag) {
                "tags"
            } else if self.tag_attributes.get(tag).is_some() {
                "tag_attributes"
            } else {
                continue;
            };
            return Some(format!(
                "`{tag}` appears in `clean_content_tags` and in `{list}` at the same time"
            ));
        }
        (self.style_properties.is_some() && self.tags.contains("style")).then(|| {
            "`filter_style_properties` cannot filter a stylesheet, so `style` cannot be in `tags`"
                .into()
        })
    }

    /// Whether `attribute` is listed by name, for `tag` or for all, with any value.
    pub(super) fn lists_attribute(&self, tag: &str, attribute: &str) -> bool {
        self.generic_attributes.contains(attribute)
            || (self.tag_attributes.get(tag)).is_some_and(|names| names.contains(attribute))
    }

    pub(super) fn has_callback(&self) -> bool {
        self.attribute_filter.is_some() || matches!(self.url_relative, Relative::Custom(_))
    }
}
