//! Keeps a value from extending a host that a URL's author wrote out. Percent-encoding does not:
//! `.other.test` needs none, and turns `https://app.test{{ v }}/` into another site.
//!
//! A value can reach a URL through macros, captures and filters. So the URL is rendered a second
//! time, with a mark on both sides of each value, and the marks show what is the author's own text.

use std::ops::Range;

use minijinja::State;

use super::render::Render;
use crate::Escape;

/// Noncharacters, which Unicode sets aside for such a use.
const MARKS: [char; 2] = ['\u{fdd0}', '\u{fdd1}'];

/// The text of a value that goes into the output as it is.
pub(super) fn mark(state: &State, text: &str) -> String {
    let render = Render::of(state);
    if render.marks_values && render.escape.get() == Escape::Url && !text.is_empty() {
        format!("{}{}{}", MARKS[0], text.replace(MARKS, ""), MARKS[1])
    } else {
        text.to_owned()
    }
}

pub(super) fn is_extended(marked: &str) -> bool {
    let (mut url, mut start, mut values) = (String::new(), None, Vec::<Range<usize>>::new());
    for c in marked.chars() {
        if c == MARKS[0] {
            start = Some(url.len());
        } else if c == MARKS[1] {
            values.push(start.take().unwrap_or(0)..url.len());
        } else {
            url.push(c);
        }
    }
    values.extend(start.map(|start| start..url.len()));

    let Some(authority) = url.find("//").map(|at| at + 2) else {
        return false;
    };
    let until =
        |from: usize, ends: &[char]| url[from..].find(ends).map_or(url.len(), |at| from + at);
    let end = until(authority, &['/', '\\', '?', '#']);
    let user_end = url[authority..end].rfind('@').map(|at| authority + at);
    let host_start = user_end.map_or(authority, |at| at + 1);
    let host = host_start..until(host_start, &[':']).min(end);

    values.iter().enumerate().any(|(index, value)| {
        // `app.test` and `@other.test`: what was the host becomes a user's name.
        if user_end.is_some_and(|at| value.contains(&at)) && value.start > authority {
            return true;
        }
        if value.end <= host.start || value.start >= host.end {
            return false;
        }
        let before = &url[host.start..value.start.max(host.start)];
        let after = &url[value.end.min(host.end)..host.end];
        if after.is_empty() {
            return !before.is_empty() && !before.ends_with(['.', '-']);
        }
        // The value may be part of a name under the author's domain, but no part of that domain.
        let goes_on = values
            .get(index + 1)
            .is_some_and(|next| next.start == value.end);
        let is_own_name =
            after.starts_with('.') || (after.starts_with('-') && after.matches('.').count() > 1);
        !goes_on && !is_own_name
    })
}
