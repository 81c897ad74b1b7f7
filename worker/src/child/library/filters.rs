//! The table of filters.

use minijinja::{Value, filters};

use super::{
    Builtin, borrowed, dates, format, html, numbers, pprint, regex, sequences, text, urlize,
    wordwrap,
};
use crate::child::value::is_true;

/// The care that is taken around a filter, and around any of a service's own that replaces it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// It prints its input, so a null is its text for a null.
    Text,
    /// As `Text`, but it can undo escaping.
    Decoder,
    /// It prints its items or arguments.
    Data,
    /// A missing value is no amount, and nor is a null that has a text. Each prints as it would have.
    Quantity,
    /// The same, for any null.
    Date,
    Json,
    UrlEncoded,
}

use Role::{Data, Date, Decoder, Json, Plain, Quantity, Text, UrlEncoded};

pub(super) const FILTERS: &[(&str, Role, Builtin)] = &[
    ("abs", Plain, numbers::abs),
    ("attr", Plain, sequences::attr),
    ("batch", Plain, sequences::batch),
    ("bool", Plain, |state, args| {
        Ok(is_true(state, args.only()?)?.into())
    }),
    ("capitalize", Text, |state, args| {
        text::method(state, "capitalize", args)
    }),
    ("center", Text, text::center),
    ("chain", Plain, |state, args| {
        borrowed(state, Value::from_function(filters::chain), args)
    }),
    ("count", Plain, sequences::length),
    ("d", Plain, sequences::default),
    ("dateformat", Date, dates::dateformat),
    ("datetimeformat", Date, dates::datetimeformat),
    ("default", Plain, sequences::default),
    ("dictsort", Plain, sequences::dictsort),
    ("e", Text, html::escape),
    ("escape", Text, html::escape),
    ("filesizeformat", Quantity, numbers::filesizeformat),
    ("first", Plain, sequences::first),
    ("float", Plain, numbers::float),
    ("forceescape", Text, html::forceescape),
    ("format", Data, format::filter),
    ("groupby", Plain, sequences::groupby),
    ("indent", Text, text::indent),
    ("int", Plain, numbers::int),
    ("items", Plain, sequences::items),
    ("join", Data, sequences::join),
    ("last", Plain, sequences::last),
    ("length", Plain, sequences::length),
    ("lines", Plain, |state, args| {
        text::method(state, "splitlines", args)
    }),
    ("list", Plain, sequences::to_list),
    ("lower", Text, |state, args| {
        text::method(state, "lower", args)
    }),
    ("map", Plain, sequences::map),
    ("max", Plain, |state, args| {
        sequences::extreme(state, args, true)
    }),
    ("min", Plain, |state, args| {
        sequences::extreme(state, args, false)
    }),
    ("pluralize", Plain, |state, args| {
        borrowed(
            state,
            Value::from_function(minijinja_contrib::filters::pluralize),
            args,
        )
    }),
    ("pprint", Data, pprint::pprint),
    ("random", Plain, sequences::random),
    ("regex_findall", Decoder, regex::findall),
    ("regex_replace", Decoder, regex::replace),
    ("regex_search", Decoder, regex::search),
    ("reject", Plain, |state, args| {
        sequences::select(state, args, "reject")
    }),
    ("rejectattr", Plain, |state, args| {
        sequences::select(state, args, "rejectattr")
    }),
    ("replace", Plain, text::replace),
    ("reverse", Plain, sequences::reverse),
    ("round", Plain, numbers::round),
    ("safe", Text, html::safe),
    ("select", Plain, |state, args| {
        sequences::select(state, args, "select")
    }),
    ("selectattr", Plain, |state, args| {
        sequences::select(state, args, "selectattr")
    }),
    ("slice", Plain, sequences::slice),
    ("sort", Plain, sequences::sort),
    ("split", Plain, |state, args| {
        text::method(state, "split", args)
    }),
    ("string", Text, text::string),
    ("striptags", Decoder, html::striptags),
    ("sum", Plain, sequences::sum),
    ("timeformat", Date, dates::timeformat),
    ("title", Text, text::title),
    ("tojson", Json, html::tojson),
    ("trim", Text, |state, args| {
        text::method(state, "strip", args)
    }),
    ("truncate", Text, text::truncate),
    ("unique", Plain, sequences::unique),
    ("upper", Text, |state, args| {
        text::method(state, "upper", args)
    }),
    ("urlencode", UrlEncoded, html::urlencode),
    ("urlize", Text, urlize::urlize),
    ("wordcount", Text, text::wordcount),
    ("wordwrap", Text, wordwrap::wordwrap),
    ("xmlattr", Plain, html::xmlattr),
    ("zip", Plain, sequences::zip),
];
