//! A body in a right-to-left script gets its direction.

use fumehood_core::{Policy, PolicyOption};
use proptest::prelude::*;

use crate::support::{article, check, check_kept, check_with, context, settled};

const ARABIC: &str = "<p>iPhone هو الهاتف الجديد</p>";

fn wrapped(html: &str) -> String {
    format!(r#"<div dir="rtl">{html}</div>"#)
}

#[test]
fn most_letters_decide_and_not_the_first() {
    for html in [
        ARABIC,
        "Rust היא שפת תכנות",
        "<h1>Git</h1><p>یک <a>سامانهٔ کنترل</a></p>",
        "<p>ދިވެހި</p>",
        "<p>&lt;&lt;&lt;&nbsp;نعم&nbsp;&amp;&gt; 2026</p>",
    ] {
        check(html, &wrapped(html));
    }
    check("<p>a &#1606;&#x639;&#1605;", &wrapped("<p>a نعم</p>"));
    for html in [
        "<p>שלום is how one says hello</p>",
        "<p>سلام по-персидски</p>",
        "<p>سلام 是问候的意思</p>",
        "<p>٩(^‿^)۶</p>",
        r#"<p title="عنوان طويل">Hi</p>"#,
    ] {
        check_kept(html);
    }
    check("<p hidden>نص مخفي طويل</p>Hi", "Hi");
}

#[test]
fn a_lone_letter_is_found_wherever_it_stands() {
    for before in 0..140 {
        let html = format!("{}א{}", "1".repeat(before), "1".repeat(before % 3 * 40));
        check(&html, &wrapped(&html));
    }
}

#[test]
fn code_and_addresses_do_not_count() {
    for latin in [
        "<code>a_rather_long_function_name(argument)</code>",
        "<math><mi>somethinglongerthanthewords</mi></math>",
        r#"<a href="~/a">https://example.org/a/rather/long/path</a>"#,
        "<a>www.a-rather-long-name.example.org</a>",
        "somebody.with.a.long.name@example.org",
    ] {
        let html = format!("{ARABIC}{latin}");
        check(&html.replace("~/", ""), &wrapped(&html));
    }
    check_kept("<p>Print it:</p><pre>print('مرحبا بالعالم يا أصدقائي')</pre>");
}

#[test]
fn a_listing_keeps_its_own_direction_and_its_attributes() {
    check(
        &format!(
            "{ARABIC}<pre title='a &amp; \"b' class=language-sh>cargo install fumehood --locked</pre><pre dir=rtl>a</pre>"
        ),
        &wrapped(&format!(
            r#"{ARABIC}<pre title="a &amp; &quot;b" class="language-sh" dir="auto">cargo install fumehood --locked</pre><pre dir="rtl">a</pre>"#
        )),
    );
}

#[test]
fn what_the_author_said_stands() {
    for direction in ["ltr", "RTL", "auto"] {
        let html = format!(r#"<div dir="{direction}">{ARABIC}</div>"#);
        check_kept(&html);
        check(&format!("<body dir={direction}>{ARABIC}"), &html);
    }
    check("<p style=direction:rtl>نعم", r#"<p dir="rtl">نعم</p>"#);
    for html in [
        &format!(r#"{ARABIC}<p dir="ltr">A long quotation in English</p>"#),
        r#"<p dir="">نعم</p>"#,
    ] {
        check(html, &wrapped(html));
    }
}

#[test]
fn a_policy_that_could_not_keep_the_wrapper_gets_none() {
    let default_with_option = Policy::default()
        .into_builder()
        .enable([PolicyOption::UsePageContext]);
    for builder in [
        article().disable([PolicyOption::UsePageContext]),
        article().remove_tags(["div"]),
        default_with_option.clone(),
        default_with_option.allow_attribute_values("div", "dir", ["ltr"]),
    ] {
        check_with(&builder.build().unwrap(), ARABIC, ARABIC);
    }
}

#[test]
fn a_body_at_the_limit_of_depth_settles() {
    for depth in [478, 479, 480, 481] {
        let html = format!("{}{ARABIC}<pre>a", "<div>".repeat(depth));
        let html = settled(&Policy::article(), &context(), &html);
        assert!(html.as_str().starts_with(r#"<div dir="rtl">"#));
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "نعم", "שלום עולם", "&#1606;", "abc", " ", "\n", "\n\n", "&nbsp;", "@", "https://example.net/", "www.a.b", "#", "1",
    "<br>", "<p>", "</p>", "<div>", "</div>", "<h2>", "<pre>", "<pre dir=x id=a>", "</pre>", "<code>", "</code>",
    "<ul>", "<li>", "<table>", "<tr>", "<td>", "</table>", "<a href=#n>", "</a>", "<b>", "<b dir=rtl>", "</b>",
    "<font dir=ltr>", "<button>", "<ruby>", "<rt>", "<math>", "<mi>", "<svg width=9 height=9>", "<text>",
    "<embed src=a>", "<html lang=ar>", "<body dir=ltr>", "<div hidden>", "<div style=white-space:pre>",
];

proptest! {
    #![proptest_config(fumehood_fixtures::proptest_config(2000))]

    #[test]
    fn any_mix_of_scripts_settles_in_one_clean(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14),
    ) {
        settled(&Policy::article(), &context(), &pieces.concat());
    }
}
