//! The usual list of selectors, whose tokens need no tokenizer.
//!
//! It is made of tags, classes, ids and combinators, with no escape or comment. Anything else is left to
//! [`selector`](super::selector), and a test holds the two to the same sheet.

use fumehood_gate::limits::SELECTOR_PARTS_MAX;

use super::escape::plain_identifier;
use super::selector::{SELECTOR_MAX_BYTES, prefix_for, push_tag};
use super::sheet::SELECTOR_END;
use crate::html::search::{NotSpace, find};

/// Appends the selectors that start `text`, and gives the number of their parts and the text after their `{`.
/// `None` if they are not plain or have more than `spare_parts`, and then `out` may have gained some.
///
/// The `prefix` has to be a [`plain_identifier`].
pub(super) fn write_selectors<'t>(
    mut text: &'t str,
    prefix: &str,
    spare_parts: u64,
    out: &mut String,
) -> Option<(u64, &'t str)> {
    let mut parts = 0;
    loop {
        let start = out.len();
        let (own_parts, rest) = write_selector(text, prefix, out)?;
        parts += own_parts;
        if parts > spare_parts || out.len() - start > SELECTOR_MAX_BYTES {
            return None;
        }
        out.push(SELECTOR_END);
        match rest.strip_prefix(',') {
            Some(next) => text = next,
            None => return Some((parts, rest.strip_prefix('{')?)),
        }
    }
}

/// Gives the number of its parts, and the text from the comma or `{` after it on.
fn write_selector<'t>(mut text: &'t str, prefix: &str, out: &mut String) -> Option<(u64, &'t str)> {
    let mut parts = 0;
    loop {
        text = skip_spaces(text);
        let (mut rest, tag) = (text, plain_identifier(text));
        if !tag.is_empty() {
            push_tag(out, tag);
            (parts, rest) = (parts + 1, &rest[tag.len()..]);
        }
        while let [sign @ (b'.' | b'#'), ..] = *rest.as_bytes()
            && parts <= SELECTOR_PARTS_MAX
        {
            let name = Some(plain_identifier(&rest[1..])).filter(|name| !name.is_empty())?;
            out.push(sign.into());
            out.push_str(prefix_for(prefix, name, sign == b'#'));
            out.push_str(name);
            (parts, rest) = (parts + 1, &rest[1 + name.len()..]);
        }
        if rest.len() == text.len() || parts > SELECTOR_PARTS_MAX {
            return None;
        }
        text = skip_spaces(rest);
        match *text.as_bytes() {
            [b',' | b'{', ..] => return Some((parts, text)),
            [sign @ (b'>' | b'+' | b'~'), ..] => {
                out.push(sign.into());
                text = &text[1..];
            }
            // What follows with no space starts no part, and so fails in the next round.
            _ => out.push(' '),
        }
        parts += 1;
    }
}

fn skip_spaces(text: &str) -> &str {
    &text[find::<NotSpace>(text, 0)..]
}

#[cfg(test)]
mod tests {
    use super::super::{Sheet, StyleWriter, UrlAnswer};
    use super::*;

    /// A comment is not plain.
    fn assert_equals_the_tokenizer(selectors: &str) {
        let [plain, expected] = ["", "/**/"].map(|end| {
            let mut style = StyleWriter {
                check_url: &mut |_| UrlAnswer::Drop,
            };
            let (mut sheet, text) = (Sheet::default(), format!("{selectors}{end}{{top:0}}"));
            sheet.add(&text, "", "m-", &mut style);
            format!("{sheet:?}")
        });
        assert_eq!(plain, expected, "{selectors:?}");
    }

    #[test]
    fn the_usual_selectors_are_plain() {
        let mut out = String::new();
        let read = write_selectors("\n BODY  .a_1#m-b > td ,#c{x", "m-", 7, &mut out);
        assert_eq!(read, Some((7, "x")));
        assert_eq!(out, "fumehood-body .m-a_1#m-b>td\0#m-c\0");
        assert_eq!(write_selectors("a,b{", "m-", 1, &mut out), None);
    }

    #[test]
    fn every_short_list_equals_the_tokenizers() {
        let pieces = [
            "", "U", "html", "m-", "1", ".", "#", " ", ",", ">", "+", "~", "(", "é",
        ];
        for number in 0..pieces.len().pow(4) {
            let place = |place| pieces[number / pieces.len().pow(place) % pieces.len()];
            let list = [0, 1, 2, 3].map(place).concat();
            assert_equals_the_tokenizer(&list);
            assert_equals_the_tokenizer(&format!("a{list}b"));
        }
    }

    #[test]
    fn the_limits_are_the_tokenizers() {
        for count in 30..70 {
            assert_equals_the_tokenizer(&".a".repeat(count));
            assert_equals_the_tokenizer(&"a ".repeat(count));
            let name = "a".repeat(SELECTOR_MAX_BYTES + count - 50);
            assert_equals_the_tokenizer(&format!("b,.{name}"));
        }
    }
}
