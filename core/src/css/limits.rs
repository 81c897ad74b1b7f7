//! The limits on styles that are written again. `docs/mail.md` lists them for users.

/// Functions and brackets within one another, in a value, a selector or a condition; and `@media`
/// within `@media`. Past it the declaration or the rule goes.
pub(super) const NESTING_MAX: usize = 8;
/// One value as written, without its URLs. Past it the declaration goes.
pub(super) const VALUE_MAX_BYTES: usize = 2048;
/// A custom property's value, which every use of it copies.
pub(super) const VARIABLE_MAX_BYTES: usize = 256;
/// One string in a value.
pub(super) const STRING_MAX_BYTES: usize = 128;
/// The simple selectors and combinators of one selector. Past it the rule goes.
pub(super) const SELECTOR_PARTS_MAX: u64 = 64;
/// One selector or condition as written.
pub(super) const SELECTOR_MAX_BYTES: usize = 4096;
/// Different attribute selectors, each of which is tried on every element. Further ones go.
pub(super) const ATTRIBUTE_TESTS_MAX: usize = 64;
/// The selector parts of all sheets together, which bounds their rules. Past it every sheet goes.
pub(super) const SHEET_PARTS_MAX: u64 = 65_536;
/// The steps that a browser may need to apply all sheets; see `work`. Past it every sheet goes.
pub(super) const WORK_MAX: u64 = 100_000_000;
/// The gradients and box shadows that the sheets apply, and those of the `style` attributes; see
/// `load`. Past it those of the sheets go, or the further ones of the attributes.
pub(super) const PAINT_MAX: u64 = 1024;
/// Different font names in the sheets, and in the attributes. A browser asks the system for each.
/// Past it every sheet goes, or each declaration of an attribute with a further name.
pub(super) const FONT_NAMES_MAX: usize = 256;
