use fumehood_core::{Policy, PolicyBuilder, PolicyError};

use crate::support::{BLANK_GIF, article, check_with, clean, context};

fn presets() -> [PolicyBuilder; 2] {
    [Policy::default().into_builder(), article()]
}

/// Asserts that `change` is refused from either preset, in a message that holds `name`.
#[track_caller]
fn refusal(name: &str, change: impl Fn(PolicyBuilder) -> PolicyBuilder) -> PolicyError {
    let [error, other] = presets().map(|preset| change(preset).build().expect_err(name));
    assert_eq!(error, other);
    assert!(error.to_string().contains(&name.to_lowercase()), "{error}");
    error
}

#[test]
fn what_cannot_be_safe_is_refused() {
    let mut errors = Vec::new();
    let tags = "script SCRIPT style iframe noscript noembed noframes textarea title xmp plaintext \
        object embed base meta link form svg template annotation-xml mglyph";
    for tag in tags.split(' ') {
        errors.push(refusal(tag, |builder| builder.allow_tags([tag])));
    }
    for name in "onclick ONLOAD style srcdoc formaction form ping is".split(' ') {
        errors.push(refusal(name, |builder| {
            builder.allow_attributes("a", [name])
        }));
        errors.push(refusal(name, |builder| {
            builder.allow_global_attributes([name])
        }));
    }
    for scheme in ["javascript", "JavaScript", "vbscript", "data", "blob"] {
        errors.push(refusal(scheme, |builder| {
            builder.allow_url_schemes([scheme])
        }));
    }
    for error in errors {
        assert!(matches!(error, PolicyError::Unsafe { .. }), "{error}");
    }
}

#[test]
fn a_misspelled_name_is_refused_whether_allowed_or_removed() {
    for name in [
        "",
        " img",
        "<img>",
        "a b",
        "http:",
        "xlink:href",
        "é",
        "data-*",
    ] {
        for error in [
            refusal(name, |builder| builder.allow_tags([name])),
            refusal(name, |builder| builder.remove_tags([name])),
            refusal(name, |builder| builder.allow_attributes("a", [name])),
            refusal(name, |builder| builder.allow_attributes(name, ["title"])),
            refusal(name, |builder| builder.remove_attributes(name, ["title"])),
            refusal(name, |builder| builder.remove_global_attributes([name])),
            refusal(name, |builder| builder.allow_url_schemes([name])),
            refusal(name, |builder| builder.remove_url_schemes([name])),
        ] {
            assert!(matches!(error, PolicyError::InvalidName { .. }), "{error}");
        }
    }
    for host in [
        "",
        "*.example.net",
        "https://example.net",
        "example.net/",
        "example.net:443",
        "bücher.example",
    ] {
        let error = refusal(host, |builder| builder.allow_frame_hosts([host]));
        assert!(matches!(error, PolicyError::InvalidName { .. }), "{error}");
    }
}

#[test]
fn settings_that_cannot_work_together_are_refused() {
    assert_eq!(
        refusal("rel", |builder| builder.allow_attributes("a", ["rel"])),
        PolicyError::RelConflict
    );
    assert_eq!(
        refusal("rel", |builder| builder.allow_global_attributes(["rel"])),
        PolicyError::RelConflict
    );
    let many = refusal("120", |builder| {
        builder.allow_attributes("p", (0..121).map(|n| format!("data-{n}")))
    });
    assert!(matches!(many, PolicyError::TooManyAttributes { .. }));
}

#[test]
fn either_preset_can_be_widened_and_narrowed() {
    for preset in presets() {
        let policy = preset
            .allow_tags(["My-Note", "script", "b"])
            .remove_tags(["B", "script"])
            .allow_attributes("MY-NOTE", ["Data-Kind"])
            .allow_global_attributes(["class"])
            .remove_attributes("i", ["class"])
            .remove_global_attributes(["title"])
            .allow_url_schemes(["Gemini"])
            .remove_url_schemes(["HTTP"])
            .build()
            .unwrap();
        check_with(
            &policy,
            "<my-note data-kind=a class=b title=c><b>d</b><i class=e data-kind=f></i><code class=g></code><script>h</script>\
             <a href=gemini://example.org/></a><a href=http://example.org/></a>",
            r#"<my-note data-kind="a" class="b">d<i></i><code class="g"></code><a href="gemini://example.org/"></a><a></a></my-note>"#,
        );
    }
}

#[test]
fn the_link_rel_is_set_left_out_or_left_to_the_author() {
    for preset in presets() {
        for (builder, expected) in [
            (
                preset.clone().link_rel(Some("ugc \"<")),
                r#"<a rel="ugc &quot;&lt;"></a>"#,
            ),
            (preset.clone().link_rel(None), "<a></a>"),
            (
                preset.link_rel(None).allow_attributes("a", ["rel"]),
                r#"<a rel="me"></a>"#,
            ),
        ] {
            assert_eq!(
                clean(&builder.build().unwrap(), &context(), "<a rel=me>").as_str(),
                expected
            );
        }
    }
}

#[test]
fn an_allowed_attribute_that_holds_a_url_is_checked() {
    for preset in presets() {
        let policy = preset.allow_global_attributes([
            "background",
            "cite",
            "href",
            "longdesc",
            "poster",
            "src",
            "srcset",
        ]);
        let html = "<p background=U cite=U href=U longdesc=U poster=U src=U srcset=U>";
        for url in ["javascript:a()", BLANK_GIF] {
            check_with(
                &policy.clone().build().unwrap(),
                &html.replace('U', url),
                "<p></p>",
            );
        }
    }
}

#[test]
fn the_repairs_bring_back_nothing_that_was_removed() {
    let html = format!(
        "<img data-src=a data-srcset=b><img src={BLANK_GIF}><embed src=c><video data-poster=d></video>"
    );
    let fewer_tags = article().remove_tags(["a", "img", "video"]);
    check_with(&fewer_tags.build().unwrap(), &html, "");
    let fewer_urls = article()
        .remove_global_attributes(["srcset", "poster", "href"])
        .remove_url_schemes(["data"]);
    check_with(
        &fewer_urls.build().unwrap(),
        &html,
        r#"<img src="~/a"><img><a>Embedded content</a><video controls=""></video>"#,
    );
}

#[test]
fn words_stay_apart_whichever_block_is_removed() {
    let html =
        "a<p>b</p>c<br>d<ul><li>e<li>f</ul><table><tr><td>g<td>h<tr><td>i</table>j<pre>k</pre>l";
    for tags in [
        "p",
        "p div",
        "br",
        "ul li",
        "table",
        "tr",
        "td",
        "table tbody tr td",
        "pre div",
    ] {
        let policy = article().remove_tags(tags.split(' ')).build().unwrap();
        let text = clean(&policy, &context(), html).to_text();
        assert_eq!(
            text.split_whitespace().count(),
            12,
            "without {tags}: {text:?}"
        );
    }
}
