//! The attributes of a body's `html` and `body` tags, kept for their stand-ins.

use std::fmt::Write;

use cssparser::color::parse_named_color;

use crate::css::push_string;
use crate::html::{Attribute, RawName, Spelling, StartTag};

/// Further ones are ignored, so that finding a repeated name stays cheap.
const ATTRIBUTES_MAX: usize = 32;

#[derive(Default)]
pub(super) struct PageAttributes(Vec<(String, String, Spelling)>);

impl PageAttributes {
    /// As in a browser, a later tag adds only the attributes that are missing.
    pub(super) fn merge(&mut self, tag: &StartTag<'_>) {
        for attribute in tag.attributes {
            let name = attribute.name.normalized();
            if self.0.len() < ATTRIBUTES_MAX && self.0.iter().all(|known| known.0 != name) {
                self.0.push((
                    name.into_owned(),
                    attribute.text.to_owned(),
                    attribute.spelling,
                ));
            }
        }
    }

    pub(super) fn all(&self) -> Vec<Attribute<'_>> {
        let attributes = self.0.iter().map(|(name, text, spelling)| Attribute {
            name: RawName::new(name),
            text,
            spelling: *spelling,
        });
        attributes.collect()
    }
}

/// What the presentational attributes of `body` say, as a sheet that has yet to be filtered.
pub(super) fn hints(body: &StartTag<'_>) -> String {
    const COLORS: [(&str, &str, &str); 3] = [
        ("bgcolor", "body", "background-color"),
        ("text", "body", "color"),
        ("link", ":link", "color"),
    ];
    let mut sheet = String::new();
    for (attribute, selector, property) in COLORS {
        if let Some(color) = body.get(attribute).as_deref().and_then(legacy_color) {
            _ = write!(sheet, ":where({selector}){{{property}:{color}}}");
        }
    }
    if let Some(url) = body.get("background") {
        sheet.push_str(":where(body){background-image:url(");
        push_string(&mut sheet, &url);
        sheet.push_str(")}");
    }
    sheet
}

/// The colour, in CSS, that a browser makes of any text in an attribute such as `bgcolor`.
///
/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-a-legacy-colour-value>
fn legacy_color(written: &str) -> Option<String> {
    let value = written.trim_ascii();
    if written.is_empty() || value.eq_ignore_ascii_case("transparent") {
        return None;
    }
    let is_short = |hex: &str| hex.len() == 3 && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    if parse_named_color(value).is_ok() || value.strip_prefix('#').is_some_and(is_short) {
        return Some(value.to_owned());
    }
    let units = value.encode_utf16().take(128);
    let mut digits: Vec<_> = (units.skip(value.starts_with('#').into()))
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_hexdigit))
        .map(|digit| char::from(digit.unwrap_or(b'0')))
        .collect();
    let length = digits.len().div_ceil(3).max(1);
    digits.resize(3 * length, '0');
    let mut first = length.saturating_sub(8);
    while length - first > 2 && digits.chunks(length).all(|part| part[first] == '0') {
        first += 1;
    }
    let mut color = String::from('#');
    for part in digits.chunks(length) {
        color.extend((length == 1).then_some('0'));
        color.extend(part[first..].iter().take(2));
    }
    Some(color)
}
