//! What an audit counts. The field names of [`Summary`] are the keys of `--json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fumehood_core::Refusal;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::sanitizer::{CleanedRow, outcome_name};

/// What the audit learnt of one row.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Finding {
    pub(super) line: usize,
    pub(super) id: Option<Box<RawValue>>,
    pub(super) bytes: usize,
    pub(super) outcome: &'static str,
    /// `None` for a row too large to reach an engine.
    pub(super) engine: Option<Engine>,
    pub(super) cpu_micros: u128,
    pub(super) changed: bool,
    /// Why it was refused, if it was.
    pub(super) reason: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Engine {
    Linear,
    Tree,
    Reference,
}

impl Finding {
    pub(super) fn new(line: usize, id: Option<&RawValue>, row: &CleanedRow) -> Self {
        let result = row.result.as_ref();
        Self {
            line,
            id: id.map(RawValue::to_owned),
            bytes: row.raw.len(),
            outcome: outcome_name(&row.result),
            engine: match result {
                Err(Refusal::TooLarge { .. }) => None,
                _ if row.used_reference => Some(Engine::Reference),
                _ if row.used_tree => Some(Engine::Tree),
                _ => Some(Engine::Linear),
            },
            cpu_micros: row.cpu_time.as_micros(),
            changed: result.is_ok_and(|html| html.as_str() != row.raw),
            reason: result.err().map(Refusal::to_string),
        }
    }
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Summary {
    /// Lines that are not blank. The next six add up to it.
    pub(super) rows: usize,
    pub(super) unchanged: usize,
    pub(super) changed: usize,
    pub(super) too_large: usize,
    pub(super) too_slow: usize,
    pub(super) invalid: usize,
    pub(super) bug: usize,
    pub(super) engines: Engines,
    /// `None` if no row reached an engine.
    pub(super) cpu_micros: Option<Costs>,
    pub(super) costliest: Vec<Finding>,
    pub(super) refused: Vec<Finding>,
}

/// How many rows each engine took.
#[derive(Debug, Default, Serialize)]
pub(super) struct Engines {
    pub(super) linear: usize,
    pub(super) tree: usize,
    pub(super) reference: usize,
}

/// CPU time of the rows that reached an engine. Percentiles are by nearest rank.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(super) struct Costs {
    pub(super) p50: u128,
    pub(super) p90: u128,
    pub(super) p99: u128,
    pub(super) max: u128,
    pub(super) total: u128,
}

/// A summary in the making. It keeps no row but the refused and the costliest.
#[derive(Debug)]
pub(super) struct Tally {
    summary: Summary,
    /// The budget bounds the number of distinct costs, so this is exact and still small.
    rows_by_cpu_micros: BTreeMap<u128, usize>,
    /// Costliest first, then by line.
    costliest: BTreeMap<(Reverse<u128>, usize), Finding>,
    top: usize,
}

impl Tally {
    pub(super) fn new(top: usize) -> Self {
        Self {
            summary: Summary::default(),
            rows_by_cpu_micros: BTreeMap::new(),
            costliest: BTreeMap::new(),
            top,
        }
    }

    pub(super) fn add_invalid(&mut self) {
        self.summary.rows += 1;
        self.summary.invalid += 1;
    }

    pub(super) fn add(&mut self, finding: Finding) {
        let summary = &mut self.summary;
        summary.rows += 1;
        match (&finding.reason, finding.outcome) {
            (None, _) if finding.changed => summary.changed += 1,
            (None, _) => summary.unchanged += 1,
            (Some(_), "too_large") => summary.too_large += 1,
            (Some(_), "too_slow") => summary.too_slow += 1,
            (Some(_), _) => summary.bug += 1,
        }
        if finding.reason.is_some() {
            summary.refused.push(finding.clone());
        }
        match finding.engine {
            Some(Engine::Linear) => summary.engines.linear += 1,
            Some(Engine::Tree) => summary.engines.tree += 1,
            Some(Engine::Reference) => summary.engines.reference += 1,
            None => return,
        }
        let cost = finding.cpu_micros;
        *self.rows_by_cpu_micros.entry(cost).or_default() += 1;
        self.costliest
            .insert((Reverse(cost), finding.line), finding);
        if self.costliest.len() > self.top {
            self.costliest.pop_last();
        }
    }

    pub(super) fn summary(self) -> Summary {
        Summary {
            cpu_micros: costs(&self.rows_by_cpu_micros),
            costliest: self.costliest.into_values().collect(),
            ..self.summary
        }
    }
}

fn costs(rows_by_cost: &BTreeMap<u128, usize>) -> Option<Costs> {
    let rows: usize = rows_by_cost.values().sum();
    let percentile = |percent: usize| {
        let rank = (rows * percent).div_ceil(100);
        let mut seen = 0;
        rows_by_cost.iter().find_map(|(&cost, &rows)| {
            seen += rows;
            (seen >= rank).then_some(cost)
        })
    };
    Some(Costs {
        p50: percentile(50)?,
        p90: percentile(90)?,
        p99: percentile(99)?,
        max: percentile(100)?,
        total: rows_by_cost
            .iter()
            .map(|(&cost, &rows)| cost * rows as u128)
            .sum(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let rows_by_cost = BTreeMap::from([(1, 100), (2, 79), (30, 19), (400, 1), (5000, 1)]);
        let expected = Costs {
            p50: 1,
            p90: 30,
            p99: 30,
            max: 5000,
            total: 100 + 158 + 570 + 400 + 5000,
        };
        assert_eq!(costs(&rows_by_cost), Some(expected));
        assert_eq!(costs(&BTreeMap::new()), None);
    }
}
