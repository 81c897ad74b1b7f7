//! The stages of one clean, and the choice of engine for each.
//!
//! A policy may have the body repaired first. The filter runs last under every policy, and feeds the gate.

use std::borrow::Cow;
use std::cell::RefCell;

use fumehood_gate::Writer;

use crate::article::{Repairer, Repairs};
use crate::budget::{Meter, Stop};
use crate::filter::{Filter, Filtered, Gated, escape_tags, verify_unchanged};
use crate::html::{Dialect, FirstTry, Parser, Typing, Visitor};
use crate::mail::{
    BoxFilter, BoxScope, BoxSettings, HeadKeeper, LinkMarker, MailRepairer, Marker, Marking,
    RemoteContent,
};
use crate::policy::{AttributeFilter, Blocking, Context, Options, Policy, PolicyOption};
use crate::{SanitizedHtml, svg, text};

/// A longer body is searched for figures first, so that it cannot have a long parse thrown away.
const UNSEARCHED_BYTES_MAX: usize = 256 << 10;

impl Policy {
    /// Whether this build has every stage that it needs. If not, every body is refused.
    #[doc(hidden)]
    #[must_use]
    pub fn can_run(&self) -> bool {
        self.lists().options.can_run()
    }
}

/// Which engines may clean a body. The bytes are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The linear pass, and the tree engine for whatever it declines.
    #[default]
    Auto,
    /// ammonia itself, within the budget. It is many times slower, and has to refuse more. It needs
    /// the crate's feature `ammonia`, which is on by default.
    #[cfg(feature = "ammonia")]
    Reference,
    /// The tree engine alone, for tests and benchmarks.
    Tree,
}

impl Engine {
    pub(crate) fn is_reference(self) -> bool {
        !matches!(self, Self::Auto | Self::Tree)
    }
}

pub(crate) struct Pipeline<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) engine: Engine,
    pub(crate) context: &'a Context,
    pub(crate) meter: &'a Meter<'a>,
}

/// What is about to be filtered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Markup {
    Raw,
    /// It has been through the mail's stages already.
    Repaired,
}

impl Pipeline<'_> {
    pub(crate) fn run(&self, raw: &str) -> Result<SanitizedHtml, Stop> {
        if !self.policy.can_run() {
            return Err(Stop::Rejected);
        }
        if !self.policy.has_option(PolicyOption::StyledBox) {
            return self.run_stages(raw, None);
        }
        let BoxScope { name, context } = BoxScope::new(raw, self.policy, self.context, self.meter)?;
        let context = &context;
        Pipeline { context, ..*self }.run_stages(raw, Some(&name))
    }

    /// There is a `scope` if the body goes into a box.
    fn run_stages(&self, raw: &str, scope: Option<&str>) -> Result<SanitizedHtml, Stop> {
        let lists = self.policy.lists();
        let keeps_figures = self.policy.has_option(PolicyOption::InlineSvg);
        // One article in a hundred has an `svg`, and the repairs find out at no cost.
        let starts_with_repairs = raw.len() <= UNSEARCHED_BYTES_MAX
            && lists.options.has_repairs()
            && lists.typing().is_none();
        let html =
            match starts_with_repairs.then(|| self.repair_and_filter(raw, keeps_figures, scope)) {
                None | Some(Err(Stop::TooEarly)) => self.rewrite_and_filter(raw, scope)?,
                Some(html) => html?,
            };
        let styling = if scope.is_some() || lists.may_keep_display() {
            text::Styling::WithDisplay
        } else if lists.has_style_properties() {
            text::Styling::WithoutDisplay
        } else {
            text::Styling::None
        };
        if text::changes_direction_too_often(html.as_str(), styling, self.meter)? {
            return Err(Stop::DirectionChanges);
        }
        Ok(html)
    }

    /// Figures and escapes rewrite the source, so that every engine and every repair can come after them.
    fn rewrite_and_filter(&self, raw: &str, scope: Option<&str>) -> Result<SanitizedHtml, Stop> {
        let settings = || AttributeFilter::new(self.policy, self.context);
        let (mut source, mut has_lost_any) = (Cow::Borrowed(raw), false);
        if self.policy.has_option(PolicyOption::InlineSvg) {
            (source, has_lost_any) = svg::stand_in_for_figures(raw, &settings(), self.meter)?;
        }
        if let Some(typing) = self.policy.lists().typing() {
            source = escape_tags(&source, typing, &settings(), self.meter)?.into();
        }
        let html = self.repair_and_filter(&source, false, scope)?;
        Ok(html.simplified_if(has_lost_any))
    }

    fn repair_and_filter(
        &self,
        raw: &str,
        has_raw_figures: bool,
        scope: Option<&str>,
    ) -> Result<SanitizedHtml, Stop> {
        if !self.policy.lists().options.has_repairs() {
            return self.filter(raw, Markup::Raw, scope);
        }
        let Self {
            policy,
            context,
            meter,
            ..
        } = *self;
        let (own, head) = (AttributeFilter::new(policy, context), RefCell::default());
        let read_mail = |parser: &Parser<'_>, repairer: &mut Repairer<'_>| {
            // The repairs cannot start again, so the survey has a pass of its own.
            let mut survey = mail_stages(&own, meter, Marking::Survey, ());
            parser.parse_by_tree(&mut survey)?;
            let ((), marks) = survey.next.finish();
            let stages = mail_stages(&own, meter, Marking::Apply(&marks), repairer);
            let mut stages = HeadKeeper::new(&own, stages);
            parser.parse_by_tree(&mut stages)?;
            stages.next.next.finish();
            head.replace(stages.markup);
            Ok(())
        };
        let repairs = Repairs {
            policy,
            context,
            first_try: self.first_try(),
            has_raw_figures,
            // Without the constant, a build that never calls it would still hold it.
            read: if const { Options::FOR_MAIL.can_run() } && own.is_for_mail() {
                Some(&read_mail)
            } else {
                None
            },
            meter,
        };
        repairs.run(raw, |draft, context| {
            if self.engine.is_reference() || own.is_for_mail() || !draft.parses_as_it_is() {
                let markup = draft.take_markup(head.take(), meter)?;
                return Pipeline { context, ..*self }.filter(&markup, Markup::Repaired, scope);
            }
            meter.start_pass();
            let settings = AttributeFilter::new(policy, context);
            let mut filter = self.new_filter(&settings);
            draft.visit(&mut filter, meter)?;
            Ok(SanitizedHtml::new(filter.mender.finish()?.finish()?, 0))
        })
    }

    fn first_try(&self) -> FirstTry {
        match self.engine {
            Engine::Auto => FirstTry::LinearPass,
            _ => FirstTry::Tree,
        }
    }

    #[cfg_attr(not(small_build), inline(always))]
    fn new_filter<'s>(&'s self, settings: &'s AttributeFilter<'s>) -> Filter<'s, Gated<'s>> {
        let gate = settings.policy.gate();
        let writer = Writer::new(gate, settings.terms(), self.meter.input_bytes);
        Filter::new(
            Gated::new(gate, writer),
            settings.rules,
            settings,
            self.meter,
        )
    }

    fn filter(
        &self,
        input: &str,
        markup: Markup,
        scope: Option<&str>,
    ) -> Result<SanitizedHtml, Stop> {
        let (settings, meter) = (&AttributeFilter::new(self.policy, self.context), self.meter);
        // ammonia has no equal of these options, so the tree engine stands in for it.
        if settings.is_for_mail() {
            return self.filter_mail(input, markup, scope);
        }
        if self.engine == Engine::Auto
            && let Some(html) = verify_unchanged(input, settings, meter)?
        {
            let is_simplified = false;
            return Ok(SanitizedHtml::new(
                Filtered {
                    html,
                    is_simplified,
                },
                0,
            ));
        }
        let dialect = match settings.lists.typing() {
            Some(Typing::Bleach { keeps_comments, .. }) => Dialect::Adapted {
                copy_bytes_max: None,
                keeps_comments,
            },
            _ => Dialect::Standard,
        };
        let parser = Parser {
            input,
            dialect,
            meter,
        };
        let mender = match self.engine {
            // ammonia cannot read as Bleach does.
            #[cfg(feature = "ammonia")]
            Engine::Reference if matches!(parser.dialect, Dialect::Standard) => {
                let mut mender = self.new_filter(settings).mender;
                crate::reference::sanitize(input, settings, &mut mender, meter)?;
                mender
            }
            _ => {
                parser
                    .parse(self.first_try(), || self.new_filter(settings))?
                    .mender
            }
        };
        Ok(SanitizedHtml::new(mender.finish()?.finish()?, 0))
    }

    fn filter_mail(
        &self,
        input: &str,
        markup: Markup,
        scope: Option<&str>,
    ) -> Result<SanitizedHtml, Stop> {
        let (remote, meter) = (RemoteContent::new(self.context), self.meter);
        let blocking = Blocking {
            admit: &|url| remote.admit(url),
            is_attachment: &|url| self.context.is_attachment_url(url),
        };
        let settings = &AttributeFilter::new(self.policy, self.context).with_blocking(blocking);
        // No script runs in a mail, so `noscript` holds markup.
        let dialect = if settings.has(PolicyOption::RepairMail) {
            Dialect::feed(input)
        } else {
            Dialect::Standard
        };
        let parser = Parser {
            input,
            dialect,
            meter,
        };
        let first = match markup {
            Markup::Raw => Marking::Survey,
            Markup::Repaired => Marking::Off,
        };
        let filtered = if let Some(scope) = scope {
            let box_settings = BoxSettings::new(*settings, input);
            let pass = |first_try, marking: Marking<'_>, tests: &[_]| {
                let stages = || {
                    remote.blocked.set(0);
                    let filter = BoxFilter::new(&box_settings, meter, tests);
                    mail_stages(
                        settings,
                        meter,
                        marking,
                        LinkMarker::new(settings, meter, filter),
                    )
                };
                let (links, marks) = parser.parse(first_try, stages)?.next.finish();
                Ok::<_, Stop>((links.finish()?, marks))
            };
            let (mut filter, marks) = pass(self.first_try(), first, &[])?;
            let tests = filter.missed_tests();
            if tests.is_some() || !marks.is_empty() {
                drop(filter);
                let (first_try, tests) = (self.first_try().again(meter), tests.unwrap_or_default());
                filter = pass(first_try, first.then(&marks), &tests)?.0;
            }
            filter.finish(scope, || remote.blocked.get() > 0)?
        } else {
            let pass = |first_try, marking: Marking<'_>| {
                let stages = || {
                    remote.blocked.set(0);
                    let filter = LinkMarker::new(settings, meter, self.new_filter(settings));
                    mail_stages(settings, meter, marking, filter)
                };
                let (links, marks) = parser.parse(first_try, stages)?.next.finish();
                Ok::<_, Stop>((links.finish()?, marks))
            };
            let (mut filter, marks) = pass(self.first_try(), first)?;
            if !marks.is_empty() {
                drop(filter);
                filter = pass(self.first_try().again(meter), first.then(&marks))?.0;
            }
            filter.mender.finish()?.finish()?
        };
        Ok(SanitizedHtml::new(filtered, remote.blocked.get()))
    }
}

/// Markup whose `marking` is off has been through them already.
fn mail_stages<'a, V: Visitor>(
    settings: &'a AttributeFilter<'a>,
    meter: &'a Meter<'a>,
    marking: Marking<'a>,
    next: V,
) -> MailRepairer<'a, Marker<'a, V>> {
    let repairs = !matches!(marking, Marking::Off) && settings.has(PolicyOption::RepairMail);
    MailRepairer::new(
        settings,
        repairs,
        Marker::new(settings, meter, marking, next),
    )
}
