//! ammonia's settings, with ammonia's meaning, for `fumehood-ammonia`. **This is not public API**, and
//! may change in any release.
//!
//! Nothing here checks that the settings are safe. So the result is a plain `String`, and nothing
//! here makes a `Policy` or a `SanitizedHtml`.
//!
//! A [`Config`] becomes the filter's rules in `elements`, and `values` has ammonia's changes to each
//! value. `filter`, `output` and `svg` have what else differs from a policy. `source` is for Bleach's `linkify`. The module is built only with the
//! feature `drop-in`.

mod config;
mod defaults;
mod elements;
mod filter;
mod output;
mod source;
mod svg;
mod svg_names;
mod tag_attributes;
mod values;

use std::fmt;
use std::sync::OnceLock;

pub use config::{Callback, Config, NameSet, Relative, TagSet, UrlFn};
use elements::ConfigWithRules;
use filter::DropInFilter;
pub use source::{Piece, as_typed, decode_text, pieces};
use svg::{IdFinder, Ids, SvgRules};
pub use tag_attributes::TagAttributes;

use crate::budget::{Budget, Meter, Refusal, Stop};
use crate::html::{Dialect, FirstTry, Parser};
use crate::policy::Rules;
use crate::svg::may_have_svg;

/// With no limit on output, the copies of formatting elements may come to this many times the input,
/// and this many bytes more.
const GROWTH_MAX: usize = 16;
const GROWTH_FREE_BYTES: usize = 64 << 10;

/// A [`Config`], and what has been worked out from it since it last changed.
pub struct DropIn<'a> {
    config: Config<'a>,
    rules: OnceLock<(Rules, SvgRules)>,
}

impl<'a> DropIn<'a> {
    /// Nothing is worked out until the first clean.
    #[must_use]
    pub fn new(config: Config<'a>) -> Self {
        Self {
            config,
            rules: OnceLock::new(),
        }
    }

    /// The settings.
    #[must_use]
    pub fn config(&self) -> &Config<'a> {
        &self.config
    }

    /// The settings, to change.
    pub fn config_mut(&mut self) -> &mut Config<'a> {
        self.rules.take();
        &mut self.config
    }

    /// ammonia's bytes for `input`, with the mends that a policy makes. If `budget` does not limit the output, the growth is bounded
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
        let (rules, svg_rules) = self
            .rules
            .get_or_init(|| match self.config.contradiction() {
                Some(contradiction) => panic!("{contradiction}"),
                None => (self.config.rules(), SvgRules::new(&self.config)),
            });
        let limit_bytes = budget.input_bytes;
        if input.len() > limit_bytes {
            return Err(Refusal::TooLarge { limit_bytes });
        }
        let mut meter = Meter::new(budget, input.len());
        if budget.cpu_time().is_none() {
            // With an allowance that cannot run out, it never reads the clock.
            meter = meter.with_allowance(usize::MAX);
        }
        let settings = ConfigWithRules {
            config: &self.config,
            rules,
            svg_rules,
        };
        settings
            .clean(input, &meter)
            .map_err(|stop| stop.refusal(budget).unwrap_or(Refusal::Bug))
    }
}

impl ConfigWithRules<'_, '_> {
    fn clean(&self, input: &str, meter: &Meter<'_>) -> Result<String, Stop> {
        let is_bounded = meter.budget.output_bytes().is_none();
        let copy_bytes_max =
            (input.len().saturating_mul(GROWTH_MAX)).saturating_add(GROWTH_FREE_BYTES);
        let parser = Parser {
            input,
            dialect: Dialect::Adapted {
                copy_bytes_max: is_bounded.then_some(copy_bytes_max),
                keeps_comments: !self.config.strip_comments,
            },
            meter,
        };
        let mut ids = Ids::default();
        if (self.svg_rules.keeps_animations || self.config.has_callback())
            && may_have_svg(input.as_bytes())
        {
            ids = (parser.parse(FirstTry::LinearPass, || IdFinder::new(meter))?).ids;
        }
        // A callback may have state, and a linear pass that declined would call it twice.
        let first_try = if self.config.has_callback() {
            FirstTry::Tree
        } else {
            FirstTry::LinearPass
        };
        parser
            .parse(first_try, || DropInFilter::new(self, &ids, meter))?
            .finish()
    }
}

impl fmt::Debug for DropIn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.config.fmt(f)
    }
}
