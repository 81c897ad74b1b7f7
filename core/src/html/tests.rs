//! Our trees against html5ever's, since cleaning hides most of a tree.

use std::fmt::Write;

use fumehood_fixtures::generated::{Choices, bytes, misnesting, soup};
use fumehood_fixtures::{corpus, hostile, proptest_config};
use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, QualName, local_name, ns};
use markup5ever_rcdom::{Handle, NodeData, RcDom};
use proptest::prelude::*;

use super::outline::{engine_of, outline};
use super::*;

fn html5ever_outline(input: &str, has_scripting: bool) -> String {
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = has_scripting;
    let context = QualName::new(None, ns!(html), local_name!("div"));
    let dom =
        html5ever::parse_fragment(RcDom::default(), options, context, Vec::new(), false).one(input);
    let mut outline = String::new();
    write_children(&dom.document.children.borrow()[0], &mut outline);
    outline
}

fn write_children(parent: &Handle, outline: &mut String) {
    for node in parent.children.borrow().iter() {
        match &node.data {
            NodeData::Text { contents } => outline.extend(contents.borrow().escape_default()),
            NodeData::Element {
                name,
                attrs,
                template_contents,
                ..
            } => {
                let namespace = match name.ns {
                    ns!(svg) => "Svg",
                    ns!(mathml) => "MathMl",
                    _ => "Html",
                };
                write!(outline, "«{namespace} {}", name.local.to_ascii_lowercase()).unwrap();
                for attribute in attrs.borrow().iter() {
                    let prefix = attribute.name.prefix.as_deref().unwrap_or_default();
                    let colon = if prefix.is_empty() { "" } else { ":" };
                    let (name, value) =
                        (attribute.name.local.to_ascii_lowercase(), &*attribute.value);
                    write!(outline, " {prefix}{colon}{name}={value:?}").unwrap();
                }
                outline.push('»');
                write_children(template_contents.borrow().as_ref().unwrap_or(node), outline);
                outline.push_str("«/»");
            }
            _ => {}
        }
    }
}

fn assert_same_tree(input: &str) {
    // This sink copies an option into a `selectedcontent`, which ammonia's does not.
    let lowercase = input.to_ascii_lowercase();
    if lowercase.contains("selectedcontent") && lowercase.contains("</option") {
        return;
    }
    let expected = html5ever_outline(input, true);
    for first_try in [FirstTry::LinearPass, FirstTry::Tree] {
        assert_eq!(
            outline(input, Dialect::Standard, first_try),
            expected,
            "{input:?}"
        );
    }
    if !input.contains("/>") && !lowercase.contains("iframe") {
        let without_scripting = outline(input, Dialect::feed(input), FirstTry::LinearPass);
        assert_eq!(
            without_scripting,
            html5ever_outline(input, false),
            "{input:?}"
        );
    }
}

proptest! {
    #![proptest_config(proptest_config(4000))]

    #[test]
    fn tag_soup_gives_html5evers_tree(bytes in bytes(160)) {
        assert_same_tree(&soup(&mut Choices::new(&bytes)));
    }

    #[test]
    fn misnested_tags_give_html5evers_tree(bytes in bytes(120)) {
        assert_same_tree(&misnesting(&mut Choices::new(&bytes)));
    }
}

#[test]
fn small_hostile_bodies_give_html5evers_tree() {
    let compare = || {
        for shape in hostile::SHAPES {
            assert_same_tree(&shape.body(4096));
        }
    };
    let deep_stack = std::thread::Builder::new().stack_size(64 << 20);
    deep_stack.spawn(compare).unwrap().join().unwrap();
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn the_corpus_gives_html5evers_trees() {
    for article in [
        corpus::parser_tests(),
        corpus::feeds(),
        corpus::mails(),
        corpus::pages(),
    ]
    .concat()
    {
        assert_same_tree(&article.html);
    }
}

#[test]
fn html5evers_departures_from_the_standard_are_ours() {
    for input in [
        "<pre>&#10x</pre><pre>&#10;x</pre><pre></>\nx</pre><textarea>&NewLine;x</textarea>",
        "\u{FEFF}\u{FEFF}<script></script>\u{FEFF}a<style></style>\u{FEFF}b<link charset>\u{FEFF}c",
        "<meta http-equiv=Content-Type content='a; charset charset = b'>\u{FEFF}a",
        "<meta http-equiv=content-type content='charset=\"b'>\u{FEFF}a<meta content=charset=b>\u{FEFF}",
        "<meta http-equiv=content-type content='charset= '>\u{FEFF}a",
        "<template><thead><caption>a</template><template><tbody><caption>a",
        "<p><b a\0=1 A\u{FFFD}=2><b a\u{FFFD}=1><b a\0=&#49;><b a\0='1'><p>x",
        "<span><math><mi></span>a</mi></math></span><svg></p>",
        "<table> <!doctype>a</table><table> </>a</table><table> <!---->a</table><table> \0a",
    ] {
        assert_same_tree(input);
    }
}

#[test]
fn rules_that_generated_bodies_miss_give_html5evers_tree() {
    for input in [
        "<p \0 \0\0=a>",
        // Formatting elements
        "<p><b a b><b b a><b a b><b b a><p>x",
        "<p><b ab><b a=b><b ab><b a=b><p>x",
        "<nobr><table><applet></table><nobr>x",
        "<b><div><div><div><div><div><div><div><p></b><div>x",
        "<b><div><div><div><div><div><div><div><p></b></p>x",
        // Tables
        "<table><tr></thead><td>",
        "<table><tr><template></template><td>",
        "<table><colgroup><template></template><col>",
        "<table><colgroup>\0<col>",
        "<template><tr></table><script>",
        "<template><tbody></table><script>",
        // SVG and MathML
        "<svg><desc><p><b></p></desc>x",
        "<svg><desc><mglyph>",
        "<svg><font></font><font size>",
        "<math><annotation-xml><svg>",
    ] {
        assert_same_tree(input);
    }
}

#[test]
fn a_stray_end_tag_of_a_table_gives_html5evers_tree_in_every_mode() {
    const PARTS: [&str; 8] = [
        "table", "caption", "colgroup", "col", "tbody", "thead", "tr", "td",
    ];
    for outside in ["<table>", "<table><td><table>", "<table><td><template>"] {
        for (open, closed) in PARTS.iter().flat_map(|open| PARTS.map(|end| (open, end))) {
            for inside in ["", "<q>"] {
                assert_same_tree(&format!("{outside}<{open}>{inside}</{closed}> <script>"));
            }
        }
    }
}

#[test]
fn a_long_text_or_tag_reads_as_a_short_one() {
    for count in [0, 1, 6, 7, 8, 31, 32, 33, 1024, 1025] {
        let (plain, respelled) = ("a".repeat(count), "&eacute;\r\n&#60;& <".repeat(count / 4));
        assert_same_tree(&format!(
            "&#62;{plain}{respelled}>{plain}\0&nGt;&#xA0;&#xA9;<b>"
        ));
        let attributes: Vec<_> = (0..count).map(|n| format!(r#" a{n}="{n}""#)).collect();
        let attributes = attributes.concat();
        for end in [
            ">",
            "/>",
            " />",
            " / >",
            " A0=b>",
            r#" class="c" class="d">"#,
            "",
        ] {
            assert_same_tree(&format!("<svg><g{attributes}{end}x"));
        }
    }
}

#[test]
fn the_linear_pass_declines_only_where_a_node_moves() {
    for input in [
        "<table>x",
        "<table><b>",
        "<b><p></b>",
        "<a><div><a>",
        "<template><tr>x",
    ] {
        assert_eq!(engine_of(input), FirstTry::Tree, "{input}");
    }
    for input in [
        "<select><option>a<option>b</select><template><td></template>",
        "<form><div></form>a</div>b",
        "<svg><p><math><mi><b></b></mi><![CDATA[x]]>",
        "<p><b><b><b><b><i><p>x</b>",
        "<table><form><input type=hidden><script></script> <td>",
        "<plaintext>\0",
    ] {
        assert_eq!(engine_of(input), FirstTry::LinearPass, "{input}");
    }
}

#[test]
fn copies_end_once_they_come_to_their_bound() {
    let copies = |input: &str, bytes| {
        let dialect = Dialect::Adapted {
            copy_bytes_max: Some(bytes),
            keeps_comments: false,
        };
        outline(input, dialect, FirstTry::LinearPass)
            .matches("«Html a")
            .count()
            - 1
    };
    // Its tags and a `rel`, its attribute, and what percent-encoding adds.
    let bytes = 40 + " href='/語'".len() + 2 * "語".len();
    let reopened = format!("<p><a href=/語>{}", "<p>x".repeat(9));
    assert_eq!(
        [3 * bytes, 3 * bytes + 1].map(|max| copies(&reopened, max)),
        [3, 4]
    );

    // An element that cannot be copied into a block ends with its parent.
    let dialect = Dialect::Adapted {
        copy_bytes_max: Some(0),
        keeps_comments: false,
    };
    assert_eq!(
        outline("<a><div></a></div><a>", dialect, FirstTry::LinearPass),
        "«Html a»«Html div»«/»«Html a»«/»«/»"
    );
}
