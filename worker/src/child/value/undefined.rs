//! A missing value. It remembers the lookup that failed, for the error or warning that its use gets.

use std::{fmt, sync::Arc};

use minijinja::{
    Error, ErrorKind, State, Value,
    machinery::ast::Expr,
    value::{Object, ObjectRepr, ValueKind},
};

use super::{Data, data};
use crate::{
    Missing,
    child::{
        failure::place,
        render::{Render, Result},
        syntax::{Site, describe},
    },
    protocol::{MissingValue, clip},
};

#[derive(Debug, Clone)]
pub(in crate::child) struct Undefined {
    site: Option<Site>,
    cause: Cause,
}

#[derive(Debug, Clone)]
enum Cause {
    /// `a if false`, which is meant to be empty.
    Omitted,
    /// What has no name, as in "the list is empty".
    Because(&'static str),
    /// A variable, with advice if there is any.
    Name(&'static str, &'static str),
    Lookup(&'static Expr<'static>, Absent),
    /// What `attribute=` named.
    Attribute(Absent),
}

#[derive(Debug, Clone)]
struct Absent {
    owner: Value,
    key: Value,
}

/// What is done with a missing value, from what most settings allow to what fewest do.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::child) enum Use {
    /// `{% if v %}`
    Test,
    /// Taking it for empty: a loop, `==`, `in`, `|length`.
    Inspect,
    /// Letting it shape the output. This is what warns.
    Print,
    /// `v.field`
    Reach,
}

impl Undefined {
    pub(in crate::child) const UNTRACED: Self = Self {
        site: None,
        cause: Cause::Because("a filter or function gave nothing"),
    };

    fn here(state: &State, cause: Cause) -> Value {
        let site = Some(Render::of(state).site.get());
        Value::from_object(Self { site, cause })
    }

    pub(in crate::child) fn omitted(state: &State) -> Value {
        Self::here(state, Cause::Omitted)
    }

    pub(in crate::child) fn because(state: &State, reason: &'static str) -> Value {
        Self::here(state, Cause::Because(reason))
    }

    pub(in crate::child) fn name(state: &State, name: &'static str, advice: &'static str) -> Value {
        Self::here(state, Cause::Name(name, advice))
    }

    pub(in crate::child) fn lookup(
        state: &State,
        expr: &'static Expr<'static>,
        owner: Value,
        key: Value,
    ) -> Value {
        Self::here(state, Cause::Lookup(expr, Absent { owner, key }))
    }

    pub(in crate::child) fn attribute(state: &State, owner: Value, key: Value) -> Value {
        Self::here(state, Cause::Attribute(Absent { owner, key }))
    }

    pub(in crate::child) fn is_omitted(&self) -> bool {
        matches!(self.cause, Cause::Omitted)
    }

    /// Whether the item has a field of nearly this name.
    pub(in crate::child) fn is_misspelled(&self) -> bool {
        matches!(&self.cause, Cause::Attribute(absent) if absent.likely_key().is_some())
    }

    /// Whether the setting lets `{% if %}` ask about it, and nothing more.
    pub(in crate::child) fn is_only_testable(&self, state: &State) -> bool {
        Render::of(state).missing == Missing::Error && !self.is_omitted()
    }

    /// Fails or warns, if the template's setting says so.
    pub(in crate::child) fn allow(&self, state: &State, usage: Use) -> Result<()> {
        let render = Render::of(state);
        let is_allowed = match render.missing {
            Missing::Empty | Missing::Null => true,
            Missing::Lenient => usage != Use::Reach,
            _ if self.is_omitted() => usage != Use::Reach,
            Missing::Error => usage == Use::Test,
            Missing::Strict => false,
        };
        if !is_allowed {
            return Err(self.error());
        }
        if usage == Use::Print && !self.is_omitted() {
            render.warnings.borrow_mut().insert(MissingValue {
                place: place(self.site.unwrap_or(render.site.get())),
                expression: self.expression().as_deref().map(clip),
            });
        }
        Ok(())
    }

    /// Where Jinja2 fails whatever its setting, and minijinja makes do: this fails or warns.
    pub(in crate::child) fn allow_in_place_of_a_value(&self, state: &State) -> Result<()> {
        if self.is_omitted() {
            return Err(self.error());
        }
        self.allow(state, Use::Print)
    }

    fn expression(&self) -> Option<String> {
        match &self.cause {
            Cause::Omitted | Cause::Because(_) => None,
            Cause::Name(name, _) => Some((*name).to_owned()),
            Cause::Lookup(expr, _) => Some(describe(expr)),
            Cause::Attribute(absent) => Some(absent.key.to_string()),
        }
    }

    pub(in crate::child) fn error(&self) -> Error {
        let name = self.expression().unwrap_or_default();
        let detail = match &self.cause {
            Cause::Omitted => "an `if` with no `else` gave nothing".to_owned(),
            Cause::Because(reason) => (*reason).to_owned(),
            Cause::Name(_, advice) => format!("`{name}` is undefined{advice}"),
            Cause::Lookup(expr, absent) => {
                let owner = match expr {
                    Expr::GetAttr(get) => &get.expr,
                    Expr::GetItem(get) => &get.expr,
                    other => other,
                };
                let owner = format!("`{}`", describe(owner));
                format!("`{name}` is undefined{}", absent.advice(&owner))
            }
            Cause::Attribute(absent) => {
                let mut advice = absent.advice("the item");
                if absent.likely_key().is_some_and(|key| key != absent.key) {
                    advice =
                        format!("{advice} If not, put `|selectattr('{name}', 'defined')` first");
                }
                format!("the attribute `{name}` is undefined{advice}")
            }
        };
        match self.site {
            Some(site) => site.error(ErrorKind::UndefinedError, detail),
            None => Error::new(ErrorKind::UndefinedError, detail),
        }
    }
}

impl Absent {
    fn advice(&self, owner: &str) -> String {
        match (data(&self.owner), self.likely_key()) {
            (Data::Null, _) => format!(", because {owner} is null"),
            (_, Some(key)) if key == self.key => format!(": to read a map, write `[{key:?}]`"),
            (_, Some(key)) => format!(": did you mean `{key}`?"),
            (Data::Map, None) if matches!(self.key.as_str(), Some("items" | "keys" | "values")) => {
                format!(": to call the method, write `{}()`", self.key)
            }
            (_, None) => String::new(),
        }
    }

    /// A key that is a slip of the finger away.
    fn likely_key(&self) -> Option<Value> {
        /// Comparing two names takes the product of their lengths.
        const MAX_NAME_BYTES: usize = 64;
        const MAX_KEYS: usize = 256;
        let name = |key: &Value| {
            (key.as_str().filter(|key| key.len() <= MAX_NAME_BYTES)).map(str::to_lowercase)
        };
        let wanted = name(&self.key).filter(|_| self.owner.kind() == ValueKind::Map)?;
        let slips = usize::from(wanted.len() > 2) + usize::from(wanted.len() > 8);
        // `line2` is another field than `line1`.
        let digits = |name: &str| name.replace(|c: char| !c.is_numeric(), "");
        let is_slip = |key: String| {
            digits(&key) == digits(&wanted) && strsim::osa_distance(&key, &wanted) <= slips
        };
        (self.owner.try_iter().ok()?.take(MAX_KEYS)).find(|key| name(key).is_some_and(is_slip))
    }
}

impl Object for Undefined {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        false
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

/// `value` as a service's filter sees it, with minijinja's own undefined for ours.
pub(super) fn exported(value: Value) -> Value {
    match value.downcast_object_ref::<Undefined>() {
        Some(_) => Value::UNDEFINED,
        None => value,
    }
}
