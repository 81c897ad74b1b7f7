//! The things that one child can be asked to render. Each comes down to a [`Plan`].

mod batch;
mod entry;
mod export;
mod mail;
mod plan;
mod remote_call;

pub use batch::Batch;
pub use entry::Entry;
pub use export::Export;
pub use mail::{Mail, RenderedMail};
pub(crate) use plan::Plan;
pub use remote_call::{RemoteCall, RenderedCall};

use crate::{Error, Template};

/// What a [`Worker`](crate::Worker) renders in one operation: a [`Template`], [`Batch`], [`Mail`],
/// [`RemoteCall`] or [`Export`]. Other crates cannot implement it.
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

fn exactly<const N: usize>(outputs: Vec<String>) -> [String; N] {
    outputs
        .try_into()
        .expect("a reply is accepted only with one output for each entry")
}
