//! `style` elements.

use fumehood_core::Context;

use crate::support::{between, clean, clean_with, content, rules};

fn kept(sheet: &str) -> String {
    rules(&clean(&format!("<style>{sheet}</style>")))
}

#[test]
fn selectors_are_scoped_and_prefixed() {
    for (selector, expected) in [
        ("P , a.B > #c + * ~ i b", "$ p,$ a.m-B>#m-c+*~i b"),
        ("html body", "$ fumehood-html fumehood-body"),
        (":root", "$ :where(fumehood-html):first-child"),
        (
            "td[class='a b'],[ID=c],[class~=d]",
            r#"$ td[class="m-a m-b"],$ [id="m-c"],$ [class~="m-d"]"#,
        ),
        (
            "a:link,a:visited,a:HOVER:before",
            "$ a:any-link,$ a:hover::before",
        ),
        (
            "li:nth-child(odd):not(.a, b)",
            "$ li:nth-child(2n+1):not(.m-a,b)",
        ),
        (r".sm\:w-1\/2,.\<", r"$ .m-sm\:w-1\/2,$ .m-\3c "),
        (
            "a:after,[id=m-a],[class=m-a]",
            r#"$ a::after,$ [id="m-a"],$ [class="m-m-a"]"#,
        ),
        (
            "p:has(a),:host,:-webkit-autofill,p:not(main p),p:not(:visited),:nth-child(1 of p),b",
            "$ b",
        ),
    ] {
        assert_eq!(
            kept(&format!("{selector}{{top:0}}")),
            format!("{expected}{{top:0}}")
        );
    }
}

#[test]
fn a_rule_that_a_browser_rejects_goes_whole() {
    for selector in [
        "p,:nonsense",
        "p,",
        "> p",
        "p ~",
        "p,.1",
        "p,:::before",
        r"p,:\:part(a)",
        "a|b",
        "p,& b",
        "p/**/b",
        "};p",
    ] {
        assert_eq!(
            kept(&format!("{selector}{{top:0}}b{{top:0}}")),
            "$ b{top:0}",
            "{selector}"
        );
    }
}

#[test]
fn only_conditional_at_rules_stay() {
    for (sheet, expected) in [
        (
            "@MEDIA only screen and (max-width:600px),print{p{top:0}}",
            "@container (max-width: 600px){$ p{top:0}}",
        ),
        (
            "@media (1px<width<=2px){p{top:0",
            "@container (2px >= width > 1px){$ p{top:0}}",
        ),
        (
            "@supports (display:grid){p{top:0}}",
            "@supports (display: grid){$ p{top:0}}",
        ),
        (
            "<!-- @import 'a';@font-face{src:url(a)}@keyframes a{to{top:0}}@layer a{b{top:0}}p{top:0} -->",
            "$ p{top:0}",
        ),
        (
            "p{top:0;b{top:1px}left:0}@media all{a{unknown:0}}",
            "$ p{top:0;left:0}",
        ),
        (r"p{content:'\3c/style>'}", r#"$ p{content:"\3c /style>"}"#),
        (
            "@supports (top: 5%) and (aspect-ratio: 16/9){p{top:0}}",
            "@supports (top: 5%) and (aspect-ratio: 16 / 9){$ p{top:0}}",
        ),
        (
            "@media (min-width:1px) and (max-width:2px){p{top:0}}",
            "@container (min-width: 1px) and (max-width: 2px){$ p{top:0}}",
        ),
        (
            "@media not (width:1px){p{top:0}}",
            "@media not (width: 1px){$ p{top:0}}",
        ),
        (
            "<!-- /**/a{top:0} --> @media all{<!-- b{top:0}i{top:0}}",
            "$ a{top:0}@media all{$ i{top:0}}",
        ),
        // The gate takes no escape in a condition.
        (
            r"@media all{@supports (\31 :a){@media all{a{top:0}}b{top:0}}i{top:0}}u{top:0}",
            "@media all{$ i{top:0}}$ u{top:0}",
        ),
    ] {
        assert_eq!(kept(sheet), expected);
    }
}

#[test]
fn a_stray_brace_ends_only_the_block_that_it_is_in() {
    for (sheet, expected) in [
        (
            "@media all{a{top:0}x}b{top:0}",
            "@media all{$ a{top:0}}$ b{top:0}",
        ),
        ("@media all{@x y}b{top:0}", "$ b{top:0}"),
        (
            "@media all;a{top:0}}b{top:0}i{top:0}",
            "$ a{top:0}$ i{top:0}",
        ),
        ("a{top:f(});left:'}'}b{top:0}", r#"$ a{left:"}"}$ b{top:0}"#),
        ("@x{a{top:0}/*}*/}b{top:0", "$ b{top:0}"),
    ] {
        assert_eq!(kept(sheet), expected, "{sheet}");
    }
}

#[test]
fn sheets_are_joined_in_their_order() {
    let html = clean(
        "<style media=print>a{top:0}</style><table><style>b{top:0</style></table>\
         <style type=text/less>i{top:0}</style><template><style>u{top:0}</style></template>",
    );
    assert_eq!(rules(&html), "@media print{$ a{top:0}}$ b{top:0}");
    assert_eq!(content(&html), "<table></table>");
}

#[test]
fn of_many_sheets_only_the_last_repeat_of_a_rule_outside_any_group_stays() {
    let kept = |count| {
        rules(&clean(
            &"<style>a{top:0}@media print{a{top:0}}</style>".repeat(count),
        ))
    };
    let (rule, group) = ("$ a{top:0}", "@media print{$ a{top:0}}");
    assert_eq!(kept(8), [rule, group].concat().repeat(8));
    assert_eq!(kept(9), group.repeat(8) + rule + group);
}

#[test]
fn a_box_turns_dark_only_if_the_mail_has_rules_for_that() {
    let (dark, light) = (
        "(prefers-color-scheme:dark)",
        "(prefers-color-scheme:light)",
    );
    for (queries, turns_dark) in [
        ([dark, light], true),
        ([dark, dark], true),
        ([light, "print"], false),
    ] {
        let raw = queries.map(|query| format!("<style media={query}>p{{top:0}}</style>"));
        let html = clean_with(&raw.concat(), &Context::new().with_dark_scheme(true));
        assert_eq!(
            html.as_str().contains("color-scheme:dark!"),
            turns_dark,
            "{queries:?}"
        );
    }
}

#[test]
fn a_mail_that_loses_attribute_selectors_is_simplified() {
    for (count, is_simplified) in [(64, false), (66, true)] {
        let selectors: Vec<_> = (0..count).map(|n| format!("[a{n}]")).collect();
        let html = clean(&format!(
            "<style>{},*{{top:0}}</style>",
            selectors.join(",")
        ));
        assert_eq!(html.is_simplified(), is_simplified);
    }
}

#[test]
fn attribute_selectors_see_the_attributes_as_they_were_sent() {
    let sheet = "<style>[yahoo] [class*=col],[class*='m-'],[align=center],[style*='margin: 0']{top:0}</style>";
    let markup =
        "<body yahoo=fix><p class=column align=CENTER>a</p><br style='margin: 0'><br class=b>";
    for raw in [[sheet, markup].concat(), [markup, sheet].concat()] {
        let html = clean(&raw);
        assert!(
            html.as_str()
                .contains(r#"<fumehood-body data-fumehood-matches="0">"#),
            "{html}"
        );
        assert_eq!(
            content(&html),
            r#"<p class="m-column" align="CENTER" data-fumehood-matches="1 3">a</p><br style="margin:0" data-fumehood-matches="4"><br class="m-b">"#
        );
    }
}

#[test]
fn mails_with_one_prefix_and_different_sheets_have_different_scopes() {
    let scope = |raw| {
        let html = clean_with(raw, &Context::new());
        between(html.as_str(), "<section", "<fumehood-html").to_owned()
    };
    assert_ne!(
        scope("<style>p{top:0}</style>"),
        scope("<style>p{left:0}</style>")
    );
}

#[test]
fn a_prefix_is_escaped_in_selectors() {
    let html = clean_with(
        "<style>.a{top:0}</style>",
        &Context::new().with_id_prefix("7.x:").unwrap(),
    );
    assert_eq!(rules(&html), r"$ .\37 \.x\:a{top:0}");
}

#[test]
fn each_limit_keeps_a_sheet_at_it_and_drops_one_past_it() {
    type Sheet = fn(usize) -> String;
    let limits: [(Sheet, usize); 3] = [
        (|n| "@media all{".repeat(n) + "p{top:0}", 8),
        (
            |n| format!("{}a{}{{top:0}}", ":not(".repeat(n), ")".repeat(n)),
            8,
        ),
        (|n| ".a".repeat(n) + "{top:0}", 64),
    ];
    for (sheet, limit) in limits {
        assert_ne!(kept(&sheet(limit)), "", "{}", sheet(1));
        assert_eq!(kept(&sheet(limit + 1)), "", "{}", sheet(1));
    }
}
