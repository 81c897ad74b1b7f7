//! Filters that read or write HTML.

use std::fmt::Write;

use minijinja::{AutoEscape, Error, State, Value, value::ValueKind};

use super::arguments::{bind, invalid};

/// With Jinja2's entities, which leave a `/` as it is.
pub(super) fn escape(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&#34;"),
        ('\'', "&#39;"),
    ];
    (entities.iter()).fold(text.to_owned(), |text, &(c, entity)| {
        text.replace(c, entity)
    })
}

/// In JSON, a URL or a cell, "safe" says nothing about HTML, and HTML is not safe.
fn safe_means_html(state: &State<'_, '_>) -> bool {
    matches!(state.auto_escape(), AutoEscape::Html | AutoEscape::None)
}

pub(super) fn to_html(state: &State<'_, '_>, value: &Value) -> String {
    if value.is_safe() && safe_means_html(state) {
        value.to_string()
    } else {
        escape(&value.to_string())
    }
}

pub(super) fn from_html(state: &State<'_, '_>, html: String) -> Value {
    if safe_means_html(state) {
        Value::from_safe_string(html)
    } else {
        html.into()
    }
}

pub(super) fn forceescape(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value] = bind(args, ["value"])?;
    Ok(from_html(state, escape(&value.text()?)))
}

/// The result is text, and is escaped when it is printed.
pub(super) fn striptags(_: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [value] = bind(args, ["value"])?;
    let html = value.text()?;
    let (mut text, mut rest) = (String::new(), &*html);
    while let Some((before, tag)) = rest.split_once('<') {
        let closed = match tag.strip_prefix("!--") {
            Some(comment) => comment.split_once("-->"),
            None => tag.split_once('>'),
        };
        // What is never closed is no tag: `a < b`.
        let Some((_, after)) = closed else { break };
        text += before;
        rest = after;
    }
    text += rest;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(htmlize::unescape(text).into())
}

pub(super) fn xmlattr(state: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
    let [map, leading_space] = bind(args, ["d", "autospace"])?;
    let attributes = map.required()?;
    if attributes.kind() != ValueKind::Map {
        return Err(invalid(format!(
            "xmlattr takes a map, not {}",
            attributes.kind()
        )));
    }
    let mut html = String::new();
    for key in attributes.try_iter()? {
        let (name, value) = (key.to_string(), attributes.get_item(&key)?);
        if value.is_none() || value.is_undefined() {
            continue;
        }
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || "/>=".contains(c)) {
            return Err(invalid(format!("{name:?} cannot be an attribute's name")));
        }
        if !html.is_empty() || leading_space.flag(true) {
            html.push(' ');
        }
        write!(html, "{}=\"{}\"", escape(&name), to_html(state, &value))?;
    }
    Ok(from_html(state, html))
}
