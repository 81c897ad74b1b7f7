//! Keeps a value from changing a host that a URL's author wrote out. Percent-encoding does not:
//! `.other.test` needs none, and turns `https://app.test{{ v }}/` into another site.
//!
//! Whatever puts text together records which bytes came from values. Text that is put together on
//! the way, as by `~` or a macro, may pass through any filter before it is printed, and may be no
//! host at all. So a host that is changed there is only noted, and fails if the URL ends up with it.

use std::{collections::BTreeSet, mem, ops::Range};

use minijinja::{
    State, Value,
    machinery::ast::{BinOpKind, Expr},
};
use percent_encoding::percent_decode_str;

use super::render::Render;
use crate::Escape;

const ENDS_AUTHORITY: [char; 4] = ['/', '\\', '?', '#'];

/// What most countries' registries put before their code, as in `co.uk`.
const SECOND_LEVELS: [&str; 10] = [
    "ac", "co", "com", "edu", "go", "gov", "ne", "net", "or", "org",
];

/// What a render has put together so far.
#[derive(Default)]
pub(super) struct Notes {
    changed_hosts: BTreeSet<String>,
    /// The length of the latest text, and its values.
    latest: (usize, Values),
}

/// Who wrote a piece of text.
#[derive(Default)]
pub(super) enum Origin {
    #[default]
    Value,
    Author,
    /// Both, in a text of this length.
    Joined(usize, Values),
}

impl Origin {
    /// Of the `value` that `expr` has just given.
    pub(super) fn of(state: &State, expr: &Expr<'_>, value: &Value) -> Self {
        match expr {
            _ if value.as_str().is_none() || !is_for_url(state) => Self::Value,
            _ if is_written_out(expr) => Self::Author,
            Expr::Filter(filter) if filter.name == "safe" => {
                (filter.expr.as_ref()).map_or(Self::Value, |input| Self::of(state, input, value))
            }
            Expr::BinOp(op) if matches!(op.op, BinOpKind::Concat | BinOpKind::Add) => {
                let (len, values) = mem::take(&mut Render::of(state).hosts.borrow_mut().latest);
                Self::Joined(len, values)
            }
            _ => Self::Value,
        }
    }
}

fn is_written_out(expr: &Expr<'_>) -> bool {
    match expr {
        Expr::Const(_) => true,
        Expr::IfExpr(choice) => {
            is_written_out(&choice.true_expr) && choice.false_expr.iter().all(is_written_out)
        }
        _ => false,
    }
}

fn is_for_url(state: &State) -> bool {
    Render::of(state).default_escape == Escape::Url
}

/// The bytes of a text that came from values, in order. Only a URL's template has any.
#[derive(Default)]
pub(super) struct Values(Vec<Range<usize>>);

impl Values {
    pub(super) fn add(&mut self, state: &State, at: usize, piece: &str, origin: Origin) {
        match origin {
            Origin::Joined(len, Self(within)) if len == piece.len() => {
                let moved = |value: Range<usize>| at + value.start..at + value.end;
                self.0.extend(within.into_iter().map(moved));
            }
            Origin::Value | Origin::Joined(..) if !piece.is_empty() && is_for_url(state) => {
                self.0.push(at..at + piece.len());
            }
            _ => {}
        }
    }

    /// For a `text` that may become a URL, or its host.
    pub(super) fn note(self, state: &State, text: &str) {
        if !is_for_url(state) {
            return;
        }
        let notes = &mut *Render::of(state).hosts.borrow_mut();
        for authority in Authority::of(text)
            .into_iter()
            .chain([Authority::at(text, 0)])
        {
            if authority.is_changed_by(&self.0) {
                notes.changed_hosts.insert(authority.name());
            }
        }
        notes.latest = (text.len(), self);
    }

    /// For the finished `url`.
    pub(super) fn change_host(&self, state: &State, url: &str) -> bool {
        let Some(authority) = self.0.first().and_then(|_| Authority::of(url)) else {
            return false;
        };
        let name = authority.name();
        let is_noted = |noted: &String| {
            (name.strip_suffix(noted))
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '@']))
        };
        authority.is_changed_by(&self.0)
            || (self.0.iter().any(|value| authority.is_in_host(value))
                && Render::of(state)
                    .hosts
                    .borrow()
                    .changed_hosts
                    .iter()
                    .any(is_noted))
    }
}

/// `user@host:port`
struct Authority<'a> {
    url: &'a str,
    whole: Range<usize>,
    host: Range<usize>,
}

impl<'a> Authority<'a> {
    fn of(url: &'a str) -> Option<Self> {
        url.find("//").map(|slashes| Self::at(url, slashes + 2))
    }

    fn at(url: &'a str, start: usize) -> Self {
        let end = url[start..]
            .find(ENDS_AUTHORITY)
            .map_or(url.len(), |at| start + at);
        let host_start = url[start..end]
            .rfind('@')
            .map_or(start, |at| start + at + 1);
        let host_end = url[host_start..end]
            .find(':')
            .map_or(end, |at| host_start + at);
        Self {
            url,
            whole: start..end,
            host: host_start..host_end,
        }
    }

    /// The user and host, in a form that encoding, trimming and a change of case leave alone.
    fn name(&self) -> String {
        let name =
            percent_decode_str(&self.url[self.whole.start..self.host.end]).decode_utf8_lossy();
        name.replace(char::is_whitespace, "")
            .trim_matches('.')
            .to_lowercase()
    }

    fn is_in_host(&self, value: &Range<usize>) -> bool {
        value.start < self.host.end && value.end > self.host.start
    }

    fn is_changed_by(&self, values: &[Range<usize>]) -> bool {
        let domain = self.host.start + domain_start(self.url[self.host.clone()].trim_end());
        values.iter().enumerate().any(|(index, value)| {
            // `app.test` and `@other.test`: what was the host becomes a user's name.
            (value.start > self.whole.start
                && value.start < self.host.start
                && value.end >= self.host.start)
                || (self.is_in_host(value) && value.end > domain && !self.is_whole_labels(value))
                || (value.contains(&self.whole.end) && self.is_cut_short(values, index))
        })
    }

    /// Whether the author has left `value` a place of its own in the domain.
    fn is_whole_labels(&self, value: &Range<usize>) -> bool {
        let Self { url, host, .. } = self;
        let before = url[host.start..value.start.max(host.start)].trim();
        let after = url[value.end.min(host.end)..host.end].trim();
        let starts = match before.matches('.').count() {
            0 => before.is_empty() || before.ends_with('-'),
            // `10.0.0.` and `1.other.test`
            2.. if is_numeric(before) => {
                before.ends_with('.') && is_numeric(url[host.clone()].trim())
            }
            _ => before.ends_with('.'),
        };
        starts && (after.is_empty() || after.starts_with('.'))
    }

    /// Whether the value at `index`, which ends the authority, has pushed a host that the author
    /// wrote after it into the path: `other.test/` and `.app.test`. A file's `.json` may follow a path.
    fn is_cut_short(&self, values: &[Range<usize>], index: usize) -> bool {
        let starts = (values[index + 1..].iter().map(|next| next.start)).chain([self.url.len()]);
        let gaps = values[index..].iter().zip(starts);
        let own: String = gaps
            .map(|(value, next)| &self.url[value.end..next])
            .collect();
        let rest = own.split(ENDS_AUTHORITY).next().unwrap_or_default();
        let (start, dots) = (values[index].start, rest.matches('.').count());
        if start < self.whole.start {
            return own.starts_with("://")
                || rest.starts_with('@')
                || (rest.starts_with(['.', '-']) && dots > 1);
        }
        let is_written_out = self.url[self.host.clone()].contains('.')
            && !values.iter().any(|value| self.is_in_host(value));
        rest.contains('@') || (!is_written_out && dots > usize::from(start == self.whole.end))
    }
}

fn is_numeric(host: &str) -> bool {
    host.bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// Where the part of `host` starts that says whose it is.
fn domain_start(host: &str) -> usize {
    let host = host.trim_end_matches('.').to_ascii_lowercase();
    let mut last = host.rsplit('.');
    let labels = match (last.next(), last.next()) {
        _ if is_numeric(&host) => return 0,
        (Some(country), Some(level)) if country.len() == 2 && SECOND_LEVELS.contains(&level) => 3,
        _ => 2,
    };
    host.rmatch_indices('.')
        .nth(labels - 1)
        .map_or(0, |(at, _)| at + 1)
}
