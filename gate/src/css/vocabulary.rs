//! The CSS that a body may use.
//!
//! The lists hold what CSS offers to style and lay out a static document. They leave out whatever
//!
//! - names something that the page defines or shares: animations, counters, anchors, containers,
//!   layers, view transitions, `env()`;
//! - reads the page or the reader: `attr()`, `element()`, `backdrop-filter`, `:visited`, `:lang()`;
//! - acts outside the box: `position: fixed`, cursor images, scroll snapping;
//! - costs a browser without bound: filters, masks, blending, transitions, columns, `:has()`, `::first-line`,
//!   clip paths, text strokes, border images, conic gradients, and scaling and three dimensions, which multiply every
//!   other bound.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::limits::LENGTH_MAX;

/// What the name of every custom property in a box starts with, so that none is the page's.
pub const VARIABLE_PREFIX: &str = "--fumehood-";

/// What a property's value may hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Property {
    pub(super) takes_images: bool,
    /// `var()` can bring in any token, so it would get around the bounds below.
    pub(super) takes_variables: bool,
    /// So could a sum or a product.
    pub(super) takes_arithmetic: bool,
    pub(super) effect: Effect,
    /// The only keywords that may stand outside functions, if there is such a list.
    pub(super) keywords: Option<&'static str>,
    /// The largest magnitudes: with no unit, with `%`, and with any other.
    pub(super) number_max: f32,
    pub(super) percent_max: f32,
    pub(super) pixels_max: f32,
    /// The most items in a list with commas, and the most numbers in each.
    pub(super) items_max: usize,
    pub(super) numbers_max: usize,
    pub(super) string_max_bytes: usize,
    /// Of the whole value, without its URLs.
    pub(super) max_bytes: usize,
}

/// How a property can cost a browser more than applying it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    Font,
    /// As [`Font`](Self::Font), and it may multiply that of the parent.
    FontSize,
    /// Its text is shaped once for each element.
    Content,
    /// Its gradients and translucent colours are painted over what is below.
    Background,
    Shadow,
    /// A wide border or a large radius is painted slowly.
    Edge,
    /// The element is painted on its own, and then over what is below.
    Layer,
    /// The element may be laid out twice: with any value, with one in percent, or with some of `display`.
    Relayout,
    Height,
    Display,
    /// It sets every property, `display` among them.
    All,
}

impl Property {
    pub(super) const PLAIN: Self = Self {
        takes_images: false,
        takes_variables: true,
        takes_arithmetic: true,
        effect: Effect::None,
        keywords: None,
        number_max: f32::INFINITY,
        percent_max: LENGTH_MAX,
        pixels_max: LENGTH_MAX,
        items_max: 32,
        numbers_max: usize::MAX,
        string_max_bytes: 128,
        max_bytes: 2048,
    };

    /// A custom property, which a list of fonts may take in, and which every use copies.
    pub(super) const VARIABLE: Self = Self {
        effect: Effect::Font,
        max_bytes: 256,
        ..Self::PLAIN
    };
}

const PLAIN_PROPERTIES: &str = "\
    accent-color align-items align-self alignment-baseline appearance aspect-ratio \
    background-attachment background-origin background-position background-position-x \
    background-position-y background-repeat background-size baseline-shift baseline-source \
    border-collapse border-spacing bottom box-sizing break-after break-before \
    break-inside caption-side clear clip color color-scheme column-gap cursor direction \
    empty-cells flex flex-basis flex-direction flex-flow flex-grow flex-shrink flex-wrap float \
    font-feature-settings font-kerning font-optical-sizing font-style font-synthesis font-variant \
    font-variant-caps font-variant-east-asian font-variant-emoji font-variant-ligatures \
    font-variant-numeric font-variant-position forced-color-adjust gap grid-auto-flow \
    grid-column-gap grid-gap grid-row-gap hanging-punctuation hyphens image-orientation \
    image-rendering inline-size isolation justify-content justify-items justify-self left \
    letter-spacing line-break line-clamp line-height list-style-position max-inline-size max-width \
    min-inline-size min-width object-fit object-position order orphans outline-color \
    outline-offset outline-style overflow-wrap page-break-after page-break-before \
    page-break-inside paint-order place-items place-self pointer-events print-color-adjust right \
    row-gap ruby-align ruby-position scrollbar-color scrollbar-width tab-size table-layout \
    text-align text-align-last text-box text-box-edge text-box-trim text-combine-upright \
    text-decoration-color text-decoration-line text-decoration-skip-ink text-decoration-style \
    text-emphasis text-emphasis-color text-emphasis-position text-emphasis-style text-indent \
    text-justify text-orientation text-overflow text-rendering text-size-adjust text-transform \
    text-underline-offset text-underline-position text-wrap-mode top transform-origin unicode-bidi \
    user-select vertical-align visibility white-space white-space-collapse widows width word-break \
    word-spacing word-wrap z-index caret-color font-language-override font-synthesis-small-caps \
    font-synthesis-style font-synthesis-weight overflow-clip-margin text-autospace \
    text-spacing-trim -webkit-box-ordinal-group -webkit-logical-width -moz-osx-font-smoothing \
    -webkit-border-horizontal-spacing -webkit-border-vertical-spacing -webkit-box-align \
    -webkit-box-direction -webkit-box-flex -webkit-box-orient -webkit-box-pack \
    -webkit-font-smoothing -webkit-margin-after -webkit-margin-before -webkit-margin-end \
    -webkit-margin-start -webkit-padding-after -webkit-padding-before -webkit-padding-end \
    -webkit-padding-start -webkit-text-fill-color";

/// What may follow `margin`, `padding`, `inset` and `border`.
const SIDES: &str = " -top -right -bottom -left -block -block-start -block-end -inline \
    -inline-start -inline-end";

const GRID_PROPERTIES: &str = "grid grid-area grid-auto-columns grid-auto-rows grid-column \
    grid-column-end grid-column-start grid-row grid-row-end grid-row-start grid-template \
    grid-template-areas grid-template-columns grid-template-rows";

const EDGES: &str = "border-radius border-bottom-left-radius border-bottom-right-radius \
    border-top-left-radius border-top-right-radius border-end-end-radius border-end-start-radius \
    border-start-end-radius border-start-start-radius outline outline-width";

const POSITIONS: &str = "static relative absolute inherit initial revert unset";

/// With `contents`, the cells of many rows could be in one.
const DISPLAYS: &str = "none block inline inline-block flow-root list-item flex inline-flex grid \
    inline-grid table inline-table table-caption table-cell table-footer-group table-header-group \
    table-row table-row-group -webkit-box -webkit-flex initial revert unset";

/// With `inherit`, a short rule could give any number of elements a long text.
const CONTENTS: &str = "normal none initial revert unset";

/// Any other name could be a counter style of the page's.
const LIST_STYLES: &str = "\
    none inside outside inherit initial revert unset disc circle square decimal \
    decimal-leading-zero disclosure-closed disclosure-open lower-alpha lower-greek lower-latin \
    lower-roman upper-alpha upper-latin upper-roman arabic-indic armenian bengali cjk-decimal \
    cjk-ideographic devanagari georgian hebrew hiragana hiragana-iroha japanese-formal \
    japanese-informal katakana katakana-iroha korean-hangul-formal persian simp-chinese-formal \
    simp-chinese-informal tamil thai trad-chinese-formal trad-chinese-informal cambodian \
    cjk-earthly-branch cjk-heavenly-stem ethiopic-numeric gujarati gurmukhi kannada khmer \
    korean-hanja-formal korean-hanja-informal lao lower-armenian malayalam mongolian myanmar oriya \
    telugu tibetan upper-armenian";

pub(super) const COLOR_FUNCTIONS: &str = "\
    rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix light-dark";

pub(super) const FUNCTIONS: &str = "\
    calc -webkit-calc max clamp round linear-gradient radial-gradient \
    repeating-linear-gradient repeating-radial-gradient -webkit-linear-gradient -webkit-radial-gradient -webkit-gradient from to color-stop rotate \
    translate translatex translatey repeat minmax fit-content rect inset circle ellipse polygon \
    xywh abs mod rem -webkit-repeating-linear-gradient -webkit-repeating-radial-gradient blur \
    brightness contrast cubic-bezier drop-shadow grayscale hue-rotate invert opacity saturate \
    sepia steps";

/// With their colons, and with the bracket of a function.
const PSEUDOS: &str = "\
    :where( :not( :is( :active :any-link :checked :disabled :empty :enabled :first-child \
    :first-of-type :focus :focus-visible :focus-within :hover :last-child :last-of-type :nth-child( \
    :nth-last-child( :nth-last-of-type( :nth-of-type( :only-child :only-of-type ::after \
    ::before ::first-letter ::marker ::selection";

#[rustfmt::skip]
static PROPERTIES: LazyLock<HashMap<String, Property>> = LazyLock::new(|| {
    let plain = Property::PLAIN;
    let literal = Property { takes_variables: false, ..plain };
    let with = |effect, rest| Property { effect, ..rest };
    let one_of = |keywords| Property { keywords: Some(keywords), ..literal };
    let with_images = |rest| Property { takes_images: true, items_max: 8, ..rest };
    // A list marker or a quotation mark is inherited, and laid out once for each element.
    let mark = |rest| Property { string_max_bytes: 16, ..rest };
    let up_to = |pixels_max| Property { takes_arithmetic: false, number_max: pixels_max, pixels_max, ..literal };
    let listed = [
        (PLAIN_PROPERTIES, plain),
        ("font-family font-stretch font-variation-settings font-weight font-width", with(Effect::Font, plain)),
        ("font font-size", Property { percent_max: 1200.0, number_max: 1000.0, ..with(Effect::FontSize, up_to(200.0)) }),
        ("background background-image", with_images(with(Effect::Background, plain))),
        ("background-color", with(Effect::Background, plain)),
        ("background-clip opacity rotate transform translate", with(Effect::Layer, plain)),
        (EDGES, with(Effect::Edge, plain)),
        ("text-decoration text-decoration-thickness", Property { percent_max: 50.0, ..up_to(16.0) }),
        (
            "align-content overflow overflow-block overflow-inline overflow-x overflow-y place-content writing-mode",
            with(Effect::Relayout, plain),
        ),
        ("block-size height max-block-size max-height min-block-size min-height", with(Effect::Height, plain)),
        ("display", with(Effect::Display, one_of(DISPLAYS))),
        ("all", with(Effect::All, one_of("initial revert revert-layer unset"))),
        ("content", with_images(with(Effect::Content, one_of(CONTENTS)))),
        ("quotes", mark(literal)),
        ("list-style list-style-image list-style-type", with_images(mark(one_of(LIST_STYLES)))),
        ("position", one_of(POSITIONS)),
        ("box-shadow", Property { effect: Effect::Shadow, items_max: 8, ..up_to(50.0) }),
        // It is inherited, so a blur, which is its third number, would be made for every run of text.
        ("text-shadow", Property { items_max: 1, numbers_max: 2, ..up_to(16.0) }),
        // A number is a count of tracks, each of which takes memory.
        (GRID_PROPERTIES, Property { number_max: 24.0, max_bytes: 128, ..literal }),
        // Balancing lays a block out many times, and each block inside it as often again.
        ("text-wrap text-wrap-style", one_of("auto initial nowrap wrap")),
        // Layers in three dimensions are cut along every other that they cross.
        ("transform-style", one_of("flat")),
        // It would multiply every other bound.
        ("zoom", Property { keywords: Some("normal"), percent_max: 100.0, ..up_to(1.0) }),
    ];
    let mut properties = HashMap::default();
    for (names, property) in listed {
        properties.extend(names.split(' ').map(|name| (name.to_owned(), property)));
    }
    for side in SIDES.split(' ') {
        let others = ["margin{}", "inset{}", "border{}-color", "border{}-style"];
        properties.extend(others.map(|name| (name.replace("{}", side), plain)));
        // That of an inline element is painted over other lines.
        properties.insert(format!("padding{side}"), Property { percent_max: 100.0, ..up_to(200.0) });
        properties.extend(["", "-width"].map(|part| (format!("border{side}{part}"), with(Effect::Edge, plain))));
    }
    properties
});

pub(super) fn property(name: &str) -> Option<&'static Property> {
    // Browsers still take many with this prefix, and ignore the rest.
    (PROPERTIES.get(name)).or_else(|| PROPERTIES.get(name.strip_prefix("-webkit-")?))
}

/// Whether the property `name` can have an image in a mail box.
pub fn takes_images(name: &str) -> bool {
    property(name).is_some_and(|known| known.takes_images)
}

/// Whether `word` is among the words of `list`, in any case.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    let mut words = list.as_bytes().split(|&byte| byte == b' ');
    words.any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a selector can have `name`, which is such as `:hover`, `::before` or `:not(`.
pub fn is_pseudo(name: &str) -> bool {
    is_listed(PSEUDOS, name)
}
