//! Repeats short fragments until they fill a body, and cleans it under any preset with any options.
//!
//! The counted limits, scaled down, must bound the heap, and the counted work must account for the CPU
//! time. Beside coverage, the fuzzer is rewarded for more work, more heap, and more time for the work.

#![no_main]

use std::hint::black_box;

use fumehood_core::{
    Attempt, Budget, Context, Engine, Policy, PolicyOption, Report, Sanitizer, UrlVerdict,
};
use fumehood_fixtures::generated::{Choices, Repetition};
use fumehood_fixtures::hostile::RESTARTS_BYTES;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The input, the counted limits and the promised memory are this much smaller than the defaults.
const SCALE: usize = 64;
const MAX_HEAP_BYTES: usize = (256 << 20) / SCALE;
/// A step takes about a nanosecond, and several with coverage counters.
const MAX_NANOS_PER_STEP: u128 = 12;
/// A clean that counts less than this is held to the time for this much.
const WORK_MIN: usize = 1_000_000;

fn budget() -> Budget {
    let scaled = |limit: Option<usize>| limit.map(|limit| limit / SCALE);
    let full = Budget::DEFAULT;
    full.with_input_bytes(scaled(full.input_bytes()))
        .with_output_bytes(scaled(full.output_bytes()))
        .with_tree_bytes(scaled(full.tree_bytes()))
        .with_host_steps(scaled(full.host_steps()))
        .with_work(scaled(full.work()))
        .with_cpu_time(None)
}

fn policy(preset: usize, choices: &mut Choices<'_>) -> Policy {
    let preset = [Policy::default, Policy::article, Policy::mail][preset]();
    let changes = choices.below(4);
    // It is compiled already.
    if changes == 0 {
        return preset;
    }
    let mut builder = preset.into_builder();
    for _ in 0..changes {
        let option = [choices.pick(PolicyOption::ALL)];
        builder = match choices.below(12) {
            0 => builder.proxy("https://camo.example/", "key"),
            1 => builder.url_hook(|_| UrlVerdict::Keep),
            2 => builder
                .allow_frame_hosts(["a"])
                .allow_attribute_prefixes(["data-"]),
            3 => builder.allow_style_properties("*", ["top", "background"]),
            4 | 5 => builder.disable(option),
            _ => builder.enable(option),
        };
    }
    // A box has its own list of properties.
    builder.build().unwrap_or_else(|_| Policy::mail())
}

/// Gives each step of `amount`, a fifth above the last, an edge of its own in each `ROW`.
#[inline(never)]
fn reward<const ROW: usize>(amount: usize) {
    macro_rules! edges {
        ($($step:literal)*) => {
            match amount.max(1).saturating_pow(4).ilog2() {
                $($step => _ = black_box([ROW, $step]),)*
                _ => {}
            }
        };
    }
    edges!(
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
    );
}

fn reward_all<const WORK: usize, const HEAP: usize, const TIME: usize>(
    report: &Report,
    heap: usize,
) {
    reward::<WORK>(report.work >> 14);
    reward::<HEAP>(heap >> 14);
    reward::<TIME>(usize::try_from(nanos_per_step(report)).unwrap_or(usize::MAX));
}

fn nanos_per_step(report: &Report) -> u128 {
    report.cpu_time.as_nanos() / report.work.max(WORK_MIN) as u128
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let preset = choices.below(3);
    let sanitizer = Sanitizer::new()
        .with_policy(policy(preset, choices))
        .with_engine(choices.pick(&[Engine::Auto, Engine::Auto, Engine::Tree]))
        .with_budget(budget());
    let mut context = Context::new().with_remote_content(choices.below(2) == 0);
    if choices.below(2) == 0 {
        context = context.with_base("https://example.org/a?b").unwrap();
    }
    let repetition = Repetition::new(choices);
    let body = repetition.body(budget().input_bytes().unwrap() - RESTARTS_BYTES);

    let clean = || sanitizer.attempt(&body, &context, Attempt::new());
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let mut report = clean();
    let heap = HEAP.peak_usage() - before;
    // A busy host slows one run, and the first compiles the policy's rules.
    for _ in 0..3 {
        if nanos_per_step(&report) > MAX_NANOS_PER_STEP / 2 {
            report.cpu_time = report.cpu_time.min(clean().cpu_time);
        }
    }
    [
        reward_all::<0, 1, 2>,
        reward_all::<3, 4, 5>,
        reward_all::<6, 7, 8>,
    ][preset](&report, heap);
    assert!(
        heap <= MAX_HEAP_BYTES && nanos_per_step(&report) <= MAX_NANOS_PER_STEP,
        "{heap} bytes and {:?} for {} steps, on {repetition:?} with {context:?}",
        report.cpu_time,
        report.work,
    );
});
