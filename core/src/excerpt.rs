//! [`Excerpt`], the start of a body for a list.

use crate::SanitizedHtml;

/// The start of a body, as markup and as text. [`SanitizedHtml::excerpt`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    html: SanitizedHtml,
    text: String,
    is_cut: bool,
}

impl SanitizedHtml {
    /// The start of the body, with at most `max_chars` characters of [text](Self::to_text).
    ///
    /// It ends at a word, or between ideographs. If the first word alone is too long, it ends between
    /// graphemes. Characters are `char`s, so a letter with a combining accent counts twice. No
    /// ellipsis is added.
    ///
    /// ```
    /// let html = fumehood_core::clean("<p>Feed the <b>starter twice</b> a day.</p>")?;
    /// let excerpt = html.excerpt(20);
    /// assert_eq!(excerpt.html().as_str(), "<p>Feed the <b>starter</b></p>");
    /// assert_eq!(excerpt.text(), "Feed the starter");
    /// assert!(excerpt.is_cut());
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn excerpt(&self, max_chars: usize) -> Excerpt {
        let cut = self.cut(max_chars);
        let is_cut = cut.is_some();
        let html = cut.unwrap_or_else(|| self.clone());
        Excerpt {
            text: html.to_text(),
            html,
            is_cut,
        }
    }
}

impl Excerpt {
    /// The markup up to the cut, pictures included, with every element closed.
    #[must_use]
    pub fn html(&self) -> &SanitizedHtml {
        &self.html
    }

    /// The [plain text](SanitizedHtml::to_text) of that markup. A page has to escape it.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether text was left off, so that a page can add an ellipsis or a link to the rest.
    #[must_use]
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }
}
