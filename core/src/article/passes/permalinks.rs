//! Removes a heading's link to itself, a mark that its site shows only under the pointer.

use super::blanks::is_link_target;
use crate::article::draft::{Draft, Element, Event};
use crate::article::tag::is_heading;
use crate::article::words::{is_blank, is_in, starts_with};
use crate::html::tag;

/// What such a link says to a screen reader.
const LABELS: &[&str] = &[
    "anchor",
    "anchor link",
    "copy link",
    "link",
    "permalink",
    "permanent link",
];
const LABEL_STARTS: &[&str] = &[
    "direct link to",
    "link to heading",
    "link to this",
    "permalink to",
    "section titled",
];

pub(in crate::article) fn remove(draft: &mut Draft<'_>) {
    let mut end = 0;
    for number in 0..draft.landmark_count() {
        if let Some((index, heading)) = draft.landmark(number)
            && is_heading(heading.name())
            && index >= end
        {
            end = heading.end(index);
            remove_from_heading(draft, index, end);
        }
    }
}

fn remove_from_heading(draft: &mut Draft<'_>, mut index: usize, end: usize) {
    let (mut permalinks, mut has_words) = (Vec::new(), false);
    while index < end {
        match draft.events[index] {
            Event::Open(link) if link.name() == tag::a && is_permalink(draft, link, index) => {
                // Other links may lead to it.
                let kept = usize::from(is_link_target(draft, link));
                permalinks.push((index, index + kept..link.end(index) + 1 - kept));
                index = link.end(index);
            }
            Event::Text(span) => has_words |= !is_blank(draft.text_of(span)),
            _ => {}
        }
        index += 1;
    }
    // In an index, `#` alone is the heading of the digits.
    if has_words {
        for (link, events) in permalinks {
            draft.remove_attribute(link, "href");
            draft.remove(events);
        }
    }
}

fn is_permalink(draft: &Draft<'_>, link: Element, index: usize) -> bool {
    if !draft
        .get(link, "href")
        .is_some_and(|href| href.contains('#'))
    {
        return false;
    }
    let mut text = String::new();
    for event in &draft.events[index + 1..link.end(index)] {
        match *event {
            Event::Text(span) => text.push_str(draft.text_of(span)),
            Event::Open(icon) if icon.name() == tag::svg => text.push('#'),
            Event::Open(inner)
                if !matches!(
                    inner.name(),
                    tag::b | tag::i | tag::small | tag::span | tag::sup
                ) =>
            {
                return false;
            }
            _ => {}
        }
    }
    let label = text.trim_matches(|next: char| next.is_whitespace() || is_sign(next));
    is_mark(&text)
        || is_in(LABELS, label)
        || LABEL_STARTS.iter().any(|start| starts_with(label, start))
}

/// Whether escaped text is a permalink's sign and nothing else.
pub(in crate::article) fn is_mark(escaped: &str) -> bool {
    let mut characters = escaped
        .split("&nbsp;")
        .flat_map(str::chars)
        .filter(|next| !next.is_whitespace());
    characters.next().is_some_and(is_sign) && characters.all(is_sign)
}

/// The last of these are the glyphs of icon fonts.
fn is_sign(character: char) -> bool {
    matches!(
        character,
        '#' | '¶'
            | '§'
            | '🔗'
            | '⚓'
            | '⌗'
            | '∞'
            | '\u{200b}'
            | '\u{fe0e}'
            | '\u{fe0f}'
            | '\u{e000}'..='\u{f8ff}'
    )
}
