//! Keeps, unwraps or drops each element as it opens.

use super::attributes::{AsWritten, AttributeChecker};
use super::{Given, Mender, Output, Written};
use crate::budget::{Meter, Stop};
use crate::html::{Namespace, RawText, StartTag, Visitor, tag};
use crate::policy::{Content, ElementRule, KeptAttribute, Rules, Settings, Treatment};

pub(crate) struct Filter<'a, O> {
    pub(crate) mender: Mender<'a, O>,
    attributes: AttributeChecker<'a>,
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
    /// There is none: an element further in goes with its content.
    Dropped,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Open {
    pub(crate) written: Written,
    outside: Scope,
    is_kept: bool,
}

impl Open {
    /// Whether the element's tags went for its own sake, and not with an element around it.
    pub(crate) fn is_removed(self) -> bool {
        !self.is_kept && self.outside.parent != Parent::Dropped
    }
}

impl<'a, O: Output<'a>> Filter<'a, O> {
    #[inline(always)]
    pub(crate) fn new(
        output: O,
        rules: &'a Rules,
        settings: &'a dyn Settings,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            mender: Mender::new(output, rules, settings, meter),
            attributes: AttributeChecker::new(rules, settings, meter),
            scope: Scope::default(),
        }
    }

    /// For the drop-in, which has its own way with SVG: whether an `svg` could stay here. `None` inside an
    /// element that goes with its content.
    pub(crate) fn takes_svg(&self) -> Option<bool> {
        (self.scope.parent != Parent::Dropped).then_some(self.scope.parent != Parent::MathMl)
    }

    /// For the same: goes on inside an element that it has dealt with in this way.
    pub(crate) fn enter(&mut self, treatment: Treatment, written: Written) -> Open {
        let outside = self.scope;
        self.scope.parent = match treatment {
            Treatment::Keep => Parent::Html,
            Treatment::Unwrap => outside.parent,
            Treatment::Drop => Parent::Dropped,
        };
        Open {
            written,
            outside,
            is_kept: treatment == Treatment::Keep,
        }
    }

    /// For any element in any place. `None` unless it is kept.
    #[inline(never)]
    fn open_with_care(
        &mut self,
        tag: &StartTag<'_>,
        rule: &'a ElementRule,
    ) -> Result<Option<Written>, Stop> {
        if rule.treatment == Treatment::Drop || !self.has_expected_namespace(tag, rule) {
            self.scope.parent = Parent::Dropped;
            return Ok(None);
        }
        // A browser fills a `selectedcontent` itself, with a copy of an option.
        let is_emptied = rule.content == Content::Dropped
            || (tag.name == tag::selectedcontent && self.scope.in_select);
        let mut written = None;
        if rule.treatment == Treatment::Keep {
            let kept = self.attributes.check(tag, rule)?;
            if rule.is_complete(&kept) {
                written = Some(self.mender.open_checked(rule, &kept)?);
            }
            self.scope.in_select |= tag.name == tag::select;
            self.scope.parent = Parent::of(tag, &kept);
        }
        if is_emptied {
            self.scope.parent = Parent::Dropped;
        }
        Ok(written)
    }

    /// For an ordinary element that is kept.
    #[inline(never)]
    #[cfg_attr(small_build, optimize(speed))]
    fn open_with_attributes(
        &mut self,
        tag: &StartTag<'_>,
        rule: &'a ElementRule,
    ) -> Result<Written, Stop> {
        let mut own = AsWritten::new();
        if self.attributes.keep_as_written(tag, rule, &mut own)? {
            let written = self.mender.open(rule, Given::AsWritten(&own))?;
            return self
                .attributes
                .meter
                .check_output(self.mender.output.bytes())
                .map(|()| written);
        }
        self.mender
            .open_checked(rule, &self.attributes.check(tag, rule)?)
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
            // A figure is checked whole, so of any other SVG nothing is left.
            (Parent::Html | Parent::IntegrationPoint | Parent::Annotation, Namespace::Svg) => {
                tag.name == tag::svg
            }
            _ => false,
        }
    }
}

/// For an attribute of an `annotation-xml`.
pub(crate) fn declares_html(attribute: &KeptAttribute<'_>) -> bool {
    attribute.name == "encoding"
        && matches!(&*attribute.value, "text/html" | "application/xhtml+xml")
}

impl Parent {
    fn of(tag: &StartTag<'_>, attributes: &[KeptAttribute<'_>]) -> Self {
        match (tag.namespace, tag.name) {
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

impl<'a, O: Output<'a>> Visitor for Filter<'a, O> {
    type Open = Open;

    #[inline(always)]
    fn open(&mut self, tag: &StartTag<'_>) -> Result<Open, Stop> {
        let outside = self.scope;
        let mut written = None;
        if outside.parent != Parent::Dropped {
            let rule = self.attributes.rules.element(tag, self.attributes.settings);
            // This is `open_with_care` for plain HTML, which leaves the scope as it is.
            let is_ordinary = rule.is_ordinary
                && outside.parent == Parent::Html
                && tag.namespace == Namespace::Html;
            if !is_ordinary {
                written = self.open_with_care(tag, rule)?;
            } else if rule.may_be_bare && rule.has_none_of(tag.attributes) {
                written = Some(self.mender.open(rule, Given::NONE)?);
            } else if rule.treatment == Treatment::Keep {
                written = Some(self.open_with_attributes(tag, rule)?);
            }
        }
        Ok(Open {
            written: written.unwrap_or_default(),
            outside,
            is_kept: written.is_some(),
        })
    }

    #[inline(always)]
    fn close(&mut self, open: Open) {
        self.scope = open.outside;
        self.mender.close(open.written);
    }

    #[inline(always)]
    fn text(&mut self, escaped: &str) {
        if self.scope.parent != Parent::Dropped {
            self.mender.text(escaped);
        }
    }

    fn comment(&mut self, text: &str) -> Result<(), Stop> {
        if self.scope.parent != Parent::Dropped {
            self.mender.output.comment(text)?;
        }
        Ok(())
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        if self.scope.parent != Parent::Dropped {
            text.escape(|escaped| self.mender.text(escaped));
        }
    }
}
