//! The drop-in beside ammonia. `.ci/ammonia-tests` also runs ammonia's own tests on it.

mod differential;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use differential::{Route, compare, equals_ammonia};
use fumehood_ammonia::{Budget, Builder, Limit, Refusal, Url, UrlRelative};
use fumehood_fixtures::{corpus, hostile, names, page, proptest_config};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

#[test]
fn random_settings_and_bodies_equal_ammonia() {
    let mut runner = TestRunner::new(proptest_config(6000));
    let routes = RefCell::new(HashMap::<_, u32>::new());
    let result = runner.run(&vec(any::<u8>(), 70..230), |input| {
        *routes
            .borrow_mut()
            .entry(equals_ammonia(&input))
            .or_default() += 1;
        Ok(())
    });
    result.unwrap();
    // Settings that contradict themselves satisfy the property, whatever the body.
    let (routes, cases) = (routes.into_inner(), runner.config().cases);
    assert!(routes[&Route::Compared] * 4 > cases * 3, "{routes:?}");
    assert_eq!(routes.len(), 2, "{routes:?}");
}

/// The same source has to compile against both crates. It gives the output, and the relative URLs that
/// a callback was asked about.
macro_rules! cleaned {
    ($krate:ident, $tags:expr, $attributes:expr, $body:expr) => {{
        let asked = Arc::new(Mutex::new(Vec::new()));
        let html = ($krate::Builder::empty())
            .clean_content_tags([].into())
            .link_rel(None)
            .tags($tags.iter().copied().collect())
            .generic_attributes($attributes.iter().copied().collect())
            .url_relative($krate::UrlRelative::Custom(Box::new(logging(
                asked.clone(),
            ))))
            .clean($body)
            .to_string();
        (html, asked.lock().unwrap().clone())
    }};
}

fn logging(asked: Arc<Mutex<Vec<String>>>) -> impl Fn(&str) -> Option<Cow<'_, str>> {
    move |url| {
        asked.lock().unwrap().push(url.to_owned());
        Some(url.into())
    }
}

/// A random draw would seldom put a rare tag and its one special attribute together.
#[test]
fn every_known_name_has_ammonias_rules_for_urls_in_every_namespace() {
    const URLS: [&str; 11] = [
        "background",
        "href",
        "xlink:href",
        "src",
        "srcset",
        "cite",
        "data",
        "poster",
        "action",
        "formaction",
        "ping",
    ];
    let check = |tag: &str, attributes: &[&str]| {
        for (parent, value) in ["", "<math>", "<svg>"]
            .into_iter()
            .flat_map(|parent| ["javascript:a", "b"].map(|value| (parent, value)))
        {
            let written: Vec<_> = attributes
                .iter()
                .map(|name| format!("{name}={value}"))
                .collect();
            let body = format!("{parent}<{tag} {}>x", written.join(" "));
            let tags = ["math", "svg", tag];
            let (ours, theirs) = (
                cleaned!(fumehood_ammonia, tags, attributes, &body),
                cleaned!(ammonia, tags, attributes, &body),
            );
            page::assert_equal_or_mended(&ours.0, &theirs.0, false, &body);
            assert_eq!(ours.1, theirs.1, "{body}");
        }
    };
    let all: Vec<_> = names::all().iter().map(String::as_str).collect();
    assert!(all.contains(&"set") && all.contains(&"animateColor"));
    for tag in &all {
        check(tag, &URLS);
    }
    for tag in [
        "a",
        "blockquote",
        "button",
        "form",
        "img",
        "mi",
        "object",
        "set",
        "video",
    ] {
        all.chunks(100)
            .for_each(|attributes| check(tag, attributes));
    }
}

#[test]
fn rare_parents_hold_what_they_do_in_ammonia() {
    let tags = [
        "annotation-xml",
        "b",
        "math",
        "mi",
        "mrow",
        "option",
        "select",
        "selectedcontent",
        "svg",
    ];
    for body in [
        "<math><mi><b>a</b><svg>b</svg></mi><mo><b>c",
        "<math><annotation-xml encoding=text/html><b>a</b><svg>b",
        "<math><annotation-xml encoding=TEXT/HTML title=text/html><b>a</b>b",
        "<math><annotation-xml><svg>a</svg><mrow definitionURL=b>c",
        "<selectedcontent>a</selectedcontent><math><mi><selectedcontent>b",
        "<select><selectedcontent>b</selectedcontent>c",
    ] {
        let attributes = ["definitionURL", "encoding", "title"];
        assert_eq!(
            cleaned!(fumehood_ammonia, tags, attributes, body),
            cleaned!(ammonia, tags, attributes, body),
            "{body}"
        );
    }
}

#[test]
fn a_selectedcontent_is_emptied_inside_any_number_of_selects() {
    let body = "<select><object><select><selectedcontent>gone";
    let (html, _) = cleaned!(fumehood_ammonia, ["select", "selectedcontent"], [""], body);
    assert!(!html.contains("gone"), "{html}");
}

#[test]
fn a_callback_is_asked_about_each_copy_of_a_long_attribute() {
    let body = format!("<p><a href={}><p>x<p>x", "a".repeat(64));
    let theirs = cleaned!(ammonia, ["a"], ["href"], &body);
    assert_eq!(theirs.1.len(), 3);
    assert_eq!(cleaned!(fumehood_ammonia, ["a"], ["href"], &body), theirs);
}

#[test]
fn a_mathml_set_cannot_run_script() {
    let mut builder = Builder::new();
    builder
        .add_tags(["math", "set"])
        .add_generic_attributes(["href"]);
    let html = builder.clean("<math><set href=javascript:alert(1)>x");
    assert_eq!(html.to_string(), "<math><set>x</set></math>");
}

#[test]
fn the_urls_of_a_background_a_ping_and_an_image_set_are_checked() {
    let mut builder = Builder::new();
    builder
        .add_generic_attributes(["background", "ping", "style"])
        .filter_style_properties(["background", "color"].into())
        .url_relative(UrlRelative::RewriteWithBase(
            Url::parse("https://a.example").unwrap(),
        ));
    for (attribute, expected) in [
        ("background=file:/b", ""),
        ("background=b", r#" background="https://a.example/b""#),
        ("ping='https://b file:/c'", ""),
        (
            "ping=' https://b  c'",
            r#" ping="https://b https://a.example/c""#,
        ),
        (
            r#"style='background:image-set("file:/b" 1x);color:rgba(0,0,0,1)'"#,
            r#" style="color:rgba(0, 0, 0, 1)""#,
        ),
        (
            r#"style='background:image-set("b" 1x)'"#,
            r#" style="background:image-set(url(&quot;https://a.example/b&quot;) 1x)""#,
        ),
    ] {
        let html = builder.clean(&format!("<p {attribute}>")).to_string();
        assert_eq!(html, format!("<p{expected}></p>"));
    }
}

#[test]
fn clean_bounds_the_growth_of_every_hostile_shape_and_keeps_the_text() {
    let mut with_comments = Builder::new();
    with_comments.strip_comments(false);
    let quotes = format!(
        "<p><b title='{}'>{}",
        "\"".repeat(8000),
        "<p>x".repeat(2000)
    );
    let adopted = format!("<b title={}>{}", "t".repeat(8000), "<div>x</b>".repeat(800));
    let ladder = format!(
        "<b title={}>{}x{}",
        "t".repeat(8000),
        "<div>".repeat(800),
        "</b>".repeat(100)
    );
    let shapes = hostile::SHAPES
        .iter()
        .filter(|shape| shape.name.starts_with("reopened-"));
    for body in shapes
        .map(|shape| shape.body(32 << 10))
        .chain([quotes, adopted, ladder])
    {
        let words = |html: &str| html.matches(">x").count();
        for html in [
            Builder::new().clean(&body),
            with_comments.clean(&format!("<!---->{body}")),
        ] {
            let html = html.to_string();
            assert!(
                html.len() < 28 * body.len() + (64 << 10),
                "{} of {body:.40}",
                html.len()
            );
            assert_eq!(words(&html), words(&body), "{body:.40}");
        }
    }
}

#[test]
fn a_path_that_would_take_minutes_leaves_its_style() {
    let url = format!(
        "mailto:/C:\\\\{}{}",
        "a".repeat(1 << 19),
        "/..".repeat(1 << 18)
    );
    let html = Builder::new()
        .add_generic_attributes(["style"])
        .filter_style_properties(["background", "top"].into())
        .clean(&format!("<p style='background:url({url});top:0'>"));
    assert_eq!(html.to_string(), r#"<p style="top:0"></p>"#);
}

#[test]
fn copies_within_the_bound_are_ammonias() {
    let body = format!(
        "<p><a href=/{}><b><i>{}",
        "a".repeat(200),
        "<p>One more line.".repeat(200)
    );
    assert_eq!(fumehood_ammonia::clean(&body), ammonia::clean(&body));
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn no_body_of_the_corpus_reaches_the_bound_on_growth() {
    for body in [corpus::feeds(), corpus::pages(), corpus::mails()].concat() {
        let [ours, theirs] =
            [fumehood_ammonia::clean, ammonia::clean].map(|clean| clean(&body.html));
        page::assert_equal_or_mended(&ours, &theirs, false, &body.source);
    }
}

proptest! {
    #![proptest_config(proptest_config(20_000))]

    #[test]
    fn is_html_equals_ammonia(input in r#"(<a|</a|a=|[<>/="' a!?&\r\x00é]){0,12}"#) {
        prop_assert_eq!(fumehood_ammonia::is_html(&input), ammonia::is_html(&input));
    }
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn the_corpus_equals_ammonia_under_random_settings() {
    const TAGS: &[&str] = &[
        "a", "img", "span", "iframe", "source", "math", "mi", "template",
    ];
    const ATTRIBUTES: &[&str] = &["href", "src", "srcset", "style", "class", "id", "target"];
    let feeds = corpus::feeds().into_iter().step_by(4);
    let mut state = 1_u64;
    for article in feeds.chain(corpus::parser_tests()) {
        let choices = [(); 64].map(|()| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            state.to_be_bytes()[0]
        });
        compare(&choices, [TAGS, ATTRIBUTES], &article.html);
    }
}

#[test]
fn a_change_after_a_clean_takes_effect() {
    let mut builder = Builder::new();
    assert_eq!(builder.clean("<b>x<!---->").to_string(), "<b>x</b>");
    assert_eq!(builder.rm_tags(["b"]).clean("<b>x").to_string(), "x");
    builder.strip_comments(false);
    assert_eq!(builder.clean("<i><!---->").to_string(), "<i><!----></i>");
    assert_eq!(
        builder.rm_tags(["i"]).clean("<i><!---->").to_string(),
        "<!---->"
    );
}

#[test]
fn forced_attributes_come_in_the_order_of_their_names() {
    let mut builder = Builder::new();
    for name in ["d", "b", "e", "a", "c"] {
        builder.set_tag_attribute_value("p", name, "");
    }
    assert_eq!(
        builder.clean("<p>").to_string(),
        r#"<p a="" b="" c="" d="" e=""></p>"#
    );
}

#[test]
fn comments_svg_and_plaintext_stay_as_in_ammonia() {
    let tags = [
        "a",
        "animate",
        "foreignObject",
        "linearGradient",
        "p",
        "plaintext",
        "set",
        "svg",
        "table",
    ];
    let attributes = [
        "attributeName",
        "from",
        "href",
        "id",
        "to",
        "values",
        "viewBox",
    ];
    let (mut ours, mut theirs) = (Builder::new(), ammonia::Builder::new());
    ours.add_tags(tags)
        .add_generic_attributes(attributes)
        .strip_comments(false);
    theirs
        .add_tags(tags)
        .add_generic_attributes(attributes)
        .strip_comments(false);
    for body in [
        "<!--><!---><!--a--!><?b><!c></ d><table><!--e-->f<!--\0\r\n--",
        "<svg viewbox='0 0 1 1'><LinearGradient/><foreignObject><p>a</p></foreignObject><desc><p>b</svg>",
        "<svg><a><animate attributeName=href values='/a;javascript:x'/><set attributeName=href to=/b /></a>",
        "<svg><a id=a></a><set href=#a attributeName=href to=javascript:x /><set href=#a attributeName=id to=b />",
        "<template><p id=a></template><svg><a id=a></a><set href=#a attributeName=href to=/b /></svg>",
        "<p><a id=a><p>b</a><svg><set href=#a attributeName=href to=/b /></svg>",
        "<html id=a><svg id=a><set href=#a attributeName=href to=/b /></svg>",
        "<body id=b><html><svg><set href=#a attributeName=href to=/a /><set href=#b attributeName=href to=/b /></svg><html id=a><html id=b>",
        "<p><b>a<plaintext><&amp;\u{a0}></plaintext>",
        "<plaintext><&amp;\u{a0}></plaintext>",
    ] {
        assert_eq!(ours.clean(body).to_string(), theirs.clean(body).to_string());
    }
}

#[test]
fn no_mend_ends_an_svg() {
    let mut builder = Builder::new();
    builder.rm_tags(["table"]).add_tags(["svg"]);
    let html = builder.clean("a<table><td></table><svg>b<a>c").to_string();
    assert!(html.starts_with("a<svg>b<a "), "{html}");
}

#[test]
fn an_svg_that_a_mend_takes_leaves_only_its_text() {
    let html = Builder::new()
        .add_tags(["select", "svg", "textarea", "title"])
        .clean("<select><svg>a<title>&lt;b</title><a>c</a><script>d</script></svg>");
    assert_eq!(html.to_string(), "<select>a&lt;bc</select>");
}

#[test]
fn a_part_of_an_svg_that_lies_too_deep_goes_whole() {
    let body = format!("<svg>a{}b", "<svg>".repeat(24));
    let html = Builder::new().add_tags(["svg"]).clean(&body);
    let kept = format!("<svg>a{}{}", "<svg>".repeat(23), "</svg>".repeat(24));
    assert_eq!(html.to_string(), kept);
}

#[test]
fn the_filter_sees_removed_svg_in_its_mixed_case() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    Builder::new()
        .attribute_filter(move |tag, name, _| {
            log.lock().unwrap().push(format!("{tag} {name}"));
            None
        })
        .clean("<svg viewbox=1><clippath xlink:href=a><g id=unseen>");
    assert_eq!(*seen.lock().unwrap(), ["svg viewBox", "clipPath href"]);
}

#[test]
fn a_reader_may_give_invalid_utf8() {
    let bytes = &b"\xEF\xBB\xBF<b>a\xFF\xE2\x82b\xF0\x9F"[..];
    assert_eq!(
        Builder::new().clean_from_reader(bytes).unwrap().to_string(),
        ammonia::Builder::new()
            .clean_from_reader(bytes)
            .unwrap()
            .to_string(),
    );
}

#[test]
fn clean_ignores_the_budget_that_try_clean_keeps() {
    for body in ["<b>Hello, you", "<b>Hello, you<!---->"] {
        let mut builder = Builder::new();
        builder
            .strip_comments(false)
            .budget(Budget::DEFAULT.with_output_bytes(Some(8)));
        let limit = Limit::OutputBytes(8);
        assert_eq!(
            builder.try_clean(body).err(),
            Some(Refusal::TooSlow { limit })
        );
        assert_eq!(builder.clean(body).to_string(), format!("{body}</b>"));
    }
}

/// With no clock, only the counted limits stand between these bodies and minutes of work.
#[test]
fn counted_limits_end_every_hostile_shape() {
    let budget = Budget::DEFAULT
        .with_cpu_time(None)
        .with_output_bytes(Some(1 << 18))
        .with_tree_bytes(Some(1 << 20))
        .with_host_steps(Some(1 << 20));
    let mut refusals = 0;
    for shape in hostile::SHAPES {
        let body = shape.body(32 << 10);
        for mut builder in [Builder::new(), Builder::empty()] {
            let base = Url::parse("https://example.org/").unwrap();
            builder
                .budget(budget)
                .url_relative(UrlRelative::RewriteWithBase(base));
            builder.attribute_filter(|_, _, value| Some(value.into()));
            match builder.try_clean(&body) {
                Ok(html) => assert!(html.to_string().len() <= 1 << 18),
                Err(_) => refusals += 1,
            }
        }
    }
    assert!(refusals > 0);
}
