//! Reads the few things that matter from a `style` attribute. None of its text is ever written.

use std::borrow::Cow;

/// The declarations of one `style` attribute, with comments and strings blanked.
#[derive(Default)]
pub(crate) struct Style<'a>(Cow<'a, str>);

impl<'a> Style<'a> {
    pub(crate) fn new(text: Cow<'a, str>) -> Self {
        if text.bytes().any(|byte| b"(\"'*".contains(&byte)) {
            Self(Cow::Owned(without_nested_text(&text)))
        } else {
            Self(text)
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value that wins for `property`: the last important one, or else the last.
    pub(crate) fn get(&self, property: &str) -> Option<&str> {
        (self
            .0
            .split(';')
            .filter_map(|declaration| declaration.split_once(':')))
        .filter(|(name, _)| name.trim_ascii().eq_ignore_ascii_case(property))
        .map(|(_, value)| {
            value
                .split_once('!')
                .map_or((false, value), |(value, _)| (true, value))
        })
        .max_by_key(|&(is_important, _)| is_important)
        .map(|(_, value)| value.trim_ascii())
    }

    pub(crate) fn is(&self, property: &str, keyword: &str) -> bool {
        self.get(property)
            .is_some_and(|value| value.eq_ignore_ascii_case(keyword))
    }

    /// The one declaration that stays.
    pub(super) fn text_align(&self) -> Option<&'static str> {
        const KEPT: [&str; 6] = [
            "text-align:left",
            "text-align:right",
            "text-align:center",
            "text-align:justify",
            "text-align:start",
            "text-align:end",
        ];
        let value = self.get("text-align")?;
        KEPT.into_iter()
            .find(|kept| kept["text-align:".len()..].eq_ignore_ascii_case(value))
    }
}

/// Drops comments, strings and arguments, in which `;` and `:` mean nothing. It counts parentheses
/// instead of recursing, so no depth is too much.
fn without_nested_text(text: &str) -> String {
    let mut flat = String::with_capacity(text.len());
    let mut depth = 0_usize;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let after =
            |text: &'_ str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
        match character {
            '/' if depth == 0 && rest.starts_with('*') => {
                characters = rest[1 + after(&rest[1..], "*/")..].chars()
            }
            '"' => characters = rest[after(rest, "\"")..].chars(),
            '\'' => characters = rest[after(rest, "'")..].chars(),
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth == 0 => flat.push(character),
            _ => {}
        }
    }
    flat
}
