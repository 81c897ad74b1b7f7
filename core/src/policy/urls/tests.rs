use proptest::prelude::*;
use url::ParseError;

use super::cost::{DOTS, host_steps, path_steps};
use super::*;
use crate::Budget;

fn urls() -> impl Strategy<Value = String> {
    let start = "(https://|http://|HTTP://|ht\ttp:|file:|file://|x:|x://|X1:/|data:image/|data:|mailto:|javascript:|//|/|#| |\x01|)";
    let piece = "([a-c0-2]|xn--|0x|com|é|%41|C:|99999|::1\\]|[-.]|[-.]|[_:@/?#\\\\+ \t\n\\[|^])";
    proptest::string::string_regex(&format!("{start}{{1,2}}{piece}{{0,8}}")).unwrap()
}

proptest! {
    #![proptest_config(fumehood_fixtures::proptest_config(20_000))]

    #[test]
    fn the_check_agrees_with_a_whole_parse(url in urls()) {
        let names = ["http", "https", "file", "x", "x1", "data", "mailto"];
        let schemes = Schemes::new(names.map(str::to_owned).into(), true);
        let parsed = Url::parse(&url);
        let is_relative = parsed == Err(ParseError::RelativeUrlWithoutBase);
        let expected = is_relative || parsed.is_ok_and(|url| names.contains(&url.scheme()));
        prop_assert_eq!(schemes.admit(&url, &Meter::new(&Budget::UNLIMITED, 0)), Ok(expected));
        prop_assert_eq!(split_scheme(&url).is_none(), is_relative);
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
fn a_plain_join_gives_what_the_parser_gives() {
    let bases = [
        "https://example.org",
        "http://user:word@example.org:81/a/b?c/d#e/f",
        "https://example.org//a/",
        "ftp://example.org/a",
        "mailto:a",
    ];
    #[rustfmt::skip]
    let pieces = [
        "", "/", "//", "a", "A", "a.org", "1", ".", "..", "%2e", "?", "#", ":", "@", "\\", " ", "'", "é", "-",
    ];
    let mut joined = 0;
    for base in bases.map(|base| Url::parse(base).unwrap()) {
        for order in 0..pieces.len().pow(4) {
            let piece = |place| pieces[order / pieces.len().pow(place) % pieces.len()];
            let relative = [0, 1, 2, 3].map(piece).concat();
            if let Some(url) = plain_join(&base, &relative) {
                assert_eq!(
                    Ok(url),
                    base.join(&relative).map(String::from),
                    "{relative}"
                );
                joined += 1;
            }
        }
    }
    assert!(joined > 10_000, "{joined}");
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
        assert!(plain_kind(url).is_some(), "{url}");
        assert_eq!(host_steps(url), 0, "{url}");
    }
}

#[test]
fn only_labels_of_the_host_are_charged() {
    assert_eq!(host_steps("http://bücher.example/ü"), 7 * 7);
    assert_eq!(host_steps(" hT\ntp:\\\\xn--a.%41b.c?ü"), 5 * 5 + 4 * 4);
    assert_eq!(host_steps("//ü:80/"), 5 * 5);
    for (unit, steps) in [
        ("ü", 4000 * 4000),
        ("%2e", 12_000 * 4000),
        ("ü。", 4000 * 2 * 2),
    ] {
        assert_eq!(host_steps(&format!("ws://{}", unit.repeat(4000))), steps);
    }
    for url in ["http://Example.org/ü", "mailto:ü@ü", "/ü", "ü.png"] {
        assert_eq!(host_steps(url), 0, "{url}");
    }
}

#[test]
fn no_other_character_parts_labels() {
    let parts = |dot: &char| {
        let host = url::Host::parse(&format!("a{dot}a"));
        host.is_ok_and(|host| host.to_string().contains('.'))
    };
    assert!(('\0'..'\u{20000}').filter(parts).eq(DOTS));
}

#[test]
fn a_path_is_charged_where_a_segment_can_outlast_its_dots() {
    let path = format!("/C:\\{}/../%2e./\t../a", "a".repeat(397));
    assert_eq!(path_steps(&format!("x:{path}"), None), 3 * 100);
    let base = Url::parse(&format!("x:{path}")).unwrap();
    assert_eq!(path_steps("../..", Some(&base)), 2 * 100);
    assert_eq!(path_steps(&format!("https://a{path}"), None), 0);
    assert_eq!(path_steps(&path, Url::parse("https://a").ok().as_ref()), 0);
}
