//! The stages of one clean, and the choice of engine for each.
//!
//! A policy may have the body repaired first. The filter runs last under every policy, and trusts
//! nothing that came before it.

use std::cell::RefCell;

use crate::article::{Repairer, Repairs};
use crate::budget::{Meter, Stop};
use crate::html::{Dialect, FirstTry, Parser, Visitor};
use crate::mail::{HeadKeeper, MailRepairer, QuoteMarker};
use crate::policy::{AttributeFilter, BoxScope, Context, Policy, PolicyOption};
use crate::reference;
use crate::sanitize::{BoxFilter, Buffer, Echo, Filter, is_unchanged};

/// Which engines may clean a body. The bytes are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The linear pass, and the tree engine for whatever it declines.
    #[default]
    Auto,
    /// ammonia itself, within the budget. It is many times slower, and has to refuse more.
    Reference,
    /// The tree engine alone, for tests and benchmarks.
    Tree,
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
    pub(crate) fn run(&self, raw: &str) -> Result<Box<str>, Stop> {
        if !self.policy.has_option(PolicyOption::StyledBox) {
            return self.repair_and_filter(raw, None);
        }
        let BoxScope { name, context } = BoxScope::new(raw, self.policy, self.context, self.meter)?;
        let context = &context;
        Pipeline { context, ..*self }.repair_and_filter(raw, Some(&name))
    }

    /// There is a `scope` if the body goes into a box.
    fn repair_and_filter(&self, raw: &str, scope: Option<&str>) -> Result<Box<str>, Stop> {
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
            let mut stages = HeadKeeper::new(&own, mail_stages(&own, Markup::Raw, repairer));
            parser.parse_by_tree(&mut stages)?;
            stages.next.next.finish();
            head.replace(stages.markup);
            Ok(())
        };
        let repairs = Repairs {
            policy,
            context,
            first_try: self.first_try(),
            read: own.is_for_mail().then_some(&read_mail),
            meter,
        };
        repairs.run(raw, |draft, context| {
            if self.engine == Engine::Reference || scope.is_some() || !draft.parses_as_it_is() {
                let markup = draft.take_markup(head.take(), meter)?;
                return Pipeline { context, ..*self }.filter(&markup, Markup::Repaired, scope);
            }
            meter.start_pass();
            let settings = AttributeFilter::new(policy, context);
            let mut filter = Filter::<Buffer<'_>>::new(raw, settings.rules, &settings, meter);
            draft.visit(&mut filter, meter)?;
            Ok(filter.finish()?.into())
        })
    }

    fn first_try(&self) -> FirstTry {
        match self.engine {
            Engine::Auto => FirstTry::LinearPass,
            Engine::Reference | Engine::Tree => FirstTry::Tree,
        }
    }

    fn filter(&self, input: &str, markup: Markup, scope: Option<&str>) -> Result<Box<str>, Stop> {
        let (settings, meter) = (&AttributeFilter::new(self.policy, self.context), self.meter);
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
        let filter = || Filter::<Echo<'_>>::new(input, settings.rules, settings, meter);
        if let Some(scope) = scope {
            let pass = |first_try, tests: &[_]| {
                let stages =
                    || mail_stages(settings, markup, BoxFilter::new(settings, meter, tests));
                Ok(parser.parse(first_try, stages)?.next.finish())
            };
            let mut filter = pass(self.first_try(), &[])?;
            if let Some(tests) = filter.missed_tests() {
                drop(filter);
                filter = pass(self.first_try().again(meter), &tests)?;
            }
            return Ok(filter.finish(scope)?.into());
        }
        // ammonia has no equal of these options, so the tree engine stands in for it.
        if settings.is_for_mail() {
            let stages = || mail_stages(settings, markup, filter());
            let filter = parser.parse(self.first_try(), stages)?.next.finish();
            return Ok(filter.finish()?.into());
        }
        if self.engine == Engine::Reference {
            return reference::sanitize(input, self.policy, self.context, meter).map(Box::from);
        }
        if self.engine == Engine::Auto {
            meter.start_pass();
            if is_unchanged(input, settings.rules, settings, meter)? {
                return Ok(input.into());
            }
        }
        Ok(parser.parse(self.first_try(), filter)?.finish()?.into())
    }
}

fn mail_stages<'a, V: Visitor>(
    settings: &'a AttributeFilter<'a>,
    markup: Markup,
    next: V,
) -> MailRepairer<'a, QuoteMarker<'a, V>> {
    let is_on = |option| markup == Markup::Raw && settings.has(option);
    let marker = QuoteMarker::new(settings, is_on(PolicyOption::MarkQuotes), next);
    MailRepairer::new(settings, is_on(PolicyOption::RepairMail), marker)
}
