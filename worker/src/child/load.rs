//! Turns the request's bytes into tasks and the engine's values.

use minijinja::Value;
use serde_json::Value as Json;

use crate::protocol::{Failure, Fault, Request, clip};

/// Takes `json` in order to free it: the heap it holds is needed for the output.
pub(crate) fn load(json: Vec<u8>) -> Result<Request<'static, Value>, Failure> {
    // All else in the request was written by the parent's own types, so a fault is the context's.
    let Request {
        mode,
        max_output_bytes,
        tasks,
        context,
    } = serde_json::from_slice(&json).map_err(|error| Failure {
        detail: Some(clip(&error.to_string())),
        ..Fault::Context.into()
    })?;
    drop(json);

    let context = match context {
        Json::Object(_) => convert(context),
        Json::Null => minijinja::context! {},
        _ => return Err(Fault::Context.into()),
    };
    Ok(Request {
        mode,
        max_output_bytes,
        tasks,
        context,
    })
}

/// minijinja could deserialize its own values, but would take each float for a map if any crate
/// in the application turned on `serde_json`'s `arbitrary_precision`. This frees as it goes.
fn convert(json: Json) -> Value {
    match json {
        Json::Null => Value::from(()),
        Json::Bool(value) => value.into(),
        Json::Number(number) => (number.as_u64().map(Value::from))
            .or_else(|| number.as_i64().map(Value::from))
            .unwrap_or_else(|| number.as_f64().into()),
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(convert).collect(),
        Json::Object(fields) => Value::from_pairs(
            fields
                .into_iter()
                .map(|(name, value)| (name, convert(value))),
        ),
    }
}
