//! Reads a body as something that a person typed, in which only some tags are markup.
//!
//! The result is source text again. A tag that is not allowed is text there, so no parser acts on it: an
//! escaped `<script>` starts no raw text, and an escaped `<td>` closes nothing. An `&` is text too, unless
//! it starts a whole character reference with its semicolon, so `?x=1&timestamp=2` gains no `×`.

use memchr::{memchr, memchr3};

use super::entities::character_reference;
use super::{Opening, RawName, Scanner, TextKind};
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
const BLOCKS: &str = "p div li address article aside blockquote dd details dialog dl dt fieldset \
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr main nav ol pre section table ul";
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
        marks_controls: is_bleach
            && input
                .bytes()
                .fold(false, |any, byte| any | is_control(byte)),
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
            source
                .text
                .push_str(if is_start { scanner.raw_text(name) } else { "" });
            written = scanner.at;
        } else if let Typing::Bleach { strips: true, .. } = typing {
            source.add_text(&input[written..start])?;
            let is_block = || BLOCKS.split(' ').any(|block| name.is_named(block));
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
    marks_controls: bool,
    meter: &'a Meter<'a>,
}

impl Source<'_> {
    #[inline]
    fn add_text(&mut self, typed: &str) -> Result<(), Stop> {
        if !self.marks_controls {
            return self.add(typed, |rest| memchr3(b'&', b'<', b'>', rest));
        }
        let marked = typed.replace(|next| u8::try_from(next).is_ok_and(is_control), "?");
        self.add(&marked, |rest| memchr3(b'&', b'<', b'>', rest))
    }

    fn add_tag(&mut self, typed: &str, is_bleach: bool) -> Result<(), Stop> {
        // A browser takes `java\u{ad}script:` for a path. Bleach drops it, lest a later step tidy it.
        if is_bleach && !typed.is_ascii() {
            let visible = typed.replace(
                [
                    '\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{feff}',
                ],
                "",
            );
            if visible.to_ascii_lowercase().contains("script:") {
                return self.add(&visible, |rest| memchr(b'&', rest));
            }
        }
        self.add(typed, |rest| memchr(b'&', rest))
    }

    /// Escapes the characters that `find` finds.
    #[inline]
    fn add(&mut self, mut rest: &str, find: impl Fn(&[u8]) -> Option<usize>) -> Result<(), Stop> {
        while let Some(at) = find(rest.as_bytes()) {
            self.text.push_str(&rest[..at]);
            let escaped = match rest.as_bytes()[at] {
                b'<' => "&lt;",
                b'>' => "&gt;",
                _ if self.is_reference(&rest[at..])? => "&",
                _ => "&amp;",
            };
            self.text.push_str(escaped);
            rest = &rest[at + 1..];
        }
        self.text.push_str(rest);
        self.meter.check_output(self.text.len())
    }

    fn is_reference(&mut self, typed: &str) -> Result<bool, Stop> {
        self.meter.work(WORK_PER_REFERENCE)?;
        let end = self.text.len();
        let length = character_reference(typed, TextKind::Text, &mut self.text);
        self.text.truncate(end);
        Ok(length.is_some_and(|length| typed[..length].ends_with(';')))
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

fn is_control(byte: u8) -> bool {
    matches!(byte, 1..=8 | 11 | 12 | 14..=31)
}
