//! The options, as `js/src/sanitize-html/compile.ts` has arranged them by tag.

use std::mem;

use foldhash::HashMap;
use fumehood_core::rewrite::{Source, Spent, TagName};
use serde::{Deserialize, Deserializer};

use super::attributes::AttributeRules;
use super::nesting::Nesting;
use super::plain_tags::PlainTags;
use crate::host::ask;

/// The way to JavaScript and back, and each string that goes it.
const WORK_PER_CALLBACK: usize = 400;
const WORK_PER_ARGUMENT: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "they are separate options")]
pub(super) struct Rules {
    /// Once the policy has been made, those whose names have [numbers](TagName::number) are in `by_number`.
    pub(super) tags: HashMap<String, TagRules>,
    #[serde(skip)]
    by_number: Vec<Option<Box<TagRules>>>,
    pub(super) every_tag: TagRules,
    /// Whether the tags, or the attributes, are left to the policy.
    pub(super) allows_any_tag: bool,
    pub(super) allows_any_attribute: bool,
    /// The four values of `disallowedTagsMode`.
    pub(super) escapes: bool,
    pub(super) reaches_content: bool,
    pub(super) escapes_attributes: bool,
    pub(super) nesting_limit: usize,
    pub(super) need_values: Names,
    pub(super) may_be_empty: Names,
    pub(super) hold_urls: Names,
    pub(super) allows_scheme_relative: bool,
    pub(super) has_html_boundary: bool,
    /// Whether `/>` ends an HTML element too.
    pub(super) closes_any_tag: bool,
    /// Without it, a frame may have any host.
    pub(super) frames: Option<Frames>,
    pub(super) on_open_tag: bool,
    pub(super) on_close_tag: bool,
    pub(super) text_filter: bool,
    pub(super) exclusive_filter: bool,
}

impl Rules {
    pub(super) fn number_tags(&mut self) {
        let sees_any_tag = self.on_open_tag
            || self.on_close_tag
            || self.exclusive_filter
            || self.every_tag.transform.is_some();
        for (name, mut own) in mem::take(&mut self.tags) {
            let Nesting {
                is_void,
                is_raw_text,
                is_foreign,
                ..
            } = own.nesting;
            let is_plain = own.is_allowed
                && AttributeRules::new(self, Some(&own)).allow_none()
                && !(sees_any_tag || own.transform.is_some() || name == "html")
                && !(is_void || is_raw_text || is_foreign.is_some());
            own.plain = PlainTags::new(&name).filter(|_| is_plain);
            let Some(number) = TagName::new(&name).number else {
                self.tags.insert(name, own);
                continue;
            };
            (self.by_number).resize_with(self.by_number.len().max(number + 1), || None);
            self.by_number[number] = Some(own.into());
        }
    }

    #[inline(always)]
    pub(super) fn of_tag(&self, name: &TagName<'_>) -> Option<&TagRules> {
        match name.number {
            Some(number) => self.by_number.get(number)?.as_deref(),
            None => self.tags.get(&*name.text),
        }
    }
}

#[derive(Clone, Deserialize)]
pub(super) struct Frames {
    pub(super) hosts: Vec<String>,
    pub(super) domains: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TagRules {
    #[serde(skip)]
    pub(super) nesting: Nesting,
    /// If it is an ordinary element that stays, and has no attribute and no callback.
    #[serde(skip)]
    pub(super) plain: Option<PlainTags>,
    pub(super) is_allowed: bool,
    pub(super) is_non_text: bool,
    /// Whether it ends in `/>` when it is escaped.
    pub(super) is_self_closing: bool,
    pub(super) transform: Option<Transform>,
    pub(super) attributes: Names,
    /// An attribute, whether it may have several values, and those that it may have.
    pub(super) values: Vec<(String, bool, Names)>,
    pub(super) classes: Option<Names>,
    /// By property, the values that it may have.
    pub(super) styles: Option<Vec<(String, Names)>>,
    pub(super) schemes: Option<Names>,
}

/// What `simpleTransform` was given. With no `tag`, it is a function of the caller's.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Transform {
    pub(super) tag: Option<String>,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) merges: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Names {
    /// In order of length first, which settles most comparisons. That is quicker than a hash.
    #[serde(deserialize_with = "sorted")]
    pub(super) exact: Vec<String>,
    /// A `*` stands for any text.
    pub(super) globs: Vec<String>,
    /// JavaScript's name for a list of regular expressions.
    patterns: Option<String>,
}

fn sorted<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<String>, D::Error> {
    let mut names = Vec::<String>::deserialize(list)?;
    names.sort_unstable_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    Ok(names)
}

impl Names {
    pub(super) fn is_empty(&self) -> bool {
        self.exact.is_empty() && self.globs.is_empty()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        let matches = |list: &String| ask("matches", vec![list.clone(), name.to_owned()]).is_some();
        let order = |own: &String| (own.len(), own.as_str()).cmp(&(name.len(), name));
        self.exact.binary_search_by(order).is_ok()
            || self.globs.iter().any(|glob| fits_glob(glob, name))
            || self.patterns.as_ref().is_some_and(matches)
    }

    /// About how many nanoseconds [`has`](Self::has) takes, but for the caller's own expressions.
    pub(super) fn work(&self) -> usize {
        20 * (1 + self.globs.len()) + self.patterns.as_ref().map_or(0, |_| WORK_PER_CALLBACK)
    }
}

/// Runs one of the caller's functions. If it throws, the answer is empty, and JavaScript discards the result.
pub(super) fn call(
    callback: &str,
    arguments: Vec<String>,
    source: &Source<'_>,
) -> Result<Vec<String>, Spent> {
    let work = arguments.iter().map(|text| WORK_PER_ARGUMENT + text.len());
    source.pay(WORK_PER_CALLBACK + work.sum::<usize>())?;
    Ok(ask(callback, arguments).unwrap_or_default())
}

fn fits_glob(glob: &str, name: &str) -> bool {
    let mut pieces = glob.split('*');
    let (first, last) = (pieces.next(), pieces.next_back());
    let middle = name.strip_prefix(first.unwrap_or_default());
    let middle = middle.and_then(|rest| rest.strip_suffix(last.unwrap_or_default()));
    let after = |rest, piece| Some(str::split_once(rest, piece)?.1);
    middle.is_some_and(|middle| pieces.try_fold(middle, after).is_some())
}
