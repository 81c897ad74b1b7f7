//! The way in: a policy, a budget and a choice of engine.

use std::sync::LazyLock;

use crate::meter::{Meter, Stop};
use crate::pipeline::Pipeline;
use crate::{Attempt, Budget, Context, Outcome, Policy, Refusal, Report, SanitizedHtml};

/// Cleans `raw` with the default policy and budget, to exactly the bytes of `ammonia::clean`.
///
/// ```
/// let html = fumehood_core::clean("<p onclick='steal()'>Hello<script>steal()</script>")?;
/// assert_eq!(html.as_str(), "<p>Hello</p>");
/// # Ok::<(), fumehood_core::Refusal>(())
/// ```
///
/// # Errors
///
/// If the body passes a limit of [`Budget::DEFAULT`].
pub fn clean(raw: &str) -> Result<SanitizedHtml, Refusal> {
    static DEFAULT: LazyLock<Sanitizer> = LazyLock::new(Sanitizer::new);
    DEFAULT.clean(raw)
}

/// Which engines may clean a body. The bytes are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The linear pass, and ammonia for whatever it declines.
    #[default]
    Auto,
    /// ammonia alone, within the budget.
    Reference,
}

/// Cleans bodies under one [`Policy`] and [`Budget`]. Cheap to clone, and safe to share.
///
/// ```
/// use fumehood_core::{Policy, Sanitizer};
///
/// let sanitizer = Sanitizer::new().with_policy(Policy::article());
/// assert_eq!(sanitizer.clean("<p hidden>Draft<p>Final")?.as_str(), "<p>Final</p>");
/// # Ok::<(), fumehood_core::Refusal>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sanitizer {
    policy: Policy,
    budget: Budget,
    engine: Engine,
}

impl Sanitizer {
    /// The default policy, budget and engine: what [`clean`] uses.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what stays in the output.
    #[must_use]
    pub fn with_policy(mut self, policy: Policy) -> Self {
        self.policy = policy;
        self
    }

    /// Sets what one clean may cost.
    #[must_use]
    pub fn with_budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Sets which engines may run.
    #[must_use]
    pub fn with_engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// What one clean may cost.
    #[must_use]
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// Cleans `raw` with no base URL and the default id prefix.
    ///
    /// # Errors
    ///
    /// If the body passes a limit of the budget.
    pub fn clean(&self, raw: &str) -> Result<SanitizedHtml, Refusal> {
        self.clean_with(raw, &Context::new())
    }

    /// Cleans `raw` with the base URL and id prefix of `context`.
    ///
    /// # Errors
    ///
    /// If the body passes a limit of the budget.
    pub fn clean_with(&self, raw: &str, context: &Context) -> Result<SanitizedHtml, Refusal> {
        match self
            .run(raw, context, &mut Meter::new(&self.budget, Attempt::new()))
            .0
        {
            Outcome::Html(html) => Ok(html),
            Outcome::Refused(refusal) => Err(refusal),
            Outcome::Stopped => unreachable!("only a checkpoint stops a run, and this has none"),
        }
    }

    /// Cleans `raw` on the terms of `attempt`, and reports what that cost. For schedulers and audits.
    ///
    /// ```
    /// use fumehood_core::{Attempt, Context, Outcome, Sanitizer};
    ///
    /// let report = Sanitizer::new().attempt("<p>Hello", &Context::new(), Attempt::new());
    /// assert!(matches!(report.outcome, Outcome::Html(_)));
    /// assert!(!report.used_reference);
    /// ```
    #[must_use]
    pub fn attempt(&self, raw: &str, context: &Context, attempt: Attempt<'_>) -> Report {
        let mut meter = Meter::new(&self.budget, attempt);
        meter.elapsed();
        let (outcome, used_reference) = self.run(raw, context, &mut meter);
        Report {
            outcome,
            used_reference,
            cpu_time: meter.elapsed(),
        }
    }

    /// The outcome, and whether the reference engine had a part in it.
    fn run(&self, raw: &str, context: &Context, meter: &mut Meter<'_>) -> (Outcome, bool) {
        let limit_bytes = self.budget.input_bytes;
        if raw.len() > limit_bytes {
            return (Outcome::Refused(Refusal::TooLarge { limit_bytes }), false);
        }
        let mut pipeline = Pipeline::new(&self.policy, self.engine);
        let outcome = SanitizedHtml::sanitize(raw, &mut pipeline, context, meter)
            .map_or_else(|stop| self.stopped(stop), Outcome::Html);
        (outcome, pipeline.used_reference())
    }

    fn stopped(&self, stop: Stop) -> Outcome {
        stop.limit(&self.budget).map_or(Outcome::Stopped, |limit| {
            Outcome::Refused(Refusal::TooSlow { limit })
        })
    }
}
