//! Reads a body as something that a person typed, in which only some tags are markup.
//!
//! The result is source text again. A tag that is not allowed is text there, so no parser acts on it: an
//! escaped `<script>` starts no raw text, and an escaped `<td>` closes nothing. An `&` is text too, unless
//! it starts a whole character reference with its semicolon, so `?x=1&timestamp=2` gains no `×`.

use memchr::memchr;

use super::entities::character_reference;
use super::{Name, NameSet, Opening, RawName, Scanner, TextKind, escaped_text_end, tag};
use crate::budget::{Meter, Stop};

/// What becomes of a tag that is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Typing {
    /// It shows, and so does `<?php ?>` or a comment that has no end.
    Escape,
    /// As Bleach has it, which also writes `?` for a control character.
    Bleach { strips: bool, keeps_comments: bool },
    /// As Bleach's `linkify` has it: it shows, and comments stay as they are.
    Linkify,
}

/// Those that Bleach parts with a line break, when it strips them.
#[rustfmt::skip]
static BLOCKS: NameSet = NameSet::of(&[
    tag::address, tag::article, tag::aside, tag::blockquote, tag::dd, tag::details, tag::dialog, tag::div,
    tag::dl, tag::dt, tag::fieldset, tag::figcaption, tag::figure, tag::footer, tag::form, tag::h1, tag::h2, tag::h3,
    tag::h4, tag::h5, tag::h6, tag::header, tag::hgroup, tag::hr, tag::li, tag::main, tag::nav, tag::ol, tag::p,
    tag::pre, tag::section, tag::table, tag::ul,
]);
const WORK_PER_REFERENCE: usize = 96;

/// `is_allowed` is asked about each tag in turn. It gets a start tag with its attributes.
pub(crate) fn as_typed(
    input: &str,
    typing: Typing,
    meter: &Meter<'_>,
    mut is_allowed: impl FnMut(RawName<'_>, Option<&Scanner<'_>>) -> bool,
) -> Result<String, Stop> {
    meter.work_on_bytes(input.len())?;
    let is_bleach = matches!(typing, Typing::Bleach { .. });
    let mut source = Source {
        text: String::with_capacity(input.len() + input.len() / 4),
        decoded: String::new(),
        decodes: typing != Typing::Linkify,
        marks_controls: is_bleach
            && input
                .bytes()
                .fold(false, |any, byte| any | is_control(byte)),
        has_frame_ends: true,
        meter,
    };
    let (mut scanner, mut written, mut follows_tag) = (Scanner::new(input, meter), 0, false);
    while let Some((start, opening)) = scanner.next()? {
        let (name, is_start) = match opening {
            Opening::StartTag(name) => (name, true),
            Opening::EndTag(name) => (name, false),
            Opening::Declaration if typing == Typing::Escape => continue,
            Opening::Comment | Opening::Declaration => {
                let (text, has_end) = scanner.rest_of_comment();
                if has_end || typing != Typing::Escape {
                    source.add_text(&input[written..start])?;
                    source.add_comment(&input[start..scanner.at], text, typing);
                    written = scanner.at;
                }
                continue;
            }
            Opening::Nothing => continue,
        };
        // In `x <y <b>bold`, the second `<` shows that the first opens no tag.
        let after_name = &input[scanner.at..];
        if after_name.starts_with(' ') && after_name.trim_ascii_start().starts_with('<') {
            continue;
        }
        if scanner.rest_of_tag()?.is_none() {
            break;
        }
        if is_allowed(name, is_start.then_some(&scanner)) {
            source.add_text(&input[written..start])?;
            source.add_tag(&input[start..scanner.at], is_bleach)?;
            if is_start {
                source.add_raw_text(name, &mut scanner)?;
            }
            written = scanner.at;
        } else if let Typing::Bleach { strips: true, .. } = typing {
            source.add_text(&input[written..start])?;
            let is_block = || Name::known(name).is_some_and(|known| BLOCKS.contains(known));
            source
                .text
                .extend((follows_tag && is_start && is_block()).then_some('\n'));
            written = scanner.at;
        }
        follows_tag = true;
    }
    source.add_text(&input[written..])?;
    Ok(source.text)
}

struct Source<'a> {
    text: String,
    decoded: String,
    decodes: bool,
    marks_controls: bool,
    /// Until a search for `</iframe>` has come to the end of the input.
    has_frame_ends: bool,
    meter: &'a Meter<'a>,
}

impl Source<'_> {
    /// Writes it as the filter would, so that the parser can copy it in one piece.
    #[inline]
    fn add_text(&mut self, typed: &str) -> Result<(), Stop> {
        let mut rest = typed;
        let marked;
        if self.marks_controls {
            marked = typed.replace(|next| u8::try_from(next).is_ok_and(is_control), "?");
            rest = &marked;
        }
        while !rest.is_empty() {
            let (plain, others) = rest.split_at(escaped_text_end(rest.as_bytes()));
            self.text.push_str(plain);
            let (escaped, length) = match others.as_bytes() {
                [] => break,
                [b'<', ..] => ("&lt;", 1),
                [b'>', ..] => ("&gt;", 1),
                [b'&', ..] => match self.add_reference(others)? {
                    Some(length) => ("", length),
                    None => ("&amp;", 1),
                },
                [b'\0' | b'\r', ..] => (&others[..1], 1),
                _ => ("&nbsp;", '\u{a0}'.len_utf8()),
            };
            self.text.push_str(escaped);
            rest = &others[length..];
        }
        self.meter.check_output(self.text.len())
    }

    /// What follows the start tag of `name`, if that starts raw text.
    fn add_raw_text(&mut self, name: RawName<'_>, scanner: &mut Scanner<'_>) -> Result<(), Stop> {
        let start = scanner.at;
        let is_frame = self.decodes && name.is_named("iframe");
        let raw = if is_frame && !self.has_frame_ends {
            ""
        } else {
            scanner.raw_text(name)
        };
        if is_frame && (!self.has_frame_ends || scanner.is_at_end()) {
            // A frame with no end would swallow the rest.
            (self.has_frame_ends, scanner.at) = (false, start);
            self.text.push_str("</iframe>");
        } else if self.decodes && !name.is_named("style") {
            // Inside a formula, a parser would find tags in it.
            self.add_text(raw)?;
        } else {
            self.text.push_str(raw);
        }
        Ok(())
    }

    fn add_tag(&mut self, typed: &str, is_bleach: bool) -> Result<(), Stop> {
        let (visible, mut rest);
        rest = typed;
        // A browser takes `java\u{ad}script:` for a path. Bleach drops it, lest a later step tidy it.
        if is_bleach && !typed.is_ascii() {
            visible = typed.replace(
                [
                    '\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{feff}',
                ],
                "",
            );
            if visible.len() < typed.len() && visible.to_ascii_lowercase().contains("script:") {
                rest = &visible;
            }
        }
        while let Some(at) = memchr(b'&', rest.as_bytes()) {
            let escaped = if self.reference(&rest[at..])?.is_some() {
                "&"
            } else {
                "&amp;"
            };
            self.text.extend([&rest[..at], escaped]);
            rest = &rest[at + 1..];
        }
        self.text.push_str(rest);
        Ok(())
    }

    /// If a whole reference starts `typed`, writes it and returns its length.
    fn add_reference(&mut self, typed: &str) -> Result<Option<usize>, Stop> {
        let length = self.reference(typed)?;
        let is_plain =
            |next: char| next > ' ' && !matches!(next, '&' | '<' | '>' | '\u{a0}' | '\u{feff}');
        match length {
            Some(_) if self.decodes && self.decoded.starts_with(is_plain) => {
                self.text.push_str(&self.decoded);
            }
            Some(length) => self.text.push_str(&typed[..length]),
            None => {}
        }
        Ok(length)
    }

    /// The length of the reference that starts `typed`, if it has its semicolon.
    fn reference(&mut self, typed: &str) -> Result<Option<usize>, Stop> {
        self.meter.work(WORK_PER_REFERENCE)?;
        self.decoded.clear();
        let length = character_reference(typed, TextKind::Text, &mut self.decoded);
        Ok(length.filter(|&length| typed[..length].ends_with(';')))
    }

    fn add_comment(&mut self, whole: &str, text: &str, typing: Typing) {
        let is_doctype = whole
            .get(..9)
            .is_some_and(|it| it.eq_ignore_ascii_case("<!doctype"));
        if typing == Typing::Linkify && !is_doctype {
            self.text.extend(["<!--", text, "-->"]);
        } else if matches!(
            typing,
            Typing::Bleach {
                keeps_comments: true,
                ..
            }
        ) && !is_doctype
        {
            let escapes = [
                ('&', "&amp;"),
                ('<', "&lt;"),
                ('>', "&gt;"),
                ('"', "&quot;"),
                ('\'', "&#x27;"),
            ];
            let text = escapes.iter().fold(text.to_owned(), |text, (own, escape)| {
                text.replace(*own, escape)
            });
            self.text.extend(["<!--", &text, "-->"]);
        }
    }
}

/// It has no branch, so that a search for one becomes vector code.
#[expect(clippy::needless_bitwise_bool)]
fn is_control(byte: u8) -> bool {
    (byte.wrapping_sub(1) < 31) & (byte != b'\t') & (byte != b'\n') & (byte != b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    /// The parser that comes next is to see each as Bleach's `linkify` does, so nothing is decoded yet.
    #[test]
    fn for_linkify_references_comments_and_raw_text_stay_as_typed() {
        for (typed, expected) in [
            ("&copy; &copy", "&copy; &amp;copy"),
            ("<!--<a>--><?a><!DOCTYPE a>", "<!--<a>--><!--?a-->"),
            ("<iframe><a>", "<iframe><a>"),
            (
                "<script><!--<script></script><a>",
                "<script><!--<script></script><a>",
            ),
            ("<plaintext><a>", "<plaintext><a>"),
        ] {
            let meter = &Meter::new(&Budget::UNLIMITED, 0);
            let source = as_typed(typed, Typing::Linkify, meter, |name, _| !name.is_named("a"));
            assert_eq!(source.unwrap(), expected);
        }
    }

    #[test]
    fn raw_text_is_escaped_unless_it_is_a_sheet() {
        let meter = &Meter::new(&Budget::UNLIMITED, 0);
        let source = as_typed(
            "<title><a></title><style>a>b",
            Typing::Escape,
            meter,
            |_, _| true,
        );
        assert_eq!(source.unwrap(), "<title>&lt;a&gt;</title><style>a>b");
    }
}
