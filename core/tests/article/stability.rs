//! A second clean changes nothing, and handing the filter events gives what parsing their markup gives.

use std::sync::LazyLock;

use fumehood_core::{Context, Policy, Sanitizer, UrlVerdict};
use proptest::prelude::*;

use crate::support::{clean, context, settled};

#[test]
fn bodies_that_once_changed_on_a_second_clean_do_not() {
    for html in [
        &format!("<a href=x>{}<embed src=y>", "<div>".repeat(8)),
        "<img src='?_ga #utm_a=1'>",
        "<a href='x ?_ga #utm_a=1'>",
        "<a href='?_ga#a'>",
        "<img>\u{feff}<noscript><img src=a></noscript>",
        "<noscript><img src=pixel?a=1></noscript>\u{feff}a",
        "<h1><a href=a><h2><a href=b><h3>c",
    ] {
        for context in [context(), Context::new()] {
            settled(&Policy::article(), &context, html);
        }
    }
}

#[test]
fn deep_nesting_is_flattened_with_all_its_text() {
    let sanitizer = Sanitizer::new().with_policy(Policy::article());
    for (unit, levels, depth) in [
        ("<div>a ", 100_000, 480),
        ("<span><b>a ", 1000, 24),
        ("<table><tr><td>a ", 1000, 400),
    ] {
        let html = sanitizer.clean(&unit.repeat(levels)).unwrap();
        assert_eq!(html.to_text().split_whitespace().count(), levels, "{unit}");
        assert_eq!(html.as_str().matches("</").count(), depth, "{unit}");
        assert!(
            sanitizer.clean(html.as_str()).unwrap().as_str() == html.as_str(),
            "{unit}"
        );
    }
}

/// Markup that some rule reacts to.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", " ", "\n", "\n\n", "1", "2", "#", "Copy", "&nbsp;", "&#13;", "\u{feff}", "https://example.net/", "www.a.b",
    "https://example.org/blog/post/#n", "?utm_a=1", "&amp;", ".", "<br>", "<p>", "</p>", "<div>", "</div>", "<h2>", "</h2>",
    "<h3 id=n>", "<pre>", "</pre>", "<code>", "<ul>", "<li>", "</ul>", "<dd>", "<table>", "<tr>", "<td>", "</table>",
    "<a href=#n>", "<a href='?_ga #n' id=''>", "<a class=anchor href=./#n>", "</a>", "<b>", "</b>", "<font>", "</font>",
    "<span class=ln>", "</span>", "<button>", "</button>", "<form>", "</form>", "<object data=a>", "</object>",
    "<marquee>", "<ruby>", "<rt>", "<math>", "<mi>", "</math>", "<embed src=a>", "<img>", "<img data-src=a>", "<img src=a>",
    "<img src=pixel?a=1>", "<img alt=🍞 src=a style=height:1em>", "<img src=a width=0 height=1 style=width:9%>",
    "<noscript>", "</noscript>", "&lt;img src=a&gt;", "<amp-img src=a>", "<script type=math/tex>a</script>",
    "<script></script>", "<base href=//example.net/>", "<html lang=a>", "<body dir=rtl>", "<div hidden>",
    "<div style=visibility:hidden>", "<b style=visibility:visible>", "<span style=font-weight:bold>",
    "<b style=font-weight:400>", "<div style=white-space:pre>", "<span style=white-space:pre-wrap>",
    "<div style=background:url(a)>", "<td class=gutter>",
];

proptest! {
    #![proptest_config(fumehood_fixtures::proptest_config(4000))]

    #[test]
    fn any_mix_of_repairs_settles_in_one_clean(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14),
        has_base: bool,
    ) {
        let context = if has_base { context() } else { Context::new() };
        settled(&Policy::article(), &context, &pieces.concat());
    }
}

/// The same start tag with an attribute that means nothing, and rules out the short way.
fn unusual(piece: &str) -> String {
    match piece.split_once('>') {
        Some((tag, rest)) if !tag.starts_with("</") => format!("{tag} role=none>{rest}"),
        _ => piece.into(),
    }
}

/// With a hook, no URL counts as final.
static HOOKED: LazyLock<Policy> = LazyLock::new(|| {
    Policy::article()
        .into_builder()
        .url_hook(|_| UrlVerdict::Keep)
        .build()
        .unwrap()
});

#[rustfmt::skip]
const LINKS: &[&str] = &[
    "<a href=https://example.net/a?b=1&c>", "<a href='https://example.net/a b'>", "<a href=http://example.net#utm_a=1>",
    "<a href=https://example.net/?%75tm_a=1>", "<img srcset='https://example.net/?_ga 2x, https://example.net/a'>",
    "<img src=https://EXAMPLE.net/>", "<img src=https://example.net/a width=2 height=1>",
    "<img srcset='https://example.net/a 640w, https://example.net/b 1.5x'>", "<img srcset='https://example.net/a 01x'>",
    "<img src=a width=20 height=10 alt=b class=c>", "<img src=a alt=🍞 width=20>", "<img src=a class=emoji>",
    "<img src=a data-orig-file=b.png>", "<img src=blank.gif data-src=b>", "<img src=a data-src=b class=lazy>",
    "<img src=a data-srcset=b>", "<img src=a data-cfsrc=b aria-hidden=true>", "<h6 id=user-content-n>",
    "<p style=text-align:center>", "<dl>", "<dt>", "<s>", "<u>", "<small>", "<thead>", "<span class=k>",
];

proptest! {
    #![proptest_config(fumehood_fixtures::proptest_config(1500))]

    #[test]
    fn the_shortcuts_give_what_the_long_ways_give(
        pieces in prop::collection::vec(prop::sample::select([PIECES, LINKS, LINKS].concat()), 0..14),
    ) {
        let long_way = clean(&HOOKED, &context(), &pieces.iter().copied().map(unusual).collect::<String>());
        prop_assert_eq!(clean(&Policy::article(), &context(), &pieces.concat()), long_way);
    }
}

#[test]
fn every_element_is_stable_at_the_limit_of_depth() {
    for name in fumehood_fixtures::names::all() {
        // Only a name that the parser has a rule for is worth a deep body.
        let shallow = |name: &str| clean(&Policy::article(), &context(), &format!("a<{name}>x"));
        if shallow(name) == shallow("x-y") {
            continue;
        }
        for depth in [477, 479, 480] {
            let html = format!("{}a<{name}>x", "<div>".repeat(depth));
            settled(&Policy::article(), &context(), &html);
        }
    }
}
