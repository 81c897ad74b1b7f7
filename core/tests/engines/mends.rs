//! What changes in ammonia's bytes so that they pass the gate.

use fumehood_core::{Context, Policy, Sanitizer};

use crate::properties::same_from_every_engine;

/// Every engine agrees, a page reads the result back, and a second clean leaves it alone.
#[track_caller]
fn mended(policy: &Policy, raw: &str) -> (String, bool) {
    let html = same_from_every_engine(raw, policy, &Context::new()).0;
    let again = same_from_every_engine(html.as_str(), policy, &Context::new()).0;
    assert!(again.as_str() == html.as_str(), "{raw}");
    (html.to_string(), html.is_simplified())
}

#[track_caller]
fn assert_mends(policy: &Policy, cases: &[(&str, &str)]) {
    for (raw, expected) in cases {
        assert_eq!(
            mended(policy, raw),
            ((*expected).to_owned(), false),
            "{raw}"
        );
    }
}

fn without(tags: &[&str]) -> Policy {
    Policy::default()
        .into_builder()
        .remove_tags(tags)
        .build()
        .unwrap()
}

#[test]
fn items_outside_any_list_get_one() {
    for policy in [Policy::default(), Policy::article()] {
        assert_mends(
            &policy,
            &[
                ("<li>OUT", "<ul><li>OUT</li></ul>"),
                (
                    "<li>a</li> <li>b</li> c<li>d",
                    "<ul><li>a</li> <li>b</li> </ul>c<ul><li>d</li></ul>",
                ),
                (
                    "<div><dt>a<dd>b</dd><hr></div>",
                    "<div><dl><dt>a</dt><dd>b</dd></dl><hr></div>",
                ),
                ("<blockquote><li>a", "<blockquote><li>a</li></blockquote>"),
                ("<li>a</li><p>b", "<ul><li>a</li></ul><p>b</p>"),
            ],
        );
    }
    assert_mends(
        &without(&["ul"]),
        &[
            ("<ul><li>a<li>b</ul>c", "a<br>b<br>c"),
            ("<li>a</li><p>b", "a<p>b</p>"),
            ("<li>a</li><b>b", "a<b><br>b</b>"),
        ],
    );
    assert_mends(
        &without(&["br", "ul"]),
        &[("<ul><li>a<li>b</ul>c", "a b c")],
    );
}

#[test]
fn what_a_browser_would_close_is_closed() {
    assert_mends(
        &Policy::default(),
        &[
            (
                "<li><div><object><li></li></object>OUT",
                "<ul><li><div></div></li><li></li></ul>OUT",
            ),
            (
                "<p><b>a<button><div>b</div></button>c",
                "<p><b>a</b></p><div>b</div>c",
            ),
            ("<h2>a<font><h3>b", "<h2>a</h2><h3>b</h3>"),
            (
                "<h2>a<font><h3>b</h3><li>c</li></h2><p>d",
                "<h2>a</h2><h3>b</h3><ul><li>c</li></ul><p>d</p>",
            ),
            (
                "<ruby><rt>a<object><rt>b",
                "<ruby><rt>a</rt><rt>b</rt></ruby>",
            ),
        ],
    );
}

#[test]
fn a_table_gets_the_parts_that_it_lacks() {
    let whole = "<table><tbody><tr><td>a</td></tr><tr><td>b</td></tr></tbody></table>";
    assert_mends(
        &Policy::default(),
        &[("<table><tfoot><tr><td>a<tr><td>b", whole)],
    );
    assert_mends(
        &without(&["tbody"]),
        &[("<table><tr><td>a<tr><td>b", whole)],
    );
    assert_mends(&without(&["th"]), &[("<table><tr><th>a<tr><td>b", whole)]);
    assert_mends(
        &without(&["colgroup"]),
        &[("<table><col>", "<table><colgroup><col></colgroup></table>")],
    );
    assert_mends(
        &without(&["caption"]),
        &[(
            "<table><caption>a</caption><tr><td>b",
            &whole.replace("</tr><tr>", "</tr></tbody><tbody><tr>"),
        )],
    );
}

#[test]
fn a_table_that_cannot_be_whole_leaves_its_text() {
    assert_mends(
        &without(&["table"]),
        &[("<table><td>a<td>b</table>c", "a<br>b<br>c")],
    );
    assert_mends(
        &without(&["td"]),
        &[("<table><td>a", "<table><tbody><tr></tr></tbody></table>a")],
    );
}

#[test]
fn past_a_limit_the_least_goes_and_the_result_says_so() {
    let wide = |n| "<td colspan=1000>a".repeat(n);
    for (raw, sign, count) in [
        (format!("<table><tr>{}", wide(100)), "colspan", 1),
        (
            format!("<table><tr>{}{}", wide(1), "<tr><td>a".repeat(2000)),
            "<table>",
            2,
        ),
        (
            format!("<table><tr>{}{}", "<td>a".repeat(1000), "<tr>".repeat(2000)),
            "<table>",
            2,
        ),
        ("<div>a".repeat(500), "<div>", 480),
        ("<b>a".repeat(100), "<b>", 24),
        ("<q>a</q>".repeat(3000), "<q>", 2000),
        (
            "a<img height=1e9 width=9><img height=9>".to_owned(),
            "height",
            1,
        ),
    ] {
        let (html, is_simplified) = mended(&Policy::default(), &raw);
        assert_eq!(
            (html.matches(sign).count(), is_simplified),
            (count, true),
            "{sign}"
        );
        let text = fumehood_fixtures::page::text;
        assert_eq!(text(&html), text(&raw), "{sign}");
    }
    let players = mended(
        &Policy::article(),
        &"<video src=https://a.example/></video>".repeat(200),
    );
    assert_eq!(
        (players.0.matches("<video").count(), players.1),
        (128, true)
    );
}

#[test]
fn reopened_formatting_grows_no_faster_than_the_input() {
    let open: Vec<_> = (0..400).map(|n| format!("<b lang={n}>")).collect();
    let raw = format!("<p>{}{}", open.concat(), "<p>x".repeat(300));
    let html = fumehood_core::clean(&raw).unwrap();
    assert!(html.as_str().matches("<b ").count() <= 4096 + raw.len() / 3);
    assert_eq!(
        (html.as_str().matches("<p>").count(), html.is_simplified()),
        (301, true)
    );
}

#[test]
fn a_wide_span_stays_in_a_table_of_a_usual_size() {
    let raw = format!(
        "<table><tr><td colspan=999>a{}",
        "<tr><td>b<td>c".repeat(400)
    );
    assert_eq!(
        mended(&Policy::default(), &raw),
        (ammonia::clean(&raw), false)
    );
}

#[test]
fn no_policy_lets_a_body_join_the_scope_of_a_mail() {
    let builder = || Policy::default().into_builder();
    for builder in [
        builder().allow_attribute_prefixes(["data-"]),
        builder().allow_global_attributes(["data-fumehood-scope"]),
    ] {
        assert_mends(
            &builder.build().unwrap(),
            &[("<p data-fumehood-scope=a>", "<p></p>")],
        );
    }
}

#[test]
fn an_inline_image_goes_if_it_declares_far_more_than_it_holds() {
    // The headers of GIFs of 512 and of 2,048 pixels square.
    for (header, stays) in [
        ("R0lGODlhAAIAAoAAAAAAAP", true),
        ("R0lGODlhAAgACIAAAAAAAP", false),
    ] {
        for policy in [Policy::article(), Policy::mail()] {
            let raw = format!("<img alt=a src=data:image/png;base64,{header}>");
            let html = same_from_every_engine(&raw, &policy, &Context::new()).0;
            assert_eq!(html.as_str().contains(header), stays, "{html}");
        }
    }
}

#[test]
fn a_block_that_changes_direction_too_often_is_refused_and_many_blocks_are_not() {
    let refusal = |policy: Policy, start: &str, unit: &str, times| {
        let sanitizer = Sanitizer::new()
            .with_policy(policy)
            .with_budget(fumehood_core::Budget::UNLIMITED);
        sanitizer
            .clean(&(start.to_owned() + &unit.repeat(times)))
            .err()
            .map(|refusal| refusal.to_string())
    };
    let refused = Some(
        "cleaning the body passed the limit of 30000 changes of writing direction in one paragraph"
            .to_owned(),
    );
    for (start, unit) in [
        ("", "aא"),
        ("", "ب<br>a"),
        ("א", "1 "),
        ("", "٣ "),
        ("<bdo dir=RTL>", "a<br>"),
        ("", "<bdo dir=rtl>a</bdo>b"),
        ("<b>", "<p>aא</p>"),
        ("", "\u{202e}a\u{202c}"),
    ] {
        assert_eq!(
            refusal(Policy::default(), start, unit, 15_100),
            refused,
            "{unit}"
        );
    }
    assert_eq!(refusal(Policy::mail(), "", "<p>aא", 15_100), refused);
    for (start, unit, times) in [
        ("", "aא", 14_900),
        ("", "<p>aא1 ", 40_000),
        ("", "אב, ", 40_000),
        ("א a", "1 ", 40_000),
    ] {
        assert_eq!(
            refusal(Policy::default(), start, unit, times),
            None,
            "{unit}"
        );
    }
}
