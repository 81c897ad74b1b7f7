//! [`srcset`], as ammonia parses it. A URL may hold commas; only white space or a trailing comma ends it.
//!
//! [`srcset`]: https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute

use std::fmt::Write;

use crate::html::search::{Blank, find};

/// A density is written out in full, so `1e300x` would take 300 bytes.
const USEFUL_DENSITIES: std::ops::RangeInclusive<f64> = 0.001..=1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Candidate<'a> {
    pub(crate) url: &'a str,
    descriptors: &'a str,
    size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Unstated,
    Width(u64),
    Density(f64),
}

/// The candidates whose descriptors are valid to ammonia.
pub(crate) fn parse(value: &str) -> impl Iterator<Item = Candidate<'_>> {
    split(value).filter_map(|(url, descriptors)| {
        Some(Candidate {
            url,
            descriptors,
            size: size(descriptors)?,
        })
    })
}

/// Whether `set` is up to `count_max` useful candidates as [`Candidate::append_with_url`] writes them,
/// each with a URL that `is_final`. For a rare spelling the answer is always no.
pub(crate) fn is_as_written(
    mut set: &str,
    count_max: usize,
    is_final: impl Fn(&str) -> bool,
) -> bool {
    for _ in 0..count_max {
        let (url, rest) = set.split_at(find::<Blank>(set, 0));
        if url.is_empty() || url.starts_with(',') || url.ends_with(',') || !is_final(url) {
            return false;
        }
        match *after_usual_size(rest.as_bytes()) {
            [] => return true,
            [b',', b' ', ref next @ ..] => set = &set[set.len() - next.len()..],
            _ => return false,
        }
    }
    false
}

/// What follows ` 640w`, ` 2x`, ` 1.5x` or their like, or else all of `text`.
fn after_usual_size(text: &[u8]) -> &[u8] {
    let [b' ', b'1'..=b'9', rest @ ..] = text else {
        return text;
    };
    let digits = rest.iter().take(8).take_while(|byte| byte.is_ascii_digit());
    match (rest, &rest[digits.count()..]) {
        ([b'x', after @ ..] | [b'.', b'1'..=b'9', b'x', after @ ..], _)
        | (_, [b'w', after @ ..]) => after,
        _ => text,
    }
}

/// The URL and the descriptors of each candidate, valid or not.
fn split(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|next: char| next == ',' || next.is_ascii_whitespace());
        let url = Some(&rest[..word_end(rest)]).filter(|url| !url.is_empty())?;
        rest = &rest[url.len()..];
        if url.ends_with(',') {
            return Some((url.trim_end_matches(','), ""));
        }
        let mut in_parentheses = false;
        let end = rest.find(|next| {
            in_parentheses = next == '(' || (in_parentheses && next != ')');
            next == ',' && !in_parentheses
        });
        let descriptors;
        (descriptors, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some((url, descriptors))
    })
}

fn word_end(text: &str) -> usize {
    let mut end = find::<Blank>(text, 0);
    while text
        .as_bytes()
        .get(end)
        .is_some_and(|byte| !byte.is_ascii_whitespace())
    {
        end = find::<Blank>(text, end + 1);
    }
    end
}

fn size(descriptors: &str) -> Option<Size> {
    let count = |descriptor: &str, unit: char| {
        let count = descriptor.strip_suffix(unit)?.parse::<u64>().ok();
        count.filter(|&count| count > 0)
    };
    let mut descriptors = descriptors.split_ascii_whitespace();
    match (descriptors.next(), descriptors.next(), descriptors.next()) {
        (None, ..) => Some(Size::Unstated),
        (Some(only), None, _) => count(only, 'w').map(Size::Width).or_else(|| density(only)),
        // A height is valid beside a width, and means nothing.
        (Some(first), Some(second), None) => [(first, second), (second, first)]
            .into_iter()
            .find_map(|(width, height)| count(height, 'h').and(count(width, 'w')))
            .map(Size::Width),
        _ => None,
    }
}

fn density(descriptor: &str) -> Option<Size> {
    let density: f64 = descriptor.strip_suffix('x')?.parse().ok()?;
    (density >= 0.0 || density.is_nan()).then_some(Size::Density(density))
}

impl Candidate<'_> {
    /// Whether a browser would use it. ammonia reads numbers as Rust does, and so also `+1`, `1.` and
    /// `inf`.
    pub(crate) fn is_useful(&self) -> bool {
        let mut descriptors = self.descriptors.split_ascii_whitespace();
        let is_standard = descriptors.all(|descriptor| {
            let fraction = descriptor.split_once('.').map(|(_, fraction)| fraction);
            !descriptor.starts_with('+')
                && fraction
                    .is_none_or(|digits| digits.starts_with(|next: char| next.is_ascii_digit()))
        });
        is_standard
            && !matches!(self.size, Size::Density(density) if !USEFUL_DENSITIES.contains(&density))
    }

    /// Appends this candidate to `set` with `url` for its URL, in the spelling that ammonia leaves
    /// as it is.
    pub(crate) fn append_with_url(&self, url: &str, set: &mut String) {
        if !set.is_empty() {
            set.push_str(", ");
        }
        append_url(url, set);
        self.append_size(set);
    }

    /// Appends the descriptor, with a space before it.
    pub(crate) fn append_size(&self, set: &mut String) {
        _ = match self.size {
            Size::Unstated => Ok(()),
            Size::Width(width) => write!(set, " {width}w"),
            Size::Density(density) => write!(set, " {density}x"),
        };
    }
}

/// Appends `url` with what would end it early encoded.
pub(crate) fn append_url(url: &str, set: &mut String) {
    let has_space = find::<Blank>(url, 0) < url.len();
    if !(has_space || url.starts_with(',') || url.ends_with(',')) {
        return set.push_str(url);
    }
    for (at, character) in url.char_indices() {
        let is_edge_comma = character == ',' && (at == 0 || at == url.len() - 1);
        if is_edge_comma || character.is_ascii_whitespace() {
            _ = write!(set, "%{:02X}", u32::from(character));
        } else {
            set.push(character);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelled(value: &str) -> String {
        let mut set = String::new();
        parse(value)
            .filter(Candidate::is_useful)
            .for_each(|candidate| candidate.append_with_url(candidate.url, &mut set));
        set
    }

    #[test]
    fn valid_candidates_stay_and_invalid_ones_go() {
        for (value, expected) in [
            ("a 1w,b 2w", "a 1w, b 2w"),
            (" ,a,b 1.50x ,\n c,, d", "a,b 1.5x, c, d"),
            (
                "a 10w 5h, b 5h 10w, c .5x, d 1e1x",
                "a 10w, b 10w, c 0.5x, d 10x",
            ),
            (
                "a 0w, b +1w, c 1.x, d -1x, e 5h, f 1w 1x, g 1w 1h 1h, h infx, i +1x, j",
                "j",
            ),
            ("a (1x, b) , c 2x", "c 2x"),
        ] {
            assert_eq!(respelled(value), expected);
        }
    }

    #[test]
    fn a_set_is_as_written_only_if_respelling_leaves_it() {
        #[rustfmt::skip]
        let pieces = [
            "", "a", ",", ", ", ", b", " ", "\n", " 1", " 0", "0", "999999999", ".5", ".0", "w", "x", "(",
        ];
        let mut count = 0;
        for order in 0..pieces.len().pow(4) {
            let piece = |place| pieces[order / pieces.len().pow(place) % pieces.len()];
            let set = format!("a{}", [0, 1, 2, 3].map(piece).concat());
            if is_as_written(&set, 8, |_| true) {
                assert_eq!(respelled(&set), set);
                count += 1;
            }
        }
        assert!(count > 1000, "{count}");
        assert!(is_as_written("a 640w, b 1.5x", 2, |_| true));
        assert!(!is_as_written("a 640w, b 1.5x", 1, |_| true));
        assert!(!is_as_written("a 640w, b 1.5x", 2, |url| url == "a"));
    }

    #[test]
    fn a_url_cannot_split_into_two_candidates() {
        let mut set = String::new();
        parse("a 2x").for_each(|candidate| candidate.append_with_url(",a 1x, b,", &mut set));
        assert_eq!(set, "%2Ca%201x,%20b%2C 2x");
    }
}
