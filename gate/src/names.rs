//! What one gate allows. An [`Element`] or an [`Attribute`] is the proof that its name passed the
//! [bans](crate::bans), since only a [`Gate`] makes one.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::nesting::Role;
use crate::spelling::{Literal, NAME_SLOTS, escape_value, name_slot, padded};
use crate::values::Kind;
use crate::{Banned, NameKind, Shape, css};

/// What ends the start tag of every frame. It lets a player run and open its own site in a tab that works,
/// but not navigate or submit from the page around it.
const SANDBOX: &str = r#" sandbox="allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-presentation">"#;

/// Lists of what may pass. A new one allows only text.
#[derive(Clone, Debug, Default)]
pub struct Gate {
    elements: Vec<Element>,
    /// The place of each among them, and for each [slot](name_slot) a guess at that.
    places: HashMap<Box<[u8]>, usize>,
    guesses: Vec<u8>,
    /// Prefixes of attributes, schemes and properties.
    others: Vec<(NameKind, String)>,
    frame_hosts: Vec<String>,
}

/// An allowed element.
#[derive(Clone, Debug)]
pub struct Element {
    /// `<name`
    pub(crate) opener: Literal,
    /// `>`, after any attribute that it always has.
    pub(crate) closer: Literal,
    /// `</name>`, or nothing for a void element.
    pub(crate) end_tag: Literal,
    pub(crate) shape: Shape,
    /// What a census counts it under.
    pub(crate) counter: usize,
    /// Whether a parser drops a line feed after its start tag.
    pub(crate) skips_newline: bool,
    /// Whether its closer is `>`, it has content, and a parser drops none of that.
    pub(crate) is_usual: bool,
    pub(crate) attributes: Vec<Attribute>,
}

/// An allowed attribute.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// ` name="`
    pub(crate) opener: Literal,
    pub(crate) kind: Kind,
}

impl Gate {
    /// Allows the element `name` with these attributes. Of two calls for one name, the last counts.
    pub fn allow_element<'n>(
        &mut self,
        name: &str,
        attributes: impl IntoIterator<Item = &'n str>,
    ) -> Result<&mut Element, Banned> {
        NameKind::Tag.check(name)?;
        let (shape, skips_newline) = (Shape::of(name), matches!(name, "listing" | "pre"));
        let end_tag = ["</", name, ">"];
        let attributes = attributes.into_iter().map(|attribute| {
            NameKind::check_attribute(name, attribute).map(|()| Attribute::new("", attribute))
        });
        let element = Element {
            opener: Literal::new(&["<", name]),
            closer: Literal::new(&[if name == "iframe" { SANDBOX } else { ">" }]),
            end_tag: Literal::new(if shape.is_void() { &[] } else { &end_tag }),
            shape,
            counter: css::counter(name),
            skips_newline,
            is_usual: !(name == "iframe" || shape.is_void() || skips_newline),
            attributes: attributes.collect::<Result<_, _>>()?,
        };
        let end = self.elements.len();
        let place = *self.places.entry(name.as_bytes().into()).or_insert(end);
        self.elements.splice(place..end.min(place + 1), [element]);
        self.guesses.resize(NAME_SLOTS, 0);
        // What follows a name of one letter is part of its slot.
        for tag in [">", " "].map(|next| ["<", name, next].concat()) {
            self.guesses[name_slot(&padded(tag.as_bytes())).1] = place as u8;
        }
        Ok(&mut self.elements[place])
    }

    /// Allows, on every element, the attributes that start with `name`; a scheme beside `http` and `https`;
    /// or a property in `style` attributes. A mail box has its own list of properties.
    pub fn allow(&mut self, kind: NameKind, name: &str) -> Result<(), Banned> {
        (kind.check(name)).map(|()| self.others.push((kind, name.into())))
    }

    pub(crate) fn allows(&self, kind: NameKind, name: &str) -> bool {
        let is_prefix = |own| kind == NameKind::AttributePrefix && name.starts_with(own);
        (self.others.iter()).any(|(it, own)| *it == kind && (own == name || is_prefix(own)))
    }

    /// Lets an `iframe` load from `host`, over `https`.
    pub fn allow_frame_host(&mut self, host: &str) {
        self.frame_hosts.push(host.into());
    }

    /// Whether it has been told the host of this `https` URL.
    pub fn lists_frame_host(&self, url: &str) -> bool {
        let host = url.split(['/', '?', '#']).nth(2);
        self.frame_hosts.iter().any(|own| Some(&**own) == host)
    }

    /// The element `name`, if it is allowed.
    pub fn element(&self, name: &str) -> Option<&Element> {
        self.elements.get(*self.places.get(name.as_bytes())?)
    }

    /// If `source` starts with `<` and an allowed name, that element and the length of the two.
    #[inline(always)]
    pub(crate) fn opener_at(&self, source: &[u8]) -> Option<(&Element, usize)> {
        if let Some(start) = source.first_chunk()
            && let (length, slot) = name_slot(start)
            && let Some(guess) = self.elements.get(usize::from(*self.guesses.get(slot)?))
            && guess.opener.starts(*start, length)
        {
            return Some((guess, length));
        }
        self.look_up_opener(source)
    }

    #[cold]
    fn look_up_opener(&self, source: &[u8]) -> Option<(&Element, usize)> {
        let length = source.iter().position(|byte| b"> ".contains(byte))?;
        let place = *self.places.get(source[..length].strip_prefix(b"<")?)?;
        Some((&self.elements[place], length))
    }

    /// The attribute `name` of `element`, if it is allowed by name or by prefix. It is checked alike
    /// with one of the namespaces that it can have in a formula.
    pub fn attribute<'e>(&self, element: &'e Element, name: &str) -> Option<Cow<'e, Attribute>> {
        let (namespace, local) = (["xlink:", "xml:", "xmlns:", ""].into_iter())
            .find_map(|namespace| Some((namespace, name.strip_prefix(namespace)?)))?;
        let listed = element.attribute(local);
        if let Some(listed) = listed.filter(|_| namespace.is_empty()) {
            return Some(Cow::Borrowed(listed));
        }
        let is_odd = |c: char| c.is_control() || c.is_ascii_uppercase() || " \"'/<=>".contains(c);
        let has_prefix = self.allows(NameKind::AttributePrefix, local) && !local.contains(is_odd);
        (listed.is_some() || has_prefix).then(|| Cow::Owned(Attribute::new(namespace, local)))
    }
}

impl Element {
    /// Ends every start tag of this element with a `rel` that has this `value`.
    pub fn require_rel(&mut self, value: &str) {
        let mut rel = String::from(" rel=\"");
        escape_value(value, &mut rel);
        self.closer = Literal::new(&[&rel, "\"", self.closer.as_str()]);
        self.is_usual = false;
    }

    /// Lets this `iframe` load from any `https` host. Whatever it loads or goes on to is then of no origin, so it
    /// cannot act as the page's own site.
    pub fn allow_any_host(&mut self) {
        if self.shape.role == Role::Frame {
            self.shape.role = Role::OpaqueFrame;
            self.closer = Literal::new(&[&SANDBOX.replace(" allow-same-origin", "")]);
        }
    }

    /// One of the attributes that were allowed on it by name.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let opener = [" ", name, "=\""].concat();
        (self.attributes.iter()).find(|known| known.opener.as_str() == opener)
    }
}

impl Attribute {
    fn new(namespace: &str, name: &str) -> Self {
        let (opener, kind) = (Literal::new(&[" ", namespace, name, "=\""]), Kind::of(name));
        Self { opener, kind }
    }
}
