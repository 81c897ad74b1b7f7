//! Line numbers, copy buttons and permalinks that an attribute gives away. The attribute only raises a
//! suspicion, which the element's text has to confirm.

use super::draft::Draft;
use super::inline_style::InlineStyle;
use super::passes::permalinks::is_mark;
use super::words::{has_value, is_any_class, is_in, skip_blanks, words};
use crate::html::search::{CopySign, find};
use crate::html::{Keywords, StartTag, tag};

/// The classes that highlighters give to a line number in code.
#[rustfmt::skip]
static NUMBER_CLASSES: Keywords = Keywords::new(&[
    "code-line-number", "gutter", "hljs-ln-numbers", "line-no", "line-num", "line-number", "line-numbers",
    "line_number", "lineno", "linenos", "linenr", "linenum", "linenumber", "ln", "lnr", "lnt",
]);
/// The same for a cell or a column of numbers beside the code.
#[rustfmt::skip]
static GUTTER_CLASSES: Keywords = Keywords::new(&[
    "blob-num", "cm-gutters", "codemirror-linenumber", "crayon-nums", "gutter", "hljs-ln-numbers",
    "line-number", "line-numbers-wrapper", "line_numbers", "lineno", "linenodiv", "linenos", "rouge-gutter",
]);
#[rustfmt::skip]
static PERMALINK_CLASSES: Keywords = Keywords::new(&[
    "anchor", "anchor-link", "anchorjs-link", "hash-link", "header-anchor", "headerlink", "permalink",
]);
#[rustfmt::skip]
const COPY_LABELS: &[&str] = &[
    "copied", "copy", "copy code", "copy code to clipboard", "copy snippet", "copy to clipboard",
    "copy copied", "copycopied", "click to copy",
];
const LABEL_MAX_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub(super) enum Suspicion {
    LineNumber,
    /// A cell or column, which is clutter even if a style sheet was to supply its numbers.
    Gutter,
    /// Any short label confirms it, in whatever language.
    CopyButton,
    /// Only a known label confirms it.
    MaybeCopyButton,
    Permalink,
}

#[cfg_attr(not(small_build), inline(always))]
pub(super) fn suspect(
    element: &StartTag<'_>,
    style: &InlineStyle,
    in_code: bool,
    draft: &Draft<'_>,
) -> Option<Suspicion> {
    let name = element.name;
    if name == tag::button
        || (name.known_text().is_none() && element.name_text() == "clipboard-copy")
    {
        return if in_code || names_copying(element) {
            Some(Suspicion::CopyButton)
        } else {
            // In a sentence, it is something that the reader is told to press.
            (!draft.is_in_sentence()).then_some(Suspicion::MaybeCopyButton)
        };
    }
    if is_token(element) || !matches!(name, tag::a | tag::div | tag::span | tag::td) {
        return None;
    }
    let class = element.get("class").unwrap_or_default();
    let has_class = |classes| is_any_class(&class, classes);
    if in_code && (style.is_unselectable || has_class(&NUMBER_CLASSES)) {
        return Some(Suspicion::LineNumber);
    }
    match name {
        tag::div | tag::td if has_class(&GUTTER_CLASSES) => Some(Suspicion::Gutter),
        tag::a if has_class(&PERMALINK_CLASSES) => {
            let is_target = element.get("id").or_else(|| element.get("name")).is_some();
            (!is_target).then_some(Suspicion::Permalink)
        }
        tag::td => {
            has_class(&const { Keywords::new(&["line-numbers"]) }).then_some(Suspicion::Gutter)
        }
        _ => (is_about_copying(&class) || has_value(element, "role", "button"))
            .then_some(Suspicion::MaybeCopyButton),
    }
}

/// A highlighter gives most spans of its code a class of a letter or two.
#[inline(always)]
pub(super) fn is_token(element: &StartTag<'_>) -> bool {
    let is_short = |class: &[u8]| class.len() <= 2 && !matches!(class, [b'l' | b'L', ..]);
    matches!(element.attributes, [only] if is_short(only.text.as_bytes()))
}

impl Suspicion {
    pub(super) fn is_confirmed(self, escaped: &str, has_picture: bool) -> bool {
        match self {
            Self::LineNumber => {
                !has_picture
                    && is_numbers(escaped)
                    && (escaped.contains(|next: char| next.is_ascii_digit()))
            }
            Self::Gutter => !has_picture && is_numbers(escaped),
            Self::CopyButton => escaped.trim_ascii().len() <= LABEL_MAX_BYTES,
            Self::MaybeCopyButton => {
                escaped.trim_ascii().len() <= LABEL_MAX_BYTES
                    && is_in(COPY_LABELS, &words(escaped).collect::<Vec<_>>().join(" "))
            }
            Self::Permalink => !has_picture && is_mark(escaped),
        }
    }
}

fn is_numbers(mut escaped: &str) -> bool {
    loop {
        let rest = skip_blanks(escaped)
            .trim_start_matches(|next: char| next.is_ascii_digit() || ".:|".contains(next));
        if rest.len() == escaped.len() {
            return rest.is_empty();
        }
        escaped = rest;
    }
}

fn names_copying(element: &StartTag<'_>) -> bool {
    element.name != tag::button
        || element.attributes.iter().any(|attribute| {
            let name = attribute.name.as_str();
            is_about_copying(name)
                || (is_in(&["aria-label", "class", "title"], name)
                    && is_about_copying(attribute.text))
        })
}

fn is_about_copying(text: &str) -> bool {
    let mut at = find::<CopySign>(text, 0);
    while let Some((before, rest @ [_, ..])) = text.as_bytes().split_at_checked(at) {
        match before {
            [.., b'c' | b'C', b'o', b'p']
                if rest.starts_with(b"y") && !rest.starts_with(b"yright") =>
            {
                return true;
            }
            [.., b'c' | b'C', b'l', b'i', b'p'] if rest.starts_with(b"board") => return true,
            _ => at = find::<CopySign>(text, at + 1),
        }
    }
    false
}
