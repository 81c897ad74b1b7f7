//! The shapes, gradients, patterns and clips that figures refer to. Each is written small and flat, as the gate asks, and
//! under an id that nothing else in the body's figures has.
//!
//! Another body on the page can have a costlier target under the same id, and a browser takes the first. So once
//! the references could cost too much that way, the rest go to a twin whose id ends in a hash of its markup.

use std::rc::Rc;

use fumehood_gate::limits::TARGET_BYTES_MAX;
use fumehood_gate::svg::{PRESENTATION, is_plain};
use sha2::{Digest, Sha256};

use super::cost::{PAINT_MAX, Prices};
use super::document::{Document, Node, Root};
use super::figure::{SHAPES, push_attribute, push_geometry};
use super::styles::listed;
use crate::budget::{Meter, Stop};
use crate::hashing::{HashMap, HashSet};

/// One gradient can take its stops and attributes from another.
const ANCESTORS_MAX: usize = 4;
const STOPS_MAX: usize = 20;
const HASH_BYTES: usize = 12;
const ID_BYTES_MAX: usize = 64;
const WORK_PER_BYTE: usize = 24;

#[derive(Clone)]
struct Target {
    id: Rc<str>,
    markup: Rc<str>,
}

pub(super) struct Targets<'d> {
    document: &'d Document<'d>,
    prefix: &'d str,
    meter: &'d Meter<'d>,
    /// By node, with its twin. `None` for one that is too large.
    written: HashMap<usize, Option<[Target; 2]>>,
    /// What each id stands for, without the id.
    taken: HashMap<String, String>,
    renamed: usize,
    /// What references by the plain ids may still cost.
    spare_paint: f32,
    /// Of the figure at hand. Each has its own copy, since the repairs may remove any other.
    definitions: String,
    defined: HashSet<Rc<str>>,
}

impl<'d> Targets<'d> {
    pub(super) fn new(document: &'d Document<'d>, prefix: &'d str, meter: &'d Meter<'d>) -> Self {
        Self {
            document,
            prefix,
            meter,
            written: HashMap::default(),
            taken: HashMap::default(),
            renamed: 0,
            spare_paint: PAINT_MAX / 2.0,
            definitions: String::new(),
            defined: HashSet::default(),
        }
    }

    /// The `defs` of the figure that has just been written, and how many elements that holds.
    pub(super) fn take(&mut self) -> (String, usize) {
        self.defined = HashSet::default();
        match std::mem::take(&mut self.definitions) {
            none if none.is_empty() => (none, 0),
            all => (format!("<defs>{all}</defs>"), all.matches("</").count()),
        }
    }

    /// The id of the node at `index`, if it is one small shape that costs nothing special.
    pub(super) fn shape(&mut self, index: usize, prices: Prices) -> Result<Option<Rc<str>>, Stop> {
        let node = &self.document.nodes[index];
        self.define(index, prices, || {
            let is_special = |(name, value): &(_, _)| {
                matches!(*name, "display" | "stroke-dasharray")
                    || !is_plain(AsRef::<str>::as_ref(value))
            };
            listed(SHAPES, node.name).filter(|_| !node.attributes.iter().any(is_special))?;
            Some(attributes(node) + ">")
        })
    }

    /// If `value` of `user`'s attribute `name` is a `url()` that can stay, its id and its node. Otherwise it becomes
    /// what a browser would fall back on.
    pub(super) fn reference(
        &mut self,
        name: &str,
        value: &mut &'d str,
        user: &Node<'_>,
        root: &Root,
        prices: Prices,
    ) -> Result<Option<(Rc<str>, &'d Node<'d>)>, Stop> {
        let Some((url, fallback)) = value
            .strip_prefix("url(")
            .and_then(|rest| rest.split_once(')'))
        else {
            return Ok(None);
        };
        *value = Some(fallback.trim_ascii())
            .filter(|own| !own.is_empty())
            .unwrap_or("none");
        let document = self.document;
        let find =
            |url: &str| document.find(url.trim_matches([' ', '"', '\'']).strip_prefix('#')?, root);
        let Some(index) = find(url) else {
            return Ok(None);
        };
        let (nodes, meter) = (&document.nodes, self.meter);
        let linked = |node: &Node<'_>| find(node.get("href")?).map(|index| &nodes[index]);
        let children = |node: &'d Node<'d>| node.children.iter().map(|&child| &nodes[child]);
        let whole = |node: &Node<'_>| {
            meter.note_work(
                WORK_PER_BYTE
                    * node
                        .attributes
                        .iter()
                        .map(|(_, own)| 16 + own.len())
                        .sum::<usize>(),
            );
            format!("<{0}{1}></{0}>", node.name, attributes(node))
        };
        let target = &nodes[index];
        let with_parts = || {
            (target.children.len() <= STOPS_MAX).then_some(())?;
            let parts = children(target).map(|part| document.drawn_by(part, root));
            let parts = parts.map(|part| listed(SHAPES, part.name).map(|_| whole(part)));
            Some(attributes(target) + ">" + &parts.collect::<Option<String>>()?)
        };
        let id = match (name, target.name) {
            ("clip-path", "clipPath") => self.define(index, prices, with_parts),
            ("fill" | "stroke", "linearGradient" | "radialGradient") => {
                self.define(index, prices, || {
                    let chain =
                        std::iter::successors(Some(target), |own| linked(own)).take(ANCESTORS_MAX);
                    let mut merged = Node {
                        attributes: Vec::new(),
                        text: "".into(),
                        children: Vec::new(),
                        ..*target
                    };
                    for (name, value) in chain.clone().flat_map(|own| &own.attributes) {
                        meter.note_work(WORK_PER_BYTE * value.len());
                        if merged.get(name).is_none() {
                            merged.set(name, (&**value).into());
                        }
                    }
                    let owner = { chain }.find(|own| !own.children.is_empty())?;
                    let last = owner.children.len() - 1;
                    let picked = (0..=last.min(STOPS_MAX))
                        .map(|stop| &nodes[owner.children[stop * last / last.clamp(1, STOPS_MAX)]]);
                    let stops: String = picked
                        .filter(|stop| stop.name == "stop")
                        .map(whole)
                        .collect();
                    Some(attributes(&merged) + ">" + &stops)
                })
            }
            ("fill" | "stroke", "pattern") => {
                // A hatched bar is still a bar in one colour, and what showed through it still does.
                *value = match children(target).next().and_then(|first| first.get("fill")) {
                    Some(own) if listed("none", own).is_some() => "#80808066",
                    Some(own) if listed("white #fff #ffffff", own).is_none() => own,
                    _ => "gray",
                };
                if is_plain_pattern(target, user) && prices.tile(target, &[]).is_some() {
                    self.define(index, prices, with_parts)
                } else {
                    Ok(None)
                }
            }
            _ => Ok(None),
        };
        Ok(id?.map(|id| (id, target)))
    }

    /// `write` gives the markup of the node from after its id up to its end tag.
    fn define(
        &mut self,
        index: usize,
        prices: Prices,
        write: impl FnOnce() -> Option<String>,
    ) -> Result<Option<Rc<str>>, Stop> {
        if !self.written.contains_key(&index) {
            let node = &self.document.nodes[index];
            let target = write()
                .filter(|rest| rest.len() < TARGET_BYTES_MAX)
                .and_then(|rest| {
                    let id = self.name(
                        node.get("id").unwrap_or_default(),
                        [node.name, &rest].concat(),
                    );
                    let hash =
                        hex::encode(&Sha256::digest([node.name, &rest].concat())[..HASH_BYTES]);
                    let both = [id.clone(), format!("{id}:{hash}")].map(|id| Target {
                        markup: format!(r#"<{0} id="{id}"{rest}</{0}>"#, node.name).into(),
                        id: id.into(),
                    });
                    (both[1].markup.len() <= TARGET_BYTES_MAX).then_some(both)
                });
            self.meter.work_per_byte(
                WORK_PER_BYTE,
                node.attributes.iter().map(|(_, own)| 16 + own.len()).sum(),
            )?;
            self.written.insert(index, target);
        }
        let target = self.written[&index].as_ref().map(|both| {
            self.spare_paint -= prices.any_target();
            // What a pattern costs depends on its user, so no other body's reference may find one by chance.
            let is_pattern = self.document.nodes[index].name == "pattern";
            both[usize::from(is_pattern || self.spare_paint < 0.0)].clone()
        });
        if let Some(Target { id, markup }) = &target
            && self.defined.insert(Rc::clone(id))
        {
            self.definitions.push_str(markup);
            self.meter.check_output(self.definitions.len())?;
        }
        Ok(target.map(|target| target.id))
    }

    fn name(&mut self, written: &str, content: String) -> String {
        let own = written.strip_prefix(self.prefix).unwrap_or(written).chars();
        // Only a twin's id has a colon after the prefix.
        let own = own
            .take_while(|next| *next != ':')
            .filter(|next| next.is_ascii_alphanumeric() || "-._".contains(*next));
        let mut id: String = self.prefix.chars().chain(own.take(ID_BYTES_MAX)).collect();
        while self.taken.get(&id).is_some_and(|other| *other != content) {
            self.renamed += 1;
            id = format!("{}part-{}", self.prefix, self.renamed);
        }
        self.taken.insert(id.clone(), content);
        id
    }
}

/// Whether its tile has the size that it states, and is painted once for `user`.
fn is_plain_pattern(pattern: &Node<'_>, user: &Node<'_>) -> bool {
    let others = ["patternContentUnits", "patternTransform", "viewBox"];
    listed(SHAPES, user.name).is_some()
        && pattern.get("patternUnits") == Some("userSpaceOnUse")
        && others.iter().all(|name| pattern.get(name).is_none())
}

fn attributes(node: &Node<'_>) -> String {
    let mut written = String::new();
    for (name, value) in &node.attributes {
        if listed(PRESENTATION, name).is_some() && is_plain(value) && *name != "stroke-dasharray" {
            push_attribute(&mut written, name, value);
        }
    }
    push_geometry(&mut written, node);
    written
}
