//! Recognises a body that cleaning would leave byte for byte as it is, as most stored bodies are.
//!
//! It takes nothing apart. At each step it compares the input with the few things that the writer could
//! have put there: escaped text, the end tag of the innermost element, an allowed start tag, an allowed
//! attribute. At anything else it gives up, and the body is parsed as usual. So whatever it accepts
//! holds only what the policy allows, and [`Nesting`] sees to it that a parser would move nothing.

#[cfg(test)]
mod tests;

use smallvec::SmallVec;

use crate::budget::{Meter, Stop};
use crate::html::{
    Literal, Name, Nesting, TextKind, decode, escaped_text_end, escaped_value_end, tag,
};
use crate::policy::{ElementRule, Rules, Settings, UrlSyntax, urls};

/// Whatever is spent here is spent twice on a body that changes after all, so only a few short URLs
/// may need a parser.
const PARSED_URLS_MAX: usize = 32;
const PARSED_URL_BYTES_MAX: usize = 512;
const TAGS_PER_REPORT: usize = 64;

/// Whether the output for `input` is sure to be `input`.
pub(crate) fn is_unchanged(
    input: &str,
    rules: &Rules,
    settings: &dyn Settings,
    meter: &Meter<'_>,
) -> Result<bool, Stop> {
    let mut check = Check {
        input,
        rules,
        settings,
        meter,
        parsed_urls: 0,
        status: Ok(()),
    };
    let is_unchanged = !input.starts_with('\u{FEFF}') && check.body().is_some();
    check.status?;
    if is_unchanged {
        meter.check_output(input.len())?;
    }
    Ok(is_unchanged)
}

/// Each method takes the input that is left, and returns `None` to give up.
struct Check<'a> {
    input: &'a str,
    rules: &'a Rules,
    settings: &'a dyn Settings,
    meter: &'a Meter<'a>,
    parsed_urls: usize,
    status: Result<(), Stop>,
}

impl<'a> Check<'a> {
    fn body(&mut self) -> Option<()> {
        // The end tag of each open element, and the nesting outside it.
        let mut open = SmallVec::<[(&Literal, Nesting); 32]>::new();
        let (mut rest, mut nesting, mut tags) = (self.input.as_bytes(), Nesting::ROOT, 0_usize);
        loop {
            rest = if nesting.takes_text() {
                &rest[escaped_text_end(rest)..]
            } else {
                skip_white_space(rest)
            };
            match rest {
                [b'<', b'/', ..] => {
                    let (end_tag, outside) = open.pop()?;
                    (rest, nesting) = (end_tag.strip_from(rest)?, outside);
                }
                [b'<', ..] => {
                    let (name, after_name) = Name::strip_opener(rest)?;
                    let rule = self.rules.known_element(name, self.settings);
                    // An `iframe` holds raw text.
                    let is_plain = rule.is_ordinary && rule.is_allowed() && name != tag::iframe;
                    if !is_plain || nesting.is_closed_by(name) || !nesting.takes(name) {
                        return None;
                    }
                    rest = match after_name {
                        [b'>', after @ ..] if rule.bare_tag.is_some() => after,
                        _ => self.attributes(rule, after_name)?,
                    };
                    if name == tag::pre && rest.starts_with(b"\n") {
                        return None;
                    }
                    if !rule.end_tag.is_empty() {
                        open.push((&rule.end_tag, nesting));
                        nesting = nesting.inside(name);
                    }
                    tags += 1;
                    if tags.is_multiple_of(TAGS_PER_REPORT) {
                        self.paid(self.meter.work_on_tokens(TAGS_PER_REPORT))?;
                    }
                }
                [] => return open.is_empty().then_some(()),
                _ => return None,
            }
        }
    }

    /// From the end of a tag's name through its `>`.
    #[inline(never)]
    fn attributes(&mut self, element: &ElementRule, mut rest: &'a [u8]) -> Option<&'a [u8]> {
        if element.has_changes {
            return None;
        }
        let mut seen = 0_u64;
        loop {
            let end = match &element.link_rel {
                Some(rel) => rel.markup.strip_from(rest),
                None => Some(rest),
            };
            if let Some([b'>', after @ ..]) = end {
                return Some(after);
            }
            let (index, rule, source) = (element.attributes.iter().enumerate())
                .find_map(|(index, rule)| Some((index, rule, rule.opener.strip_from(rest)?)))?;
            // A parser drops a repeat.
            let bit = 1 << (index % u64::BITS as usize);
            if seen & bit != 0 {
                return None;
            }
            seen |= bit;
            let (value, after) = source.split_at(escaped_value_end(source));
            rest = after.strip_prefix(b"\"")?;
            if rule.syntax != UrlSyntax::None {
                let start = self.input.len() - source.len();
                self.url(&self.input[start..start + value.len()])?;
            }
        }
    }

    #[inline]
    fn url(&mut self, escaped: &str) -> Option<()> {
        // An escape can only come after the part that settles a plain web address.
        if self.rules.schemes.admit_web_address(escaped) {
            return Some(());
        }
        let url = decode(escaped, TextKind::Attribute);
        if urls::before_own_directive(&url).is_some() {
            return None;
        }
        if let Some(is_admitted) = self.rules.schemes.admit_plainly(&url) {
            return is_admitted.then_some(());
        }
        self.parsed_urls += 1;
        if self.parsed_urls > PARSED_URLS_MAX || url.len() > PARSED_URL_BYTES_MAX {
            return None;
        }
        self.paid(self.rules.schemes.admit(&url, self.meter))?
            .then_some(())
    }

    fn paid<T>(&mut self, result: Result<T, Stop>) -> Option<T> {
        result.map_err(|stop| self.status = Err(stop)).ok()
    }
}

/// A carriage return would become a line feed.
fn skip_white_space(mut rest: &[u8]) -> &[u8] {
    while let [b' ' | b'\n' | b'\t' | b'\x0C', after @ ..] = rest {
        rest = after;
    }
    rest
}
