//! A gate that allows much, and short ways to ask it.

use std::sync::LazyLock;

use fumehood_gate::{Check, Gate, NameKind, SheetWriter, Terms, Writer};

pub(crate) const TAGS: &str = "a abbr address article audio b big blockquote br button caption col \
    colgroup dd details dialog div dl dt fieldset figcaption font h1 h2 h3 h4 hr i iframe img input \
    li listing mark marquee math menclose mi mlabeledtr mmultiscripts mrow mspace mtable mtd mtr nobr ol \
    optgroup option p pre q rb rp rt rtc ruby search section select span sub summary table tbody td \
    tfoot th thead tr ul video x-y a-name-that-is-long";
const ATTRIBUTES: &str = "border class colspan columnspan data-fumehood-scope face height href id \
    name reversed rowspacing rowspan sandbox scriptlevel span src srcset style title width";

pub(crate) static GATE: LazyLock<Gate> = LazyLock::new(|| {
    let mut gate = Gate::default();
    for tag in TAGS.split(' ') {
        gate.allow_element(tag, ATTRIBUTES.split(' ')).unwrap();
    }
    for property in ["color", "cursor", "filter", "height", "zoom"] {
        gate.allow(NameKind::StyleProperty, property).unwrap();
    }
    gate.allow(NameKind::Scheme, "mailto").unwrap();
    gate.allow(NameKind::AttributePrefix, "aria-").unwrap();
    gate.allow_frame_host("frame.test");
    gate
});

pub(crate) fn verify_under(terms: Terms<'_>, markup: &str) -> Check {
    let verified = GATE.verify(markup, terms, |_| true)?;
    assert_eq!(verified.as_str(), markup);
    Ok(())
}

pub(crate) fn verify(markup: &str) -> Check {
    verify_under(Terms::default(), markup)
}

/// The `tags`, each inside the one before, around `content`.
pub(crate) fn nested<'t>(tags: impl IntoIterator<Item = &'t str>, content: &str) -> String {
    let (mut start, mut end) = (String::new(), String::new());
    for tag in tags {
        let name = tag.split(' ').next().unwrap();
        start.extend(["<", tag, ">"]);
        if !fumehood_gate::Shape::of(name).is_void() {
            end.insert_str(0, &format!("</{name}>"));
        }
    }
    start + content + &end
}

pub(crate) fn mail_box() -> Writer<'static> {
    Writer::for_mail_box(&GATE, Terms::default(), 1 << 20)
}

/// Writes an outline such as `div.a p / p#b`, in which `/` closes an element.
pub(crate) fn write(writer: &mut Writer<'_>, outline: &str) {
    for step in outline.split_ascii_whitespace() {
        if step == "/" {
            writer.close();
            continue;
        }
        let (name, names) = step.split_once(['.', '#']).unwrap_or((step, ""));
        let element = GATE.element(name).unwrap();
        let mut tag = writer.start(element).unwrap();
        if !names.is_empty() {
            let attribute = element.attribute(if step.contains('#') { "id" } else { "class" });
            (tag.attributes()
                .add(attribute.unwrap(), &names.replace('.', " ")))
            .unwrap();
        }
        tag.finish();
    }
}

/// The sheet of a box around `outline`, with `$` for the scope, and whether it was simplified.
pub(crate) fn sheet(outline: &str, fill: impl FnOnce(&mut SheetWriter<'_>)) -> (String, bool) {
    let mut writer = mail_box();
    write(&mut writer, outline);
    let mut sheet = writer.into_sheet("s").unwrap();
    fill(&mut sheet);
    let (html, is_simplified) = sheet.finish();
    let css = html
        .as_str()
        .split_once("<style>")
        .unwrap()
        .1
        .split_once("</style>")
        .unwrap()
        .0;
    let css = css.replace("[data-fumehood-scope=\"s\"]", "$");
    let own = css.strip_prefix(
        "$ *,$ ::before,$ ::after,$ ::marker{all:revert-layer}\
         $ *{color-scheme:inherit!important;box-decoration-break:clone!important}\
         $ :where(fumehood-html,fumehood-body):where(:not([hidden])){display:flow-root}",
    );
    (own.unwrap().to_owned(), is_simplified)
}
