//! The table as Markdown, and its place in the page.

use crate::Result;
use crate::race::{Row, Score, WORKLOADS};

const START: &str = "<!-- The report benchmark rewrites from here. -->";
const END: &str = "<!-- The report benchmark rewrites to here. -->";

pub(crate) fn markdown(rows: &[Row], machine: &str) -> String {
    let titles = WORKLOADS.map(|name| format!("{name}, MB/s | × ammonia"));
    let head = format!("| | {} | Output from raw, MB |", titles.join(" | "));
    let rule = format!("|---|{}", "--:|".repeat(2 * WORKLOADS.len() + 1));
    let lines: Vec<_> = rows.iter().map(line).collect();
    format!("{head}\n{rule}\n{}\n\n{machine}", lines.join("\n"))
}

/// `page` with `table` between its markers.
pub(crate) fn replace_in(page: &str, table: &str) -> Result<String> {
    let lacks = |marker| format!("docs/performance.md lacks `{marker}`");
    let (before, rest) = page.split_once(START).ok_or_else(|| lacks(START))?;
    let (_, after) = rest.split_once(END).ok_or_else(|| lacks(END))?;
    Ok(format!("{before}{START}\n\n{table}\n\n{END}{after}"))
}

fn line(Row { name, scores }: &Row) -> String {
    let output = scores[0].output_bytes.map(|bytes| figure(megabytes(bytes)));
    let output = output.unwrap_or_default();
    let speeds: Vec<_> = scores.iter().map(speed).collect();
    format!("| {name} | {} | {output} |", speeds.join(" | "))
}

fn speed(score: &Score) -> String {
    let throughput = figure(megabytes(score.input_bytes) / score.seconds);
    let ratio = figure(score.ammonia_seconds / score.seconds);
    format!("{throughput} | {ratio}")
}

#[expect(
    clippy::cast_precision_loss,
    reason = "a corpus is far below 2^52 bytes"
)]
fn megabytes(bytes: usize) -> f64 {
    bytes as f64 / 1e6
}

fn figure(value: f64) -> String {
    let decimals = match value {
        100.0.. => 0,
        10.0.. => 1,
        0.1.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}
