//! The stages of one clean.
#![allow(clippy::unused_self)]

use std::sync::Arc;

use crate::meter::{Meter, Stop};
use crate::{Context, Engine, Policy};

pub(crate) struct Pipeline<'a>(&'a Policy, Engine);

impl<'a> Pipeline<'a> {
    pub(crate) fn new(policy: &'a Policy, engine: Engine) -> Self {
        Self(policy, engine)
    }

    pub(crate) fn used_reference(&self) -> bool {
        true
    }

    pub(crate) fn run(
        &mut self,
        raw: &str,
        _: &Context,
        meter: &mut Meter<'_>,
    ) -> Result<Arc<str>, Stop> {
        let html = ammonia::clean(raw);
        meter.check_output(html.len())?;
        Ok(html.into())
    }
}
