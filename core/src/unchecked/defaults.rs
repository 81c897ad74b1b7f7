//! ammonia's default settings, which are the default policy's.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Config, NameSet, Relative};
use crate::policy::presets::{ATTRIBUTES, DROPPED_TAGS, LINK_REL, SCHEMES, TAGS};

struct DefaultLists {
    tags: NameSet<'static>,
    clean_content_tags: NameSet<'static>,
    tag_attributes: HashMap<&'static str, NameSet<'static>>,
    generic_attributes: NameSet<'static>,
    url_schemes: NameSet<'static>,
}

static DEFAULT_LISTS: LazyLock<DefaultLists> = LazyLock::new(|| {
    let mut tag_attributes = HashMap::<_, NameSet<'_>>::new();
    for (tags, attributes) in ATTRIBUTES {
        for tag in tags.split(' ') {
            tag_attributes
                .entry(tag)
                .or_default()
                .extend(attributes.split(' '));
        }
    }
    DefaultLists {
        tags: TAGS.split(' ').collect(),
        clean_content_tags: DROPPED_TAGS.split(' ').collect(),
        generic_attributes: tag_attributes.remove("*").unwrap_or_default(),
        tag_attributes,
        url_schemes: SCHEMES.split(' ').collect(),
    }
});

impl Default for Config<'_> {
    fn default() -> Self {
        let lists = &*DEFAULT_LISTS;
        Self {
            tags: Cow::Borrowed(&lists.tags),
            clean_content_tags: Cow::Borrowed(&lists.clean_content_tags),
            tag_attributes: Cow::Borrowed(&lists.tag_attributes),
            tag_attribute_values: HashMap::new(),
            set_tag_attribute_values: HashMap::new(),
            generic_attributes: Cow::Borrowed(&lists.generic_attributes),
            generic_attribute_prefixes: None,
            url_schemes: Cow::Borrowed(&lists.url_schemes),
            url_relative: Relative::PassThrough,
            attribute_filter: None,
            link_rel: Some(LINK_REL),
            allowed_classes: HashMap::new(),
            strip_comments: true,
            id_prefix: None,
            style_properties: None,
        }
    }
}
