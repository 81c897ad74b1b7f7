//! What a process for each operation costs: against minijinja in process, under concurrent
//! callers, and spread over a batch or over many contexts.
//!
//! `FUMEHOOD_BASELINE_WORKER` may give the absolute path of another commit's
//! `fumehood-template-worker`, to take turns with.

use std::{
    env, thread,
    time::{Duration, Instant},
};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_main};
use fumehood_benches::print_ratio;
use fumehood_worker::{Batch, Escape, Template, Worker};
use minijinja::{Environment, value::Serde};
use serde_json::{Value, json};
use tokio::{runtime::Runtime, task::JoinSet};

const SOURCE: &str = "<p>Hello {{ name }}, order {{ order }} has shipped:</p><ul>\
    {% for item in items %}<li>{{ item.count }} × {{ item.title }}</li>{% endfor %}</ul>";

/// Long enough for the last child to be reaped and the next spare to be ready.
const PAUSE: Duration = Duration::from_millis(20);

fn template() -> Template<'static> {
    Template::new(SOURCE).escape(Escape::Html)
}

fn context() -> Value {
    let items: Vec<_> = (1..=5)
        .map(|n| json!({ "count": n, "title": "Tea & biscuits" }))
        .collect();
    json!({ "name": "Ada", "order": 1843, "items": items })
}

fn worker(spares: usize) -> Worker {
    worker_from(env!("CARGO_BIN_EXE_bench-template-worker"), spares)
}

fn worker_from(executable: &str, spares: usize) -> Worker {
    Worker::builder()
        .executable(executable)
        .spares(spares)
        .build()
        .unwrap()
}

fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap()
}

/// Times each call alone, after a pause that is not counted.
fn time_spaced_calls(calls: u64, mut call: impl FnMut() -> String) -> Duration {
    let timed = |_| {
        thread::sleep(PAUSE);
        let began = Instant::now();
        let output = call();
        let elapsed = began.elapsed();
        assert!(output.ends_with("5 × Tea &amp; biscuits</li></ul>"));
        elapsed
    };
    (0..calls).map(timed).sum()
}

/// One operation on an idle worker. Each variant compiles the template and converts the context.
fn latency(criterion: &mut Criterion) {
    let (runtime, template, context) = (runtime(), template(), context());
    let mut group = criterion.benchmark_group("latency");
    group.sampling_mode(SamplingMode::Flat);
    let in_process = |calls| {
        let render = || {
            Environment::new()
                .render_named_str("a.html", SOURCE, Serde(&context))
                .unwrap()
        };
        time_spaced_calls(calls, render)
    };
    group.bench_function("in_process", |bencher| bencher.iter_custom(in_process));
    let (cold, spare) = (worker(0), worker(1));
    let time = |worker: &Worker, calls| {
        let render = || runtime.block_on(worker.render(&template, &context));
        time_spaced_calls(calls, || render().unwrap().output)
    };
    let mut is_chosen = false;
    for (name, worker) in [("cold", &cold), ("spare", &spare)] {
        group.bench_function(name, |bencher| {
            is_chosen = true;
            bencher.iter_custom(|calls| time(worker, calls));
        });
    }
    group.finish();
    if is_chosen {
        let turn = |worker| time(worker, 1);
        print_ratio(
            "in process",
            "a cold child",
            || in_process(1),
            || turn(&cold),
        );
        print_ratio("a spare", "a cold child", || turn(&spare), || turn(&cold));
        if let Ok(baseline) = env::var("FUMEHOOD_BASELINE_WORKER") {
            let (their_cold, their_spare) = (worker_from(&baseline, 0), worker_from(&baseline, 1));
            print_ratio(
                "a spare",
                "the baseline's",
                || turn(&spare),
                || turn(&their_spare),
            );
            print_ratio(
                "a cold child",
                "the baseline's",
                || turn(&cold),
                || turn(&their_cold),
            );
        }
    }
}

/// Callers who each ask again as soon as they are answered.
fn callers(criterion: &mut Criterion) {
    const OPERATIONS: u64 = 32;
    let runtime = runtime();
    let mut group = criterion.benchmark_group("callers");
    group
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(OPERATIONS));
    for (name, spares) in [("cold", 0), ("spares", 4)] {
        let worker = worker(spares);
        for callers in [1, 4, 8] {
            let run = async || {
                let caller = |worker: Worker| async move {
                    let (template, context) = (template(), context());
                    for _ in 0..OPERATIONS / callers {
                        worker.render(&template, &context).await.unwrap();
                    }
                };
                (0..callers)
                    .map(|_| caller(worker.clone()))
                    .collect::<JoinSet<_>>()
                    .join_all()
                    .await
            };
            group.bench_function(BenchmarkId::new(name, callers), |bencher| {
                bencher.iter(|| runtime.block_on(run()));
            });
        }
    }
    group.finish();
}

/// 130 templates in one cold child, one template against 130 contexts in one, and 130 cold children
/// one after another.
fn batch(criterion: &mut Criterion) {
    let (runtime, worker, context) = (runtime(), worker(0), context());
    let templates = vec![template(); 130];
    let batch = Batch::new(templates.clone());
    let mut group = criterion.benchmark_group("130_templates");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("batch", |bencher| {
        bencher.iter(|| runtime.block_on(worker.render(&batch, &context)).unwrap());
    });
    let contexts = vec![&context; 130];
    group.bench_function("contexts", |bencher| {
        bencher.iter(|| {
            runtime
                .block_on(worker.render_each(&templates[0], &contexts))
                .unwrap()
        });
    });
    group.bench_function("singles", |bencher| {
        bencher.iter(|| {
            for template in &templates {
                runtime.block_on(worker.render(template, &context)).unwrap();
            }
        });
    });
    group.finish();
}

fn benches() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    latency(&mut criterion);
    callers(&mut criterion);
    batch(&mut criterion);
}

criterion_main!(benches);
