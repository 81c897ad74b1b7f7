//! Refuses output that whatever carries it would read as more than text.

use crate::{Entry, Error, ErrorKind};

pub(super) fn check(entry: Entry, text: &str) -> Result<(), Error> {
    // RFC 9110, section 5.5, allows a tab.
    let breaks_line =
        |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}');
    let fault = match entry {
        _ if entry.max_line_bytes().is_some() && text.contains(breaks_line) => {
            "the output holds a line break or a control character, and must be one line"
        }
        Entry::Url if has_dot_segment(text) => "the path holds a `.` or `..` segment",
        Entry::Url if !is_absolute(text) => {
            "the URL must start with a scheme and a whole host, as in `https://example.org/`; a value \
             is percent-encoded, so one that holds those needs `|safe`"
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::UnsafeOutput, fault).in_entry(entry))
}

/// The standard's parser is not enough: it takes `hooks` for the host of `https:///hooks/x`.
fn is_absolute(text: &str) -> bool {
    let Ok(url) = url::Url::parse(text) else {
        return false;
    };
    let after_scheme = text.trim_start().get(url.scheme().len()..);
    let has_host = |host: &str| {
        !host
            .strip_suffix('.')
            .unwrap_or(host)
            .split('.')
            .any(str::is_empty)
    };
    (after_scheme.and_then(|rest| rest.strip_prefix("://")))
        .is_some_and(|rest| !rest.starts_with(['/', '\\', '\t']))
        && url.host_str().is_some_and(has_host)
}

/// No encoding keeps `..` in `/users/{{ id }}/posts` as text. This reads the URL as
/// [the standard's parser](https://url.spec.whatwg.org/#concept-basic-url-parser) does, which trims
/// spaces and controls, drops tabs, and takes `%2e` for a dot.
fn has_dot_segment(url: &str) -> bool {
    let url = url.trim_matches(|c| c <= ' ').replace('\t', "");
    let path = url.find(['?', '#']).map_or(&*url, |end| &url[..end]);
    let path = path.to_ascii_lowercase().replace("%2e", ".");
    // Against a base of the same scheme, `https:../x` is a relative path.
    let after_scheme = path
        .split_once(':')
        .filter(|(scheme, _)| !scheme.contains(['/', '\\']));
    after_scheme
        .map_or(&*path, |(_, rest)| rest)
        .split(['/', '\\'])
        .any(|segment| matches!(segment, "." | ".."))
}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
    use proptest::prelude::*;

    const PIECES: &[&str] = &[
        ".", ".", "%2e", "%2E", "/", "/", "\\", " ", "\t", "\u{1}", "?", "#", "a", "%", "2", "e",
        ":",
    ];

    proptest! {
        #![proptest_config(proptest_config(5000))]

        #[test]
        fn a_dot_segment_is_found_where_the_url_crate_resolves_one(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..7),
        ) {
            let url = format!("https://example.org/a/{}", pieces.concat());
            let path = |url: &str| url::Url::parse(url).unwrap().path().to_owned();
            // With other characters for its dots, the path loses nothing.
            let undotted = url.replace('.', "_").replace('2', "3");
            let resolved = path(&url).len() < path(&undotted).len();
            prop_assert_eq!(super::has_dot_segment(&url), resolved, "{:?}", url);
        }
    }
}
