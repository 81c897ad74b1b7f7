//! The settings, and cleaning with them. The setters are in [`elements`], [`attributes`], [`values`]
//! and [`urls`].

mod attributes;
mod elements;
mod urls;
mod values;

use std::borrow::Borrow;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::{fmt, io};

use fumehood_core::unchecked::{Config, DropIn};

use crate::{Budget, Document, Refusal};

/// Says what stays in the output, and cleans. It is cheap to make, and threads can share one.
///
/// Names are compared case and all with what the parser gives, which is lower case outside SVG.
/// Nothing stops you from allowing `script`, `onclick` or `javascript:`.
///
/// ```
/// use fumehood_ammonia::{Builder, Url, UrlRelative};
///
/// let html = Builder::new()
///     .url_relative(UrlRelative::RewriteWithBase(Url::parse("https://example.org/blog/")?))
///     .set_tag_attribute_value("img", "loading", "lazy")
///     .clean("<img src=owl.png onerror=steal()>");
/// assert_eq!(html.to_string(), r#"<img src="https://example.org/blog/owl.png" loading="lazy">"#);
/// # Ok::<(), fumehood_ammonia::url::ParseError>(())
/// ```
pub struct Builder<'a> {
    drop_in: DropIn<'a>,
    budget: Budget,
}

impl Default for Builder<'_> {
    fn default() -> Self {
        Self {
            drop_in: DropIn::new(Config::default()),
            budget: Budget::default(),
        }
    }
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.drop_in.fmt(f)
    }
}

impl<'a> Builder<'a> {
    /// ammonia's default settings. The `clone_` methods show its lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// The default settings with no tags allowed, so that only text stays.
    pub fn empty() -> Self {
        let mut builder = Self::default();
        builder.tags(HashSet::new());
        builder
    }

    /// Cleans `src`, which is parsed as the content of a `div`. It refuses nothing.
    ///
    /// A parser reopens an unclosed `b` or `a` in every later paragraph, and with ammonia a small body
    /// can so grow to gigabytes. Here that stops once the copies come to 16 times the input and 64 KiB
    /// more, and the text stays.
    ///
    /// # Panics
    ///
    /// If the settings have a [`contradiction`](Self::contradiction). As in ammonia, a body can also be
    /// too long to parse, from 4 GiB.
    pub fn clean(&self, src: &str) -> Document {
        self.clean_within(src, &Budget::UNLIMITED)
            .expect("the body is too long to parse")
    }

    /// [`clean`](Self::clean) for all that `src` gives. Invalid UTF-8 becomes U+FFFD.
    ///
    /// # Errors
    ///
    /// If the reader fails.
    pub fn clean_from_reader<R: io::Read>(&self, mut src: R) -> io::Result<Document> {
        let mut bytes = Vec::new();
        src.read_to_end(&mut bytes)?;
        Ok(self.clean(&String::from_utf8_lossy(&bytes)))
    }

    /// [`clean`](Self::clean) within the [`budget`](Self::budget). Not in ammonia.
    ///
    /// ```
    /// use fumehood_ammonia::{Budget, Builder, Refusal};
    ///
    /// let mut builder = Builder::new();
    /// builder.budget(Budget::DEFAULT.with_input_bytes(Some(8)));
    /// assert_eq!(builder.try_clean("<b>Hi")?.to_string(), "<b>Hi</b>");
    /// assert_eq!(builder.try_clean("<b>Hello, you").err(), Some(Refusal::TooLarge { limit_bytes: 8 }));
    /// # Ok::<(), Refusal>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the body passes a limit of the budget.
    ///
    /// # Panics
    ///
    /// If the settings have a [`contradiction`](Self::contradiction).
    pub fn try_clean(&self, src: &str) -> Result<Document, Refusal> {
        self.clean_within(src, &self.budget)
    }

    /// Sets what one [`try_clean`](Self::try_clean) may cost. The default is [`Budget::DEFAULT`]. Not
    /// in ammonia.
    pub fn budget(&mut self, value: Budget) -> &mut Self {
        self.budget = value;
        self
    }

    /// Why a clean with these settings would panic, as it would in ammonia. Not in ammonia.
    ///
    /// - `rel` is allowed on `a` or on all tags, and there is a [`link_rel`](Self::link_rel).
    /// - `class` is allowed on a tag that has [`allowed_classes`](Self::allowed_classes).
    /// - One of the [`clean_content_tags`](Self::clean_content_tags) is allowed, or has a list in
    ///   [`tag_attributes`](Self::tag_attributes).
    /// - The `style` element is allowed, and [styles are filtered](Self::filter_style_properties).
    pub fn contradiction(&self) -> Option<String> {
        self.config().contradiction()
    }

    fn clean_within(&self, src: &str, budget: &Budget) -> Result<Document, Refusal> {
        self.drop_in.clean(src, budget).map(Document)
    }

    fn config(&self) -> &Config<'a> {
        self.drop_in.config()
    }

    fn change(&mut self, change: impl FnOnce(&mut Config<'a>)) -> &mut Self {
        change(self.drop_in.config_mut());
        self
    }
}

fn add<'a, T: 'a + ?Sized + Borrow<str>>(
    set: &mut HashSet<&'a str, impl BuildHasher>,
    names: impl IntoIterator<Item = &'a T>,
) {
    set.extend(names.into_iter().map(T::borrow));
}

fn remove<'b, T: 'b + ?Sized + Borrow<str>>(
    set: &mut HashSet<&str, impl BuildHasher>,
    names: impl IntoIterator<Item = &'b T>,
) {
    for name in names {
        set.remove(name.borrow());
    }
}
