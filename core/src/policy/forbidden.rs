//! What no policy may allow. Every engine relies on these checks.

use super::PolicyOption;
use super::error::{ATTRIBUTES_MAX, PolicyError};
use super::foreign_names::SVG_NAMES;
use super::lists::{EVERY_TAG, Grant, Lists};

/// Names, and why they cannot be allowed.
type Bans = &'static [(&'static str, &'static str)];

const TAGS: Bans = &[
    (
        "script style applet embed fencedframe object param portal",
        "it runs or loads code",
    ),
    ("iframe", "it is allowed by host, with `allow_frame_hosts`"),
    (
        "noembed noframes noscript plaintext textarea title xmp",
        "its content is not parsed as markup",
    ),
    (
        "base body frame frameset head html isindex link meta",
        "it acts on the whole page",
    ),
    ("form", "it can post to the page's own site"),
    (
        "selectedcontent template",
        "its content is not where the sanitizer sees it",
    ),
    (
        "annotation-xml malignmark mglyph",
        "its content can change namespace when parsed again",
    ),
    ("foreignobject", "SVG stays out"),
    (SVG_NAMES, "SVG stays out"),
];

const ATTRIBUTES: Bans = &[
    (
        "style",
        "it can cover the page and load URLs; allow some properties with `allow_style_properties`",
    ),
    ("is srcdoc", "it runs code"),
    (
        "action formaction formenctype formmethod formnovalidate formtarget",
        "it steers a form",
    ),
    (
        "archive attributionsrc code codebase data definitionurl imagesrcset manifest ping xmlns",
        "it holds URLs that are not checked",
    ),
];

/// On a form control, `form` joins it to one of the page's forms. On `mo` it is typography.
const FORM_OWNER: Bans = &[("form", "it steers a form")];

const SCHEMES: Bans = &[
    ("javascript livescript vbscript", "it runs code"),
    (
        "blob data filesystem jar view-source",
        "it can hold a whole page",
    ),
];

const STYLE_PROPERTIES: Bans = &[
    ("position", "it can cover the page"),
    (
        "behavior -ms-behavior -moz-binding -o-link -o-link-source",
        "it runs code",
    ),
];

pub(super) fn check(lists: &Lists) -> Result<(), PolicyError> {
    for tag in &lists.tags {
        check_name(Named::Tag, tag, TAGS)?;
    }
    for ((tag, attribute), grant) in &lists.attributes {
        if tag != EVERY_TAG {
            check_spelling(Named::Tag, tag)?;
        }
        check_spelling(Named::Attribute, attribute)?;
        if matches!(grant, Grant::Whole | Grant::Values(_)) {
            check_attribute(tag, attribute)?;
        }
    }
    for (tag, attribute) in lists
        .forced
        .iter()
        .map(|forced| (&forced.tag, &forced.attribute))
    {
        check_spelling(Named::Tag, tag)?;
        check_attribute(tag, attribute)?;
        if (&**tag, &**attribute) == ("iframe", "sandbox") {
            return Err(Named::Attribute.banned(attribute, "a frame's sandbox cannot be changed"));
        }
    }
    for prefix in &lists.attribute_prefixes {
        check_spelling(Named::AttributePrefix, prefix)?;
        // No attribute that runs code or holds a URL has a hyphen in its name.
        if !prefix.contains('-') || prefix.starts_with("on") {
            let reason = "it could match one that runs code; give one with a hyphen, like `data-`";
            return Err(Named::AttributePrefix.banned(prefix, reason));
        }
    }
    for property in lists.style_properties.values().flatten() {
        if property.starts_with("--") {
            return Err(Named::StyleProperty.banned(property, "the page's own styles may read it"));
        }
        check_name(Named::StyleProperty, property, STYLE_PROPERTIES)?;
    }
    if lists.options.has(PolicyOption::StyledBox) {
        let listed = [
            &lists.classes,
            &lists.class_prefixes,
            &lists.style_properties,
        ];
        if let Some(name) = listed
            .into_iter()
            .flat_map(|by_tag| by_tag.values().flatten())
            .next()
        {
            return Err(PolicyError::InvalidValue {
                what: "class or style property",
                value: name.clone(),
                reason: "`StyledBox` keeps every class and has its own list of properties"
                    .to_owned(),
            });
        }
    }
    for scheme in &lists.schemes {
        check_name(Named::Scheme, scheme, SCHEMES)?;
    }
    for host in &lists.frame_hosts {
        // Hosts are compared in their normal form, so any other spelling would match nothing.
        if host.contains('*')
            || !url::Host::parse(host).is_ok_and(|parsed| parsed.to_string() == *host)
        {
            return Err(PolicyError::InvalidName {
                what: "frame host",
                name: host.clone(),
            });
        }
    }
    let has_other_rel = lists.attributes_of("a").contains_key("rel")
        || lists.forced_of("a").any(|(name, _)| name == "rel");
    if lists.link_rel.is_some() && has_other_rel {
        return Err(PolicyError::RelConflict);
    }
    let mut tags = lists.tags.iter().map(String::as_str).chain(["iframe"]);
    match tags.find(|tag| lists.attributes_of(tag).len() > ATTRIBUTES_MAX) {
        Some(tag) => Err(PolicyError::TooManyAttributes {
            tag: tag.to_owned(),
        }),
        None => Ok(()),
    }
}

fn check_attribute(tag: &str, attribute: &str) -> Result<(), PolicyError> {
    if attribute.starts_with("on") {
        return Err(Named::Attribute.banned(attribute, "it runs code"));
    }
    if tag != "mo" {
        check_name(Named::Attribute, attribute, FORM_OWNER)?;
    }
    check_name(Named::Attribute, attribute, ATTRIBUTES)
}

fn check_name(named: Named, name: &str, bans: Bans) -> Result<(), PolicyError> {
    check_spelling(named, name)?;
    bans.iter()
        .find(|(names, _)| names.split(' ').any(|banned| banned == name))
        .map_or(Ok(()), |(_, reason)| Err(named.banned(name, reason)))
}

/// A name is a letter, then letters, digits and a little punctuation.
pub(super) fn check_spelling(named: Named, name: &str) -> Result<(), PolicyError> {
    let punctuation = match named {
        Named::Tag => "-",
        Named::Attribute | Named::AttributePrefix | Named::StyleProperty => "-_",
        Named::Scheme => "+-.",
    };
    let has_vendor_prefix = matches!(named, Named::StyleProperty) && name.starts_with('-');
    let is_valid = (has_vendor_prefix
        || name.starts_with(|first: char| first.is_ascii_alphabetic()))
        && name
            .chars()
            .all(|next| next.is_ascii_alphanumeric() || punctuation.contains(next));
    is_valid
        .then_some(())
        .ok_or_else(|| PolicyError::InvalidName {
            what: named.as_str(),
            name: name.to_owned(),
        })
}

/// What a name is the name of.
#[derive(Clone, Copy)]
pub(super) enum Named {
    Tag,
    Attribute,
    AttributePrefix,
    StyleProperty,
    Scheme,
}

impl Named {
    fn as_str(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Attribute => "attribute",
            Self::AttributePrefix => "attribute prefix",
            Self::StyleProperty => "style property",
            Self::Scheme => "URL scheme",
        }
    }

    fn banned(self, name: &str, reason: &'static str) -> PolicyError {
        PolicyError::Unsafe {
            what: self.as_str(),
            name: name.to_owned(),
            reason,
        }
    }
}
