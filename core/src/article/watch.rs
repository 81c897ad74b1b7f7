//! Elements whose fate depends on what they turn out to hold. Each is written as usual, and looked at
//! again when it closes.

use super::clutter::Suspicion;
use super::draft::Mark;
use super::page::HiddenStart;

pub(super) struct Watch {
    pub(super) mark: Mark,
    pub(super) question: Question,
}

pub(super) enum Question {
    /// Did anything inside it show after all? A cell that is only invisible still holds its column open.
    Hidden {
        start: Option<HiddenStart>,
        keeps_its_place: bool,
    },
    /// Is its text that of such clutter?
    Clutter(Suspicion),
    /// Is there nothing in it but this?
    Background(Background),
}

/// A picture behind an element.
pub(super) struct Background {
    pub(super) url: String,
    pub(super) description: Option<String>,
}
