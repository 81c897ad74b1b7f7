//! An audit's summary, for people.

use std::fmt::{self, Display, Formatter};
use std::iter;

use super::summary::{Engine, Finding, Summary};
use crate::console::printable;

/// Ids longer than this, in characters, are cut. `--json` has them whole.
const MAX_ID_CHARS: usize = 48;

pub(super) struct Table<'a>(pub(super) &'a Summary);

impl Display for Table<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(summary) = self;
        let mut rows = vec![
            ("unchanged", summary.unchanged),
            ("changed by cleaning", summary.changed),
            ("too large", summary.too_large),
            ("too slow", summary.too_slow),
            ("invalid", summary.invalid),
        ];
        rows.extend((summary.bug > 0).then_some(("met a bug in fumehood", summary.bug)));
        write_shares(f, "Rows", &rows)?;

        let Some(costs) = &summary.cpu_micros else {
            return write_findings(f, "Refused rows", &summary.refused);
        };
        writeln!(f)?;
        let engines = [
            ("linear pass", summary.engines.linear),
            ("tree", summary.engines.tree),
            ("reference (ammonia)", summary.engines.reference),
        ];
        write_shares(f, "Reached an engine", &engines)?;

        writeln!(f, "\n{:<22}{:>10}", "CPU time", time(costs.total))?;
        for (name, micros) in [
            ("median row", costs.p50),
            ("90th percentile", costs.p90),
            ("99th percentile", costs.p99),
            ("costliest row", costs.max),
        ] {
            writeln!(f, "  {name:<20}{:>10}", time(micros))?;
        }
        write_findings(f, "Costliest rows", &summary.costliest)?;
        write_findings(f, "Refused rows", &summary.refused)
    }
}

fn write_shares(f: &mut Formatter<'_>, title: &str, counts: &[(&str, usize)]) -> fmt::Result {
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    writeln!(f, "{title:<22}{total:>10}")?;
    for (name, count) in counts {
        let permille = (count * 1000 + total / 2) / total.max(1);
        let (whole, tenth) = (permille / 10, permille % 10);
        writeln!(f, "  {name:<20}{count:>10}{whole:>6}.{tenth}%")?;
    }
    Ok(())
}

fn write_findings(f: &mut Formatter<'_>, title: &str, findings: &[Finding]) -> fmt::Result {
    if findings.is_empty() {
        return Ok(());
    }
    let header = ["line", "id", "bytes", "CPU time", "engine", "outcome"].map(String::from);
    let rows = iter::once(header)
        .chain(findings.iter().map(cells))
        .collect::<Vec<_>>();
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.max().unwrap_or(0)
    };
    let [w0, w1, w2, w3, w4] = [0, 1, 2, 3, 4].map(width);
    writeln!(f, "\n{title}")?;
    for [line, id, bytes, time, engine, outcome] in &rows {
        writeln!(
            f,
            "  {line:>w0$}  {id:<w1$}  {bytes:>w2$}  {time:>w3$}  {engine:<w4$}  {outcome}"
        )?;
    }
    Ok(())
}

fn cells(finding: &Finding) -> [String; 6] {
    let engine = match finding.engine {
        Some(Engine::Linear) => "linear",
        Some(Engine::Tree) => "tree",
        Some(Engine::Reference) => "reference",
        None => "-",
    };
    let outcome = match &finding.reason {
        Some(reason) => reason,
        None if finding.changed => "changed",
        None => "unchanged",
    };
    [
        finding.line.to_string(),
        short_id(finding.id.as_ref().map_or("-", |id| id.get())),
        finding.bytes.to_string(),
        time(finding.cpu_micros),
        engine.to_owned(),
        outcome.to_owned(),
    ]
}

fn short_id(id: &str) -> String {
    match id.char_indices().nth(MAX_ID_CHARS) {
        Some((cut, _)) => printable(&id[..cut]) + "…",
        None => printable(id),
    }
}

fn time(micros: u128) -> String {
    match micros {
        0..1000 => format!("{micros} µs"),
        1000..1_000_000 => format!("{}.{} ms", micros / 1000, micros % 1000 / 100),
        _ => format!(
            "{}.{:02} s",
            micros / 1_000_000,
            micros % 1_000_000 / 10_000
        ),
    }
}
