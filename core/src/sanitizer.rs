//! The way in: a policy, a budget and a choice of engine.

use std::cell::RefCell;
use std::sync::LazyLock;

use crate::budget::Meter;
use crate::html::decoding_work;
use crate::pipeline::Pipeline;
use crate::{Attempt, Budget, Context, Engine, Outcome, Policy, Refusal, Report, SanitizedHtml};

/// Cleans `raw` with the default policy and budget, to the bytes of `ammonia::clean` wherever
/// those are safe.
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

/// What [`Sanitizer::attempt_briefly`] may do, in units of about a nanosecond (the `in_place`
/// benchmark).
const BRIEF_WORK: usize = 64_000;
/// The slowest searches for the end of a comment, a script or a URL, which report no work.
const BRIEF_WORK_PER_BYTE: usize = 2;

/// Cleans bodies under one [`Policy`] and [`Budget`]. Cheap to clone, and safe to share.
///
/// ```
/// use fumehood_core::{Policy, Sanitizer};
///
/// let sanitizer = Sanitizer::new().with_policy(Policy::article());
/// assert_eq!(sanitizer.clean("<p hidden>Draft<p>Final")?.as_str(), "<p>Final</p>");
/// # Ok::<(), fumehood_core::Refusal>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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

    /// Cleans `raw` with an empty [`Context`].
    ///
    /// # Errors
    ///
    /// If the body passes a limit of the budget.
    pub fn clean(&self, raw: &str) -> Result<SanitizedHtml, Refusal> {
        self.clean_with(raw, &Context::new())
    }

    /// Cleans `raw` with the base URL, the id prefix and the attachments of `context`.
    ///
    /// # Errors
    ///
    /// If the body passes a limit of the budget.
    pub fn clean_with(&self, raw: &str, context: &Context) -> Result<SanitizedHtml, Refusal> {
        match self.run(raw, context, &Meter::new(&self.budget, raw.len())) {
            Outcome::Html(html) => Ok(html),
            Outcome::Refused(refusal) => Err(refusal),
            Outcome::Stopped => unreachable!("only a checkpoint stops a run, and this has none"),
        }
    }

    /// Cleans `raw` on the terms of `attempt`, and reports what that cost. For schedulers and audits.
    ///
    /// ```
    /// use fumehood_core::{Attempt, Context, Engine, Outcome, Sanitizer};
    ///
    /// let report = Sanitizer::new().attempt("<p>Hello", &Context::new(), Attempt::new());
    /// assert!(matches!(report.outcome, Outcome::Html(_)));
    /// assert!(!report.used_reference);
    /// ```
    #[must_use]
    pub fn attempt(&self, raw: &str, context: &Context, attempt: Attempt<'_>) -> Report {
        let (spent, has_checkpoint) = (attempt.spent(), attempt.has_checkpoint());
        let attempt = RefCell::new(attempt);
        let checkpoint = |cpu_time, step| attempt.borrow_mut().may_take_step(cpu_time, step);
        let meter = Meter::new(&self.budget, raw.len())
            .with_checkpoint(spent, has_checkpoint.then_some(&checkpoint));
        self.report(raw, context, &meter)
    }

    /// Cleans `raw` if that takes no more than about 100 µs, so that an async thread may do it. The
    /// work is counted, not timed, so the answer is the same on every run.
    ///
    /// `None` says only that the body needs an ordinary [`attempt`](Self::attempt). So does every
    /// body under a policy with a hook, or with [`Engine::Reference`].
    ///
    /// ```
    /// use fumehood_core::{Context, Sanitizer};
    ///
    /// let sanitizer = Sanitizer::new();
    /// assert!(sanitizer.attempt_briefly("<p>Hello", &Context::new()).is_some());
    /// assert!(sanitizer.attempt_briefly(&"<p>Hello".repeat(10_000), &Context::new()).is_none());
    /// ```
    #[must_use]
    pub fn attempt_briefly(&self, raw: &str, context: &Context) -> Option<Report> {
        if self.engine.is_reference() || self.policy.lists().has_hook() {
            return None;
        }
        let left = BRIEF_WORK.checked_sub(raw.len().saturating_mul(BRIEF_WORK_PER_BYTE))?;
        let left = left.checked_sub(decoding_work(raw.as_bytes()))?;
        let meter = Meter::new(&self.budget, raw.len()).with_allowance(left);
        Some(self.report(raw, context, &meter)).filter(|report| report.outcome != Outcome::Stopped)
    }

    fn report(&self, raw: &str, context: &Context, meter: &Meter<'_>) -> Report {
        meter.elapsed();
        let outcome = self.run(raw, context, meter);
        Report {
            outcome,
            used_reference: meter.used_reference(),
            used_tree: meter.used_tree(),
            work: meter.work_done(),
            cpu_time: meter.elapsed(),
        }
    }

    fn run(&self, raw: &str, context: &Context, meter: &Meter<'_>) -> Outcome {
        let limit_bytes = self.budget.input_bytes;
        if raw.len() > limit_bytes {
            return Outcome::Refused(Refusal::TooLarge { limit_bytes });
        }
        let pipeline = Pipeline {
            policy: &self.policy,
            engine: self.engine,
            context,
            meter,
        };
        match pipeline.run(raw).map_err(|stop| stop.refusal(&self.budget)) {
            Ok(html) => Outcome::Html(html),
            Err(Some(refusal)) => Outcome::Refused(refusal),
            Err(None) => Outcome::Stopped,
        }
    }
}
