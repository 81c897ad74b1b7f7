//! Reads the files that `--import` names, a row or a mail at a time.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fumehood_runtime::RawMessage;
use mail_parser::mailbox::mbox;

use crate::store::NewEntry;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Jsonl,
    Eml,
    Mbox,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Self {
        let ending = path.extension().or(path.file_name()).unwrap_or_default();
        match ending.to_ascii_lowercase().to_str() {
            Some("eml") => Self::Eml,
            Some("mbox" | "mbx") => Self::Mbox,
            _ => Self::Jsonl,
        }
    }
}

pub(crate) fn read_eml(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path)?;
    RawMessage::read(&*bytes)?;
    Ok(bytes)
}

/// Each mail is a stranger's, so one that cannot be read does not stop the others.
pub(crate) fn read_mbox(path: &Path) -> Result<impl Iterator<Item = Result<Vec<u8>>> + use<>> {
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    let first = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
    let first = first.trim_ascii_start();
    // The library would skip whatever comes before such a line.
    ensure!(
        first.is_empty() || first.starts_with(b"From "),
        "not an mbox file: it does not start with a line \"From …\"; name a single mail FILE.eml"
    );
    let skipped = start.len() - first.len();
    file.consume(skipped);
    Ok(mbox::MessageIterator::new(file).map(|mail| Ok(mail?.unwrap_contents())))
}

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
