//! A file must make the policy that the builder makes, and say where it is wrong.

use super::keys::{KEYS, PRESETS};
use crate::{Policy, PolicyBuilder, PolicyOption, RelativeUrls, Sanitizer};

fn as_json(toml: &str) -> String {
    let json: serde_json::Value = toml::from_str(toml).unwrap();
    serde_json::to_string_pretty(&json).unwrap()
}

/// In both formats, and as part of a larger file.
#[track_caller]
fn assert_makes(toml: &str, expected: PolicyBuilder) {
    let expected = expected.build().unwrap();
    for policy in [
        Policy::from_toml(toml).unwrap(),
        Policy::from_json(&as_json(toml)).unwrap(),
        toml::from_str(toml).unwrap(),
    ] {
        assert_eq!(policy, expected, "{toml}");
    }
}

#[test]
fn every_key_is_the_builders_method_of_that_name() {
    let b = || Policy::default().into_builder();
    let (root, path) = (
        "https://example.org/kiln/".to_owned(),
        "docs/a.md".to_owned(),
    );
    #[rustfmt::skip]
    let cases = vec![
        ("preset = 'article'", Policy::article().into_builder()),
        ("use_context = true", b().use_context()),
        ("id_prefix = 'x-'", b().id_prefix(Some("x-"))),
        ("link_rel = false", b().link_rel(None)),
        ("relative_urls = 'deny'", b().relative_urls(RelativeUrls::Deny)),
        ("relative_urls = 'context'", b().relative_urls(RelativeUrls::Context)),
        ("relative_urls.base = 'https://example.org/kiln/'", b().relative_urls(RelativeUrls::Base(root.clone()))),
        ("relative_urls = { root = 'https://example.org/kiln/', path = 'docs/a.md' }", b().relative_urls(RelativeUrls::Root { root, path })),
        ("proxy = { url = '/camo', key = 'k' }", b().proxy("/camo/", "k")),
        ("allow_attributes.proxy = ['dir']", b().allow_attributes("proxy", ["dir"])),
        ("set_url_schemes = ['https', 'gemini']", b().set_url_schemes(["https", "gemini"])),
        ("allow_url_schemes = ['gemini']", b().allow_url_schemes(["gemini"])),
        ("remove_url_schemes = ['ftp']", b().remove_url_schemes(["ftp"])),
        ("enable = ['inline_images']", b().enable([PolicyOption::InlineImages])),
        ("disable = ['inline-images']\npreset = 'article'", Policy::article().into_builder().disable([PolicyOption::InlineImages])),
        ("preset = 'broad'", Policy::broad().into_builder()),
        ("allow_any_frame = true", b().allow_any_frame(true)),
        ("set_unlinked_tags = ['Q']", b().set_unlinked_tags(["q"])),
        ("enable = ['InlineSvg']\nset_tags = ['b']", b().set_tags(["b"]).enable([PolicyOption::InlineSvg])),
        ("set_tags = []", Policy::empty().into_builder()),
        ("set_tags = ['b', 'i']", b().set_tags(["b", "i"])),
        ("allow_tags = ['section']", b().allow_tags(["section"])),
        ("allow_frame_hosts = ['example.org']", b().allow_frame_hosts(["example.org"])),
        ("remove_tags = ['img']", b().remove_tags(["img"])),
        ("set_dropped_tags = ['nav']", b().set_dropped_tags(["nav"])),
        ("drop_tags = ['nav']", b().drop_tags(["nav"])),
        ("clear_attributes = true", b().clear_attributes()),
        ("clear_attributes = false", b()),
        ("set_attributes.img = ['src']", b().set_attributes("img", ["src"])),
        ("allow_global_attributes = ['dir']", b().allow_global_attributes(["dir"])),
        ("allow_attributes.p = ['dir']", b().allow_attributes("p", ["dir"])),
        ("allow_attribute_prefixes = ['data-']", b().allow_attribute_prefixes(["data-"])),
        ("allow_attribute_values.p.dir = ['rtl']", b().allow_attribute_values("p", "dir", ["rtl"])),
        ("allow_classes.p = ['Note', 'tip']", b().allow_classes("p", ["Note", "tip"])),
        ("allow_classes.p = []", b().allow_classes("p", [""; 0])),
        ("allow_class_prefixes.'*' = ['hl-']", b().allow_class_prefixes("*", ["hl-"])),
        ("allow_style_properties.p = ['color']", b().allow_style_properties("p", ["color"])),
        ("remove_global_attributes = ['title']", b().remove_global_attributes(["title"])),
        ("remove_attributes.a = ['title']", b().remove_attributes("a", ["title"])),
        ("force_attribute.a.target = '_blank'", b().force_attribute("a", "target", Some("_blank"))),
        ("force_attribute.video.controls = false\npreset = 'article'", Policy::article().into_builder().force_attribute("video", "controls", None)),
    ];
    for (key, _) in KEYS {
        assert!(cases.iter().any(|(toml, _)| toml.starts_with(key)), "{key}");
    }
    for (toml, expected) in cases {
        assert_makes(toml, expected);
    }
}

#[test]
fn every_option_and_preset_has_a_name() {
    for &option in PolicyOption::ALL {
        let expected = Policy::article().into_builder().disable([option]);
        assert_makes(
            &format!("preset = 'article'\ndisable = ['{option:?}']"),
            expected,
        );
    }
    for (name, preset) in PRESETS {
        assert_makes(&format!("preset = '{name}'"), preset().into_builder());
    }
}

#[test]
fn order_in_the_file_does_not_matter() {
    let mut lines = [
        "allow_attributes.a = ['title', 'rel']",
        "remove_global_attributes = ['title']",
        "link_rel = false",
        "remove_tags = ['i']",
        "set_tags = ['a', 'b', 'i']",
    ];
    for _ in 0..2 {
        let sanitizer = Sanitizer::new().with_policy(Policy::from_toml(&lines.join("\n")).unwrap());
        let html = sanitizer
            .clean("<a title=t rel=me><b title=t><i><u>x")
            .unwrap();
        assert_eq!(html.as_str(), r#"<a title="t" rel="me"><b>x</b></a>"#);
        lines.reverse();
    }
}

#[test]
fn file_as_people_save_it_makes_the_same_policy() {
    let expected = format!(
        "{:?}",
        Policy::from_toml("allow_tags = ['main']\nlink_rel = false").unwrap()
    );
    for policy in [
        Policy::from_toml("\u{feff}\r\nAllow-Tags = ['MAIN']\r\n\r\nLINK_REL = false\r\n"),
        Policy::from_json("\u{feff}{\r\n\"allowTags\": [\"Main\"], \"link_rel\": null}\r\n"),
    ] {
        assert_eq!(format!("{:?}", policy.unwrap()), expected);
    }
}

#[test]
fn mistake_has_its_line_key_and_cause_in_both_formats() {
    // In each format, the mistake is on the only line that has the marker.
    #[rustfmt::skip]
    let cases = [
        ("\nallow_tags = ['b']\nalow_tags =\t[\n'i']", "alow_tags", "unknown key `alow_tags`; expected one of allow_"),
        ("remove_tags = ['u']\nallow_tags = [\n'b',\n'Script',\n'i']", "Script", "`allow_tags`: the tag `script` cannot be allowed"),
        ("[allow_attributes]\na = ['id']\nimg = [\n'id',\n'onerror']", "onerror", "`allow_attributes`: the attribute `onerror` cannot"),
        ("[force_attribute.a]\nid = 'x'\nonclick = 'x'", "onclick", "`force_attribute`: the attribute `onclick` cannot"),
        ("\nset_url_schemes = ['https',\n'javascript']", "javascript", "`set_url_schemes`: the URL scheme `javascript` cannot"),
        ("\n[allow_style_properties]\n'*' = ['color',\n'position']", "position", "`allow_style_properties`: the style property `position`"),
        ("\nallow_attributes.a = ['id',\n'rel']", "rel", "`allow_attributes`: `rel` on `a` is set by `link_rel`"),
        ("\nremove_url_schemes = ['ftp',\n'http:']", "http:", r#"`remove_url_schemes`: "http:" is not a valid URL scheme"#),
        ("\nenable = ['TextAlign',\n'Sparkle']", "Sparkle", "`enable`: unknown option `Sparkle`; expected one of "),
        ("\n\npreset = 'blog'", "blog", "`preset`: unknown preset `blog`; expected one of article, broad, default"),
        ("\n\nid_prefix = 'a b'", "a b", r#"`id_prefix`: "a b" cannot be the id prefix"#),
        ("\n\nlink_rel = 'ugc\u{a0}me'", "ugc", "`link_rel`: U+00A0 is not ASCII"),
        ("\n\nallow_tags = 'main'", "main", "`allow_tags`: expected a list"),
        ("\nallow_tags = ['b',\n77,\n'i']", "77", "`allow_tags`: expected text in quotes"),
        ("\n\nuse_context = 'yes'", "yes", "`use_context`: expected true or false"),
        ("\n\nrelative_urls = 'https://example.org/'", "example", r#"`relative_urls`: expected "keep""#),
        ("[allow_classes]\np = ['a']\ndrop_tags = ['nav']", "drop_tags", "`allow_classes`: `drop_tags` is a setting of its own"),
        ("[force_attribute.a]\nid = 'a'\nlink_rel = 'me'", "link_rel", "`force_attribute`: `link_rel` is a setting of its own"),
    ];
    for (toml, marker, message) in cases {
        let json = as_json(toml);
        for (text, error) in [
            (toml, Policy::from_toml(toml)),
            (&json, Policy::from_json(&json)),
        ] {
            let line = text.lines().position(|line| line.contains(marker)).unwrap() + 1;
            let error = error.unwrap_err().to_string();
            assert!(
                error.starts_with(&format!("line {line}: {message}")),
                "{error}\n{text}"
            );
        }
    }
}

#[test]
fn text_that_is_no_policy_is_an_error_with_its_line() {
    let many = format!("\nallow_tags = [{}]", "'b',".repeat(10_001));
    #[rustfmt::skip]
    let cases = [
        (Policy::from_toml("\nallow_tags = [b]"), "line 2: not valid TOML: "),
        (Policy::from_toml(&format!("a = {}", "[".repeat(100_000))), "line 1: not valid TOML: "),
        (Policy::from_toml(&many), "line 2: `allow_tags`: the file lists more than the limit of 10000"),
        (Policy::from_json(""), "line 1: not valid JSON: "),
        (Policy::from_json("{}\n{}"), "line 2: not valid JSON: trailing characters"),
        (Policy::from_json(&"[".repeat(100_000)), "line 1: not valid JSON: "),
        (Policy::from_json("[]"), "line 1: expected a table"),
        (Policy::from_json("{\"drop_tags\": [],\n\"drop_tags\": []}"), "line 2: `drop_tags` is given twice"),
        (Policy::from_json("{\"drop-tags\": [],\n\"drop_tags\": []}"), "line 2: `drop_tags`: it is given twice"),
    ];
    for (result, start) in cases {
        let error = result.unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}
