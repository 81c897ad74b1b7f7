//! Writes one selector again from its tokens, in the gate's spelling. Classes and ids gain a prefix,
//! `html` and `body` become their stand-ins, and every part keeps its specificity.

use std::fmt::Write;

use cssparser::{Parser, Token, parse_nth};
use fumehood_gate::css::{MATCHES_ATTRIBUTE, is_pseudo};
use fumehood_gate::limits::{CSS_DEPTH_MAX, SELECTOR_PARTS_MAX};
use fumehood_gate::{BODY_STAND_IN, HTML_STAND_IN};

use super::attribute_test::{AttributeTest, Operator};
use super::escape::{push_identifier, push_prefixed, push_string};
use super::style_writer::{Rejected, inside, lower_case, require};

/// One selector or condition as written. Past it the rule goes.
pub(super) const SELECTOR_MAX_BYTES: usize = 4096;
/// Different attribute selectors, each of which is tried on every element. Further ones go.
const ATTRIBUTE_TESTS_MAX: usize = 64;

/// The gate does not admit these. A browser knows them, and so keeps the other selectors of their list.
#[rustfmt::skip]
const DROPPED_PSEUDOS: &[&str] = &[
    ":autofill", ":default", ":defined", ":dir(", ":fullscreen", ":has(", ":host", ":host(",
    ":host-context(", ":in-range", ":indeterminate", ":invalid", ":lang(", ":modal", ":open",
    ":optional", ":out-of-range", ":placeholder-shown", ":popover-open", ":read-only", ":read-write",
    ":required", ":scope", ":state(", ":target", ":user-invalid", ":user-valid", ":valid", ":visited",
    ":-webkit-any(", ":-webkit-autofill", "::backdrop", "::cue", "::details-content",
    "::file-selector-button", "::grammar-error", "::highlight(", "::part(", "::placeholder",
    "::slotted(", "::spelling-error", "::target-text", ":first-line", "::first-line",
];

pub(super) struct Selector {
    pub(super) css: String,
    /// Otherwise `css` is incomplete, and only this selector of its list goes.
    pub(super) is_allowed: bool,
    pub(super) is_past_limit: bool,
    pub(super) parts: u64,
}

pub(super) struct SelectorWriter<'a> {
    prefix: &'a str,
    tests: &'a mut Vec<AttributeTest>,
    selector: Selector,
}

impl<'a> SelectorWriter<'a> {
    /// `css` is empty, and is given only for its memory.
    pub(super) fn new(prefix: &'a str, tests: &'a mut Vec<AttributeTest>, css: String) -> Self {
        Self {
            prefix,
            tests,
            selector: Selector {
                css,
                is_allowed: true,
                is_past_limit: false,
                parts: 0,
            },
        }
    }

    /// Reads up to a comma or a block. An error stands for a selector that a browser would not take, and so for its whole list.
    pub(super) fn write(mut self, parser: &mut Parser<'_>) -> Result<Selector, Rejected> {
        loop {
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
        }
        require(self.selector.css.len() <= SELECTOR_MAX_BYTES)?;
        Ok(self.selector)
    }

    fn compound(&mut self, parser: &mut Parser<'_>, depth: usize) -> Result<(), Rejected> {
        require(depth <= CSS_DEPTH_MAX)?;
        parser.skip_whitespace();
        let parts_before = self.selector.parts;
        loop {
            let (before, is_first) = (parser.state(), self.selector.parts == parts_before);
            match parser.next_including_whitespace().cloned() {
                Ok(Token::Ident(name)) if is_first => push_tag(&mut self.selector.css, &name),
                Ok(Token::Delim('*')) if is_first => self.selector.css.push('*'),
                Ok(Token::IDHash(id)) => self.name('#', &id),
                Ok(Token::Delim('.')) => match parser.next_including_whitespace() {
                    Ok(Token::Ident(class)) => self.name('.', class),
                    _ => return Err(Rejected),
                },
                Ok(Token::SquareBracketBlock) => {
                    self.attribute(inside(parser, AttributeTest::read)?);
                }
                Ok(Token::Colon) => self.pseudo(parser, depth)?,
                _ => {
                    parser.reset(&before);
                    return require(!is_first);
                }
            }
            self.selector.parts += 1;
            require(self.selector.parts <= SELECTOR_PARTS_MAX)?;
        }
    }

    fn name(&mut self, sign: char, name: &str) {
        self.selector.css.push(sign);
        let prefix = prefix_for(self.prefix, name, sign == '#');
        push_prefixed(&mut self.selector.css, prefix, name);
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
                .map(|(name, _)| [prefix_for(self.prefix, name, test.name == "id"), name].concat())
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
            (self.selector.is_allowed, self.selector.is_past_limit) = (false, true);
        } else if known.is_none() {
            self.tests.push(test);
        }
        _ = write!(css, "[{MATCHES_ATTRIBUTE}~=\"{number}\"]");
    }

    /// Reads what follows a colon.
    fn pseudo(&mut self, parser: &mut Parser<'_>, depth: usize) -> Result<(), Rejected> {
        let mut name = String::with_capacity(32) + ":";
        loop {
            match parser.next_including_whitespace() {
                Ok(Token::Colon) => name.push(':'),
                Ok(Token::Ident(word)) if !word.contains([':', '(']) => break name.push_str(word),
                Ok(Token::Function(word)) if !word.contains(':') => break name.extend([word, "("]),
                _ => return Err(Rejected),
            }
        }
        name.make_ascii_lowercase();
        let name = match &*name {
            // `:link` is the opposite of `:visited`.
            ":link" | ":-webkit-any-link" => ":any-link",
            ":after" => "::after",
            ":before" => "::before",
            ":first-letter" => "::first-letter",
            name if name == ":root" || is_pseudo(name) => name,
            name if name.starts_with("::-webkit-") || DROPPED_PSEUDOS.contains(&name) => {
                self.selector.is_allowed = false;
                // This passes a function's arguments, if it is one.
                return if name.ends_with('(') {
                    inside(parser, skip_all)
                } else {
                    Ok(())
                };
            }
            _ => return Err(Rejected),
        };
        if name == ":root" {
            // `:first-child` always holds for it, and gives the specificity of a pseudo-class.
            _ = write!(self.selector.css, ":where({HTML_STAND_IN}):first-child");
            return Ok(());
        }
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

pub(super) fn push_tag(css: &mut String, name: &str) {
    match &*lower_case(name) {
        "html" => css.push_str(HTML_STAND_IN),
        "body" => css.push_str(BODY_STAND_IN),
        other => push_identifier(css, other),
    }
}

/// As in the markup, an id that has the prefix does not gain it again.
pub(super) fn prefix_for<'p>(prefix: &'p str, name: &str, is_id: bool) -> &'p str {
    if is_id && name.starts_with(prefix) {
        ""
    } else {
        prefix
    }
}

#[expect(clippy::unnecessary_wraps, reason = "`inside` takes it")]
fn skip_all(parser: &mut Parser<'_>) -> Result<(), Rejected> {
    while parser.next().is_ok() {}
    Ok(())
}
