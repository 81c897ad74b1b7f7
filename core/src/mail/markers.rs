//! Recognises the markers that mail programs put on quoted text.

use crate::css::{Part, declarations};
use crate::html::{Attribute, Name, tag};

/// How far a quote reaches from the element that is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quote {
    Element,
    /// Outlook marks only where the earlier mail starts.
    RestOfMail,
}

/// Gmail, Yahoo, Thunderbird and Proton Mail.
const CLASSES: [&str; 5] = [
    "gmail_quote",
    "gmail_attr",
    "yahoo_quoted",
    "moz-cite-prefix",
    "protonmail_quote",
];
/// Outlook for Mac and for phones.
const IDS: [&str; 2] = [
    "OLK_SRC_BODY_SECTION",
    "mail-editor-reference-message-container",
];
/// Outlook on the web.
const REST_IDS: [&str; 3] = ["divRplyFwdMsg", "appendonsend", "stopSpelling"];

/// What `attribute` makes of an element of that name.
///
/// A marker is known by its end, since each program that a mail passes adds a prefix of its own:
/// `x_gmail_quote`, `m_42divRplyFwdMsg`.
pub(super) fn quote(element: Name, attribute: &Attribute<'_>) -> Option<Quote> {
    let ends_with_any = |text: &str, ends: &[&str]| ends.iter().any(|end| text.ends_with(end));
    let is = |name| attribute.name.as_str().eq_ignore_ascii_case(name);
    let value = attribute.text;
    let is_quote = match element {
        // Apple Mail and Thunderbird.
        tag::blockquote if is("type") => value.eq_ignore_ascii_case("cite"),
        tag::div if is("style") && is_outlook_header(value) => return Some(Quote::RestOfMail),
        _ if is("id") && ends_with_any(value, &REST_IDS) => return Some(Quote::RestOfMail),
        _ if is("id") => ends_with_any(value, &IDS) || value.contains("yahoo_quoted"),
        _ if is("class") => value
            .split_ascii_whitespace()
            .any(|class| ends_with_any(class, &CLASSES)),
        _ => false,
    };
    is_quote.then_some(Quote::Element)
}

/// Outlook for Windows has no marker but the look of the box around "From:": a line above it in one
/// of two colours, and 3 points of padding.
fn is_outlook_header(style: &str) -> bool {
    if !style.contains("pt") {
        return false;
    }
    let (mut has_line, mut has_padding) = (false, false);
    for declaration in declarations(style) {
        let mut parts = declaration.value.parts();
        match &*declaration.name {
            "border-top" => {
                has_line = parts.any(|part| {
                    matches!(part, Part::Hash(color) if ["e1e1e1", "b5c4df"].iter().any(|known| color.eq_ignore_ascii_case(known)))
                });
            }
            "padding" => has_padding = parts.next() == Some(Part::Dimension(3.0, "pt".into())),
            _ => {}
        }
    }
    has_line && has_padding
}
