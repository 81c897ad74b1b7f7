//! The CSS that a body may use inside its box.
//!
//! The lists hold what CSS offers to style and lay out a static document. They leave out whatever
//!
//! - names something that the page defines or shares: animations, counters, anchors, containers,
//!   layers, view transitions, `env()`;
//! - reads the page or the reader: `attr()`, `element()`, `backdrop-filter`, `:visited`, `:lang()`;
//! - acts outside the box: `position: fixed`, cursor images, scroll snapping;
//! - costs a browser without bound: filters, masks, blending, transitions, columns, `:has()`.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::css::{Pseudo, ValueRule, Vocabulary};

pub(crate) const VOCABULARY: Vocabulary = Vocabulary {
    property: |name| PROPERTIES.get(name),
    function: |name| FUNCTIONS.contains(&name),
    pseudo,
};

const PLAIN: ValueRule = ValueRule::ANY;
const LITERAL: ValueRule = ValueRule {
    allows_variables: false,
    ..PLAIN
};
/// A list marker or a quotation mark is inherited, and laid out once for each element.
const MARK: ValueRule = ValueRule {
    string_max_bytes: 16,
    ..LITERAL
};

const PLAIN_PROPERTIES: &str = "\
    accent-color align-content align-items align-self alignment-baseline appearance aspect-ratio \
    backface-visibility background-attachment background-clip background-color background-origin \
    background-position background-position-x background-position-y background-repeat \
    background-size baseline-shift baseline-source block-size border-collapse border-image-outset \
    border-image-repeat border-image-slice border-image-width border-radius border-spacing \
    border-bottom-left-radius border-bottom-right-radius border-top-left-radius \
    border-top-right-radius border-end-end-radius border-end-start-radius border-start-end-radius \
    border-start-start-radius bottom box-decoration-break box-sizing break-after break-before \
    break-inside caption-side clear clip clip-path color color-scheme column-gap cursor direction \
    display empty-cells flex flex-basis flex-direction flex-flow flex-grow flex-shrink flex-wrap \
    float font font-family font-feature-settings font-kerning font-optical-sizing font-size \
    font-size-adjust font-stretch font-style font-synthesis font-variant font-variant-caps \
    font-variant-east-asian font-variant-emoji font-variant-ligatures font-variant-numeric \
    font-variant-position font-variation-settings font-weight font-width forced-color-adjust gap \
    grid-auto-flow grid-column-gap grid-gap grid-row-gap hanging-punctuation height hyphens \
    image-orientation image-rendering inline-size isolation justify-content justify-items \
    justify-self left letter-spacing line-break line-clamp line-height list-style-position \
    max-block-size max-height max-inline-size max-width min-block-size min-height min-inline-size \
    min-width object-fit object-position opacity order orphans outline outline-color outline-offset \
    outline-style outline-width overflow overflow-wrap overflow-x overflow-y page-break-after \
    page-break-before page-break-inside paint-order perspective perspective-origin place-content \
    place-items place-self pointer-events print-color-adjust right rotate row-gap ruby-align \
    ruby-position scale scrollbar-color scrollbar-width tab-size table-layout text-align \
    text-align-last text-box text-box-edge text-box-trim text-combine-upright text-decoration \
    text-decoration-color text-decoration-line text-decoration-skip-ink text-decoration-style \
    text-decoration-thickness text-emphasis text-emphasis-color text-emphasis-position \
    text-emphasis-style text-indent text-justify text-orientation text-overflow text-rendering \
    text-size-adjust text-transform text-underline-offset text-underline-position text-wrap \
    text-wrap-mode text-wrap-style top transform transform-box transform-origin transform-style \
    translate unicode-bidi user-select vertical-align visibility white-space white-space-collapse \
    widows width word-break word-spacing word-wrap writing-mode z-index zoom \
    caret-color font-language-override font-synthesis-small-caps font-synthesis-style \
    font-synthesis-weight overflow-block overflow-clip-margin overflow-inline text-autospace \
    text-spacing-trim -webkit-border-after -webkit-border-before -webkit-border-end \
    -webkit-border-start -webkit-box-ordinal-group -webkit-logical-height -webkit-logical-width \
    -moz-osx-font-smoothing -webkit-border-horizontal-spacing -webkit-border-vertical-spacing \
    -webkit-box-align -webkit-box-direction -webkit-box-flex -webkit-box-orient -webkit-box-pack \
    -webkit-font-smoothing -webkit-margin-after -webkit-margin-before -webkit-margin-end \
    -webkit-margin-start -webkit-padding-after -webkit-padding-before -webkit-padding-end \
    -webkit-padding-start -webkit-text-fill-color -webkit-text-stroke -webkit-text-stroke-color \
    -webkit-text-stroke-width";

/// What may follow `margin`, `padding`, `inset` and `border`.
const SIDES: [&str; 11] = [
    "",
    "-top",
    "-right",
    "-bottom",
    "-left",
    "-block",
    "-block-start",
    "-block-end",
    "-inline",
    "-inline-start",
    "-inline-end",
];

const GRID_PROPERTIES: &str = "grid grid-area grid-auto-columns grid-auto-rows grid-column \
    grid-column-end grid-column-start grid-row grid-row-end grid-row-start grid-template \
    grid-template-areas grid-template-columns grid-template-rows";

#[rustfmt::skip]
const POSITIONS: &[&str] = &[
    "static", "relative", "absolute", "sticky", "inherit", "initial", "revert", "unset",
];

const RESETS: &[&str] = &["initial", "revert", "unset"];

/// With `inherit`, a short rule could give any number of elements a long text.
#[rustfmt::skip]
const CONTENTS: &[&str] = &[
    "normal", "none", "open-quote", "close-quote", "no-open-quote", "no-close-quote", "initial",
    "revert", "unset",
];

/// Any other name could be a counter style of the page's.
#[rustfmt::skip]
const LIST_STYLES: &[&str] = &[
    "none", "inside", "outside", "inherit", "initial", "revert", "unset", "disc", "circle", "square",
    "decimal", "decimal-leading-zero", "disclosure-closed", "disclosure-open", "lower-alpha",
    "lower-greek", "lower-latin", "lower-roman", "upper-alpha", "upper-latin", "upper-roman",
    "arabic-indic", "armenian", "bengali", "cjk-decimal", "cjk-ideographic", "devanagari", "georgian",
    "hebrew", "hiragana", "hiragana-iroha", "japanese-formal", "japanese-informal", "katakana",
    "katakana-iroha", "korean-hangul-formal", "persian", "simp-chinese-formal",
    "simp-chinese-informal", "tamil", "thai", "trad-chinese-formal", "trad-chinese-informal",
    "cambodian", "cjk-earthly-branch", "cjk-heavenly-stem", "ethiopic-numeric", "gujarati", "gurmukhi",
    "kannada", "khmer", "korean-hanja-formal", "korean-hanja-informal", "lao", "lower-armenian",
    "malayalam", "mongolian", "myanmar", "oriya", "telugu", "tibetan", "upper-armenian",
];

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color", "color-mix",
    "light-dark", "calc", "-webkit-calc", "min", "max", "clamp", "round", "linear-gradient",
    "radial-gradient", "conic-gradient", "repeating-linear-gradient", "repeating-radial-gradient",
    "repeating-conic-gradient", "-webkit-linear-gradient", "-webkit-radial-gradient",
    "-webkit-gradient", "from", "to", "color-stop", "matrix", "matrix3d", "perspective", "rotate",
    "rotate3d", "rotatex", "rotatey", "rotatez", "scale", "scale3d", "scalex", "scaley", "skew",
    "skewx", "skewy", "translate", "translate3d", "translatex", "translatey", "translatez", "repeat",
    "minmax", "fit-content", "rect", "inset", "circle", "ellipse", "polygon", "xywh", "abs", "mod",
    "rem", "scalez", "-webkit-repeating-linear-gradient", "-webkit-repeating-radial-gradient",
];

static PROPERTIES: LazyLock<HashMap<String, ValueRule>> = LazyLock::new(|| {
    let image = |rule| ValueRule {
        allows_images: true,
        items_max: 8,
        ..rule
    };
    let one_of = |keywords, rule| ValueRule {
        keywords: Some(keywords),
        ..rule
    };
    let listed = [
        (PLAIN_PROPERTIES, PLAIN),
        (
            "background background-image border-image border-image-source",
            image(PLAIN),
        ),
        ("all", one_of(RESETS, LITERAL)),
        ("content", image(one_of(CONTENTS, LITERAL))),
        ("quotes", MARK),
        (
            "list-style list-style-image list-style-type",
            image(one_of(LIST_STYLES, MARK)),
        ),
        ("position", one_of(POSITIONS, LITERAL)),
        (
            "box-shadow",
            ValueRule {
                items_max: 8,
                pixels_max: Some(128.0),
                ..LITERAL
            },
        ),
        // It is inherited, so a blur would be made for every run of text, at any scale.
        (
            "text-shadow",
            ValueRule {
                items_max: 4,
                pixels_max: Some(16.0),
                allows_blur: false,
                ..LITERAL
            },
        ),
        // A number is a count of tracks, each of which takes memory.
        (
            GRID_PROPERTIES,
            ValueRule {
                number_max: 64.0,
                ..LITERAL
            },
        ),
    ];
    let mut properties = HashMap::default();
    for (names, rule) in listed {
        for name in names.split(' ') {
            properties.insert(name.to_owned(), rule);
            // Browsers still take many of these, and ignore the rest.
            if !name.starts_with('-') {
                properties.insert(format!("-webkit-{name}"), rule);
            }
        }
    }
    for side in SIDES {
        let boxes = ["margin", "padding", "inset"].map(|name| format!("{name}{side}"));
        let borders = ["", "-color", "-style", "-width"].map(|part| format!("border{side}{part}"));
        properties.extend(boxes.into_iter().chain(borders).map(|name| (name, PLAIN)));
    }
    properties
});

/// A browser knows these, and so keeps the other selectors of their list.
#[rustfmt::skip]
const DROPPED_PSEUDOS: &[&str] = &[
    ":autofill", ":default", ":defined", ":dir(", ":fullscreen", ":has(", ":host", ":host(",
    ":host-context(", ":in-range", ":indeterminate", ":invalid", ":lang(", ":modal", ":open",
    ":optional", ":out-of-range", ":placeholder-shown", ":popover-open", ":read-only", ":read-write",
    ":required", ":scope", ":state(", ":target", ":user-invalid", ":user-valid", ":valid", ":visited",
    ":-webkit-any(", ":-webkit-autofill", "::backdrop", "::cue", "::details-content",
    "::file-selector-button", "::grammar-error", "::highlight(", "::part(", "::placeholder",
    "::slotted(", "::spelling-error", "::target-text",
];

fn pseudo(name: &str) -> Pseudo {
    match name {
        ":active" | ":any-link" | ":checked" | ":disabled" | ":empty" | ":enabled"
        | ":first-child" | ":first-of-type" | ":focus" | ":focus-visible" | ":focus-within"
        | ":hover" | ":is(" | ":last-child" | ":last-of-type" | ":not(" | ":nth-child("
        | ":nth-last-child(" | ":nth-last-of-type(" | ":nth-of-type(" | ":only-child"
        | ":only-of-type" | ":root" | ":where(" | "::after" | "::before" | "::first-letter"
        | "::first-line" | "::marker" | "::selection" => Pseudo::Keep,
        // `:link` is the opposite of `:visited`.
        ":link" | ":-webkit-any-link" => Pseudo::Replace(":any-link"),
        ":after" => Pseudo::Replace("::after"),
        ":before" => Pseudo::Replace("::before"),
        ":first-letter" => Pseudo::Replace("::first-letter"),
        ":first-line" => Pseudo::Replace("::first-line"),
        _ if name.starts_with("::-webkit-") || DROPPED_PSEUDOS.contains(&name) => Pseudo::Drop,
        _ => Pseudo::Unknown,
    }
}
