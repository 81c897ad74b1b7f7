//! The stages of one clean, and the choice of engine for each.
//!
//! A policy may have the body repaired first. The filter runs last under every policy, and trusts
//! nothing that came before it.

use crate::article::Repairs;
use crate::budget::{Meter, Stop};
use crate::html::{Dialect, FirstTry, Parser, Visitor};
use crate::mail::{MailRepairer, QuoteMarker};
use crate::policy::{AttributeFilter, Context, Policy, PolicyOption};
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

impl Pipeline<'_> {
    pub(crate) fn run(&self, raw: &str) -> Result<Box<str>, Stop> {
        if !self.policy.lists().options.has_repairs() {
            return self.sanitize(raw);
        }
        let Self {
            policy,
            context,
            meter,
            ..
        } = *self;
        let repairs = Repairs {
            policy,
            context,
            first_try: self.first_try(),
            meter,
        };
        repairs.run(raw, |draft, context| {
            let settings = AttributeFilter::new(policy, context);
            if self.engine == Engine::Reference
                || settings.is_for_mail()
                || !draft.parses_as_it_is()
            {
                return Pipeline { context, ..*self }.sanitize(&draft.to_markup());
            }
            meter.start_pass();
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

    fn sanitize(&self, input: &str) -> Result<Box<str>, Stop> {
        let settings = AttributeFilter::new(self.policy, self.context);
        if settings.is_for_mail() {
            return self.sanitize_mail(input, &settings);
        }
        if self.engine == Engine::Reference {
            return reference::sanitize(input, self.policy, self.context, self.meter)
                .map(Box::from);
        }
        if self.engine == Engine::Auto {
            self.meter.start_pass();
            if is_unchanged(input, settings.rules, &settings, self.meter)? {
                return Ok(input.into());
            }
        }
        let filter = || Filter::<Echo<'_>>::new(input, settings.rules, &settings, self.meter);
        Ok(self
            .parse(input, Dialect::Standard, filter)?
            .finish()?
            .into())
    }

    /// ammonia has no equal of these options, so the tree engine stands in for it.
    fn sanitize_mail(&self, input: &str, settings: &AttributeFilter<'_>) -> Result<Box<str>, Stop> {
        if !settings.has(PolicyOption::StyledBox) {
            let filter = || Filter::<Echo<'_>>::new(input, settings.rules, settings, self.meter);
            return Ok(self.parse_mail(input, settings, filter)?.finish()?.into());
        }
        let pass = |tests: &[_]| {
            self.parse_mail(input, settings, || {
                BoxFilter::new(settings, self.meter, tests)
            })
        };
        let mut filter = pass(&[])?;
        if let Some(tests) = filter.missed_tests() {
            drop(filter);
            filter = pass(&tests)?;
        }
        Ok(filter.finish()?.into())
    }

    fn parse_mail<V: Visitor>(
        &self,
        input: &str,
        settings: &AttributeFilter<'_>,
        filter: impl Fn() -> V,
    ) -> Result<V, Stop> {
        // No script runs in a mail, so `noscript` holds markup.
        let dialect = if settings.has(PolicyOption::RepairMail) {
            Dialect::feed(input)
        } else {
            Dialect::Standard
        };
        let stages = || MailRepairer::new(settings, QuoteMarker::new(settings, filter()));
        Ok(self.parse(input, dialect, stages)?.next.finish())
    }

    fn parse<V: Visitor>(
        &self,
        input: &str,
        dialect: Dialect<'_>,
        visitor: impl Fn() -> V,
    ) -> Result<V, Stop> {
        let meter = self.meter;
        Parser {
            input,
            dialect,
            meter,
        }
        .parse(self.first_try(), visitor)
    }
}
