//! A body's source, cut into tags and text, for Bleach's `linkify`. Nothing here sanitizes.

use std::borrow::Cow;

use crate::budget::{Budget, Meter, Refusal, Stop};
use crate::html::{self, Opening, RawName, Scanner, TextKind, Typing};

/// What a stretch of source is.
#[derive(Debug)]
pub enum Piece<'a> {
    /// Text, with its character references.
    Text,
    /// A start tag: its name in lower case, and for a link its attributes.
    Start(Cow<'a, str>, Vec<(Cow<'a, str>, Cow<'a, str>)>),
    /// An end tag with this name.
    End(Cow<'a, str>),
    /// A comment, or the content of a `script` or its like.
    Other,
}

/// `input`, with the tags that are not `recognized` made text, as Bleach has it.
///
/// # Errors
///
/// If that passes a limit of `budget`.
pub fn as_typed(
    input: &str,
    budget: &Budget,
    recognized: impl Fn(&str) -> bool,
) -> Result<String, Refusal> {
    let is_allowed = |name: RawName<'_>, _: Option<&Scanner<'_>>| recognized(&name.normalized());
    within(budget, input, |meter| {
        html::as_typed(input, Typing::Linkify, meter, is_allowed)
    })
}

/// Gives `take` each piece of `source` with its text, until it answers `false`.
///
/// # Errors
///
/// If that passes a limit of `budget`.
pub fn pieces<'s>(
    source: &'s str,
    budget: &Budget,
    mut take: impl FnMut(Piece<'_>, &'s str) -> bool,
) -> Result<(), Refusal> {
    within(budget, source, |meter| {
        let (mut scanner, mut read) = (Scanner::new(source, meter), 0);
        while let Some((start, opening)) = scanner.next()? {
            let piece = match opening {
                Opening::Comment | Opening::Declaration => {
                    scanner.rest_of_comment();
                    Piece::Other
                }
                Opening::EndTag(name) if scanner.rest_of_tag()?.is_some() => {
                    Piece::End(name.normalized())
                }
                Opening::StartTag(name) if scanner.rest_of_tag()?.is_some() => {
                    let attributes = scanner.attributes.iter().filter(|_| name.is_named("a"));
                    Piece::Start(
                        name.normalized(),
                        attributes
                            .map(|own| (own.name.normalized(), own.value()))
                            .collect(),
                    )
                }
                _ => continue,
            };
            if !(take(Piece::Text, &source[read..start]) && take(piece, &source[start..scanner.at]))
            {
                return Ok(());
            }
            read = scanner.at;
            if let Opening::StartTag(name) = opening
                && !scanner.raw_text(name).is_empty()
            {
                take(Piece::Other, &source[read..scanner.at]);
                read = scanner.at;
            }
        }
        take(Piece::Text, &source[read..]);
        Ok(())
    })
}

/// The characters that the source of some text stands for.
#[must_use]
pub fn decode_text(source: &str) -> Cow<'_, str> {
    html::decode(source, TextKind::Text)
}

fn within<T>(
    budget: &Budget,
    input: &str,
    work: impl FnOnce(&Meter<'_>) -> Result<T, Stop>,
) -> Result<T, Refusal> {
    work(&Meter::new(budget, input.len()))
        .map_err(|stop| stop.refusal(budget).unwrap_or(Refusal::Bug))
}
