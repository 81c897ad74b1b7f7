//! What cleaned bodies cost Chromium and Firefox. It fails if one takes 3 s of CPU more than an empty
//! page or over 2 GiB, or puts the rest of the page out of reach.
//!
//! `cargo bench -p fumehood-benches --bench pages [-- --help]`

mod recipe;
mod stage;
mod vocabulary;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, Subcommand};
use fumehood_fixtures::browser::Brand;
use fumehood_fixtures::costly_pages;

use recipe::Recipe;
use stage::{PRESETS, Stage};
use vocabulary::Vocabulary;

const BOTH: [Brand; 2] = [Brand::Chromium, Brand::Firefox];

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    mode: Option<Mode>,
    /// The CPU seconds that a page may take more than an empty one
    #[arg(long, global = true, default_value_t = 3.0)]
    allowance: f64,
    /// A search or a shrinking starts no page after this many seconds
    #[arg(long, global = true, default_value_t = 600)]
    seconds: u64,
    /// Cargo passes this.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Mode {
    /// Shows the known costly pages, or those with one of PARTS in their name (the default)
    Named { parts: Vec<String> },
    /// Shows generated bodies, one for each seed from SEED up, and saves the costly ones
    Search {
        seed: u64,
        /// The largest body, roughly
        #[arg(long, default_value_t = 256)]
        kib: usize,
    },
    /// Takes from a saved find whatever it stays costly without
    Shrink { find: PathBuf },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let allowance = Duration::from_secs_f64(arguments.allowance);
    let deadline = Instant::now() + Duration::from_secs(arguments.seconds);
    let costly = match arguments.mode.unwrap_or(Mode::Named { parts: Vec::new() }) {
        Mode::Named { parts } => show_named(&parts, allowance),
        Mode::Search { seed, kib } => search(seed, kib << 10, allowance, deadline),
        Mode::Shrink { find } => shrink(&find, allowance, deadline),
    };
    ExitCode::from(u8::from(costly > 0))
}

/// Like the other modes, gives the number of costly bodies.
fn show_named(parts: &[String], allowance: Duration) -> usize {
    let mut pages = costly_pages::all();
    pages.retain(|page| parts.is_empty() || parts.iter().any(|part| page.name.contains(part)));
    assert!(!pages.is_empty(), "no page has such a name");
    let mut stage = Stage::new(&BOTH, allowance);
    let mut costly = 0;
    for page in &pages {
        let trial = stage.try_body(page.preset, &page.body);
        println!("{:24}{trial}", page.name);
        costly += usize::from(trial.costly_in().is_some());
    }
    println!("{costly} of {} pages are too costly", pages.len());
    costly
}

fn search(first_seed: u64, bytes_max: usize, allowance: Duration, deadline: Instant) -> usize {
    let mut stage = Stage::new(&BOTH, allowance);
    let declarations = vocabulary::declarations(&mut stage.browsers[0].0);
    let vocabularies = PRESETS.map(|preset| Vocabulary::probe(preset, &declarations));
    let (mut seed, mut finds) = (first_seed, 0);
    while Instant::now() < deadline {
        let recipe = Recipe::generate(seed, bytes_max, &vocabularies);
        let trial = stage.try_body(&recipe.preset, &recipe.body());
        if let Some(brand) = trial.costly_in() {
            let name = format!("page-{seed}-{brand:?}.json");
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
            save(&recipe, &path);
            println!("{}\n{trial}\n{recipe}\n", path.display());
            finds += 1;
        }
        seed += 1;
    }
    let bodies = seed - first_seed;
    println!("{finds} of {bodies} bodies are too costly; the next seed is {seed}");
    finds
}

/// Saves each step, so that another run goes on from there.
fn shrink(path: &Path, allowance: Duration, deadline: Instant) -> usize {
    let mut recipe: Recipe = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let first = Stage::new(&BOTH, allowance).try_body(&recipe.preset, &recipe.body());
    println!("{first}");
    let Some(brand) = first.costly_in() else {
        return 0;
    };
    let mut stage = Stage::new(&[brand], allowance);
    recipe.shrink(|smaller| {
        let is_costly = Instant::now() < deadline
            && (stage.try_body(&smaller.preset, &smaller.body()).costly_in()).is_some();
        if is_costly {
            save(smaller, path);
        }
        is_costly
    });
    println!("{recipe}");
    1
}

fn save(recipe: &Recipe, path: &Path) {
    fs::write(path, serde_json::to_vec(recipe).unwrap()).unwrap();
}
