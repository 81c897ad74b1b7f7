//! The drop-in's output. It has the gate's rules for nesting and its limits, so that the same mends
//! apply, but any name and any value pass.

use fumehood_gate::limits::DEPTH_MAX;
use fumehood_gate::{Misfit, Nesting, Outline, Rejection, Shape, escape_value};

use crate::filter::{Given, Output, declares_html};
use crate::html::{Name, Spelling, tag};
use crate::policy::ElementRule;

pub(super) struct Unchecked<'a> {
    pub(super) markup: String,
    outline: Outline,
    /// Each open element, and the nesting outside it.
    open: Vec<(&'a ElementRule, Nesting)>,
}

impl Unchecked<'_> {
    pub(super) fn new(input_bytes: usize) -> Self {
        Self {
            markup: String::with_capacity(input_bytes + input_bytes / 4),
            outline: Outline::new(Nesting::ROOT, input_bytes),
            open: Vec::new(),
        }
    }

    /// The name of the innermost element.
    pub(super) fn parent(&self) -> &str {
        self.open.last().map_or("html", |(rule, _)| &rule.name)
    }

    fn attribute(
        &mut self,
        element: &ElementRule,
        [prefix, name]: [&str; 2],
        value: &str,
        is_plain: bool,
    ) {
        if self.outline.measure(&element.shape, name, value).is_ok() {
            self.markup.extend([" ", prefix, name, "=\""]);
            if is_plain {
                self.markup.push_str(value);
            } else {
                escape_value(value, &mut self.markup);
            }
            self.markup.push('"');
        }
    }
}

/// A parser leaves these where they stand, even between the rows of a table. `g` stands for the parts of SVG.
fn fits_anywhere(name: Name) -> bool {
    matches!(name, tag::g | tag::script | tag::style | tag::template)
}

impl<'a> Output<'a> for Unchecked<'a> {
    #[inline(always)]
    fn bytes(&self) -> usize {
        self.markup.len()
    }

    #[inline(always)]
    fn depth(&self) -> usize {
        self.open.len()
    }

    fn nesting(&self) -> Nesting {
        self.outline.nesting()
    }

    #[inline(always)]
    fn open(&mut self, rule: &'a ElementRule, attributes: Given<'_>) -> Result<(), Rejection> {
        // ammonia's own tests keep this one, which is empty there.
        let is_selected_content =
            rule.known_name == tag::selectedcontent && self.parent() == "select";
        // The mender's line break would end the SVG, and a parser would take the rest for HTML.
        if rule.known_name == tag::br
            && (self.open.last())
                .is_some_and(|(own, _)| matches!(own.known_name, tag::g | tag::svg))
        {
            return Err(Rejection::Nesting(Misfit::Stray));
        }
        let outside = if fits_anywhere(rule.known_name) || is_selected_content {
            (self.open.len() < DEPTH_MAX)
                .then(|| self.nesting())
                .ok_or(Rejection::Limit)?
        } else if rule.known_name == tag::annotation_xml
            && matches!(attributes, Given::Checked(kept) if kept.iter().any(declares_html))
        {
            // A parser reads its content as it does that of an `mtext`.
            self.outline.open(&Shape::of("mtext"))?
        } else {
            self.outline.open(&rule.shape)?
        };
        self.markup.push('<');
        self.markup.push_str(&rule.name);
        match attributes {
            Given::AsWritten(own) => {
                for (listed, attribute) in own {
                    let is_plain = attribute.spelling == Spelling::Plain;
                    self.attribute(rule, ["", &listed.name], &attribute.value(), is_plain);
                }
                if let Some(rel) = &rule.link_rel {
                    self.attribute(rule, ["", "rel"], &rel.value, false);
                }
            }
            Given::Checked(kept) => {
                for attribute in kept {
                    self.attribute(
                        rule,
                        [attribute.prefix, &attribute.name],
                        &attribute.value,
                        false,
                    );
                }
            }
        }
        self.markup.push('>');
        if rule.shape.is_void() {
            self.outline.close(outside);
        } else {
            self.open.push((rule, outside));
        }
        Ok(())
    }

    #[inline(always)]
    fn text(&mut self, escaped: &str) -> Result<(), Rejection> {
        self.outline.check_text(escaped.as_bytes())?;
        self.markup.push_str(escaped);
        Ok(())
    }

    fn comment(&mut self, text: &str) -> Result<(), Rejection> {
        self.markup.extend(["<!--", text, "-->"]);
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self) {
        if let Some((rule, outside)) = self.open.pop() {
            self.markup.push_str("</");
            self.markup.push_str(&rule.name);
            self.markup.push('>');
            self.outline.close(outside);
        }
    }

    fn note_simplified(&mut self) {}
}
