//! [`SanitizedHtml`], alone in its module so that nothing else can reach its field.

use std::fmt;
use std::sync::Arc;

use fumehood_gate::Verified;

use crate::filter::Filtered;
use crate::text::{self, LeadImage};

/// Markup that has been through the sanitizer in this process, so a page may print it unescaped.
///
/// It belongs in a `div`, an `article`, a `section`, an `li`, a `dd` or a `td`: not in an attribute, a script, a comment, a
/// `textarea` or an `svg`. Clones share their bytes.
///
/// ```
/// let html = fumehood_core::clean("<b onclick='steal()'>Hello")?;
/// assert_eq!(format!("<div>{html}</div>"), "<div><b>Hello</b></div>");
/// # Ok::<(), fumehood_core::Refusal>(())
/// ```
///
/// Only sanitizing makes one. It cannot be converted from a string,
///
/// ```compile_fail,E0277
/// let forged: fumehood_core::SanitizedHtml = String::from("<script>").into();
/// ```
/// ```compile_fail,E0277
/// let forged: fumehood_core::SanitizedHtml = "<script>".parse().unwrap();
/// ```
///
/// built from its parts,
///
/// ```compile_fail,E0423
/// let forged = fumehood_core::SanitizedHtml("<script>".into());
/// ```
///
/// deserialized,
///
/// ```compile_fail,E0277
/// let forged: fumehood_core::SanitizedHtml = serde_json::from_str("\"<script>\"").unwrap();
/// ```
///
/// or changed:
///
/// ```compile_fail,E0616
/// let mut html = fumehood_core::clean("").unwrap();
/// html.html = "<script>".into();
/// ```
/// ```compile_fail,E0277
/// let mut html = fumehood_core::clean("").unwrap();
/// let text: &mut str = AsMut::as_mut(&mut html);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SanitizedHtml {
    html: Arc<Verified>,
    blocked_resources: usize,
    is_simplified: bool,
}

impl SanitizedHtml {
    pub(crate) fn new(filtered: Filtered, blocked_resources: usize) -> Self {
        Self {
            html: Arc::new(filtered.html),
            blocked_resources,
            is_simplified: filtered.is_simplified,
        }
    }

    pub(crate) fn simplified_if(mut self, has_lost_any: bool) -> Self {
        self.is_simplified |= has_lost_any;
        self
    }

    /// The markup.
    #[must_use]
    pub fn as_str(&self) -> &str {
        self.html.as_str()
    }

    /// The words without the markup, for previews and search.
    ///
    /// A blank line parts blocks, a line break parts list items and table rows, and a tab parts
    /// cells. White space collapses as in a browser, and what a style hides is left out. Items of an `ol` have their
    /// numbers, and an image of an emoji gives its `alt`. A figure in SVG gives its label. Ruby readings and runs of invisible
    /// characters are left out. The result is plain text and may hold `<`, so a page has to escape it.
    ///
    /// ```
    /// let html = fumehood_core::clean("<h1>Rye</h1><p>Flour &amp; <b>water</b></p>")?;
    /// assert_eq!(html.to_text(), "Rye\n\nFlour & water");
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn to_text(&self) -> String {
        text::from_sanitized(self.as_str())
    }

    /// The body up to the cut of an [excerpt](Self::excerpt), unless all of it fits.
    pub(crate) fn cut(&self, max_chars: usize) -> Option<Self> {
        Some(Self {
            html: Arc::new(self.html.cut(text::cut(self.as_str(), max_chars)?)),
            ..*self
        })
    }

    /// For `fumehood-mail`, which keeps the bytes of pictures out of the sanitizer: the same markup, with
    /// other Base64 in each `data:` image for whose own `data` has any.
    #[doc(hidden)]
    #[must_use]
    pub fn with_image_data<D: AsRef<str>>(&self, data: impl FnMut(&str) -> Option<D>) -> Self {
        Self {
            html: Arc::new(self.html.with_image_data(data)),
            ..*self
        }
    }

    /// The first image or video poster that is not an emoji, an icon, an avatar or a counter.
    ///
    /// It goes by the stated size, the `alt` and the URL. Nothing is fetched.
    ///
    /// ```
    /// let html = fumehood_core::clean("<img src=/me.png width=32><img src=/loaf.jpg alt=Loaf>")?;
    /// let image = html.lead_image().unwrap();
    /// assert_eq!((image.url(), image.alt()), ("/loaf.jpg", "Loaf"));
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn lead_image(&self) -> Option<LeadImage> {
        text::lead_image(self.as_str())
    }

    /// How many URLs were left out of the body because they would have loaded remote content. If
    /// there are any, a page can offer to clean it again
    /// [with remote content](crate::Context::with_remote_content).
    #[must_use]
    pub fn blocked_resources(&self) -> usize {
        self.blocked_resources
    }

    /// Whether a style, an attribute or a tag was left out for what it would have cost a browser. The
    /// text is all there, but may not look as its author meant it to, so a page can link to the original.
    ///
    /// ```
    /// assert!(!fumehood_core::clean("<img height=900>")?.is_simplified());
    /// let html = fumehood_core::clean("<img height=900000000>")?;
    /// assert_eq!((html.as_str(), html.is_simplified()), ("<img>", true));
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn is_simplified(&self) -> bool {
        self.is_simplified
    }

    /// The line for an inbox: a mail's hidden preheader without its padding, then the first words
    /// that are not quoted. It has at most 200 characters and is plain text, so a page has to escape it.
    #[must_use]
    pub fn snippet(&self) -> String {
        text::snippet(self.as_str())
    }
}

impl AsRef<str> for SanitizedHtml {
    fn as_ref(&self) -> &str {
        self.html.as_str()
    }
}

impl fmt::Display for SanitizedHtml {
    /// Ignores width and precision: markup that is cut short is no longer sanitized.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
