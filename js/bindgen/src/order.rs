//! gzip looks back only 32 KiB, so it finds what two functions share only if they are near each other.

use std::collections::{BTreeSet, HashMap, VecDeque};

/// The length of a run of bytes that is worth finding again.
const RUN_BYTES: usize = 6;
const WINDOW_BYTES: usize = 28_000;
/// Added to the runs of each body, so that a tiny one does not win by a single match.
const RUNS_ADDED: u64 = 20;
const FULL_WEIGHT: u64 = 1 << 20;

/// The bodies that have one run, and how many of them are in the window.
#[derive(Default)]
struct Holders {
    bodies: Vec<usize>,
    in_window: usize,
}

/// The indices of `bodies`, so that each is the one most like those just before it.
pub(crate) fn by_likeness(bodies: &[Vec<u8>]) -> Vec<usize> {
    let runs: Vec<BTreeSet<_>> = (bodies.iter())
        .map(|body| body.windows(RUN_BYTES).collect())
        .collect();
    let mut holders = HashMap::<_, Holders>::new();
    for (body, own) in runs.iter().enumerate() {
        for run in own {
            holders.entry(run).or_default().bodies.push(body);
        }
    }
    // For each body, the weight of its runs that the window has. A rare run weighs more.
    let mut scores = vec![0_u64; bodies.len()];
    let mut count = |body: usize, enters: bool, scores: &mut [u64]| {
        for run in &runs[body] {
            let Holders { bodies, in_window } = holders.entry(run).or_default();
            *in_window = if enters {
                *in_window + 1
            } else {
                *in_window - 1
            };
            if *in_window == usize::from(enters) {
                let weight = FULL_WEIGHT / bodies.len() as u64;
                for &holder in &*bodies {
                    let score = &mut scores[holder];
                    *score = if enters {
                        *score + weight
                    } else {
                        *score - weight
                    };
                }
            }
        }
    };

    let mut left: Vec<_> = (0..bodies.len()).collect();
    let (mut order, mut window, mut window_bytes) = (Vec::new(), VecDeque::new(), 0);
    while let Some(best) = (0..left.len())
        .max_by_key(|&at| scores[left[at]] / (runs[left[at]].len() as u64 + RUNS_ADDED))
    {
        let body = left.swap_remove(best);
        order.push(body);
        count(body, true, &mut scores);
        while window_bytes > WINDOW_BYTES
            && let Some(oldest) = window.pop_front()
        {
            count(oldest, false, &mut scores);
            window_bytes -= bodies[oldest].len();
        }
        window.push_back(body);
        window_bytes += bodies[body].len();
    }
    order
}
