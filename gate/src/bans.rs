//! The names that no [`Gate`](crate::Gate) can be told to allow.

use NameKind::{Attribute, AttributePrefix, Scheme, StyleProperty, Tag};

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// An element.
    Tag,
    /// An attribute.
    Attribute,
    /// The start of attributes' names, such as `data-`.
    AttributePrefix,
    /// A CSS property.
    StyleProperty,
    /// A URL's scheme.
    Scheme,
}

/// Why a name cannot be allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Banned {
    /// It is not a small letter followed by small letters, digits and hyphens.
    #[error("it is not a name")]
    Misspelled,
    /// It cannot be safe, for this reason.
    #[error("{0}")]
    Unsafe(&'static str),
}

/// Names, and why they cannot be allowed. With the shapes in `nesting`, these are all the tags for which the HTML
/// parser has a rule.
#[rustfmt::skip]
const BANS: &[(NameKind, &str, &str)] = &[
    (Tag, "script style applet embed fencedframe object param portal", "it runs or loads code"),
    (Tag, "noembed noframes noscript plaintext textarea title xmp", "its content is not parsed as markup"),
    (Tag, "base body frame frameset head html isindex link meta", "it acts on the whole page"),
    (Tag, "form", "it can post to the page's own site"),
    (Tag, "selectedcontent template", "its content is not where the sanitizer sees it"),
    (Tag, "annotation-xml malignmark mglyph", "its content can change namespace when parsed again"),
    (Tag, "image svg", "SVG is checked as a whole figure"),

    (Attribute, "is srcdoc", "it runs code"),
    (Attribute, "action form formaction formenctype formmethod formnovalidate formtarget", "it steers a form"),
    (Attribute, "archive attributionsrc code codebase data definitionurl", "it holds URLs that are not checked"),
    (Attribute, "imagesrcset manifest ping xmlns", "it holds URLs that are not checked"),

    (Scheme, "javascript livescript vbscript", "it runs code"),
    (Scheme, "blob data filesystem jar view-source", "it can hold a whole page"),

    (StyleProperty, "position", "it can cover the page"),
    (StyleProperty, "behavior -ms-behavior -moz-binding -o-link -o-link-source", "it runs code"),
];

impl NameKind {
    /// Whether `name` can be allowed.
    pub fn check(self, name: &str) -> Result<(), Banned> {
        let is_in_name = |c: char| match c {
            '_' => !matches!(self, Tag | Scheme),
            '+' | '.' => self == Scheme,
            _ => matches!(c, 'a'..='z' | '0'..='9' | '-'),
        };
        let can_start = |c: char| c.is_ascii_lowercase() || (c, self) == ('-', StyleProperty);
        if !name.starts_with(can_start) || !name.chars().all(is_in_name) {
            return Err(Banned::Misspelled);
        }
        let ban = (BANS.iter()).find(|ban| ban.0 == self && crate::css::is_listed(ban.1, name));
        Err(Banned::Unsafe(match self {
            Attribute if name.starts_with("on") => "it runs code",
            // No attribute that runs code or holds a URL has a hyphen in its name.
            AttributePrefix if name.starts_with("on") || !name.contains('-') => {
                "it could match one that runs code; give one with a hyphen, like `data-`"
            }
            StyleProperty if name.starts_with("--") => "the page's own styles may read it",
            _ => return ban.map_or(Ok(()), |&(_, _, reason)| Err(Banned::Unsafe(reason))),
        }))
    }

    /// The same for an attribute on `tag`.
    pub fn check_attribute(tag: &str, attribute: &str) -> Result<(), Banned> {
        match (tag, attribute) {
            // On `mo` it is typography. On a control, it joins that to one of the page's forms.
            ("mo", "form") => Ok(()),
            _ => Attribute.check(attribute),
        }
    }
}
