//! Recognises the markers that mail programs put on and around quoted text.
//!
//! A name is known by its end, since each program that a mail passes adds a prefix of its own:
//! `x_gmail_quote`, `m_42divRplyFwdMsg`.

use crate::css::{Part, Value, declarations, winners};
use crate::html::{Attribute, Name, StartTag, tag};

/// No attribute with a marker is longer.
const MARKER_MAX_BYTES: usize = 512;

/// What a line stands in, from the least sure sign of a quote to the surest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Container {
    #[default]
    None,
    /// It holds the attribution and the quote, and any answers that are written between them.
    Wrapper,
    /// One with no marker, which may be no more than an indent.
    Blockquote,
    Quote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Container(Container),
    /// It holds the line above a quote, and whatever the sender has typed there.
    Attribution,
    /// The earlier mail starts here, and goes on to the end.
    History,
    /// The same, if the next line is a field.
    Header,
    Forward,
}

/// On a `blockquote` these mark a quote, and on a `div` a wrapper.
const QUOTE_CLASSES: [&str; 6] = [
    "gmail_quote",
    "protonmail_quote",
    "tutanota_quote",
    "front-blockquote",
    "iosymail",
    "mail-quote-collapse",
];
/// Outlook for Mac and for phones, Zoho and 163.com.
const QUOTE_IDS: [&str; 4] = [
    "OLK_SRC_BODY_SECTION",
    "mail-editor-reference-message-container",
    "blockquote_zmail",
    "isReplyContent",
];
/// Outlook on the web, Hotmail and Zimbra.
const HISTORY_IDS: [&str; 3] = ["divRplyFwdMsg", "stopSpelling", "zwchr"];

pub(super) fn sign(element: &StartTag<'_>) -> Option<Sign> {
    if !matches!(
        element.name,
        tag::blockquote | tag::div | tag::hr | tag::span
    ) {
        return None;
    }
    let mut short = (element.attributes.iter()).filter(|own| own.text.len() <= MARKER_MAX_BYTES);
    match short.find_map(|attribute| sign_of(element.name, attribute)) {
        Some(_) if is_made_inline(element) => None,
        None if element.name == tag::blockquote => Some(Sign::Container(Container::Blockquote)),
        sign => sign,
    }
}

fn sign_of(element: Name, attribute: &Attribute<'_>) -> Option<Sign> {
    const QUOTE: Option<Sign> = Some(Sign::Container(Container::Quote));
    let (is, value) = (|name| attribute.name.is_named(name), attribute.text);
    let has_id = |ends: &[&str]| ends.iter().any(|end| value.ends_with(end));
    match element {
        _ if is("id") && has_id(&HISTORY_IDS) => Some(Sign::History),
        _ if is("id") && (has_id(&QUOTE_IDS) || value.contains("yahoo_quoted")) => QUOTE,
        // Apple Mail and Thunderbird.
        tag::blockquote if is("type") && value.eq_ignore_ascii_case("cite") => QUOTE,
        // GMX and Web.de.
        tag::div if is("name") && value == "quote" => QUOTE,
        tag::div if is("style") && is_outlook_header(value) => Some(Sign::Header),
        tag::blockquote | tag::div if is("class") => {
            value.split_ascii_whitespace().find_map(|class| {
                let is_any = |ends: &[&str]| ends.iter().any(|end| class.ends_with(end));
                match element {
                    tag::blockquote if is_any(&QUOTE_CLASSES) => QUOTE,
                    _ if is_any(&QUOTE_CLASSES) => Some(Sign::Container(Container::Wrapper)),
                    _ if is_any(&["yahoo_quoted"]) => QUOTE,
                    _ if is_any(&["gmail_attr", "moz-cite-prefix"]) => Some(Sign::Attribution),
                    _ => is_any(&["moz-forward-container"]).then_some(Sign::Forward),
                }
            })
        }
        _ => None,
    }
}

/// Such an element can be a few words in the middle of the sender's own sentence.
fn is_made_inline(element: &StartTag<'_>) -> bool {
    let style = element.get("style").unwrap_or_default();
    let [display] = winners(&style, |found| (found.name == "display").then_some(0));
    (display.and_then(Value::keyword)).is_some_and(|word| word.starts_with("inline"))
}

/// Outlook for Windows has no marker but the look of the box around "From:": a line above it in one
/// of two colours, and 3 points of padding.
fn is_outlook_header(style: &str) -> bool {
    if !style.contains("border-top") || !style.contains("pt") {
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
