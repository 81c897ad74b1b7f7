//! One line of a JSONL file: a JSON object whose members are kept as they were spelled.
//!
//! Only the keys of [`Row`] are ever decoded, so no number is rounded and no string is respelled.
//! Nothing is kept for the other members, of which a line can hold millions: writing reads them again.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{fmt, io};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use fumehood_core::{Context, ContextError};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

const RAW_MESSAGE: &str = "raw_message";
const RAW_MESSAGE_BASE64: &str = "raw_message_base64";
/// As many as a message may have parts.
const ATTACHMENTS_MAX: usize = fumehood_mail::limits::PARTS_MAX;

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
    #[error("\"{0}\" cannot be used: {1}")]
    Setting(&'static str, ContextError),
    #[error("\"remote_content\" must be true or false")]
    NotABoolean,
    #[error("\"remote_content\": false needs --policy mail: this policy blocks no images")]
    CannotBlock,
    #[error("\"attachments\" must give each content id a URL, as in {{\"logo\": \"/files/1\"}}")]
    AttachmentNotAUrl,
    #[error("\"attachments\" has more than the limit of {ATTACHMENTS_MAX} members")]
    TooManyAttachments,
    #[error("\"{RAW_MESSAGE_BASE64}\" is not Base64")]
    NotBase64,
    #[error("both \"{RAW_MESSAGE}\" and \"{RAW_MESSAGE_BASE64}\"; give one")]
    TwoMessages,
}

/// `serde_json` sees one line at a time, so its own position always says line 1.
pub(crate) fn without_position(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&position, "")
}

#[derive(Debug, Default)]
pub(crate) struct Row<'a> {
    html: Found<'a>,
    raw_message: Found<'a>,
    raw_message_base64: Found<'a>,
    base: Found<'a>,
    id_prefix: Found<'a>,
    attachments: Found<'a>,
    remote_content: Found<'a>,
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

    /// `null` and `""` are how databases say none, and count as no key.
    fn is_unset(self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Once(value) => matches!(value.get(), "null" | "\"\""),
            Self::InAnotherCase | Self::Repeated => false,
        }
    }

    fn text(self, key: &'static str) -> Result<Option<String>, RowError> {
        let value = self.value(key)?.filter(|_| !self.is_unset());
        value.map(|value| string(key, value)).transpose()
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
            row.raw_message.note(RAW_MESSAGE, &name, value);
            (row.raw_message_base64).note(RAW_MESSAGE_BASE64, &name, value);
            row.base.note("base", &name, value);
            row.id_prefix.note("id_prefix", &name, value);
            row.remote_content.note("remote_content", &name, value);
            // A list or a count is the row's own data. PHP also writes an empty map as a list.
            if value.get().starts_with('{') {
                row.attachments.note("attachments", &name, value);
            }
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

    /// An export may have the message beside its `html`, and then that is what is cleaned.
    pub(crate) fn is_message(&self) -> bool {
        self.html.is_unset() && !(self.raw_message.is_unset() && self.raw_message_base64.is_unset())
    }

    pub(crate) fn message(&self) -> Result<Vec<u8>, RowError> {
        let text = self.raw_message.text(RAW_MESSAGE)?;
        match (text, self.raw_message_base64.text(RAW_MESSAGE_BASE64)?) {
            // The mark says that the parts are decoded already, whatever charsets they name.
            (Some(text), None) => Ok(["\u{feff}", text.trim_start_matches('\u{feff}')]
                .concat()
                .into()),
            (None, Some(encoded)) => decode_base64(encoded.into()),
            (Some(_), Some(_)) => Err(RowError::TwoMessages),
            (None, None) => Err(RowError::Missing(RAW_MESSAGE)),
        }
    }

    /// `context` with the row's own settings in place of the options'.
    pub(crate) fn context(
        &self,
        mut context: Context,
        can_block: bool,
    ) -> Result<Context, RowError> {
        let unusable = |key| move |error| RowError::Setting(key, error);
        if let Some(base) = self.base.text("base")? {
            context = context.with_base(&base).map_err(unusable("base"))?;
        }
        if let Some(prefix) = self.id_prefix.text("id_prefix")? {
            context = (context.with_id_prefix(&prefix)).map_err(unusable("id_prefix"))?;
        }
        for (id, url) in self.attachments()? {
            context = (context.with_attachment(&id, &url)).map_err(unusable("attachments"))?;
        }
        // SQLite and MySQL export a boolean as a number.
        match (self.remote_content.value("remote_content")?).map(RawValue::get) {
            None | Some("null") => Ok(context),
            Some("true" | "1") => Ok(context.with_remote_content(true)),
            Some("false" | "0") if can_block => Ok(context.with_remote_content(false)),
            Some("false" | "0") => Err(RowError::CannotBlock),
            Some(_) => Err(RowError::NotABoolean),
        }
    }

    /// URLs by content id.
    fn attachments(&self) -> Result<BTreeMap<String, String>, RowError> {
        let object = self.attachments.value("attachments")?;
        let (object, mut members) = (object.map_or("{}", RawValue::get), 0);
        for_each_member(object, |_, _| members += 1).map_err(RowError::Syntax)?;
        if members > ATTACHMENTS_MAX {
            return Err(RowError::TooManyAttachments);
        }
        serde_json::from_str(object).map_err(|_| RowError::AttachmentNotAUrl)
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
    /// Whether `html` also stands in for the row's raw message, which is then left out.
    pub(crate) is_message: bool,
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
            Some(RAW_MESSAGE | RAW_MESSAGE_BASE64) if self.is_message => {}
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

/// Ruby breaks its Base64 into lines, and Gmail's API uses the alphabet for URLs.
fn decode_base64(mut encoded: Vec<u8>) -> Result<Vec<u8>, RowError> {
    encoded.retain_mut(|byte| {
        match byte {
            b'-' => *byte = b'+',
            b'_' => *byte = b'/',
            _ => {}
        }
        !byte.is_ascii_whitespace()
    });
    while encoded.pop_if(|byte| *byte == b'=').is_some() {}
    (BASE64_STANDARD_NO_PAD.decode(encoded)).map_err(|_| RowError::NotBase64)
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
