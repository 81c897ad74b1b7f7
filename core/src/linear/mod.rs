//! The linear pass: one reading of the input, with no tree.
//!
//! It finishes with exactly ammonia's output or it declines, in linear time and memory either way.
//! Read it in this order:
//!
//! 1. [`scan`] cuts the input into text and tags, as HTML's tokenizer does.
//! 2. [`nesting`] turns those into properly nested events, as tree construction does. It declines
//!    wherever the parser would go back and move something.
//! 3. [`mod@write`] keeps, unwraps or drops each element, and [`attributes`] checks what is on it.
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
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;

pub(crate) use decline::{Decline, Halt};
use nesting::{Nesting, Tag};
use scan::{Ending, Next, Scanner};
use write::Writer;

use crate::Context;
use crate::markup::{Dialect, Kind, Place, Visitor, decode, escape_text};
use crate::meter::Meter;
use crate::policy::Rules;

/// Input between two looks at the clock. Only a long token, or a burst of searches that uses up the
/// allowance in [`nesting`], makes that more than about a millisecond's work.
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
        match scanner.peek() {
            Next::Text => nesting.text(scanner.text())?,
            Next::StartTag => start_tag(rules, dialect, &mut scanner, &mut nesting)?,
            Next::EndTag => end_tag(rules, &mut scanner, &mut nesting)?,
            Next::Comment => nesting.comment(scanner.comment())?,
            Next::Nul => {
                scanner.skip_nul();
                nesting.nul()?;
            }
            Next::EndOfInput => return Ok(nesting.finish()),
        }
        if scanner.position() >= next_check {
            nesting.visitor.check_budget()?;
            next_check = scanner.position() + BUDGET_CHECK_BYTES;
        }
    }
}

#[inline(always)]
fn start_tag<'i, 'p: 'i, V: Visitor<'p>>(
    rules: &'p Rules,
    dialect: &Dialect<'_>,
    scanner: &mut Scanner<'i>,
    nesting: &mut Nesting<'i, 'p, V>,
) -> Result<(), Halt>
where
    Halt: From<V::Error>,
{
    let start = scanner.position();
    let guess = rules.guess_element(scanner.rest());
    let (element, name) = if scanner.skip_opener(&guess.opener) {
        (guess, &*guess.name)
    } else {
        let name = scanner.tag_name("<");
        (rules.element(name), name.as_str())
    };
    let ending = scanner.rest_of_tag()?;
    if ending == Ending::Cut {
        return Ok(());
    }
    let self_closing = ending == Ending::SelfClosing;
    let ends_at_once = dialect.ends_at_once(&element.name, element.kind, self_closing);
    let tag = Tag {
        name,
        self_closing: self_closing && !ends_at_once,
        source: start..scanner.position(),
    };
    nesting.start(element, &tag, scanner.attributes())?;
    if ends_at_once {
        nesting.end(element, tag.name)
    } else {
        Ok(after_start_tag(tag.name, element.kind, scanner, nesting)?)
    }
}

#[inline(always)]
fn end_tag<'i, 'p, V: Visitor<'p>>(
    rules: &'p Rules,
    scanner: &mut Scanner<'i>,
    nesting: &mut Nesting<'i, 'p, V>,
) -> Result<(), Halt>
where
    Halt: From<V::Error>,
{
    if let Some(element) = nesting.current_element()
        && scanner.skip(&element.end_tag)
    {
        return nesting.end(element, &element.name);
    }
    let name = scanner.tag_name("</");
    if scanner.rest_of_tag()? == Ending::Cut {
        return Ok(());
    }
    nesting.end(rules.element(name), name.as_str())
}

/// The few elements that change how the input after their start tag is scanned.
#[inline]
fn after_start_tag<'p, V: Visitor<'p>>(
    name: &str,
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
            let source = scanner.raw_text(name, kind == Kind::Script)?;
            let place = match kind {
                // No policy shows these, so they are not worth decoding.
                Kind::Script | Kind::Style => None,
                Kind::Title | Kind::TextArea => Some(Place::Text),
                _ => Some(Place::RawText),
            };
            if let Some(place) = place {
                escape_text(&decode(source, place), |escaped| {
                    nesting.visitor.text(escaped);
                });
            }
            nesting.pop();
            Ok(())
        }
        _ => Ok(()),
    }
}
