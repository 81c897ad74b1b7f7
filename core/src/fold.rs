//! A mail's [quotes](crate::PolicyOption::MarkQuotes): whether it has any, its text without them, and
//! [`Folded`].

use std::fmt;

use fumehood_gate::escape_value;

use crate::{SanitizedHtml, text};

/// Of important declarations, those in a layer win, and a mail can have no layer. Only its `style`
/// attributes could win over them, and no marked element has an important one.
const FOLD_START: &str = concat!(
    r#"<div class="fumehood-fold"><style>@layer{"#,
    ".fumehood-fold:has(>details:not([open])) [data-fumehood-quote]{display:none!important}",
    "}</style><div>",
);

/// A mail with its quotes hidden, and a control that shows them. [`SanitizedHtml::folded`] makes one.
///
/// A page may print it unescaped wherever it may print the mail.
#[derive(Clone, Copy, Debug)]
pub struct Folded<'a> {
    html: &'a SanitizedHtml,
    label: &'a str,
}

impl SanitizedHtml {
    /// Whether anything is marked as a quote.
    #[must_use]
    pub fn has_quote(&self) -> bool {
        text::has_quote(self.as_str())
    }

    /// The mail for a page to print, with its quotes folded away. It needs no script and no CSS.
    ///
    /// The control is a `details` element below the mail, with `label` as its text. A mail with no
    /// quote prints as it is.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let reply = "<p>Yes.</p><blockquote type=cite>Lunch?</blockquote>";
    /// let mail = Sanitizer::new().with_policy(Policy::mail()).clean(reply)?;
    /// assert!(mail.folded("Quoted text").to_string().contains("<summary>Quoted text</summary>"));
    /// assert_eq!(mail.new_text(), "Yes.");
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn folded<'a>(&'a self, label: &'a str) -> Folded<'a> {
        Folded { html: self, label }
    }

    /// The [text](Self::to_text) that the sender wrote now: without quotes and signature. A page has to
    /// escape it.
    #[must_use]
    pub fn new_text(&self) -> String {
        text::new_text(self.as_str())
    }
}

impl fmt::Display for Folded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (html, mut label) = (self.html, String::new());
        if !html.has_quote() {
            return html.fmt(f);
        }
        escape_value(self.label, &mut label);
        write!(
            f,
            "{FOLD_START}{html}</div><details><summary>{label}</summary></details></div>"
        )
    }
}
