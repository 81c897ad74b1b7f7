//! Finds a pattern's matches, as Python's `finditer` does.

use std::{borrow::Cow, collections::BTreeMap, ops::Range, sync::Arc};

use minijinja::State;
use parking_lot::Mutex;
use regex_automata::{
    Anchored, Input, MatchKind, PatternID,
    hybrid::dfa::{self, DFA},
    nfa::thompson::{
        self, NFA,
        pikevm::{self, PikeVM},
    },
    util::{look::LookMatcher, syntax},
};

use super::pattern::{END, translate};
use crate::child::{
    library::{arguments::Argument, unicode::is_word},
    render::{Result, invalid, pay_for},
};

const MAX_PATTERN_BYTES: usize = 2 << 20;
const MAX_KEPT: usize = 8;
/// The engine that finds groups reads a byte in about this many times as long as it takes to copy one.
const BYTE_PRICE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flags {
    ignore_case: bool,
    multiline: bool,
}

impl Flags {
    pub(super) fn new(
        state: &State,
        ignore_case: Argument<'_>,
        multiline: Argument<'_>,
    ) -> Result<Self> {
        Ok(Self {
            ignore_case: ignore_case.flag(state, false)?,
            multiline: multiline.flag(state, false)?,
        })
    }
}

/// The patterns that this render has compiled, so that a loop compiles its own once.
type Kept = BTreeMap<(String, Flags), Arc<Matcher>>;

pub(super) struct Matcher {
    first: PikeVM,
    longest: PikeVM,
    /// Only this engine tells how far it had to read, which may be far past the match. Unpaid, that
    /// would make finding every match quadratic.
    meter: DFA,
    caches: Mutex<(pikevm::Cache, dfa::Cache)>,
    /// The engine's index for each of the author's groups, and for each of ours.
    groups: Vec<usize>,
    ends: Vec<usize>,
    /// Whether the pattern tells one character past ASCII from another.
    names_others: bool,
}

pub(super) struct Found(Vec<Option<Range<usize>>>);

impl Found {
    pub(super) fn whole(&self) -> Range<usize> {
        self.0[0].clone().expect("a match has its whole")
    }

    pub(super) fn group<'a>(&self, text: &'a str, group: usize) -> Option<&'a str> {
        Some(&text[self.0[group].clone()?])
    }
}

impl Matcher {
    pub(super) fn get(state: &mut State, pattern: &str, flags: Flags) -> Result<Arc<Self>> {
        pay_for(state, pattern.len(), 1)?;
        let key = (pattern.to_owned(), flags);
        if let Some(matcher) = state.get_or_insert_extension_with(Kept::new).get(&key) {
            return Ok(Arc::clone(matcher));
        }
        let names_others = !pattern.is_ascii()
            || [r"\x", r"\u", r"\U"]
                .iter()
                .any(|escape| pattern.contains(escape));
        let matcher = Self::compile(&translate(pattern, flags.multiline)?, flags, names_others)
            .map_err(|cause| {
                let cause = std::iter::successors(Some(&*cause), |cause| cause.source()).last();
                let cause = cause.map(ToString::to_string).unwrap_or_default();
                let reason = cause.rsplit("error: ").next().unwrap_or_default();
                invalid(format!("the pattern is wrong: {reason}"))
            })?;
        pay_for(state, matcher.first.get_nfa().memory_usage(), BYTE_PRICE)?;
        let kept = state.get_or_insert_extension_with(Kept::new);
        if kept.len() == MAX_KEPT {
            kept.clear();
        }
        Ok(Arc::clone(kept.entry(key).or_insert(Arc::new(matcher))))
    }

    fn compile(
        pattern: &str,
        flags: Flags,
        names_others: bool,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let nfa = NFA::compiler()
            .syntax(
                syntax::Config::new()
                    .case_insensitive(flags.ignore_case)
                    .multi_line(flags.multiline),
            )
            .configure(thompson::Config::new().nfa_size_limit(Some(MAX_PATTERN_BYTES)))
            .build(pattern)?;
        let names = nfa.group_info().pattern_names(PatternID::ZERO).enumerate();
        let (ends, groups): (Vec<_>, Vec<_>) =
            names.partition(|(_, name)| name.is_some_and(|name| name.starts_with(END)));
        let [ends, groups] =
            [ends, groups].map(|all| all.into_iter().map(|(index, _)| index).collect());
        let engine = |kind| {
            PikeVM::builder()
                .configure(PikeVM::config().match_kind(kind))
                .build_from_nfa(nfa.clone())
                .map_err(Box::new)
        };
        let (first, longest) = (engine(MatchKind::LeftmostFirst)?, engine(MatchKind::All)?);
        let meter = DFA::config()
            .unicode_word_boundary(true)
            .skip_cache_capacity_check(true)
            .minimum_cache_clear_count(Some(0));
        let meter = DFA::builder()
            .configure(meter)
            .build_from_nfa(nfa.clone())?;
        let caches = Mutex::new((first.create_cache(), meter.create_cache()));
        Ok(Self {
            first,
            longest,
            meter,
            caches,
            groups,
            ends,
            names_others,
        })
    }

    /// How many the author wrote.
    pub(super) fn groups(&self) -> usize {
        self.groups.len() - 1
    }

    pub(super) fn group_named(&self, name: &str) -> Option<usize> {
        let by_name = || {
            let index = self
                .first
                .get_nfa()
                .group_info()
                .to_index(PatternID::ZERO, name)?;
            self.groups.iter().position(|&own| own == index)
        };
        name.parse()
            .ok()
            .filter(|&group| group <= self.groups())
            .or_else(by_name)
    }

    /// Python and the engine disagree on whether `²` or an accent is part of a word, and so on where
    /// `\b` is. Each such character gives way to one of its length on which they agree.
    fn with_pythons_words<'a>(&self, text: &'a str) -> Result<Cow<'a, str>> {
        let is_disputed = |c: char| {
            let at_start =
                LookMatcher::new().is_word_unicode(c.encode_utf8(&mut [0; 4]).as_bytes(), 0);
            at_start.is_ok_and(|is| is != is_word(c))
        };
        if !self.first.get_nfa().look_set_any().contains_word() || !text.contains(is_disputed) {
            return Ok(text.into());
        }
        if self.names_others {
            return Err(invalid(
                r"for this text, a pattern with `\b` must be ASCII: write `\w` for a letter",
            ));
        }
        let agreed = |c: char| match (is_disputed(c), is_word(c)) {
            (false, _) => c,
            (true, true) => ['ª', 'ぁ', '𐀀'][c.len_utf8() - 2],
            (true, false) => ['¤', '€', '🙂'][c.len_utf8() - 2],
        };
        Ok(text.chars().map(agreed).collect())
    }

    pub(super) fn each(
        &self,
        state: &State,
        text: &str,
        limit: usize,
        mut take: impl FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        let text = &*self.with_pythons_words(text)?;
        let (cache, meter_cache) = &mut *self.caches.lock();
        let (mut captures, mut start) = (self.first.create_captures(), 0);
        for count in 1..=limit {
            let input = Input::new(text).range(start..);
            let before = meter_cache.search_total_len();
            let read = match self.meter.try_search_fwd(meter_cache, &input) {
                Ok(_) => meter_cache.search_total_len().saturating_sub(before) * BYTE_PRICE,
                // It gives up at a `\b` in text that is not ASCII, or when its memory is full.
                Err(_) => text.len() - start,
            };
            state
                .consume_fuel(1)
                .and_then(|()| pay_for(state, read, 1))?;
            self.first.search(cache, &input, &mut captures);
            let Some(whole) = captures.get_match() else {
                break;
            };

            // What a `$` took of the text's last newline is no part of the match.
            let end = (self
                .ends
                .iter()
                .find_map(|&index| captures.get_group(index)))
            .map_or(whole.end(), |newline| newline.start);
            let group = |&index: &usize| {
                captures
                    .get_group(index)
                    .map(|span| span.start.min(end)..span.end.min(end))
            };
            take(Found(self.groups.iter().map(group).collect()))?;
            start = end;
            if whole.start() == end && count < limit {
                // Python would now look for a longer match at the same place, which no engine here can.
                let here = Input::new(text).range(end..).anchored(Anchored::Yes);
                if self
                    .longest
                    .find(cache, here)
                    .is_some_and(|longest| longest.end() > whole.end())
                {
                    return Err(invalid(
                        "the pattern matches both nothing and something at one place: make it need a character",
                    ));
                }
                let Some(next) = text[end..].chars().next() else {
                    break;
                };
                start += next.len_utf8();
            }
        }
        Ok(())
    }
}
