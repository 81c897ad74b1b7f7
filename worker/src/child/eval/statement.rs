//! `{% … %}`, `{{ … }}` and the text between them.

use minijinja::{
    State, Value,
    machinery::ast::{AutoEscape, Call, Expr, Spanned, Stmt, WithBlock},
};

use super::{
    loops, macros,
    scope::{Frame, Level},
    sink::Sink,
};
use crate::{
    Escape,
    child::{
        escape,
        host::Origin,
        render::{Render, Result, invalid, with_escape},
        value::{is_true, mismatch, print},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Next,
    Continue,
    Break,
}

type Body = &'static [Stmt<'static>];

impl Frame {
    pub(super) fn run_body(&self, state: &mut State, body: Body, out: &mut Sink) -> Result<Flow> {
        for statement in body {
            state.consume_fuel(1)?;
            match self.run_statement(state, statement, out)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    /// For a body that no loop surrounds.
    pub(super) fn run_whole(&self, state: &mut State, body: Body, out: &mut Sink) -> Result<()> {
        match self.run_body(state, body, out)? {
            Flow::Next => Ok(()),
            _ => Err(invalid("`break` and `continue` must be inside a loop")),
        }
    }

    fn is_silent(&self) -> bool {
        self.level != Level::Apart && self.run.has_parent()
    }

    fn run_statement(
        &self,
        state: &mut State,
        statement: &'static Stmt<'static>,
        out: &mut Sink,
    ) -> Result<Flow> {
        let done = match statement {
            Stmt::EmitRaw(_) | Stmt::EmitExpr(_) if self.is_silent() => Ok(()),
            Stmt::EmitRaw(text) => {
                self.is_at(state, text.span());
                out.write_source(state, self.escape, text.raw)
            }
            Stmt::EmitExpr(emit) => self.print(state, &emit.expr, out),
            Stmt::Do(statement) => self.run_do(state, &statement.call, out),
            Stmt::Set(set) => self.using(state, &set.expr, |state, value| {
                self.assign(state, &set.target, value.clone())
            }),
            Stmt::IfCond(branch) => {
                let holds = self.test(state, &branch.expr)?;
                let body = if holds {
                    &branch.true_body
                } else {
                    &branch.false_body
                };
                return self.run_body(state, body, out);
            }
            Stmt::ForLoop(each) => return loops::run(state, self, each, out),
            Stmt::Continue(_) => return Ok(Flow::Continue),
            Stmt::Break(_) => return Ok(Flow::Break),
            Stmt::WithBlock(with) => return self.run_with(state, with, out),
            Stmt::AutoEscape(block) => return self.run_autoescape(state, block, out),
            Stmt::SetBlock(set) => {
                let filter = set.filter.as_ref();
                return self.capture(state, Level::Apart, &set.body, filter, |state, value| {
                    self.assign(state, &set.target, value)
                });
            }
            Stmt::FilterBlock(block) => {
                let filter = Some(&block.filter);
                return self.capture(state, Level::Nested, &block.body, filter, |state, value| {
                    out.print(state, self.escape, &value, Origin::Value)
                });
            }
            Stmt::Macro(declared) => {
                self.set(declared.name, macros::declare(state, self, declared));
                Ok(())
            }
            Stmt::CallBlock(block) => macros::call_block(state, self, block, out),
            Stmt::Block(block) => self.run_block(state, block, out),
            Stmt::Extends(extends) => self.extend(state, extends),
            Stmt::Include(include) => self.include(state, include, out),
            Stmt::Import(import) => self.import(state, import),
            Stmt::FromImport(import) => self.import_names(state, import),
            Stmt::Template(template) => self.run_whole(state, &template.children, out),
        };
        done.map(|()| Flow::Next)
    }

    fn print(&self, state: &mut State, expr: &'static Expr<'static>, out: &mut Sink) -> Result<()> {
        let value = self.evaluate(state, expr)?;
        out.print(state, self.escape, &value, Origin::of(state, expr, &value))
    }

    /// `{% do %}` and `{% print %}`, as they were respelt for the parser.
    fn run_do(
        &self,
        state: &mut State,
        call: &'static Spanned<Call<'static>>,
        out: &mut Sink,
    ) -> Result<()> {
        let Expr::GetAttr(wrapper) = &call.expr else {
            return Err(invalid("`do` needs an expression"));
        };
        match (wrapper.name, &wrapper.expr) {
            ("__print__", _) if self.is_silent() => Ok(()),
            ("__print__", Expr::List(list)) => {
                (list.items.iter()).try_for_each(|expr| self.print(state, expr, out))
            }
            (_, expr) => self.evaluate(state, expr).map(drop),
        }
    }

    fn run_with(
        &self,
        state: &mut State,
        with: &'static WithBlock<'static>,
        out: &mut Sink,
    ) -> Result<Flow> {
        let inner = self.inner(Level::Nested);
        for (target, expr) in &with.assignments {
            let value = self.evaluate(state, expr)?;
            inner.assign(state, target, value)?;
        }
        inner.run_body(state, &with.body, out)
    }

    fn run_autoescape(
        &self,
        state: &mut State,
        block: &'static AutoEscape<'static>,
        out: &mut Sink,
    ) -> Result<Flow> {
        let setting = self.evaluate(state, &block.enabled)?;
        let escape = match (setting.as_str(), Render::of(state).default_escape) {
            (Some("html"), _) => Escape::Html,
            (Some("json"), _) => Escape::Json,
            (Some("none"), _) => Escape::None,
            (Some(_), _) => return Err(invalid("`autoescape` takes true or false")),
            _ if !is_true(state, &setting)? => Escape::None,
            (None, Escape::None) => Escape::Html,
            (None, own) => own,
        };
        let inner = Self {
            escape,
            ..self.inner(Level::Nested)
        };
        let outer = self.run.swap_escape(escape);
        let flow = with_escape(state, escape, |state| {
            inner.run_body(state, &block.body, out)
        });
        self.run.swap_escape(outer);
        flow
    }

    /// Hands what `body` writes, through `filter`, to `take`. A `break` within drops it.
    fn capture(
        &self,
        state: &mut State,
        level: Level,
        body: Body,
        filter: Option<&'static Expr<'static>>,
        take: impl FnOnce(&State, Value) -> Result<()>,
    ) -> Result<Flow> {
        let inner = self.inner(level);
        let (text, flow) = Sink::capture(state, |state, out| inner.run_body(state, body, out))?;
        if flow != Flow::Next {
            return Ok(flow);
        }
        let is_printed = level == Level::Nested;
        let value = match filter {
            None => escape::captured(state, text),

            Some(filter) => {
                let input = match self.escape {
                    Escape::None => text.into(),
                    _ => Value::from_safe_string(text),
                };
                let (value, is_markup) = inner.filter_capture(state, filter, input)?;
                if is_printed && value.as_str().is_none() {
                    return Err(mismatch("a filter block must give text", &value));
                }
                as_markup(state, self.escape, value, is_markup)?
            }
        };
        take(state, value).map(|()| Flow::Next)
    }
}

/// Jinja2 takes whatever comes of a filtered capture for HTML. That is a hole where a filter has
/// undone the escaping or added a value, so there it must need no escaping. In any other language
/// the whole block would be escaped again, as one value.
fn as_markup(state: &State, escape: Escape, value: Value, is_markup: bool) -> Result<Value> {
    let language = match escape {
        _ if value.is_safe() => return Ok(value),
        Escape::Html => {
            let text = print::text(state, &value)?;
            if is_markup || escape::html(&*text) == text {
                return Ok(Value::from_safe_string(text.into_owned()));
            }
            "HTML"
        }
        _ if value.as_str().is_none() => return Ok(value),
        Escape::None => return Ok(value),
        Escape::Json => "JSON",
        Escape::Csv => "CSV",
        Escape::Url => "a URL",
    };
    Err(invalid(format!(
        "this block's filter may have undone its escaping: end the filter with `|safe` if the \
         result is still {language}, or with `|escape` if it is plain text"
    )))
}
