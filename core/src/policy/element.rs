//! Everything that one policy has to say about one element name.

use std::borrow::Cow;

use fumehood_gate::{self as gate, Shape};

use super::{foreign_names, srcset};
use crate::budget::Stop;
use crate::html::{Attribute, Name, RawName, tag};

#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct ElementRule {
    /// Empty in an entry that stands for many names.
    pub(crate) name: Box<str>,
    /// The same as a number, if it is a known name, and otherwise nameless.
    pub(crate) known_name: Name,
    pub(crate) treatment: Treatment,
    pub(crate) content: Content,
    pub(crate) has_foreign_name: bool,
    pub(crate) has_mathml_name: bool,
    /// Whether it is written only with a `src`.
    pub(crate) needs_source: bool,
    /// Whether, in HTML, it is kept or unwrapped with no effect on what is inside it.
    pub(crate) is_ordinary: bool,
    /// Whether its attributes need more than the allow-list, the URL check and the link `rel`.
    pub(crate) has_changes: bool,
    /// Whether they need no more after all, if each value is plain text or
    /// [final](super::Settings::is_final).
    pub(crate) may_skip_changes: bool,
    /// Whether it is kept, and has no attributes unless its author gave it one of those listed.
    pub(crate) may_be_bare: bool,
    pub(crate) shape: Shape,
    /// The gate's proof that it may be written.
    pub(crate) admitted: Option<gate::Element>,
    /// The same for a frame whose host is not listed.
    pub(crate) admitted_for_any_host: Option<gate::Element>,
    /// Empty unless the element is kept.
    pub(crate) attributes: Vec<AttributeRule>,
    /// For each [slot](RawName::slot), how many of them can be passed over in a search for such a name.
    pub(super) first_in_slot: [u8; 64],
    /// Names and values, in the order in which the missing ones are added.
    pub(crate) forced: Vec<(Box<str>, Box<str>)>,
    pub(crate) link_rel: Option<LinkRel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Treatment {
    Keep,
    /// The tags go, and the content stays.
    Unwrap,
    /// The tags and the content go.
    Drop,
}

/// What becomes of the content of an element that is not dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Filtered,
    Dropped,
}

pub(crate) struct AttributeRule {
    pub(crate) name: Box<str>,
    key: u64,
    pub(crate) admitted: Option<gate::Attribute>,
    pub(crate) syntax: UrlSyntax,
    pub(crate) check: Check,
    /// If only some values are allowed, those, in lower case.
    pub(crate) values: Option<Vec<String>>,
}

pub(crate) struct LinkRel {
    pub(crate) value: Box<str>,
    /// The link, as an element whose start tag always ends with it.
    pub(crate) admitted: Option<gate::Element>,
}

/// How ammonia finds URLs in a value, whose schemes it then checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UrlSyntax {
    None,
    Single,
    /// Parted by spaces.
    List,
    SourceSet,
}

/// What [`AttributeFilter`](super::AttributeFilter) makes of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    Text,
    Url(UrlUse),
    SourceSet(UrlUse),
    Id,
    IdList,
    Classes,
    Style,
}

/// What a URL is for: a [`UrlRole`](super::UrlRole), told apart where the rules differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UrlUse {
    /// A link that may lead within the page.
    Hyperlink,
    Citation,
    /// The source of an `img`, which may be inline.
    ImgSource,
    Image,
    Media,
    Frame,
}

/// An attribute on its way to the output.
#[derive(Clone)]
pub(crate) struct KeptAttribute<'a> {
    /// Such as `xlink:`, on a MathML element. ammonia checks the name without it.
    pub(crate) prefix: &'static str,
    pub(crate) name: Cow<'a, str>,
    pub(crate) value: Cow<'a, str>,
    /// `None` if no list has the name: it has an allowed prefix, or the policy added it.
    pub(crate) rule: Option<&'a AttributeRule>,
    pub(crate) origin: Origin,
}

/// Who chose a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Author,
    Policy,
}

impl KeptAttribute<'_> {
    /// A copy that borrows nothing, and so has lost its rule.
    pub(crate) fn detached(&self) -> KeptAttribute<'static> {
        KeptAttribute {
            prefix: self.prefix,
            name: self.name.to_string().into(),
            value: self.value.to_string().into(),
            rule: None,
            origin: self.origin,
        }
    }
}

impl ElementRule {
    /// A rule with no attributes. Once its fields are set, [`finish`](Self::finish) derives the rest.
    pub(crate) fn new(name: &str, treatment: Treatment) -> Self {
        let known = Name::known(RawName::new(name));
        Self {
            name: name.into(),
            known_name: known.unwrap_or(tag::nameless),
            treatment,
            // A template's content is no part of the tree that ammonia writes.
            content: if known == Some(tag::template) {
                Content::Dropped
            } else {
                Content::Filtered
            },
            has_foreign_name: foreign_names::is_foreign(name),
            has_mathml_name: foreign_names::is_mathml(name),
            needs_source: false,
            is_ordinary: false,
            has_changes: false,
            may_skip_changes: false,
            may_be_bare: false,
            shape: (known.filter(|known| known.known_text() == Some(name)))
                .map_or_else(|| Shape::of(name), |known| *known.shape()),
            admitted: None,
            admitted_for_any_host: None,
            attributes: Vec::new(),
            first_in_slot: [u8::MAX; 64],
            forced: Vec::new(),
            link_rel: None,
        }
    }

    pub(crate) fn finish(mut self) -> Self {
        self.is_ordinary = self.treatment != Treatment::Drop
            && self.content == Content::Filtered
            && !self.has_foreign_name
            && !matches!(&*self.name, "select" | "selectedcontent");
        for (rule, index) in self.attributes.iter().zip(0..u8::MAX) {
            let first = &mut self.first_in_slot[rule.raw_name().slot()];
            *first = index.min(*first);
        }
        let needs_more = |rule: &AttributeRule| {
            rule.values.is_some() || matches!(rule.syntax, UrlSyntax::List | UrlSyntax::SourceSet)
            // Only `fumehood-ammonia` lists names that a parser would not read as one.
            || rule.name.is_empty() || rule.name.contains(|next: char| next <= ' ' || "/=>".contains(next))
        };
        self.has_changes |= !self.forced.is_empty() || self.attributes.iter().any(needs_more);
        self.may_be_bare = self.is_allowed()
            && self.forced.is_empty()
            && self.link_rel.is_none()
            && (!self.has_changes || self.may_skip_changes);
        self
    }

    /// Takes from `gate` the proofs that it and its attributes may be written.
    pub(super) fn admitted_by(mut self, gate: &gate::Gate) -> Self {
        let element = gate.element(&self.name);
        let admitted = |name: &str| element?.attribute(name).cloned();
        for rule in &mut self.attributes {
            rule.admitted = admitted(&rule.name);
        }
        if let Some(rel) = &mut self.link_rel {
            rel.admitted = element.cloned();
            rel.admitted
                .iter_mut()
                .for_each(|link| link.require_rel(&rel.value));
        }
        self.admitted = element.cloned();
        self.admitted_for_any_host = element.filter(|_| self.needs_source).cloned();
        self.admitted_for_any_host
            .iter_mut()
            .for_each(gate::Element::allow_any_host);
        self
    }

    #[inline]
    pub(crate) fn is_allowed(&self) -> bool {
        self.treatment == Treatment::Keep
    }

    #[inline]
    pub(crate) fn attribute(&self, name: &str) -> Option<&AttributeRule> {
        self.attributes.iter().find(|rule| &*rule.name == name)
    }

    /// Whether it is plain to see that no name among `attributes` is listed.
    #[inline(always)]
    pub(crate) fn has_none_of(&self, attributes: &[Attribute<'_>]) -> bool {
        match attributes {
            [] => true,
            [only] => {
                self.first_in_slot[only.name.slot()] == u8::MAX
                    && self.attributes.len() < u8::MAX.into()
            }
            _ => false,
        }
    }

    /// Whether it is worth writing with these attributes. A frame is there only for what it loads.
    pub(crate) fn is_complete(&self, attributes: &[KeptAttribute<'_>]) -> bool {
        !self.needs_source || attributes.iter().any(|attribute| attribute.name == "src")
    }

    /// An attribute that the policy gives it.
    pub(crate) fn added<'a>(&'a self, name: &'a str, value: Cow<'a, str>) -> KeptAttribute<'a> {
        KeptAttribute {
            prefix: "",
            name: name.into(),
            value,
            rule: self.attribute(name),
            origin: Origin::Policy,
        }
    }

    /// The rule for a name as it was written.
    #[inline(always)]
    pub(crate) fn rule_for(&self, name: RawName<'_>) -> Option<&AttributeRule> {
        let first = usize::from(self.first_in_slot[name.slot()]);
        match self.attributes.get(first)? {
            rule if name.is(&rule.name, rule.key) => Some(rule),
            _ => self.rule_after(first, name),
        }
    }

    #[inline(never)]
    fn rule_after(&self, index: usize, name: RawName<'_>) -> Option<&AttributeRule> {
        (self.attributes[index + 1..].iter()).find(|rule| name.is(&rule.name, rule.key))
    }

    /// Sets the forced values, each in its place or else at the end, and then adds the link `rel`.
    pub(crate) fn add_forced<'a>(&'a self, attributes: &mut Vec<KeptAttribute<'a>>) {
        let added = |name, value: &'a str| self.added(name, value.into());
        for (name, value) in &self.forced {
            match attributes.iter_mut().find(|kept| kept.name == **name) {
                Some(kept) => (kept.value, kept.origin) = (Cow::Borrowed(&**value), Origin::Policy),
                None => attributes.push(added(name, value)),
            }
        }
        attributes.extend(self.link_rel.as_ref().map(|rel| added("rel", &rel.value)));
    }
}

impl AttributeRule {
    pub(crate) fn new(tag: &str, name: &str, check: Check) -> Self {
        Self {
            name: name.into(),
            key: RawName::new(name).key(),
            admitted: None,
            syntax: UrlSyntax::of(tag, name),
            check,
            values: None,
        }
    }

    #[inline(always)]
    pub(crate) fn raw_name(&self) -> RawName<'_> {
        RawName::with_key(&self.name, self.key)
    }

    pub(crate) fn allows_value(&self, value: &str) -> bool {
        (self.values.as_ref()).is_none_or(|values| values.contains(&value.to_lowercase()))
    }

    /// Whether nothing reads the value.
    pub(crate) fn is_plain_text(&self) -> bool {
        self.check == Check::Text && self.syntax == UrlSyntax::None && self.values.is_none()
    }
}

impl LinkRel {
    pub(crate) fn new(value: &str) -> Self {
        Self {
            value: value.into(),
            admitted: None,
        }
    }
}

impl UrlSyntax {
    /// Whether `admit` accepts each URL in `value`.
    #[inline(never)]
    pub(crate) fn all_urls(
        self,
        value: &str,
        mut admit: impl FnMut(&str) -> Result<bool, Stop>,
    ) -> Result<bool, Stop> {
        let mut and = |all: bool, url: &str| Ok(all && admit(url)?);
        match self {
            Self::None => Ok(true),
            Self::Single => and(true, value),
            Self::List => value.split_ascii_whitespace().try_fold(true, and),
            Self::SourceSet => srcset::parse(value).try_fold(true, |all, next| and(all, next.url)),
        }
    }

    pub(crate) fn of(tag: &str, attribute: &str) -> Self {
        match (tag, attribute) {
            (_, "srcset") => Self::SourceSet,
            (_, "ping") => Self::List,
            // ammonia also takes the names of a table's elements for attributes that hold a URL.
            (
                _,
                "background" | "href" | "src" | "xlink:href" | "table" | "tbody" | "td" | "tfoot"
                | "th" | "thead" | "tr",
            )
            | ("blockquote" | "del" | "ins" | "q", "cite")
            | ("button" | "input", "formaction")
            | ("form", "action")
            | ("object", "data")
            | ("video", "poster") => Self::Single,
            _ => Self::None,
        }
    }
}

/// Gives each attribute to `keep`, in order, and then removes the ones that it turned down as ammonia
/// does: by filling each gap with the last attribute, which changes their order.
pub(crate) fn retain_swapping<'a>(
    attributes: &mut Vec<KeptAttribute<'a>>,
    mut keep: impl FnMut(&mut KeptAttribute<'a>) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let mut dropped = Vec::new();
    for (index, attribute) in attributes.iter_mut().enumerate() {
        if !keep(attribute)? {
            dropped.push(index);
        }
    }
    for index in dropped.into_iter().rev() {
        attributes.swap_remove(index);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `fumehood-ammonia` can list any number.
    #[test]
    fn each_of_hundreds_of_attributes_is_found() {
        let names: Vec<_> = (0..300).map(|number| format!("x{number}")).collect();
        for count in [1, 40, 255, 256, 300] {
            let mut element = ElementRule::new("p", Treatment::Keep);
            let rule = |name: &String| AttributeRule::new("p", name, Check::Text);
            element.attributes = names[..count].iter().map(rule).collect();
            let element = element.finish();
            for (number, name) in names.iter().enumerate() {
                let found = element.rule_for(RawName::new(&name.to_uppercase()));
                let expected = (number < count).then_some(&**name);
                assert_eq!(found.map(|rule| &*rule.name), expected);
            }
        }
    }
}
