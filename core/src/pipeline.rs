//! The stages of one clean, and the choice of engine for each.
//!
//! Under the article policy the body is first repaired. The sanitizer runs last under every policy,
//! and trusts nothing that came before it.

use std::sync::Arc;
use std::time::Duration;

use crate::linear::{self, Halt};
use crate::markup::Dialect;
use crate::meter::{Meter, Stop};
use crate::repair::Repairer;
use crate::{Context, Engine, Policy, reference};

pub(crate) struct Pipeline<'a> {
    policy: &'a Policy,
    engine: Engine,
    used_reference: bool,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(policy: &'a Policy, engine: Engine) -> Self {
        Self {
            policy,
            engine,
            used_reference: false,
        }
    }

    pub(crate) fn used_reference(&self) -> bool {
        self.used_reference
    }

    pub(crate) fn run(
        &mut self,
        raw: &str,
        context: &Context,
        meter: &mut Meter<'_>,
    ) -> Result<Arc<str>, Stop> {
        if self.policy.rules.is_article() {
            let repaired = self.repair(raw, context, meter)?;
            self.sanitize(&repaired, context, meter)
        } else {
            self.sanitize(raw, context, meter)
        }
    }

    fn repair(
        &mut self,
        raw: &str,
        context: &Context,
        meter: &mut Meter<'_>,
    ) -> Result<String, Stop> {
        let (rules, dialect) = (&*self.policy.rules, Dialect::feed(raw));
        let accepted = self.try_linear(|| {
            Ok(linear::parse(
                raw,
                rules,
                &dialect,
                Repairer::new(raw, rules, context, meter),
            )?
            .finish()?)
        })?;
        if let Some(repaired) = accepted {
            return Ok(repaired);
        }
        let tree = reference::parse(raw, rules, &dialect, meter, |_| Duration::ZERO)?.tree;
        tree.visit(rules, Repairer::new(raw, rules, context, meter))?
            .finish()
    }

    pub(crate) fn sanitize(
        &mut self,
        input: &str,
        context: &Context,
        meter: &mut Meter<'_>,
    ) -> Result<Arc<str>, Stop> {
        let policy = self.policy;
        match self.try_linear(|| linear::sanitize(input, &policy.rules, context, meter))? {
            Some(html) => Ok(html.into()),
            None => reference::sanitize(input, policy, context, meter).map(Arc::from),
        }
    }

    /// `None` if it is the reference's turn.
    fn try_linear<T>(&mut self, pass: impl FnOnce() -> Result<T, Halt>) -> Result<Option<T>, Stop> {
        match (self.engine == Engine::Auto).then(pass) {
            Some(Ok(accepted)) => Ok(Some(accepted)),
            Some(Err(Halt::Stopped(stop))) => Err(stop),
            Some(Err(Halt::Declined(_))) | None => {
                self.used_reference = true;
                Ok(None)
            }
        }
    }
}
