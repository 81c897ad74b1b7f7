//! Gives a body that is plain text its paragraphs and line breaks.

use crate::article::draft::{Draft, Event};
use crate::html::{StartTag, tag};
use crate::policy::AttributeFilter;

/// If the input `had_markup` of which none is left, its newlines were only white space. They become
/// spaces, or a second clean would take them for line breaks.
pub(in crate::article) fn keep_lines<'p>(
    draft: &mut Draft<'p>,
    filter: AttributeFilter<'p>,
    had_markup: bool,
) {
    if draft
        .events
        .iter()
        .any(|event| matches!(event, Event::Open(_)))
    {
        return;
    }
    draft.compact();
    let [paragraph, line_break] =
        [tag::p, tag::br].map(|name| filter.element(&StartTag::new(name, &[])));
    let [Event::Text(span)] = draft.events[..] else {
        return;
    };
    let text = draft.text_of(span);
    let trimmed = text.trim_matches(|next: char| next.is_ascii_whitespace() || next == '\u{feff}');
    if !(trimmed.contains('\n') && paragraph.is_allowed() && line_break.is_allowed()) {
        return;
    }
    let mut lines = Draft::new("");
    if had_markup {
        lines.write_text(&text.replace('\n', " "));
    } else {
        for line in trimmed.split('\n').map(str::trim_ascii) {
            if line.is_empty() {
                lines.close_innermost();
            } else if lines.open.depth() == 0 {
                lines.open_bare(paragraph);
            } else {
                lines.open_bare(line_break);
                lines.close_innermost();
            }
            lines.write_text(line);
        }
    }
    lines.end();
    *draft = lines;
}
