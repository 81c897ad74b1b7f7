//! `{% macro %}` and `{% call %}`.

use minijinja::{
    State, Value,
    machinery::ast::{CallBlock, Expr, Macro},
};

use super::{
    scope::{Frame, Level},
    sink::Sink,
};
use crate::{
    Escape,
    child::{
        escape,
        host::Origin,
        render::{Render, Result, invalid, nested, with_escape},
        syntax::{Node, walk},
        value::{Args, Callable, Dict, Undefined, mismatch, tuple},
    },
};

/// What a call counts against the recursion limit.
const DEPTH: usize = 6;

/// A macro takes each of these only if its body names it.
const SPECIAL: [&str; 3] = ["varargs", "kwargs", "caller"];

pub(super) fn declare(state: &State, frame: &Frame, declared: &'static Macro<'static>) -> Value {
    let mut takes = [false; 3];
    walk(&declared.body, &mut |node| {
        let expr = match node {
            Node::Expression(expr) => expr,
            Node::Call(call) => &call.expr,
            Node::Statement(_) => return,
        };
        if let Expr::Var(variable) = expr
            && let Some(special) = SPECIAL.iter().position(|name| *name == variable.id)
        {
            takes[special] = parameters(declared).all(|name| name != variable.id);
        }
    });
    let names: Vec<_> = parameters(declared).map(Value::from).collect();
    let fields = vec![
        ("name", declared.name.into()),
        ("arguments", tuple(names)),
        ("catch_varargs", takes[0].into()),
        ("catch_kwargs", takes[1].into()),
        ("caller", takes[2].into()),
    ];
    frame.scope.clear_at_end(state);
    let frame = frame.clone();
    Callable::with_fields(fields, move |state, args| {
        let render = Render::of(state);
        // Jinja2 would print its values unescaped, and take the result for safe.
        if [render.default_escape, frame.escape] == [Escape::None; 2]
            && render.escape.get() != Escape::None
        {
            return Err(invalid(
                "put `{% autoescape %}` inside the macro, or around its declaration too",
            ));
        }
        let inner = frame.inner(Level::Apart);
        let (text, ()) = nested(state, DEPTH, |state| {
            with_escape(state, frame.run.escape(), |state| {
                bind(state, &inner, declared, takes, args)?;
                Sink::capture(state, |state, out| {
                    inner.run_whole(state, &declared.body, out)
                })
            })
        })?;
        Ok(escape::captured(state, text))
    })
}

fn parameters(declared: &'static Macro<'static>) -> impl Iterator<Item = &'static str> {
    declared.args.iter().filter_map(|arg| match arg {
        Expr::Var(variable) => Some(variable.id),
        _ => None,
    })
}

fn bind(
    state: &mut State,
    frame: &Frame,
    declared: &'static Macro<'static>,
    [takes_varargs, takes_kwargs, takes_caller]: [bool; 3],
    mut args: Args,
) -> Result<()> {
    let (name, count) = (declared.name, declared.args.len());
    let mut positional = std::mem::take(&mut args.positional).into_iter();
    let mut defaults = Vec::new();
    for (index, parameter) in parameters(declared).enumerate() {
        let value = positional
            .next()
            .or_else(|| args.take_named(parameter))
            .unwrap_or_else(|| {
                let default = (index + declared.defaults.len()).checked_sub(count);
                defaults.extend(default.map(|at| (parameter, &declared.defaults[at])));
                Undefined::name(state, parameter, ": the macro was called without it")
            });
        frame.set(parameter, value);
    }
    if takes_caller {
        let absent = || Undefined::name(state, "caller", ": use this macro with `{% call %}`");
        frame.set("caller", args.take_named("caller").unwrap_or_else(absent));
    }
    if takes_varargs {
        frame.set("varargs", tuple(positional.collect::<Vec<_>>()));
    } else if positional.len() > 0 {
        return Err(invalid(format!(
            "too many arguments: `{name}` takes {count}"
        )));
    }
    if takes_kwargs {
        frame.set("kwargs", Dict::of(args.named));
    } else if let Some((extra, _)) = args.named.first() {
        return Err(invalid(format!(
            "`{name}` has no use for an argument `{extra}`"
        )));
    }
    for (parameter, default) in defaults {
        frame.set(parameter, frame.evaluate(state, default)?);
    }
    Ok(())
}

pub(super) fn call_block(
    state: &mut State,
    frame: &Frame,
    block: &'static CallBlock<'static>,
    out: &mut Sink,
) -> Result<()> {
    let caller = declare(state, frame, &block.macro_decl);
    let value = frame.call(state, &block.call, Some(caller))?;
    match value.as_str() {
        Some(_) => out.print(state, frame.escape, &value, Origin::Value),
        None => Err(mismatch("a call block must give text", &value)),
    }
}
