//! Writes what a figure draws, and nothing else. A `use` stays if it stands for one small shape. Any other gives
//! way to a copy of what it stands for, so that its cost can be counted.

use std::hash::BuildHasher;

use fumehood_gate::limits::{SHAPES_MAX, SHAPES_PER_REFERENCE};
use fumehood_gate::svg::{GEOMETRY, PRESENTATION, is_plain};

use super::cost::{PAINT_MAX, PER_EARLIER_SHAPE, PER_FIGURE, PER_FONT, Prices};
use super::document::{DEPTH_MAX, Document, Node, Root};
use super::frame::Frame;
use super::geometry::{numbers, transform};
use super::styles::listed;
use super::targets::Targets;
use crate::budget::{Meter, Stop};
use crate::hashing::HashSet;
use crate::html::escape_text;
use crate::policy::urls::inline_image;
use crate::policy::{AttributeFilter, PolicyOption};

pub(super) const SHAPES: &str = "path circle ellipse line polygon polyline rect";
/// The copies that take the place of `use` may add this many times the input's length, up to so many bytes.
const GROWTH_MAX: usize = 32;
const GROWTH_BYTES_MAX: usize = 2 << 20;
const WORK_PER_ELEMENT: usize = 400;
const WORK_PER_BYTE: usize = 24;

pub(super) enum Failure {
    NotAFigure,
    TooCostly,
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// What the figures of one body may still spend.
#[derive(Clone, Copy)]
struct Spare {
    paint: f32,
    shapes: usize,
}

/// The figures of one body.
pub(super) struct Figures<'d> {
    document: &'d Document<'d>,
    keeps_images: bool,
    meter: &'d Meter<'d>,
    targets: Targets<'d>,
    families: HashSet<&'d str>,
    /// Each [`Place::font`] that has text, with each block of Unicode in that.
    fonts: HashSet<(u64, u32)>,
    spare: Spare,
    /// A figure that fails has used these all the same.
    spare_bytes: usize,
    /// How many shapes the figure at hand has so far.
    drawn: f32,
    pub(super) is_simplified: bool,
}

/// What an element has from those around it.
#[derive(Clone, Copy)]
struct Place<'d> {
    root: &'d Root,
    prices: Prices,
    depth: usize,
    is_in_text: bool,
    /// A hash of all that may choose a font or its size on the screen.
    font: u64,
    dashes: Option<&'d str>,
    /// Whether `fill` and `stroke` name a gradient.
    has_gradient: [bool; 2],
}

impl<'d> Figures<'d> {
    pub(super) fn new(
        document: &'d Document<'d>,
        settings: &AttributeFilter<'d>,
        meter: &'d Meter<'d>,
    ) -> Self {
        // With no prefix, a reference could find an icon of the page.
        let prefix = Some(settings.id_prefix()).filter(|prefix| !prefix.is_empty());
        Self {
            document,
            keeps_images: settings.has(PolicyOption::InlineImages),
            meter,
            targets: Targets::new(
                document,
                prefix.unwrap_or(settings.context.id_prefix()),
                meter,
            ),
            families: HashSet::default(),
            fonts: HashSet::default(),
            spare: Spare {
                paint: PAINT_MAX,
                shapes: SHAPES_MAX,
            },
            spare_bytes: meter.input_bytes
                + meter
                    .input_bytes
                    .saturating_mul(GROWTH_MAX)
                    .min(GROWTH_BYTES_MAX),
            drawn: 0.0,
            is_simplified: false,
        }
    }

    pub(super) fn write(&mut self, root: &'d Root) -> Result<String, Failure> {
        let svg = &self.document.nodes[root.nodes.start];
        let Frame { start_tag, prices } = Frame::of(svg, root).ok_or(Failure::NotAFigure)?;
        let place = Place {
            root,
            prices,
            depth: 0,
            is_in_text: false,
            font: 0,
            dashes: None,
            has_gradient: [false; 2],
        };
        let (spare, mut content) = (self.spare, String::new());
        self.drawn = 0.0;
        let drawn = self.element(svg, place, &mut content);
        let (definitions, shapes) = self.targets.take();
        let drawn = drawn.and_then(|()| self.spend(PER_FIGURE, shapes + 2, definitions.len()));
        if drawn.is_err() || content.is_empty() {
            self.spare = spare;
            return drawn.and(Err(Failure::NotAFigure));
        }
        Ok([&start_tag, &definitions, &content, "</svg>"].concat())
    }

    fn spend(&mut self, paint: f32, shapes: usize, bytes: usize) -> Result<(), Failure> {
        self.meter.work(WORK_PER_ELEMENT)?;
        self.spare_bytes = self
            .spare_bytes
            .checked_sub(bytes)
            .ok_or(Failure::TooCostly)?;
        self.meter.work_per_byte(WORK_PER_BYTE, bytes)?;
        self.spare.shapes = self
            .spare
            .shapes
            .checked_sub(shapes)
            .ok_or(Failure::TooCostly)?;
        self.spare.paint -= paint;
        if self.spare.paint >= 0.0 {
            Ok(())
        } else {
            Err(Failure::TooCostly)
        }
    }

    fn element(
        &mut self,
        node: &'d Node<'d>,
        mut place: Place<'d>,
        out: &mut String,
    ) -> Result<(), Failure> {
        let is_outermost = place.depth == 0;
        let target = node
            .get("href")
            .and_then(|href| self.document.find(href.strip_prefix('#')?, place.root));
        let name = match node.name {
            _ if node.get("display") == Some("none") => return self.spend(0.0, 0, 1),
            "svg" if is_outermost => "g",
            "a" if place.is_in_text => "tspan",
            "a" | "switch" => "g",
            "textPath" => "tspan",
            "image" if self.is_kept_image(node)? => "image",
            "use" if target.is_some() => "use",
            "g" | "svg" | "text" | "tspan" => node.name,
            "" if place.is_in_text => {
                escape_text(&node.text, |escaped| out.push_str(escaped));
                let mut paint = place.prices.element(node, place.gradients());
                for block in node.text.chars().map(|next| u32::from(next) >> 7) {
                    paint += f32::from(self.fonts.insert((place.font, block))) * PER_FONT;
                }
                return self.spend(paint, 0, 1 + node.text.len());
            }
            other if listed(SHAPES, other).is_some() => other,
            _ => return self.spend(0.0, 0, 1),
        };
        place.is_in_text = matches!(name, "text" | "tspan");
        place.depth += 1;
        if place.depth > DEPTH_MAX {
            return Err(Failure::TooCostly);
        }
        let bytes = node
            .attributes
            .iter()
            .map(|(name, value)| name.len() + value.len());
        self.spend(0.0, 1, name.len() + bytes.sum::<usize>())?;
        let mut attributes = self.presentation(node, &mut place)?;
        self.spend(place.prices.element(node, place.gradients()), 0, 0)?;
        if name != "g" {
            self.drawn += 1.0;
            self.spare.paint -= PER_EARLIER_SHAPE * self.drawn;
        }
        let mut children = &node.children[..];
        if name == "image" {
            push_attribute(&mut attributes, "href", &image_url(node));
        } else if let ("use", Some(target)) = (name, target) {
            let shape = &self.document.nodes[target];
            if place.dashes.is_none()
                && let Some(id) = self.targets.shape(target, place.prices)?
            {
                self.meter
                    .work_per_byte(WORK_PER_BYTE, shape.get("d").map_or(0, str::len))?;
                let paint = place.prices.inside(shape).element(shape, place.gradients());
                self.spend(paint, SHAPES_PER_REFERENCE, 0)?;
                push_attribute(&mut attributes, "href", &format!("#{id}"));
                children = &[];
            } else {
                return self.copy(node, shape, &attributes, place, out);
            }
        } else if node.name == "switch" {
            children = &children[..children.len().min(1)];
        }
        if !is_outermost {
            push_geometry(&mut attributes, node);
        }
        // A group that says nothing needs no tags.
        let has_tags = name != "g" || !attributes.is_empty();
        let start = out.len();
        out.extend(
            ["<", name, &attributes, ">"]
                .into_iter()
                .filter(|_| has_tags),
        );
        let content = out.len();
        for &child in children
            .iter()
            .filter(|_| matches!(name, "g" | "svg" | "text" | "tspan"))
        {
            self.element(&self.document.nodes[child], place, out)?;
        }
        if name == "g" && out.len() == content {
            out.truncate(start);
        } else if has_tags {
            out.extend(["</", name, ">"]);
        }
        Ok(())
    }

    /// Writes `target` in the place of a `use` that has these `attributes`.
    fn copy(
        &mut self,
        user: &Node<'_>,
        target: &'d Node<'d>,
        attributes: &str,
        mut place: Place<'d>,
        out: &mut String,
    ) -> Result<(), Failure> {
        let offset = |name| {
            numbers(user.get(name).unwrap_or_default())
                .next()
                .unwrap_or(0.0)
        };
        let (own, _) = user
            .get("transform")
            .and_then(transform)
            .unwrap_or_default();
        let (whole, _) = transform(&format!("{own}translate({} {})", offset("x"), offset("y")))
            .ok_or(Failure::TooCostly)?;
        let mut start_tag = ["<g", attributes].concat();
        push_attribute(&mut start_tag, "transform", &whole);
        let start = out.len();
        out.extend([&start_tag, ">"]);
        if target.name == "symbol" {
            self.spend(
                place.prices.element(target, 0),
                1,
                target.attributes.iter().map(|(_, own)| own.len()).sum(),
            )?;
            place.depth += 1;
            let size = (user.get("height"), user.get("width"));
            place.font = self.fonts.hasher().hash_one((place.font, size));
            out.extend(["<svg", &self.presentation(target, &mut place)?]);
            let size = ["height", "width"].map(|name| (name, user.get(name).or(target.get(name))));
            for (name, value) in size
                .into_iter()
                .chain(["preserveAspectRatio", "viewBox"].map(|name| (name, target.get(name))))
            {
                push_attribute(
                    out,
                    name,
                    value.filter(|own| is_plain(own)).unwrap_or_default(),
                );
            }
            out.push('>');
            for &child in &target.children {
                self.element(&self.document.nodes[child], place, out)?;
            }
            out.push_str("</svg>");
        } else {
            self.element(target, place, out)?;
        }
        if out.len() == start + start_tag.len() + 1 {
            out.truncate(start);
        } else {
            out.push_str("</g>");
        }
        Ok(())
    }

    /// The attributes that say how `node` looks. `place` then has what its children inherit.
    fn presentation(
        &mut self,
        node: &'d Node<'d>,
        place: &mut Place<'d>,
    ) -> Result<String, Failure> {
        let (mut written, is_outermost) = (String::new(), node.parent.is_none());
        place.prices = place.prices.inside(node);
        for (name, value) in &node.attributes {
            let scales = |list: &str| {
                ["matrix", "scale", "skew"]
                    .iter()
                    .any(|own| list.contains(own))
            };
            let is_view =
                node.get("viewBox").is_some() && matches!(*name, "height" | "viewBox" | "width");
            if name.starts_with("font-") || is_view || (*name == "transform" && scales(value)) {
                place.font = self.fonts.hasher().hash_one((place.font, name, value));
            }
        }
        let mut dashes = node
            .get("stroke-dasharray")
            .filter(|own| is_plain(own) && !own.is_empty());
        if let Some(own) = dashes.filter(|own| !own.eq_ignore_ascii_case("inherit")) {
            place.dashes = Some(own).filter(|own| *own != "none");
        }
        if let Some(pattern) = place.dashes.filter(|_| !node.is_container()) {
            self.meter.work_per_byte(WORK_PER_BYTE, pattern.len())?;
            match place.prices.dashes(node, pattern) {
                cost if cost < self.spare.paint / 4.0 => self.spare.paint -= cost,
                _ => (dashes, place.dashes, self.is_simplified) = (Some("none"), None, true),
            }
        }
        for (name, value) in node
            .attributes
            .iter()
            .filter(|(name, _)| listed(PRESENTATION, name).is_some())
        {
            let mut value = value.trim_ascii();
            let reference = match *name {
                "overflow" if is_outermost => continue,
                "stroke-dasharray" => continue,
                "clip-path" | "fill" | "stroke" => {
                    self.targets
                        .reference(name, &mut value, node, place.root, place.prices)?
                }
                "font-family" if self.families.insert(value) => {
                    self.spend(Prices::fonts(value), 0, 0).map(|()| None)?
                }
                _ => None,
            };
            if let Some(paint) = ["fill", "stroke"].iter().position(|own| own == name) {
                // A value that a browser does not take leaves what was inherited.
                place.has_gradient[paint] =
                    reference.is_some() || (place.has_gradient[paint] && value != "none");
            }
            if let Some((id, target)) = reference {
                let is_pattern = target.name == "pattern";
                let parts = target
                    .children
                    .iter()
                    .filter(|_| *name == "clip-path" || is_pattern);
                let parts: Vec<_> = parts
                    .map(|&part| {
                        self.document
                            .drawn_by(&self.document.nodes[part], place.root)
                    })
                    .collect();
                self.meter.work(
                    WORK_PER_BYTE
                        * parts
                            .iter()
                            .filter_map(|part| part.get("d"))
                            .map(str::len)
                            .sum::<usize>(),
                )?;
                let paint = place.prices.tile(target, &parts).filter(|_| is_pattern);
                self.spend(
                    paint.unwrap_or_else(|| place.prices.clip(&parts)),
                    SHAPES_PER_REFERENCE,
                    0,
                )?;
                push_attribute(&mut written, name, &format!("url(#{id})"));
            } else if is_plain(value) {
                push_attribute(&mut written, name, value);
            }
        }
        push_attribute(&mut written, "stroke-dasharray", dashes.unwrap_or_default());
        Ok(written)
    }

    fn is_kept_image(&self, image: &Node<'_>) -> Result<bool, Stop> {
        self.meter
            .work_per_byte(4, image.get("href").map_or(0, str::len))?;
        let url = image_url(image);
        Ok(self.keeps_images
            && inline_image::is_raster_image(&url)
            && !inline_image::is_inflated(&url, self.meter)?)
    }
}

impl Place<'_> {
    fn gradients(self) -> usize {
        self.has_gradient.into_iter().map(usize::from).sum()
    }
}

fn image_url(image: &Node<'_>) -> String {
    image
        .get("href")
        .unwrap_or_default()
        .split_ascii_whitespace()
        .collect()
}

pub(super) fn push_geometry(out: &mut String, node: &Node<'_>) {
    for (name, value) in &node.attributes {
        if *name == "transform" {
            push_attribute(out, name, &transform(value).unwrap_or_default().0);
        } else if listed(GEOMETRY, name).is_some() && is_plain(value) {
            push_attribute(out, name, value);
        }
    }
}

/// With its white space collapsed, and nothing that would need an escape. An empty one is left out.
pub(super) fn push_attribute(out: &mut String, name: &str, value: &str) {
    let value = value.replace('"', "'");
    let mut words = value
        .split(|next: char| next.is_whitespace() || "&<>".contains(next))
        .filter(|word| !word.is_empty());
    if let Some(first) = words.next() {
        out.extend([" ", name, "=\"", first]);
        out.extend(words.flat_map(|word| [" ", word]));
        out.push('"');
    }
}
