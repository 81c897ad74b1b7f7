//! Templates, by `fumehood-worker`. `fumehood/templates` gives them their public form.
//!
//! | Module | Job |
//! |---|---|
//! | `supervisor` | A worker's settings, and its thread in each process |
//! | `jobs` | Reads Python's jobs |
//! | `operation` | A future that Python polls |
//! | `answer` | Outputs, warnings and errors, for Python |

mod answer;
mod jobs;
mod operation;
mod supervisor;

pub(crate) use jobs::check_job;
pub(crate) use operation::Operation;
pub(crate) use supervisor::Supervisor;
