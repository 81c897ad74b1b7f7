//! Jinja2's global functions, and its test for them.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use minijinja::{
    Error, ErrorKind, State, Value,
    value::{Object, ObjectRepr, ValueKind},
};

use super::{
    arguments::{bind, invalid, pay_for},
    html::from_html,
};

/// minijinja-contrib's takes one list, and has only `next`.
#[derive(Debug)]
struct Cycler {
    items: Vec<Value>,
    turns: AtomicUsize,
}

impl Cycler {
    fn item(&self, turn: usize) -> Value {
        self.items[turn % self.items.len()].clone()
    }
}

impl Object for Cycler {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        (key.as_str()? == "current").then(|| self.item(self.turns.load(Relaxed)))
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State<'_, '_>,
        method: &str,
        args: &[Value],
    ) -> Result<Value, Error> {
        bind(args, [])?;
        match method {
            "next" => Ok(self.item(self.turns.fetch_add(1, Relaxed))),
            "reset" => {
                self.turns.store(0, Relaxed);
                Ok(().into())
            }
            _ => Err(ErrorKind::UnknownMethod.into()),
        }
    }
}

pub(super) fn cycler(_: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    if args.last().is_none_or(Value::is_kwargs) {
        return Err(invalid(
            "cycler takes the values to go through: cycler('odd', 'even')",
        ));
    }
    Ok(Value::from_object(Cycler {
        items: args.to_vec(),
        turns: AtomicUsize::new(0),
    }))
}

pub(super) fn joiner(_: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [separator] = bind(args, ["sep"])?;
    Ok(minijinja_contrib::globals::joiner(
        separator.given().cloned(),
    ))
}

pub(super) fn lipsum(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    const BYTES_PER_WORD: usize = 8;
    let [paragraphs, html, min, max] = bind(args, ["n", "html", "min", "max"])?;
    let (paragraphs, html) = (paragraphs.size(5)?, html.flag(true));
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
    let text =
        minijinja_contrib::globals::lipsum(state, Some(paragraphs), options.into_iter().collect())?;
    let text = text.to_string().trim_end().to_owned();
    Ok(if html {
        from_html(state, text)
    } else {
        text.into()
    })
}

/// A function is a plain object, and a macro is a map of what is known about it.
pub(super) fn is_callable(value: &Value) -> bool {
    let has = |name| {
        value
            .get_attr(name)
            .is_ok_and(|field| !field.is_undefined())
    };
    match value.kind() {
        ValueKind::Plain => value.downcast_object_ref::<Cycler>().is_none(),
        ValueKind::Map => has("arguments") && has("caller"),
        _ => false,
    }
}
