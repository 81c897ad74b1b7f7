//! Python's methods, on top of those that minijinja-contrib has.

use minijinja::{
    Error, ErrorKind, State, Value,
    value::ValueKind::{Iterable, Map, Seq, String},
};
use minijinja_contrib::pycompat;

use super::{
    arguments::{bind, invalid},
    dates, string_methods,
};
use crate::child::missing;

pub(super) fn call(
    state: &mut State<'_, '_>,
    value: &Value,
    method: &str,
    args: &[Value],
) -> Result<Value, Error> {
    if missing::is_missing(value) {
        // Under `Missing::Error`, this is the error. Otherwise the call is as missing as its object.
        minijinja::filters::string(state, value)?;
        return Ok(value.clone());
    }
    match (value.kind(), method) {
        (String, "strftime") => dates::strftime(value, args),
        (String, _) => string_methods::call(state, value, method, args),
        (Map | Seq, "copy") => bind(args, []).map(|[]| value.clone()),
        (Seq | Iterable, "index" | "count") => {
            let [wanted] = bind(args, ["value"])?;
            let wanted = wanted.required()?;
            let mut items = minijinja::filters::list(state, value.clone())?.try_iter()?;
            if method == "count" {
                return Ok(items.filter(|item| item == wanted).count().into());
            }
            let index = items.position(|item| item == *wanted).map(Value::from);
            index.ok_or_else(|| invalid(format!("{wanted:?} is not in the list")))
        }
        (Seq, "append" | "extend" | "insert" | "remove" | "pop" | "clear" | "sort" | "reverse")
        | (Map, "update" | "setdefault" | "pop" | "popitem" | "clear") => Err(Error::new(
            ErrorKind::UnknownMethod,
            format!(
                "there is no {method}(), since lists and maps cannot be changed: keep one in a \
                 namespace, and set that to a new one, as in `set ns.all = ns.all + [item]`"
            ),
        )),
        _ => pycompat::unknown_method_callback(state, value, method, args),
    }
}
