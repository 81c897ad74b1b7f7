//! A cache hit and a cache miss on the corpus's median body, each beside its peer.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench renderer`

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Bencher, Criterion};
use fumehood_benches::plain_design;
use fumehood_cache::Key;
use fumehood_fixtures::corpus;
use fumehood_runtime::{BodyRender, BodyRenderer};
use tokio::runtime::Runtime;
use tokio::task::spawn_blocking;

fn median_body() -> String {
    let mut bodies: Vec<_> = corpus::feeds()
        .into_iter()
        .map(|article| article.html)
        .collect();
    bodies.sort_by_key(String::len);
    bodies.swap_remove(bodies.len() / 2)
}

/// Times `request` in a task on the runtime's own threads, where a service's handlers run.
fn in_task<F>(
    bencher: &mut Bencher,
    runtime: &Runtime,
    request: impl Fn() -> F + Clone + Send + 'static,
) where
    F: Future + Send,
{
    bencher.iter_custom(|iterations| -> Duration {
        let request = request.clone();
        let timed = runtime.spawn(async move {
            let started = Instant::now();
            for _ in 0..iterations {
                black_box(request().await);
            }
            started.elapsed()
        });
        runtime.block_on(timed).unwrap()
    });
}

async fn show(renderer: BodyRenderer, body: &str) {
    let render = renderer.render(body.to_owned()).await;
    assert!(matches!(render, Ok(BodyRender::Html(_))));
}

async fn hash_on_blocking_pool(body: &str) -> (Key, String) {
    let body = body.to_owned();
    spawn_blocking(move || (Key::of([&body]), body))
        .await
        .unwrap()
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let runtime = Runtime::new().unwrap();
    let body: &str = median_body().leak();

    let mut hit = criterion.benchmark_group("hit");
    hit.bench_function("fumehood", |bencher| {
        let renderer = BodyRenderer::builder().build();
        runtime.block_on(show(renderer.clone(), body));
        let used = renderer.clone();
        in_task(bencher, &runtime, move || show(used.clone(), body));
        assert_eq!(renderer.cleans(), 1);
    });
    hit.bench_function("hash on the blocking pool", |bencher| {
        in_task(bencher, &runtime, move || hash_on_blocking_pool(body));
    });
    hit.finish();

    let mut miss = criterion.benchmark_group("miss");
    for (name, builder) in [
        ("fumehood", BodyRenderer::builder()),
        ("plain design", plain_design()),
    ] {
        let renderer = builder.cache_entries(0).build();
        miss.bench_function(name, |bencher| {
            let renderer = renderer.clone();
            in_task(bencher, &runtime, move || show(renderer.clone(), body));
        });
    }
    // The plain design with none of this project's bookkeeping.
    miss.bench_function("hash, then ammonia, on the blocking pool", |bencher| {
        in_task(bencher, &runtime, move || async move {
            let (key, body) = hash_on_blocking_pool(body).await;
            spawn_blocking(move || (key, ammonia::clean(&body)))
                .await
                .unwrap()
        });
    });
    miss.finish();

    criterion.final_summary();
}
