//! [`SanitizedHtml`], alone in its module so that nothing else can reach its field.

use std::fmt;
use std::sync::Arc;

use crate::budget::Stop;
use crate::pipeline::Pipeline;
use crate::text::{self, Cut, LeadImage};

/// Markup that has been through the sanitizer in this process, so a page may print it unescaped.
///
/// It belongs where the content of a `div` belongs: not in an attribute, a script, a comment, a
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
    /// An `Arc<str>` would cost one more copy of the whole.
    html: Arc<Box<str>>,
    blocked_resources: usize,
}

impl SanitizedHtml {
    /// The only way in from unchecked markup, and it sanitizes.
    pub(crate) fn sanitize(raw: &str, pipeline: &Pipeline<'_>) -> Result<Self, Stop> {
        Ok(Self {
            html: Arc::new(pipeline.run(raw)?),
            blocked_resources: pipeline.meter.blocked(),
        })
    }

    /// The markup.
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.html
    }

    /// The words without the markup, for previews and search.
    ///
    /// A blank line parts blocks, a line break parts list items and table rows, and a tab parts
    /// cells. White space collapses as in a browser, except inside `pre`. Items of an `ol` have their
    /// numbers, and an image of an emoji gives its `alt`. Ruby readings and runs of invisible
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

    /// The body up to the cut of an [excerpt](Self::excerpt), unless all of it fits. That is still
    /// sanitized: it only lacks the nodes that come after the cut.
    pub(crate) fn cut(&self, max_chars: usize) -> Option<Self> {
        let Cut { kept, end_tags } = text::cut(self.as_str(), max_chars)?;
        Some(Self {
            html: Arc::new([kept, &end_tags].concat().into()),
            ..*self
        })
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

    /// The line for an inbox: a mail's hidden preheader without its padding, then the first words
    /// that are not quoted. It has at most 200 characters and is plain text, so a page has to escape it.
    #[must_use]
    pub fn snippet(&self) -> String {
        text::snippet(self.as_str())
    }
}

impl AsRef<str> for SanitizedHtml {
    fn as_ref(&self) -> &str {
        &self.html
    }
}

impl fmt::Display for SanitizedHtml {
    /// Ignores width and precision: markup that is cut short is no longer sanitized.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.html)
    }
}
