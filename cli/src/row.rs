//! One line of a JSONL file: a JSON object whose members are kept as they were spelled.
//!
//! Only `html` and `base` are ever decoded, so no number is rounded and no string is respelled.
//! Nothing is kept for the other members, of which a line can hold millions: writing reads them again.

use std::borrow::Cow;
use std::{fmt, io};

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// Why a line is not a row that can be cleaned. No message quotes the line.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RowError {
    #[error("not a JSON object; each line must hold one, such as {{\"html\": \"<p>Hello</p>\"}}")]
    NotAnObject,
    #[error("not valid JSON: {} at column {}", without_position(.0), .0.column())]
    Syntax(serde_json::Error),
    #[error("not valid JSON: it holds a bare CR; lines must end in LF or CRLF")]
    BareCr,
    #[error("not valid JSON: it holds a NUL; for UTF-16, pass --encoding utf-16le or utf-16be")]
    Nul,
    #[error("no \"{0}\" key")]
    Missing(&'static str),
    #[error("the key \"{0}\" must be in lower case")]
    LetterCase(&'static str),
    #[error("more than one \"{0}\" key")]
    Repeated(&'static str),
    #[error("\"{0}\" is not a string")]
    NotAString(&'static str),
    #[error("\"{0}\" is not valid Unicode: it holds half of a surrogate pair")]
    LoneSurrogate(&'static str),
    #[error("\"base\" cannot be used: {0}")]
    Base(fumehood_core::ContextError),
}

/// `serde_json` sees one line at a time, so its own position always says line 1.
fn without_position(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&position, "")
}

#[derive(Debug, Default)]
pub(crate) struct Row<'a> {
    html: Found<'a>,
    base: Found<'a>,
    id: Option<&'a RawValue>,
}

/// What a row has under one key.
#[derive(Debug, Default, Clone, Copy)]
enum Found<'a> {
    #[default]
    Nothing,
    InAnotherCase,
    Once(&'a RawValue),
    Repeated,
}

impl<'a> Found<'a> {
    fn note(&mut self, key: &str, name: &str, value: &'a RawValue) {
        *self = match *self {
            Self::Nothing | Self::InAnotherCase if name == key => Self::Once(value),
            Self::Once(_) if name == key => Self::Repeated,
            Self::Nothing if name.eq_ignore_ascii_case(key) => Self::InAnotherCase,
            unchanged => unchanged,
        };
    }

    fn value(self, key: &'static str) -> Result<Option<&'a RawValue>, RowError> {
        match self {
            Self::Nothing => Ok(None),
            Self::Once(value) => Ok(Some(value)),
            Self::InAnotherCase => Err(RowError::LetterCase(key)),
            Self::Repeated => Err(RowError::Repeated(key)),
        }
    }
}

impl<'a> Row<'a> {
    pub(crate) fn parse(line: &'a str) -> Result<Self, RowError> {
        if line.contains('\0') {
            return Err(RowError::Nul);
        }
        if !line.trim_start().starts_with('{') {
            return Err(RowError::NotAnObject);
        }
        let mut row = Self::default();
        let parsed = for_each_member(line, |key, value| {
            let Some(name) = name(key) else { return };
            row.html.note("html", &name, value);
            row.base.note("base", &name, value);
            if name.eq_ignore_ascii_case("id") {
                row.id.get_or_insert(value);
            }
        });
        match parsed {
            Ok(()) => Ok(row),
            Err(_) if line.trim_end().contains('\r') => Err(RowError::BareCr),
            Err(error) => Err(RowError::Syntax(error)),
        }
    }

    pub(crate) fn html(&self) -> Result<String, RowError> {
        let value = self.html.value("html")?;
        string("html", value.ok_or(RowError::Missing("html"))?)
    }

    /// The row's own base URL. `null` and `""`, which is how databases say none, give `None`.
    pub(crate) fn base(&self) -> Result<Option<String>, RowError> {
        (self.base.value("base")?)
            .filter(|value| !matches!(value.get(), "null" | "\"\""))
            .map(|value| string("base", value))
            .transpose()
    }

    /// The row's `id`, in any letter case, as it was spelled.
    pub(crate) fn id(&self) -> Option<&'a RawValue> {
        self.id
    }
}

/// A line of output: a row with `html` in its old place and `added` last. No earlier value of any of
/// those keys survives.
#[derive(Debug)]
pub(crate) struct OutputRow {
    /// A line that [`Row::parse`] accepts.
    pub(crate) line: String,
    pub(crate) html: Option<String>,
    pub(crate) added: Vec<(&'static str, Value)>,
}

impl OutputRow {
    pub(crate) fn write(&self, output: &mut impl io::Write) -> io::Result<()> {
        let html = serde_json::to_string(&self.html)?;
        let mut unwritten_html = Some(html.as_str());
        let (mut before, mut written) = ("{", Ok(()));
        let mut write = |key: &str, value: &str| {
            for part in [std::mem::replace(&mut before, ","), key, ":", value] {
                if written.is_ok() {
                    written = output.write_all(part.as_bytes());
                }
            }
        };
        for_each_member(&self.line, |key, value| match name(key).as_deref() {
            Some("html") => {
                if let Some(html) = unwritten_html.take() {
                    write("\"html\"", html);
                }
            }
            Some(name) if self.added.iter().any(|(added, _)| *added == name) => {}
            _ => write(key.get(), value.get()),
        })?;
        if let Some(html) = unwritten_html {
            write("\"html\"", html);
        }
        for (key, value) in &self.added {
            write(&format!("\"{key}\""), &value.to_string());
        }
        written?;
        output.write_all(b"}\n")
    }
}

/// A key with its escapes undone, since `"\u0068tml"` is `"html"` to whoever reads the row next.
/// `None` if it cannot be one of ours.
fn name(key: &RawValue) -> Option<Cow<'_, str>> {
    const OUR_KEYS_MAX_BYTES: usize = 128;
    let key = Some(key.get()).filter(|key| key.len() <= OUR_KEYS_MAX_BYTES)?;
    if key.contains('\\') {
        serde_json::from_str(key).map(Cow::Owned).ok()
    } else {
        Some(key.trim_matches('"').into())
    }
}

fn string(key: &'static str, value: &RawValue) -> Result<String, RowError> {
    if !value.get().starts_with('"') {
        return Err(RowError::NotAString(key));
    }
    // The rest of the string's syntax was checked when the row was parsed.
    serde_json::from_str(value.get()).map_err(|_| RowError::LoneSurrogate(key))
}

/// Calls `visit` with the key and the value of each member of the object that `line` holds.
fn for_each_member<'a>(
    line: &'a str,
    visit: impl FnMut(&'a RawValue, &'a RawValue),
) -> serde_json::Result<()> {
    let mut deserializer = serde_json::Deserializer::from_str(line);
    deserializer.deserialize_map(MemberVisitor(visit))?;
    deserializer.end()
}

struct MemberVisitor<F>(F);

impl<'de, F: FnMut(&'de RawValue, &'de RawValue)> Visitor<'de> for MemberVisitor<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0(key, value);
        }
        Ok(())
    }
}
