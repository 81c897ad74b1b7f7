//! Any templates that share a context.

use super::{
    job::{Job, Planned},
    plan::Plan,
};
use crate::{
    Entry, Error, ErrorKind, Template,
    limits::{MAX_BATCH_OUTPUT_BYTES, MAX_TEMPLATES},
};

/// Up to 130 templates that share one context and one process. It renders to one `String` for
/// each, in order; if one fails, the batch fails with no output.
///
/// ```
/// use fumehood_worker::{Batch, Escape, Template};
///
/// let batch = Batch::new([
///     Template::new("{{ title }}"),
///     Template::new("<h1>{{ title }}</h1>").escape(Escape::Html),
/// ])
/// .max_output_bytes(64 * 1024);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Batch<'a> {
    templates: Vec<Template<'a>>,
    max_output_bytes: usize,
}

impl<'a> Batch<'a> {
    /// A batch of `templates`, each with its own includes and limits.
    pub fn new(templates: impl IntoIterator<Item = Template<'a>>) -> Self {
        Self {
            templates: templates.into_iter().collect(),
            max_output_bytes: MAX_BATCH_OUTPUT_BYTES,
        }
    }

    /// Limits the output of all templates together. Default: the sum of their own limits, up to
    /// 32 MiB. More than 32 MiB is an [`InvalidJob`](ErrorKind::InvalidJob).
    pub fn max_output_bytes(mut self, bytes: usize) -> Self {
        self.max_output_bytes = bytes;
        self
    }
}

impl Job for Batch<'_> {
    type Output = Vec<String>;
}

impl Planned for Batch<'_> {
    fn plan(&self) -> Result<Plan<'_>, Error> {
        if self.templates.len() > MAX_TEMPLATES {
            let message = format!("a batch may hold at most {MAX_TEMPLATES} templates");
            return Err(Error::new(ErrorKind::InvalidJob, message));
        }
        let mut plan = Plan::new();
        plan.limit_output(self.max_output_bytes)?;
        for (index, template) in self.templates.iter().enumerate() {
            plan.push(Entry::Index(index), template)?;
        }
        Ok(plan)
    }

    fn assemble(&self, outputs: Vec<String>) -> <Self as Job>::Output {
        outputs
    }
}
