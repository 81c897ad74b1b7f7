//! Holds the default budget to its promises, on every hostile shape and every long ordinary body.
//! It prints each clean's time and peak memory, and fails if a promise is broken.
//!
//! `cargo bench -p fumehood-benches --bench budget [-- PART-OF-A-NAME]`

use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use fumehood_benches::cost::{BASE, Cost, End, Subject, ammonia_with_base, measure};
use fumehood_core::{Context, Engine, Sanitizer};
use fumehood_fixtures::{Shape, hostile, ordinary, page};

const CHILD: &str = env!("CARGO_BIN_EXE_bench-clean-once");
const FULL_SIZE: usize = 2 << 20;
const SUBJECTS: [Subject; 5] = [
    Subject::AmmoniaWithBase,
    Subject::Auto,
    Subject::Reference,
    Subject::Article,
    Subject::ArticleReference,
];

/// Prints and returns the cost for each subject.
fn row(shape: &Shape, bytes: usize, busy_threads: u32) -> [Cost; 5] {
    let body = shape.body(bytes);
    print!("{:20}{:5} KiB", shape.name, bytes >> 10);
    let costs = SUBJECTS.map(|subject| measure(CHILD, subject, &body, busy_threads));
    for cost in &costs {
        let end = match cost.end {
            End::Html(_) => "",
            End::Refused(_) => "refused",
            End::CutOff => "cut off",
        };
        let (millis, mib) = (cost.time.as_secs_f64() * 1e3, cost.peak_mib);
        print!(" |{millis:7.1} ms{mib:5} MiB {end:7}");
    }
    println!();
    // `broken_promises` compares our engines with each other.
    let mut ours = [Engine::Auto, Engine::Reference]
        .into_iter()
        .zip(&costs[1..]);
    if let Some((engine, ours)) = ours.find(|(_, cost)| matches!(cost.end, End::Html(_)))
        && matches!(costs[0].end, End::Html(_))
        && costs[0].end != ours.end
    {
        assert_mended(&body, shape.name, engine);
    }
    costs
}

fn assert_mended(body: &str, name: &str, engine: Engine) {
    let context = Context::new().with_base(BASE).unwrap();
    let sanitizer = Sanitizer::new().with_engine(engine);
    let ours = sanitizer.clean_with(body, &context).unwrap();
    let theirs = ammonia_with_base(body);
    page::assert_equal_or_mended(ours.as_str(), &theirs, ours.is_simplified(), name);
}

fn broken_promises(costs: &[Cost; 5]) -> impl Iterator<Item = &'static str> + use<> {
    let [ammonia, ours @ ..] = costs;
    let differ = |costs: &[Cost]| {
        let mut outputs = costs.iter().filter(|cost| matches!(cost.end, End::Html(_)));
        let first = outputs.next();
        outputs.any(|other| first.is_some_and(|first| first.end != other.end))
    };
    let is_too_costly = |cost: &Cost| cost.time > Duration::from_secs(3) || cost.peak_mib > 256;
    let is_cheap = ammonia.time < Duration::from_millis(100) && ammonia.peak_mib < 64;
    let is_refused =
        |cost: &Cost| matches!(&cost.end, End::Refused(why) if !why.contains("nested"));
    [
        (ours.iter().any(is_too_costly), "over 3 s or 256 MiB"),
        (
            differ(&costs[1..3]) || differ(&costs[3..]),
            "outputs differ",
        ),
        (
            is_cheap && ours[..2].iter().any(is_refused),
            "refused, though cheap for ammonia",
        ),
    ]
    .into_iter()
    .filter_map(|(is_broken, promise)| is_broken.then_some(promise))
}

/// How time and memory grow from a tenth of the full size to all of it.
fn print_growth(shape: &Shape) {
    let [tenth, full] = [FULL_SIZE / 10, FULL_SIZE].map(|bytes| {
        let body = shape.body(bytes);
        let runs = (0..5).map(|_| measure(CHILD, Subject::Auto, &body, 0));
        runs.min_by_key(|cost| cost.time).unwrap()
    });
    println!(
        "{:20} ten times the input: {:4.1} times the time, {} MiB then {} MiB",
        shape.name,
        full.time.div_duration_f64(tenth.time),
        tenth.peak_mib,
        full.peak_mib
    );
}

fn main() -> ExitCode {
    let filter = env::args().skip(1).find(|argument| argument != "--bench");
    let is_chosen = |shape: &&Shape| filter.as_ref().is_none_or(|part| shape.name.contains(part));
    let mut faults = Vec::new();
    let (mut shapes, mut quick) = (0, 0);
    println!("Columns: {SUBJECTS:?}");
    for shape in hostile::SHAPES.iter().filter(is_chosen) {
        let mut slowest = Duration::ZERO;
        for bytes in [4 << 10, 64 << 10, FULL_SIZE] {
            let costs = row(shape, bytes, 0);
            faults.extend(broken_promises(&costs).map(|fault| (shape.name, bytes, fault)));
            slowest = slowest.max(costs[1].time);
        }
        shapes += 1;
        quick += usize::from(slowest < Duration::from_millis(250));
    }
    println!(
        "\n{quick} of {shapes} shapes end within 250 ms at every size under the default engine"
    );
    if filter.is_none() && quick * 5 < shapes * 4 {
        faults.push(("all", FULL_SIZE, "fewer than four in five are quick"));
    }

    println!("\nOrdinary bodies, while other threads keep every core busy");
    let cores = thread::available_parallelism().unwrap().get();
    for shape in ordinary::BODIES.iter().filter(is_chosen) {
        let costs = row(shape, FULL_SIZE, cores.try_into().unwrap());
        let is_refused = costs.iter().any(|cost| !matches!(cost.end, End::Html(_)));
        let broken = broken_promises(&costs).chain(is_refused.then_some("refused"));
        faults.extend(broken.map(|fault| (shape.name, FULL_SIZE, fault)));
    }

    println!();
    let stored = (hostile::SHAPES.iter()).filter(|shape| shape.name.starts_with("stored-"));
    (stored.chain(ordinary::BODIES).filter(is_chosen)).for_each(print_growth);

    for (name, bytes, fault) in &faults {
        println!("BROKEN: {name} at {bytes} bytes: {fault}");
    }
    ExitCode::from(u8::from(!faults.is_empty()))
}
