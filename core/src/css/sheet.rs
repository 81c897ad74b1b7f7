//! Writes a body's style sheets again from their tokens, as one sheet confined to a scope.
//!
//! Only style rules, `@media` and `@supports` stay. What is written has no `<`.

use cssparser::{Parser, Token};

use super::condition::condition;
use super::limits::{NESTING_MAX, PAINT_MAX, SHEET_PARTS_MAX, WORK_MAX};
use super::load::{self, Load};
use super::selector::{Selector, SelectorWriter};
use super::style_writer::{Rejected, lower_case, require, split_block};
use super::work::SelectorCost;
use super::{AttributeTest, Census, StyleWriter};

/// Holds the scope's place until that is known. No token is written with this character.
const SCOPE: char = '\0';

/// Stands before and after each declaration that is costly to paint.
const PAINTED: char = '\x01';

// A step is about what a browser takes to try one simple selector on one element.
const STEPS_PER_BYTE: u64 = 2;
/// A value with `var()` is parsed again for each element.
const STEPS_PER_VARIABLE: u64 = 1000;
/// A pseudo-element is a box to lay out, and its `content` is text to shape.
const STEPS_PER_PSEUDO_ELEMENT: u64 = 1000;
const STEPS_PER_CONTENT_BYTE: u64 = 200;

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
        let mut parser = Parser::new(media);
        let (Ok(media), true) = (condition(&mut parser, 0), parser.is_exhausted()) else {
            return;
        };
        let mut writer = SheetWriter {
            sheet: self,
            prefix,
            style,
            selectors: Vec::new(),
            declarations: String::new(),
        };
        if media.is_empty() {
            writer.rules(text, 0);
        } else {
            writer.group("media", &media, text, 0);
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

    fn push_rule(&mut self, selectors: &[Selector], declarations: &mut String) {
        let bytes = declarations.len() as u64;
        // Asking first is quicker, as few rules have any.
        let variables = if declarations.contains("--") {
            declarations.matches("--").count() as u64
        } else {
            0
        };
        let (paint, content_bytes) = self.count_load(declarations);
        for selector in selectors {
            self.css.push(SCOPE);
            self.css.extend([&selector.css, ","]);
            let mut application = bytes * STEPS_PER_BYTE + variables * STEPS_PER_VARIABLE;
            if selector.has_pseudo_element {
                application += STEPS_PER_PSEUDO_ELEMENT + content_bytes * STEPS_PER_CONTENT_BYTE;
            }
            let keys = selector.keys.iter().copied().map(Some);
            let keys = keys.chain(selector.keys.is_empty().then_some(None));
            self.costs.extend(keys.map(|key| SelectorCost {
                key,
                parts: selector.parts + 1,
                sibling_walks: selector.sibling_walks,
                application,
                paint,
            }));
        }
        self.css.pop();
        self.css.extend(["{", declarations, "}"]);
    }

    /// Counts the fonts of `declarations` and marks the painted ones. Gives the cost of those,
    /// and the length of the `content`.
    fn count_load(&mut self, declarations: &mut String) -> (u64, u64) {
        let (mut paint, mut content_bytes) = (0, 0);
        for declaration in load::each(declarations) {
            self.has_too_many_fonts |= !self.load.admit_fonts_in(declaration);
            paint += load::paint(declaration);
            content_bytes += load::content_bytes(declaration);
        }
        if paint > 0 {
            let marked = load::each(declarations).map(|one| match load::paint(one) {
                0 => one.to_owned(),
                _ => format!("{PAINTED}{one}{PAINTED}"),
            });
            *declarations = marked.collect::<Vec<_>>().join(";");
        }
        (paint, content_bytes)
    }
}

struct SheetWriter<'w, 'a> {
    sheet: &'w mut Sheet,
    prefix: &'w str,
    style: &'w mut StyleWriter<'a>,
    /// Those of the rule being read. They are here to keep their memory from one rule to the next.
    selectors: Vec<Selector>,
    declarations: String,
}

/// What stands before a rule's block.
enum Prelude {
    Selectors,
    /// An at-rule's name and condition.
    Group(&'static str, String),
}

impl SheetWriter<'_, '_> {
    /// Reads to the end of `text`, or at a `depth` above 0 of the open block. Gives what follows.
    ///
    /// Each rule has a parser of its own, since one cannot be moved past text that it has not read. A
    /// prelude is read no further than its first bad token, so nothing is read more than twice.
    fn rules<'t>(&mut self, mut text: &'t str, depth: usize) -> &'t str {
        while self.sheet.parts <= SHEET_PARTS_MAX {
            let mut parser = Parser::new(text);
            let after = |parser: &Parser<'_>| &text[parser.position().byte_index()..];
            parser.skip_whitespace();
            let start = parser.state();
            let (prelude, is_at_rule) = match parser.next().cloned() {
                Err(_) => break,
                Ok(Token::CloseCurlyBracket) if depth > 0 => return after(&parser),
                Ok(Token::CDO | Token::CDC) if depth == 0 => {
                    text = after(&parser);
                    continue;
                }
                Ok(Token::AtKeyword(name)) => (at_rule(&name, &mut parser, depth), true),
                Ok(_) => {
                    parser.reset(&start);
                    (self.read_selectors(&mut parser), false)
                }
            };
            if prelude.is_err() {
                parser.reset(&start);
            }
            let has_block = loop {
                match parser.next() {
                    Err(_) => return "",
                    Ok(Token::CloseCurlyBracket) if depth > 0 => return after(&parser),
                    Ok(Token::CurlyBracketBlock) => break true,
                    Ok(Token::Semicolon) if is_at_rule => break false,
                    Ok(_) => {}
                }
            };
            let rest = after(&parser);
            text = match prelude {
                _ if !has_block => rest,
                Ok(Prelude::Selectors) => self.style_rule(rest),
                Ok(Prelude::Group(name, condition)) => {
                    self.group(name, &condition, rest, depth + 1)
                }
                Err(Rejected) => split_block(rest).1,
            };
        }
        ""
    }

    fn group<'t>(&mut self, name: &str, condition: &str, text: &'t str, depth: usize) -> &'t str {
        let start = self.sheet.css.len();
        self.sheet.css.extend(["@", name, " ", condition, "{"]);
        let empty = self.sheet.css.len();
        let rest = self.rules(text, depth);
        if self.sheet.css.len() == empty {
            self.sheet.css.truncate(start);
        } else {
            self.sheet.css.push('}');
        }
        rest
    }

    /// Reads the block that starts `text` after its `{`, and gives what follows.
    fn style_rule<'t>(&mut self, text: &'t str) -> &'t str {
        self.declarations.clear();
        let rest = self.style.block(text, &mut self.declarations);
        if !self.declarations.is_empty() {
            self.sheet
                .push_rule(&self.selectors, &mut self.declarations);
        }
        rest
    }

    fn read_selectors(&mut self, parser: &mut Parser<'_>) -> Result<Prelude, Rejected> {
        self.selectors.clear();
        loop {
            let writer =
                SelectorWriter::new(self.style.vocabulary, self.prefix, &mut self.sheet.tests);
            let selector = writer.write(parser)?;
            self.sheet.parts += selector.parts;
            require(self.sheet.parts <= SHEET_PARTS_MAX)?;
            self.selectors
                .extend(selector.is_allowed.then_some(selector));
            if parser.try_parse(Parser::expect_comma).is_err() {
                return require(!self.selectors.is_empty()).map(|()| Prelude::Selectors);
            }
        }
    }
}

fn at_rule(name: &str, parser: &mut Parser<'_>, depth: usize) -> Result<Prelude, Rejected> {
    require(depth < NESTING_MAX)?;
    let name = match &*lower_case(name) {
        "media" => "media",
        "supports" => "supports",
        _ => return Err(Rejected),
    };
    condition(parser, 0).map(|text| Prelude::Group(name, text))
}
