//! The table of global functions.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use minijinja::{
    State, Value,
    value::{Object, ObjectRepr},
};
use minijinja_contrib::globals;

use super::{Builtin, borrowed, collection_methods::new_entries, dates, html::from_html};
use crate::child::{
    render::{Result, invalid, pay_for},
    value::{Args, Callable, Dict, Namespace, Range, tuple},
};

pub(super) const FUNCTIONS: &[(&str, Builtin)] = &[
    ("cycler", cycler),
    ("debug", |state, args| {
        borrowed(
            state,
            Value::from_function(minijinja::functions::debug),
            args,
        )
    }),
    ("dict", |state, args| new_entries(state, args).map(Dict::of)),
    ("joiner", joiner),
    ("lipsum", lipsum),
    ("namespace", namespace),
    ("now", dates::now),
    ("randrange", |state, args| {
        borrowed(state, Value::from_function(globals::randrange), args)
    }),
    ("range", range),
];

fn namespace(state: &mut State, args: &Args) -> Result<Value> {
    let fields = Dict::new(new_entries(state, args)?.into_iter().collect());
    Ok(Value::from_object(Namespace(Arc::new(fields))))
}

fn range(_: &mut State, args: &Args) -> Result<Value> {
    let [first, second, stride] = args.bind(["start", "stop", "step"])?;
    let (start, end) = match second.integer()? {
        Some(end) => (first.required_integer()?, end),
        None => (0, first.required_integer()?),
    };
    match stride.integer()?.unwrap_or(1) {
        0 => Err(stride.must_be("other than 0")),
        step => Ok(Value::from_object(Range {
            start,
            stop: end,
            step,
        })),
    }
}

#[derive(Debug)]
struct Cycler {
    items: Vec<Value>,
    position: AtomicUsize,
}

impl Object for Cycler {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (cycler, position) = (Arc::clone(self), self.position.load(Relaxed));
        Some(match key.as_str()? {
            "current" => self.items[position].clone(),
            "items" => tuple(self.items.clone()),
            "pos" => position.into(),
            "next" => Callable::of(move |_, args| {
                args.bind([])?;
                let position = cycler.position.load(Relaxed);
                cycler
                    .position
                    .store((position + 1) % cycler.items.len(), Relaxed);
                Ok(cycler.items[position].clone())
            }),
            "reset" => Callable::of(move |_, args| {
                cycler.position.store(0, Relaxed);
                args.bind([]).map(|[]| ().into())
            }),
            _ => return None,
        })
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

fn cycler(_: &mut State, args: &Args) -> Result<Value> {
    let (items, position) = (args.clone().unnamed()?, AtomicUsize::new(0));
    if items.is_empty() {
        return Err(invalid(
            "cycler takes the values to go through: cycler('odd', 'even')",
        ));
    }
    Ok(Value::from_object(Cycler { items, position }))
}

fn joiner(_: &mut State, args: &Args) -> Result<Value> {
    let [separator] = args.bind(["sep"])?;
    let separator = separator.passed.cloned().unwrap_or_else(|| ", ".into());
    let is_used = AtomicBool::new(false);
    Ok(Callable::of(move |_, args| {
        args.bind([])?;
        Ok(if is_used.swap(true, Relaxed) {
            separator.clone()
        } else {
            "".into()
        })
    }))
}

fn lipsum(state: &mut State, args: &Args) -> Result<Value> {
    const BYTES_PER_WORD: usize = 8;
    let [paragraphs, html, min, max] = args.bind(["n", "html", "min", "max"])?;
    let (paragraphs, html) = (paragraphs.size(5)?, html.flag(state, true)?);
    let (min, max) = (min.size(20)?.max(1), max.size(100)?.max(1));
    pay_for(
        state,
        paragraphs.saturating_mul(min.max(max)),
        BYTES_PER_WORD,
    )?;

    let options = [
        ("html", Value::from(html)),
        ("min", min.into()),
        ("max", max.into()),
    ];
    let text = globals::lipsum(state, Some(paragraphs), options.into_iter().collect())?;
    let text = text.to_string().trim_end().to_owned();
    Ok(if html {
        from_html(state, text)
    } else {
        text.into()
    })
}
