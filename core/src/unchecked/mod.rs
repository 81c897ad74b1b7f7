//! ammonia's settings, with ammonia's meaning, for `fumehood-ammonia`. **This is not public API**, and
//! may change in any release.
//!
//! Nothing here checks that the settings are safe. So the result is a plain `String`, and nothing
//! here makes a `Policy` or a `SanitizedHtml`.
//!
//! A [`Config`] becomes the filter's rules in `elements`, and `values` has ammonia's changes to each
//! value. `removed` shows callbacks the elements that go. `fallback` hands ammonia the bodies that
//! need what our parser does not keep.

mod config;
mod elements;
mod fallback;
mod removed;
mod svg_names;
mod values;

use std::fmt;
use std::sync::OnceLock;

pub use config::{Callback, Config, NameSet, Relative};
use elements::Compiled;
use removed::RemovalReporter;

use crate::budget::{Budget, Meter, Refusal, Stop};
use crate::html::{Dialect, FirstTry, Parser};
use crate::policy::Rules;
use crate::reference;
use crate::sanitize::{Echo, Filter, is_unchanged};

/// With no limit on output, the copies of formatting elements may come to this many times the input,
/// and this many bytes more.
const GROWTH_MAX: usize = 16;
const GROWTH_FREE_BYTES: usize = 64 << 10;

/// A [`Config`], and what has been worked out from it since it last changed.
#[derive(Default)]
pub struct Cleaner<'a> {
    config: Config<'a>,
    prepared: OnceLock<Box<Prepared<'a>>>,
}

struct Prepared<'a> {
    rules: Rules,
    gaps: fallback::Gaps,
    ammonia: OnceLock<ammonia::Builder<'a>>,
}

impl<'a> Cleaner<'a> {
    /// The settings.
    #[must_use]
    pub fn config(&self) -> &Config<'a> {
        &self.config
    }

    /// The settings, to change.
    pub fn config_mut(&mut self) -> &mut Config<'a> {
        self.prepared.take();
        &mut self.config
    }

    /// Whether there is any body that would go to ammonia.
    #[must_use]
    pub fn may_use_ammonia(&self) -> bool {
        fallback::Gaps::of(&self.config).any()
    }

    /// Whether `input` would go to ammonia.
    #[must_use]
    pub fn uses_ammonia(&self, input: &str) -> bool {
        fallback::Gaps::of(&self.config).may_be_in(input)
    }

    /// ammonia's bytes for `input`. If `budget` does not limit the output, the growth is bounded
    /// instead: past a multiple of the input, formatting elements are no longer reopened.
    ///
    /// # Errors
    ///
    /// If the body passes a limit of `budget`.
    ///
    /// # Panics
    ///
    /// If the settings have a [contradiction](Config::contradiction).
    pub fn clean(&self, input: &str, budget: &Budget) -> Result<String, Refusal> {
        let prepared = self.prepared.get_or_init(|| self.prepare());
        let limit_bytes = budget.input_bytes;
        if input.len() > limit_bytes {
            return Err(Refusal::TooLarge { limit_bytes });
        }
        let mut meter = Meter::new(budget, input.len());
        if budget.cpu_time().is_none() {
            // With an allowance that cannot run out, it never reads the clock.
            meter = meter.with_allowance(usize::MAX);
        }
        self.run(input, prepared, &meter).map_err(|stop| {
            let limit = stop.limit(budget).expect("only a limit stops this meter");
            Refusal::TooSlow { limit }
        })
    }

    fn prepare(&self) -> Box<Prepared<'a>> {
        if let Some(contradiction) = self.config.contradiction() {
            panic!("{contradiction}");
        }
        Box::new(Prepared {
            rules: self.config.rules(),
            gaps: fallback::Gaps::of(&self.config),
            ammonia: OnceLock::new(),
        })
    }

    fn run(&self, input: &str, prepared: &Prepared<'a>, meter: &Meter<'_>) -> Result<String, Stop> {
        let (config, rules) = (&self.config, &prepared.rules);
        let settings = Compiled { config, rules };
        let is_bounded = meter.budget.output_bytes().is_none();
        let copy_bytes_max =
            (input.len().saturating_mul(GROWTH_MAX)).saturating_add(GROWTH_FREE_BYTES);
        let parser = Parser {
            input,
            dialect: if is_bounded {
                Dialect::Bounded { copy_bytes_max }
            } else {
                Dialect::Standard
            },
            meter,
        };
        // ammonia would make every copy, so a body with too many stays here, and loses what we cannot write.
        if prepared.gaps.may_be_in(input) && (!is_bounded || parser.is_within_bound()?) {
            let ammonia = prepared.ammonia.get_or_init(|| fallback::builder(config));
            if *meter.budget == Budget::UNLIMITED {
                return Ok(ammonia.clean(input).into());
            }
            return reference::within_budget(input, rules, &settings, meter, |reader| {
                ammonia.clean_from_reader(reader)
            });
        }
        if !config.has_callback() && is_unchanged(input, rules, &settings, meter)? {
            return Ok(input.to_owned());
        }
        let filter = || Filter::<Echo<'_>>::new(input, rules, &settings, meter);
        let filter = if config.has_callback() {
            // A callback may have state, and a linear pass that declined would call it twice.
            let mut reporter = RemovalReporter::new(filter(), &settings, meter);
            parser.parse_by_tree(&mut reporter)?;
            reporter.into_filter()
        } else {
            parser.parse(FirstTry::LinearPass, filter)?
        };
        Ok(filter.finish()?.into_owned())
    }
}

impl fmt::Debug for Cleaner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.config.fmt(f)
    }
}
