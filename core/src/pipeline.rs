//! The stages of one clean, and the choice of engine for each.
//!
//! A policy may have the body repaired first. The filter runs last under every policy, and trusts
//! nothing that came before it.

use std::sync::Arc;

use crate::article::Repairs;
use crate::budget::{Meter, Stop};
use crate::html::{Dialect, FirstTry, Parser, Visitor};
use crate::policy::{AttributeFilter, Context, Policy};
use crate::reference;
use crate::sanitize::Filter;

/// Which engines may clean a body. The bytes are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    pub(crate) fn run(&self, raw: &str) -> Result<Arc<str>, Stop> {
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
            if self.engine == Engine::Reference || !draft.parses_as_it_is() {
                return Pipeline { context, ..*self }.sanitize(&draft.to_markup());
            }
            meter.start_pass();
            let settings = AttributeFilter::new(policy, context);
            let mut filter = Filter::new(raw, settings.rules, &settings, meter);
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

    fn sanitize(&self, input: &str) -> Result<Arc<str>, Stop> {
        if self.engine == Engine::Reference {
            return reference::sanitize(input, self.policy, self.context, self.meter)
                .map(Arc::from);
        }
        let settings = AttributeFilter::new(self.policy, self.context);
        let filter = || Filter::new(input, settings.rules, &settings, self.meter);
        Ok(self
            .parse(input, Dialect::Standard, filter)?
            .finish()?
            .into())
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
