//! What every job has in common, and the simplest one: a template alone.

use super::plan::Plan;
use crate::{Entry, Error, Template};

/// What a [`Worker`](crate::Worker) renders in one operation: a [`Template`],
/// [`Batch`](crate::Batch), [`Mail`](crate::Mail), [`RemoteCall`](crate::RemoteCall) or
/// [`Export`](crate::Export). Other crates cannot implement it.
#[expect(private_bounds, reason = "the supertrait seals this one")]
pub trait Job: Planned {
    /// The shape of the rendered text.
    type Output;
}

pub(crate) trait Planned {
    /// Lists the entries in order, or says why they cannot be run.
    fn plan(&self) -> Result<Plan<'_>, Error>;

    /// Shapes `outputs`, which holds exactly one text for each entry of the plan.
    fn assemble(&self, outputs: Vec<String>) -> <Self as Job>::Output
    where
        Self: Job;
}

impl Job for Template<'_> {
    type Output = String;
}

impl Planned for Template<'_> {
    fn plan(&self) -> Result<Plan<'_>, Error> {
        let mut plan = Plan::new();
        plan.push(Entry::Single, self)?;
        Ok(plan)
    }

    fn assemble(&self, outputs: Vec<String>) -> <Self as Job>::Output {
        let [text] = exactly(outputs);
        text
    }
}

pub(super) fn exactly<const N: usize>(outputs: Vec<String>) -> [String; N] {
    outputs
        .try_into()
        .expect("a reply is accepted only with one output for each entry")
}
