//! What a function in a style does with its arguments.
//!
//! Some functions load a string as they would a `url()`, and browsers keep adding such functions. So
//! only a function that is listed here may stay.

/// Lists of names, in lower case and without a vendor's prefix.
const HARMLESS: [&str; 7] = [
    // Colours
    "rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix contrast-color device-cmyk \
     light-dark alpha",
    // Arithmetic
    "calc calc-size min max clamp round mod rem abs sign pow sqrt hypot exp log sin cos tan asin \
     acos atan atan2 progress random sibling-count sibling-index",
    // Images, and their parts
    "linear-gradient radial-gradient conic-gradient repeating-linear-gradient \
     repeating-radial-gradient repeating-conic-gradient gradient from to color-stop cross-fade type",
    // Filters
    "blur brightness contrast drop-shadow grayscale hue-rotate invert opacity saturate sepia",
    // Transforms
    "translate translatex translatey translatez translate3d rotate rotatex rotatey rotatez rotate3d \
     scale scalex scaley scalez scale3d skew skewx skewy matrix matrix3d perspective",
    // Shapes and layout
    "circle ellipse inset path polygon ray rect shape superellipse xywh repeat minmax fit-content \
     anchor anchor-size",
    // Counters and timing
    "counter counters symbols cubic-bezier linear steps scroll view",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Function {
    Harmless,
    /// A string among its arguments is a URL.
    LoadsStrings,
    /// It stands for a value from elsewhere, which may be a string.
    Substitutes,
}

impl Function {
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let unprefixed = ["-webkit-", "-moz-", "-ms-", "-o-"]
            .iter()
            .find_map(|vendor| name.strip_prefix(vendor));
        match unprefixed.unwrap_or(&name) {
            "image" | "image-set" => Some(Self::LoadsStrings),
            "attr" | "env" | "var" => Some(Self::Substitutes),
            name => (HARMLESS.iter().flat_map(|names| names.split(' ')))
                .any(|listed| listed == name)
                .then_some(Self::Harmless),
        }
    }
}
