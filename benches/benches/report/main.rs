//! Measures, then rewrites the table in `docs/performance.md` and its chart. Linux only.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench report [-- table|chart]`
//!
//! - [`race`] times each [`contender`] on the corpus, and [`table`] writes the result. A [`peer`]
//!   is a contender in another language.
//! - [`growth`] times the hostile shapes at each size, and [`chart`] draws the result.
//! - [`machine`] says where and when.

mod chart;
mod contender;
mod growth;
mod machine;
mod peer;
mod race;
mod table;

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/performance.md");
const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/images/hostile.svg");

fn rewrite_table() -> Result<()> {
    // A page without its markers should fail before the minutes of measuring.
    table::replace_in(&fs::read_to_string(PAGE)?, "")?;
    let table = table::markdown(&race::run()?, &machine::describe()?);
    println!("{table}");
    let page = table::replace_in(&fs::read_to_string(PAGE)?, &table)?;
    Ok(fs::write(PAGE, page)?)
}

fn rewrite_chart() -> Result<()> {
    let svg = chart::svg(&growth::of_every_shape(), &machine::describe()?)?;
    Ok(fs::write(CHART, svg)?)
}

fn main() -> ExitCode {
    let part = env::args().skip(1).find(|argument| argument != "--bench");
    let outcome = match part.as_deref() {
        // `cargo test --all-targets` starts this unoptimised, and must leave the docs alone.
        _ if !env::args().any(|argument| argument == "--bench") => Ok(()),
        None => rewrite_table().and_then(|()| rewrite_chart()),
        Some("table") => rewrite_table(),
        Some("chart") => rewrite_chart(),
        Some(other) => Err(format!("expected `table` or `chart`, not `{other}`").into()),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
