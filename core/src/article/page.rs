//! What a whole page says about its content: its base, its direction and language, and whether all of
//! it is hidden until a script runs.

use super::draft::Draft;
use super::pairs::Pairs;
use crate::html::{Namespace, StartTag, tag};

/// Beside a script, this much text may be no more than "Loading…", if ten times as much is hidden.
const NOTICE_MAX_BYTES: usize = 100;
const BODY_MIN_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Page<'p> {
    /// The `href` of the first `base` that has one.
    pub(super) base: Option<String>,
    pub(super) direction: Option<String>,
    pub(super) language: Option<String>,
    pub(super) wrapper: Wrapper,
    pub(super) has_script: bool,
    /// What a browser that runs scripts does not show.
    noscript_bytes: usize,
    /// How many elements have opened. That number names the latest, in every parse of one body.
    elements: usize,
    revealed: &'p [usize],
    hidden: Amount,
    largest_hidden: Option<(Amount, usize)>,
}

/// The `div` that stands in for `html` and `body`.
#[derive(Clone, Copy, Default)]
pub(super) enum Wrapper {
    #[default]
    None,
    At(usize),
    /// Words have come before it could open.
    TooLate,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Amount {
    text_bytes: usize,
    /// Paragraphs and headings.
    blocks: usize,
}

/// A hidden element that could be the wrapper of a whole body.
#[derive(Clone, Copy)]
pub(super) struct HiddenStart {
    element: usize,
    hidden_before: Amount,
}

impl<'p> Page<'p> {
    pub(super) fn new(revealed: &'p [usize]) -> Self {
        Self {
            revealed,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(super) fn count_element(&mut self) {
        self.elements += 1;
    }

    #[inline]
    pub(super) fn note(&mut self, element: &StartTag<'_>) {
        self.count_element();
        if element.name == tag::base && element.namespace == Namespace::Html && self.base.is_none()
        {
            self.base = element.get("href").map(String::from);
        }
    }

    pub(super) fn note_block(&mut self, is_hidden: bool) {
        self.hidden.blocks += usize::from(is_hidden);
    }

    pub(super) fn note_hidden_text(&mut self, escaped: &str) {
        self.hidden.text_bytes += visible_bytes(escaped);
    }

    pub(super) fn note_noscript_text(&mut self, escaped: &str) {
        self.noscript_bytes += visible_bytes(escaped);
    }

    /// Whether the latest element is shown, whatever hides it.
    pub(super) fn is_revealed(&self) -> bool {
        self.revealed.contains(&self.elements)
    }

    pub(super) fn start_hiding(&self, element: &StartTag<'_>) -> Option<HiddenStart> {
        let is_container = matches!(
            element.name,
            tag::article | tag::div | tag::form | tag::main | tag::section
        ) || element.name.known_text().is_none();
        is_container.then_some(HiddenStart {
            element: self.elements,
            hidden_before: self.hidden,
        })
    }

    /// The hidden element that holds the article, if next to nothing else shows.
    pub(super) fn hidden_body(&self, draft: &Draft<'_>, pairs: &Pairs) -> Option<usize> {
        let (hidden, element) = self.largest_hidden?;
        // Feeds often leave the script out, so several paragraphs are sign enough.
        if hidden.text_bytes == 0 || !(self.has_script || hidden.blocks > 1) {
            return None;
        }
        let shown_bytes = (draft.all_text().map(visible_bytes).sum::<usize>())
            .saturating_sub(self.noscript_bytes);
        let is_body = (shown_bytes == 0 && !pairs.has_picture_outside_noscript())
            || (self.has_script
                && shown_bytes <= NOTICE_MAX_BYTES
                && hidden.text_bytes >= BODY_MIN_BYTES.max(10 * shown_bytes));
        is_body.then_some(element)
    }

    pub(super) fn end_hiding(&mut self, start: Option<HiddenStart>) {
        let Some(HiddenStart {
            element,
            hidden_before,
        }) = start
        else {
            return;
        };
        let amount = Amount {
            text_bytes: self.hidden.text_bytes - hidden_before.text_bytes,
            blocks: self.hidden.blocks - hidden_before.blocks,
        };
        if self
            .largest_hidden
            .is_none_or(|(largest, _)| amount >= largest)
        {
            self.largest_hidden = Some((amount, element));
        }
    }
}

fn visible_bytes(text: &str) -> usize {
    text.bytes()
        .filter(|byte| !byte.is_ascii_whitespace())
        .count()
}
