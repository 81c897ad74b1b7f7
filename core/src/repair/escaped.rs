//! `<noscript>&lt;img src=a.jpg&gt;</noscript>`. A program that parses a page with scripting on and
//! writes it out again often escapes the content of `noscript`.

use super::Repairer;
use crate::linear::{self, Halt};
use crate::markup::{Dialect, Place, StartTag, Visitor, decode};
use crate::meter::Stop;

impl Repairer<'_, '_> {
    /// Shows the text of a `noscript`, or if it is markup, the images and frames in it.
    pub(super) fn release_held_text(&mut self) -> Result<(), Stop> {
        let text = std::mem::take(&mut self.held_text);
        let trimmed = text.trim_ascii();
        if !(trimmed.starts_with("&lt;") && trimmed.ends_with("&gt;")) {
            self.show(&text);
            return Ok(());
        }
        let (markup, rules) = (decode(trimmed, Place::Text), self.vetter.rules);
        // Both engines come this way, so they agree even on markup that is declined halfway.
        match linear::parse(&markup, rules, &Dialect::feed(&markup), Fallbacks(self)) {
            Err(Halt::Stopped(stop)) => Err(stop),
            Ok(_) | Err(Halt::Declined(_)) => Ok(()),
        }
    }
}

/// Passes on images and frames. It passes on no text, so markup is unescaped only once.
struct Fallbacks<'r, 'p, 'm>(&'r mut Repairer<'p, 'm>);

impl<'p> Visitor<'p> for Fallbacks<'_, 'p, '_> {
    type Open = ();
    type Error = Stop;

    fn open(&mut self, tag: &StartTag<'p, '_>) -> Result<(), Stop> {
        if matches!(&*tag.element.name, "iframe" | "img") {
            let open = self.0.open(tag)?;
            self.0.close(open);
        }
        Ok(())
    }

    fn close(&mut self, (): ()) {}

    fn text(&mut self, _: &str) {}

    fn check_budget(&mut self) -> Result<(), Stop> {
        self.0.check_budget()
    }
}
