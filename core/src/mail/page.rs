//! The attributes of a body's `html` and `body` tags, kept for their stand-ins.

use std::fmt::Write;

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
        let value = body.get(attribute).unwrap_or_default();
        let value = value.trim_ascii();
        let color = value.trim_start_matches('#');
        if !color.is_empty() && color.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let is_hex = color.bytes().all(|byte| byte.is_ascii_hexdigit());
            let hash = if is_hex { "#" } else { "" };
            _ = write!(sheet, ":where({selector}){{{property}:{hash}{color}}}");
        }
    }
    if let Some(url) = body.get("background") {
        sheet.push_str(":where(body){background-image:url(");
        push_string(&mut sheet, &url);
        sheet.push_str(")}");
    }
    sheet
}
