//! What one clean may cost.

use std::time::Duration;

const MIB: usize = 1 << 20;
/// A body of up to this length gets the limit on work once, and a longer one in proportion.
const WORK_SPAN_BYTES: usize = 2 * MIB;

/// The limits on one clean, over all its stages. Past any of them the work stops, in the calling
/// thread, with a [`Refusal`](crate::Refusal).
///
/// Each `with_` method changes one limit, and `None` lifts it.
///
/// ```
/// use fumehood_core::{Budget, Refusal, Sanitizer};
///
/// let sanitizer = Sanitizer::new().with_budget(Budget::DEFAULT.with_input_bytes(Some(4)));
/// assert_eq!(sanitizer.clean("Hello"), Err(Refusal::TooLarge { limit_bytes: 4 }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    // A lifted limit is its type's largest value, which no count can pass.
    pub(crate) input_bytes: usize,
    pub(crate) cpu_time: Duration,
    pub(crate) output_bytes: usize,
    pub(crate) tree_bytes: usize,
    pub(crate) tree_depth: usize,
    pub(crate) host_steps: usize,
    pub(crate) work: usize,
}

/// Defines the getter and the setter of one limit.
macro_rules! limit {
    ($(#[$doc:meta])* $name:ident, $with:ident, $type:ty) => {
        $(#[$doc])*
        #[must_use]
        pub const fn $with(mut self, limit: Option<$type>) -> Self {
            self.$name = match limit {
                Some(limit) => limit,
                None => <$type>::MAX,
            };
            self
        }

        #[doc = concat!("The limit that [`", stringify!($with), "`](Self::", stringify!($with), ") sets.")]
        #[must_use]
        pub fn $name(&self) -> Option<$type> {
            (self.$name != <$type>::MAX).then_some(self.$name)
        }
    };
}

impl Budget {
    /// Admits any ordinary body of up to 2 MiB, and keeps every clean under 3 s and 256 MiB.
    pub const DEFAULT: Self = Self {
        input_bytes: 2 * MIB,
        cpu_time: Duration::from_secs(2),
        output_bytes: 16 * MIB,
        tree_bytes: 128 * MIB,
        tree_depth: 4096,
        host_steps: 400_000_000,
        work: 320_000_000,
    };

    /// No limits: a hostile body may take minutes and gigabytes, as with plain ammonia.
    pub const UNLIMITED: Self = Self {
        input_bytes: usize::MAX,
        cpu_time: Duration::MAX,
        output_bytes: usize::MAX,
        tree_bytes: usize::MAX,
        tree_depth: usize::MAX,
        host_steps: usize::MAX,
        work: usize::MAX,
    };

    limit! {
        /// Limits the length of the input. The default is 2 MiB.
        input_bytes, with_input_bytes, usize
    }
    limit! {
        /// Limits the CPU time of the cleaning thread; time spent waiting for a core is free. The
        /// default is 2 s. The counted limits end every clean long before that, so this is a backstop
        /// for hooks and for the reference engine. A target with no CPU clock does without it.
        cpu_time, with_cpu_time, Duration
    }
    limit! {
        /// Limits the length of the output. The default is 16 MiB.
        output_bytes, with_output_bytes, usize
    }
    limit! {
        /// Limits the weight of the parse tree: its nodes, and the attributes that the parser copies
        /// when it reopens an element. The default is 128 MiB.
        tree_bytes, with_tree_bytes, usize
    }
    limit! {
        /// Limits how many elements the reference engine may have open. The default is 4,096. The
        /// other engines need no such limit.
        tree_depth, with_tree_depth, usize
    }
    limit! {
        /// Limits the work on costly URLs. A label of an international host name costs the square of
        /// its length in bytes, as Punycode does, and some paths cost their length for each `..`. The
        /// default is 400 million, or 100,000 labels of the longest length that DNS allows.
        host_steps, with_host_steps, usize
    }
    limit! {
        /// Limits the counted work of all passes together, in steps of about a nanosecond. The default
        /// is 320 million. A body of over 2 MiB gets more, in proportion to its length.
        work, with_work, usize
    }

    pub(super) fn work_for(&self, input_bytes: usize) -> usize {
        let in_proportion = (self.work / WORK_SPAN_BYTES).saturating_mul(input_bytes);
        self.work.max(in_proportion)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::DEFAULT
    }
}
