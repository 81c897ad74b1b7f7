//! What a gate can be told to allow, and that it allows nothing else.

use fumehood_gate::{Banned, Gate, NameKind, Rejection, Terms};

use crate::support::{GATE, TAGS, nested, verify};

#[test]
fn no_harmful_name_can_be_allowed() {
    let mut gate = Gate::default();
    let is_unsafe = |verdict| matches!(verdict, Err(Banned::Unsafe(_)));
    for tag in [
        "script", "style", "textarea", "base", "form", "template", "mglyph", "svg",
    ] {
        assert!(is_unsafe(gate.allow_element(tag, []).map(drop)), "{tag}");
    }
    for attribute in ["onclick", "srcdoc", "formaction", "form", "ping"] {
        assert!(
            is_unsafe(gate.allow_element("p", [attribute]).map(drop)),
            "{attribute}"
        );
    }
    for prefix in ["src", "on-"] {
        assert!(
            is_unsafe(gate.allow(NameKind::AttributePrefix, prefix)),
            "{prefix}"
        );
    }
    for scheme in ["javascript", "data"] {
        assert!(is_unsafe(gate.allow(NameKind::Scheme, scheme)), "{scheme}");
    }
    for property in ["position", "-moz-binding", "--a"] {
        assert!(
            is_unsafe(gate.allow(NameKind::StyleProperty, property)),
            "{property}"
        );
    }
    assert!(gate.element("p").is_none() && gate.element("script").is_none());
    assert!(gate.allow_element("mo", ["form", "font", "a_b"]).is_ok());
    assert!(
        gate.allow(NameKind::StyleProperty, "-webkit-a").is_ok()
            && gate.allow(NameKind::Scheme, "web+a.b").is_ok()
    );
}

#[test]
fn a_name_has_one_spelling() {
    for name in [
        "", "SCRIPT", "sCript", "1a", "-a", "a b", "a>", "a\0", "a_b", "é",
    ] {
        assert_eq!(NameKind::Tag.check(name), Err(Banned::Misspelled), "{name}");
    }
}

#[test]
fn only_the_listed_names_pass() {
    for markup in [
        "<u></u>",
        "<ab></ab>",
        "<figcaptions></figcaptions>",
        "<P></P>",
        "<p lang=\"a\"></p>",
        "<p",
    ] {
        for after in ["", "and enough more to fill a vector"] {
            assert_eq!(
                verify(&[markup, after].concat()),
                Err(Rejection::Name),
                "{markup}"
            );
        }
    }
    let is_free = |tag: &&str| {
        !matches!(verify(&nested([*tag], "")), Err(Rejection::Nesting(_))) && *tag != "iframe"
    };
    for tag in TAGS.split(' ').filter(is_free) {
        assert_eq!(
            verify(&(nested([tag], "") + &"x".repeat(20))),
            Ok(()),
            "{tag}"
        );
    }
}

#[test]
fn an_attribute_is_found_by_name_prefix_or_namespace() {
    let is_allowed = |name| GATE.attribute(GATE.element("p").unwrap(), name).is_some();
    for name in ["href", "xlink:href", "aria-é", "xml:aria-a"] {
        assert!(is_allowed(name), "{name}");
    }
    for name in [
        "lang",
        "xlink:lang",
        "a:href",
        "aria",
        "aria-a b",
        "aria-A",
        "aria-\n",
        "aria-a=b",
    ] {
        assert!(!is_allowed(name), "{name}");
    }
}

#[test]
fn a_required_rel_cannot_be_left_out() {
    let mut gate = Gate::default();
    gate.allow_element("a", ["title"])
        .unwrap()
        .require_rel("a&b");
    let verify = |markup| gate.verify(markup, Terms::default(), |_| true).is_ok();
    assert!(verify(
        r#"<a rel="a&amp;b"></a><a title="" rel="a&amp;b"></a>"#
    ));
    assert!(!verify("<a></a>") && !verify(r#"<a title=""></a>"#) && !verify(r#"<a rel="c"></a>"#));
}

#[test]
fn the_last_call_for_a_name_counts() {
    let mut gate = Gate::default();
    gate.allow_element("a", ["title"]).unwrap();
    gate.allow_element("b", []).unwrap();
    gate.allow_element("a", ["lang"]).unwrap();
    let verify = |tag| {
        let markup = nested(["b", tag], "and enough more to fill a vector");
        gate.verify(&markup, Terms::default(), |_| true).map(drop)
    };
    assert_eq!(verify(r#"a lang="en""#), Ok(()));
    assert_eq!(verify(r#"a title="a""#), Err(Rejection::Name));
}
