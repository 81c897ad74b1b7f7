//! The file that `--policy` names.

use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use fumehood_core::{Policy, PolicyFileError};

use crate::console::Problem;
use crate::input::{InputError, Source, read_text};

const MAX_BYTES: usize = 1 << 20;

#[derive(Debug, Clone)]
pub(crate) struct PolicyFile {
    path: PathBuf,
    parse: fn(&str) -> Result<Policy, PolicyFileError>,
}

impl PolicyFile {
    /// `None` unless the name ends in `.toml` or `.json`.
    pub(crate) fn named(path: &Path) -> Option<Self> {
        let parse = match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Policy::from_toml,
            "json" => Policy::from_json,
            _ => return None,
        };
        let path = path.to_owned();
        Some(Self { path, parse })
    }

    pub(crate) fn read(&self) -> Result<Policy, Problem> {
        let source = Source::File(self.path.clone());
        let text = read_text(&source, UTF_8, MAX_BYTES).map_err(|error| match error {
            // Their own messages point to --encoding, which is for the bodies.
            InputError::Undecodable { line, .. } => format!("line {line}: save the file as UTF-8"),
            InputError::NotText => "save the file as UTF-8".to_owned(),
            error => error.to_string(),
        });
        text.and_then(|text| (self.parse)(&text).map_err(|error| error.to_string()))
            .map_err(|cause| Problem::wrong_call(format_args!("{source}: {cause}")))
    }
}
