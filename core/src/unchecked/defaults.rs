//! ammonia's default settings, which are the default policy's.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use super::{Config, NameSet, Relative, TagAttributes, TagSet};
use crate::policy::presets::{ATTRIBUTES, DROPPED_TAGS, LINK_REL, SCHEMES, TAGS};

struct DefaultLists {
    tags: TagSet<'static>,
    clean_content_tags: TagSet<'static>,
    tag_attributes: foldhash::HashMap<&'static str, NameSet<'static>>,
    generic_attributes: NameSet<'static>,
    url_schemes: NameSet<'static>,
}

static DEFAULT_LISTS: LazyLock<DefaultLists> = LazyLock::new(|| {
    let mut tag_attributes = foldhash::HashMap::<_, NameSet<'_>>::default();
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

impl Config<'_> {
    /// The allowed schemes. Unless they were changed, all settings share one list.
    pub(super) fn scheme_names(&self) -> Arc<[String]> {
        static DEFAULT: LazyLock<Arc<[String]>> =
            LazyLock::new(|| SCHEMES.split(' ').map(str::to_owned).collect());
        if is_default(&self.url_schemes, &DEFAULT_LISTS.url_schemes) {
            return DEFAULT.clone();
        }
        self.url_schemes
            .iter()
            .map(|&name| name.to_owned())
            .collect()
    }

    pub(super) fn has_default_generic_attributes(&self) -> bool {
        is_default(&self.generic_attributes, &DEFAULT_LISTS.generic_attributes)
    }
}

fn is_default<'a>(names: &NameSet<'a>, default: &NameSet<'a>) -> bool {
    std::ptr::eq(names, default)
}

impl Default for Config<'_> {
    fn default() -> Self {
        let lists = &*DEFAULT_LISTS;
        Self {
            tags: Cow::Borrowed(&lists.tags),
            clean_content_tags: Cow::Borrowed(&lists.clean_content_tags),
            tag_attributes: TagAttributes::borrowing(&lists.tag_attributes),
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
