//! ammonia's default settings, from ammonia itself.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use fumehood_core::unchecked::{Config, NameSet, Relative};

struct DefaultLists {
    tags: NameSet<'static>,
    clean_content_tags: NameSet<'static>,
    tag_attributes: HashMap<&'static str, NameSet<'static>>,
    generic_attributes: NameSet<'static>,
    url_schemes: NameSet<'static>,
}

static DEFAULT_LISTS: LazyLock<DefaultLists> = LazyLock::new(|| {
    let ammonia = ammonia::Builder::default();
    DefaultLists {
        tags: ammonia.clone_tags(),
        clean_content_tags: ammonia.clone_clean_content_tags(),
        tag_attributes: ammonia.clone_tag_attributes(),
        generic_attributes: ammonia.clone_generic_attributes(),
        url_schemes: ammonia.clone_url_schemes(),
    }
});

pub(crate) fn default_config<'a>() -> Config<'a> {
    let lists = &*DEFAULT_LISTS;
    Config {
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
        link_rel: Some("noopener noreferrer"),
        allowed_classes: HashMap::new(),
        strip_comments: true,
        id_prefix: None,
        style_properties: None,
    }
}
