//! Every hostile shape at 2 MiB under each preset, beside ammonia on 2 MiB of ordinary articles. Each is
//! cleaned as it is, at a tenth of its size, and with all that makes a clean start afresh.
//!
//! It fails if a clean takes over 100 MiB or six times ammonia's time (three times under the default
//! policy), if the clock stops one, or if ten times the input costs over twenty times as much.
//!
//! Whole messages follow: each costly one at 2 MiB, within the mail policy's bounds, and each honest one
//! at 25 MB, which may not be refused or take over four times its size in memory.
//!
//! `cargo bench -p fumehood-benches --bench hostile [-- PART-OF-A-NAME]`

use std::env;
use std::process::ExitCode;
use std::time::Duration;

use fumehood_benches::cost::{Cost, End, Subject, measure};
use fumehood_fixtures::hostile::{RESTARTS_BYTES, with_restarts};
use fumehood_fixtures::{Shape, hostile, hostile_css, hostile_forum, messages, ordinary};

const CHILD: &str = env!("CARGO_BIN_EXE_bench-clean-once");
const FULL_SIZE: usize = 2 << 20;
const ROUNDS: usize = 3;
/// With the most of ammonia's time that each may take.
const PRESETS: [(Subject, f64); 4] = [
    (Subject::Auto, 3.0),
    (Subject::Article, 6.0),
    (Subject::Mail, 6.0),
    (Subject::Forum, 6.0),
];
const MESSAGE_RATIO_MAX: f64 = 6.0;
const LARGE_MESSAGE_BYTES: usize = 25_000_000;
const LARGE_MESSAGE_MIB_MAX: usize = (4 * LARGE_MESSAGE_BYTES) >> 20;
const MIB_MAX: usize = 100;
/// Quadratic work would give 100. Memory that no longer fits a cache gives more than 10.
const GROWTH_MAX: f64 = 20.0;

/// The worst of one preset's cleans of one shape, or of all shapes.
#[derive(Clone, Copy, Default)]
struct Worst {
    ratio: f64,
    peak_mib: usize,
    growth: f64,
    refused: usize,
    stopped_by_clock: usize,
}

impl Worst {
    fn of(subject: Subject, shape: &Shape, ammonia: Duration) -> Self {
        let [tenth, full, restarted] = [
            shape.body(FULL_SIZE / 10),
            shape.body(FULL_SIZE),
            with_restarts(&shape.body(FULL_SIZE - RESTARTS_BYTES)),
        ]
        .map(|body| fastest(subject, &body));
        let is_clock = |cost: &&Cost| match &cost.end {
            End::Html(_) => false,
            End::Refused(why) => why.contains("CPU time"),
            End::CutOff => true,
        };
        Self {
            ratio: full.time.max(restarted.time).div_duration_f64(ammonia),
            peak_mib: full.peak_mib.max(restarted.peak_mib),
            growth: full.time.div_duration_f64(tenth.time),
            refused: usize::from(!matches!(full.end, End::Html(_))),
            stopped_by_clock: [tenth, full, restarted].iter().filter(is_clock).count(),
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            ratio: self.ratio.max(other.ratio),
            peak_mib: self.peak_mib.max(other.peak_mib),
            growth: self.growth.max(other.growth),
            refused: self.refused + other.refused,
            stopped_by_clock: self.stopped_by_clock + other.stopped_by_clock,
        }
    }

    fn faults(self, ratio_max: f64) -> impl Iterator<Item = &'static str> {
        [
            (self.ratio > ratio_max, "time"),
            (self.peak_mib > MIB_MAX, "memory"),
            (self.growth > GROWTH_MAX, "growth"),
            (self.stopped_by_clock > 0, "stopped by the clock"),
        ]
        .into_iter()
        .filter_map(|(is_broken, what)| is_broken.then_some(what))
    }
}

fn fastest(subject: Subject, body: &str) -> Cost {
    let rounds = (0..ROUNDS).map(|_| measure(CHILD, subject, body, 0));
    rounds.min_by_key(|cost| cost.time).unwrap()
}

fn print_row(name: &str, row: [Worst; 4]) {
    print!("{name:26}");
    for worst in row {
        print!(
            " |{:5.1}{:4} MiB{:5.1}{:3}",
            worst.ratio, worst.peak_mib, worst.growth, worst.refused
        );
    }
    println!();
}

/// Prints one row, and gives what it has broken.
fn message_faults(shape: &Shape, is_honest: bool, articles: &str) -> Vec<&'static str> {
    let (size, mib_max) = if is_honest {
        (LARGE_MESSAGE_BYTES, LARGE_MESSAGE_MIB_MAX)
    } else {
        (FULL_SIZE, MIB_MAX)
    };
    let ammonia = fastest(Subject::Ammonia, articles).time;
    let cost = fastest(Subject::Message, &shape.body(size));
    let ratio = cost.time.div_duration_f64(ammonia);
    let refusal = match &cost.end {
        End::Html(_) => "",
        End::Refused(why) => why,
        End::CutOff => "cut off",
    };
    println!(
        "{:26} |{ratio:5.1}{:4} MiB  {refusal}",
        shape.name, cost.peak_mib
    );
    let faults = [
        (ratio > MESSAGE_RATIO_MAX, "time"),
        (cost.peak_mib > mib_max, "memory"),
        (is_honest && !refusal.is_empty(), "refused"),
    ];
    let broken = faults.into_iter().filter(|(is_broken, _)| *is_broken);
    broken.map(|(_, what)| what).collect()
}

fn main() -> ExitCode {
    let filter = env::args().skip(1).find(|argument| argument != "--bench");
    let is_chosen = |shape: &&Shape| filter.as_ref().is_none_or(|part| shape.name.contains(part));
    let articles = ordinary::BODIES[0].body(FULL_SIZE);
    let (mut faults, mut all) = (Vec::new(), [Worst::default(); 4]);
    println!("Under the default, the article, the mail and a forum's policy:");
    println!("times ammonia's CPU time, peak memory, cost of ten times the input, refusals");
    for shape in [hostile::SHAPES, hostile_css::SHAPES, hostile_forum::SHAPES]
        .into_iter()
        .flatten()
        .filter(is_chosen)
    {
        // The host's speed drifts, so ammonia is timed anew beside each shape.
        let ammonia = fastest(Subject::Ammonia, &articles).time;
        let row = PRESETS.map(|(subject, _)| Worst::of(subject, shape, ammonia));
        print_row(shape.name, row);
        for (((subject, ratio_max), worst), all) in PRESETS.into_iter().zip(row).zip(&mut all) {
            *all = all.and(worst);
            faults.extend((worst.faults(ratio_max)).map(|what| (shape.name, subject, what)));
        }
    }
    print_row("all shapes", all);
    println!("Whole messages: times ammonia's CPU time on 2 MiB, peak memory, what was refused");
    for (shapes, is_honest) in [(messages::COSTLY, false), (messages::LARGE, true)] {
        for shape in shapes.iter().filter(is_chosen) {
            let broken = message_faults(shape, is_honest, &articles).into_iter();
            faults.extend(broken.map(|what| (shape.name, Subject::Message, what)));
        }
    }
    for (name, subject, what) in &faults {
        println!("BROKEN: {name} under {subject:?}: {what}");
    }
    ExitCode::from(u8::from(!faults.is_empty()))
}
