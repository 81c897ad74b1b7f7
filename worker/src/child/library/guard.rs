//! Some filters turn a value into text, so that the formatter never sees it. Around those, whoever
//! wrote them, this applies the settings for missing values, nulls and escaping.

use std::borrow::Cow;

use minijinja::{
    AutoEscape, Environment, Error, State, Value,
    value::{Rest, ValueKind, ValueOrKwargs},
};

use crate::child::{missing, print};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It prints its input.
    Text,
    /// It prints its arguments.
    Format,
    /// It prints its input's items.
    Join,
    /// It has its own way with a null.
    Data,
    /// A missing value or a null is no amount or date, and comes out as it would have printed.
    Quantity,
    Json,
    UrlEncoded,
}

fn role(filter: &str) -> Option<Role> {
    Some(match filter {
        "capitalize" | "center" | "e" | "escape" | "forceescape" | "indent" | "lower" | "safe"
        | "string" | "striptags" | "title" | "trim" | "truncate" | "upper" | "urlize"
        | "wordcount" | "wordwrap" => Role::Text,
        "format" => Role::Format,
        "join" => Role::Join,
        "pprint" => Role::Data,
        "dateformat" | "datetimeformat" | "filesizeformat" | "timeformat" => Role::Quantity,
        "tojson" => Role::Json,
        "urlencode" => Role::UrlEncoded,
        _ => return None,
    })
}

pub(in crate::child) fn add_filter(
    env: &mut Environment<'static>,
    name: Cow<'static, str>,
    filter: Value,
) {
    let role = role(&name);
    env.add_filter(
        name,
        move |state: &mut State<'_, '_>, args: Rest<ValueOrKwargs>| {
            let args = args.into_values();
            match role {
                Some(role) => apply(state, role, &filter, args),
                None => filter.call(state, &args),
            }
        },
    );
}

fn apply(
    state: &mut State<'_, '_>,
    role: Role,
    filter: &Value,
    mut args: Vec<Value>,
) -> Result<Value, Error> {
    args.iter()
        .try_for_each(|arg| missing::report(state, arg))?;
    match (role, args.as_mut_slice()) {
        (Role::Quantity, [input, ..]) if input.is_undefined() => return Ok("".into()),
        (Role::Quantity, [input, ..]) if input.is_none() => return Ok(input.clone()),
        (Role::Text, [input, ..]) => replace_null(state, input),
        (Role::Format, args) => args.iter_mut().for_each(|arg| replace_null(state, arg)),
        (Role::Join, [input, ..])
            if matches!(input.kind(), ValueKind::Seq | ValueKind::Iterable) =>
        {
            if let Some(text) = print::null_text(state) {
                let printed = |item: Value| if item.is_none() { text.clone() } else { item };
                *input = input.try_iter()?.map(printed).collect();
            }
        }
        _ => {}
    }
    let result = filter.call(state, &args)?;
    Ok(match role {
        // It is marked as safe, which in a URL or a cell it is not.
        Role::Json if matches!(state.auto_escape(), AutoEscape::Custom(_)) => {
            result.to_string().into()
        }
        // In a URL it would be encoded a second time. It also leaves `/` as it is.
        Role::UrlEncoded if print::in_url(state) => {
            Value::from_safe_string(result.to_string().replace('/', "%2F"))
        }
        _ => result,
    })
}

pub(super) fn replace_null(state: &State<'_, '_>, value: &mut Value) {
    if value.is_none()
        && let Some(text) = print::null_text(state)
    {
        *value = text;
    }
}
