//! What is done to the attributes that stay, in the order in which it is done.

use std::borrow::{Borrow, Cow};
use std::collections::{HashMap, HashSet};

use fumehood_core::unchecked::Callback;

use super::{Builder, add, remove};

impl<'a> Builder<'a> {
    /// For each tag, attributes that it gets whatever the author wrote. The ones that it lacks are
    /// added in the order of their names.
    pub fn set_tag_attribute_values(
        &mut self,
        value: HashMap<&'a str, HashMap<&'a str, &'a str>>,
    ) -> &mut Self {
        self.change(|config| config.set_tag_attribute_values = value)
    }

    /// Adds one of the [`set_tag_attribute_values`](Self::set_tag_attribute_values), or replaces it.
    pub fn set_tag_attribute_value<
        T: 'a + ?Sized + Borrow<str>,
        A: 'a + ?Sized + Borrow<str>,
        V: 'a + ?Sized + Borrow<str>,
    >(
        &mut self,
        tag: &'a T,
        attribute: &'a A,
        value: &'a V,
    ) -> &mut Self {
        self.change(|config| {
            let values = config.set_tag_attribute_values.entry(tag.borrow());
            values
                .or_default()
                .insert(attribute.borrow(), value.borrow());
        })
    }

    /// Removes one of the [`set_tag_attribute_values`](Self::set_tag_attribute_values).
    pub fn rm_set_tag_attribute_value<
        T: 'a + ?Sized + Borrow<str>,
        A: 'a + ?Sized + Borrow<str>,
    >(
        &mut self,
        tag: &'a T,
        attribute: &'a A,
    ) -> &mut Self {
        self.change(|config| {
            if let Some(values) = config.set_tag_attribute_values.get_mut(tag.borrow()) {
                values.remove(attribute.borrow());
            }
        })
    }

    /// One of the [`set_tag_attribute_values`](Self::set_tag_attribute_values).
    pub fn get_set_tag_attribute_value<
        T: 'a + ?Sized + Borrow<str>,
        A: 'a + ?Sized + Borrow<str>,
    >(
        &self,
        tag: &'a T,
        attribute: &'a A,
    ) -> Option<&'a str> {
        let values = self.config().set_tag_attribute_values.get(tag.borrow())?;
        values.get(attribute.borrow()).copied()
    }

    /// A copy of the [`set_tag_attribute_values`](Self::set_tag_attribute_values).
    pub fn clone_set_tag_attribute_values(&self) -> HashMap<&'a str, HashMap<&'a str, &'a str>> {
        self.config().set_tag_attribute_values.clone()
    }

    /// Sets the `rel` of every `a`, or with `None` adds none. The default is `noopener noreferrer`.
    pub fn link_rel(&mut self, value: Option<&'a str>) -> &mut Self {
        self.change(|config| config.link_rel = value)
    }

    /// The [`link_rel`](Self::link_rel).
    pub fn get_link_rel(&self) -> Option<&str> {
        self.config().link_rel
    }

    /// Puts this in front of every `id` that does not start with it. It does not allow `id`.
    pub fn id_prefix(&mut self, value: Option<&'a str>) -> &mut Self {
        self.change(|config| config.id_prefix = value)
    }

    /// Gives `callback` the element, name and value of each attribute, once and in document order. It
    /// returns the value to write, which is not checked again, or `None` to remove the attribute.
    /// Relative URLs are rewritten after it.
    ///
    /// As in ammonia, it is also shown the attributes of elements that are removed, and the last
    /// attribute takes the place of one that it removes.
    ///
    /// ```
    /// let html = fumehood_ammonia::Builder::new()
    ///     .attribute_filter(|element, attribute, value| match (element, attribute) {
    ///         ("img", "src") => Some(format!("/proxy/{value}").into()),
    ///         _ => Some(value.into()),
    ///     })
    ///     .clean("<img src=owl.png alt=Owl>");
    /// assert_eq!(html.to_string(), r#"<img src="/proxy/owl.png" alt="Owl">"#);
    /// ```
    ///
    /// # Panics
    ///
    /// If there is a filter already.
    pub fn attribute_filter<CallbackFn>(&mut self, callback: CallbackFn) -> &mut Self
    where
        CallbackFn: for<'u> Fn(&str, &str, &'u str) -> Option<Cow<'u, str>> + Send + Sync + 'static,
    {
        assert!(
            self.config().attribute_filter.is_none(),
            "attribute_filter can be set only once"
        );
        self.change(|config| config.attribute_filter = Some(Callback(Box::new(callback))))
    }

    /// Leaves only these properties in a `style` attribute, and checks their URLs. It does not allow
    /// `style`.
    pub fn filter_style_properties(&mut self, value: HashSet<&'a str>) -> &mut Self {
        self.change(|config| config.style_properties = Some(value))
    }

    /// For each tag, the classes that it may have. This allows `class` on those tags.
    pub fn allowed_classes(&mut self, value: HashMap<&'a str, HashSet<&'a str>>) -> &mut Self {
        self.change(|config| config.allowed_classes = value)
    }

    /// Adds to the [`allowed_classes`](Self::allowed_classes) of `tag`.
    pub fn add_allowed_classes<
        T: 'a + ?Sized + Borrow<str>,
        U: 'a + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'a T>,
    >(
        &mut self,
        tag: &'a U,
        it: I,
    ) -> &mut Self {
        self.change(|config| add(config.allowed_classes.entry(tag.borrow()).or_default(), it))
    }

    /// Removes from the [`allowed_classes`](Self::allowed_classes) of `tag`. Its list stays, even if empty.
    pub fn rm_allowed_classes<
        'b,
        'c,
        T: 'b + ?Sized + Borrow<str>,
        U: 'c + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'b T>,
    >(
        &mut self,
        tag: &'c U,
        it: I,
    ) -> &mut Self {
        self.change(|config| {
            if let Some(names) = config.allowed_classes.get_mut(tag.borrow()) {
                remove(names, it);
            }
        })
    }

    /// A copy of the [`allowed_classes`](Self::allowed_classes).
    pub fn clone_allowed_classes(&self) -> HashMap<&'a str, HashSet<&'a str>> {
        self.config().allowed_classes.clone()
    }
}
