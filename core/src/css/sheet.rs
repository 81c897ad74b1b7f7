//! Reads a body's style sheets as one list of rules, for the gate to confine to a scope.
//!
//! Only style rules, `@media` and `@supports` stay. A query for a width becomes `@container`.

use std::ops::Range;

use cssparser::{Parser, Token};
use fumehood_gate::SheetWriter;
use fumehood_gate::css::MATCHES_ATTRIBUTE;
use fumehood_gate::limits::{CSS_DEPTH_MAX, SHEET_PARTS_MAX};

use super::condition::{condition, queries};
use super::escape::plain_identifier;
use super::media::{COLOR_SCHEME, Conditions, conditions};
use super::plain_selectors::write_selectors;
use super::selector::SelectorWriter;
use super::style_writer::{Rejected, lower_case, require, split_block};
use super::{AttributeTest, StyleWriter};
use crate::hashing::FastSet;

/// Ends each selector. No token is written with this character.
pub(super) const SELECTOR_END: char = '\0';
/// With no more `style` elements than this, a search for repeats would cost more than it saves.
const FEW_TEXTS: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Sheet {
    css: String,
    items: Vec<Item>,
    tests: Vec<AttributeTest>,
    /// How many `style` elements it is made of.
    texts: usize,
    parts: u64,
    is_past_limit: bool,
    may_be_dark: bool,
    has_dark_rules: bool,
}

/// With places in the text of its sheet.
#[derive(Debug)]
enum Item {
    GroupStart(Range<usize>),
    GroupEnd,
    Rule {
        selectors: Range<usize>,
        declarations: Range<usize>,
    },
}

impl Sheet {
    /// A sheet with no rules, in which these attribute selectors have their numbers already. Unless
    /// it `may_be_dark`, rules for a dark scheme are left out.
    pub(crate) fn new(tests: &[AttributeTest], may_be_dark: bool) -> Self {
        Self {
            may_be_dark,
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
        self.texts += 1;
        let mut parser = Parser::new(media);
        let (Ok(heads), true) = (self.media_heads(&mut parser), parser.is_exhausted()) else {
            return;
        };
        self.css.reserve(text.len());
        self.items.reserve((text.len() / 64).min(256));
        let mut reader = SheetReader {
            sheet: self,
            prefix,
            has_plain_prefix: !prefix.is_empty() && plain_identifier(prefix) == prefix,
            style,
            selector: String::new(),
        };
        reader.groups(&heads, text, 0);
    }

    /// The heads of the groups, one within the other, that stand for a list of media queries.
    fn media_heads(&mut self, parser: &mut Parser<'_>) -> Result<Vec<String>, Rejected> {
        if parser.is_exhausted() {
            return Ok(Vec::new());
        }
        let found = conditions(&queries(parser)?, self.may_be_dark);
        let Conditions { media, container } = found.ok_or(Rejected)?;
        self.has_dark_rules |= media.contains(COLOR_SCHEME) && media.contains("dark");
        let heads = [("@media", media), ("@container", container)].into_iter();
        let stated = heads.filter(|(_, condition)| !condition.is_empty());
        Ok(stated
            .map(|(name, condition)| format!("{name} {condition}"))
            .collect())
    }

    fn at_rule(
        &mut self,
        name: &str,
        parser: &mut Parser<'_>,
        depth: usize,
    ) -> Result<Prelude, Rejected> {
        require(depth < CSS_DEPTH_MAX)?;
        Ok(Prelude::Groups(match &*lower_case(name) {
            "media" => self.media_heads(parser)?,
            "supports" => vec![format!("@supports {}", condition(parser, 0)?)],
            _ => return Err(Rejected),
        }))
    }

    pub(crate) fn has_dark_rules(&self) -> bool {
        self.has_dark_rules
    }

    /// The attribute selectors so far. A selector's number is its place here.
    pub(crate) fn attribute_tests(&self) -> &[AttributeTest] {
        &self.tests
    }

    pub(crate) fn bytes(&self) -> usize {
        self.css.len()
    }

    /// Offers the gate each rule. Unless the attribute selectors `were_tried` on every element, they are
    /// left out. Returns whether no limit has kept anything from the gate.
    pub(crate) fn write(&self, writer: &mut SheetWriter<'_>, were_tried: bool) -> bool {
        // How many of the open groups are left out.
        let mut skipped = 0_usize;
        let repeated = self.repeated_rules();
        for (place, item) in self.items.iter().enumerate() {
            match item {
                Item::GroupStart(_) if skipped > 0 => skipped += 1,
                Item::GroupStart(head) => {
                    skipped = writer.open_group(&self.css[head.clone()]).is_err().into();
                }
                Item::GroupEnd if skipped > 0 => skipped -= 1,
                Item::GroupEnd => writer.close_group(),
                Item::Rule { .. } if skipped > 0 || repeated.contains(&place) => {}
                Item::Rule {
                    selectors,
                    declarations,
                } => {
                    let selectors = self.css[selectors.clone()].split_terminator(SELECTOR_END);
                    let selectors =
                        selectors.filter(|one| were_tried || !one.contains(MATCHES_ATTRIBUTE));
                    writer.add_rule(selectors, &self.css[declarations.clone()]);
                }
            }
        }
        were_tried && !self.is_past_limit && self.parts <= SHEET_PARTS_MAX
    }

    /// The places of the rules that come again later outside any group, which makes them void. Each
    /// reply in a long chain brings the same sheet.
    fn repeated_rules(&self) -> FastSet<usize> {
        let (mut later, mut repeated, mut depth) = (FastSet::default(), FastSet::default(), 0);
        for (place, item) in self
            .items
            .iter()
            .enumerate()
            .rev()
            .filter(|_| self.texts > FEW_TEXTS)
        {
            match item {
                Item::GroupEnd => depth += 1,
                Item::GroupStart(_) => depth -= 1,
                Item::Rule {
                    selectors,
                    declarations,
                } => {
                    if depth == 0 && !later.insert(&self.css[selectors.start..declarations.end]) {
                        repeated.insert(place);
                    }
                }
            }
        }
        repeated
    }
}

struct SheetReader<'w, 'a> {
    sheet: &'w mut Sheet,
    prefix: &'w str,
    has_plain_prefix: bool,
    style: &'w mut StyleWriter<'a>,
    /// Keeps its memory from one selector to the next.
    selector: String,
}

/// What stands before a rule's block.
enum Prelude {
    /// Where they start in the text of the sheet.
    Selectors(usize),
    /// The names and conditions of the groups that an at-rule becomes.
    Groups(Vec<String>),
}

/// If a comment starts `text`, what follows it. The next rule may well be plain.
fn after_comment(text: &str) -> Option<&str> {
    let inside = text.trim_ascii_start().strip_prefix("/*")?;
    let mut slashes = memchr::memchr_iter(b'/', inside.as_bytes());
    let end = slashes.find(|&at| inside[..at].ends_with('*'));
    Some(end.map_or("", |at| &inside[at + 1..]))
}

impl SheetReader<'_, '_> {
    /// Reads to the end of `text`, or at a `depth` above 0 of the open block. Gives what follows.
    ///
    /// Each rule has a parser of its own, since one cannot be moved past text that it has not read. A
    /// prelude is read no further than its first bad token, so nothing is read more than three times.
    fn rules<'t>(&mut self, mut text: &'t str, depth: usize) -> &'t str {
        while self.sheet.parts <= SHEET_PARTS_MAX {
            if let Some(rest) = self.plain_rule(text).or_else(|| after_comment(text)) {
                text = rest;
                continue;
            } else if let (Some(rest), 1..) = (text.trim_ascii_start().strip_prefix('}'), depth) {
                return rest;
            }
            let mut parser = Parser::new(text);
            let after = |parser: &Parser<'_>| &text[parser.position().byte_index()..];
            let (start, kept) = (parser.state(), self.sheet.css.len());
            let (prelude, is_at_rule) = match parser.next().cloned() {
                Err(_) => break,
                Ok(Token::CDO | Token::CDC) if depth == 0 => {
                    text = after(&parser);
                    continue;
                }
                Ok(Token::AtKeyword(name)) => (self.sheet.at_rule(&name, &mut parser, depth), true),
                Ok(_) => {
                    parser.reset(&start);
                    (self.read_selectors(&mut parser), false)
                }
            };
            if prelude.is_err() {
                parser.reset(&start);
                self.sheet.css.truncate(kept);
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
                Ok(Prelude::Selectors(start)) => self.style_rule(start, rest),
                Ok(Prelude::Groups(heads)) => self.groups(&heads, rest, depth + 1),
                Err(Rejected) => split_block(rest).1,
            };
        }
        ""
    }

    /// Reads the rule that starts `text` if its selectors are plain, and gives what follows.
    fn plain_rule<'t>(&mut self, text: &'t str) -> Option<&'t str> {
        if !self.has_plain_prefix {
            return None;
        }
        let Sheet { css, parts, .. } = &mut *self.sheet;
        let (start, spare_parts) = (css.len(), SHEET_PARTS_MAX - *parts);
        let Some((more, block)) = write_selectors(text, self.prefix, spare_parts, css) else {
            css.truncate(start);
            return None;
        };
        *parts += more;
        Some(self.style_rule(start, block))
    }

    fn groups<'t>(&mut self, heads: &[String], text: &'t str, depth: usize) -> &'t str {
        let [head, inner @ ..] = heads else {
            return self.rules(text, depth);
        };
        let Sheet { css, items, .. } = &mut *self.sheet;
        let (start, items_before) = (css.len(), items.len());
        css.push_str(head);
        items.push(Item::GroupStart(start..css.len()));
        let rest = self.groups(inner, text, depth);
        if self.sheet.items.len() == items_before + 1 {
            self.sheet.items.pop();
        } else {
            self.sheet.items.push(Item::GroupEnd);
        }
        rest
    }

    /// Reads the block that starts `text` after its `{`, and gives what follows.
    fn style_rule<'t>(&mut self, selectors_start: usize, text: &'t str) -> &'t str {
        let Sheet { css, items, .. } = &mut *self.sheet;
        let start = css.len();
        let rest = self.style.block(text, css);
        items.push(Item::Rule {
            selectors: selectors_start..start,
            declarations: start..css.len(),
        });
        rest
    }

    fn read_selectors(&mut self, parser: &mut Parser<'_>) -> Result<Prelude, Rejected> {
        let sheet = &mut *self.sheet;
        let start = sheet.css.len();
        loop {
            let css = std::mem::take(&mut self.selector);
            let selector = SelectorWriter::new(self.prefix, &mut sheet.tests, css).write(parser)?;
            sheet.parts += selector.parts;
            sheet.is_past_limit |= selector.is_past_limit;
            require(sheet.parts <= SHEET_PARTS_MAX)?;
            if selector.is_allowed {
                sheet.css.push_str(&selector.css);
                sheet.css.push(SELECTOR_END);
            }
            self.selector = selector.css;
            self.selector.clear();
            if parser.try_parse(Parser::expect_comma).is_err() {
                return require(sheet.css.len() > start).map(|()| Prelude::Selectors(start));
            }
        }
    }
}
