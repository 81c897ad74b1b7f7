//! Writes the spans that KaTeX's sheet looks for, in the place of the stand-in for one of its formulas.

use std::borrow::Cow;
use std::sync::LazyLock;

use fumehood_gate::{Element, Gate, Rejection, Shape};

use super::{Gated, Given};
use crate::policy::FIGURE_ATTRIBUTE;

/// The policy's own may have no class.
static SPAN: LazyLock<Option<Element>> = LazyLock::new(|| {
    Gate::default()
        .allow_element("span", ["class"])
        .ok()
        .cloned()
});

impl Gated<'_> {
    /// The layout comes first, so that the MathML is hidden only once the gate has admitted it. An excerpt that
    /// has any of the one then has all of the other.
    pub(super) fn open_katex(&mut self, attributes: Given<'_>) -> Result<(), Rejection> {
        let span = Shape::of("span");
        let innermost = (0..3).fold(self.writer.nesting(), |own, _| own.inside(&span));
        if innermost.is_too_deep() {
            return Err(Rejection::Limit);
        }
        if let Some(classes) = value(attributes, "class") {
            self.open_span(&classes)?;
        }
        self.open_span("katex")?;
        let written = value(attributes, FIGURE_ATTRIBUTE).map(|layout| match &*layout {
            "" => Err(Rejection::Limit),
            layout => self.writer.figure(layout),
        });
        match written {
            Some(Ok(())) => return self.open_span("katex-mathml"),
            Some(Err(Rejection::Limit)) => self.values.is_simplified = true,
            Some(Err(bug)) => return Err(bug),
            None => {}
        }
        Ok(())
    }

    fn open_span(&mut self, classes: &str) -> Result<(), Rejection> {
        let span = SPAN.as_ref().ok_or(Rejection::Name)?;
        let class = span.attribute("class").ok_or(Rejection::Name)?;
        let mut tag = self.writer.start(span)?;
        tag.attributes().add(class, classes)?;
        tag.finish();
        Ok(())
    }
}

fn value<'g>(attributes: Given<'g>, name: &str) -> Option<Cow<'g, str>> {
    match attributes {
        Given::AsWritten(all) => {
            let (_, attribute) = all.iter().find(|(rule, _)| &*rule.name == name)?;
            Some(attribute.value())
        }
        Given::Checked(all) => Some((*all.iter().find(|own| own.name == name)?.value).into()),
    }
}
