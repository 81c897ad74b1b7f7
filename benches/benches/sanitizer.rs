//! The sanitizer beside ammonia: on the corpus, with declined bodies included, and on small
//! hostile shapes. The `hostile` benchmark has them at full size.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench sanitizer [-- corpus]`

use std::hint::black_box;
use std::time::{Duration, Instant};

use ammonia::{Builder, Url, UrlRelative};
use criterion::{Criterion, SamplingMode, Throughput};
use fumehood_benches::print_ratio;
use fumehood_core::{Context, Engine, Policy, Sanitizer, clean};
use fumehood_fixtures::corpus::{self, Article};
use fumehood_fixtures::hostile;

/// ammonia finishes every shape at this size.
const HOSTILE_BYTES: usize = 4 << 10;

fn compare<A, B>(
    criterion: &mut Criterion,
    name: &str,
    bytes: usize,
    ours: impl Fn() -> A,
    theirs: impl Fn() -> B,
) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Bytes(bytes as u64));
    group.sampling_mode(SamplingMode::Flat);
    let mut is_chosen = false;
    group.bench_function("fumehood", |bencher| {
        is_chosen = true;
        bencher.iter(&ours);
    });
    group.bench_function("ammonia", |bencher| bencher.iter(&theirs));
    group.finish();
    if is_chosen && name.starts_with("corpus/") {
        print_ratio(name, "ammonia", || time(&ours), || time(&theirs));
    }
}

fn time<R>(work: impl Fn() -> R) -> Duration {
    let started = Instant::now();
    black_box(work());
    started.elapsed()
}

fn each<T, R>(items: &[T], work: impl Fn(&T) -> R) {
    for item in items {
        black_box(work(item));
    }
}

fn default_policy(criterion: &mut Criterion, name: &str, bodies: &[String]) {
    compare(
        criterion,
        name,
        bodies.iter().map(String::len).sum(),
        || each(bodies, |body| clean(body).unwrap()),
        || each(bodies, |body| ammonia::clean(body)),
    );
}

/// Each side has its base parsed, and ammonia its builder made, before the clock starts.
fn article_policy(criterion: &mut Criterion, articles: &[Article]) {
    let sanitizer = Sanitizer::new().with_policy(Policy::article());
    let prepared: Vec<_> = (articles.iter())
        .map(|Article { html, base, .. }| {
            let base = base.as_deref().unwrap();
            let mut builder = Builder::default();
            builder.url_relative(UrlRelative::RewriteWithBase(Url::parse(base).unwrap()));
            (html, Context::new().with_base(base).unwrap(), builder)
        })
        .collect();
    compare(
        criterion,
        "corpus/article",
        articles.iter().map(|article| article.html.len()).sum(),
        || {
            each(&prepared, |(html, context, _)| {
                sanitizer.clean_with(html, context).unwrap()
            });
        },
        || {
            each(&prepared, |(html, _, builder)| {
                builder.clean(html).to_string()
            });
        },
    );
}

fn main() {
    let mut criterion = Criterion::default().sample_size(30).configure_from_args();
    let articles = corpus::half_of_feeds();
    let raw: Vec<_> = articles
        .iter()
        .map(|article| article.html.clone())
        .collect();
    let stored: Vec<_> = raw.iter().map(|body| ammonia::clean(body)).collect();
    default_policy(&mut criterion, "corpus/stored", &stored);
    default_policy(&mut criterion, "corpus/raw", &raw);
    let pages: Vec<_> = corpus::pages().into_iter().map(|page| page.html).collect();
    default_policy(&mut criterion, "corpus/pages", &pages);
    let tree = Sanitizer::new().with_engine(Engine::Tree);
    compare(
        &mut criterion,
        "corpus/tree",
        raw.iter().map(String::len).sum(),
        || each(&raw, |body| tree.clean(body).unwrap()),
        || each(&raw, |body| ammonia::clean(body)),
    );
    article_policy(&mut criterion, &articles);

    let mut criterion = criterion
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    for shape in hostile::SHAPES {
        let (name, body) = (format!("hostile/{}", shape.name), shape.body(HOSTILE_BYTES));
        compare(
            &mut criterion,
            &name,
            body.len(),
            || clean(&body),
            || ammonia::clean(&body),
        );
    }
    criterion.final_summary();
}
