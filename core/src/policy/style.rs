//! Reads the few things that matter from a `style` attribute. None of its text is ever written.

use std::borrow::Cow;

/// The declarations of one `style` attribute.
pub(crate) struct Style<'a>(Cow<'a, str>);

impl<'a> Style<'a> {
    pub(crate) fn new(text: Cow<'a, str>) -> Self {
        Self(text)
    }

    /// The value that wins for each of `properties`: the last important one, or else the last. It is
    /// empty if there is none.
    pub(crate) fn values<const N: usize>(&self, properties: &[&str; N]) -> [&str; N] {
        let (mut values, mut are_important) = ([""; N], [false; N]);
        let mut rest = &*self.0;
        while !rest.is_empty() {
            let declaration;
            (declaration, rest) = split_outside_nesting(rest, b';');
            let (name, value) = split_outside_nesting(declaration, b':');
            let name = without_comments(name);
            let is_named = |property: &&str| property.eq_ignore_ascii_case(name);
            if let Some(index) = properties.iter().position(is_named) {
                let (value, priority) = split_outside_nesting(value, b'!');
                let (value, is_important) = (without_comments(value), !priority.is_empty());
                if !value.is_empty() && (is_important || !are_important[index]) {
                    (values[index], are_important[index]) = (value, is_important);
                }
            }
        }
        values
    }

    /// The one declaration that stays.
    pub(super) fn text_align(&self) -> Option<&'static str> {
        const KEPT: [(&str, &str); 8] = [
            ("left", "text-align:left"),
            ("right", "text-align:right"),
            ("center", "text-align:center"),
            ("justify", "text-align:justify"),
            ("start", "text-align:start"),
            ("end", "text-align:end"),
            // What editors copy out of a `center` element.
            ("-moz-center", "text-align:center"),
            ("-webkit-center", "text-align:center"),
        ];
        let [value] = self.values(&["text-align"]);
        KEPT.into_iter()
            .find_map(|(keyword, kept)| keyword.eq_ignore_ascii_case(value).then_some(kept))
    }
}

/// The text before and after the first `separator` outside comments, strings and parentheses. It
/// counts parentheses instead of recursing, so no depth is too much.
fn split_outside_nesting(text: &str, separator: u8) -> (&str, &str) {
    let bytes = text.as_bytes();
    let (mut at, mut depth, mut quote) = (0, 0_usize, None);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'a'..=b'z' => {}
            b'\\' => at += 1,
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' => quote = Some(byte),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            b'/' if bytes.get(at) == Some(&b'*') => {
                at = text.len() - after_comment(&text[at + 1..]).len();
            }
            _ if byte == separator => return (&text[..at - 1], &text[at..]),
            _ => {}
        }
    }
    (text, "")
}

fn after_comment(inside: &str) -> &str {
    inside.split_once("*/").map_or("", |(_, rest)| rest)
}

/// A name or a value, without the comments and white space around it.
fn without_comments(text: &str) -> &str {
    let mut text = text.trim_ascii();
    while let Some(inside) = text.strip_prefix("/*") {
        text = after_comment(inside).trim_ascii_start();
    }
    match text.ends_with('/').then(|| text.split_once("/*")) {
        Some(Some((before, _))) => before.trim_ascii_end(),
        _ => text,
    }
}
