//! `<noscript>&lt;img src=a.jpg&gt;</noscript>`. A program that parses a page with scripting on and
//! writes it out again often escapes the content of `noscript`.

use super::Repairer;
use crate::budget::Stop;
use crate::html::{Dialect, Parser, StartTag, TextKind, Visitor, decode, tag};

/// Setting up a parser and its tree (`escaped-noscripts`).
const WORK_PER_PARSE: usize = 600;

impl Repairer<'_> {
    /// Shows the text of a `noscript`, or if it is markup, the images and frames in it.
    pub(super) fn release_held_text(&mut self) -> Result<(), Stop> {
        let text = std::mem::take(&mut self.held_text);
        let trimmed = text.trim_ascii();
        if !(trimmed.starts_with("&lt;") && trimmed.ends_with("&gt;")) {
            self.show(&text);
            return Ok(());
        }
        let markup = decode(trimmed, TextKind::Text);
        let parser = Parser {
            input: &markup,
            dialect: Dialect::feed(&markup),
            meter: self.meter,
        };
        self.meter.work(WORK_PER_PARSE)?;
        parser.parse_within_pass(&mut Fallbacks(self))
    }
}

/// Passes on images and frames. It passes on no text, so markup is unescaped only once.
struct Fallbacks<'r, 'p>(&'r mut Repairer<'p>);

impl Visitor for Fallbacks<'_, '_> {
    type Open = ();

    fn open(&mut self, tag: &StartTag<'_>) -> Result<(), Stop> {
        if matches!(tag.name, tag::iframe | tag::img) {
            let open = self.0.open(tag)?;
            self.0.close(open);
        }
        Ok(())
    }

    fn close(&mut self, (): ()) {}

    fn text(&mut self, _: &str) {}
}
