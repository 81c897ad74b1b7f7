//! `urlize`, which links the words that Jinja2 takes for addresses.

use std::fmt::Write;

use minijinja::{State, Value};

use super::{
    html::{markup, to_html},
    unicode::{is_decimal, is_space, is_word},
};
use crate::child::{
    escape::html as escape,
    render::{Result, pay_for},
    value::{Args, collect},
};

pub(super) fn urlize(state: &mut State, args: &Args) -> Result<Value> {
    let names = [
        "value",
        "trim_url_limit",
        "nofollow",
        "target",
        "rel",
        "extra_schemes",
    ];
    let [value, limit, nofollow, target, rel, extra_schemes] = args.bind(names)?;
    let limit = (limit
        .optional()
        .integer()?
        .map_or(Ok(usize::MAX), usize::try_from))
    .map_err(|_| limit.must_be("at least 0"))?;
    let mut rel: Vec<_> = rel
        .optional()
        .string()?
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    rel.push("noopener");
    rel.extend(nofollow.flag(state, false)?.then_some("nofollow"));
    rel.sort_unstable();
    rel.dedup();
    let mut attributes = format!(" rel=\"{}\"", escape(rel.join(" ")));
    if let Some(target) = target
        .optional()
        .string()?
        .filter(|target| !target.is_empty())
    {
        write!(attributes, " target=\"{}\"", escape(target))?;
    }
    let schemes =
        (extra_schemes.optional().passed).map_or(Ok(Vec::new()), |all| collect(state, all))?;
    let is_scheme = |scheme: &&str| {
        (scheme.split_once(':')).is_some_and(|(name, rest)| {
            name.chars().count() > 1
                && name.chars().all(|c| is_word(c) || ".+-".contains(c))
                && ["", "/", "//"].contains(&rest)
        })
    };
    let schemes: Option<Vec<_>> = schemes
        .iter()
        .map(|scheme| scheme.as_str().filter(is_scheme))
        .collect();
    let schemes =
        schemes.ok_or_else(|| extra_schemes.must_be("a list such as ['tel:', 'ftp://']"))?;

    let mut html = String::new();
    for piece in to_html(state, value.required()?)?.split_inclusive(is_space) {
        pay_for(state, 1, attributes.len() + schemes.len())?;
        let (start, end) = without_punctuation(piece.trim_end_matches(is_space));
        let word = &piece[start..end];
        html += &piece[..start];
        if is_web_address(word) {
            let has_scheme = word.starts_with("https://") || word.starts_with("http://");
            let scheme = if has_scheme { "" } else { "https://" };
            let (shown, more) = match word.char_indices().nth(limit) {
                Some((cut, _)) => (&word[..cut], "..."),
                None => (word, ""),
            };
            write!(
                html,
                "<a href=\"{scheme}{word}\"{attributes}>{shown}{more}</a>"
            )?;
        } else if let Some(address) = mail_address(word) {
            write!(html, "<a href=\"mailto:{address}\">{address}</a>")?;
        } else if schemes
            .iter()
            .any(|scheme| word.len() > scheme.len() && word.starts_with(scheme))
        {
            write!(html, "<a href=\"{word}\"{attributes}>{word}</a>")?;
        } else {
            html += word;
        }
        html += &piece[end..];
    }
    Ok(markup(state, html))
}

/// Where an escaped word starts and ends, less the brackets around it and the stop after it.
fn without_punctuation(word: &str) -> (usize, usize) {
    let mut core = word;
    while let Some(rest) = ["(", "<", "&lt;"]
        .iter()
        .find_map(|mark| core.strip_prefix(mark))
    {
        core = rest;
    }
    let start = word.len() - core.len();
    while let Some(rest) = [")", ">", ".", ",", "&gt;"]
        .iter()
        .find_map(|mark| core.strip_suffix(mark))
    {
        core = rest;
    }
    let mut end = start + core.len();
    // A bracket that the address opens is its own to close: `…/wiki/Rust_(fungus)`.
    for (open, close) in [("(", ")"), ("<", ">"), ("&lt;", "&gt;")] {
        let count = |mark| word[start..end].matches(mark).count();
        if count(open) > count(close)
            && let Some((at, _)) = word[end..].match_indices(close).take(count(open)).last()
        {
            end += at + close.len();
        }
    }
    (start, end)
}

fn is_web_address(word: &str) -> bool {
    let word = word.to_lowercase();
    let after_scheme = word
        .strip_prefix("https://")
        .or_else(|| word.strip_prefix("http://"));
    let rest = after_scheme.unwrap_or(&word);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let is_number = |text: &str, max_digits| {
        (1..=max_digits).contains(&text.chars().count()) && text.chars().all(is_decimal)
    };
    let host = (authority.rsplit_once(':'))
        .filter(|(_, port)| is_number(port, 5))
        .map_or(authority, |(host, _)| host);

    // Jinja2 asks only for the look of an IP address.
    let is_v4 = host.split('.').count() == 4 && host.split('.').all(|part| is_number(part, 3));
    let is_v6 = (host.strip_prefix('[').and_then(|host| host.strip_suffix(']'))).is_some_and(|address| {
        let parts: Vec<_> = address.split(':').collect();
        let groups = |rest: &[&str]| rest.iter().map(|part| part.len().div_ceil(4).max(1)).sum::<usize>();
        address.chars().all(|c| c == ':' || c.is_ascii_hexdigit())
            && matches!(&parts[..], [a, b, rest @ ..] if a.len().max(b.len()) <= 4 && !rest.is_empty()
                && groups(rest) - usize::from(address.ends_with(':')) <= 6)
    });
    if is_v4 || is_v6 {
        return after_scheme.is_some();
    }
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| is_word(c) || "%-".contains(c));
    let (names, top) = host.rsplit_once('.').unwrap_or(("", host));
    let is_top = if after_scheme.is_some() || host.starts_with("www.") {
        (2..=63).contains(&top.len())
            && (top
                .strip_prefix("xn--")
                .is_some_and(|code| code.chars().count() > 1 && !code.contains('-'))
                || top.bytes().all(|b| b.is_ascii_lowercase()))
    } else {
        // With nothing else to go by, `notes.txt` must not pass.
        matches!(
            top,
            "com" | "net" | "int" | "edu" | "gov" | "org" | "info" | "mil"
        ) && names
            .split('.')
            .all(|name| (2..=63).contains(&name.chars().count()))
    };
    is_top && host.split('.').all(is_label)
}

fn mail_address(word: &str) -> Option<&str> {
    let is_bare = !word.contains(':') && !word.starts_with("www.") && !word.starts_with('@');
    let address = word.strip_prefix("mailto:").or(is_bare.then_some(word))?;
    let (user, domain) = address.rsplit_once('@')?;
    let (names, top) = domain.rsplit_once('.')?;
    let is_valid = !user.is_empty()
        && names.starts_with(is_word)
        && names.chars().all(|c| is_word(c) || ".-".contains(c))
        && !top.is_empty()
        && top.chars().all(is_word);
    is_valid.then_some(address)
}
