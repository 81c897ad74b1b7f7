//! Filters that read or write HTML, JSON and URLs.

use std::fmt::Write;

use minijinja::{State, Value};
use percent_encoding::utf8_percent_encode;

use super::{
    collection_methods::pairs,
    text::{Align, pad},
    unicode::is_space,
};
use crate::{
    Escape,
    child::{
        escape::{self, RESERVED, html, safe_means_html},
        render::{Result, invalid},
        value::{Args, Data, Use, as_undefined, data, entries, json, print},
    },
};

pub(super) fn to_html(state: &State, value: &Value) -> Result<String> {
    let text = print::text(state, value)?;
    let is_html = value.is_safe() && safe_means_html(state);
    Ok(if is_html { text } else { html(text) }.into_owned())
}

pub(super) fn from_html(state: &State, html: String) -> Value {
    if safe_means_html(state) {
        Value::from_safe_string(html)
    } else {
        html.into()
    }
}

/// What `urlize` and `xmlattr` give, which Jinja2 marks only under escaping.
pub(super) fn markup(state: &State, html: String) -> Value {
    match escape::current(state) {
        Escape::Html => Value::from_safe_string(html),
        _ => html.into(),
    }
}

pub(super) fn escape(state: &mut State, args: &Args) -> Result<Value> {
    Ok(Value::from_safe_string(
        escape::escaped(state, args.only()?)?.into_owned(),
    ))
}

pub(super) fn safe(state: &mut State, args: &Args) -> Result<Value> {
    let value = args.only()?;
    if value.is_safe() {
        return Ok(value.clone());
    }
    Ok(Value::from_safe_string(
        print::text(state, value)?.into_owned(),
    ))
}

pub(super) fn forceescape(state: &mut State, args: &Args) -> Result<Value> {
    Ok(from_html(
        state,
        html(print::text(state, args.only()?)?).into_owned(),
    ))
}

/// The result is text, and is escaped when it is printed.
pub(super) fn striptags(state: &mut State, args: &Args) -> Result<Value> {
    let html = print::text(state, args.only()?)?;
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
    let words: Vec<_> = text
        .split(is_space)
        .filter(|word| !word.is_empty())
        .collect();
    Ok(unescape(&words.join(" ")).into())
}

/// Python's drops a reference to a control character or a noncharacter, which a browser keeps.
pub(super) fn unescape(html: &str) -> String {
    let is_dropped = |c: char| {
        (c.is_ascii_control() && !c.is_ascii_whitespace())
            || matches!(c, '\u{fdd0}'..='\u{fdef}')
            || u32::from(c) & 0xfffe == 0xfffe
    };
    let mut pieces = html.split("&#");
    let mut text = htmlize::unescape(pieces.next().unwrap_or_default()).into_owned();
    for piece in pieces {
        let decoded = htmlize::unescape(format!("&#{piece}"));
        text += decoded.strip_prefix(is_dropped).unwrap_or(&decoded);
    }
    text
}

pub(super) fn xmlattr(state: &mut State, args: &Args) -> Result<Value> {
    let [map, leading_space] = args.bind(["d", "autospace"])?;
    let mut attributes = String::new();
    for (key, value) in entries(state, map.required()?)? {
        if value.is_none() || as_undefined(&value).is_some() {
            continue;
        }
        let is_name = |name: &str| {
            !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || "/>=".contains(c))
        };
        if !key.as_str().is_some_and(is_name) {
            return Err(invalid(format!("{key:?} cannot be an attribute's name")));
        }
        if !attributes.is_empty() || leading_space.flag(state, true)? {
            attributes.push(' ');
        }
        write!(
            attributes,
            "{}=\"{}\"",
            to_html(state, &key)?,
            to_html(state, &value)?
        )?;
    }
    Ok(markup(state, attributes))
}

pub(super) fn tojson(state: &mut State, args: &Args) -> Result<Value> {
    let [value, indent] = args.bind(["value", "indent"])?;
    let indent = match indent.optional().passed.map(Value::as_str) {
        None => None,
        Some(Some(text)) if text.trim().is_empty() => Some(text.to_owned()),
        Some(_) => Some(pad(state, "", indent.size(0)?, " ", Align::Left)?),
    };
    let style = json::Style::Jinja {
        indent: indent.as_deref(),
    };
    json::write(state, value.required()?, style).map(Value::from_safe_string)
}

pub(super) fn urlencode(state: &mut State, args: &Args) -> Result<Value> {
    let encode = |value: &Value, (encoded, plain)| {
        let text = print::text(state, value)?;
        Ok::<_, minijinja::Error>(
            utf8_percent_encode(&text, RESERVED)
                .to_string()
                .replace(encoded, plain),
        )
    };
    let value = args.only()?;
    Ok(match data(value) {
        Data::Undefined(undefined) => undefined.allow(state, Use::Print).map(|()| String::new())?,
        Data::Text(_) | Data::Null | Data::Bool | Data::Integer | Data::Float(_) | Data::Other => {
            encode(value, ("%2F", "/"))?
        }
        _ => {
            let space = ("%20", "+");
            let field = |(name, value)| {
                Ok(format!(
                    "{}={}",
                    encode(&name, space)?,
                    encode(&value, space)?
                ))
            };
            let fields: Result<Vec<_>> = pairs(state, value)?.into_iter().map(field).collect();
            fields?.join("&")
        }
    }
    .into())
}
