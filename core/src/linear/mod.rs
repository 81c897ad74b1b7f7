//! The linear pass: one reading of the input, with no tree.
//!
//! It finishes with exactly ammonia's output or it declines, in linear time and memory either way.
//! Read it in this order:
//!
//! 1. [`scan`] cuts the input into text and tags, as HTML's tokenizer does.
//! 2. [`nesting`] turns those into properly nested events, as tree construction does. It declines
//!    wherever the parser would go back and move something.
//! 3. [`write`] keeps, unwraps or drops each element, and [`attributes`] checks what is on it.
//! 4. [`output`] collects the bytes.
//!
//! Steps 1 and 2 decide only whether the output equals ammonia's. Safety rests on step 3, which
//! writes nothing but names from the policy, checked and escaped values, and text that step 1 found
//! to hold no `<`.

mod attributes;
mod decline;
mod nesting;
mod output;
mod scan;
mod write;

use std::borrow::Cow;

pub(crate) use decline::{Decline, Halt};
use nesting::Nesting;
use scan::{Scanner, Tag, Token};
use write::Writer;

use crate::Context;
use crate::markup::{Dialect, Kind, Place, Visitor, decode, escape_text};
use crate::meter::Meter;
use crate::policy::Rules;

/// Input between two looks at the clock: under a millisecond's work on any shape.
const BUDGET_CHECK_BYTES: usize = 16 * 1024;

/// What ammonia would make of `input` under `rules`.
pub(crate) fn sanitize<'i>(
    input: &'i str,
    rules: &Rules,
    context: &Context,
    meter: &mut Meter<'_>,
) -> Result<Cow<'i, str>, Halt> {
    meter.start_pass();
    let writer = parse(
        input,
        rules,
        &Dialect::Standard,
        Writer::new(input, rules, context, meter),
    )?;
    Ok(writer.finish()?)
}

/// Gives `visitor` the events of the tree that html5ever would build from `input`.
pub(crate) fn parse<'p, V: Visitor<'p>>(
    input: &str,
    rules: &'p Rules,
    dialect: &Dialect<'_>,
    visitor: V,
) -> Result<V, Halt>
where
    Halt: From<V::Error>,
{
    let mut scanner = Scanner::new(input);
    let mut nesting = Nesting::new(input, rules, dialect.has_scripting(), visitor);
    let mut next_check = BUDGET_CHECK_BYTES;
    loop {
        match scanner.next()? {
            Token::Text(escaped) => nesting.text(escaped)?,
            Token::Nul => nesting.nul()?,
            Token::Comment(source) => nesting.comment(source)?,
            Token::End(name) => nesting.end(rules.element(name), name.as_str())?,
            Token::Start(mut tag) => {
                let element = rules.element(tag.name);
                let name = tag.name.as_str();
                if dialect.ends_at_once(&element.name, element.kind, tag.self_closing) {
                    tag.self_closing = false;
                    nesting.start(element, &tag, scanner.attributes())?;
                    nesting.end(element, name)?;
                } else {
                    nesting.start(element, &tag, scanner.attributes())?;
                    after_start_tag(&tag, element.kind, &mut scanner, &mut nesting)?;
                }
            }
            Token::EndOfInput => return Ok(nesting.finish()),
        }
        if scanner.position() >= next_check {
            nesting.visitor.check_budget()?;
            next_check = scanner.position() + BUDGET_CHECK_BYTES;
        }
    }
}

/// The few elements that change how the input after their start tag is scanned.
#[inline]
fn after_start_tag<'p, V: Visitor<'p>>(
    tag: &Tag<'_>,
    kind: Kind,
    scanner: &mut Scanner<'_>,
    nesting: &mut Nesting<'_, 'p, V>,
) -> Result<(), Decline> {
    match kind {
        Kind::Preformatted => scanner.skip_newline(),
        Kind::Metadata => scanner.expect_no_byte_order_mark(),
        _ if nesting.is_in_raw_text() => {
            if kind == Kind::TextArea {
                scanner.skip_newline()?;
            }
            let source = scanner.raw_text(tag.name.as_str(), kind == Kind::Script)?;
            let place = match kind {
                // No policy shows these, so they are not worth decoding.
                Kind::Script | Kind::Style => None,
                Kind::Title | Kind::TextArea => Some(Place::Text),
                _ => Some(Place::RawText),
            };
            if let Some(place) = place {
                escape_text(&decode(source, place), |escaped| {
                    nesting.visitor.text(escaped)
                });
            }
            nesting.pop();
            Ok(())
        }
        _ => Ok(()),
    }
}
