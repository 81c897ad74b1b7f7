//! The stages of one clean, and the choice of engine for each.
//!
//! A policy may have the body repaired first. The filter runs last under every policy, and trusts
//! nothing that came before it.

use std::sync::Arc;

use crate::article::Repairer;
use crate::budget::{Meter, Stop};
use crate::html::{Dialect, FirstTry, Parser, Visitor};
use crate::policy::{AttributeFilter, Context, Policy, PolicyOption};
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
        let settings = AttributeFilter::new(self.policy, self.context);
        if !settings.has(PolicyOption::RepairArticles) {
            return self.sanitize(raw);
        }
        let repairer = || Repairer::new(raw, settings, self.meter);
        self.sanitize(&self.parse(raw, Dialect::feed(raw), repairer)?.finish()?)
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
        let first_try = match self.engine {
            Engine::Auto => FirstTry::LinearPass,
            Engine::Reference | Engine::Tree => FirstTry::Tree,
        };
        let meter = self.meter;
        Parser {
            input,
            dialect,
            meter,
        }
        .parse(first_try, visitor)
    }
}
