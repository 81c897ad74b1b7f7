//! Criterion times one variant after another, and a shared host's speed drifts meanwhile. So a ratio
//! comes from short rounds in which the two take turns.

use std::time::Duration;

const ROUNDS: usize = 101;

/// Prints the median and the quartiles of `theirs / ours`. Each call times one turn.
pub fn print_ratio(
    case: &str,
    peer: &str,
    ours: impl Fn() -> Duration,
    theirs: impl Fn() -> Duration,
) {
    let round = |_| theirs().div_duration_f64(ours());
    let mut ratios: Vec<_> = (0..ROUNDS).map(round).collect();
    ratios.sort_by(f64::total_cmp);
    let [low, median, high] = [1, 2, 3].map(|quarters| ratios[ROUNDS * quarters / 4]);
    println!("{case}: {median:.1} times as fast as {peer} (quartiles {low:.1}, {high:.1})");
}
