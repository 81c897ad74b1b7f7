//! A formula as KaTeX lays it out, in spans. It is read whole, as a figure is.
//!
//! Its offsets could put it anywhere. So all of them are inside boxes that clip, and the tags of those boxes and
//! of what is around them are fixed.

use super::{Body, Check, Kind, Role, Style, is_length, is_listed, is_plain, require};

/// The outermost tag of a formula in a line of text.
pub const ROOT: &str = r#"span class="katex-html" aria-hidden="true""#;
/// That of one on a line of its own. It also confines the height of a box at the margin.
pub const BLOCK: &str = r#"span class="katex-html" aria-hidden="true" style="display:block;position:relative;clip-path:inset(-1em -999em)""#;
/// Directly inside those, a part of a line. A browser shows no `rp` unless KaTeX's sheet gives it a `display`, and
/// a parser moves one only if its parent is no `span`.
pub const PART: &str = r#"rp class="mspace""#;
/// The same for a line break.
pub const BREAK: &str = r#"rp class="katex-newline newline""#;
/// The same for an equation's number.
pub const NUMBER: &str = r#"rp class="mspace" style="vertical-align:top""#;
/// Directly inside those, a box in the line.
pub const BOX: &str = r#"span style="clip-path:inset(-1em);position:relative;display:inline-block;white-space:nowrap;width:min-content""#;
/// A box between two lines.
pub const GAP: &str = r#"span style="clip-path:inset(0);position:relative;display:block""#;
/// A box at the right margin.
pub const RIGHT: &str = r#"span style="clip-path:inset(-1em);position:absolute;right:0;max-width:100%;white-space:nowrap""#;
/// A box at the left margin.
pub const LEFT: &str = r#"span style="clip-path:inset(-1em);position:absolute;left:0;max-width:100%;white-space:nowrap""#;
/// The properties that take lengths.
pub const LENGTHS: &str = "border-bottom-width border-right-width border-top-width border-width bottom height left \
    margin margin-left margin-right min-width padding-left top vertical-align width";
/// Those that take a colour or a kind of line.
pub const LOOKS: &str = "background-color border-color border-right-style border-style color";
/// The other declarations.
pub const FIXED: &str = "display:block;position:relative;text-shadow:0.02em 0.01em 0.04px";

/// The start tags that a formula may have at its first three depths.
type Frame = [&'static [&'static str]; 3];

const IN_TEXT: Frame = [&[ROOT], &[PART, BREAK], &[BOX, GAP]];
const APART: Frame = [&[BLOCK], &[PART, BREAK, NUMBER], &[BOX, GAP, RIGHT, LEFT]];

/// `None` if `markup` is no formula.
pub(crate) fn frame(markup: &str) -> Option<Frame> {
    ([IN_TEXT, APART].into_iter()).find(|own| markup.starts_with(&format!("<{}>", own[0][0])))
}

/// For a `span` inside a box. No value has a comment or a brace, with which a browser would read it otherwise.
pub(crate) fn check_style(style: &str, body: &mut Body<'_>) -> Check {
    let is_signed = |word: &str| is_length(word.trim_start_matches('-'));
    let is_offset = |name, value: &str| is_listed(LENGTHS, name) && value.split(' ').all(is_signed);
    let is_odd = |it: char| !it.is_ascii_alphanumeric() && !" #(),.".contains(it);
    let is_look = |value: &str| is_plain(value) && !value.contains(is_odd);
    (style.split(';')).try_for_each(|own| match own.split_once(':').ok_or(Style)? {
        (name, it) if is_listed(LOOKS, name) => require(is_look(it), Style),
        (name, it) if is_offset(name, it) => body.check(Role::Plain, Kind::Width, it),
        _ => require(FIXED.split(';').any(|fixed| fixed == own), Style),
    })
}
