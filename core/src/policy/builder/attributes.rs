//! Which attributes stay, and with what values.

use std::collections::BTreeSet;

use super::{PolicyBuilder, invalid, lowercase};
use crate::policy::context::check_id_prefix;
use crate::policy::hook::AttributeHook;
use crate::policy::lists::{ByTag, EVERY_TAG, Grant, IdPrefix};
use crate::policy::{AttributeVerdict, FoundAttribute};

impl PolicyBuilder {
    /// Keeps these attributes on `tag`, if `tag` itself is kept. One that holds a URL is checked as
    /// a URL.
    pub fn allow_attributes(
        self,
        tag: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        self.grant(tag, attributes, &Grant::Whole)
    }

    /// Removes these attributes from `tag`, also if they are kept on other tags.
    pub fn remove_attributes(
        self,
        tag: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        self.grant(tag, attributes, &Grant::Removed)
    }

    /// Keeps these attributes on every tag.
    pub fn allow_global_attributes(self, attributes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.grant(EVERY_TAG, attributes, &Grant::Whole)
    }

    /// Removes these attributes from every tag.
    pub fn remove_global_attributes(self, attributes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.grant(EVERY_TAG, attributes, &Grant::Removed)
    }

    /// Replaces the list of `tag`'s own attributes, or with `"*"` the list for every tag. No other
    /// list changes.
    pub fn set_attributes(
        mut self,
        tag: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        let tag = tag.to_ascii_lowercase();
        (self.lists.attributes)
            .retain(|(owner, _), grant| *owner != tag || *grant == Grant::Narrowed);
        let grants = lowercase(attributes).map(|name| ((tag.clone(), name), Grant::Whole));
        self.lists.attributes.extend(grants);
        self
    }

    /// Empties every list of attributes, that for every tag too. Forced values stay.
    pub fn clear_attributes(mut self) -> Self {
        self.lists.attributes.clear();
        self.lists.attribute_prefixes.clear();
        for by_tag in [
            &mut self.lists.classes,
            &mut self.lists.class_prefixes,
            &mut self.lists.style_properties,
        ] {
            by_tag.clear();
        }
        self
    }

    /// Keeps, on every tag, the attributes whose names start with one of these. A prefix has to hold
    /// a hyphen, as `data-` and `aria-` do. Their values are not checked, so allow no prefix that a
    /// script of the page acts on.
    pub fn allow_attribute_prefixes(
        mut self,
        prefixes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        self.lists.attribute_prefixes.extend(lowercase(prefixes));
        self
    }

    /// Keeps `attribute` on `tag` if it has one of these values, in any letter case. Calls add up,
    /// and they do not narrow an attribute that is already allowed with any value.
    pub fn allow_attribute_values(
        mut self,
        tag: &str,
        attribute: &str,
        values: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        let grants = self.lists.attributes_of(&tag.to_ascii_lowercase());
        let mut allowed = match grants.get(&*attribute.to_ascii_lowercase()) {
            Some(Grant::Whole) => return self,
            Some(Grant::Values(values)) => values.clone(),
            _ => BTreeSet::new(),
        };
        allowed.extend(
            values
                .into_iter()
                .map(|value| value.as_ref().to_lowercase()),
        );
        let key = (tag.to_ascii_lowercase(), attribute.to_ascii_lowercase());
        self.lists.attributes.insert(key, Grant::Values(allowed));
        self
    }

    /// Gives every `tag` this attribute with this value, whatever the author wrote; or with `None`
    /// stops doing so. The ones that a tag lacks are added in the order of these calls.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let policy = Policy::default().into_builder().force_attribute("a", "target", Some("_blank")).build()?;
    /// assert_eq!(
    ///     Sanitizer::new().with_policy(policy).clean("<a href=/x target=_top>Hi")?.as_str(),
    ///     r#"<a href="/x" target="_blank" rel="noopener noreferrer">Hi</a>"#,
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn force_attribute(mut self, tag: &str, attribute: &str, value: Option<&str>) -> Self {
        match value {
            Some(value) => self.lists.force(tag, attribute, value),
            None => self.lists.unforce(tag, attribute),
        }
        self
    }

    /// Keeps `class` on `tag`, with only these classes in it. Calls add up.
    pub fn allow_classes(
        mut self,
        tag: &str,
        classes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        let classes = classes.into_iter().map(|class| class.as_ref().to_owned());
        extend(&mut self.lists.classes, tag, classes);
        self.grant(tag, ["class"], &Grant::Narrowed)
    }

    /// The same for the classes that start with one of these, such as `language-`.
    pub fn allow_class_prefixes(
        mut self,
        tag: &str,
        prefixes: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        let prefixes = prefixes
            .into_iter()
            .map(|prefix| prefix.as_ref().to_owned());
        extend(&mut self.lists.class_prefixes, tag, prefixes);
        self.grant(tag, ["class"], &Grant::Narrowed)
    }

    /// Keeps `style` on `tag`, with only these properties in it. Calls add up. A URL in a value is
    /// checked as an image's is, and if it does not pass, its declaration goes.
    ///
    /// `position` cannot be allowed. Margins and transforms can still move an element over its
    /// neighbours, unless the page sets `contain: paint` around the body.
    pub fn allow_style_properties(
        mut self,
        tag: &str,
        properties: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        extend(&mut self.lists.style_properties, tag, lowercase(properties));
        self.grant(tag, ["style"], &Grant::Narrowed)
    }

    /// Starts every `id` with `prefix`, or with `None` leaves ids alone. It is 1 to 128 ASCII letters,
    /// digits, `-`, `_`, `.` or `:`. A prefix in a body's [`Context`](crate::Context) comes first.
    pub fn id_prefix(mut self, prefix: Option<&str>) -> Self {
        if let Some(prefix) = prefix {
            self.note(check_id_prefix(prefix).map_err(|why| invalid("id prefix", prefix, &why)));
        }
        self.lists.id_prefix =
            prefix.map_or(IdPrefix::None, |prefix| IdPrefix::Fixed(prefix.to_owned()));
        self
    }

    /// Sets the `rel` of every `a`, or with `None` adds none. The default is `noopener noreferrer`.
    pub fn link_rel(mut self, rel: Option<&str>) -> Self {
        self.lists.link_rel = rel.map(str::to_owned);
        self
    }

    /// Shows `hook` every attribute that has passed the lists and the check of URL schemes, but not
    /// the ones that the policy sets itself. It can allow nothing more: a new value is checked again.
    ///
    /// The hook runs on the cleaning thread and within its budget. It may be asked about one
    /// attribute twice, and a renderer caches the result, so its verdict should depend on nothing
    /// but what it is shown.
    ///
    /// ```
    /// use fumehood_core::{AttributeVerdict, Context, Policy, Sanitizer};
    ///
    /// let policy = Policy::default()
    ///     .into_builder()
    ///     .attribute_hook(|found| match (found.name(), found.context().value("repository")) {
    ///         ("src", Some(name)) => AttributeVerdict::Replace(format!("/{name}/raw/{}", found.value())),
    ///         _ => AttributeVerdict::Keep,
    ///     })
    ///     .build()?;
    /// let context = Context::new().with_value("repository", "kiln");
    /// let html = Sanitizer::new().with_policy(policy).clean_with("<img src=logo.png>", &context)?;
    /// assert_eq!(html.as_str(), r#"<img src="/kiln/raw/logo.png">"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn attribute_hook(
        mut self,
        hook: impl Fn(&FoundAttribute<'_>) -> AttributeVerdict + Send + Sync + 'static,
    ) -> Self {
        self.lists.attribute_hook = Some(AttributeHook::new(hook));
        self
    }

    fn grant(
        mut self,
        tag: &str,
        attributes: impl IntoIterator<Item: AsRef<str>>,
        grant: &Grant,
    ) -> Self {
        for attribute in attributes {
            self.lists.grant(tag, attribute.as_ref(), grant.clone());
        }
        self
    }
}

fn extend(by_tag: &mut ByTag, tag: &str, names: impl Iterator<Item = String>) {
    by_tag
        .entry(tag.to_ascii_lowercase())
        .or_default()
        .extend(names);
}
