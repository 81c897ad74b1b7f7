//! Puts a cap on a font size that grows with its parent's, since such sizes compound without end.

use fumehood_gate::css::{FONT_SIZE_CAP, enlarges};

/// Quickly, whether [`cap`] could change a plain `value`. The usual size is some pixels.
#[inline]
pub(super) fn may_need_cap(property: &str, value: &str) -> bool {
    let is_whole = |number: &str| number.bytes().all(|byte| byte.is_ascii_digit());
    has_size(property) && !value.strip_suffix("px").is_some_and(is_whole)
}

fn has_size(property: &str) -> bool {
    matches!(property, "font" | "font-size")
}

/// Respells the size in the value of `property`, which `out` has from `start` on.
#[inline]
pub(crate) fn cap(property: &str, out: &mut String, start: usize) {
    if !has_size(property) {
        return;
    }
    // A stored body has its cap already, but the gate admits it only with no space after the comma.
    let (comma, limit) = FONT_SIZE_CAP.split_at(1);
    if let Some((before, _)) = out[start..].split_once(limit)
        && before
            .strip_suffix(' ')
            .is_some_and(|it| it.ends_with(comma))
    {
        out.remove(start + before.len() - 1);
    }
    let (mut at, is_digit) = (start, |next: char| next.is_ascii_digit());
    // A line's height or a font's name comes after the size.
    for token in out[start..].split(' ') {
        let (digits, unit) = token.split_at(token.rfind(is_digit).map_or(0, |at| at + 1));
        let size = match digits.parse() {
            _ if token.starts_with(['/', '"']) => return,
            Ok(number) if enlarges(number, unit) => token,
            _ if token.eq_ignore_ascii_case("larger") => "120%",
            _ => {
                at += token.len() + 1;
                continue;
            }
        };
        let (place, capped) = (at..at + token.len(), ["min(", size, FONT_SIZE_CAP].concat());
        return out.replace_range(place, &capped);
    }
}
