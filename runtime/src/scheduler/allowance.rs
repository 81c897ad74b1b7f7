//! How much CPU time a body may use before it counts as costly.
//!
//! The constants are tuned with `benches/benches/flood.rs`.

use std::time::Duration;

/// What even an empty body gets, so that page faults and cold caches stop no short one.
const FLOOR: Duration = Duration::from_millis(1);

/// How far an attempt may go while it keeps nobody waiting. An ordinary body of 2 MiB needs more than
/// the default `max` on a slow CPU.
const UNCONTESTED_MAX: Duration = Duration::from_millis(100);

/// The CPU time that attempts get, by the length of the body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowances {
    pub(crate) per_kib: Duration,
    pub(crate) max: Duration,
}

impl Allowances {
    pub(crate) const DEFAULT: Self = Self {
        // Enough for the tree engine under any preset, on ordinary markup.
        per_kib: Duration::from_micros(100),
        // Under a flood, an article may have to wait for one whole attempt.
        max: Duration::from_millis(15),
    };

    pub(crate) fn of(self, bytes: usize) -> Duration {
        self.by_length(bytes).min(self.max)
    }

    /// The same, for as long as no other body waits for its attempt.
    pub(crate) fn uncontested(self, bytes: usize) -> Duration {
        self.by_length(bytes).min(self.max.max(UNCONTESTED_MAX))
    }

    fn by_length(self, bytes: usize) -> Duration {
        let kib = u32::try_from(bytes / 1024).unwrap_or(u32::MAX);
        FLOOR.saturating_add(self.per_kib.saturating_mul(kib))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_grow_with_length_up_to_the_cap() {
        for (kib, micros) in [(0, 1_000), (64, 7_400), (139, 14_900), (2_048, 15_000)] {
            let allowance = Allowances::DEFAULT.of(kib * 1024);
            assert_eq!(allowance, Duration::from_micros(micros));
        }
    }

    #[test]
    fn largest_settings_do_not_overflow() {
        let allowances = Allowances {
            per_kib: Duration::MAX / 4,
            max: Duration::MAX,
        };
        assert_eq!(allowances.of(usize::MAX), Duration::MAX);
    }
}
