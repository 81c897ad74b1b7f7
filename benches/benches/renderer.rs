//! A cache hit and a cache miss on the corpus's median body, each beside its peers.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench renderer`

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use criterion::Criterion;
use fumehood_benches::{plain_design, print_ratio};
use fumehood_cache::Key;
use fumehood_fixtures::corpus;
use fumehood_runtime::{BodyRender, BodyRenderer};
use tokio::runtime::Runtime;
use tokio::task::spawn_blocking;

const REQUESTS_PER_ROUND: u64 = 200;

/// Times a number of requests.
type Timer<'a> = Box<dyn Fn(u64) -> Duration + 'a>;

fn median_body() -> String {
    let mut bodies: Vec<_> = corpus::half_of_feeds()
        .into_iter()
        .map(|article| article.html)
        .collect();
    bodies.sort_by_key(String::len);
    bodies.swap_remove(bodies.len() / 2)
}

/// Makes each `request` in a task on the runtime's own threads, where a service's handlers run.
fn timer<F: Future + Send>(
    runtime: &Runtime,
    request: impl Fn() -> F + Clone + Send + 'static,
) -> Timer<'_> {
    Box::new(move |requests| {
        let request = request.clone();
        let timed = runtime.spawn(async move {
            let started = Instant::now();
            for _ in 0..requests {
                black_box(request().await);
            }
            started.elapsed()
        });
        runtime.block_on(timed).unwrap()
    })
}

/// `body` behind a number that no other has, so that every render misses and is then cached.
fn distinct(body: &str) -> String {
    static SERIAL: AtomicUsize = AtomicUsize::new(0);
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    [&serial.to_string(), body].concat()
}

async fn show(renderer: BodyRenderer, body: String) {
    let render = renderer.render(body).await;
    assert!(matches!(render, Ok(BodyRender::Html(_))));
}

async fn hash_on_blocking_pool(body: String) -> (Key, String) {
    spawn_blocking(move || (Key::of([&body]), body))
        .await
        .unwrap()
}

/// The plain design with none of this project's bookkeeping.
async fn hash_then_ammonia(body: String) -> (Key, String) {
    let (key, body) = hash_on_blocking_pool(body).await;
    spawn_blocking(move || (key, ammonia::clean(&body)))
        .await
        .unwrap()
}

fn compare(criterion: &mut Criterion, case: &str, ours: &Timer, peers: &[(&str, Timer)]) {
    let mut group = criterion.benchmark_group(case);
    group.bench_function("fumehood", |bencher| bencher.iter_custom(ours));
    for (name, peer) in peers {
        group.bench_function(*name, |bencher| bencher.iter_custom(peer));
    }
    group.finish();

    for (name, peer) in peers {
        let turn = |timer: &Timer| timer(REQUESTS_PER_ROUND);
        print_ratio(case, name, || turn(ours), || turn(peer));
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let runtime = Runtime::new().unwrap();
    let body: &str = median_body().leak();
    println!("the median body has {} bytes", body.len());

    let renderer = BodyRenderer::builder().build();
    let used = renderer.clone();
    let hit = timer(&runtime, move || show(used.clone(), body.into()));
    let hash = timer(&runtime, move || hash_on_blocking_pool(body.into()));
    let peers = [("SHA-256 on the blocking pool", hash)];
    compare(&mut criterion, "hit", &hit, &peers);
    assert_eq!(renderer.cleans(), 1);

    let miss =
        |renderer: BodyRenderer| timer(&runtime, move || show(renderer.clone(), distinct(body)));
    let bare = timer(&runtime, move || hash_then_ammonia(distinct(body)));
    let peers = [
        ("plain design", miss(plain_design().build())),
        ("SHA-256, then ammonia, on the blocking pool", bare),
    ];
    compare(&mut criterion, "miss", &miss(renderer), &peers);

    criterion.final_summary();
}
