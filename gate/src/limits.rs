//! The limits that keep a page quick to show. Each is well above what honest content uses, and below
//! what the `pages` benchmark finds costly in a browser.

/// Open elements. Browsers flatten what is deeper than 512, and the page around needs some of those.
pub const DEPTH_MAX: usize = 480;
/// Open inline elements, each of which has a box on every line inside it.
pub const INLINE_DEPTH_MAX: usize = 24;
/// Open tables.
pub const TABLE_DEPTH_MAX: usize = 100;
/// Open elements that enlarge their content, since their effects multiply. An `h1` counts twice.
pub const ENLARGING_DEPTH_MAX: usize = 3;
/// Open elements of a formula.
pub const FORMULA_DEPTH_MAX: usize = 40;
/// Open elements that a browser may lay out twice, and all inside them as often again: those with a
/// height in percent, those that clip or scroll, and their like. A sheet has as many again.
pub const RELAYOUT_DEPTH_MAX: usize = 4;

/// Columns times rows, over all tables, beside those that [`SLOTS_PER_CELL`] adds.
pub const SLOTS_MAX: usize = 500_000;
/// What each cell adds to that, so that a table with few gaps can have any size.
pub const SLOTS_PER_CELL: usize = 4;
/// The last column that a cell can reach by a span.
pub const SPANNED_COLUMNS_MAX: usize = 1024;
/// Elements that a style makes a part of a table, whose slots cannot be counted.
pub const STYLED_TABLE_PARTS_MAX: u64 = 256;

/// Formatting elements such as `b`, beside one for every three bytes of input. Only the copies that a
/// parser makes of them can come to more.
pub const COPIES_MAX: usize = 4096;
/// `audio`, `video` and `iframe` elements.
pub const PLAYERS_MAX: usize = 128;
/// `q` elements, and the items of lists that are `reversed`. Each has a browser look at all the others.
pub const NUMBERED_MAX: usize = 2000;
/// One length in an attribute or a style, in pixels.
pub const LENGTH_MAX: f32 = 100_000.0;
/// The same for an attribute that gives a border or a gap, and for any in a formula, where a bracket
/// is built of pieces up to that height.
pub const SPACING_MAX: f32 = 500.0;
/// The heights that attributes state and the widths of images and players, in sum, in pixels.
pub const HEIGHTS_MAX: usize = 1_000_000;

/// The elements of all figures in SVG.
pub const SHAPES_MAX: usize = 60_000;
/// What a reference to a shape, a gradient or a clip counts as among those.
pub const SHAPES_PER_REFERENCE: usize = 4;
/// The markup of what such a reference can stand for.
pub const TARGET_BYTES_MAX: usize = 2048;

/// Letters with no space among them, in a script that is shaped. A longer run may gain a space.
pub const RUN_BYTES: usize = 1024;

/// Functions and brackets within one another, and `@media` within `@media`.
pub const CSS_DEPTH_MAX: usize = 8;
/// The simple selectors and combinators of one selector.
pub const SELECTOR_PARTS_MAX: u64 = 64;
/// The same in a whole sheet, which bounds its rules.
pub const SHEET_PARTS_MAX: u64 = 65_536;
/// The steps that a browser may need to apply a sheet, of about 3 nanoseconds each.
pub const SHEET_STEPS_MAX: u64 = 480_000_000;
/// Layers to paint over others. A translucent colour, a linear gradient, a transform, a wide border or
/// a large radius counts 2, an image 4, and another gradient or a shadow 8 or more.
pub const PAINT_MAX: u64 = 1024;
/// Different names, sizes and weights of fonts. A browser asks the system for each.
pub const FONTS_MAX: usize = 256;
