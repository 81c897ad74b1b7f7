//! Fixed markup: corners of the parser, and what the linear pass must accept.

use fumehood_core::{Context, Policy};

use crate::properties::{Pass, article_is_sound, equals_ammonia, same_from_every_engine};

fn assert_all(expected: Pass, bodies: &[&str]) {
    let wrong: Vec<_> = (bodies.iter())
        .filter(|body| equals_ammonia(body) != expected)
        .collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
}

fn assert_all_equal(bodies: &[&str]) {
    for body in bodies {
        equals_ammonia(body);
    }
}

#[test]
fn the_rare_rules_equal_ammonia() {
    assert_all_equal(&[
        "<a\x01>",
        "<a=b>",
        "<a =b>",
        "<script><!--<script></script>x</script>y",
        "<script></script>\u{FEFF}",
        "<meta charset=x>\u{FEFF}",
        "<pre>&#10",
        "<svg>\0",
        "<table>\0",
        "<svg><![CDATA[x]]>",
        "<select>",
        "<template>",
        "<nobr><nobr>",
        "<table>x",
        "<table></p>",
        "<table><colgroup></b>",
        "<table><colgroup></tr><col>",
        "<table><td><object><td>",
        "<b><p></b>",
        "<a><p><a>",
        "<a><table><a>",
        "<p><b><b><b><b><p>x",
        "<p><b><b><b><b><i></i><p>x",
        "<form><div></form>x",
        "<svg><p>",
        "<math><mi><b>",
        "<math><mi><q>",
        "<svg><desc><q>",
        "<div><svg></div>x",
        // The stack's index has the `b`, but not yet the block that it moves past.
        &format!(
            "<b>{}</li>{}<div></b>x",
            "<span>".repeat(24),
            "</span>".repeat(24)
        ),
    ]);
}

#[test]
fn the_pass_accepts_what_tokenizers_get_wrong() {
    assert_all(
        Pass::Accepted,
        &[
            "",
            "\u{FEFF}a\u{FEFF}",
            "a\0b\r\nc\rd < e > f & g\u{a0}h©",
            "&amp&notit; &#x80;&#0;&#xD800;&#99999999999;&nvlt;&#&#x;",
            "<?xml version='1.0'?><!DOCTYPE html><!-->a<!--->b<!-- > --!>c</ x>d</>e</",
            "<script>a</scriptx>b</script a='>'>c",
            "<script><!-- a --></script>b<script><script></script>c",
            "<style><!--<style></style>a",
            "<title>&lt;b></title><textarea>\n&amp;</textarea><iframe>&amp;<b></iframe>",
            "<noscript><p title='</noscript>'>",
            "<pre>\n\na</pre><pre>\r\nb</pre><pre>\rc</pre><pre>&amp;</pre>",
            "<P TITLE = 'a\"' title=b lang=c/><a/href=\"?a&copy=1&copy\">",
            "a<p title='b",
            "<p title=lang>",
            "<p title=\"a\"lang='b'dir=c><q title=d lang=e>f<q title='' lang=\"\">",
            "<p title='a\r\nb\rc\0d\u{a0}©'><title>a\r\nb\rc\0d\u{a0}©</title>",
            "</1 title='>'>",
            "<![CDATA[x]]><svg><!-- y --></svg>",
        ],
    );
}

#[test]
fn the_pass_accepts_what_tree_builders_get_wrong() {
    assert_all(
        Pass::Accepted,
        &[
            "<g>gone</g><mi>gone</mi><list>gone</list><text>gone</text>kept",
            "<svg>kept<a>gone</a><g/><svg>kept</svg></svg>kept",
            "<svg><g><x-y>gone</svg>kept",
            "<math>kept<mi>x</mi><mrow>y</mrow></math>",
            "<li>a<ul></li>b</ul><li>c<div><li>d<blockquote><li>e",
            "<dl><dt>a<dd>b<dt>c</dl>",
            "<p><table><td></p></table></p></br>",
            "<p><button><p>a<button>b</p>",
            "<h1>a<h2>b</h3>c",
            "<p><b>one<p>two</b>three",
            "<p><b><b><b><p>x",
            "<b><b><b><b>x</b></b></b></b><p><i>a<p>b",
            "<b><i>a</b>b</i>c",
            "<b title=a><p><b title=b></p></b>c",
            "<p><b>a</p></b>b",
            "<a><b>a<b>b",
            "<a href=a>a<a href=b>b",
            "<a href=a><b>a<a href=b>b</a><a href=c>c",
            "<a href=a><table><caption><a href=b>a<td><a href=c><object><a href=d>b",
            "<b><table><td>a</b>b</table>c",
            "<b><table><td><s><i><u>a</i>b</table>c",
            "<nobr>a<b>b</b></nobr><b><nobr>c",
            "<table><caption>a<col><tr><td>b<th>c<tfoot><td>d</tr></table><td>e",
            "<table> <script></script> </b><col></col><col></table>",
            "<form><form><p>a</form>b<form></form><p><form>c",
            "<form><p>a<form>b",
            "<ruby><rb>a<rt>b<rtc><rt>c<rp>d<rb>e</ruby><p><rt>f",
            "<x-a><x-b><b>a</x-a>b",
        ],
    );
}

#[test]
fn long_searches_and_many_copies_need_no_tree() {
    let stem = "x".repeat(200);
    for body in [
        "<span>".repeat(300) + "<ul>" + &"<li>".repeat(300),
        "<span>".repeat(300) + &"</q>".repeat(300),
        "<b><code><em><i><s><small><strong><u>".repeat(3) + &"<a>".repeat(500),
        "<b>".repeat(300) + &"<a></a>".repeat(300),
        format!("<p><a href={}>{}", "x".repeat(2000), "<p>a".repeat(100)),
        format!("<{stem}a>").repeat(135) + &format!("</{stem}b>").repeat(135),
    ] {
        assert_eq!(equals_ammonia(&body), Pass::Accepted);
    }
}

#[test]
fn to_the_repairs_noscript_is_an_inline_element() {
    let cleaned = article_is_sound("<p><b>a</p><noscript>b</noscript>c", &Context::new());
    let expected = "<p><b>a</b></p><b>bc</b>".to_owned();
    assert_eq!(cleaned, (expected, Pass::Accepted));
}

/// A model of the parser once cut each of these short.
#[test]
fn articles_that_look_costly_render_whole() {
    let record = "&lt;item&gt;&lt;id&gt;7&lt;/id&gt;&lt;/item&gt;\n";
    let listing = format!("<pre>{}</pre>", record.repeat(245_000 / record.len()));
    let unescaped = listing.replace("&lt;", "<").replace("&gt;", ">");
    for start in [
        "<ul><li>outer<section><li>inner</li></section></li></ul>",
        &listing,
        &unescaped,
        "<ruby>漢<span><rt>kan</rt></span></ruby>",
    ] {
        let raw = format!("{start}<p>The end");
        for body in [ammonia::clean(&raw), raw] {
            assert_eq!(equals_ammonia(&body), Pass::Accepted);
            let html = fumehood_core::clean(&body).unwrap();
            assert!(html.as_str().ends_with("<p>The end</p>"));
        }
    }
}

/// html5ever drops a U+FEFF that starts a chunk of its input.
#[test]
fn byte_order_marks_survive_wherever_the_reference_cuts_its_input() {
    for start in (240..260).chain(4080..4100) {
        for marks in [1, 2, 1500] {
            let raw = "x".repeat(start) + &"\u{FEFF}".repeat(marks) + "y";
            let html = same_from_every_engine(&raw, &Policy::default(), &Context::new()).0;
            // The longest run gains spaces.
            assert_eq!(html.as_str().replace(' ', ""), raw);
        }
    }
}
