//! Repeats short fragments until they fill a body, and holds the clean to a scaled-down budget.

#![no_main]

use std::time::Duration;

use fumehood_core::{Attempt, Budget, Context, Engine, Policy, Sanitizer};
use fumehood_fixtures::generated::{Choices, Repetition};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The input, the counted limits and the promised memory are this much smaller than the defaults.
const SCALE: usize = 32;
const MAX_HEAP_BYTES: usize = (256 << 20) / SCALE;
const CPU_TIME: Duration = Duration::from_millis(100);
/// The steps that cannot be interrupted run several times slower with coverage counters.
const MAX_CPU_TIME: Duration = Duration::from_millis(400);

fn budget() -> Budget {
    let scaled = |limit: Option<usize>| limit.map(|limit| limit / SCALE);
    let full = Budget::DEFAULT;
    full.with_input_bytes(scaled(full.input_bytes()))
        .with_output_bytes(scaled(full.output_bytes()))
        .with_tree_bytes(scaled(full.tree_bytes()))
        .with_host_steps(scaled(full.host_steps()))
        .with_cpu_time(Some(CPU_TIME))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let policy = choices.pick(&[Policy::default, Policy::article])();
    let sanitizer = Sanitizer::new()
        .with_policy(policy)
        .with_engine(choices.pick(&[Engine::Auto, Engine::Tree, Engine::Reference]))
        .with_budget(budget());
    let context = Context::new().with_base("https://example.org/").unwrap();
    let repetition = Repetition::new(choices);
    let body = repetition.body(budget().input_bytes().unwrap());

    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let report = sanitizer.attempt(&body, &context, Attempt::new());
    let (heap, time) = (HEAP.peak_usage() - before, report.cpu_time);
    assert!(
        heap <= MAX_HEAP_BYTES && time <= MAX_CPU_TIME,
        "{heap} bytes and {time:?} for {repetition:?}"
    );
});
