//! Removes the line numbers that a highlighter has put in a cell of their own, beside the code.

use crate::article::draft::{Draft, Event};
use crate::html::tag;

/// A cell of code has its `pre` among its first this many elements.
const WRAPPERS_MAX: usize = 8;

pub(in crate::article) fn remove(draft: &mut Draft<'_>) {
    let mut landmarks = (0..draft.landmark_count()).filter_map(|number| draft.landmark(number));
    if !landmarks.any(|(_, element)| element.name() == tag::pre) {
        return;
    }
    for number in 0..draft.landmark_count() {
        if let Some((index, row)) = draft.landmark(number)
            && row.name() == tag::tr
            && let Some((gutter, gutter_end)) = next_element(draft, index + 1)
            && let Some((code, code_end)) = next_element(draft, gutter_end + 1)
            && next_element(draft, code_end + 1).is_none()
            && starts_with_pre(draft, gutter, gutter_end)
            && starts_with_pre(draft, code, code_end)
            && counts_lines(draft, &draft.events[gutter + 1..gutter_end])
        {
            draft.remove(gutter..gutter_end + 1);
        }
    }
}

/// Where the next sibling from `start` on opens and closes.
fn next_element(draft: &Draft<'_>, start: usize) -> Option<(usize, usize)> {
    let mut events = draft.events.iter().enumerate().skip(start);
    match events.find(|(_, event)| matches!(event, Event::Open(_) | Event::Close))? {
        (index, Event::Open(element)) => Some((index, element.end(index))),
        _ => None,
    }
}

fn starts_with_pre(draft: &Draft<'_>, start: usize, end: usize) -> bool {
    let elements = draft.events[start..end]
        .iter()
        .filter_map(|event| match event {
            Event::Open(element) => Some(element.name()),
            _ => None,
        });
    elements.take(WRAPPERS_MAX).any(|name| name == tag::pre)
}

/// Whether the events hold nothing but numbers that go up by one, or no longer any at all.
fn counts_lines(draft: &Draft<'_>, events: &[Event]) -> bool {
    let mut text = String::new();
    for event in events {
        match *event {
            Event::Text(span) => text.push_str(draft.text_of(span)),
            Event::Open(element) => match element.name() {
                tag::a | tag::br | tag::code | tag::div | tag::pre | tag::span => text.push(' '),
                _ => return false,
            },
            Event::Close | Event::Gone => {}
        }
    }
    let numbers: Result<Vec<u32>, _> = text.split_ascii_whitespace().map(str::parse).collect();
    numbers.is_ok_and(|numbers| match numbers[..] {
        [only] => only == 1,
        _ => numbers.is_sorted_by(|line, next| line.checked_add(1) == Some(*next)),
    })
}
