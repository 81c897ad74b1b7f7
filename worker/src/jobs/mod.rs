//! The things that one child can be asked to render. Each comes down to a [`Plan`].

mod batch;
mod export;
mod job;
mod mail;
mod plan;
mod remote_call;

pub use batch::Batch;
pub use export::Export;
pub use job::Job;
pub use mail::{Mail, RenderedMail};
pub(crate) use plan::Plan;
pub use remote_call::{RemoteCall, RenderedCall};
