//! What a caller allows in the styles that are written again.

use super::limits::STRING_MAX_BYTES;

/// The allow-lists. Every name is asked about in lower case.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vocabulary {
    /// `None` for a property that goes.
    pub(crate) property: fn(&str) -> Option<&'static ValueRule>,
    /// Asked about all functions but `url()`, `image-set()` and `var()`, which a [`ValueRule`] allows.
    pub(crate) function: fn(&str) -> bool,
    /// Asked with the colons, as in `:hover` and `::before`, and with the `(` of a function.
    pub(crate) pseudo: fn(&str) -> Pseudo,
}

/// What a property's value may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueRule {
    pub(crate) allows_images: bool,
    /// `var()` can bring in any token, so it would get around the bounds below.
    pub(crate) allows_variables: bool,
    /// The only keywords that may stand outside functions, if there is such a list.
    pub(crate) keywords: Option<&'static [&'static str]>,
    /// The largest magnitude of a number with no unit.
    pub(crate) number_max: f32,
    /// The largest length in pixels, if there is one. Such a value can do no arithmetic.
    pub(crate) pixels_max: Option<f32>,
    /// Whether an item keeps its numbers after the second. In a shadow those are the blur.
    pub(crate) allows_blur: bool,
    /// The most items in a list with commas: shadows, backgrounds, fonts.
    pub(crate) items_max: usize,
    pub(crate) string_max_bytes: usize,
}

impl ValueRule {
    /// Any value with no image in it.
    pub(crate) const ANY: Self = Self {
        allows_images: false,
        allows_variables: true,
        keywords: None,
        number_max: f32::INFINITY,
        pixels_max: None,
        allows_blur: true,
        items_max: 32,
        string_max_bytes: STRING_MAX_BYTES,
    };
}

/// What becomes of a pseudo-class or pseudo-element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pseudo {
    Keep,
    Replace(&'static str),
    /// Its selector goes, and the others of the list stay.
    Drop,
    /// The whole rule goes, as it would in a browser.
    Unknown,
}
