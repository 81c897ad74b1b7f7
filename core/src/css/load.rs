//! What declarations cost a browser after it has applied them: fonts to find, and layers to paint.
//!
//! This reads declarations as [`StyleWriter`](super::StyleWriter) has written them.

use foldhash::HashSet;
use memchr::memchr_iter;
use wide::u8x16;

use super::limits::{FONT_NAMES_MAX, PAINT_MAX, VALUE_MAX_BYTES};
use crate::html::search::{Class, find};

/// A shadow, or a gradient that is not linear, costs about this many linear gradients.
const HEAVY_LAYER: u64 = 8;

/// The bytes that tell where a written declaration ends.
struct Punctuation;

impl Class for Punctuation {
    #[inline]
    fn contains(byte: u8) -> bool {
        matches!(byte, b';' | b'"' | b'\\')
    }

    #[inline]
    fn lanes(bytes: u8x16) -> u8x16 {
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        is(b';') | is(b'"') | is(b'\\')
    }
}

/// Each of the written `declarations`, without its semicolon.
#[inline]
pub(super) fn each(declarations: &str) -> impl Iterator<Item = &str> {
    let mut rest = declarations;
    std::iter::from_fn(move || {
        let (mut at, mut is_in_string) = (0, false);
        loop {
            at = find::<Punctuation>(rest, at.min(rest.len()));
            match rest.as_bytes().get(at) {
                None => return Some(std::mem::take(&mut rest)).filter(|last| !last.is_empty()),
                Some(b'\\') => at += 1,
                Some(b'"') => is_in_string = !is_in_string,
                Some(_) if is_in_string => {}
                Some(_) => {
                    let declaration = &rest[..at];
                    rest = &rest[at + 1..];
                    return Some(declaration);
                }
            }
            at += 1;
        }
    })
}

fn without_vendor(declaration: &str) -> &str {
    declaration.strip_prefix("-webkit-").unwrap_or(declaration)
}

/// The cost of painting one element with `declaration`, in linear gradients.
#[inline]
pub(super) fn paint(declaration: &str) -> u64 {
    let declaration = without_vendor(declaration);
    if let Some(value) = declaration.strip_prefix("box-shadow:") {
        return HEAVY_LAYER * u64::from(!value.starts_with("none")) * items(value);
    }
    let has_layers = ["background:", "background-image:", "border-image"]
        .iter()
        .any(|start| declaration.starts_with(start));
    let is_inherit = |word: &[u8]| word.eq_ignore_ascii_case(b"inherit");
    // The parent's gradients are painted once more.
    let inherits = has_layers && declaration.as_bytes().windows(7).any(is_inherit);
    HEAVY_LAYER * u64::from(inherits) + gradients(declaration)
}

fn items(value: &str) -> u64 {
    let mut depth = 0;
    let commas = value.bytes().filter(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b',' && depth == 0
    });
    1 + commas.count() as u64
}

fn gradients(declaration: &str) -> u64 {
    // Most declarations are too short to have one.
    if declaration.len() < "content:conic-gradient()".len() {
        return 0;
    }
    memchr_iter(b'(', declaration.as_bytes())
        .filter_map(|at| declaration[..at].strip_suffix("gradient"))
        .map(|kind| {
            if kind.ends_with("linear-") {
                1
            } else {
                HEAVY_LAYER
            }
        })
        .sum()
}

/// About how much text `declaration` generates in a pseudo-element.
#[inline]
pub(super) fn content_bytes(declaration: &str) -> u64 {
    let value = without_vendor(declaration).strip_prefix("content:");
    value.map_or(0, |value| value.len().min(VALUE_MAX_BYTES) as u64)
}

/// What `declaration` may have a browser take for a list of fonts.
#[inline]
fn fonts(declaration: &str) -> Option<&str> {
    if declaration.starts_with("--") {
        // A colon in the name has a backslash before it, and then it is not where the value starts.
        let (name, value) = declaration.split_once(':')?;
        let is_numeric = value.starts_with(|first: char| first == '#' || first.is_ascii_digit())
            && !value.contains([',', ' ']);
        return (!is_numeric || name.ends_with('\\')).then_some(value);
    }
    let rest = without_vendor(declaration).strip_prefix("font")?;
    rest.strip_prefix("-family:").or(rest.strip_prefix(':'))
}

#[derive(Debug, Default)]
pub(crate) struct Load {
    paint: u64,
    font_names: HashSet<String>,
    /// Mail repeats one list of fonts hundreds of times.
    last_fonts: String,
}

impl Load {
    /// Counts a `style` attribute. If some of it is past a limit, gives the rest.
    pub(crate) fn trim_style(&mut self, style: &str) -> Option<String> {
        let mut declarations = each(style);
        let within = declarations.position(|one| !self.admit(one))?;
        let later = declarations.filter(|one| self.admit(one));
        let kept: Vec<_> = each(style).take(within).chain(later).collect();
        Some(kept.join(";"))
    }

    #[inline]
    fn admit(&mut self, declaration: &str) -> bool {
        let paint = paint(declaration);
        self.paint += paint;
        (paint == 0 || self.paint <= PAINT_MAX) && self.admit_fonts_in(declaration)
    }

    /// Counts the fonts of one declaration, and tells whether they are within the limit.
    #[inline]
    pub(super) fn admit_fonts_in(&mut self, declaration: &str) -> bool {
        fonts(declaration).is_none_or(|list| self.admit_fonts(list))
    }

    /// The same for a list of fonts with commas.
    pub(crate) fn admit_fonts(&mut self, list: &str) -> bool {
        if list == self.last_fonts {
            return true;
        }
        for name in list.split(',') {
            if !self.font_names.contains(name) {
                if self.font_names.len() == FONT_NAMES_MAX {
                    return false;
                }
                self.font_names.insert(name.to_owned());
            }
        }
        list.clone_into(&mut self.last_fonts);
        true
    }
}
