//! Renders templates that strangers wrote, at no risk to the process that asks.
//!
//! A template of a few dozen bytes can overflow the stack, exhaust memory or spin for ever, fuel
//! or no fuel. So each operation compiles and renders in a fresh, confined child process, and
//! whatever befalls that child reaches the caller as an [`Error`]. A template gives what
//! Jinja2 3.1 gives, or an error, and may use any [`Extensions`] of the service's own.
//!
//! Cargo builds no dependency's binary, so make the child's executable yourself. This is all of
//! `src/bin/fumehood-template-worker.rs`:
//!
//! ```no_run
//! fumehood_worker::main!();
//! ```
//!
//! Then keep one [`Worker`] for the life of the service:
//!
//! ```no_run
//! use fumehood_worker::{Escape, Template, Worker};
//!
//! # async fn greet() -> Result<(), fumehood_worker::Error> {
//! let worker = Worker::new()?;
//!
//! let template = Template::new("<p>Hello, {{ name }}!</p>").escape(Escape::Html);
//! let context = serde_json::json!({ "name": "Tom & Jerry" });
//! let rendered = worker.render(&template, &context).await?;
//! assert_eq!(rendered.output, "<p>Hello, Tom &amp; Jerry!</p>");
//!
//! worker.shutdown().await;
//! # Ok(())
//! # }
//! ```
//!
//! [`Batch`], [`Mail`], [`RemoteCall`] and [`Export`] are the other [`Job`]s; each takes one
//! process too. What a template renders is still its author's text: sanitize it before a page
//! shows it.
//!
//! # What lives where
//!
//! | Module | Runs in | Job |
//! |---|---|---|
//! | `template`, `entry`, `jobs` | the caller | What to render, and the limits of each entry |
//! | `worker`, `builder`, `settings` | the caller | Settings, admission and serializing |
//! | `executable` | the caller | Keeps the child's executable through an upgrade |
//! | `supervisor` | its own thread | Starts, talks to and reaps every child |
//! | `telemetry`, `event` | both threads | Logs, metrics and the callback |
//! | `protocol` | both processes | The bytes on the pipes; distrusts the child's |
//! | `child` | the child | Counts the heap and renders; the only user of minijinja. `syntax` parses, `eval` runs the tree, `value` has Python's types and `library` the built-ins |
//! | `confinement` | the child | Gives up every right that rendering does not need |

mod bounded;
mod builder;
mod child;
mod confinement;
mod entry;
mod error;
mod event;
mod executable;
#[cfg(fuzzing)]
pub mod fuzzing;
mod jobs;
mod limits;
mod protocol;
mod rendered;
mod settings;
mod supervisor;
mod telemetry;
mod template;
mod worker;

pub use builder::WorkerBuilder;
pub use child::{CountingAllocator, Extensions, report_missing, serve, serve_with};
pub use confinement::Confinement;
pub use entry::Entry;
pub use error::{Error, ErrorKind};
pub use event::{Event, EventKind};
pub use jobs::{Batch, Export, Job, Mail, RemoteCall, RenderedCall, RenderedMail};
/// The version whose values and errors [`Extensions`] are written with. It has `serde` on.
pub use minijinja;
pub use rendered::{Rendered, Warning};
pub use template::{Escape, Missing, Template};
pub use worker::Worker;
