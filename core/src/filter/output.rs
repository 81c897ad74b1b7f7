//! Where tags and text go: under every policy, to the gate's writer.

use fumehood_gate::{
    Attributes, Element, Gate, Misfit, Nesting, Rejection, StartTag, Verified, Writer,
};

use crate::html::{Attribute, tag};
use crate::policy::{
    AttributeRule, Check, ElementRule, FIGURE_ATTRIBUTE, KATEX_ELEMENT, KeptAttribute,
};

/// The attributes of one start tag, as the policy has left them.
#[derive(Clone, Copy)]
pub(crate) enum Given<'g> {
    /// With values that need no more looking at. The element's link `rel` comes after them.
    AsWritten(&'g [(&'g AttributeRule, &'g Attribute<'g>)]),
    Checked(&'g [KeptAttribute<'g>]),
}

impl Given<'_> {
    pub(crate) const NONE: Self = Self::Checked(&[]);
}

/// Collects markup. What it turns down leaves it as it was.
pub(crate) trait Output<'a> {
    fn bytes(&self) -> usize;

    /// How many elements are open.
    fn depth(&self) -> usize;

    fn nesting(&self) -> Nesting;

    /// Writes a start tag, without any attribute that is past a limit.
    fn open(&mut self, rule: &'a ElementRule, attributes: Given<'_>) -> Result<(), Rejection>;

    fn text(&mut self, escaped: &str) -> Result<(), Rejection>;

    fn comment(&mut self, text: &str) -> Result<(), Rejection>;

    /// Closes the innermost element.
    fn close(&mut self);

    /// Records that something was left out for what it would cost a browser.
    fn note_simplified(&mut self);
}

/// A body that has passed the gate.
pub(crate) struct Filtered {
    pub(crate) html: Verified,
    pub(crate) is_simplified: bool,
}

pub(crate) struct Gated<'a> {
    pub(crate) writer: Writer<'a>,
    pub(crate) values: Values<'a>,
}

/// Offers the gate attributes.
pub(crate) struct Values<'a> {
    gate: &'a Gate,
    pub(crate) is_simplified: bool,
    /// In a mail's box, the gate's number for the style of the tag that is being written. Whoever knows it
    /// sets it before, and takes it after.
    pub(crate) style_number: Option<usize>,
}

impl<'a> Gated<'a> {
    #[inline(always)]
    pub(crate) fn new(gate: &'a Gate, writer: Writer<'a>) -> Self {
        let values = Values {
            gate,
            is_simplified: false,
            style_number: None,
        };
        Self { writer, values }
    }

    #[cold]
    fn lists_host(&self, frame: &[KeptAttribute<'_>]) -> bool {
        let gate = self.values.gate;
        frame
            .iter()
            .any(|own| own.name == "src" && gate.lists_frame_host(&own.value))
    }

    /// For the `svg` that stands in for a figure. Any other has no content that could stay.
    #[cold]
    fn open_figure(&mut self, rule: &ElementRule, attributes: Given<'_>) -> Result<(), Rejection> {
        if &*rule.name == KATEX_ELEMENT {
            return self.open_katex(attributes);
        }
        let (tag::svg, Given::Checked(kept)) = (rule.known_name, attributes) else {
            return Err(Rejection::Name);
        };
        let figure = kept.iter().find(|own| own.name == FIGURE_ATTRIBUTE);
        // A figure that is turned down costs the body nothing else.
        match figure.map(|figure| self.writer.figure(&figure.value)) {
            Some(written @ (Ok(()) | Err(Rejection::Nesting(_) | Rejection::Limit))) => written,
            _ => Err(Rejection::Nesting(Misfit::Stray)),
        }
    }

    #[cfg_attr(not(small_build), inline(always))]
    pub(crate) fn finish(self) -> Result<Filtered, Rejection> {
        Ok(Filtered {
            html: self.writer.finish()?,
            is_simplified: self.values.is_simplified,
        })
    }
}

impl Values<'_> {
    #[inline(always)]
    fn add_as_written(
        &mut self,
        tag: &mut Attributes<'_, '_>,
        attributes: &[(&AttributeRule, &Attribute<'_>)],
    ) -> Result<(), Rejection> {
        for (rule, attribute) in attributes {
            let admitted = rule.admitted.as_ref().ok_or(Rejection::Name)?;
            let added = match rule.check {
                Check::Style => self.add_style(tag, admitted, &attribute.value()),
                _ => tag.add(admitted, &attribute.value()),
            };
            self.note(added)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn add_checked(
        &mut self,
        tag: &mut Attributes<'_, '_>,
        element: &Element,
        attributes: &[KeptAttribute<'_>],
    ) -> Result<(), Rejection> {
        for attribute in attributes {
            let by_name;
            let admitted = match attribute.rule.and_then(|rule| rule.admitted.as_ref()) {
                Some(admitted) if attribute.prefix.is_empty() => admitted,
                _ => {
                    let name = [attribute.prefix, &attribute.name].concat();
                    by_name = self.gate.attribute(element, &name).ok_or(Rejection::Name)?;
                    &by_name
                }
            };
            let added = if attribute.name == "style" && !attribute.value.is_empty() {
                self.add_style(tag, admitted, &attribute.value)
            } else {
                tag.add(admitted, &attribute.value)
            };
            self.note(added)?;
        }
        Ok(())
    }

    /// The gate writes the sandbox. One that the policy has kept can only take rights from that.
    #[cold]
    fn finish_frame(
        &mut self,
        mut tag: StartTag<'_, '_>,
        element: &Element,
        attributes: &[KeptAttribute<'_>],
    ) -> Result<(), Rejection> {
        let is_sandbox = |own: &KeptAttribute<'_>| own.name == "sandbox";
        for others in attributes.split(is_sandbox) {
            self.add_checked(&mut tag.attributes(), element, others)?;
        }
        let Some(sandbox) = attributes.iter().find(|own| is_sandbox(own)) else {
            tag.finish();
            return Ok(());
        };
        tag.finish_frame(&sandbox.value.replace(['\t', '\n', '\x0C', '\r'], " "))
    }

    #[inline(never)]
    fn add_style(
        &mut self,
        tag: &mut Attributes<'_, '_>,
        admitted: &fumehood_gate::Attribute,
        style: &str,
    ) -> Result<(), Rejection> {
        if let Some(number) = self.style_number {
            return tag.repeat_style(number);
        }
        self.style_number = tag.add_style(admitted, style)?;
        Ok(())
    }

    /// An attribute that is past a limit is only left out. Any other rejection is our bug.
    #[inline(always)]
    fn note(&mut self, added: Result<(), Rejection>) -> Result<(), Rejection> {
        if added == Err(Rejection::Limit) {
            self.is_simplified = true;
            return Ok(());
        }
        added
    }
}

impl<'a> Output<'a> for Gated<'a> {
    #[inline(always)]
    fn bytes(&self) -> usize {
        self.writer.markup().len()
    }

    #[inline(always)]
    fn depth(&self) -> usize {
        self.writer.depth()
    }

    fn nesting(&self) -> Nesting {
        self.writer.nesting()
    }

    #[inline(always)]
    fn open(&mut self, rule: &'a ElementRule, attributes: Given<'_>) -> Result<(), Rejection> {
        let element = match (attributes, &rule.link_rel) {
            (Given::AsWritten(_), Some(rel)) => &rel.admitted,
            (Given::Checked(kept @ [_, ..]), _) if rule.needs_source && !self.lists_host(kept) => {
                &rule.admitted_for_any_host
            }
            _ => &rule.admitted,
        };
        let Some(element) = element else {
            return self.open_figure(rule, attributes);
        };
        let mut tag = self.writer.start(element)?;
        match attributes {
            Given::Checked([]) => {}
            Given::Checked(kept) if rule.needs_source => {
                return self.values.finish_frame(tag, element, kept);
            }
            Given::Checked(kept) => {
                self.values
                    .add_checked(&mut tag.attributes(), element, kept)?;
            }
            Given::AsWritten(own) => self.values.add_as_written(&mut tag.attributes(), own)?,
        }
        tag.finish();
        Ok(())
    }

    #[inline(always)]
    fn text(&mut self, escaped: &str) -> Result<(), Rejection> {
        // One piece of text in six is this, which the compiler can then copy without a call.
        match escaped {
            "\n" => self.writer.text("\n"),
            _ => self.writer.text(escaped),
        }
    }

    fn comment(&mut self, text: &str) -> Result<(), Rejection> {
        self.writer.comment(text)
    }

    #[inline(always)]
    fn close(&mut self) {
        self.writer.close();
    }

    fn note_simplified(&mut self) {
        self.values.is_simplified = true;
    }
}
