//! Keeps, unwraps or drops each element as it opens.

use std::borrow::Cow;

use super::attributes::AttributeWriter;
use super::output::Output;
use crate::budget::{Meter, Stop};
use crate::html::{Literal, Namespace, RawText, StartTag, Visitor, tag};
use crate::policy::{Content, ElementRule, KeptAttribute, Rules, Settings, Treatment};

pub(crate) struct Filter<'a, O> {
    output: O,
    attributes: AttributeWriter<'a>,
    scope: Scope,
}

/// What the elements that have been kept so far mean for the next one.
#[derive(Clone, Copy, Default)]
struct Scope {
    parent: Parent,
    in_select: bool,
}

/// The innermost element that was kept.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Parent {
    #[default]
    Html,
    MathMl,
    /// A MathML element that may hold HTML or an `svg`.
    IntegrationPoint,
    /// An `annotation-xml` that may hold only an `svg`, beside MathML.
    Annotation,
    /// See [`Content::Verbatim`].
    Verbatim,
    /// There is none: an element further in goes with its content.
    Dropped,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Open<'a> {
    /// Set if a start tag was written.
    end_tag: Option<&'a Literal>,
    outside: Scope,
}

impl Open<'_> {
    /// Whether the element's tags went for its own sake, and not with an element around it.
    pub(crate) fn is_removed(self) -> bool {
        self.end_tag.is_none() && self.outside.parent != Parent::Dropped
    }
}

impl<'i, 'a, O: Output<'i>> Filter<'a, O> {
    /// `input` only saves work, where the output repeats it.
    pub(crate) fn new(
        input: &'i str,
        rules: &'a Rules,
        settings: &'a dyn Settings,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            output: O::new(input),
            attributes: AttributeWriter::new(rules, settings, meter),
            scope: Scope::default(),
        }
    }

    pub(crate) fn finish(self) -> Result<Cow<'i, str>, Stop> {
        self.attributes.meter.check_output(self.output.len())?;
        Ok(self.output.finish())
    }

    /// For any element in any place. Returns whether it wrote a start tag.
    #[inline(never)]
    fn open_with_care(&mut self, tag: &StartTag<'_>, rule: &'a ElementRule) -> Result<bool, Stop> {
        if rule.treatment == Treatment::Drop || !self.has_expected_namespace(tag, rule) {
            self.scope.parent = Parent::Dropped;
            return Ok(false);
        }
        // A browser fills a `selectedcontent` itself, with a copy of an option.
        let is_emptied = rule.content == Content::Dropped
            || (tag.name == tag::selectedcontent && self.scope.in_select);
        let mut is_written = false;
        if rule.treatment == Treatment::Keep {
            let kept = self.attributes.check(tag, rule)?;
            // A frame is there only for what it loads.
            is_written = !rule.needs_source || kept.iter().any(|attribute| attribute.name == "src");
            if is_written {
                self.attributes
                    .write_checked(rule, &kept, &mut self.output)?;
            }
            self.scope.in_select |= tag.name == tag::select;
            self.scope.parent = Parent::of(tag, rule, &kept);
        }
        if is_emptied {
            self.scope.parent = Parent::Dropped;
        }
        Ok(is_written)
    }

    /// ammonia's check that an element's namespace fits its kept parent. If a browser gave it
    /// another, what was an attribute or text here could be markup there.
    fn has_expected_namespace(&self, tag: &StartTag<'_>, rule: &ElementRule) -> bool {
        match (self.scope.parent, tag.namespace) {
            (Parent::Html | Parent::IntegrationPoint, Namespace::Html) => !rule.has_foreign_name,
            (Parent::Html, Namespace::MathMl) => tag.name == tag::math,
            (Parent::MathMl | Parent::IntegrationPoint | Parent::Annotation, Namespace::MathMl) => {
                rule.has_mathml_name
            }
            // No policy keeps `svg`, so of all SVG only the text directly inside that is left.
            (Parent::Html | Parent::IntegrationPoint | Parent::Annotation, Namespace::Svg) => {
                tag.name == tag::svg
            }
            _ => false,
        }
    }
}

impl Parent {
    fn of(tag: &StartTag<'_>, rule: &ElementRule, attributes: &[KeptAttribute<'_>]) -> Self {
        let declares_html = |attribute: &KeptAttribute<'_>| {
            attribute.name == "encoding"
                && matches!(&*attribute.value, "text/html" | "application/xhtml+xml")
        };
        match (tag.namespace, tag.name) {
            (Namespace::Html, _) if rule.content == Content::Verbatim => Self::Verbatim,
            (Namespace::Html, _) => Self::Html,
            (Namespace::Svg, _) => Self::Dropped,
            (_, tag::mi | tag::mo | tag::mn | tag::ms | tag::mtext) => Self::IntegrationPoint,
            (_, tag::annotation_xml) if attributes.iter().any(declares_html) => {
                Self::IntegrationPoint
            }
            (_, tag::annotation_xml) => Self::Annotation,
            _ => Self::MathMl,
        }
    }
}

impl<'i, 'a, O: Output<'i>> Visitor for Filter<'a, O> {
    type Open = Open<'a>;

    #[inline(always)]
    fn open(&mut self, tag: &StartTag<'_>) -> Result<Open<'a>, Stop> {
        let outside = self.scope;
        let mut end_tag = None;
        if outside.parent != Parent::Dropped {
            let rule = self.attributes.rules.element(tag, self.attributes.settings);
            // This is `open_with_care` for plain HTML, which leaves the scope as it is.
            let is_ordinary = rule.is_ordinary
                && outside.parent == Parent::Html
                && tag.namespace == Namespace::Html;
            if !is_ordinary {
                end_tag = self.open_with_care(tag, rule)?.then_some(&rule.end_tag);
            } else if rule.treatment == Treatment::Keep {
                match &rule.bare_tag {
                    Some(bare_tag) if tag.attributes.is_empty() => {
                        self.output.write_bare_tag(bare_tag, &rule.opener);
                    }
                    _ => self.attributes.write(tag, rule, &mut self.output)?,
                }
                end_tag = Some(&rule.end_tag);
            }
        }
        Ok(Open { end_tag, outside })
    }

    #[inline(always)]
    fn close(&mut self, open: Open<'a>) {
        self.scope = open.outside;
        if let Some(end_tag) = open.end_tag {
            self.output.write_literal(end_tag);
        }
    }

    #[inline(always)]
    fn text(&mut self, escaped: &str) {
        if self.scope.parent != Parent::Dropped {
            self.output.write(escaped);
        }
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        match self.scope.parent {
            Parent::Dropped => {}
            Parent::Verbatim => self.output.write(&text.decoded()),
            _ => text.escape(|escaped| self.output.write(escaped)),
        }
    }
}
