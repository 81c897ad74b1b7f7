//! nh3's keywords. The errors begin with nh3's words, since programs and their tests match on them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use fumehood_ammonia::Builder;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::budget::Budget;
use crate::callbacks::Callback;
use crate::url_relative::RelativeUrls;

pub(crate) type Names = HashSet<String>;
pub(crate) type ByName<T> = HashMap<String, T>;

/// In `attributes`, the key for every tag.
const EVERY_TAG: &str = "*";
const DEFAULT_LINK_REL: &str = "noopener noreferrer";

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) tags: Option<Names>,
    pub(crate) clean_content_tags: Option<Names>,
    pub(crate) attributes: Option<ByName<Names>>,
    pub(crate) attribute_filter: Option<Callback>,
    pub(crate) keeps_comments: bool,
    pub(crate) link_rel: Option<String>,
    pub(crate) generic_attribute_prefixes: Option<Names>,
    pub(crate) tag_attribute_values: Option<ByName<ByName<Names>>>,
    pub(crate) set_tag_attribute_values: Option<ByName<ByName<String>>>,
    pub(crate) url_schemes: Option<Names>,
    pub(crate) allowed_classes: Option<ByName<Names>>,
    pub(crate) filter_style_properties: Option<Names>,
    pub(crate) url_relative: Option<RelativeUrls>,
    pub(crate) id_prefix: Option<String>,
    pub(crate) budget: Option<Budget>,
}

impl Options {
    /// Whether these are the settings of `clean(html)`, whose rules are already compiled.
    pub(crate) fn are_default(&self) -> bool {
        matches!(
            self,
            Self {
                tags: None,
                clean_content_tags: None,
                attributes: None,
                attribute_filter: None,
                keeps_comments: false,
                link_rel: Some(link_rel),
                generic_attribute_prefixes: None,
                tag_attribute_values: None,
                set_tag_attribute_values: None,
                url_schemes: None,
                allowed_classes: None,
                filter_style_properties: None,
                url_relative: None,
                id_prefix: None,
                budget: None,
            } if link_rel == DEFAULT_LINK_REL
        )
    }

    /// Fails where nh3 raises `ValueError`, and also where it panics.
    pub(crate) fn builder(&self) -> PyResult<Builder<'_>> {
        let builder = self.unchecked_builder();
        let mistake = (self.rel_mistake())
            .or_else(|| self.dropped_tag_mistake(&builder))
            .or_else(|| self.value_mistake())
            .or_else(|| builder.contradiction());
        mistake.map_or(Ok(builder), |mistake| Err(PyValueError::new_err(mistake)))
    }

    fn unchecked_builder(&self) -> Builder<'_> {
        let mut builder = Builder::new();
        builder
            .strip_comments(!self.keeps_comments)
            .link_rel(self.link_rel.as_deref())
            .id_prefix(self.id_prefix.as_deref());
        if let Some(tags) = &self.tags {
            builder.tags(names(tags));
        }
        if let Some(tags) = &self.clean_content_tags {
            builder.clean_content_tags(names(tags));
        }
        if let Some(attributes) = &self.attributes {
            let mut attributes = by_name(attributes, names);
            if let Some(generic) = attributes.remove(EVERY_TAG) {
                builder.generic_attributes(generic);
            }
            builder.tag_attributes(attributes);
        }
        if let Some(filter) = self.attribute_filter.clone() {
            builder.attribute_filter(move |tag, name, value| {
                filter.filter_attribute(tag, name, value).map(Cow::Owned)
            });
        }
        if let Some(prefixes) = &self.generic_attribute_prefixes {
            builder.generic_attribute_prefixes(names(prefixes));
        }
        if let Some(values) = &self.tag_attribute_values {
            builder.tag_attribute_values(by_name(values, |values| by_name(values, names)));
        }
        if let Some(values) = &self.set_tag_attribute_values {
            builder.set_tag_attribute_values(by_name(values, |values| {
                by_name(values, String::as_str)
            }));
        }
        if let Some(schemes) = &self.url_schemes {
            builder.url_schemes(names(schemes));
        }
        if let Some(classes) = &self.allowed_classes {
            builder.allowed_classes(by_name(classes, names));
        }
        if let Some(properties) = &self.filter_style_properties {
            builder.filter_style_properties(names(properties));
        }
        if let Some(relative) = &self.url_relative {
            builder.url_relative(relative.to_setting());
        }
        if let Some(budget) = self.budget {
            builder.budget(budget.0);
        }
        builder
    }

    fn rel_mistake(&self) -> Option<String> {
        self.link_rel.as_ref()?;
        let (tag, _) =
            (self.attributes.iter().flatten()).find(|(_, names)| names.contains("rel"))?;
        Some(format!(
            r#""rel" attribute is not allowed for tag "{tag}" when link_rel is set; pass link_rel=None to keep the author's"#
        ))
    }

    fn dropped_tag_mistake(&self, builder: &Builder<'_>) -> Option<String> {
        let (dropped, allowed) = (self.clean_content_tags.as_ref()?, builder.clone_tags());
        let tag = dropped.iter().find(|tag| allowed.contains(tag.as_str()))?;
        Some(format!(
            r#"tag "{tag}" cannot appear in both `tags` and `clean_content_tags`; take it out of one"#
        ))
    }

    /// The caller means to narrow an attribute, and would be allowing every value.
    fn value_mistake(&self) -> Option<String> {
        let attributes = self.attributes.as_ref()?;
        let lists = |tag: &str, name: &str| {
            attributes
                .get(tag)
                .is_some_and(|names| names.contains(name))
        };
        let (tag, name) = (self.tag_attribute_values.iter().flatten())
            .flat_map(|(tag, values)| values.keys().map(move |name| (tag, name)))
            .find(|(tag, name)| lists(tag, name) || lists(EVERY_TAG, name))?;
        Some(format!(
            "attribute \"{name}\" on tag \"{tag}\" is whitelisted in both `attributes` and \
             `tag_attribute_values`, so any value would stay; take it out of `attributes`"
        ))
    }

    pub(crate) fn callbacks(&self) -> impl Iterator<Item = &Callback> {
        let for_urls = match &self.url_relative {
            Some(RelativeUrls::Custom(callback)) => Some(callback),
            _ => None,
        };
        self.attribute_filter.iter().chain(for_urls)
    }

    /// The keywords that give these options.
    pub(crate) fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let filter = self.attribute_filter.as_ref().map(Callback::function);
        let relative = self
            .url_relative
            .as_ref()
            .map(|relative| relative.to_python(py));
        let keywords = PyDict::new(py);
        keywords.set_item("tags", &self.tags)?;
        keywords.set_item("clean_content_tags", &self.clean_content_tags)?;
        keywords.set_item("attributes", &self.attributes)?;
        keywords.set_item("attribute_filter", filter)?;
        keywords.set_item("strip_comments", !self.keeps_comments)?;
        keywords.set_item("link_rel", &self.link_rel)?;
        keywords.set_item(
            "generic_attribute_prefixes",
            &self.generic_attribute_prefixes,
        )?;
        keywords.set_item("tag_attribute_values", &self.tag_attribute_values)?;
        keywords.set_item("set_tag_attribute_values", &self.set_tag_attribute_values)?;
        keywords.set_item("url_schemes", &self.url_schemes)?;
        keywords.set_item("allowed_classes", &self.allowed_classes)?;
        keywords.set_item("filter_style_properties", &self.filter_style_properties)?;
        keywords.set_item("url_relative", relative.transpose()?)?;
        keywords.set_item("id_prefix", &self.id_prefix)?;
        keywords.set_item("budget", self.budget)?;
        Ok(keywords)
    }
}

fn names(owned: &Names) -> HashSet<&str> {
    owned.iter().map(String::as_str).collect()
}

fn by_name<'a, T, U>(owned: &'a ByName<T>, borrow: impl Fn(&'a T) -> U) -> HashMap<&'a str, U> {
    (owned.iter())
        .map(|(name, value)| (name.as_str(), borrow(value)))
        .collect()
}
