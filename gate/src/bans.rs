//! The names that no [`Gate`](crate::Gate) can be told to allow.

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

/// Names, and why they cannot be allowed.
type Bans = &'static [(&'static str, &'static str)];

/// With the shapes in `nesting`, these are all the names for which the HTML parser has a rule.
#[rustfmt::skip]
const TAGS: Bans = &[
    ("script style applet embed fencedframe object param portal", "it runs or loads code"),
    ("noembed noframes noscript plaintext textarea title xmp", "its content is not parsed as markup"),
    ("base body frame frameset head html isindex link meta", "it acts on the whole page"),
    ("form", "it can post to the page's own site"),
    ("selectedcontent template", "its content is not where the sanitizer sees it"),
    ("annotation-xml malignmark mglyph", "its content can change namespace when parsed again"),
    ("image svg", "SVG is checked as a whole figure"),
];

#[rustfmt::skip]
const ATTRIBUTES: Bans = &[
    ("is srcdoc", "it runs code"),
    ("action formaction formenctype formmethod formnovalidate formtarget", "it steers a form"),
    (
        "archive attributionsrc code codebase data definitionurl imagesrcset manifest ping xmlns",
        "it holds URLs that are not checked",
    ),
];

#[rustfmt::skip]
const SCHEMES: Bans = &[
    ("javascript livescript vbscript", "it runs code"),
    ("blob data filesystem jar view-source", "it can hold a whole page"),
];

#[rustfmt::skip]
const STYLE_PROPERTIES: Bans = &[
    ("position", "it can cover the page"),
    ("behavior -ms-behavior -moz-binding -o-link -o-link-source", "it runs code"),
];

impl NameKind {
    /// Whether `name` can be allowed.
    pub fn check(self, name: &str) -> Result<(), Banned> {
        let (punctuation, bans) = match self {
            Self::Tag => ("-", TAGS),
            Self::Attribute | Self::AttributePrefix => ("-_", ATTRIBUTES),
            Self::StyleProperty => ("-_", STYLE_PROPERTIES),
            Self::Scheme => ("+-.", SCHEMES),
        };
        let is_in_name = |c: char| matches!(c, 'a'..='z' | '0'..='9') || punctuation.contains(c);
        let can_start = |c: char| c.is_ascii_lowercase() || (c, self) == ('-', Self::StyleProperty);
        if !name.starts_with(can_start) || !name.chars().all(is_in_name) {
            return Err(Banned::Misspelled);
        }
        let reason = match self {
            Self::Attribute if name.starts_with("on") => Some("it runs code"),
            // No attribute that runs code or holds a URL has a hyphen in its name.
            Self::AttributePrefix if name.starts_with("on") || !name.contains('-') => {
                Some("it could match one that runs code; give one with a hyphen, like `data-`")
            }
            Self::StyleProperty if name.starts_with("--") => {
                Some("the page's own styles may read it")
            }
            _ => (bans.iter())
                .find(|(names, _)| names.split(' ').any(|banned| banned == name))
                .map(|&(_, reason)| reason),
        };
        reason.map_or(Ok(()), |reason| Err(Banned::Unsafe(reason)))
    }

    /// The same for an attribute on `tag`.
    pub fn check_attribute(tag: &str, attribute: &str) -> Result<(), Banned> {
        match (tag, attribute) {
            // On `mo` it is typography. On a control, it joins that to one of the page's forms.
            ("mo", "form") => Ok(()),
            (_, "form") => Err(Banned::Unsafe("it steers a form")),
            _ => Self::Attribute.check(attribute),
        }
    }
}
