//! One template with room for a large output.

use super::{
    job::{Job, Planned},
    plan::Plan,
};
use crate::{Entry, Error, Template};

/// One template that may render up to 32 MiB, to a `String`.
///
/// ```
/// use fumehood_worker::{Escape, Export, Template};
///
/// let rows = Template::new("{% for row in rows %}{{ row.id }}\n{% endfor %}");
/// let export = Export::new(rows.escape(Escape::Csv), 8 << 20);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Export<'a> {
    template: Template<'a>,
    max_output_bytes: usize,
}

impl<'a> Export<'a> {
    /// An export whose limit takes the place of the template's own; the default fuel grows with
    /// it. More than 32 MiB is an [`InvalidJob`](crate::ErrorKind::InvalidJob), and so is a
    /// template that does not say [how it is escaped](Template::escape).
    pub fn new(template: Template<'a>, max_output_bytes: usize) -> Self {
        Self {
            template,
            max_output_bytes,
        }
    }
}

impl Job for Export<'_> {
    type Output = String;
}

impl Planned for Export<'_> {
    fn plan(&self) -> Result<Plan<'_>, Error> {
        let mut plan = Plan::new();
        plan.limit_output(self.max_output_bytes)?;
        Plan::require_escape(Entry::Single, &self.template)?;
        plan.push_with_limit(Entry::Single, &self.template, self.max_output_bytes)?;
        Ok(plan)
    }

    fn assemble(&self, outputs: Vec<String>) -> <Self as Job>::Output {
        self.template.assemble(outputs)
    }
}
