//! What readers of ordinary articles see while other bodies are hostile.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench flood` runs every scenario, in about
//! five minutes. Add `-- --help` to run one. Each gets a process of its own, so that its memory is
//! its own and a clean that nothing can stop ends with it.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::{Parser, Subcommand};
use fumehood_benches::plain_design;
use fumehood_fixtures::{Shape, corpus, hostile, ordinary};
use fumehood_runtime::{
    Attempt, BodyRender, BodyRenderer, Budget, Cleaner, Context, Engine, Policy, Report, Sanitizer,
};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

const CLIENTS: usize = 32;
const ARTICLE_INTERVAL: Duration = Duration::from_millis(20);
/// The length of the number that makes each body distinct.
const SERIAL_BYTES: usize = 12;

/// With no budget, other shapes would exhaust the host's memory.
const COSTLY_IN_TIME_ONLY: &[&str] = &[
    "stored-divs",
    "open-divs",
    "open-lists",
    "many-attributes",
    "stray-end-tags",
    "distinct-bold",
    "svg-depth",
    "misnested-then-divs",
];

const SCENARIOS: &[&str] = &[
    "flood",
    "flood --worst --kib 4",
    "flood --worst --kib 64",
    "flood --worst --kib 2048",
    "flood --article",
    "flood --long-kib 2048",
    "flood --plain",
    "flood --plain --shape open-divs --kib 64",
    "beside-costly",
    "beside-costly --article",
];

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    scenario: Option<Scenario>,
    /// Passed by `cargo bench`, and not by `cargo test --all-targets`.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Scenario {
    /// 32 clients send distinct hostile bodies without pause, while 50 articles arrive a second
    Flood(Flood),
    /// Long ordinary bodies arrive one by one, while a costly body is being cleaned
    BesideCostly {
        /// Clean them with the article policy
        #[arg(long)]
        article: bool,
    },
}

#[derive(clap::Args)]
struct Flood {
    /// Flood the plain design, with shapes that cost it time and not memory
    #[arg(long)]
    plain: bool,
    /// Clean everything with the article policy
    #[arg(long, conflicts_with = "plain")]
    article: bool,
    /// Add one ordinary body of this size a second, and report those apart
    #[arg(long)]
    long_kib: Option<usize>,
    /// Send only this shape
    #[arg(long)]
    shape: Option<String>,
    /// Send only the shape that takes the sanitizer the most CPU time
    #[arg(long)]
    worst: bool,
    /// The sizes of the hostile bodies
    #[arg(long, value_delimiter = ',', default_value = "4,64,2048")]
    kib: Vec<usize>,
    /// How many articles arrive
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    articles: u32,
}

fn main() {
    let arguments = Arguments::parse();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    match arguments.scenario {
        Some(Scenario::Flood(flood)) => runtime.block_on(flood.run()),
        Some(Scenario::BesideCostly { article }) => runtime.block_on(beside_costly(article)),
        None if arguments.bench => run_each_scenario(),
        None => println!("the flood runs only under `cargo bench`"),
    }
    runtime.shutdown_background();
}

fn run_each_scenario() {
    for scenario in SCENARIOS {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let status = child.args(scenario.split(' ')).status().unwrap();
        assert!(status.success(), "`{scenario}` failed: {status}");
    }
}

fn policy(article: bool) -> (&'static str, Policy) {
    if article {
        ("fumehood, article policy", Policy::article())
    } else {
        ("fumehood, default policy", Policy::default())
    }
}

/// How many renders ended in each way.
type Tally = BTreeMap<&'static str, usize>;

fn name_of(render: &BodyRender) -> &'static str {
    match render {
        BodyRender::Html(_) => "shown",
        BodyRender::TooLarge => "too large",
        BodyRender::Unavailable => "unavailable",
        BodyRender::TooSlow => "too slow",
    }
}

/// `body` behind a number that no other has, so that no cache knows it.
fn distinct(body: &str) -> String {
    static SERIAL: AtomicUsize = AtomicUsize::new(0);
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    format!("{serial:0SERIAL_BYTES$}{body}")
}

/// A figure from the kernel's account of this process, in MiB. Only Linux has one.
fn memory_mib(field: &str) -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    Some(line.split_whitespace().nth(1)?.parse::<usize>().ok()? / 1024)
}

impl Flood {
    fn sanitizer(&self) -> Sanitizer {
        Sanitizer::new().with_policy(policy(self.article).1)
    }

    fn bodies_of(&self, shape: &Shape) -> impl Iterator<Item = String> {
        self.kib
            .iter()
            .map(|kib| shape.body(kib * 1024 - SERIAL_BYTES))
    }

    fn shapes(&self) -> Vec<&'static Shape> {
        let shapes = hostile::SHAPES
            .iter()
            .filter(|shape| !self.plain || COSTLY_IN_TIME_ONLY.contains(&shape.name))
            .filter(|shape| self.shape.as_ref().is_none_or(|name| name == shape.name));
        if !self.worst {
            return shapes.collect();
        }
        let cost = |body: String| {
            let report = self
                .sanitizer()
                .attempt(&body, &Context::new(), Attempt::new());
            report.cpu_time
        };
        let worst = shapes.max_by_key(|shape| self.bodies_of(shape).map(cost).sum::<Duration>());
        worst.into_iter().collect()
    }

    async fn run(self) {
        let articles = corpus::feeds();
        let shapes = self.shapes();
        let label = match shapes[..] {
            [] => panic!("no such shape, or one that is not safe to send to the plain design"),
            [shape] => shape.name.to_owned(),
            _ => format!("{} shapes", shapes.len()),
        };
        let (design, builder) = if self.plain {
            ("plain design", plain_design())
        } else {
            (
                policy(self.article).0,
                BodyRenderer::builder().sanitizer(self.sanitizer()),
            )
        };
        println!(
            "{design}: {CLIENTS} clients send {label} at {:?} KiB",
            self.kib
        );

        let renderer = builder.build();
        let bodies = shapes
            .into_iter()
            .flat_map(|shape| self.bodies_of(shape))
            .collect();
        let long_bodies: Vec<_> = (self.long_kib.iter())
            .flat_map(|kib| {
                ordinary::BODIES
                    .iter()
                    .map(move |shape| shape.body(kib * 1024 - SERIAL_BYTES))
            })
            .collect();
        let mut long_bodies = long_bodies.iter().cycle();
        let (_clients, hostile_tally) = start_clients(&renderer, &bodies);

        // Latency counts from when an article was due, so a stall cannot hide by delaying arrivals.
        let started = Instant::now();
        let (mut readers, mut long_readers) = (JoinSet::new(), JoinSet::new());
        let mut resident = Vec::new();
        for n in 0..self.articles {
            let due = started + ARTICLE_INTERVAL * n;
            let article = &articles[n as usize * articles.len() / self.articles as usize];
            let reader = read(renderer.clone(), distinct(&article.html), due);
            sleep_until(due).await;
            readers.spawn(reader);
            if n % 50 == 0
                && let Some(body) = long_bodies.next()
            {
                long_readers.spawn(read(renderer.clone(), distinct(body), due));
            }
            if (n + 1) % self.articles.div_ceil(10) == 0 {
                resident.extend(memory_mib("VmRSS"));
            }
        }

        print_waits("articles", readers.join_all().await);
        if !long_readers.is_empty() {
            print_waits("long ones", long_readers.join_all().await);
        }
        println!("  hostile:  {:?}", hostile_tally.lock());
        println!("  resident MiB, over the run: {resident:?}");
    }
}

/// How long after it was `due` the render ended, and how.
async fn read(renderer: BodyRenderer, raw: String, due: Instant) -> (Duration, &'static str) {
    let render = renderer.render(raw).await.unwrap();
    (due.elapsed(), name_of(&render))
}

fn print_waits(whose: &str, mut results: Vec<(Duration, &'static str)>) {
    results.sort_unstable();
    let mut tally = Tally::from([("shown", 0), ("unavailable", 0)]);
    for (_, outcome) in &results {
        *tally.entry(outcome).or_default() += 1;
    }
    let [p50, p99, max] =
        [50, 99, 100].map(|percent| results[(results.len() * percent).div_ceil(100) - 1].0);
    println!("  {whose}: {tally:?}; p50 {p50:.1?}, p99 {p99:.1?}, max {max:.1?}");
}

/// Each client goes round `bodies` from a place of its own, until the set of tasks is dropped.
fn start_clients(
    renderer: &BodyRenderer,
    bodies: &Arc<[String]>,
) -> (JoinSet<()>, Arc<Mutex<Tally>>) {
    let tally = Arc::new(Mutex::new(Tally::new()));
    let mut clients = JoinSet::new();
    for client in 0..CLIENTS {
        let (renderer, bodies, tally) = (renderer.clone(), Arc::clone(bodies), Arc::clone(&tally));
        clients.spawn(async move {
            for body in bodies.iter().cycle().skip(client * bodies.len() / CLIENTS) {
                let render = renderer.render(distinct(body)).await.unwrap();
                *tally.lock().entry(name_of(&render)).or_default() += 1;
            }
        });
    }
    (clients, tally)
}

/// A sanitizer, except that one body has no budget and so outlasts the scenario.
struct WithOneEndless {
    sanitizer: Sanitizer,
    endless: String,
    runs: Arc<Mutex<Vec<(&'static str, Duration)>>>,
}

impl Cleaner for WithOneEndless {
    fn attempt(&self, raw: &str, context: &Context, attempt: Attempt<'_>) -> Report {
        if raw == self.endless {
            let unlimited = Sanitizer::new().with_budget(Budget::UNLIMITED);
            return unlimited
                .with_engine(Engine::Reference)
                .attempt(raw, context, attempt);
        }
        let report = self.sanitizer.attempt(raw, context, attempt);
        self.runs
            .lock()
            .push((report.engine_name(), report.cpu_time));
        report
    }
}

async fn beside_costly(article: bool) {
    /// Misnested, so that the linear pass declines whatever follows.
    const DECLINED: &str = "<b><p></b>";

    let (name, policy) = policy(article);
    println!("{name}: ordinary bodies, while a costly one is being cleaned");
    let (endless, runs) = ("<div>".repeat(400_000), Arc::default());
    let cleaner = WithOneEndless {
        sanitizer: Sanitizer::new().with_policy(policy),
        endless: endless.clone(),
        runs: Arc::clone(&runs),
    };
    let renderer = BodyRenderer::builder().cleaner(cleaner).build();
    let costly = tokio::spawn({
        let renderer = renderer.clone();
        async move { renderer.render(endless).await }
    });
    sleep(Duration::from_millis(500)).await;

    for shape in ordinary::BODIES {
        for (kib, prefix) in [
            (16, DECLINED),
            (256, DECLINED),
            (2048, DECLINED),
            (2048, ""),
        ] {
            let raw = prefix.to_owned() + &shape.body(kib * 1024 - prefix.len());
            let started = Instant::now();
            let outcome = name_of(&renderer.render(raw).await.unwrap());
            let (latency, runs) = (started.elapsed(), std::mem::take(&mut *runs.lock()));
            println!(
                "  {:<16}{kib:>5} KiB  {outcome} in {latency:.1?}; runs {runs:.1?}",
                shape.name
            );
        }
    }
    assert!(
        !costly.is_finished(),
        "the costly body ended too soon to show anything"
    );
}
