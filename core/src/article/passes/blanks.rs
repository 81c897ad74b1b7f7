//! Shortens runs of blank paragraphs to one, and runs of line breaks to two. That much is how authors
//! part their paragraphs and scenes.

use std::borrow::Cow;
use std::ops::Range;

use crate::article::blanks::{is_content, may_be_blank_block};
use crate::article::draft::{Draft, Element, Event};
use crate::article::words::is_blank;
use crate::html::tag;

const BREAKS_MAX: usize = 2;

/// The blank space since the last content.
#[derive(Clone, Copy, Default)]
struct Run {
    breaks: usize,
    has_blank_block: bool,
}

/// An open block that has had no content yet.
struct EmptyBlock {
    start: usize,
    end: usize,
    run_before: Run,
    /// Whether it takes up a line, as `<p></p>` does not.
    has_height: bool,
}

/// Where the policy `keeps_styles`, an empty block may be a rule or a band of colour.
pub(in crate::article) fn shorten_runs(draft: &mut Draft<'_>, keeps_styles: bool) {
    let (mut run, mut blocks) = (Run::default(), Vec::<EmptyBlock>::new());
    // They go at the end, so that one inside another is not removed twice.
    let mut extra_blocks = Vec::<Range<usize>>::new();
    let mut index = 0;
    while let Some(&event) = draft.events.get(index) {
        let (mut ends_run, mut adds_height) = (false, false);
        match event {
            Event::Text(span) => {
                let text = draft.text_of(span).trim_ascii_start();
                if !text.is_empty() {
                    adds_height = is_blank(text);
                    ends_run = !adds_height;
                }
            }
            Event::Open(element) => match element.name() {
                name if is_content(name) || is_link_target(draft, element) => ends_run = true,
                name if keeps_styles && may_be_blank_block(name) && is_styled(draft, element) => {
                    ends_run = true;
                }
                tag::br if run.breaks == BREAKS_MAX => draft.remove(index..index + 2),
                tag::br => (run.breaks, adds_height) = (run.breaks + 1, true),
                name if may_be_blank_block(name) => {
                    let end = element.end(index);
                    blocks.push(EmptyBlock {
                        start: index,
                        end,
                        run_before: run,
                        has_height: false,
                    });
                }
                _ => {}
            },
            Event::Close => match blocks.pop_if(|block| block.end == index) {
                Some(block) if block.has_height && block.run_before.has_blank_block => {
                    while extra_blocks
                        .pop_if(|inner| inner.start > block.start)
                        .is_some()
                    {}
                    extra_blocks.push(block.start..index + 1);
                    run = block.run_before;
                }
                Some(block) if block.has_height => {
                    (run.has_blank_block, adds_height) = (true, true);
                }
                _ => {}
            },
            Event::Gone => {}
        }
        if ends_run {
            run = Run::default();
            blocks.clear();
            if let Event::Open(element) = event
                && element.name() == tag::pre
            {
                index = element.end(index);
            }
        } else if adds_height && let Some(block) = blocks.last_mut() {
            block.has_height = true;
        }
        index += 1;
    }
    for events in extra_blocks {
        draft.remove(events);
    }
}

/// Word gives every blank paragraph a class.
fn is_styled(draft: &Draft<'_>, element: Element) -> bool {
    let has = |name| draft.get(element, name).is_some();
    has("style") || (element.name() == tag::div && has("class"))
}

#[inline]
pub(super) fn is_link_target(draft: &Draft<'_>, element: Element) -> bool {
    let is_set = |id: Option<Cow<'_, str>>| id.is_some_and(|id| !id.is_empty());
    !element.attributes.is_empty()
        && (is_set(draft.get(element, "id")) || is_set(draft.get(element, "name")))
}
