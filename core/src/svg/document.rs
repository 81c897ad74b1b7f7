//! All the SVG of a body, as a tree. It is read from the source, much as XML would be.

use std::borrow::Cow;
use std::ops::Range;

use fumehood_gate::svg::{ELEMENTS, GEOMETRY, PRESENTATION};

use super::sheet::Sheet;
use super::styles::{listed, set_style};
use crate::budget::{Meter, Stop};
use crate::hashing::HashMap;
use crate::html::{Name, Opening, RawName, Scanner, TextKind, Typing, decode, find_katex_end, tag};
use crate::policy::Lists;

/// A formula takes three levels for each fraction.
pub(super) const DEPTH_MAX: usize = 100;
/// What is read and not written. Those from `desc` on have content that is no drawing.
const OTHER_ELEMENTS: &str =
    "a switch symbol textPath desc foreignObject metadata script style title";
const OTHER_ATTRIBUTES: &str = "aria-hidden aria-label class display hidden href id patternContentUnits patternTransform style";
/// MathJax marks these for its page's sheet, which draws the rules of a table and lets a label stand out.
const MATHJAX_STYLES: [(&str, &str); 4] = [
    ("data-line", "fill:none;stroke-width:70px"),
    ("data-frame", "fill:none;stroke-width:70px"),
    ("data-table", "overflow:visible"),
    ("data-labels", "overflow:visible"),
];
const WORK_PER_NAME: usize = 300;
/// For a node and each of its attributes, over what the parser's tree would take.
const NODE_BYTES: usize = 64;

pub(super) struct Node<'i> {
    /// Empty for one that is not known, and for text.
    pub(super) name: &'static str,
    /// Each name once, with what styles say in place of what attributes do.
    pub(super) attributes: Vec<(&'static str, Cow<'i, str>)>,
    pub(super) text: Cow<'i, str>,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
}

/// An `svg` that stands in HTML.
pub(super) struct Root {
    pub(super) place: Range<usize>,
    pub(super) nodes: Range<usize>,
    /// Its `title`, or the words of the MathML that MathJax puts beside it for screen readers.
    pub(super) label: String,
    pub(super) has_own_line: bool,
}

#[derive(Default)]
pub(super) struct Document<'i> {
    pub(super) nodes: Vec<Node<'i>>,
    pub(super) roots: Vec<Root>,
    /// The nodes with each id, in order.
    ids: HashMap<Cow<'i, str>, Vec<usize>>,
}

impl<'i> Node<'i> {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(own, _)| *own == name)?;
        Some(value.trim_ascii())
    }

    /// Whether it draws nothing but what it holds or stands for.
    pub(super) fn is_container(&self) -> bool {
        matches!(self.name, "a" | "g" | "svg" | "switch" | "symbol" | "use")
    }

    pub(super) fn set(&mut self, name: &'static str, value: Cow<'i, str>) {
        match self.attributes.iter_mut().find(|(own, _)| *own == name) {
            Some((_, own)) => *own = value,
            None => self.attributes.push((name, value)),
        }
    }
}

impl<'i> Document<'i> {
    pub(super) fn read(input: &'i str, lists: &Lists, meter: &'i Meter<'i>) -> Result<Self, Stop> {
        let mut reader = Reader {
            input,
            scanner: Scanner::new(input, meter),
            meter,
            escapes_tags: lists.typing() == Some(Typing::Escape),
            document: Self::default(),
        };
        // The repairs then read the signs in its formulas.
        let keeps_katex = lists.keeps_katex();
        let (mut has_own_line, mut formula_end) = (false, 0);
        while let Some((start, opening)) = reader.next_tag()? {
            match opening {
                Tag::Start(name, _)
                    if keeps_katex
                        && start >= formula_end
                        && name.is_named("span")
                        && reader.is_at_katex() =>
                {
                    formula_end = start + 1 + find_katex_end(&input.as_bytes()[start + 1..]).0;
                }
                Tag::Start(name, false) if start >= formula_end && name.is_named("svg") => {
                    reader.figure(start, has_own_line)?;
                }
                Tag::Start(name, _) => {
                    has_own_line = name.is_named("mjx-container")
                        && reader.scanner.attribute("display").is_some();
                    reader.scanner.raw_text(name);
                }
                Tag::End(_) => has_own_line = false,
            }
        }
        Ok(reader.document)
    }

    /// What `node` stands for if it is a `use`, and otherwise itself.
    pub(super) fn drawn_by<'n>(&'n self, node: &'n Node<'i>, root: &Root) -> &'n Node<'i> {
        let target = node
            .get("href")
            .and_then(|href| self.find(href.strip_prefix('#')?, root));
        target.map_or(node, |target| &self.nodes[target])
    }

    /// The node that `id` means in a figure. Tools give the same short ids to the parts of every figure that
    /// they write, so its own come first.
    pub(super) fn find(&self, id: &str, root: &Root) -> Option<usize> {
        let all = self.ids.get(id)?;
        let own = all.get(all.partition_point(|&node| node < root.nodes.start));
        own.filter(|node| root.nodes.contains(node))
            .or(all.first())
            .copied()
    }
}

enum Tag<'i> {
    /// With whether it closes itself.
    Start(RawName<'i>, bool),
    End(RawName<'i>),
}

struct Reader<'i> {
    input: &'i str,
    scanner: Scanner<'i>,
    meter: &'i Meter<'i>,
    escapes_tags: bool,
    document: Document<'i>,
}

impl<'i> Reader<'i> {
    fn next_tag(&mut self) -> Result<Option<(usize, Tag<'i>)>, Stop> {
        while let Some((start, opening)) = self.scanner.next()? {
            let tag = match opening {
                Opening::StartTag(name) => self
                    .scanner
                    .rest_of_tag()?
                    .map(|closes| Tag::Start(name, closes)),
                Opening::EndTag(name) => self.scanner.rest_of_tag()?.map(|_| Tag::End(name)),
                Opening::Comment => {
                    self.scanner.rest_of_comment();
                    continue;
                }
                Opening::Declaration | Opening::Nothing => continue,
            };
            return Ok(tag.map(|tag| (start, tag)));
        }
        Ok(None)
    }

    fn is_at_katex(&self) -> bool {
        (self.scanner.attribute("class")).is_some_and(|class| class.text == "katex-html")
    }

    /// Reads through the end tag of `name`, and returns the pieces of text up to there.
    fn texts_until(&mut self, name: &str) -> Result<Vec<&'i str>, Stop> {
        let (mut texts, mut from) = (Vec::new(), self.scanner.at);
        while let Some((start, tag)) = self.next_tag()? {
            texts.extend(
                Some(&self.input[from..start]).filter(|text| !text.trim_ascii().is_empty()),
            );
            from = self.scanner.at;
            if matches!(tag, Tag::End(own) if own.is_named(name)) {
                break;
            }
        }
        Ok(texts)
    }

    /// Reads on from the start tag of an `svg`. One that HTML breaks into, or that has no end, is no figure.
    fn figure(&mut self, start: usize, has_own_line: bool) -> Result<(), Stop> {
        let first = self.add_element("svg", None)?;
        let (mut open, mut sheet, mut label) = (
            vec![(RawName::new("svg"), first)],
            Sheet::default(),
            Vec::new(),
        );
        while let Some(&(_, parent)) = open.last() {
            let from = self.scanner.at;
            let Some((end, tag)) = self.next_tag()? else {
                return Ok(());
            };
            let (Tag::Start(written, _) | Tag::End(written)) = tag;
            self.meter.work(WORK_PER_NAME)?;
            let name =
                listed(ELEMENTS, written.as_str()).or(listed(OTHER_ELEMENTS, written.as_str()));
            let is_in_text = matches!(
                self.document.nodes[parent].name,
                "a" | "text" | "textPath" | "tspan"
            );
            // As in `Vec<T>`.
            let is_typed = self.escapes_tags && is_in_text && name.is_none();
            let end = if is_typed { self.scanner.at } else { end };
            if from < end && is_in_text {
                let text = self.add_node("", Some(parent), 0)?;
                self.document.nodes[text].text = decode(&self.input[from..end], TextKind::Text);
            }
            if is_typed {
                continue;
            }
            if (name.is_none() && Name::known(written).is_some_and(|known| known != tag::font))
                || open.len() > DEPTH_MAX
            {
                return Ok(());
            }
            match (tag, name) {
                (
                    Tag::Start(_, false),
                    Some(
                        name @ ("desc" | "foreignObject" | "metadata" | "script" | "style"
                        | "title"),
                    ),
                ) => {
                    let texts = self.texts_until(&name.to_ascii_lowercase())?;
                    match name {
                        "style" => {
                            sheet.add(&decode(&texts.concat(), TextKind::Text), self.meter)?;
                        }
                        "title" if parent == first => label = texts,
                        _ => {}
                    }
                }
                (Tag::Start(_, closes), _) => {
                    let node = self.add_element(name.unwrap_or_default(), Some(parent))?;
                    open.extend((!closes).then_some((written, node)));
                }
                (Tag::End(_), _) => {
                    let is_its_start = |(own, _): &(RawName<'_>, _)| {
                        own.as_str().eq_ignore_ascii_case(written.as_str())
                    };
                    open.truncate(open.iter().rposition(is_its_start).unwrap_or(open.len()));
                }
            }
        }
        if self.input[self.scanner.at..].starts_with("<mjx-assistive-mml") {
            label = self.texts_until("mjx-assistive-mml")?;
        }
        let nodes = first..self.document.nodes.len();
        for index in nodes.clone() {
            let rules = sheet.rules_for(index, &self.document.nodes, self.meter)?;
            let node = &mut self.document.nodes[index];
            let own = node.get("style").unwrap_or_default().to_owned();
            for style in rules.into_iter().chain([&*own]) {
                set_style(node, style, self.meter)?;
            }
        }
        let label = decode(&label.join(" "), TextKind::Text).into_owned();
        let place = start..self.scanner.at;
        self.document.roots.push(Root {
            place,
            nodes,
            label,
            has_own_line,
        });
        Ok(())
    }

    fn add_node(
        &mut self,
        name: &'static str,
        parent: Option<usize>,
        attributes: usize,
    ) -> Result<usize, Stop> {
        self.meter.add_node(attributes)?;
        self.meter.add_tree_bytes(NODE_BYTES * (1 + attributes))?;
        let (nodes, text) = (&mut self.document.nodes, Cow::default());
        let index = nodes.len();
        nodes.push(Node {
            name,
            attributes: Vec::with_capacity(attributes),
            text,
            parent,
            children: Vec::new(),
        });
        if let Some(parent) = parent {
            nodes[parent].children.push(index);
        }
        Ok(index)
    }

    /// With the attributes of the last tag.
    fn add_element(&mut self, name: &'static str, parent: Option<usize>) -> Result<usize, Stop> {
        self.meter
            .work(WORK_PER_NAME * self.scanner.attributes.len())?;
        let index = self.add_node(name, parent, self.scanner.attributes.len())?;
        let node = &mut self.document.nodes[index];
        for attribute in &self.scanner.attributes {
            let (_, name) = attribute.foreign_name();
            let mut lists = [GEOMETRY, PRESENTATION, OTHER_ATTRIBUTES].into_iter();
            if let Some(name) = lists.find_map(|list| listed(list, &name)) {
                node.set(name, attribute.value());
            } else if let Some((_, style)) = MATHJAX_STYLES.iter().find(|(own, _)| *own == name) {
                set_style(node, style, self.meter)?;
            }
            if name == "id" {
                self.document
                    .ids
                    .entry(attribute.value())
                    .or_default()
                    .push(index);
            }
        }
        Ok(index)
    }
}
