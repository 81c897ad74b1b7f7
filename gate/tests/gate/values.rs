//! URLs, ids and classes.

use fumehood_gate::{Check, Rejection, Terms, Writer};

use crate::support::{GATE, verify_under};

const BLOCKING: Terms<'_> = Terms {
    prefix: "",
    prefixes_names: false,
    only_loads: Some(&|url| url == "/own"),
};

/// The verdict of the reader, which has to be the writer's too.
fn attribute(terms: Terms<'_>, tag: &str, name: &str, value: &str) -> Check {
    let (mut writer, element) = (Writer::new(&GATE, terms, 0), GATE.element(tag).unwrap());
    let mut start = writer.start(element).unwrap();
    let written = start
        .attributes()
        .add(element.attribute(name).unwrap(), value);
    start.finish();
    assert_eq!(
        writer.markup().contains(&format!(" {name}=")),
        written.is_ok() || (tag, name) == ("iframe", "sandbox")
    );
    let end = if tag == "iframe" {
        &format!(" sandbox=\"{FRAME_SANDBOX}\"></iframe>")
    } else {
        ">"
    };
    let value = value.replace('&', "&amp;").replace('"', "&quot;");
    assert_eq!(
        verify_under(terms, &format!("<{tag} {name}=\"{value}\"{end}")),
        written,
        "{value:?}"
    );
    written
}

const FRAME_SANDBOX: &str = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-presentation";

#[test]
fn a_url_is_relative_or_has_an_allowed_scheme() {
    for (url, as_link, as_load) in [
        ("https://a.test/?a&b", true, true),
        ("http:a", true, true),
        (" HT\ntP:a", true, true),
        ("MailTo:a", true, true),
        ("", true, true),
        ("a/b:c", true, true),
        ("1a:b", true, true),
        ("a b:c", true, true),
        ("javascript:a", false, false),
        ("\u{1} java\tscript:a", false, false),
        ("a+b-c.1:d", false, false),
        ("data:image/PNG;base64,a", false, true),
        ("data:IMAGE/gif,a", false, true),
        ("data:image/svg+xml,a", false, false),
        ("data:text/png,a", false, false),
    ] {
        let passes = |name| attribute(Terms::default(), "img", name, url).is_ok();
        assert_eq!(
            (passes("href"), passes("src")),
            (as_link, as_load),
            "{url:?}"
        );
    }
}

#[test]
fn where_loads_are_blocked_only_links_and_local_images_pass() {
    for (name, url, passes) in [
        ("href", "https://a.test/", true),
        ("src", "https://a.test/", false),
        ("src", "/other", false),
        ("src", "/own", true),
        ("src", "data:image/png,a", true),
        ("srcset", "/own 1.5x, /own, data:image/png,a 640w", true),
        ("srcset", "/own 2x, /other", false),
        ("srcset", "/own, /other 2x", false),
        ("srcset", "/own 2x,/other", false),
        ("style", "cursor:url(\"/own\")", true),
        ("style", "cursor:url(\"/other\")", false),
    ] {
        assert_eq!(
            attribute(BLOCKING, "img", name, url).is_ok(),
            passes,
            "{url}"
        );
    }
    for set in [
        ",javascript:a",
        "a,, javascript:a",
        "a (, b",
        "a 2x 3x, javascript:a",
    ] {
        assert!(
            attribute(Terms::default(), "img", "srcset", set).is_err(),
            "{set}"
        );
    }
}

#[test]
fn a_frame_loads_only_from_a_listed_host_and_keeps_its_sandbox() {
    let frame = |terms, name, value| attribute(terms, "iframe", name, value).is_ok();
    for url in [
        "https://frame.test",
        "https://frame.test/a",
        "https://frame.test?a",
        "https://frame.test#a",
    ] {
        assert!(
            frame(Terms::default(), "src", url) && !frame(BLOCKING, "src", url),
            "{url}"
        );
    }
    for url in [
        "http://frame.test/",
        "https://frame.test.a/",
        "https://frame.test@a/",
        "/own",
        "data:image/png,a",
    ] {
        assert!(!frame(Terms::default(), "src", url), "{url}");
    }
    assert!(!frame(Terms::default(), "sandbox", "allow-top-navigation"));
}

#[test]
fn the_caller_can_turn_down_any_url_and_nothing_else() {
    let verify = |markup| GATE.verify(markup, Terms::default(), |_| false).map(drop);
    assert_eq!(
        [verify("<br href=\"a\">"), verify("<br src=\"https://a\">")],
        [Err(Rejection::Url); 2]
    );
    assert_eq!(verify("<br id=\"a\">"), Ok(()));
}

#[test]
fn ids_names_and_a_boxs_classes_have_their_prefix() {
    for prefixes_names in [false, true] {
        let terms = Terms {
            prefix: "p-",
            prefixes_names,
            only_loads: None,
        };
        let passes = |name, value| attribute(terms, "br", name, value).is_ok();
        assert!(
            passes("id", "p-a")
                && !passes("id", "a")
                && passes("name", "p-a")
                && passes("class", "a")
        );
        assert_eq!(passes("name", "a"), !prefixes_names);
        assert!(!passes("data-fumehood-scope", "p-a"));

        let (mut writer, element) = (
            Writer::for_mail_box(&GATE, terms, 0),
            GATE.element("br").unwrap(),
        );
        let mut tag = writer.start(element).unwrap();
        let mut add = |name, value| {
            tag.attributes()
                .add(element.attribute(name).unwrap(), value)
        };
        assert_eq!(
            [add("class", "p-a language-c"), add("id", "p-a")],
            [Ok(()); 2]
        );
        assert_eq!(
            [add("class", "p-a\nb"), add("id", "a")],
            [Err(Rejection::Prefix); 2]
        );
    }
}

#[test]
fn only_the_base64_of_an_image_can_be_swapped_and_only_for_base64() {
    let image = |data: &str| format!(r#"<img src="data:image/png;base64,{data}">"#);
    let others = r#"<a href="a;base64,A"></a>data:image/png;base64,A"#;
    let verified = GATE.verify(&(image("A") + others), Terms::default(), |_| true);
    for (given, kept) in [("B+/=", "B+/="), ("\"><script>", "A")] {
        let swapped = verified.as_ref().unwrap().with_image_data(|_| Some(given));
        assert_eq!(swapped.as_str(), image(kept) + others);
    }
}

#[test]
fn a_frames_sandbox_can_only_lose_rights() {
    let sandboxed = |tag: &str, wanted| {
        let mut writer = Writer::new(&GATE, Terms::default(), 0);
        let start = writer.start(GATE.element(tag).unwrap())?;
        start.finish_frame(wanted)?;
        writer.finish().map(|markup| markup.as_str().to_owned())
    };
    for (wanted, kept) in [
        ("", ""),
        ("allow-top-navigation \"><script>", ""),
        (
            "ALLOW-POPUPS allow-forms allow-scripts",
            "allow-scripts allow-popups",
        ),
        (FRAME_SANDBOX, FRAME_SANDBOX),
    ] {
        let expected = format!("<iframe sandbox=\"{kept}\"></iframe>");
        assert_eq!(sandboxed("iframe", wanted), Ok(expected));
    }
    assert_eq!(sandboxed("img", ""), Err(Rejection::Name));
}
