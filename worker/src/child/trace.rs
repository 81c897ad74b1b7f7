//! Finds out which values were missing, and where.
//!
//! The engine tells where a missing value was looked up only in the words of an error. So a template
//! that has printed one is run again, from a copy in which each lookup passes through a filter of
//! ours: `user.name` becomes `user.name|__lookup([…])`. A missing value that is then printed is put
//! down to the latest lookup that failed. The output never comes from that copy.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use minijinja::{Environment, State, Value};
use serde_json::json;

use super::{
    allocator,
    failure::place,
    scan::{self, Kind, Tag},
};
use crate::protocol::{MissingValue, Place, clip};

const FILTER: &str = "__lookup";

/// The engine's tree and instructions for one, with room to spare (`warnings_in_a_batch` and
/// `a_template_too_large_to_trace_still_warns` in `integration-tests` lie on either side).
const HEAP_BYTES_PER_INSERTION: usize = 2048;

/// A longer path is named by its start.
const MAX_PATH_TOKENS: usize = 64;

/// A copy of `source`, which must have compiled, that reports its lookups. Its lines are the same.
/// If compiling it could fill the heap, it reports nothing: a warning's line is not worth the job.
pub(super) fn instrument(source: &str) -> String {
    let (mut copy, mut copied) = (String::new(), 0);
    let mut room = allocator::room_bytes() / HEAP_BYTES_PER_INSERTION;
    for tag in scan::tags(source) {
        let mut insertions = insertions(&tag);
        let Some(left) = room.checked_sub(insertions.len()) else {
            return source.to_owned();
        };
        room = left;
        insertions.sort_by_key(|&(offset, _)| offset);
        for (offset, text) in insertions {
            copy += &source[mem::replace(&mut copied, offset)..offset];
            copy += &text;
        }
    }
    copy + &source[copied..]
}

/// An open bracket, and how many commas it has held so far.
struct Group {
    open: usize,
    commas: usize,
}

fn insertions(tag: &Tag<'_>) -> Vec<(usize, String)> {
    let closes = tag.closing_brackets();
    let after = |text| Some(1 + tag.tokens.iter().position(|token| token.text == text)?);
    // What comes before this is no expression, but names to assign to.
    let start = match tag.statement {
        None => Some(0),
        Some("set" | "with") => after("="),
        Some("for") => after("in"),
        Some("call") if tag.text(1) == "(" => closes.get(&1).map(|close| close + 1),
        Some("call" | "do" | "if" | "elif" | "filter") => Some(1),
        Some(_) => None,
    };
    let (Some(start), Some(first)) = (start, tag.tokens.first()) else {
        return Vec::new();
    };

    let mut insertions = Vec::new();
    if tag.statement.is_none() {
        // Gives a line to a missing value that no lookup made, as in `{{ []|first }}`.
        let site = json!([first.offset, first.line]);
        insertions.push((first.offset, format!("false|{FILTER}({site}) or ")));
    }
    let mut groups = Vec::<Group>::new();
    for (index, token) in tag.tokens.iter().enumerate().skip(start) {
        match token.text {
            "(" | "[" | "{" => groups.push(Group {
                open: index,
                commas: 0,
            }),
            ")" | "]" | "}" => drop(groups.pop()),
            "," => groups
                .last_mut()
                .into_iter()
                .for_each(|group| group.commas += 1),
            _ => {}
        }
        let Some(end) = path_end(tag, index, &closes) else {
            continue;
        };
        let path = clip(&tag.joined(index, end.min(index + MAX_PATH_TOKENS)));
        let (target, position) = target(tag, index, end, groups.last()).unwrap_or_default();
        let position = position.map_or(json!(false), |position| json!(position));
        let site = json!([first.offset, token.line, path, target, position]);
        let (last, mut filter) = (tag.tokens[end - 1], format!("|{FILTER}({site})"));
        // A method cannot follow a filter: `(a.b|__lookup([…])).strip()`.
        if tag.text(end) == "." {
            insertions.push((token.offset, "(".into()));
            filter.push(')');
        }
        insertions.push((last.end(), filter));
    }
    insertions
}

/// The index after the lookup, such as `a.b[c]`, that starts at `start`, if it could be printed.
fn path_end(tag: &Tag<'_>, start: usize, closes: &BTreeMap<usize, usize>) -> Option<usize> {
    let ends_loop = tag.statement == Some("for") && tag.text(start) == "recursive";
    if !tag.is(start, Kind::Name) || tag.names_filter(start) || tag.names_test(start) || ends_loop {
        return None;
    }
    let mut end = tag.dotted_end(start);
    while tag.text(end) == "[" {
        end = tag.dotted_end(*closes.get(&end)?);
    }
    // `self.title()` renders a block, and must stay as it is.
    // So must `{% call forms.field() %}`, where a bracket would open the caller's parameters.
    let is_fixed = tag.text(start) == "self" || (start == 1 && tag.statement == Some("call"));
    if tag.text(end) == "(" && tag.before(end, 2) == "." && !is_fixed {
        end -= 2;
    }
    let is_only_tested = matches!(tag.before(start, 1), "if" | "elif" | "not")
        || matches!(tag.text(end), "is" | "or" | "else")
        || (tag.text(end) == "|" && matches!(tag.text(end + 1), "default" | "d"));
    (!is_only_tested && !matches!(tag.text(end), "(" | "=")).then_some(end)
}

/// Where a lookup's value is passed to: a name, or a callee and a position among its arguments.
fn target(
    tag: &Tag<'_>,
    start: usize,
    end: usize,
    group: Option<&Group>,
) -> Option<(String, Option<usize>)> {
    match (tag.before(start, 1), tag.text(end)) {
        ("=", "" | "," | ")") => Some((tag.before(start, 2).to_owned(), None)),
        ("(" | ",", "," | ")") => {
            let Group { open, commas } = *group?;
            let back = if tag.before(open, 2) == "." { 3 } else { 1 };
            Some((
                clip(&tag.joined(open.checked_sub(back)?, open)),
                Some(commas),
            ))
        }
        _ => None,
    }
}

/// What one render has shown so far.
#[derive(Default)]
struct Trace {
    /// The offset of the tag that is running, and its place.
    tag: Option<usize>,
    place: Place,
    /// That tag's failed lookups.
    failed: Vec<MissingValue>,
    /// The failed lookup that was last assigned, or passed to a macro, under each name.
    passed: BTreeMap<String, MissingValue>,
    printed: BTreeSet<MissingValue>,
}

pub(super) fn install(env: &mut Environment<'_>) {
    env.add_filter(
        FILTER,
        |state: &mut State<'_, '_>, value: Value, site: Value| {
            record(state, &value, &site);
            value
        },
    );
}

/// `site` is the list that [`insertions`] wrote.
fn record(state: &mut State<'_, '_>, value: &Value, site: &Value) {
    let [tag, line, path, target, position] =
        std::array::from_fn(|index| site.get_item_by_index(index).unwrap_or_default());
    let place = place(Some(state.name()), line.as_usize());
    let failure = (path.as_str().filter(|_| value.is_undefined())).map(|path| {
        let target = target.as_str().unwrap_or_default();
        let name = match position.as_usize().filter(|_| position.is_integer()) {
            Some(position) => parameter(state, target, position),
            None => Some(target.to_owned()),
        };
        (missing_part(state, path), name)
    });

    let trace = state.get_or_insert_extension_with(Trace::default);
    if path.is_undefined() || trace.tag != tag.as_usize() {
        trace.failed.clear();
        (trace.tag, trace.place) = (tag.as_usize(), place.clone());
    }
    if let Some(((part, was_passed), name)) = failure {
        let origin = trace.passed.get(part).filter(|_| was_passed).cloned();
        let origin = origin.unwrap_or_else(|| MissingValue {
            place,
            expression: Some(part.to_owned()),
        });
        trace.passed.extend(name.map(|name| (name, origin.clone())));
        trace.failed.push(origin);
    }
}

/// The shortest start of `path` that is missing, and whether that is a variable which exists but
/// was given a missing value.
fn missing_part<'a>(state: &State<'_, '_>, path: &'a str) -> (&'a str, bool) {
    let mut steps = path.split('[').next().unwrap_or(path).split('.');
    let root = steps.next().unwrap_or(path);
    let mut value = match state.lookup(root) {
        Some(value) if !value.is_undefined() => value,
        variable => return (root, variable.is_some()),
    };
    let mut len = root.len();
    for step in steps {
        len += 1 + step.len();
        let key = step
            .parse::<usize>()
            .map_or_else(|_| step.into(), Value::from);
        value = value.get_item(&key).unwrap_or_default();
        if value.is_undefined() {
            return (&path[..len], false);
        }
    }
    (path, false)
}

/// The name that the macro `callee`, or `module.callee`, has for an argument.
fn parameter(state: &State<'_, '_>, callee: &str, position: usize) -> Option<String> {
    let mut steps = callee.split('.').chain(["arguments"]);
    let root = state.lookup(steps.next()?)?;
    let names = steps.try_fold(root, |value, step| value.get_attr(step).ok())?;
    Some(clip(names.get_item_by_index(position).ok()?.as_str()?))
}

/// A missing value is being printed. One place counts once, however often a loop comes back to it.
pub(super) fn note_missing(state: &mut State<'_, '_>) {
    let here = place(Some(state.name()), None);
    let trace = state.get_or_insert_extension_with(Trace::default);
    if trace.place.include != here.include {
        (trace.tag, trace.place) = (None, here);
        trace.failed.clear();
    }
    // The first stays, since one value may be printed twice: by `|escape`, say.
    let origin = match trace.failed.as_slice() {
        [] | [_] => trace.failed.first().cloned(),
        _ => trace.failed.pop(),
    };
    trace.printed.insert(origin.unwrap_or_else(|| MissingValue {
        place: trace.place.clone(),
        expression: None,
    }));
}

pub(super) fn take_missing(state: &mut State<'_, '_>) -> BTreeSet<MissingValue> {
    (state.get_extension_mut::<Trace>())
        .map(|trace| mem::take(&mut trace.printed))
        .unwrap_or_default()
}
