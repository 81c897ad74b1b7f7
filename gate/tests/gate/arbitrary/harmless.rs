//! Whether markup is harmless, as html5ever, `cssparser` and `url` read it. This shares no code and no
//! list with the gate.

use cssparser::{ParseError, Parser, Token};
use fumehood_fixtures::page;
use markup5ever_rcdom::{Handle, NodeData};
use url::Url;

pub(super) const PREFIX: &str = "p-";
pub(super) const SCOPE: &str = "s1";
pub(super) const OWN_URL: &str = "/own";
pub(super) const FRAME_HOST: &str = "frame.test";

const FRAME_RIGHTS: &str = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-presentation";
const HARMFUL_TAGS: &str = "base embed form link meta noscript object script template textarea";
const STILL_SHAPES: &str = "svg g defs use image text tspan path rect circle ellipse line polyline polygon \
    clipPath pattern linearGradient radialGradient stop";
/// With these, an element can be painted anywhere on the page.
const OFFSETS: &str = "top right bottom left margin margin-left margin-right";

#[derive(Clone, Copy)]
struct Judge {
    is_box: bool,
    blocks_loads: bool,
    /// Whether the element or one around it clips its content on every side, as the boxes of a formula do.
    is_clipped: bool,
}

pub(super) fn assert_harmless(
    markup: &str,
    wrapper: (&str, &str),
    is_box: bool,
    blocks_loads: bool,
) {
    let judge = Judge {
        is_box,
        blocks_loads,
        is_clipped: false,
    };
    // The writer does not read text, so a parser may respell that.
    let tags = |markup: &str| -> String {
        let names = markup
            .split('<')
            .filter_map(|tag| tag.split([' ', '>', '!']).next());
        names
            .flat_map(|name| [name, " "])
            .collect::<String>()
            .to_ascii_lowercase()
    };
    let page = page::around(markup, wrapper);
    let tree = page::parse(&page);
    assert_eq!(tags(&page::serialized(&tree)), tags(&page), "{markup:?}");
    let (mut unvisited, mut sheets, mut scopes) = (vec![(tree.document.clone(), judge)], 0, 0);
    while let Some((node, mut judge)) = unvisited.pop() {
        assert!(judge.node(&node, &mut sheets, &mut scopes), "{markup:?}");
        unvisited.extend(
            node.children
                .borrow()
                .iter()
                .map(|child| (child.clone(), judge)),
        );
    }
    assert!(sheets.max(scopes) <= u32::from(is_box), "{markup:?}");
}

impl Judge {
    /// It is then the judge of the node's children.
    fn node(&mut self, node: &Handle, sheets: &mut u32, scopes: &mut u32) -> bool {
        let NodeData::Element { name, attrs, .. } = &node.data else {
            return true;
        };
        let (tag, attributes) = (&*name.local, attrs.borrow());
        let get = |name: &str| {
            (attributes.iter().find(|one| &*one.name.local == name)).map(|one| &*one.value)
        };
        if name.ns.ends_with("svg") {
            let parent = node.parent.take().and_then(|parent| parent.upgrade());
            let is_inner = parent.is_some_and(|parent| {
                matches!(&parent.data, NodeData::Element { name, .. } if name.ns.ends_with("svg"))
            });
            return STILL_SHAPES.split(' ').any(|own| own == tag)
                && (attributes.iter())
                    .all(|one| self.svg_attribute(tag, is_inner, &one.name.local, &one.value));
        }
        self.is_clipped |= get("style").is_some_and(clips);
        if tag == "style" {
            *sheets += 1;
            return node.children.borrow().iter().all(|text| match &text.data {
                NodeData::Text { contents } => self.rules(&mut Parser::new(&contents.borrow())),
                _ => false,
            });
        }
        *scopes += u32::from(get("data-fumehood-scope").is_some());
        let is_sandboxed = get("sandbox").is_some_and(|rights| {
            (rights.split_whitespace()).all(|right| FRAME_RIGHTS.split(' ').any(|own| own == right))
        });
        let is_own_frame = get("src")
            .is_none_or(|src| Url::parse(src).is_ok_and(|url| url.host_str() == Some(FRAME_HOST)));
        HARMFUL_TAGS.split(' ').all(|harmful| harmful != tag)
            && (tag != "iframe" || (is_sandboxed && is_own_frame))
            && attributes
                .iter()
                .all(|one| self.attribute(&one.name.local, &one.value))
    }

    fn attribute(self, name: &str, value: &str) -> bool {
        match name {
            "href" | "cite" => !matches!(&*scheme(value), "javascript" | "data"),
            "src" | "poster" | "background" => self.load(value),
            "srcset" => source_set(value).into_iter().all(|url| self.load(url)),
            "id" | "name" => value.starts_with(PREFIX),
            "class" if self.is_box => (value.split_ascii_whitespace()).all(|class| {
                class.starts_with(PREFIX)
                    || class.starts_with("language-")
                    || value == "fumehood-mail"
            }),
            "style" => self.declarations(&mut Parser::new(value), false),
            _ => !name.starts_with("on") && !matches!(name, "srcdoc" | "formaction"),
        }
    }

    fn svg_attribute(self, tag: &str, is_inner: bool, name: &str, value: &str) -> bool {
        match name {
            "href" if tag == "image" => scheme(value) == "data" && self.load(value),
            "href" => is_own_id(value),
            "aria-label"
            | "role"
            | "id"
            | "viewBox"
            | "preserveAspectRatio"
            | "width"
            | "height" => self.attribute(name, value),
            "style" if !is_inner => value.split(';').all(|declaration| {
                matches!(
                    declaration
                        .split_once(':')
                        .map(|(name, _)| name.to_ascii_lowercase())
                        .as_deref(),
                    Some("display" | "margin" | "max-width" | "vertical-align" | "width")
                ) && names_only_own_ids(&mut Parser::new(declaration))
            }),
            // On the outermost element, a `transform` or an `overflow` would paint outside its place.
            _ => {
                is_inner
                    && name != "style"
                    && self.attribute(name, value)
                    && names_only_own_ids(&mut Parser::new(value))
            }
        }
    }

    fn load(self, url: &str) -> bool {
        match &*scheme(url) {
            "javascript" => false,
            "data" => Url::parse(url).is_ok_and(|url| {
                let media_type = url.path().split([';', ',']).next().unwrap_or_default();
                (media_type.to_ascii_lowercase().strip_prefix("image/"))
                    .is_some_and(|format| !format.contains("xml"))
            }),
            _ => !self.blocks_loads || url == OWN_URL,
        }
    }

    fn rules(self, parser: &mut Parser<'_>) -> bool {
        let (mut starts_selector, mut is_group) = (true, false);
        while let Ok(token) = parser.next().cloned() {
            let holds = match &token {
                Token::AtKeyword(name) => {
                    is_group = true;
                    starts_selector && matches!(&**name, "container" | "media" | "supports")
                }
                Token::SquareBracketBlock if starts_selector => {
                    let is_scope = |inner: &mut Parser<'_>| {
                        inner.expect_ident_matching("data-fumehood-scope").is_ok()
                            && inner.expect_delim('=').is_ok()
                            && inner.expect_string().is_ok_and(|scope| &**scope == SCOPE)
                    };
                    block(parser, is_scope)
                        && parser.expect_whitespace().is_ok()
                        && "~+"
                            .chars()
                            .all(|sign| parser.try_parse(|next| next.expect_delim(sign)).is_err())
                }
                _ if starts_selector => false,
                Token::CurlyBracketBlock if std::mem::take(&mut is_group) => {
                    block(parser, |inner| self.rules(inner))
                }
                Token::CurlyBracketBlock => block(parser, |inner| self.declarations(inner, false)),
                other => {
                    is_group && !matches!(other, Token::Function(_) | Token::Semicolon)
                        || looks_only_inside(other, parser)
                }
            };
            if !holds {
                return false;
            }
            starts_selector =
                token == Token::CurlyBracketBlock || (token == Token::Comma && !is_group);
        }
        starts_selector
    }

    fn is_free_offset(self, property: &str) -> bool {
        !(self.is_box || self.is_clipped)
            && OFFSETS
                .split(' ')
                .any(|own| own.eq_ignore_ascii_case(property))
    }

    fn declarations(self, parser: &mut Parser<'_>, strings_load: bool) -> bool {
        let mut is_position = false;
        while let Ok(token) = parser.next().cloned() {
            let holds = match &token {
                Token::Ident(word) if word.starts_with("--") => {
                    !self.is_box || word.starts_with("--fumehood-")
                }
                Token::Ident(word) if self.is_free_offset(word) => {
                    parser.try_parse(Parser::expect_colon).is_err()
                }
                // In a formula's colour, it only makes that invalid.
                Token::CloseParenthesis if self.is_clipped => true,
                Token::Ident(word) => {
                    !(&**word == "behavior" && parser.try_parse(Parser::expect_colon).is_ok()
                        || is_position && word.eq_ignore_ascii_case("fixed"))
                }
                Token::UnquotedUrl(url) => self.load(url),
                Token::QuotedString(url) => !strings_load || self.load(url),
                Token::Function(name) => match &*name.to_ascii_lowercase() {
                    "attr" | "element" | "env" | "expression" | "src" => false,
                    "var" if strings_load || is_position => false,
                    "type" => true,
                    name => block(parser, |inner| {
                        self.declarations(
                            inner,
                            strings_load || name == "url" || name.ends_with("image-set"),
                        )
                    }),
                },
                Token::ParenthesisBlock | Token::SquareBracketBlock => {
                    block(parser, |inner| self.declarations(inner, strings_load))
                }
                other => {
                    !other.is_parse_error()
                        && !matches!(other, Token::CurlyBracketBlock | Token::AtKeyword(_))
                }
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
}

/// Whether `style` starts with a clip that is at most 1em outside the element on every side.
fn clips(style: &str) -> bool {
    let mut parser = Parser::new(style);
    let is_tight = |inner: &mut Parser<'_>| {
        let is_near = match inner.next() {
            Ok(Token::Dimension { value, unit, .. }) => *value >= -1.0 && &**unit == "em",
            other => matches!(
                other,
                Ok(Token::Number {
                    int_value: Some(0),
                    ..
                })
            ),
        };
        is_near && inner.is_exhausted()
    };
    parser.expect_ident_matching("clip-path").is_ok()
        && parser.expect_colon().is_ok()
        && parser.expect_function_matching("inset").is_ok()
        && block(&mut parser, is_tight)
}

fn is_own_id(url: &str) -> bool {
    (url.strip_prefix('#')).is_some_and(|id| id.starts_with(PREFIX))
}

/// For the value of an attribute in a figure.
fn names_only_own_ids(parser: &mut Parser<'_>) -> bool {
    while let Ok(token) = parser.next().cloned() {
        let holds = match token {
            Token::UnquotedUrl(url) => is_own_id(&url),
            Token::Function(name) => {
                !["attr", "env", "image-set", "src", "url", "var"].contains(&&*name.to_lowercase())
                    && block(parser, names_only_own_ids)
            }
            Token::ParenthesisBlock => block(parser, names_only_own_ids),
            _ => true,
        };
        if !holds {
            return false;
        }
    }
    true
}

/// For a token of a selector.
fn looks_only_inside(token: &Token<'_>, parser: &mut Parser<'_>) -> bool {
    match token {
        Token::Function(name) if name.to_ascii_lowercase().starts_with("nth-") => true,
        Token::Function(name) => {
            let has_no_combinator = |inner: &mut Parser<'_>| {
                while let Ok(token) = inner.next_including_whitespace().cloned() {
                    if matches!(token, Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~'))
                        || !looks_only_inside(&token, inner)
                    {
                        return false;
                    }
                }
                true
            };
            matches!(&*name.to_ascii_lowercase(), "is" | "not" | "where")
                && block(parser, has_no_combinator)
        }
        Token::SquareBracketBlock => block(parser, |inner| {
            let reads_name = inner
                .expect_ident()
                .is_ok_and(|name| matches!(&**name, "class" | "id" | "data-fumehood-matches"));
            reads_name
                || !std::iter::from_fn(|| inner.next().ok().cloned())
                    .any(|next| matches!(next, Token::QuotedString(_)))
        }),
        Token::Colon => parser
            .try_parse(|next| next.expect_ident_matching("visited"))
            .is_err(),
        other => !other.is_parse_error() && *other != Token::Semicolon,
    }
}

fn block<'i>(parser: &mut Parser<'i>, holds: impl FnOnce(&mut Parser<'i>) -> bool) -> bool {
    let checked = parser.parse_nested_block(|inner| {
        let holds = holds(inner);
        while inner.next().is_ok() {}
        Ok::<_, ParseError<()>>(holds)
    });
    checked == Ok(true)
}

fn scheme(url: &str) -> String {
    Url::parse(url)
        .map(|url| url.scheme().to_owned())
        .unwrap_or_default()
}

/// The URLs of a `srcset`, by the standard's steps.
fn source_set(mut rest: &str) -> Vec<&str> {
    let mut urls = Vec::new();
    loop {
        rest = rest.trim_start_matches(|next: char| next == ',' || next.is_ascii_whitespace());
        let Some(url) = rest.split_ascii_whitespace().next() else {
            return urls;
        };
        urls.push(url.trim_end_matches(','));
        rest = &rest[url.len()..];
        if !url.ends_with(',') {
            rest = rest.split_once(',').map_or("", |(_, next)| next);
        }
    }
}
