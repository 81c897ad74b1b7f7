//! What must hold for any mail, judged by html5ever and `cssparser`. The fuzz target uses it too.

use std::sync::LazyLock;

use cssparser::{ParseError, Parser, Token};
use fumehood_core::{Context, Engine, Policy, PolicyOption, Refusal, Sanitizer};
use html5ever::serialize::{SerializeOpts, serialize};
use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, QualName, local_name, ns, parse_fragment};
use markup5ever_rcdom::{Handle, NodeData, RcDom, SerializableHandle};

const ATTACHMENT: &str = "/attachment";
const FORBIDDEN_TAGS: &str =
    "base button dialog embed form iframe input link meta object script select template";

/// With remote content blocked, under the preset and with every option and formulas too.
pub(crate) fn assert_sound(raw: &str) {
    static WIDEST: LazyLock<Policy> = LazyLock::new(|| {
        let builder = Policy::mail()
            .into_builder()
            .enable(PolicyOption::ALL.iter().copied());
        builder
            .allow_tags(["math", "mfrac", "mi", "mrow", "mtext"])
            .build()
            .unwrap()
    });
    assert_sound_under(&Policy::mail(), raw);
    assert_sound_under(&WIDEST, raw);
}

fn assert_sound_under(policy: &Policy, raw: &str) {
    let context = Context::new()
        .with_id_prefix("m-")
        .unwrap()
        .with_attachment("a", ATTACHMENT)
        .unwrap();
    let [auto, tree] = [Engine::Auto, Engine::Tree].map(|engine| {
        Sanitizer::new()
            .with_policy(policy.clone())
            .with_engine(engine)
            .clean_with(raw, &context)
    });
    assert!(![&auto, &tree].contains(&&Err(Refusal::Bug)), "{raw:?}");
    let (Ok(html), Ok(by_tree)) = (auto, tree) else {
        return;
    };
    assert_eq!(html, by_tree, "{raw:?}");
    assert!(html.snippet().chars().count() <= 200, "{raw:?}");

    let parent = QualName::new(None, ns!(html), local_name!("div"));
    let dom = parse_fragment(RcDom::default(), ParseOpts::default(), parent, vec![], true)
        .one(html.as_str());
    let root = dom.document.children.borrow()[0].clone();
    let mut again = Vec::new();
    serialize(
        &mut again,
        &SerializableHandle::from(root.clone()),
        SerializeOpts::default(),
    )
    .unwrap();
    assert_eq!(String::from_utf8(again).unwrap(), html.as_str(), "{raw:?}");

    let [wrapper] = children(&root).try_into().expect("one wrapper");
    let [style, scope] = children(&wrapper).try_into().expect("a sheet and a scope");
    let NodeData::Text { contents } = &children(&style)[0].data else {
        panic!("no sheet")
    };
    let sheet = contents.borrow();
    assert!(
        !sheet.contains('<') && rules_are_scoped(&mut Parser::new(&sheet)),
        "{raw:?}\n{sheet}"
    );
    let mut unvisited = children(&scope);
    while let Some(node) = unvisited.pop() {
        assert!(is_harmless(&node), "{raw:?}\n{html}");
        unvisited.extend(children(&node));
    }
}

fn children(node: &Handle) -> Vec<Handle> {
    node.children.borrow().clone()
}

fn is_harmless(node: &Handle) -> bool {
    let NodeData::Element { name, attrs, .. } = &node.data else {
        return matches!(node.data, NodeData::Text { .. });
    };
    name.ns != ns!(svg)
        && !FORBIDDEN_TAGS
            .split(' ')
            .chain(["style"])
            .any(|tag| tag == &*name.local)
        && attrs.borrow().iter().all(|attribute| {
            let value = &*attribute.value;
            let is_local = |url: &str| url == ATTACHMENT || url.starts_with("data:");
            match &*attribute.name.local {
                "class" => value
                    .split(' ')
                    .all(|class| class.starts_with("m-") || class.starts_with("language-")),
                "id" | "name" => value.starts_with("m-"),
                "background" | "poster" | "src" => is_local(value),
                "srcset" => value
                    .split(", ")
                    .all(|candidate| candidate.split(' ').next().is_some_and(is_local)),
                "href" => !value.starts_with("javascript:") && !value.starts_with("data:"),
                "style" => values_are_harmless(&mut Parser::new(value)),
                other => !other.starts_with("on") && other != "data-fumehood-scope",
            }
        })
}

fn block<'i>(parser: &mut Parser<'i>, holds: impl FnOnce(&mut Parser<'i>) -> bool) -> bool {
    let checked = parser.parse_nested_block(|inner| {
        let holds = holds(inner);
        while inner.next().is_ok() {}
        Ok::<_, ParseError<()>>(holds)
    });
    checked == Ok(true)
}

fn rules_are_scoped(parser: &mut Parser<'_>) -> bool {
    let (mut starts_selector, mut is_group) = (true, false);
    while let Ok(token) = parser.next().cloned() {
        let holds = match &token {
            Token::AtKeyword(name) => {
                is_group = true;
                starts_selector && matches!(&**name, "container" | "media" | "supports")
            }
            Token::SquareBracketBlock if starts_selector => {
                block(parser, |inner| {
                    inner.expect_ident_matching("data-fumehood-scope").is_ok()
                }) && parser.expect_whitespace().is_ok()
                    && parser.try_parse(|next| next.expect_delim('~')).is_err()
                    && parser.try_parse(|next| next.expect_delim('+')).is_err()
            }
            _ if starts_selector => false,
            Token::CurlyBracketBlock if std::mem::take(&mut is_group) => {
                block(parser, rules_are_scoped)
            }
            Token::CurlyBracketBlock => block(parser, values_are_harmless),
            other => !other.is_parse_error() && *other != Token::Semicolon,
        };
        if !holds {
            return false;
        }
        starts_selector = token == Token::CurlyBracketBlock || (token == Token::Comma && !is_group);
    }
    true
}

fn values_are_harmless(parser: &mut Parser<'_>) -> bool {
    let mut is_position = false;
    while let Ok(token) = parser.next().cloned() {
        let holds = match &token {
            Token::Ident(word) if word.starts_with("--") => word.starts_with("--fumehood-"),
            Token::Ident(word) if is_position => !word.eq_ignore_ascii_case("fixed"),
            Token::Function(name) if &**name == "url" => block(parser, |inner| {
                inner
                    .expect_string()
                    .is_ok_and(|url| &**url == ATTACHMENT || url.starts_with("data:"))
            }),
            Token::Function(name) if name.ends_with("image-set") => block(parser, |inner| {
                let start = inner.state();
                let has_string = std::iter::from_fn(|| inner.next().ok().cloned())
                    .any(|token| matches!(token, Token::QuotedString(_)));
                inner.reset(&start);
                !has_string && values_are_harmless(inner)
            }),
            Token::Function(name) if &**name == "attr" || (is_position && &**name == "var") => {
                false
            }
            Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                block(parser, values_are_harmless)
            }
            Token::UnquotedUrl(_) | Token::CurlyBracketBlock | Token::AtKeyword(_) => false,
            other => !other.is_parse_error(),
        };
        if !holds {
            return false;
        }
        let is_name = matches!(&token, Token::Ident(word) if &**word == "position")
            && parser.try_parse(Parser::expect_colon).is_ok();
        is_position = is_name || (is_position && token != Token::Semicolon);
    }
    true
}
