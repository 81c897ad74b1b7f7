//! Gives a gate that allows all it can any markup at all, by each door. The fuzz target uses this too.

mod harmless;

use std::sync::LazyLock;

use fumehood_fixtures::generated::Choices;
use fumehood_fixtures::page::WRAPPERS;
use fumehood_gate::svg::formula::{BLOCK, BOX, BREAK, GAP, LEFT, NUMBER, PART, RIGHT, ROOT};
use fumehood_gate::{Attributes, Element, Gate, NameKind, PageTag, Terms, Verified, Writer};

const TAGS: &str = "a p b div li ul dd dl table tbody tr td caption colgroup col img br pre h1 h2 \
    button nobr marquee select option optgroup input ruby rt rb rtc math mi mrow mtable mtr mtd \
    iframe video source span section dialog listing hr x-y script style svg form object template \
    textarea noscript image mglyph body";
const ATTRIBUTES: &str = "href src srcset style id class name title poster background cite colspan \
    sandbox srcdoc onclick formaction data-x data-fumehood-scope xlink:href";
const RIGHTS: &str = "allow-scripts allow-popups ALLOW-POPUPS allow-forms allow-top-navigation";
const SVG_TAGS: &str =
    "g use use image IMAGE text svg a script style title foreignObject set p span";
const SVG_ATTRIBUTES: &str = "href href fill fill clip-path d id style xlink:href onload filter";
const FORMULA_TAGS: [&str; 10] = [
    ROOT, BLOCK, PART, BREAK, NUMBER, BOX, GAP, LEFT, RIGHT, "span",
];
const FORMULA_STYLES: &str =
    "top:1em margin:-1px color: color:red; position: position:relative z-index:1";
const PROPERTIES: &str = "color background width position content cursor behavior";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "x", "p-x", " ", "\n", "\t", "\r", "\0", "\u{1}", "\u{a0}", "é", "<", ">", "\"", "'", "&", "&amp;", "&quot;",
    "&lt;", "&#106;", "&colon;", "/", "\\", ":", ";", ",", ", ", " 2x", "=", "</div>", "</style>", "<!--",
    "java", "script:", "javascript:", "JavaScript:x", "data:", "data:image/png,x", "data:image/svg+xml,x",
    "data:text/html,x", "https://", "frame.test", "https://frame.test/", "@", "//a.test", "/own",
    "color:red", "color:", "background:", "content:", "position:", "fixed", "--fumehood-a:", "--a", "url(",
    "url(\"", "\")", "url(\"/own\")", "URL(", "u\\72l(", "image-set(", "type(", "var(", "var(--fumehood-a)",
    "attr(", "rgb(", "calc(", "(", ")", "[", "]", "{", "}", "/*", "*/", "!important", "1px", "#fff", "*", "+", "-",
    "p", ".p-x", "#", "~", ":not(", ":is(", ":has(", ":visited", ":root", "::before", "[src", "[class=", "^=",
    "\\3c ", "@media ", "@import ", "@supports ", "print",
];

static GATE: LazyLock<Gate> = LazyLock::new(|| {
    let mut gate = Gate::default();
    let allows = |attribute: &&str| Gate::default().allow_element("p", [*attribute]).is_ok();
    let attributes: Vec<_> = ATTRIBUTES.split(' ').filter(allows).collect();
    for tag in TAGS.split(' ') {
        _ = gate.allow_element(tag, attributes.iter().copied());
    }
    for name in PROPERTIES.split(' ') {
        _ = gate.allow(NameKind::StyleProperty, name);
    }
    for name in ["mailto", "javascript", "data"] {
        _ = gate.allow(NameKind::Scheme, name);
    }
    for name in ["data-", "on", "src"] {
        _ = gate.allow(NameKind::AttributePrefix, name);
    }
    gate.allow_frame_host(harmless::FRAME_HOST);
    gate
});

/// Returns whether it admitted any tag.
///
/// The first three bytes choose the door, whether loads are blocked, and the page's wrapper. Doors 0, 4 and 5 take the
/// rest as it is, for a body, a figure and a mail's styles. The others take it as the choices of a generator.
pub(crate) fn admits_only_the_harmless(input: &[u8]) -> bool {
    let choices = &mut Choices::new(input);
    let (door, blocks_loads) = (choices.below(6), choices.below(2) == 1);
    let (wrapper, raw) = (
        choices.pick(&WRAPPERS),
        String::from_utf8_lossy(choices.rest()),
    );
    let terms = Terms {
        prefix: harmless::PREFIX,
        prefixes_names: true,
        only_loads: blocks_loads.then_some(&|url| url == harmless::OWN_URL),
    };
    let writer = || Writer::new(&GATE, terms, input.len());
    let mail_box = || Writer::for_mail_box(&GATE, terms, input.len());
    let admitted = match door {
        0 => GATE.verify(&raw, terms, |_| true).ok(),
        1 => GATE.verify(&markup(choices), terms, |_| true).ok(),
        2 => write(writer(), choices).finish().ok(),
        3 => write_box(mail_box(), choices),
        4 => write_figure(writer(), &raw),
        _ => write_styles(mail_box(), &raw),
    };
    admitted.is_some_and(|whole| {
        let length = input.iter().copied().map(usize::from).sum::<usize>();
        let start = whole.cut(length % (whole.as_str().len() + 1));
        for html in [&whole, &start] {
            harmless::assert_harmless(html.as_str(), wrapper, matches!(door, 3 | 5), blocks_loads);
        }
        whole.as_str().contains('<')
    })
}

/// A few pieces, or bytes as they come.
fn text(choices: &mut Choices<'_>) -> String {
    let piece = |_| match choices.below(256) {
        byte @ 0x80.. => String::from(char::from(u8::try_from(byte - 0x80).unwrap())),
        index => PIECES[index % PIECES.len()].to_owned(),
    };
    let mut pieces = (0..).map(piece);
    let count = pieces.next().map_or(0, |first| first.len() % 7);
    pieces.take(count).collect()
}

fn markup(choices: &mut Choices<'_>) -> String {
    let (mut markup, mut open) = (String::new(), Vec::new());
    for _ in 0..choices.below(8) {
        match choices.below(8) {
            0 => markup += &text(choices),
            1 => markup.extend(open.pop()),
            kind => {
                let tag = choices.word(TAGS);
                markup.extend(["<", tag]);
                if kind > 5 {
                    markup.extend([" ", choices.word(ATTRIBUTES), "=\"", &text(choices), "\""]);
                }
                markup.push('>');
                open.push(format!("</{tag}>"));
            }
        }
    }
    open.into_iter()
        .rev()
        .fold(markup, |markup, end_tag| markup + &end_tag)
}

fn figure(choices: &mut Choices<'_>) -> String {
    let mut markup = String::from("<svg height=\"1\">");
    for _ in 0..choices.below(3) {
        let (tag, attribute) = (choices.word(SVG_TAGS), choices.word(SVG_ATTRIBUTES));
        let value = [choices.pick(&["", "#", "#p-", "url(#p-"]), &text(choices)].concat();
        markup.extend([
            "<",
            tag,
            " ",
            attribute,
            "=\"",
            &value,
            "\">",
            &text(choices),
            "</",
            tag,
            ">",
        ]);
    }
    markup + "</svg>"
}

/// Mostly in a frame that the gate knows.
fn formula(choices: &mut Choices<'_>) -> String {
    let [root, part, own_box] = [BLOCK, PART, BOX].map(|usual| match choices.below(4) {
        1 => choices.pick(&FORMULA_TAGS),
        _ => usual,
    });
    let mut markup = format!("<{root}><{part}><{own_box}>");
    for _ in 0..choices.below(3) {
        let style = [choices.word(FORMULA_STYLES), &text(choices)].concat();
        let content = choices.pick(&[text, figure])(choices);
        markup.extend(["<span style=\"", &style, "\">", &content, "</span>"]);
    }
    markup + "</span></rp></span>"
}

fn write_figure(mut writer: Writer<'_>, markup: &str) -> Option<Verified> {
    writer.figure(markup).ok()?;
    writer.finish().ok()
}

/// The `lines` are a style, a selector and the head of a group. The style is repeated, and is also that of the rule.
fn write_styles(mut writer: Writer<'_>, lines: &str) -> Option<Verified> {
    let (mut lines, element) = (lines.splitn(3, '\n'), GATE.element("span")?);
    let (style, attribute) = (lines.next()?, element.attribute("style")?);
    let mut tag = writer.start(element).ok()?;
    let number = tag.attributes().add_style(attribute, style);
    tag.finish();
    if let Ok(Some(number)) = number {
        let mut tag = writer.start(element).ok()?;
        assert_eq!(tag.attributes().repeat_style(number), Ok(()));
        tag.finish();
    }
    let mut sheet = writer.into_sheet(harmless::SCOPE).ok()?;
    let selector = lines.next().unwrap_or("span");
    _ = lines.next().map(|head| sheet.open_group(head));
    sheet.add_rule([selector].into_iter(), style);
    Some(sheet.finish().0)
}

fn write<'a>(mut writer: Writer<'a>, choices: &mut Choices<'_>) -> Writer<'a> {
    for _ in 0..choices.below(12) {
        match choices.below(8) {
            0 => _ = writer.text(&text(choices)),
            1 => writer.close(),
            2 if choices.below(8) == 0 => _ = writer.comment(&text(choices)),
            2 => _ = writer.figure(&choices.pick(&[figure, formula])(choices)),
            _ => {
                let Some(element) = GATE.element(choices.word(TAGS)) else {
                    continue;
                };
                if let Ok(mut tag) = writer.start(element) {
                    add(&mut tag.attributes(), element, choices);
                    match choices.below(64) {
                        1 => {}
                        2..=5 => {
                            let wanted = [choices.word(RIGHTS), " ", &text(choices)].concat();
                            _ = tag.finish_frame(&wanted);
                        }
                        _ => tag.finish(),
                    }
                }
            }
        }
    }
    writer
}

fn add(attributes: &mut Attributes<'_, '_>, element: &Element, choices: &mut Choices<'_>) {
    let name = match choices.below(8) {
        0 => return,
        1 => ["data-", &text(choices)].concat(),
        _ => choices.word(ATTRIBUTES).to_owned(),
    };
    if let Some(attribute) = GATE.attribute(element, &name) {
        _ = match choices.below(5) {
            0 | 1 => attributes.add(&attribute, &text(choices)),
            2 | 3 => attributes.add_style(&attribute, &text(choices)).map(drop),
            _ => attributes.repeat_style(choices.below(3)),
        };
    }
}

fn write_box(writer: Writer<'_>, choices: &mut Choices<'_>) -> Option<Verified> {
    let mut writer = write(writer, choices);
    add(
        &mut writer.page_attributes(PageTag::Body),
        GATE.element("iframe")?,
        choices,
    );
    let mut sheet = writer.into_sheet(harmless::SCOPE).ok()?;
    while !choices.rest().is_empty() {
        match choices.below(6) {
            0 => _ = sheet.open_group(&text(choices)),
            1 => sheet.close_group(),
            2 => sheet.add_rule(["p"].into_iter(), &text(choices)),
            _ => sheet.add_rule([&*text(choices), "b"].into_iter(), "color:red"),
        }
    }
    Some(sheet.finish().0)
}
