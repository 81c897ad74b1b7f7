//! What the value of each attribute has to be.

use crate::Rejection::Prefix;
use crate::css::{self, Census, Load};
use crate::nesting::Role::{self, Frame};
use crate::rejection::{Check, require};
use crate::{Gate, Nesting, Outline, Rejection, SCOPE_ATTRIBUTE, url};

/// The one kind of class that needs no prefix, since a page's highlighter looks for it.
const CODE_LANGUAGE: &str = "language-";

/// What one body has to keep to, beside the lists of its [`Gate`]. The default asks for nothing.
#[derive(Clone, Copy, Default)]
pub struct Terms<'a> {
    /// What every `id` starts with, and in a mail box every class.
    pub prefix: &'a str,
    /// Whether every `name` starts with it too.
    pub prefixes_names: bool,
    /// If it is set, loads are blocked but for inline images and the URLs that this accepts.
    pub only_loads: Option<&'a dyn Fn(&str) -> bool>,
}

/// What a browser makes of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Link,
    Load,
    SourceSet,
    Id,
    Name,
    Class,
    Reserved,
    Style,
    Fonts,
    Columns,
    Rows,
    Width,
    Height,
    Spacing,
    Reversed,
    ScriptLevel,
}

impl Kind {
    pub(crate) fn of(name: &str) -> Self {
        match name {
            "cite" | "href" | "longdesc" | "usemap" => Self::Link,
            "background" | "dynsrc" | "lowsrc" | "poster" | "src" => Self::Load,
            "srcset" => Self::SourceSet,
            "id" => Self::Id,
            "name" => Self::Name,
            "class" => Self::Class,
            "sandbox" | SCOPE_ATTRIBUTE => Self::Reserved,
            "style" => Self::Style,
            "face" => Self::Fonts,
            "colspan" | "columnspan" | "span" => Self::Columns,
            "rowspan" => Self::Rows,
            "width" => Self::Width,
            "height" => Self::Height,
            "border" | "cellpadding" | "cellspacing" | "columnspacing" | "rowspacing" | "depth"
            | "hspace" | "linethickness" | "lspace" | "minsize" | "rspace" | "size" | "voffset"
            | "vspace" => Self::Spacing,
            "reversed" => Self::Reversed,
            "scriptlevel" => Self::ScriptLevel,
            _ => Self::Text,
        }
    }
}

/// All that is known of one body, whichever door it comes in by.
pub(crate) struct Body<'a> {
    pub(crate) gate: &'a Gate,
    pub(crate) terms: Terms<'a>,
    pub(crate) outline: Outline,
    pub(crate) load: Load,
    /// It has one if it is in a mail box.
    pub(crate) census: Option<Box<Census>>,
}

impl<'a> Body<'a> {
    pub(crate) fn new(gate: &'a Gate, terms: Terms<'a>, input_bytes: usize) -> Self {
        Self {
            gate,
            terms,
            outline: Outline::new(Nesting::ROOT, input_bytes),
            load: Load::default(),
            census: None,
        }
    }

    /// Whether a `value`, escaped or not, is plainly allowed on an element with this `role`.
    #[inline(always)]
    pub(crate) fn is_harmless(&self, role: Role, kind: Kind, value: &str) -> bool {
        match kind {
            Kind::Text => true,
            Kind::Link => url::is_web(value),
            Kind::Load => url::is_web(value) && self.terms.only_loads.is_none() && role < Frame,
            Kind::Spacing => value == "0",
            _ => false,
        }
    }

    pub(crate) fn check(&mut self, role: Role, kind: Kind, value: &str) -> Check {
        let (gate, terms) = (self.gate, &self.terms);
        let has_prefix = |name: &str| require(name.starts_with(terms.prefix), Prefix);
        match (kind, &mut self.census) {
            (Kind::Link, _) => url::check_link(value, gate),
            (Kind::Load, _) if role >= Frame => url::check_frame(value, role > Frame, gate, terms),
            (Kind::Load, _) => url::check_load(value, gate, terms),
            (Kind::SourceSet, _) => url::check_source_set(value, gate, terms),
            (Kind::Id, None) => has_prefix(value),
            (Kind::Id, Some(census)) => has_prefix(value).map(|()| census.count_name(value, 0)),
            (Kind::Name, _) if terms.prefixes_names => has_prefix(value),
            (Kind::Class, Some(census)) => (value.split_ascii_whitespace().zip(1..))
                .inspect(|&(class, count)| census.count_name(class, count))
                .filter(|(class, _)| !class.starts_with(CODE_LANGUAGE))
                .try_for_each(|(class, _)| has_prefix(class)),
            // One would take the place of a frame's own, and the other let in the sheet of a mail.
            (Kind::Reserved, _) => Err(Rejection::Name),
            (Kind::Style, _) => {
                css::declarations(value).try_for_each(|one| self.check_declaration(one).map(drop))
            }
            (Kind::Fonts, _) => self.load.add_fonts(value),
            _ => self.outline.measure_kind(role, kind, value),
        }
    }

    /// Checks one declaration of a `style` attribute. Returns whether a repeat would count toward no limit.
    pub(crate) fn check_declaration(&mut self, declaration: &str) -> Check<bool> {
        let cost = css::check_declaration(declaration, self)?;
        self.load.add(&cost, 1)?;
        if cost.is_relayout {
            self.outline.add_relayout()?;
        }
        Ok(cost.paint == 0 && !cost.is_table_part && !cost.is_relayout)
    }
}
