//! The door for finished markup, such as a body that was cleaned when it was stored.

use crate::css::Load;
use crate::rejection::{Check, require};
use crate::spelling::escaped_bytes;
use crate::values::{Body, Kind};
use crate::{Element, Gate, Nesting, Outline, Rejection, Shape, Terms, Verified};

impl Gate {
    /// Checks `markup`, which has to be just as a browser would write it out again. `keeps_url` is
    /// shown each URL, still escaped, and can only turn down more.
    ///
    /// # Errors
    ///
    /// At the first thing that is not allowed.
    pub fn verify(
        &self,
        markup: &str,
        terms: Terms<'_>,
        keeps_url: impl FnMut(&str) -> bool,
    ) -> Result<Verified, Rejection> {
        let body = Body {
            gate: self,
            terms,
            outline: Outline::new(Nesting::ROOT, markup.len()),
            load: Load::default(),
            census: None,
        };
        // A parser drops a byte order mark at the start.
        require(!markup.starts_with('\u{FEFF}'), Rejection::Spelling)?;
        Reader {
            markup,
            body,
            keeps_url,
        }
        .read()?;
        Ok(Verified::new(markup.into()))
    }
}

struct Reader<'a, F> {
    markup: &'a str,
    body: Body<'a>,
    keeps_url: F,
}

impl<'a, F: FnMut(&str) -> bool> Reader<'a, F> {
    fn read(&mut self) -> Check {
        let gate = self.body.gate;
        // The end tag of each open element, and the nesting outside it.
        let mut open = Vec::with_capacity(32);
        let mut rest = self.markup.as_bytes();
        loop {
            let text;
            (text, rest) = rest.split_at(escaped_bytes::<false>(rest));
            self.body.outline.check_text(text)?;
            match rest {
                [b'<', b'/', ..] => {
                    let (element, outside): (&Element, _) =
                        open.pop().ok_or(Rejection::Spelling)?;
                    rest = element
                        .end_tag
                        .strip_from(rest)
                        .ok_or(Rejection::Spelling)?;
                    self.body.outline.close(outside);
                }
                [b'<', ..] => {
                    let (element, after_name) = gate.strip_opener(rest).ok_or(Rejection::Name)?;
                    let outside = self.body.outline.open(&element.shape)?;
                    rest = match element.closer.strip_from(after_name) {
                        Some(after_tag) => after_tag,
                        None => self.attributes(element, after_name)?,
                    };
                    if element.shape.is_void() {
                        self.body.outline.close(outside);
                    } else {
                        open.push((element, outside));
                    }
                    require(
                        !(element.skips_newline && rest.starts_with(b"\n")),
                        Rejection::Spelling,
                    )?;
                }
                [] => return require(open.is_empty(), Rejection::Spelling),
                _ => return Err(Rejection::Spelling),
            }
        }
    }

    /// Reads at least one attribute and the end of the tag, and returns what follows.
    #[inline(never)]
    fn attributes(&mut self, element: &Element, mut rest: &'a [u8]) -> Check<&'a [u8]> {
        let mut seen = 0_u128;
        loop {
            let (bit, attribute, source) = (0..u128::BITS)
                .zip(&element.attributes)
                .find_map(|(bit, known)| Some((1 << bit, known, known.opener.strip_from(rest)?)))
                .ok_or(Rejection::Name)?;
            // A parser drops a repeat.
            require(seen & bit == 0, Rejection::Spelling)?;
            seen |= bit;
            let length = escaped_bytes::<true>(source);
            rest = source[length..]
                .strip_prefix(b"\"")
                .ok_or(Rejection::Spelling)?;
            if attribute.kind != Kind::Text {
                let start = self.markup.len() - source.len();
                self.check(
                    &element.shape,
                    attribute.kind,
                    &self.markup[start..start + length],
                )?;
            }
            if let Some(after_tag) = element.closer.strip_from(rest) {
                return Ok(after_tag);
            }
        }
    }

    #[inline(always)]
    fn check(&mut self, shape: &Shape, kind: Kind, escaped: &str) -> Check {
        self.body.check(shape.role, kind, escaped)?;
        let is_url = matches!(kind, Kind::Link | Kind::Load);
        require(!is_url || (self.keeps_url)(escaped), Rejection::Url)
    }
}
