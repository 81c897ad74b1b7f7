//! What ammonia's tree for a body will cost, in bytes, added up as the real parser builds it.
//!
//! Memory is charged at its size. Work that the walk does on shared memory is charged as the bytes
//! that would take as long, so one limit bounds both.

use std::time::Duration;

use html5ever::{Attribute, QualName};

use crate::markup::{Kind, Name};
use crate::meter::{Meter, Stop, host_time};
use crate::policy::{Check, Rules};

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
    depth: usize,
    host_steps: usize,
    host_steps_paid: usize,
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
    pub(super) fn add_element(&mut self, name: &QualName, attributes: &[Attribute], rules: &Rules) {
        let element = rules.element(Name::new(&name.local));
        let count = attributes.len() + usize::from(element.kind == Kind::Link);
        self.add_node();
        self.add(count.min(1), ATTRIBUTE_LIST_BYTES);
        self.add(count, ATTRIBUTE_BYTES);
        for Attribute { name, value } in attributes {
            let check = element.attribute(&name.local).map(|rule| rule.check);
            match check {
                None if &*name.local == "id" => self.add(value.len() / ID_DIVISOR, 1),
                // The copies of a value that is dropped share their bytes.
                None => {}
                Some(Check::Text) => self.add(value.len(), 1),
                Some(Check::SourceSet(_)) => self.add(value.len(), SOURCE_SET_FACTOR),
                Some(_) => self.add(value.len(), PARSED_VALUE_FACTOR),
            }
            self.host_steps = self
                .host_steps
                .saturating_add(check.map_or(0, |check| check.host_steps(value)));
        }
    }

    pub(super) fn add_depth(&mut self, name: &QualName, depth: usize) {
        self.depth = self.depth.max(depth);
        if matches!(&*name.local, "template" | "selectedcontent") {
            self.add(depth, ANCESTOR_BYTES);
            // A template's content has a node of its own.
            self.add_node();
        }
    }

    pub(super) fn check(&mut self, meter: &mut Meter<'_>) -> Result<(), Stop> {
        if self.depth > meter.budget.tree_depth {
            return Err(Stop::TreeDepth);
        }
        if self.bytes > meter.budget.tree_bytes {
            return Err(Stop::TreeBytes);
        }
        let paid = std::mem::replace(&mut self.host_steps_paid, self.host_steps);
        meter.spend_host_steps(self.host_steps - paid)
    }

    /// A rough figure that tells a scheduler what is coming. No refusal rests on it.
    pub(super) fn walk_time(&self) -> Duration {
        Duration::from_nanos((self.bytes as u64).saturating_mul(WALK_NANOS_PER_BYTE))
            + host_time(self.host_steps) * PARSES_PER_URL
    }
}
