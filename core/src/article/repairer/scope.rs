//! What the open elements mean for the next one.

use crate::article::emphasis::Emphasis;
use crate::article::inline_style::WhiteSpace;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "independent facts about the open elements"
)]
pub(super) struct Scope {
    pub(super) region: Region,
    pub(super) own_text: OwnText,
    pub(super) white_space: WhiteSpace,
    /// What styles ask for, and what the tags that stay give already.
    pub(super) wanted: Emphasis,
    pub(super) given: Emphasis,
    /// Under `visibility: hidden`, which a child can undo.
    pub(super) is_invisible: bool,
    pub(super) in_flex_or_grid: bool,
    pub(super) in_code: bool,
    pub(super) in_pre: bool,
    pub(super) in_noscript: bool,
    pub(super) in_object: bool,
    /// Whether the innermost table is gone, without which a parser ignores its parts.
    pub(super) lacks_table: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Region {
    #[default]
    Html,
    Formula,
    /// In `mi` and its kin, where the parser would take a child for HTML. Only text stays.
    FormulaToken,
    /// In the spans in which KaTeX lays out a formula.
    Layout,
    /// In a script that holds a formula's source. Only that stays.
    Tex,
    /// In a `style` element, where the body goes into a box.
    Sheet,
    /// Not shown, but measured, since it may turn out to be the whole body.
    Hidden,
    Nowhere,
}

/// What becomes of the text directly inside the current element.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum OwnText {
    #[default]
    Shown,
    /// It is invisible or has no size. A child may have a size again, from a style sheet.
    Unseen,
    /// It may be [escaped](super::escaped) markup.
    Held,
}
