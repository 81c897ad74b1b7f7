//! Bleach's `linkify`. It copies the source, and writes anew only links and the text around new ones.

use std::collections::HashSet;
use std::ops::Range;

use fumehood_core::Budget;
use fumehood_core::unchecked::{Piece, as_typed, decode_text, pieces};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::AddressFinder;
use crate::argument::{Argument, Text, named};
use crate::budget::refused;

const ENCODED_IN_MAILBOX: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'/')
    .remove(b'@')
    .remove(b'_')
    .remove(b'~');

type Attributes = Vec<(String, String)>;

/// It holds no Python object, so that it needs no help from the garbage collector.
#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct BleachLinker {
    /// `None` for markup that has been cleaned, all of whose tags stay.
    recognized: Option<HashSet<String>>,
}

#[pymethods]
impl BleachLinker {
    #[new]
    fn new(recognized: Option<Vec<String>>) -> Self {
        Self {
            recognized: recognized.map(HashSet::from_iter),
        }
    }

    fn linkify<'py>(
        &self,
        text: Argument<Text>,
        callbacks: Vec<Bound<'py, PyAny>>,
        skipped: Vec<String>,
        urls: Bound<'py, PyAny>,
        mailboxes: Option<Bound<'py, PyAny>>,
    ) -> PyResult<String> {
        let (text, py) = (text.named("text")?, urls.py());
        let typed = (self.recognized.as_ref())
            .map(|tags| as_typed(&text, &Budget::UNLIMITED, |name| tags.contains(name)));
        let typed = typed.transpose().map_err(|refusal| refused(py, refusal))?;
        let source = typed.as_deref().unwrap_or(&text);
        let out = String::with_capacity(source.len() + source.len() / 4);
        let (mut pass, mut status) = (
            Pass {
                callbacks,
                skipped,
                urls,
                mailboxes,
                out,
                link: None,
                open_skipped: 0,
            },
            Ok(()),
        );
        let read = pieces(source, &Budget::UNLIMITED, |piece, source| {
            status = pass.take(piece, source);
            status.is_ok()
        });
        read.map_err(|refusal| refused(py, refusal))?;
        status.and_then(|()| pass.end_link()).map(|()| pass.out)
    }
}

struct Pass<'py> {
    callbacks: Vec<Bound<'py, PyAny>>,
    skipped: Vec<String>,
    urls: Bound<'py, PyAny>,
    mailboxes: Option<Bound<'py, PyAny>>,
    out: String,
    link: Option<OpenLink>,
    open_skipped: usize,
}

/// One that the source has. Its start tag is written once its text is known.
struct OpenLink {
    attributes: Attributes,
    content_start: usize,
    text: String,
}

impl Pass<'_> {
    fn take(&mut self, piece: Piece<'_>, source: &str) -> PyResult<()> {
        let is_skipped =
            |name: &str| usize::from(self.skipped.iter().any(|skipped| skipped == name));
        match (piece, &mut self.link) {
            (Piece::Start(name, attributes), _) if name == "a" => {
                self.end_link()?;
                let attributes = attributes
                    .into_iter()
                    .map(|(name, value)| (name.into_owned(), value.into_owned()));
                self.link = Some(OpenLink {
                    attributes: attributes.collect(),
                    content_start: self.out.len(),
                    text: String::new(),
                });
                return Ok(());
            }
            (Piece::End(name), _) if name == "a" => return self.end_link(),
            (Piece::Start(name, _), _) => self.open_skipped += is_skipped(&name),
            (Piece::End(name), _) => {
                self.open_skipped = self.open_skipped.saturating_sub(is_skipped(&name));
            }
            (Piece::Text, Some(link)) => link.text.push_str(&decode_text(source)),
            (Piece::Text, None) if self.open_skipped == 0 => {
                if self.add_links(&decode_text(source))? {
                    return Ok(());
                }
            }
            (Piece::Text | Piece::Other, _) => {}
        }
        self.out.push_str(source);
        Ok(())
    }

    fn end_link(&mut self) -> PyResult<()> {
        let Some(link) = self.link.take() else {
            return Ok(());
        };
        let content = self.out.split_off(link.content_start);
        match self.ask(link.attributes, &link.text, false)? {
            Some((attributes, text)) => {
                self.write_link(&attributes, &text, (text == link.text).then_some(&content));
            }
            None => self.out.push_str(&content),
        }
        Ok(())
    }

    /// Writes `text` with its links, unless it has none.
    fn add_links(&mut self, text: &str) -> PyResult<bool> {
        let (mut links, mut read) = (Vec::new(), 0);
        let mailboxes = self
            .mailboxes
            .as_ref()
            .map(|finder| find(finder, text))
            .transpose()?;
        for mailbox in mailboxes
            .into_iter()
            .flatten()
            .chain(std::iter::once(text.len()..text.len()))
        {
            for url in find(&self.urls, &text[read..mailbox.start])? {
                let place = without_punctuation(text, read + url.start..read + url.end);
                let after_word = text[place.clone()]
                    .trim_start_matches(|next: char| next.is_alphanumeric() || "-_".contains(next));
                let scheme = if after_word.starts_with(':') {
                    ""
                } else {
                    "http://"
                };
                links.push(([scheme, &text[place.clone()]].concat(), place));
            }
            read = mailbox.end;
            if let Some((name, host)) = text[mailbox.clone()].rsplit_once('@') {
                links.push((
                    format!(
                        "mailto:{}@{host}",
                        utf8_percent_encode(name, ENCODED_IN_MAILBOX)
                    ),
                    mailbox,
                ));
            }
        }
        let mut written = None;
        for (href, place) in links {
            if let Some((attributes, shown)) =
                self.ask(vec![("href".into(), href)], &text[place.clone()], true)?
            {
                escape(
                    &text[written.unwrap_or(0)..place.start],
                    false,
                    &mut self.out,
                );
                self.write_link(&attributes, &shown, None);
                written = Some(place.end);
            }
        }
        Ok(written
            .map(|end| escape(&text[end..], false, &mut self.out))
            .is_some())
    }

    /// What the callbacks make of a link's attributes and its text. `None` if one of them drops it.
    fn ask(
        &self,
        attributes: Attributes,
        text: &str,
        is_new: bool,
    ) -> PyResult<Option<(Attributes, String)>> {
        let py = self.urls.py();
        let link = PyDict::new(py);
        for (name, value) in attributes {
            link.set_item((py.None(), name), value)?;
        }
        link.set_item(intern!(py, "_text"), text)?;
        let mut link = link.into_any();
        for callback in &self.callbacks {
            link = callback.call1((link, is_new))?;
            if link.is_none() {
                return Ok(None);
            }
        }
        let link = link
            .cast_into::<PyDict>()
            .map_err(|_| PyTypeError::new_err("callbacks must return a dict or None"))?;
        let (mut attributes, mut text) = (Vec::new(), String::new());
        for (key, value) in link {
            if key.is_instance_of::<PyString>() && key.eq(intern!(py, "_text"))? {
                text.push_str(&value.str()?.extract::<Text>()?);
            } else {
                let read = || {
                    Ok((
                        key.extract::<(Bound<'_, PyAny>, String)>()?.1,
                        value.extract::<Text>()?.to_owned(),
                    ))
                };
                attributes.push(read().map_err(|error| {
                    named(
                        "callbacks must key an attribute as (None, name), and give it a str",
                        error,
                    )
                })?);
            }
        }
        Ok(Some((attributes, text)))
    }

    fn write_link(&mut self, attributes: &Attributes, text: &str, content: Option<&str>) {
        self.out.push_str("<a");
        for (name, value) in attributes {
            self.out.extend([" ", name, "=\""]);
            escape(value, true, &mut self.out);
            self.out.push('"');
        }
        self.out.push('>');
        match content {
            Some(content) => self.out.push_str(content),
            None => escape(text, false, &mut self.out),
        }
        self.out.push_str("</a>");
    }
}

/// `finder` is one of ours, or a compiled pattern of the caller's.
fn find(finder: &Bound<'_, PyAny>, text: &str) -> PyResult<Vec<Range<usize>>> {
    if let Ok(finder) = finder.cast::<AddressFinder>() {
        return Ok(finder.get().find(text));
    }
    // Python counts characters.
    let places: Vec<_> = text
        .char_indices()
        .map(|(at, _)| at)
        .chain([text.len()])
        .collect();
    let mut found = Vec::<Range<usize>>::new();
    for each in finder.call_method1("finditer", (text,))?.try_iter()? {
        let (start, end): (usize, usize) = each?.call_method0("span")?.extract()?;
        let place = places
            .get(start)
            .zip(places.get(end))
            .map(|(&start, &end)| start..end);
        found.extend(place.filter(|place| {
            !place.is_empty() && found.last().is_none_or(|last| last.end <= place.start)
        }));
    }
    Ok(found)
}

/// Each bracket that opens before a URL may close after it, and a sentence may end there.
fn without_punctuation(text: &str, place: Range<usize>) -> Range<usize> {
    let mut url = text[place.clone()].trim_start_matches('(');
    let start = place.end - url.len();
    for _ in place.start..start {
        url = url.strip_suffix(')').unwrap_or(url);
    }
    let marks: &[char] = if url.contains('(') {
        &[',', '.']
    } else {
        &[',', '.', ')']
    };
    start..start + url.trim_end_matches(marks).len()
}

pub(super) fn escape(text: &str, is_value: bool, out: &mut String) {
    for next in text.chars() {
        match next {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\u{a0}' => out.push_str("&nbsp;"),
            '"' if is_value => out.push_str("&quot;"),
            _ => out.push(next),
        }
    }
}
