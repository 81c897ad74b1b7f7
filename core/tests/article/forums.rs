//! What a forum asks of any policy: tags that show as typed, links from addresses, and frames.

use fumehood_core::PolicyOption::{EscapeTags, LinkBareDomains, LinkBareUrls, LinkMailAddresses};
use fumehood_core::{Context, LinkVerdict, Policy, PolicyBuilder, PolicyOption, Sanitizer};

use crate::support::{abridged, check_with, clean, settled};

fn default_with(options: &[PolicyOption]) -> PolicyBuilder {
    Policy::default()
        .into_builder()
        .enable(options.iter().copied())
}

#[test]
fn what_is_not_markup_reads_as_it_was_typed() {
    for preset in [
        Policy::default(),
        Policy::article(),
        Policy::broad(),
        Policy::mail(),
    ] {
        let policy = preset
            .into_builder()
            .enable([EscapeTags])
            .allow_any_frame(true)
            .build()
            .unwrap();
        for typed in [
            "Vec<String> and HashMap<K, V>",
            "Bo <bo@example.org>",
            "a<b",
            "?x=1&timestamp=2&copy=3",
            "<script>a()</script> <textarea> <plaintext> after",
            "use <svg> or <iframe>, with a <path> and a <mi> after",
            "a <td> goes in a <tr>",
            "<?php echo 1 ?> <!DOCTYPE html> </3 <!-- no end",
            "<a href=\"never closed",
        ] {
            assert_eq!(clean(&policy, &Context::new(), typed).to_text(), typed);
        }
    }
}

#[test]
fn allowed_tags_and_whole_references_are_markup_among_escaped_ones() {
    let policy = default_with(&[EscapeTags]).build().unwrap();
    for (typed, expected) in [
        (
            "<SCRIPT><b>a</SCRIPT>",
            "&lt;SCRIPT&gt;<b>a&lt;/SCRIPT&gt;</b>",
        ),
        ("x <y <i>a", "x &lt;y <i>a</i>"),
        (
            "</3<b>a</b><head><!a<i>b",
            "&lt;/3<b>a</b>&lt;head&gt;&lt;!a<i>b</i>",
        ),
        ("&#60;b&#62;&#38;lt;", "&lt;b&gt;&amp;lt;"),
        // Only Bleach changes these.
        (
            "\x01<b title=\"\u{ad}script:\"></b>",
            "\x01<b title=\"\u{ad}script:\"></b>",
        ),
        (
            "<table><td>a</table><td>",
            "<table><tbody><tr><td>a</td></tr></tbody></table>&lt;td&gt;",
        ),
        ("<x title='<b>'>", "&lt;x title='&lt;b&gt;'&gt;"),
        (
            "&copy; &copy &#65; &#65<!-- a -->",
            "© &amp;copy A &amp;#65",
        ),
        (
            "<a href='?a&copy&amp;b' onclick=c>",
            r#"<a href="~/?a&amp;copy&amp;b"></a>"#,
        ),
    ] {
        check_with(&policy, typed, expected);
    }
}

#[test]
fn a_typed_formula_or_frame_is_markup_up_to_its_end_tag() {
    let builder = default_with(&[EscapeTags]).allow_tags(["math", "mi"]);
    let policy = builder.allow_any_frame(true).build().unwrap();
    check_with(
        &policy,
        "<math><mi>a</mi></math><mi>",
        "<math><mi>a</mi></math>&lt;mi&gt;",
    );
    check_with(&policy, "a</iframe>", "a&lt;/iframe&gt;");
    let typed = "<iframe src=https://a.example/>inside</iframe>after";
    assert!(
        clean(&policy, &Context::new(), typed)
            .as_str()
            .ends_with("></iframe>after")
    );
}

#[test]
fn a_typed_frame_takes_no_text_with_it() {
    let policy = Policy::broad().into_builder().enable([EscapeTags]);
    let policy = policy.allow_any_frame(true).build().unwrap();
    for start in ["", "<math>"] {
        let typed = format!("{start}<iframe src=https://a.example/><br>Vec<String> a<b <!--<-->");
        let text = clean(&policy, &Context::new(), &typed).to_text();
        assert!(text.contains("Vec<String> a<b"), "{text}");
    }
}

#[test]
fn a_listed_font_size_that_grows_is_capped_and_stays() {
    for (size, capped) in [
        ("120%", "min(120%,200px)"),
        ("1.5em", "min(1.5em,200px)"),
        ("80%", "80%"),
    ] {
        let typed = format!("<p style='font-size: {size}; color: red'>a</p>");
        let expected = format!(r#"<p style="font-size:{capped};color:red">a</p>"#);
        assert_eq!(
            settled(&Policy::broad(), &Context::new(), &typed).as_str(),
            expected
        );
    }
}

/// The text, with each link as `[text](URL)`.
fn links(policy: &Policy, typed: &str) -> String {
    let html = abridged(&settled(policy, &Context::new(), typed));
    let mut pieces = html.split("<a href=\"");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |all, piece| {
        let (url, rest) = piece.split_once("\">").unwrap();
        format!("{all}[{}", rest.replacen("</a>", &format!("]({url})"), 1))
    })
}

#[test]
fn each_kind_of_address_has_its_option() {
    let typed = "http://a.org/x@b.org b.org c@d.org";
    for (option, expected) in [
        (
            LinkBareUrls,
            "[http://a.org/x@b.org](http://a.org/x@b.org) b.org c@d.org",
        ),
        (
            LinkBareDomains,
            "http://a.org/x@b.org [b.org](https://b.org) c@d.org",
        ),
        (
            LinkMailAddresses,
            "http://a.org/x@b.org b.org [c@d.org](mailto:c@d.org)",
        ),
    ] {
        assert_eq!(
            links(&default_with(&[option]).build().unwrap(), typed),
            expected
        );
    }
}

#[test]
fn a_bare_address_ends_where_a_reader_would_end_it() {
    let policy = default_with(&[EscapeTags, LinkBareDomains, LinkMailAddresses])
        .build()
        .unwrap();
    for (typed, expected) in [
        (
            "(see a.org/b_(c)).",
            "(see [a.org/b_(c)](https://a.org/b_(c))).",
        ),
        (
            "a.co.uk:80/?b&c, or a.org?",
            "[a.co.uk:80/?b&amp;c](https://a.co.uk:80/?b&amp;c), or [a.org](https://a.org)?",
        ),
        (
            "Bo <b.o+1%@a.museum>",
            "Bo &lt;[b.o+1%@a.museum](mailto:b.o+1%25@a.museum)&gt;",
        ),
        (
            "看a.cn。a.sh/b",
            "看[a.cn](https://a.cn)。[a.sh/b](https://a.sh/b)",
        ),
    ] {
        assert_eq!(links(&policy, typed), expected);
    }
    for words in [
        "main.rs setup.py a.txt 1.5 e.g. done.It ASP.NET",
        "@ann@a.org /etc/a.org a.at(1) café.org a..org",
    ] {
        assert_eq!(links(&policy, words), words);
    }
}

#[test]
fn links_keep_to_the_policy_and_out_of_the_elements_that_it_names() {
    let builder = default_with(&[LinkBareUrls, LinkMailAddresses]);
    let typed = "<code>www.a.org</code><q>www.b.org</q>";
    assert_eq!(
        links(&builder.clone().build().unwrap(), typed),
        "<code>www.a.org</code><q>[www.b.org](https://www.b.org)</q>"
    );
    let policy = builder.clone().set_unlinked_tags(["Q"]).build().unwrap();
    assert_eq!(
        links(&policy, typed),
        "<code>[www.a.org](https://www.a.org)</code><q>www.b.org</q>"
    );
    for builder in [
        builder.clone().remove_url_schemes(["mailto"]),
        builder.remove_tags(["a"]),
    ] {
        assert_eq!(links(&builder.build().unwrap(), "a@b.org"), "a@b.org");
    }
}

#[test]
fn the_link_hook_changes_or_drops_and_can_write_no_markup() {
    let replace = |url: &str, text: &str| LinkVerdict::Replace {
        url: url.into(),
        text: text.into(),
    };
    let policy = default_with(&[LinkBareDomains]).link_hook(move |link| match link.text() {
        "a.org/?b&c" => replace(&link.url().replace("a.org", "z.org"), "<i>"),
        "b.org" => replace("javascript:steal()", "b"),
        "c.org" => LinkVerdict::Drop,
        _ => LinkVerdict::Keep,
    });
    let html = clean(
        &policy.build().unwrap(),
        &Context::new(),
        "a.org/?b&amp;c b.org c.org d.org",
    );
    assert_eq!(
        abridged(&html),
        r#"<a href="https://z.org/?b&amp;c">&lt;i&gt;</a> b.org c.org <a href="https://d.org">d.org</a>"#
    );
}

#[test]
fn an_allowed_sandbox_only_takes_rights_away() {
    for preset in [Policy::default(), Policy::article(), Policy::mail()] {
        let builder = preset.into_builder().allow_frame_hosts(["a.example"]);
        let policy = builder.allow_attributes("*", ["sandbox"]).build().unwrap();
        let context = crate::support::context().with_remote_content(true);
        for (typed, kept) in [("", ""), ("allow-forms\nAllow-Popups", "allow-popups")] {
            let body = format!(
                "<p sandbox>a<iframe sandbox='{typed}' src=https://a.example/ width=90></iframe>"
            );
            let html = Sanitizer::new()
                .with_policy(policy.clone())
                .clean_with(&body, &context);
            let html = html.unwrap().to_string();
            assert!(
                html.contains(&format!(r#" sandbox="{kept}"></iframe>"#)),
                "{html}"
            );
            assert_eq!(html.matches("sandbox").count(), 1, "{html}");
        }
    }
}

#[test]
fn only_a_listed_frame_has_an_origin() {
    for preset in [Policy::default(), Policy::article()] {
        let builder = preset
            .into_builder()
            .allow_frame_hosts(["listed.example"])
            .allow_any_frame(true);
        let policy = builder
            .clone()
            .allow_attributes("iframe", ["sandbox"])
            .build()
            .unwrap();
        let frame = |policy: &Policy, url: &str| {
            let typed =
                format!("<iframe src={url} sandbox='allow-same-origin allow-scripts'>a</iframe>");
            let html = settled(policy, &crate::support::context(), &typed).to_string();
            html.contains("<iframe").then(|| {
                (
                    html.contains("allow-scripts"),
                    html.contains("allow-same-origin"),
                )
            })
        };
        assert_eq!(
            frame(&policy, "https://listed.example/a"),
            Some((true, true))
        );
        for url in [
            "https://other.example/",
            "/own",
            "https://listed.example@example.org/",
            "https://listed.example:8/",
        ] {
            assert_eq!(frame(&policy, url), Some((true, false)), "{url}");
        }
        for url in [
            "http://other.example/",
            "javascript:steal()",
            "data:text/html,a",
        ] {
            assert_eq!(frame(&policy, url), None, "{url}");
        }
        assert_eq!(
            frame(
                &builder.remove_tags(["iframe"]).build().unwrap(),
                "https://other.example/"
            ),
            None
        );
    }
}
