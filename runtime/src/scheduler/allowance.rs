//! How much CPU time a body may use before it counts as costly.
//!
//! The constants are tuned with `benches/benches/flood.rs`.

use std::time::Duration;

/// What even an empty body gets, so that page faults and cold caches stop no short one.
const FLOOR: Duration = Duration::from_millis(1);

/// How many times longer a second attempt is than the first: about what the reference engine
/// costs over the linear pass.
const SECOND_FACTOR: u32 = 10;

/// The CPU time that attempts get, by the length of the body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowances {
    pub(crate) per_kib: Duration,
    pub(crate) max: Duration,
}

impl Allowances {
    pub(crate) const DEFAULT: Self = Self {
        per_kib: Duration::from_micros(40),
        max: Duration::from_millis(100),
    };

    /// Enough for the linear pass, and so short that a crowd of costly bodies is soon found out.
    pub(crate) fn first(self, bytes: usize) -> Duration {
        let kib = u32::try_from(bytes / 1024).unwrap_or(u32::MAX);
        let by_length = self.per_kib.saturating_mul(kib);
        FLOOR.saturating_add(by_length).min(self.max)
    }

    /// Enough for the reference engine on ordinary markup. There is none unless it is at least
    /// twice the first, because it starts from the beginning.
    pub(crate) fn second(self, bytes: usize) -> Option<Duration> {
        let first = self.first(bytes);
        (first <= self.max / 2).then(|| first.saturating_mul(SECOND_FACTOR).min(self.max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_grow_with_length_up_to_the_cap() {
        for (kib, first_us, second_us) in [
            (0, 1_000, Some(10_000)),
            (64, 3_560, Some(35_600)),
            (256, 11_240, Some(100_000)),
            (1_225, 50_000, Some(100_000)),
            (1_226, 50_040, None),
            (2_048, 82_920, None),
            (usize::MAX / 1024, 100_000, None),
        ] {
            let (allowances, bytes) = (Allowances::DEFAULT, kib * 1024);
            assert_eq!(allowances.first(bytes), Duration::from_micros(first_us));
            assert_eq!(
                allowances.second(bytes),
                second_us.map(Duration::from_micros)
            );
        }
    }

    #[test]
    fn largest_settings_do_not_overflow() {
        let allowances = Allowances {
            per_kib: Duration::MAX / 4,
            max: Duration::MAX,
        };
        assert_eq!(allowances.first(usize::MAX), Duration::MAX);
        assert_eq!(allowances.second(1024), Some(Duration::MAX));
    }
}
