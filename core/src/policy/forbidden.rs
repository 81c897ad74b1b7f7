//! What no policy may allow. Both engines rely on these checks.

use super::element::ATTRIBUTES_MAX;
use super::lists::{EVERY_TAG, Grant, Lists};
use crate::markup::SVG_NAMES;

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
    ("style", "it can cover the page and load URLs"),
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

/// Why [`PolicyBuilder::build`](crate::PolicyBuilder::build) made no policy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    /// A tag, attribute or URL scheme that cannot be safe.
    #[error("the {what} `{name}` cannot be allowed: {reason}")]
    #[non_exhaustive]
    Unsafe {
        /// `tag`, `attribute` or `URL scheme`.
        what: &'static str,
        /// Its name.
        name: String,
        /// What it could do.
        reason: &'static str,
    },
    /// Text that cannot be the name of a tag, attribute, URL scheme or host.
    #[error("{name:?} is not a valid {what}")]
    #[non_exhaustive]
    InvalidName {
        /// `tag`, `attribute`, `URL scheme` or `frame host`.
        what: &'static str,
        /// The text.
        name: String,
    },
    /// `rel` is both allowed on `a` and set.
    #[error(
        "`rel` cannot be both allowed on `a` and set; call `link_rel(None)` to keep the author's"
    )]
    RelConflict,
    /// Frame hosts were listed for a policy that does not start from the article policy.
    #[error("frame hosts need a policy that starts from `Policy::article()`")]
    FramesNeedArticle,
    /// One tag has more than 120 allowed attributes.
    #[error("more than {ATTRIBUTES_MAX} attributes are allowed on `{tag}`")]
    #[non_exhaustive]
    TooManyAttributes {
        /// The tag.
        tag: String,
    },
}

pub(super) fn check(lists: &Lists) -> Result<(), PolicyError> {
    for tag in &lists.tags {
        check_name(Named::Tag, tag, TAGS)?;
    }
    for ((tag, attribute), grant) in &lists.attributes {
        if tag != EVERY_TAG {
            check_spelling(Named::Tag, tag)?;
        }
        check_spelling(Named::Attribute, attribute)?;
        if *grant == Grant::Whole {
            check_attribute(tag, attribute)?;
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
    if !lists.frame_hosts.is_empty() && !lists.is_article {
        return Err(PolicyError::FramesNeedArticle);
    }
    if lists.link_rel.is_some() && lists.attributes_of("a").contains_key("rel") {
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
        Named::Attribute => "-_",
        Named::Scheme => "+-.",
    };
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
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
    Scheme,
}

impl Named {
    fn as_str(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Attribute => "attribute",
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
