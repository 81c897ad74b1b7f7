//! Reading URLs. `Url::parse` is the authority; the shortcuts here answer as it would, or not at all.

use std::borrow::Cow;

use url::{ParseError, Url};

use crate::markup::search::{Blank, PlainHostEnd, find};

/// The `idna` crate rejects a longer label before the quadratic part of its work.
const LABEL_MAX_BYTES: usize = 4000;

/// The schemes that ammonia is told to allow.
pub(crate) struct Schemes {
    names: Vec<String>,
    has_http: bool,
    has_https: bool,
}

impl Schemes {
    pub(super) fn new(names: impl Iterator<Item = String>) -> Self {
        let names: Vec<_> = names.collect();
        let has = |scheme: &str| names.iter().any(|name| name == scheme);
        Self {
            has_http: has("http"),
            has_https: has("https"),
            names,
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    fn contains(&self, scheme: &str) -> bool {
        self.iter().any(|name| name.eq_ignore_ascii_case(scheme))
    }

    /// ammonia's check: the URL is relative, or it parses and has an allowed scheme.
    pub(crate) fn admits(&self, url: &str) -> bool {
        self.admits_at_a_glance(url)
            .unwrap_or_else(|| match Url::parse(url) {
                Ok(url) => self.contains(url.scheme()),
                Err(error) => error == ParseError::RelativeUrlWithoutBase,
            })
    }

    /// The same, for the nineteen URLs in twenty that need no parsing.
    #[inline]
    pub(crate) fn admits_at_a_glance(&self, url: &str) -> Option<bool> {
        match glance(url)? {
            Glance::Https => Some(self.has_https),
            Glance::Http => Some(self.has_http),
            Glance::InlineImage => Some(self.contains("data")),
            Glance::Relative => Some(true),
        }
    }
}

/// A URL whose parse is sure to end as its name says.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Glance {
    Https,
    Http,
    InlineImage,
    Relative,
}

#[inline]
fn glance(url: &str) -> Option<Glance> {
    if url.starts_with("https://") {
        return has_plain_host(url, "https://".len()).then_some(Glance::Https);
    }
    if url.starts_with("http://") {
        return has_plain_host(url, "http://".len()).then_some(Glance::Http);
    }
    if url.starts_with("data:image/") {
        return Some(Glance::InlineImage);
    }
    // The parser skips white space, so a scheme may go on after any.
    match url
        .bytes()
        .find(|&byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(&byte))
    {
        Some(b':' | ..=b' ') => None,
        _ => Some(Glance::Relative),
    }
}

/// Whether the authority at `start` is a host name that cannot fail to parse. After the host nothing
/// can.
#[inline]
fn has_plain_host(url: &str, start: usize) -> bool {
    let mut end = find::<PlainHostEnd>(url, start);
    // Two hyphens may be the `xn--` of Punycode, which has to decode.
    while let [b'-', b'a'..=b'z' | b'0'..=b'9', ..] = url.as_bytes()[end..] {
        end = find::<PlainHostEnd>(url, end + 1);
    }
    // A last label that starts with a digit may be part of an IPv4 address.
    let last_label = url.as_bytes()[start..end]
        .rsplit(|&byte| byte == b'.')
        .next();
    matches!(last_label, Some([b'a'..=b'z', ..]))
        && matches!(url.as_bytes()[end..], [] | [b'/' | b'?' | b'#', ..])
}

/// An upper bound on the Punycode work in parsing `url`, with or without a base: the sum of the
/// squared lengths of the labels that may be international.
pub(crate) fn host_steps(url: &str) -> usize {
    let is_slash = |next: char| next == '/' || next == '\\';
    let is_skipped = |next: char| is_slash(next) || next <= ' ';
    if matches!(
        glance(url),
        Some(Glance::Https | Glance::Http | Glance::InlineImage)
    ) {
        return 0;
    }
    // Only these schemes have host names that go through Punycode.
    let host_onwards = match url.split_once(':') {
        Some((scheme, rest)) if is_special_scheme(scheme) => rest,
        _ if is_scheme_relative(url) => url,
        _ => return 0,
    };
    let mut parts = host_onwards
        .trim_start_matches(is_skipped)
        .split(['/', '\\', '?', '#']);
    (parts.next().unwrap_or_default().split('.'))
        .filter(|label| {
            label.contains("--") || label.bytes().any(|b| b == b'%' || !b.is_ascii_graphic())
        })
        .map(|label| label.len().saturating_mul(label.len().min(LABEL_MAX_BYTES)))
        .fold(0, usize::saturating_add)
}

/// The bytes of `url` that a parser looks at, and perhaps fewer.
fn without_blanks(url: &str) -> impl Iterator<Item = u8> {
    url.bytes().filter(|&byte| byte > b' ')
}

fn is_special_scheme(scheme: &str) -> bool {
    ["http", "https", "ftp", "ws", "wss", "file"]
        .iter()
        .any(|special| {
            without_blanks(scheme)
                .map(|byte| byte.to_ascii_lowercase())
                .eq(special.bytes())
        })
}

/// Whether a URL with no scheme names a host all the same: `//host`, or `\\host`.
fn is_scheme_relative(url: &str) -> bool {
    let mut bytes = trim(url).bytes().filter(|byte| !b"\t\n\r".contains(byte));
    matches!(
        (bytes.next(), bytes.next()),
        (Some(b'/' | b'\\'), Some(b'/' | b'\\'))
    )
}

/// Without what a URL parser ignores at either end.
pub(crate) fn trim(url: &str) -> &str {
    url.trim_matches(|next| next <= ' ')
}

/// Whether `url` is absolute and means the same on every page just as it is written.
pub(super) fn is_plainly_absolute(url: &str) -> bool {
    glance(url).is_some_and(|glance| glance != Glance::Relative)
        && find::<Blank>(url, 0) == url.len()
}

/// `url` in its normal form. With no base, a URL that leads to the page's own host stays as it is.
///
/// Writing the normal form matters for the likes of `https:pic.png`, which alone parses as a host
/// and on a page as a path.
pub(super) fn resolve<'u>(url: &'u str, base: Option<&Url>) -> Option<Cow<'u, str>> {
    let parsed = match Url::options().base_url(base).parse(url) {
        Err(ParseError::RelativeUrlWithoutBase) if is_scheme_relative(url) => {
            Url::parse(&format!("https:{}", trim(url)))
        }
        Err(ParseError::RelativeUrlWithoutBase) => return Some(Cow::Borrowed(trim(url))),
        parsed => parsed,
    };
    parsed.ok().map(|url| Cow::Owned(url.into()))
}

/// For a resolved `data:` URL, whether it holds a kind of image that cannot hold script.
pub(super) fn is_raster_image(url: &str) -> bool {
    const FORMATS: [&str; 8] = ["apng", "avif", "bmp", "gif", "jpeg", "jpg", "png", "webp"];
    let header = url
        .strip_prefix("data:")
        .and_then(|rest| rest.split_once([';', ',']));
    header
        .and_then(|(media_type, _)| media_type.split_once('/'))
        .is_some_and(|(kind, format)| {
            kind.eq_ignore_ascii_case("image")
                && FORMATS
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(format))
        })
}

/// For a resolved `https` URL, its host with any user name and port.
pub(super) fn https_authority(url: &str) -> Option<&str> {
    url.strip_prefix("https://")?.split(['/', '?', '#']).next()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn urls() -> impl Strategy<Value = String> {
        let start = "(https://|http://|HTTP://|data:image/|data:|mailto:|javascript:|//|/|#| |)";
        let piece = "([a-c0-2]|xn--|0x|com|é|%41|[-.]|[-.]|[_:@/?#\\\\+ \t\n\\[])";
        proptest::string::string_regex(&format!("{start}{piece}{{0,8}}")).unwrap()
    }

    proptest! {
        #![proptest_config(fumehood_fixtures::proptest_config(20_000))]

        #[test]
        fn a_glance_agrees_with_the_parser(url in urls()) {
            let parsed = Url::parse(&url).map(|url| url.scheme().to_owned());
            match glance(&url) {
                Some(Glance::Https) => prop_assert_eq!(parsed, Ok("https".into())),
                Some(Glance::Http) => prop_assert_eq!(parsed, Ok("http".into())),
                Some(Glance::InlineImage) => prop_assert_eq!(parsed, Ok("data".into())),
                Some(Glance::Relative) => prop_assert_eq!(parsed, Err(ParseError::RelativeUrlWithoutBase)),
                None => {}
            }
        }

        #[test]
        fn every_international_host_is_charged(url in urls()) {
            let base = Url::parse("https://example.org/").unwrap();
            for parsed in [Url::parse(&url), base.join(&url)].into_iter().flatten() {
                if parsed.is_special() && parsed.host_str().is_some_and(|host| host.contains("xn--")) {
                    prop_assert!(host_steps(&url) > 0);
                }
            }
        }
    }

    #[test]
    fn ordinary_urls_need_no_parsing() {
        for url in [
            "https://my-site.example.org/a?b#c",
            "http://example.org",
            "/a:b",
            "a_b.png",
            "#top",
            "",
        ] {
            assert!(glance(url).is_some(), "{url}");
            assert_eq!(host_steps(url), 0, "{url}");
        }
    }

    #[test]
    fn only_labels_of_the_host_are_charged() {
        assert_eq!(host_steps("http://bücher.example/ü"), 7 * 7);
        assert_eq!(host_steps(" hT\ntp:\\\\xn--a.%41b.c?ü"), 5 * 5 + 4 * 4);
        assert_eq!(host_steps("//ü:80/"), 5 * 5);
        assert_eq!(
            host_steps(&format!("ws://{}", "ü".repeat(4000))),
            8000 * 4000
        );
        for url in ["http://Example.org/ü", "mailto:ü@ü", "/ü", "ü.png"] {
            assert_eq!(host_steps(url), 0, "{url}");
        }
    }
}
