//! Writing: ammonia's decision on each element, made as the element opens.

use std::borrow::Cow;

use super::Halt;
use super::attributes::write_attributes;
use super::output::Output;
use crate::Context;
use crate::markup::{Kind, Namespace, StartTag, Visitor};
use crate::meter::{Meter, Stop};
use crate::policy::{Element, Rules, Vetter};

pub(super) struct Writer<'i, 'a, 'm> {
    output: Output<'i>,
    vetter: Vetter<'a>,
    meter: &'a mut Meter<'m>,
    place: Place,
}

/// Where the writer stands in its output.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Html,
    Formula,
    /// In an element that goes with its content.
    Nowhere,
}

pub(super) struct Open<'p> {
    /// Set if the start tag was written.
    element: Option<&'p Element>,
    outside: Place,
}

impl<'i, 'a, 'm> Writer<'i, 'a, 'm> {
    pub(super) fn new(
        input: &'i str,
        rules: &'a Rules,
        context: &'a Context,
        meter: &'a mut Meter<'m>,
    ) -> Self {
        Self {
            output: Output::new(input),
            vetter: Vetter::new(rules, context),
            meter,
            place: Place::Html,
        }
    }

    pub(super) fn finish(self) -> Result<Cow<'i, str>, Stop> {
        self.meter.check_output(self.output.len())?;
        Ok(self.output.finish())
    }

    /// ammonia compares an element's namespace with that of the nearest ancestor that it keeps. No
    /// policy keeps `svg`, and the pass declines HTML inside MathML.
    #[inline]
    fn goes_with_its_content(&self, tag: &StartTag<'_, '_>) -> bool {
        let element = tag.element;
        match (self.place, tag.namespace) {
            (Place::Nowhere, _) => true,
            (_, Namespace::Html) => {
                element.has_foreign_name || matches!(element.kind, Kind::Script | Kind::Style)
            }
            (_, Namespace::Svg) => element.kind != Kind::Svg,
            (Place::Html, Namespace::MathMl) => element.kind != Kind::MathMl,
            (Place::Formula, Namespace::MathMl) => !element.has_mathml_name,
        }
    }
}

impl<'p> Visitor<'p> for Writer<'_, '_, '_> {
    type Open = Open<'p>;
    type Error = Halt;

    #[inline(always)]
    fn open(&mut self, tag: &StartTag<'p, '_>) -> Result<Open<'p>, Halt> {
        let (element, outside) = (tag.element, self.place);
        if self.goes_with_its_content(tag) {
            self.place = Place::Nowhere;
            return Ok(Open {
                element: None,
                outside,
            });
        }
        if !element.is_allowed {
            return Ok(Open {
                element: None,
                outside,
            });
        }
        match &element.bare_tag {
            Some(bare_tag) if tag.attributes.is_empty() => self.output.write_literal(bare_tag),
            _ => {
                self.output.write_literal(&element.opener);
                write_attributes(tag, &self.vetter, self.meter, &mut self.output)?;
                self.output.write_known(">");
            }
        }
        match element.kind {
            Kind::MathMl => self.place = Place::Formula,
            // A frame stays empty, since a browser would not read its text as text.
            Kind::RawText => self.place = Place::Nowhere,
            _ => {}
        }
        Ok(Open {
            element: Some(element),
            outside,
        })
    }

    #[inline(always)]
    fn close(&mut self, open: Open<'p>) {
        self.place = open.outside;
        if let Some(element) = open.element {
            self.output.write_literal(&element.end_tag);
        }
    }

    #[inline]
    fn text(&mut self, escaped: &str) {
        if self.place != Place::Nowhere {
            self.output.write(escaped);
        }
    }

    fn check_budget(&mut self) -> Result<(), Stop> {
        self.meter.check_output(self.output.len())?;
        self.meter.check_clock()
    }
}
