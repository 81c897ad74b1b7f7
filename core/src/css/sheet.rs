//! Writes a body's style sheets again from their tokens, as one sheet confined to a scope.
//!
//! Only style rules, `@media` and `@supports` stay. What is written has no `<`.

use std::hash::{DefaultHasher, Hash, Hasher};

use cssparser::{Delimiter, Delimiters, ParseError, Parser, Token};

use super::condition::condition;
use super::limits::{NESTING_MAX, PAINT_MAX, SHEET_PARTS_MAX, WORK_MAX};
use super::load::{self, Load};
use super::selector::{Selector, SelectorWriter};
use super::style_writer::{Rejected, inside, lower_case, require};
use super::work::SelectorCost;
use super::{AttributeTest, Census, StyleWriter};

/// Holds the scope's place until that is known. No token is written with this character.
const SCOPE: char = '\0';

/// Stands before and after each rule that is costly to paint.
const PAINTED: char = '\x01';

// A step is about what a browser takes to try one simple selector on one element.
const STEPS_PER_BYTE: u64 = 2;
/// A value with `var()` is parsed again for each element.
const STEPS_PER_VARIABLE: u64 = 1000;
/// A pseudo-element is a box to lay out, and its `content` is text to shape.
const STEPS_PER_PSEUDO_ELEMENT: u64 = 1000;
const STEPS_PER_PSEUDO_ELEMENT_BYTE: u64 = 20;

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    css: String,
    tests: Vec<AttributeTest>,
    costs: Vec<SelectorCost>,
    parts: u64,
    load: Load,
    has_too_many_fonts: bool,
}

impl Sheet {
    /// A sheet with no rules, in which these attribute selectors have their numbers already.
    pub(crate) fn with_tests(tests: &[AttributeTest]) -> Self {
        Self {
            tests: tests.to_vec(),
            ..Self::default()
        }
    }

    /// Adds the text of a `style` element with that `media` attribute. Classes and ids get `prefix`.
    pub(crate) fn add(
        &mut self,
        text: &str,
        media: &str,
        prefix: &str,
        style: &mut StyleWriter<'_>,
    ) {
        let Ok(media) = condition(&mut Parser::new(media), 0) else {
            return;
        };
        let mut parser = Parser::new(text);
        let mut writer = SheetWriter {
            sheet: self,
            prefix,
            style,
        };
        if media.is_empty() {
            writer.rules(&mut parser, 0);
        } else {
            writer.group("media", &media, &mut parser, 0);
        }
    }

    /// The attribute selectors so far. A selector's number is its place here.
    pub(crate) fn attribute_tests(&self) -> &[AttributeTest] {
        &self.tests
    }

    /// About how much [`write`](Self::write) appends.
    pub(crate) fn written_bytes(&self, scope: &str) -> usize {
        self.css.len() + self.costs.len() * scope.len()
    }

    /// Sheets that differ have different fingerprints, unless they were made to collide.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.css.hash(&mut hasher);
        // Without the length, whose width depends on the target.
        AttributeTest::hash_slice(&self.tests, &mut hasher);
        hasher.finish()
    }

    /// Appends the sheet with `scope`, a compound selector, before each of its selectors. If it is
    /// past a limit for the markup of `census`, appends nothing.
    pub(crate) fn write(&self, scope: &str, census: &Census, out: &mut String) {
        let steps = self.costs.iter().map(|cost| cost.steps(census));
        if self.has_too_many_fonts
            || self.parts > SHEET_PARTS_MAX
            || steps.fold(0, u64::saturating_add) > WORK_MAX
        {
            return;
        }
        let paint = self
            .costs
            .iter()
            .map(|cost| cost.paint.saturating_mul(cost.tries(census)));
        let step = if paint.fold(0, u64::saturating_add) > PAINT_MAX {
            2
        } else {
            1
        };
        for rules in self.css.split(PAINTED).step_by(step) {
            let mut pieces = rules.split(SCOPE);
            out.extend(pieces.next());
            for piece in pieces {
                out.extend([scope, " ", piece]);
            }
        }
    }
}

struct SheetWriter<'w, 'a> {
    sheet: &'w mut Sheet,
    prefix: &'w str,
    style: &'w mut StyleWriter<'a>,
}

impl SheetWriter<'_, '_> {
    fn rules(&mut self, parser: &mut Parser<'_>, depth: usize) {
        while self.sheet.parts <= SHEET_PARTS_MAX {
            parser.skip_whitespace();
            let before = parser.state();
            // A rule that fails has been read to its end and has written nothing.
            _ = match parser.next().cloned() {
                Err(_) => break,
                Ok(Token::CDO | Token::CDC) if depth == 0 => continue,
                Ok(Token::AtKeyword(name)) => self.at_rule(&lower_case(&name), parser, depth),
                Ok(_) => {
                    parser.reset(&before);
                    self.style_rule(parser)
                }
            };
        }
    }

    fn at_rule(
        &mut self,
        name: &str,
        parser: &mut Parser<'_>,
        depth: usize,
    ) -> Result<(), Rejected> {
        let end = Delimiter::CurlyBracketBlock | Delimiter::Semicolon;
        let condition = before(end, parser, |prelude| {
            require(matches!(name, "media" | "supports") && depth < NESTING_MAX)?;
            condition(prelude, 0)
        });
        parser.expect_curly_bracket_block().map_err(|_| Rejected)?;
        let condition = condition?;
        inside(parser, |block| {
            self.group(name, &condition, block, depth + 1);
            Ok(())
        })
    }

    fn group(&mut self, name: &str, condition: &str, parser: &mut Parser<'_>, depth: usize) {
        let start = self.sheet.css.len();
        self.sheet.css.extend(["@", name, " ", condition, "{"]);
        let empty = self.sheet.css.len();
        self.rules(parser, depth);
        if self.sheet.css.len() == empty {
            self.sheet.css.truncate(start);
        } else {
            self.sheet.css.push('}');
        }
    }

    fn style_rule(&mut self, parser: &mut Parser<'_>) -> Result<(), Rejected> {
        let selectors = before(Delimiter::CurlyBracketBlock, parser, |list| {
            self.selectors(list)
        });
        parser.expect_curly_bracket_block().map_err(|_| Rejected)?;
        let selectors = selectors?;
        require(!selectors.is_empty())?;
        let mut declarations = String::new();
        inside(parser, |block| {
            self.style.declarations(block, &mut declarations);
            Ok(())
        })?;
        require(!declarations.is_empty())?;

        self.sheet.has_too_many_fonts |= !self.sheet.load.admit_fonts_in(&declarations);
        let paint = load::paint(&declarations);
        let mark = (paint > 0).then_some(PAINTED);
        self.sheet.css.extend(mark);
        let bytes = declarations.len() as u64;
        let variables = declarations.matches("--").count() as u64;
        for selector in &selectors {
            self.sheet.css.push(SCOPE);
            self.sheet.css.extend([&selector.css, ","]);
            let mut application = bytes * STEPS_PER_BYTE + variables * STEPS_PER_VARIABLE;
            if selector.has_pseudo_element {
                application += STEPS_PER_PSEUDO_ELEMENT + bytes * STEPS_PER_PSEUDO_ELEMENT_BYTE;
            }
            let keys = selector.keys.iter().copied().map(Some);
            let keys = keys.chain(selector.keys.is_empty().then_some(None));
            self.sheet.costs.extend(keys.map(|key| SelectorCost {
                key,
                parts: selector.parts + 1,
                sibling_walks: selector.sibling_walks,
                application,
                paint,
            }));
        }
        self.sheet.css.pop();
        self.sheet.css.extend(["{", &declarations, "}"]);
        self.sheet.css.extend(mark);
        Ok(())
    }

    fn selectors(&mut self, parser: &mut Parser<'_>) -> Result<Vec<Selector>, Rejected> {
        let mut selectors = Vec::new();
        loop {
            let writer =
                SelectorWriter::new(self.style.vocabulary, self.prefix, &mut self.sheet.tests);
            let selector = before(Delimiter::Comma, parser, |one| writer.write(one))?;
            self.sheet.parts += selector.parts;
            require(self.sheet.parts <= SHEET_PARTS_MAX)?;
            selectors.extend(selector.is_allowed.then_some(selector));
            if parser.next().is_err() {
                return Ok(selectors);
            }
        }
    }
}

/// Reads up to one of `delimiters`, and stops there whatever `read` answers.
fn before<'i, T>(
    delimiters: Delimiters,
    parser: &mut Parser<'i>,
    read: impl FnOnce(&mut Parser<'i>) -> Result<T, Rejected>,
) -> Result<T, Rejected> {
    parser
        .parse_until_before(delimiters, |part| {
            read(part).map_err(|_| ParseError::<()>::unexpected_token())
        })
        .map_err(|_| Rejected)
}
