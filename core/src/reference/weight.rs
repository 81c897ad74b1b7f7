//! What ammonia's tree for a body will cost, in bytes, added up as the real parser builds it.
//!
//! Memory is charged at its size. Work that the walk does on shared memory is charged as the bytes
//! that would take as long, so one limit bounds both.

use std::time::Duration;

use html5ever::Attribute;

use crate::budget::{Meter, Stop, url_time};
use crate::policy::urls::cost;
use crate::policy::{Check, Rules, Settings, UrlSyntax, srcset};

/// A node of 144 bytes, and its place in the walk's stack and the serializer's queue.
const NODE_BYTES: usize = 192;
/// A list of attributes starts with room for four, and doubles.
const ATTRIBUTE_LIST_BYTES: usize = 96;
const ATTRIBUTE_BYTES: usize = 80;
/// A formatted message in a list that doubles.
const ERROR_BYTES: usize = 96;
/// For each byte of a value that is parsed, twice or more (`reopened-link`).
const PARSED_VALUE_FACTOR: usize = 8;
/// Three bytes can be a candidate, with a `String` and three URL parses of its own.
const SOURCE_SET_FACTOR: usize = 48;
/// The walk starts by hashing every id, allowed or not, which takes no memory (`reopened-id`).
const ID_DIVISOR: usize = 8;
/// For each ancestor that is visited on an element's behalf (`deep-templates`, `deep-selected`).
const ANCESTOR_BYTES: usize = 2;
/// About how long ammonia walks for each byte of weight (`foster`).
const WALK_NANOS_PER_BYTE: u64 = 2;
/// By ammonia twice, and by the attribute function.
const PARSES_PER_URL: u32 = 3;

#[derive(Default)]
pub(super) struct Weight {
    bytes: usize,
    url_steps: usize,
    url_steps_paid: usize,
}

impl Weight {
    fn add(&mut self, count: usize, bytes_each: usize) {
        self.bytes = self.bytes.saturating_add(count.saturating_mul(bytes_each));
    }

    pub(super) fn add_node(&mut self) {
        self.add(1, NODE_BYTES);
    }

    pub(super) fn add_error(&mut self) {
        self.add(1, ERROR_BYTES);
    }

    /// Each further `<html>` makes ammonia's sink collect the names of the root's attributes.
    pub(super) fn add_root_attributes(&mut self, count: usize) {
        self.add(count, ATTRIBUTE_BYTES);
    }

    /// Called for every copy of an element that the parser makes.
    pub(super) fn add_element(
        &mut self,
        tag: &str,
        attributes: &[Attribute],
        depth: usize,
        rules: &Rules,
        settings: &dyn Settings,
    ) {
        let element = rules.element_named(tag, settings);
        let count = attributes.len() + element.forced.len() + usize::from(tag == "a");
        self.add_node();
        self.add(count.min(1), ATTRIBUTE_LIST_BYTES);
        self.add(count, ATTRIBUTE_BYTES);
        if matches!(tag, "template" | "selectedcontent") {
            self.add(depth, ANCESTOR_BYTES);
            // A template's content has a node of its own.
            self.add_node();
        }
        for Attribute { name, value } in attributes {
            let name = &*name.local;
            let check = (element.attribute(name).map(|rule| rule.check))
                .or(rules.has_allowed_prefix(name).then_some(Check::Text));
            // ammonia also parses the URLs of the elements that it removes.
            let is_read = check.is_some() || !element.is_allowed();
            match (check, UrlSyntax::of(tag, name)) {
                (_, UrlSyntax::SourceSet) if is_read => {
                    self.add(value.len(), SOURCE_SET_FACTOR);
                    srcset::parse(value).for_each(|candidate| self.add_url(candidate.url));
                }
                (_, UrlSyntax::List) if is_read => {
                    self.add(value.len(), SOURCE_SET_FACTOR);
                    (value.split_ascii_whitespace()).for_each(|url| self.add_url(url));
                }
                (Some(Check::Url(_)), _) | (_, UrlSyntax::Single) if is_read => {
                    self.add(value.len(), PARSED_VALUE_FACTOR);
                    self.add_url(value);
                }
                (Some(Check::Text), _) => self.add(value.len(), 1),
                (Some(_), _) => self.add(value.len(), PARSED_VALUE_FACTOR),
                (None, _) if name == "id" => self.add(value.len() / ID_DIVISOR, 1),
                // The copies of a value that is dropped share their bytes.
                (None, _) => {}
            }
        }
    }

    fn add_url(&mut self, url: &str) {
        let steps = cost::host_steps(url).saturating_add(cost::path_steps(url, None));
        self.url_steps = self.url_steps.saturating_add(steps);
    }

    pub(super) fn pay(&mut self, meter: &Meter<'_>) -> Result<(), Stop> {
        if self.bytes > meter.budget.tree_bytes {
            return Err(Stop::TreeBytes);
        }
        let paid = std::mem::replace(&mut self.url_steps_paid, self.url_steps);
        meter.add_url_steps(self.url_steps - paid)
    }

    /// A rough figure that tells a scheduler what is coming. No refusal rests on it.
    pub(super) fn walk_time(&self) -> Duration {
        Duration::from_nanos((self.bytes as u64).saturating_mul(WALK_NANOS_PER_BYTE))
            + url_time(self.url_steps) * PARSES_PER_URL
    }
}
