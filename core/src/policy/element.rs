//! Everything that the parser and one policy have to say about one element name.

use std::iter;

use super::lists::{Grant, Lists};
use super::{UrlRole, presets, srcset, urls};
use crate::markup::{Attribute, Kind, Literal, Name};

/// With the forced ones, they fit the bits of a `u128`.
pub(super) const ATTRIBUTES_MAX: usize = 120;

pub(crate) struct Element {
    /// Empty in the one entry that stands for all unknown names.
    pub(crate) name: Box<str>,
    pub(super) key: u64,
    pub(crate) kind: Kind,
    pub(crate) has_foreign_name: bool,
    pub(crate) has_mathml_name: bool,
    pub(crate) is_allowed: bool,
    /// `<name`
    pub(crate) opener: Literal,
    /// `<name>`, unless the policy may add attributes of its own.
    pub(crate) bare_tag: Option<Literal>,
    /// `</name>`, or nothing for a void element.
    pub(crate) end_tag: Literal,
    /// Empty unless the element is allowed.
    pub(crate) attributes: Vec<AttributeRule>,
    pub(crate) forced: &'static [(&'static str, &'static str)],
}

pub(crate) struct AttributeRule {
    pub(crate) name: Box<str>,
    key: u64,
    /// ` name="`
    pub(crate) opener: Literal,
    pub(crate) check: Check,
    /// Whether ammonia checks its scheme, before and apart from any attribute function.
    pub(crate) is_url_to_ammonia: bool,
}

/// What an attribute's value has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    Text,
    Url(Use),
    SourceSet(Use),
    Id,
    IdList,
    CodeLanguage,
    TextAlign,
    Forced(&'static str),
}

/// What a URL is for: a [`UrlRole`], told apart where the rules differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    /// A link that may lead within the page.
    Hyperlink,
    Citation,
    /// The source of an `img`, which may be inline.
    ImgSource,
    Image,
    Media,
    Frame,
}

impl Use {
    pub(super) fn role(self) -> UrlRole {
        match self {
            Self::Hyperlink | Self::Citation => UrlRole::Link,
            Self::ImgSource | Self::Image => UrlRole::Image,
            Self::Media => UrlRole::Media,
            Self::Frame => UrlRole::Frame,
        }
    }
}

impl Element {
    pub(super) fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            key: Name::new(name).key(),
            kind,
            has_foreign_name: false,
            has_mathml_name: false,
            is_allowed: false,
            opener: Literal::default(),
            bare_tag: None,
            end_tag: Literal::default(),
            attributes: Vec::new(),
            forced: &[],
        }
    }

    pub(super) fn allow(&mut self, lists: &Lists) {
        let tag = &*self.name;
        self.is_allowed = true;
        self.opener = Literal::new(format!("<{tag}"));
        if !self.kind.is_void() {
            self.end_tag = Literal::new(format!("</{tag}>"));
        }
        if lists.is_article {
            self.forced = presets::forced_attributes(tag);
        }
        if self.kind != Kind::Link && self.forced.is_empty() {
            self.bare_tag = Some(Literal::new(format!("<{tag}>")));
        }
        let mut granted = lists.attributes_of(tag);
        granted.retain(|name, _| self.forced.iter().all(|(forced, _)| forced != name));
        let granted = granted
            .into_iter()
            .map(|(name, grant)| (name, Check::of(tag, name, grant, lists)));
        let forced = self
            .forced
            .iter()
            .map(|&(name, value)| (name, Check::Forced(value)));
        self.attributes = granted
            .chain(forced)
            .map(|(name, check)| AttributeRule::new(tag, name, check))
            .collect();
    }

    pub(crate) fn is_known(&self) -> bool {
        !self.name.is_empty()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&AttributeRule> {
        self.attributes.iter().find(|rule| &*rule.name == name)
    }

    /// The allowed ones of `attributes`, in their order and each name only once.
    #[inline]
    pub(crate) fn allowed<'s, 'a>(
        &'s self,
        attributes: &'a [Attribute<'a>],
    ) -> impl Iterator<Item = (&'s AttributeRule, &'a Attribute<'a>)> {
        let (mut attributes, mut seen) = (attributes.iter(), 0_u128);
        // Not `filter_map`, whose closure stays a call.
        iter::from_fn(
            #[inline(always)]
            move || loop {
                let attribute = attributes.next()?;
                let is_its_rule = |rule: &AttributeRule| attribute.name.is(&rule.name, rule.key);
                if let Some(index) = self.attributes.iter().position(is_its_rule)
                    && seen & (1 << index) == 0
                {
                    seen |= 1 << index;
                    return Some((&self.attributes[index], attribute));
                }
            },
        )
    }
}

impl AttributeRule {
    fn new(tag: &str, name: &str, check: Check) -> Self {
        Self {
            name: name.into(),
            key: Name::new(name).key(),
            opener: Literal::new(format!(" {name}=\"")),
            check,
            is_url_to_ammonia: matches!(
                (tag, name),
                (_, "href" | "src")
                    | ("video", "poster")
                    | ("blockquote" | "del" | "ins" | "q", "cite")
            ),
        }
    }

    /// Whether ammonia's own checks are all that this attribute needs.
    pub(super) fn is_left_to_ammonia(&self) -> bool {
        self.check == Check::Text || self.is_url_to_ammonia
    }
}

impl Check {
    fn of(tag: &str, attribute: &str, grant: Grant, lists: &Lists) -> Self {
        match (tag, attribute) {
            (_, "href" | "usemap") => Self::Url(Use::Hyperlink),
            (_, "cite" | "longdesc") => Self::Url(Use::Citation),
            ("img", "src") => Self::Url(Use::ImgSource),
            ("iframe", "src") => Self::Url(Use::Frame),
            ("audio" | "source" | "track" | "video", "src") | (_, "dynsrc") => {
                Self::Url(Use::Media)
            }
            (_, "background" | "lowsrc" | "poster" | "src") => Self::Url(Use::Image),
            ("img", "srcset") => Self::SourceSet(Use::ImgSource),
            (_, "srcset") => Self::SourceSet(Use::Image),
            (_, "class") if grant == Grant::Narrowed => Self::CodeLanguage,
            (_, "style") => Self::TextAlign,
            _ if !lists.is_article => Self::Text,
            (_, "id" | "name") => Self::Id,
            (
                _,
                "aria-describedby" | "aria-labelledby" | "commandfor" | "for" | "headers" | "list"
                | "popovertarget",
            ) => Self::IdList,
            _ => Self::Text,
        }
    }

    /// What the host names in `value` cost to parse once.
    pub(crate) fn host_steps(self, value: &str) -> usize {
        match self {
            Self::Url(_) => urls::host_steps(value),
            Self::SourceSet(_) => srcset::split(value)
                .map(|(url, _)| urls::host_steps(url))
                .fold(0, usize::saturating_add),
            _ => 0,
        }
    }
}
