//! Which attributes the options leave on a tag, and with what values.

use std::borrow::Cow;

use cssparser::{Delimiter, ParseError, Parser};
use fumehood_core::rewrite::{self, Attributes, Source, Spent};

use super::rules::{Names, Rules, TagRules};

const WORK_PER_PARSED_BYTE: usize = 8;

/// The rules for one tag: its own, and those for every tag.
pub(super) struct AttributeRules<'r> {
    rules: &'r Rules,
    levels: [Option<&'r TagRules>; 2],
}

impl<'r> AttributeRules<'r> {
    pub(super) fn new(rules: &'r Rules, own: Option<&'r TagRules>) -> Self {
        let levels = [own, Some(&rules.every_tag)];
        Self { rules, levels }
    }

    fn levels(&self) -> impl Iterator<Item = &'r TagRules> + Clone {
        self.levels.into_iter().flatten()
    }

    pub(super) fn allow_none(&self) -> bool {
        let is_bare = |level: &TagRules| level.attributes.is_empty() && level.values.is_empty();
        !self.rules.allows_any_attribute && self.levels().all(is_bare)
    }

    /// Whether some value of `name` may stay.
    pub(super) fn lists(&self, name: &str) -> bool {
        let lists = |level: &TagRules| {
            level.attributes.has(name) || level.values.iter().any(|(listed, ..)| listed == name)
        };
        self.rules.allows_any_attribute || self.levels().any(lists)
    }

    pub(super) fn apply(
        &self,
        list: &mut Attributes<'_>,
        source: &Source<'_>,
    ) -> Result<(), Spent> {
        let mut status = Ok(());
        list.retain_mut(|(name, value)| {
            let stays = status.and_then(|()| self.filter(name, value, source));
            status = stays.map(drop);
            stays.unwrap_or(false)
        });
        status
    }

    fn filter(
        &self,
        name: &str,
        value: &mut Cow<'_, str>,
        source: &Source<'_>,
    ) -> Result<bool, Spent> {
        let rules = self.rules;
        if value.is_empty() && rules.need_values.has(name) && !rules.may_be_empty.has(name) {
            return Ok(false);
        }
        if !rules.allows_any_attribute && !self.levels().any(|level| level.attributes.has(name)) {
            let mut lists = self.levels().flat_map(|level| &level.values);
            let Some((_, has_several, allowed)) = lists.find(|(listed, ..)| listed == name) else {
                return Ok(false);
            };
            if *has_several {
                *value = listed_words(value, &[allowed].into_iter(), source)?.into();
            } else if !allowed.has(value) {
                *value = "".into();
            }
        }
        let narrowed = match name {
            "class" => self.classes(value, source)?,
            "style" => Some(self.style(value, source)?),
            "srcset" => {
                source.pay(value.len().saturating_mul(WORK_PER_PARSED_BYTE))?;
                Some(rewrite::retain_candidates(value, |url| {
                    self.allows_url(url)
                }))
            }
            _ => return Ok(!rules.hold_urls.has(name) || self.allows_url(value)),
        };
        if let Some(narrowed) = narrowed {
            *value = narrowed.into();
        }
        Ok(!value.is_empty())
    }

    fn allows_url(&self, url: &str) -> bool {
        let schemes = self.levels().find_map(|level| level.schemes.as_ref());
        match rewrite::scheme(url) {
            Some(scheme) => schemes.is_some_and(|schemes| schemes.has(&scheme)),
            None => self.rules.allows_scheme_relative || !rewrite::is_scheme_relative(url),
        }
    }

    /// `None` if no list applies.
    fn classes(&self, value: &str, source: &Source<'_>) -> Result<Option<String>, Spent> {
        let lists = self.levels().filter_map(|level| level.classes.as_ref());
        let is_listed = lists.clone().next().is_some();
        (is_listed.then(|| listed_words(value, &lists, source))).transpose()
    }

    /// Where no list applies, the properties are left to the policy.
    fn style(&self, style: &str, source: &Source<'_>) -> Result<String, Spent> {
        let lists = self.levels().filter_map(|level| level.styles.as_ref());
        source.pay(style.len().saturating_mul(WORK_PER_PARSED_BYTE))?;
        let (mut parser, mut kept) = (Parser::new(style), Vec::new());
        while !parser.is_exhausted() {
            let Ok((property, value)) = parser.parse_until_after(Delimiter::Semicolon, declaration)
            else {
                continue;
            };
            let bare = value.strip_suffix("!important").unwrap_or(value).trim_end();
            let mut stays = lists.clone().next().is_none();
            for (_, allowed) in lists.clone().flatten().filter(|(name, _)| name == property) {
                source.pay(allowed.work())?;
                stays = stays || allowed.has(bare);
            }
            kept.extend(stays.then(|| [property, value].join(":")));
        }
        Ok(kept.join(";"))
    }
}

/// A property and its value, as they were written.
fn declaration<'i>(parser: &mut Parser<'i>) -> Result<(&'i str, &'i str), ParseError<()>> {
    parser.skip_whitespace();
    let start = parser.position();
    parser.expect_ident()?;
    let property = parser.slice_from(start);
    parser.expect_colon()?;
    let start = parser.position();
    while parser.next().is_ok() {}
    Ok((property, parser.slice_from(start).trim()))
}

fn listed_words<'n>(
    words: &str,
    lists: &(impl Iterator<Item = &'n Names> + Clone),
    source: &Source<'_>,
) -> Result<String, Spent> {
    let (mut kept, work) = (Vec::new(), lists.clone().map(Names::work).sum());
    for word in words.split_ascii_whitespace() {
        source.pay(work)?;
        if lists.clone().any(|list| list.has(word)) {
            kept.push(word);
        }
    }
    Ok(kept.join(" "))
}
