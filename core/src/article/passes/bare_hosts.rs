//! Finds the hosts in text that have no scheme before them: bare domains, and those of mail addresses.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;

/// Countries' endings, without those that end the names of files more often, such as `md`, `py` and `sh`.
const COUNTRIES: &str = "ad ae af ag ai al ao ar at au aw az ba bb bd be bf bg bh bi bj bm bn bo br bs \
    bt bw by bz ca cd cf cg ch ci ck cl cm cn co cr cu cv cx cy cz de dj dk dm do dz ec ee eg es et eu fi \
    fj fm fo fr ga gd ge gg gh gi gl gm gr gt gy hk hn hr ht hu ie il im io iq ir is it je jm jo jp ke kg \
    kh kr kw ky kz la lb lc li lk lt lu lv ly ma mc me mg mn mt mu mv mw mx my mz na nc ng ni nl no np nu \
    nz om pa pe pg ph pk pr pt pw qa re ro ru rw sa sc sd se sg si sk sm sn sr st su sv sy th tj tm tn to \
    tr tt tv tw tz ua ug uk us uy uz va vc ve vg vn ws ye za zm zw";
const OTHER_ENDINGS: &str = "com org net edu gov mil int info biz app blog cloud dev eco email live news \
    online shop site social store tech wiki xyz";
static ENDINGS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    COUNTRIES
        .split(' ')
        .chain(OTHER_ENDINGS.split(' '))
        .collect()
});
const HOST_BYTES_MAX: usize = 253;

/// A host in escaped text.
pub(super) enum Host {
    /// The start of a web address.
    Domain(Range<usize>),
    /// A whole mail address.
    Mailbox(Range<usize>),
}

/// The first in `text`. Its time is linear in what it passes over.
pub(super) fn next(text: &str) -> Option<Host> {
    let (bytes, mut read) = (text.as_bytes(), 0);
    let is_in_host = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-.".contains(byte);
    let is_in_name = |byte: &&u8| is_in_host(byte) || b"%+_".contains(byte);
    loop {
        let dot = read + memchr::memchr(b'.', &bytes[read..])?;
        let start = dot - bytes[read..dot].iter().rev().take_while(is_in_host).count();
        read = dot + bytes[dot..].iter().take_while(is_in_host).count();
        let host = text[start..read].trim_end_matches(['-', '.']);
        let (before, end) = (&text[..start], start + host.len());
        let goes_on = |next: char| is_latin(next) || "(@_".contains(next);
        let Some(ending) = ending(host).filter(|_| !text[end..].starts_with(goes_on)) else {
            continue;
        };
        if let Some(before) = before.strip_suffix('@') {
            let name = before.len()
                - before
                    .as_bytes()
                    .iter()
                    .rev()
                    .take_while(is_in_name)
                    .count();
            let name = before.len() - before[name..].trim_start_matches('.').len();
            // `@ann@example.org` is an account, and `//ann@example.org` a part of a URL.
            if name < before.len()
                && !before[..name].ends_with(|last| is_latin(last) || "/@".contains(last))
            {
                return Some(Host::Mailbox(name..end));
            }
        } else if !before.ends_with(|last| is_latin(last) || "$/=\\_~".contains(last)) {
            // A path tells `example.sh/a` from a script, and letter case `example.it` from `done.It`.
            let has_path = ending.len() == 2 && text[end..].starts_with('/');
            if has_path || ENDINGS.contains(ending) {
                return Some(Host::Domain(start..end));
            }
        }
    }
}

/// The last label of `host`, if that can be one.
fn ending(host: &str) -> Option<&str> {
    let (_, ending) = host.rsplit_once('.')?;
    let is_label =
        |label: &str| !label.is_empty() && !label.starts_with('-') && !label.ends_with('-');
    let is_ending = ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_ending && host.len() <= HOST_BYTES_MAX && host.split('.').all(is_label)).then_some(ending)
}

/// Whether a word in this script would go on. Chinese and its like put no space around an address.
fn is_latin(character: char) -> bool {
    character.is_alphabetic() && character < '\u{250}'
}
