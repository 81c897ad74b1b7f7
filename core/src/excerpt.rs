//! [`Excerpt`], the start of a body for a list.

use crate::SanitizedHtml;

/// The start of a body, as markup and as text. [`SanitizedHtml::excerpt`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    html: SanitizedHtml,
    text: String,
    is_cut: bool,
}

impl Excerpt {
    pub(crate) fn whole(html: SanitizedHtml) -> Self {
        Self {
            text: html.to_text(),
            html,
            is_cut: false,
        }
    }

    pub(crate) fn cut(html: SanitizedHtml) -> Self {
        Self {
            is_cut: true,
            ..Self::whole(html)
        }
    }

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
