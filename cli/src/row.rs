//! One line of a JSONL file: a JSON object whose members are kept as they were spelled.
//!
//! Only `html` and `base` are ever decoded, so no number is rounded and no string is respelled.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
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
    members: Vec<Member<'a>>,
}

#[derive(Debug)]
struct Member<'a> {
    key: &'a RawValue,
    value: &'a RawValue,
}

impl Member<'_> {
    /// The key with its escapes undone, since `"\u0068tml"` is `"html"` to whoever reads the row next.
    fn name(&self) -> Option<String> {
        serde_json::from_str(self.key.get()).ok()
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
        serde_json::from_str(line).map_err(|error| {
            if line.trim_end().contains('\r') {
                RowError::BareCr
            } else {
                RowError::Syntax(error)
            }
        })
    }

    pub(crate) fn html(&self) -> Result<String, RowError> {
        let value = self.value("html")?.ok_or(RowError::Missing("html"))?;
        string("html", value)
    }

    /// The row's own base URL. `null` and `""`, which is how databases say none, give `None`.
    pub(crate) fn base(&self) -> Result<Option<String>, RowError> {
        self.value("base")?
            .filter(|value| !matches!(value.get(), "null" | "\"\""))
            .map(|value| string("base", value))
            .transpose()
    }

    /// The row's `id`, in any letter case, as it was spelled.
    pub(crate) fn id(&self) -> Option<&'a RawValue> {
        let is_id = |name: String| name.eq_ignore_ascii_case("id");
        let mut members = self.members.iter();
        Some(
            members
                .find(|member| member.name().is_some_and(is_id))?
                .value,
        )
    }

    fn value(&self, key: &'static str) -> Result<Option<&'a RawValue>, RowError> {
        let mut found = None;
        let mut in_another_case = false;
        for member in &self.members {
            let Some(name) = member.name() else { continue };
            if name == key && found.replace(member.value).is_some() {
                return Err(RowError::Repeated(key));
            }
            in_another_case |= name.eq_ignore_ascii_case(key);
        }
        match found {
            None if in_another_case => Err(RowError::LetterCase(key)),
            found => Ok(found),
        }
    }

    /// The row as a line of output: `html` in its old place, and `outcome` last.
    /// No earlier value of either key survives.
    pub(crate) fn to_line(&self, html: Option<&str>, outcome: &str) -> String {
        let html = serde_json::to_string(&html).expect("a string can be serialized");
        let mut html = Some(html);
        let mut line = String::from("{");
        let mut push = |key: &str, value: &str| line.extend([key, ":", value, ","]);
        for member in &self.members {
            match member.name().as_deref() {
                Some("html") => {
                    if let Some(html) = html.take() {
                        push("\"html\"", &html);
                    }
                }
                Some("outcome") => {}
                _ => push(member.key.get(), member.value.get()),
            }
        }
        if let Some(html) = html {
            push("\"html\"", &html);
        }
        line.extend(["\"outcome\":\"", outcome, "\"}\n"]);
        line
    }
}

fn string(key: &'static str, value: &RawValue) -> Result<String, RowError> {
    if !value.get().starts_with('"') {
        return Err(RowError::NotAString(key));
    }
    // The rest of the string's syntax was checked when the row was parsed.
    serde_json::from_str(value.get()).map_err(|_| RowError::LoneSurrogate(key))
}

impl<'de> Deserialize<'de> for Row<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RowVisitor)
    }
}

struct RowVisitor;

impl<'de> Visitor<'de> for RowVisitor {
    type Value = Row<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Row<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            members.push(Member { key, value });
        }
        Ok(Row { members })
    }
}
