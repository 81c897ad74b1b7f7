//! Where names are found.

use std::sync::Arc;

use minijinja::{
    State, Value,
    machinery::{Span, ast::Expr},
    value::{Enumerator, Object},
};
use parking_lot::Mutex;

use super::template::Run;
use crate::{
    Escape,
    child::{
        render::{Render, Result, invalid},
        syntax::Source,
        value::{Namespace, as_undefined, lookup, mismatch, unpack},
    },
};

#[derive(Debug)]
pub(super) struct Scope {
    names: Mutex<Vec<(&'static str, Value)>>,
    outer: Outer,
}

#[derive(Debug)]
pub(super) enum Outer {
    Scope(Arc<Scope>),
    Context(Value),
    /// A template that is imported without the context.
    Nothing,
}

impl Scope {
    pub(super) fn new(outer: Outer) -> Arc<Self> {
        let names = Mutex::default();
        Arc::new(Self { names, outer })
    }

    pub(super) fn inner(self: &Arc<Self>) -> Arc<Self> {
        Self::new(Outer::Scope(Arc::clone(self)))
    }

    /// The names as they are now, whatever is set later.
    pub(super) fn snapshot(&self) -> Arc<Self> {
        let outer = match &self.outer {
            Outer::Scope(outer) => Outer::Scope(outer.snapshot()),
            Outer::Context(context) => Outer::Context(context.clone()),
            Outer::Nothing => Outer::Nothing,
        };
        let names = Mutex::new(self.names.lock().clone());
        Arc::new(Self { names, outer })
    }

    pub(super) fn own(&self, name: &str) -> Option<Value> {
        let names = self.names.lock();
        let (_, value) = names.iter().find(|(own, _)| *own == name)?;
        Some(value.clone())
    }

    pub(super) fn get(&self, name: &str) -> Option<Value> {
        self.own(name).or_else(|| match &self.outer {
            Outer::Scope(outer) => outer.get(name),
            Outer::Context(context) => lookup::entry(context, &name.into()),
            Outer::Nothing => None,
        })
    }

    fn names(&self) -> Vec<Value> {
        let mut names = match &self.outer {
            Outer::Scope(outer) => outer.names(),
            Outer::Context(context) => context.try_iter().into_iter().flatten().collect(),
            Outer::Nothing => Vec::new(),
        };
        names.extend(self.names.lock().iter().map(|&(name, _)| Value::from(name)));
        names
    }

    pub(super) fn has_context(&self) -> bool {
        match &self.outer {
            Outer::Scope(outer) => outer.has_context(),
            Outer::Context(_) => true,
            Outer::Nothing => false,
        }
    }

    pub(super) fn set(&self, name: &'static str, value: Value) {
        let mut names = self.names.lock();
        match names.iter_mut().find(|(own, _)| *own == name) {
            Some((_, own)) => *own = value,
            None => names.push((name, value)),
        }
    }

    /// For a scope that may come to hold itself, as through a macro that it declares.
    pub(super) fn clear_at_end(self: &Arc<Self>, state: &State) {
        let scope = Arc::downgrade(self);
        Render::of(state).at_end(move || {
            drop(scope.upgrade().map(|scope| scope.names.lock().split_off(0)));
        });
    }
}

/// What `State::lookup` reads: the scope of the filter or function that is running.
#[derive(Debug, Default)]
pub(in crate::child) struct Variables(Mutex<Option<Arc<Scope>>>);

impl Object for Variables {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let value = self.0.lock().as_ref()?.get(key.as_str()?);
        value.filter(|value| as_undefined(value).is_none())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(
            self.0
                .lock()
                .as_deref()
                .map(Scope::names)
                .unwrap_or_default(),
        )
    }
}

/// The surroundings of a statement.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) source: &'static Source,
    pub(super) run: Arc<Run>,
    pub(super) scope: Arc<Scope>,
    /// What a block here sees, unless it is `scoped`.
    pub(super) block_scope: Arc<Scope>,
    pub(super) escape: Escape,
    pub(super) level: Level,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    /// Within nothing but `if`. What is set here, blocks and importers see.
    Top,
    /// Within a loop or the like. As at the top, nothing is printed after `extends`.
    Nested,
    /// Within a macro, a block or a capture.
    Apart,
}

impl Frame {
    pub(super) fn inner(&self, level: Level) -> Self {
        Self {
            scope: self.scope.inner(),
            level: if self.level == Level::Apart {
                Level::Apart
            } else {
                level
            },
            ..self.clone()
        }
    }

    pub(super) fn is_at(&self, state: &State, span: Span) {
        Render::of(state).site.set(self.source.site(span));
    }

    /// As [`is_at`](Self::is_at), for a callee that may look up variables.
    pub(super) fn calls_at(&self, state: &State, span: Span) {
        self.is_at(state, span);
        *Render::of(state).variables.0.lock() = Some(Arc::clone(&self.scope));
    }

    pub(super) fn set(&self, name: &'static str, value: Value) {
        if self.level == Level::Top {
            self.run.export(name, value.clone());
        }
        self.scope.set(name, value);
    }

    pub(super) fn assign(
        &self,
        state: &State,
        target: &'static Expr<'static>,
        value: Value,
    ) -> Result<()> {
        match target {
            Expr::Var(variable) => self.set(variable.id, value),
            Expr::List(targets) => {
                let items = unpack(state, &value, targets.items.len())?;
                for (target, item) in targets.items.iter().zip(items) {
                    self.assign(state, target, item)?;
                }
            }
            Expr::GetAttr(field) => {
                let Expr::Var(variable) = &field.expr else {
                    return Err(invalid("only a namespace's own field can be set"));
                };
                let owner = self.variable(state, variable.id);
                let Namespace(dict) = owner.downcast_object_ref().ok_or_else(|| {
                    mismatch(
                        "write `map.update(key=…)`: setting a field needs a `namespace()`",
                        &owner,
                    )
                })?;
                dict.change(state).insert(field.name.into(), value);
            }
            _ => return Err(invalid("only a name can be assigned to")),
        }
        Ok(())
    }
}
