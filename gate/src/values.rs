//! What the value of each attribute has to be.

use std::fmt;

use crate::css::{self, Census, Load};
use crate::nesting::Role;
use crate::rejection::{Check, require};
use crate::spelling::unescape;
use crate::{Gate, Outline, Rejection, SCOPE_ATTRIBUTE, url};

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

impl Terms<'_> {
    #[inline(always)]
    pub(crate) fn may_load(&self, url: &str) -> bool {
        self.only_loads.is_none_or(|accepts| accepts(url))
    }
}

impl fmt::Debug for Terms<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Terms").field("prefix", &self.prefix)).finish_non_exhaustive()
    }
}

/// What a browser makes of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Link,
    Load,
    SourceSet,
    Sandbox,
    Id,
    Name,
    Class,
    Scope,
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
            "sandbox" => Self::Sandbox,
            "id" => Self::Id,
            "name" => Self::Name,
            "class" => Self::Class,
            SCOPE_ATTRIBUTE => Self::Scope,
            "style" => Self::Style,
            "face" => Self::Fonts,
            "colspan" | "columnspan" | "span" => Self::Columns,
            "rowspan" => Self::Rows,
            "width" => Self::Width,
            "height" => Self::Height,
            "border" | "cellpadding" | "cellspacing" | "depth" | "hspace" | "linethickness"
            | "lspace" | "minsize" | "rspace" | "size" | "voffset" | "vspace" => Self::Spacing,
            "reversed" => Self::Reversed,
            "scriptlevel" => Self::ScriptLevel,
            _ => Self::Text,
        }
    }
}

/// All that is known of one body, whichever door it comes in by.
#[derive(Debug)]
pub(crate) struct Body<'a> {
    pub(crate) gate: &'a Gate,
    pub(crate) terms: Terms<'a>,
    pub(crate) outline: Outline,
    pub(crate) load: Load,
    /// It has one if it is in a mail box.
    pub(crate) census: Option<Census>,
}

impl Body<'_> {
    /// Checks the value of an attribute on an element with this `role`.
    #[inline(always)]
    pub(crate) fn check(&mut self, role: Role, kind: Kind, escaped: &str) -> Check {
        let is_harmless = match kind {
            Kind::Text => true,
            Kind::Link => url::is_web(escaped),
            _ => false,
        };
        if is_harmless {
            Ok(())
        } else {
            self.check_closely(role, kind, escaped)
        }
    }

    #[inline(never)]
    fn check_closely(&mut self, role: Role, kind: Kind, escaped: &str) -> Check {
        let (gate, terms) = (self.gate, &self.terms);
        let may_load_any = terms.only_loads.is_none() && role != Role::Frame;
        if kind == Kind::Load && may_load_any && url::is_web(escaped) {
            return Ok(());
        }
        let value = &*unescape(escaped)?;
        let has_prefix = |name: &str| require(name.starts_with(terms.prefix), Rejection::Prefix);
        match (kind, &mut self.census) {
            (Kind::Link, _) => url::check_link(value, gate),
            (Kind::Load, _) if role == Role::Frame => url::check_frame(value, gate, terms),
            (Kind::Load, _) => url::check_load(value, gate, terms),
            (Kind::SourceSet, _) => url::check_source_set(value, gate, terms),
            // It would take the place of the one that every frame ends with.
            (Kind::Sandbox, _) => require(role != Role::Frame, Rejection::Name),
            (Kind::Id, None) => has_prefix(value),
            (Kind::Id, Some(census)) => has_prefix(value).map(|()| census.count_name(value)),
            (Kind::Name, _) if terms.prefixes_names => has_prefix(value),
            (Kind::Class, Some(census)) => value.split_ascii_whitespace().try_for_each(|class| {
                census.count_name(class);
                has_prefix(class).or(require(class.starts_with(CODE_LANGUAGE), Rejection::Prefix))
            }),
            // It would let in the sheet of a mail on the same page.
            (Kind::Scope, _) => Err(Rejection::Name),
            (Kind::Style, _) => {
                css::declarations(value).try_for_each(|one| self.check_declaration(one))
            }
            (Kind::Fonts, _) => self.load.add_fonts(value),
            _ => self.outline.measure_kind(role, kind, value),
        }
    }

    /// Checks one declaration of a `style` attribute.
    pub(crate) fn check_declaration(&mut self, declaration: &str) -> Check {
        let cost =
            css::check_declaration(declaration, self.gate, &self.terms, self.census.is_some())?;
        self.load.add(&cost, 1)?;
        if cost.is_relayout {
            self.outline.add_relayout()
        } else {
            Ok(())
        }
    }
}
