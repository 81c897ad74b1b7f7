//! How long a body can hold a thread that it has only been lent: an async thread while it is tried
//! in place, and the kept permit's past its allowance. The work constants of the sanitizer's meter are
//! tuned with this.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench in_place`

use std::hint::black_box;
use std::time::{Duration, Instant};

use fumehood_fixtures::{Shape, corpus, hostile, ordinary};
use fumehood_runtime::{Attempt, Context, Policy, Sanitizer};

/// The renderer's default for `clean_in_place_bytes`.
const IN_PLACE_BYTES: usize = 16 << 10;
const ALLOWANCE: Duration = Duration::from_millis(5);
const WORST_SHOWN: usize = 8;

fn main() {
    if !std::env::args().any(|argument| argument == "--bench") {
        return println!("this runs only under `cargo bench`");
    }
    let context = Context::new().with_base("https://example.org/blog/post/");
    let context = context.unwrap();
    for (name, policy) in [
        ("default", Policy::default()),
        ("article", Policy::article()),
    ] {
        println!("{name} policy");
        let sanitizer = Sanitizer::new().with_policy(policy);
        print_share_in_place(&sanitizer, &context);
        print_worst("in place", |shape| {
            let times = short_bodies(shape).map(|body| {
                let run = || sanitizer.attempt_briefly(&body, &context);
                (least_time(run), body.len())
            });
            times.max().unwrap()
        });
        print_worst(&format!("told to stop after {ALLOWANCE:?}"), |shape| {
            let body = shape.body(2 << 20);
            let attempt = || Attempt::new().with_checkpoint(ALLOWANCE, || false);
            let run = |_| sanitizer.attempt(&body, &context, attempt()).cpu_time;
            ((0..2).map(run).min().unwrap(), body.len())
        });
    }
}

/// The least of several, since other processes can only add to a time.
fn least_time<T>(run: impl Fn() -> T) -> Duration {
    let time = |_| {
        let started = Instant::now();
        black_box(run());
        started.elapsed()
    };
    (0..9).map(time).min().unwrap()
}

/// A long body may be given up sooner than a short one, so every size counts.
fn short_bodies(shape: &Shape) -> impl Iterator<Item = String> {
    let least = shape.body(4 << 10);
    let starts = (1..8).filter_map(move |eighths| least.get(..eighths * 512).map(str::to_owned));
    starts.chain(
        (4 << 10..=IN_PLACE_BYTES)
            .step_by(2 << 10)
            .map(|bytes| shape.body(bytes)),
    )
}

fn print_worst(what: &str, measure: impl Fn(&Shape) -> (Duration, usize)) {
    let shapes = hostile::SHAPES.iter().chain(ordinary::BODIES);
    let mut times: Vec<_> = shapes.map(|shape| (measure(shape), shape.name)).collect();
    times.sort_unstable();
    println!("  {what}, the longest of {} shapes:", times.len());
    for ((time, bytes), name) in times.iter().rev().take(WORST_SHOWN) {
        println!("    {time:>10.1?}  {name} at {bytes} bytes");
    }
}

fn print_share_in_place(sanitizer: &Sanitizer, context: &Context) {
    let mut articles = corpus::half_of_feeds();
    articles.sort_by_key(|article| article.html.len());
    let is_taken = |raw: &str| {
        raw.len() <= IN_PLACE_BYTES && sanitizer.attempt_briefly(raw, context).is_some()
    };
    let taken: Vec<_> = articles
        .iter()
        .filter(|article| is_taken(&article.html))
        .collect();
    let times = taken
        .iter()
        .map(|article| least_time(|| is_taken(&article.html)));
    println!(
        "  {} of {} articles are cleaned in place, the slowest in {:.1?}; the median body: {}",
        taken.len(),
        articles.len(),
        times.max().unwrap_or_default(),
        is_taken(&articles[articles.len() / 2].html),
    );
}
