//! Where the content of a raw-text element ends.

use memchr::{memchr_iter, memchr2_iter};

/// The offset of the first end tag named `name`.
///
/// <https://html.spec.whatwg.org/multipage/parsing.html#rawtext-state>
pub(super) fn end(source: &[u8], name: &str) -> Option<usize> {
    memchr_iter(b'<', source).find(|&at| starts_with_tag(&source[at..], "</", name))
}

/// Old pages wrap a script in `<!--` and `-->`. Between those it may write a script of its own, whose
/// end tag does not count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ScriptState {
    Data,
    Escaped,
    DoubleEscaped,
}

/// <https://html.spec.whatwg.org/multipage/parsing.html#script-data-state>
pub(super) fn script_end(source: &[u8]) -> Option<usize> {
    use ScriptState::{Data, DoubleEscaped, Escaped};
    // Until the first `<!--`, which few scripts have, a `>` means nothing.
    let matters = |rest: &[u8]| rest.starts_with(b"<!--") || starts_with_tag(rest, "</", "script");
    let first = memchr_iter(b'<', source).find(|&at| matters(&source[at..]))?;
    let mut state = Data;
    for at in memchr2_iter(b'<', b'>', &source[first..]).map(|at| first + at) {
        let (before, rest) = source.split_at(at);
        state = match state {
            _ if rest.starts_with(b">") && before.ends_with(b"--") => Data,
            Data if rest.starts_with(b"<!--") => Escaped,
            Data | Escaped if starts_with_tag(rest, "</", "script") => return Some(at),
            Escaped if starts_with_tag(rest, "<", "script") => DoubleEscaped,
            DoubleEscaped if starts_with_tag(rest, "</", "script") => Escaped,
            _ => state,
        };
    }
    None
}

/// Whether `source` starts with `opener` and the whole name: `</script>`, but not `</scripts>`.
#[inline]
fn starts_with_tag(source: &[u8], opener: &str, name: &str) -> bool {
    let parts = (source.strip_prefix(opener.as_bytes()))
        .and_then(|source| source.split_at_checked(name.len()));
    matches!(parts, Some((start, [next, ..]))
        if start.eq_ignore_ascii_case(name.as_bytes())
            && (matches!(next, b'>' | b'/') || next.is_ascii_whitespace()))
}
