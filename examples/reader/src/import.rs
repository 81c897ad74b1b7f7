//! Reads the files that `--import` names, a row or a mail at a time.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::iter;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fumehood_runtime::RawMessage;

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
            // Mail programs name a mailbox for its folder. A pipe can be read only once.
            _ if path.is_file() && open_mbox(path).is_ok_and(|file| !file.buffer().is_empty()) => {
                Self::Mbox
            }
            _ => Self::Jsonl,
        }
    }
}

pub(crate) fn read_eml(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path)?;
    RawMessage::read(&*bytes)?;
    Ok(bytes)
}

fn open_mbox(path: &Path) -> Result<BufReader<File>> {
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    let first = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
    let first = first.trim_ascii_start();
    ensure!(
        first.is_empty() || first.starts_with(b"From "),
        "not an mbox file: it does not start with a line \"From …\"; name a single mail FILE.eml"
    );
    let skipped = start.len() - first.len();
    file.consume(skipped);
    Ok(file)
}

/// Each mail is a stranger's, so one that cannot be read does not stop the others.
pub(crate) fn read_mbox(path: &Path) -> Result<impl Iterator<Item = Result<Vec<u8>>> + use<>> {
    let mut file = open_mbox(path)?;
    file.skip_until(b'\n')?;
    Ok(iter::from_fn(move || next_mail(&mut file).transpose()))
}

fn next_mail(file: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut mail = Vec::new();
    loop {
        let start = mail.len();
        if file.read_until(b'\n', &mut mail)? == 0 {
            return Ok((start > 0).then_some(mail));
        }
        let line = &mail[start..];
        let marks = line.iter().take_while(|byte| **byte == b'>').count();
        match line[marks..].strip_prefix(b"From ") {
            Some(_) if marks > 0 => _ = mail.remove(start),
            Some(rest) if is_envelope(rest) => {
                mail.truncate(start);
                return Ok(Some(mail));
            }
            _ => {}
        }
    }
}

/// Not every program escapes a sentence that starts with `From `. Between mails, what follows that is
/// such as `desk@example.org Mon Mar 2 09:14:00 2026`, or nothing.
fn is_envelope(rest: &[u8]) -> bool {
    let rest = String::from_utf8_lossy(rest);
    let words: Vec<_> = rest.split_whitespace().collect();
    let is_day = |word: &str| matches!(word, "Mon" | "Tue" | "Wed" | "Thu" | "Fri" | "Sat" | "Sun");
    let is_date = |own: &[&str]| {
        is_day(own[0].trim_end_matches(',')) && own[3..].iter().any(|it| it.contains(':'))
    };
    matches!(words[..], [] | ["-"]) || words.windows(5).any(is_date)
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
    ensure!(
        line.trim_start().starts_with(['{', '[']),
        "not a JSON object; name a single mail FILE.eml"
    );
    Ok(Some(serde_json::from_str(line)?))
}
