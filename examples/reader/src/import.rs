//! Reads the file that `--import` names, a line at a time.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};

use crate::store::NewEntry;

/// The entries of a UTF-8 file with one JSON object a line.
pub(crate) fn read_jsonl(path: &Path) -> Result<impl Iterator<Item = Result<NewEntry>> + use<>> {
    let lines = (1_usize..).zip(BufReader::new(File::open(path)?).lines());
    Ok(lines.filter_map(|(number, line)| {
        let entry = line.map_err(Into::into).and_then(|line| parse(&line));
        entry.with_context(|| format!("line {number}")).transpose()
    }))
}

/// `None` for a blank line.
fn parse(line: &str) -> Result<Option<NewEntry>> {
    let line = line.trim_start_matches('\u{feff}');
    if line.trim().is_empty() {
        return Ok(None);
    }
    Ok(Some(serde_json::from_str(line)?))
}
