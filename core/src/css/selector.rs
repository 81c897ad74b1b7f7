//! Writes one selector again from its tokens, so that it can follow a scope and a space.
//!
//! It starts with a compound, so all its compounds match inside the scope. `:not()`, `:is()` and
//! `:where()` take compounds only, since a combinator in them would look at the scope's ancestors.
//! Every part keeps its specificity.

use std::fmt::Write;

use cssparser::{Parser, Token, parse_nth};
use smallvec::SmallVec;

use super::attribute_test::{AttributeTest, MATCHES_ATTRIBUTE, Operator};
use super::escape::{push_identifier, push_string};
use super::limits::{ATTRIBUTE_TESTS_MAX, NESTING_MAX, SELECTOR_MAX_BYTES, SELECTOR_PARTS_MAX};
use super::style_writer::{Rejected, inside, lower_case, require};
use super::work::Key;
use super::{Pseudo, Vocabulary};

/// The elements that stand in for `html` and `body`. As a `div`, either would match rules for `div`.
pub(crate) const HTML_STAND_IN: &str = "fumehood-html";
pub(crate) const BODY_STAND_IN: &str = "fumehood-body";

#[derive(Default)]
pub(super) struct Selector {
    pub(super) css: String,
    /// Otherwise `css` is incomplete, and only this selector of its list goes.
    pub(super) is_allowed: bool,
    /// The classes and ids of the last compound, or else its tag.
    pub(super) keys: SmallVec<[Key; 2]>,
    pub(super) parts: u64,
    pub(super) sibling_walks: u32,
    pub(super) has_pseudo_element: bool,
}

pub(super) struct SelectorWriter<'a> {
    vocabulary: &'a Vocabulary,
    prefix: &'a str,
    tests: &'a mut Vec<AttributeTest>,
    selector: Selector,
}

impl<'a> SelectorWriter<'a> {
    pub(super) fn new(
        vocabulary: &'a Vocabulary,
        prefix: &'a str,
        tests: &'a mut Vec<AttributeTest>,
    ) -> Self {
        Self {
            vocabulary,
            prefix,
            tests,
            selector: Selector {
                css: String::with_capacity(96),
                is_allowed: true,
                ..Selector::default()
            },
        }
    }

    /// Reads up to a comma or a block. An error stands for a selector that a browser would not take, and so for its whole list.
    pub(super) fn write(mut self, parser: &mut Parser<'_>) -> Result<Selector, Rejected> {
        loop {
            self.selector.keys.clear();
            self.compound(parser, 0)?;
            let before = parser.state();
            let combinator = match parser.next() {
                Err(_) | Ok(Token::Comma | Token::CurlyBracketBlock) => {
                    break parser.reset(&before);
                }
                Ok(Token::Delim(sign @ ('>' | '+' | '~'))) => *sign,
                Ok(_) => {
                    parser.reset(&before);
                    parser.expect_whitespace().map_err(|_| Rejected)?;
                    ' '
                }
            };
            self.selector.css.push(combinator);
            self.selector.parts += 1;
            self.selector.sibling_walks += u32::from(combinator == '~');
        }
        require(self.selector.css.len() <= SELECTOR_MAX_BYTES)?;
        Ok(self.selector)
    }

    fn compound(&mut self, parser: &mut Parser<'_>, depth: usize) -> Result<(), Rejected> {
        require(depth <= NESTING_MAX)?;
        parser.skip_whitespace();
        let (parts_before, mut tag) = (self.selector.parts, None);
        loop {
            let (before, is_first) = (parser.state(), self.selector.parts == parts_before);
            match parser.next_including_whitespace().cloned() {
                Ok(Token::Ident(name)) if is_first => tag = Some(self.tag(&name)),
                Ok(Token::Delim('*')) if is_first => self.selector.css.push('*'),
                Ok(Token::IDHash(id)) => self.name('#', &id, depth),
                Ok(Token::Delim('.')) => match parser.next_including_whitespace() {
                    Ok(Token::Ident(class)) => self.name('.', class, depth),
                    _ => return Err(Rejected),
                },
                Ok(Token::SquareBracketBlock) => {
                    self.attribute(inside(parser, AttributeTest::read)?);
                }
                Ok(Token::Colon) => self.pseudo(parser, depth)?,
                _ => {
                    parser.reset(&before);
                    if depth == 0 && self.selector.keys.is_empty() {
                        self.selector.keys.extend(tag);
                    }
                    return require(!is_first);
                }
            }
            self.selector.parts += 1;
            require(self.selector.parts <= SELECTOR_PARTS_MAX)?;
        }
    }

    fn tag(&mut self, name: &str) -> Key {
        let name = lower_case(name);
        let name = match &*name {
            "html" => HTML_STAND_IN,
            "body" => BODY_STAND_IN,
            other => other,
        };
        push_identifier(&mut self.selector.css, name);
        Key::of(name)
    }

    fn name(&mut self, sign: char, name: &str, depth: usize) {
        self.selector.css.push(sign);
        let name = prefixed(self.prefix, name, sign == '#');
        push_identifier(&mut self.selector.css, &name);
        if depth == 0 {
            self.selector.keys.push(Key::of(&name));
        }
    }

    fn attribute(&mut self, test: AttributeTest) {
        let css = &mut self.selector.css;
        let operator = match test.operator {
            Operator::Equals => "=",
            Operator::HasWord => "~=",
            _ => "",
        };
        if matches!(&*test.name, "class" | "id") && !operator.is_empty() && !test.ignores_case {
            let names = test.value.split_ascii_whitespace();
            let names = names.zip(0..=SELECTOR_PARTS_MAX);
            let names: Vec<_> = names
                .map(|(name, _)| prefixed(self.prefix, name, test.name == "id"))
                .collect();
            self.selector.parts += names.len() as u64;
            css.extend(["[", &test.name, operator]);
            push_string(css, &names.join(" "));
            css.push(']');
            return;
        }
        let known = self.tests.iter().position(|known| *known == test);
        let number = known.unwrap_or(self.tests.len());
        if number >= ATTRIBUTE_TESTS_MAX || test.name.len() + test.value.len() > SELECTOR_MAX_BYTES
        {
            self.selector.is_allowed = false;
        } else if known.is_none() {
            self.tests.push(test);
        }
        _ = write!(css, "[{MATCHES_ATTRIBUTE}~=\"{number}\"]");
    }

    /// Reads what follows a colon.
    fn pseudo(&mut self, parser: &mut Parser<'_>, depth: usize) -> Result<(), Rejected> {
        let mut name = String::from(":");
        loop {
            match parser.next_including_whitespace() {
                Ok(Token::Colon) if name == ":" => name.push(':'),
                Ok(Token::Ident(word)) if !word.contains([':', '(']) => break name.push_str(word),
                Ok(Token::Function(word)) if !word.contains(':') => break name.extend([word, "("]),
                _ => return Err(Rejected),
            }
        }
        name.make_ascii_lowercase();
        let name = match (self.vocabulary.pseudo)(&name) {
            Pseudo::Keep => &name,
            Pseudo::Replace(other) => other,
            Pseudo::Drop => {
                self.selector.is_allowed = false;
                // This passes a function's arguments, if it is one.
                return if name.ends_with('(') {
                    inside(parser, skip_all)
                } else {
                    Ok(())
                };
            }
            Pseudo::Unknown => return Err(Rejected),
        };
        if name == ":root" {
            // `:first-child` always holds for it, and gives the specificity of a pseudo-class.
            _ = write!(self.selector.css, ":where({HTML_STAND_IN}):first-child");
            return Ok(());
        }
        self.selector.has_pseudo_element |= name.starts_with("::");
        self.selector.css.push_str(name);
        if name.ends_with('(') {
            let arguments = inside(parser, |inner| self.arguments(name, inner, depth + 1));
            self.selector.is_allowed &= arguments.is_ok();
            self.selector.css.push(')');
        }
        Ok(())
    }

    fn arguments(
        &mut self,
        function: &str,
        parser: &mut Parser<'_>,
        depth: usize,
    ) -> Result<(), Rejected> {
        if function.starts_with(":nth-") {
            let (step, offset) = parse_nth(parser).map_err(|_| Rejected)?;
            _ = write!(self.selector.css, "{step}n{offset:+}");
            return Ok(());
        }
        loop {
            self.compound(parser, depth)?;
            match parser.next() {
                Err(_) => return Ok(()),
                Ok(Token::Comma) => self.selector.css.push(','),
                Ok(_) => return Err(Rejected),
            }
        }
    }
}

/// As in the markup, an id that has the prefix does not gain it again.
fn prefixed(prefix: &str, name: &str, is_id: bool) -> String {
    let prefix = if is_id && name.starts_with(prefix) {
        ""
    } else {
        prefix
    };
    [prefix, name].concat()
}

#[expect(clippy::unnecessary_wraps, reason = "`inside` takes it")]
fn skip_all(parser: &mut Parser<'_>) -> Result<(), Rejected> {
    while parser.next().is_ok() {}
    Ok(())
}
