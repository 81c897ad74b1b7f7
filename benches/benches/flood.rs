//! What readers of ordinary articles see while other bodies are hostile.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench flood` runs every scenario, in about
//! eight minutes. Add `-- --help` to run one. Each gets a process of its own, so that its memory is
//! its own and a clean that nothing can stop ends with it.
//!
//! A flood fails unless every article is shown, within [`P99_MAX`] and [`PEAK_MIB_MAX`]. Only the plain
//! design is excused.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};
use fumehood_benches::plain_design;
use fumehood_fixtures::{Shape, corpus, hostile, hostile_css, ordinary};
use fumehood_runtime::{
    Attempt, BodyRender, BodyRenderer, Budget, Cleaner, Context, Engine, Policy, Report, Sanitizer,
};
use parking_lot::Mutex;
use tokio::task::{JoinSet, yield_now};
use tokio::time::{Instant, sleep, sleep_until};

const P99_MAX: Duration = Duration::from_millis(30);
/// Of the whole process, from its start, with the bodies that the clients have sent.
const PEAK_MIB_MAX: usize = 300;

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

const UNDER_EACH_POLICY: &[&str] = &[
    "flood",
    "flood --worst --kib 4",
    "flood --worst --kib 64",
    "flood --worst --kib 2048",
    "beside-costly",
];

const OTHER_SCENARIOS: &[&str] = &[
    "flood --long-kib 2048",
    "flood --plain",
    "flood --plain --shape open-divs --kib 64",
];

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    scenario: Option<Scenario>,
    /// What everything is cleaned with
    #[arg(long, global = true, default_value = "default")]
    policy: Preset,
    /// Passed by `cargo bench`, and not by `cargo test --all-targets`.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Preset {
    Default,
    Article,
    Mail,
}

impl Preset {
    fn sanitizer(self) -> Sanitizer {
        Sanitizer::new().with_policy(match self {
            Self::Default => Policy::default(),
            Self::Article => Policy::article(),
            Self::Mail => Policy::mail(),
        })
    }
}

#[derive(Subcommand)]
enum Scenario {
    /// Clients send distinct hostile bodies without pause, while 50 articles arrive a second
    Flood(Flood),
    /// Long ordinary bodies arrive one by one, while a costly body is being cleaned
    BesideCostly,
}

#[derive(clap::Args)]
struct Flood {
    /// Flood the plain design, with shapes that cost it time and not memory
    #[arg(long, conflicts_with_all = ["policy", "worst"])]
    plain: bool,
    /// How many hostile clients there are
    #[arg(long, default_value_t = 32)]
    clients: usize,
    /// The speed of the link that they share, in Gbit/s
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
    gbit: u32,
    /// Add one ordinary body of this size a second, and report those apart
    #[arg(long)]
    long_kib: Option<usize>,
    /// Send only this shape
    #[arg(long)]
    shape: Option<String>,
    /// Send only the shape that takes the sanitizer the most CPU time
    #[arg(long, conflicts_with = "shape")]
    worst: bool,
    /// The sizes of the hostile bodies
    #[arg(long, value_delimiter = ',', default_value = "4,64,2048")]
    kib: Vec<usize>,
    /// How many articles arrive
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    articles: u32,
}

fn main() -> ExitCode {
    let Arguments {
        scenario,
        policy,
        bench,
    } = Arguments::parse();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let misses = match scenario {
        Some(Scenario::Flood(flood)) if flood.worst => flood.run_worst(policy),
        Some(Scenario::Flood(flood)) => runtime.block_on(flood.run(policy)),
        Some(Scenario::BesideCostly) => {
            runtime.block_on(beside_costly(policy));
            Vec::new()
        }
        None if bench => run_each_scenario(),
        None => {
            println!("the flood runs only under `cargo bench`");
            Vec::new()
        }
    };
    runtime.shutdown_background();
    for miss in &misses {
        eprintln!("FAILED: {miss}");
    }
    ExitCode::from(u8::from(!misses.is_empty()))
}

/// What fell short, in words.
type Misses = Vec<String>;

fn run_each_scenario() -> Misses {
    let under =
        |policy| (UNDER_EACH_POLICY.iter()).map(move |own| format!("{own} --policy {policy}"));
    let scenarios = ["default", "article", "mail"].into_iter().flat_map(under);
    scenarios
        .chain(OTHER_SCENARIOS.iter().map(ToString::to_string))
        .flat_map(|scenario| run_in_child(&scenario))
        .collect()
}

fn run_in_child(scenario: &str) -> Misses {
    let mut child = Command::new(env::current_exe().unwrap());
    let status = child.args(scenario.split(' ')).status().unwrap();
    Vec::from_iter((!status.success()).then(|| format!("`{scenario}`: {status}")))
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

/// A body in a file. All of them together would take more memory than the renderer, and a service has
/// only those that it has read.
struct Stored {
    file: Mutex<File>,
    bytes: usize,
}

impl Stored {
    fn new(body: &str) -> Self {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(body.as_bytes()).unwrap();
        Self {
            file: Mutex::new(file),
            bytes: body.len(),
        }
    }

    fn read_distinct(&self) -> String {
        let mut file = self.file.lock();
        let mut body = String::with_capacity(SERIAL_BYTES + self.bytes);
        body += &distinct("");
        file.rewind().unwrap();
        file.read_to_string(&mut body).unwrap();
        body
    }
}

impl Flood {
    fn bodies_of(&self, shape: &Shape) -> impl Iterator<Item = String> {
        self.kib
            .iter()
            .map(|kib| shape.body(kib * 1024 - SERIAL_BYTES))
    }

    fn shapes(&self, policy: Preset) -> Vec<&'static Shape> {
        let styles = hostile_css::SHAPES
            .iter()
            .filter(|_| policy == Preset::Mail);
        (hostile::SHAPES.iter().chain(styles))
            .filter(|shape| !self.plain || COSTLY_IN_TIME_ONLY.contains(&shape.name))
            .filter(|shape| self.shape.as_ref().is_none_or(|name| name == shape.name))
            .collect()
    }

    /// The search for the worst shape takes memory too, so the flood gets another process.
    fn run_worst(&self, policy: Preset) -> Misses {
        let sanitizer = policy.sanitizer();
        let cost = |body: String| {
            let report = sanitizer.attempt(&body, &Context::new(), Attempt::new());
            report.cpu_time
        };
        let shapes = self.shapes(policy).into_iter();
        let worst = shapes.max_by_key(|shape| self.bodies_of(shape).map(cost).sum::<Duration>());
        let scenario = env::args().skip(1).collect::<Vec<_>>().join(" ");
        run_in_child(&scenario.replace("--worst", &format!("--shape {}", worst.unwrap().name)))
    }

    async fn run(self, policy: Preset) -> Misses {
        for (name, _) in env::vars_os() {
            let name = name.to_string_lossy();
            if name.starts_with("MALLOC_") || ["GLIBC_TUNABLES", "LD_PRELOAD"].contains(&&*name) {
                return vec![format!(
                    "unset {name}: the figures are for an allocator as it comes"
                )];
            }
        }
        let articles = corpus::feeds();
        let shapes = self.shapes(policy);
        let label = match shapes[..] {
            [] => panic!("no such shape, or one that is not safe to send to the plain design"),
            [shape] => shape.name.to_owned(),
            _ => format!("{} shapes", shapes.len()),
        };
        let (design, builder) = if self.plain {
            ("Plain design".to_owned(), plain_design())
        } else {
            let builder = BodyRenderer::builder().sanitizer(policy.sanitizer());
            (format!("{policy:?} policy"), builder)
        };
        let Self { clients, kib, .. } = &self;
        println!("{design}: {clients} clients send {label} at {kib:?} KiB");

        let renderer = builder.build();
        let bodies = shapes
            .into_iter()
            .flat_map(|shape| self.bodies_of(shape))
            .map(|body| Stored::new(&body))
            .collect();
        let long_bodies: Vec<_> = (self.long_kib.iter())
            .flat_map(|kib| {
                ordinary::BODIES
                    .iter()
                    .map(move |shape| shape.body(kib * 1024 - SERIAL_BYTES))
            })
            .collect();
        let mut long_bodies = long_bodies.iter().cycle();
        let (_clients, hostile_tally) =
            start_clients(*clients, Link::new(self.gbit), &renderer, &bodies);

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

        let (shown, p99) = print_waits("articles", readers.join_all().await);
        if !long_readers.is_empty() {
            print_waits("long ones", long_readers.join_all().await);
        }
        println!("  hostile:  {:?}", hostile_tally.lock());
        println!("  resident MiB, over the run: {resident:?}");
        let peak = memory_mib("VmHWM");
        match peak {
            Some(peak) => println!("  resident MiB, at the peak: {peak}"),
            None => println!("  memory is measured and checked only on Linux"),
        }

        let mut misses = Misses::new();
        if self.plain {
            return misses;
        }
        if shown < self.articles as usize {
            misses.push(format!("{shown} of {} articles shown", self.articles));
        }
        if p99 >= P99_MAX {
            misses.push(format!("a p99 of {p99:.1?}, not under {P99_MAX:?}"));
        }
        if let Some(peak) = peak.filter(|&peak| peak >= PEAK_MIB_MAX) {
            misses.push(format!("a peak of {peak} MiB, not under {PEAK_MIB_MAX}"));
        }
        misses
    }
}

/// How long after it was `due` the render ended, and how.
async fn read(renderer: BodyRenderer, raw: String, due: Instant) -> (Duration, &'static str) {
    let render = renderer.render(raw).await.unwrap();
    (due.elapsed(), name_of(&render))
}

/// Gives how many were shown, and the p99.
fn print_waits(whose: &str, mut results: Vec<(Duration, &'static str)>) -> (usize, Duration) {
    results.sort_unstable();
    let mut tally = Tally::from([("shown", 0), ("unavailable", 0)]);
    for (_, outcome) in &results {
        *tally.entry(outcome).or_default() += 1;
    }
    let [p50, p99, max] =
        [50, 99, 100].map(|percent| results[(results.len() * percent).div_ceil(100) - 1].0);
    println!("  {whose}: {tally:?}; p50 {p50:.1?}, p99 {p99:.1?}, max {max:.1?}");
    (tally["shown"], p99)
}

/// The clients' way in. With none, one who is turned away at once would send again at the speed of
/// memory, and the flood would measure its copying.
struct Link {
    gbit: u32,
    free_at: Mutex<Instant>,
}

impl Link {
    fn new(gbit: u32) -> Self {
        let free_at = Mutex::new(Instant::now());
        Self { gbit, free_at }
    }

    async fn carry(&self, bytes: usize) {
        let now = Instant::now();
        let arrives = {
            let mut free_at = self.free_at.lock();
            *free_at = now.max(*free_at) + Duration::from_nanos(bytes as u64 * 8) / self.gbit;
            *free_at
        };
        // tokio would round a shorter sleep up, and so slow a flood of short bodies.
        if arrives > now + Duration::from_millis(1) {
            sleep_until(arrives).await;
        } else {
            yield_now().await;
        }
    }
}

/// Each client goes round `bodies` from a place of its own, until the set of tasks is dropped.
fn start_clients(
    count: usize,
    link: Link,
    renderer: &BodyRenderer,
    bodies: &Arc<[Stored]>,
) -> (JoinSet<()>, Arc<Mutex<Tally>>) {
    let tally = Arc::new(Mutex::new(Tally::new()));
    let (link, mut clients) = (Arc::new(link), JoinSet::new());
    for client in 0..count {
        let (renderer, bodies, tally) = (renderer.clone(), Arc::clone(bodies), Arc::clone(&tally));
        let link = Arc::clone(&link);
        clients.spawn(async move {
            for body in bodies.iter().cycle().skip(client * bodies.len() / count) {
                link.carry(body.bytes).await;
                let render = renderer.render(body.read_distinct()).await.unwrap();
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

async fn beside_costly(policy: Preset) {
    /// Misnested, so that the linear pass declines whatever follows.
    const DECLINED: &str = "<b><p></b>";

    println!("{policy:?} policy: ordinary bodies, while a costly one is being cleaned");
    let (endless, runs) = ("<div>".repeat(400_000), Arc::default());
    let cleaner = WithOneEndless {
        sanitizer: policy.sanitizer(),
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
