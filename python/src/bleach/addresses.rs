//! Finds the addresses that Bleach's patterns do, in time that is linear in the text.

use std::collections::HashSet;
use std::ops::Range;

use pyo3::prelude::*;

/// The longest top-level domain or scheme that is looked up, and the longest name in quotes.
const WORD_BYTES_MAX: usize = 64;

/// Finds addresses under some top-level domains. It takes the place of a pattern of Bleach's.
#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct AddressFinder {
    endings: HashSet<String>,
    /// It has none if it finds mail addresses.
    schemes: Option<HashSet<String>>,
}

#[pymethods]
impl AddressFinder {
    #[new]
    fn new(endings: Vec<String>, schemes: Option<Vec<String>>) -> Self {
        let set = |words: Vec<String>| words.into_iter().map(|word| word.to_lowercase()).collect();
        Self {
            endings: set(endings),
            schemes: schemes.map(set),
        }
    }
}

impl AddressFinder {
    /// A web address comes with the brackets that open before it.
    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let (mut found, mut read) = (Vec::<Range<usize>>::new(), 0);
        while let Some(dot) = memchr::memchr(b'.', &text.as_bytes()[read..]).map(|dot| read + dot) {
            let start = read + text[read..dot].trim_end_matches(is_in_label).len();
            // The end of the host, if the labels that follow have one.
            let (mut end, mut rest) = (None, &text[dot..]);
            while let Some(label) = rest
                .strip_prefix('.')
                .filter(|label| start < dot && label.starts_with(is_in_label))
            {
                let after_word = label.trim_start_matches(is_in_word);
                if !goes_on(after_word)
                    && has(&self.endings, &label[..label.len() - after_word.len()])
                {
                    end = Some(text.len() - after_word.len());
                }
                rest = after_word.trim_start_matches(is_in_label);
            }
            read = (text.len() - rest.len()).max(dot + 1);
            let free = found.last().map_or(0, |last| last.end);
            let address = end.and_then(|end| match &self.schemes {
                Some(schemes) => Some(
                    free + url_start(&text[free..], start - free, schemes)?..url_end(text, end),
                ),
                None => Some(free + mailbox_start(text[free..start].strip_suffix('@')?)?..end),
            });
            read = read.max(address.as_ref().map_or(0, |address| address.end));
            found.extend(address);
        }
        found
    }
}

fn url_start(text: &str, host: usize, schemes: &HashSet<String>) -> Option<usize> {
    let with_scheme = |before: &str| {
        let slashes = before
            .bytes()
            .rev()
            .take(3)
            .take_while(|&byte| byte == b'/')
            .count();
        let scheme = before[..before.len() - slashes].strip_suffix(':')?;
        let before = scheme.trim_end_matches(is_in_word);
        (has(schemes, &scheme[before.len()..]) && !before.ends_with(['.', '@']))
            .then_some(before.len())
    };
    let before = &text[..host];
    let start = match before
        .strip_suffix('@')
        .map(|user| user.trim_end_matches(is_in_word))
    {
        Some(rest) => with_scheme(rest)
            .or_else(|| with_scheme(rest.strip_suffix(':')?.trim_end_matches(is_in_word)))?,
        None if before.ends_with('.') => return None,
        None => {
            with_scheme(before).unwrap_or(text.len() - text[host..].trim_start_matches('-').len())
        }
    };
    Some(text[..start].trim_end_matches('(').len())
}

fn url_end(text: &str, host_end: usize) -> usize {
    let mut rest = &text[host_end..];
    let after_port = rest
        .strip_prefix(':')
        .map(|port| port.trim_start_matches(|next: char| next.is_ascii_digit()));
    if let Some(after) = after_port.filter(|after| {
        after.len() + 1 < rest.len() && !after.starts_with(is_in_word) && !goes_on(after)
    }) {
        rest = after;
    }
    if rest.starts_with(['/', '?']) {
        rest = rest.trim_start_matches(|next: char| {
            !next.is_whitespace() && !"\"<>\\^`{|}".contains(next)
        });
    }
    text.len() - rest.len()
}

/// Where the name starts that `before` ends with.
fn mailbox_start(before: &str) -> Option<usize> {
    if let Some(quoted) = before.strip_suffix('"') {
        let start = quoted
            .bytes()
            .rev()
            .take(WORD_BYTES_MAX)
            .position(|byte| b"\"\n ".contains(&byte))?;
        let (line, name) = quoted.split_at(quoted.len() - start - 1);
        return (name.starts_with('"') && (line.is_empty() || line.ends_with('\n')))
            .then_some(line.len());
    }
    let rest = before.trim_end_matches(|last: char| {
        last.is_ascii_alphanumeric() || "!#$%&'*+-./=?^_`{|}~".contains(last)
    });
    let name = before[rest.len()..]
        .rsplit("..")
        .next()?
        .trim_start_matches('.');
    // After `//` it is the user of a web address.
    (!name.is_empty() && !name.ends_with('.') && !name.contains("//"))
        .then_some(before.len() - name.len())
}

fn has(words: &HashSet<String>, word: &str) -> bool {
    word.len() <= WORD_BYTES_MAX && words.contains(&word.to_lowercase())
}

fn goes_on(after: &str) -> bool {
    after
        .strip_prefix('.')
        .is_some_and(|next| next.starts_with(is_in_word))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_in_label(character: char) -> bool {
    is_in_word(character) || character == '-'
}
