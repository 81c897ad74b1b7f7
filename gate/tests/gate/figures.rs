//! Figures in SVG, and comments.

use fumehood_gate::Rejection::{Limit, Name, Nesting, Prefix, Spelling, Style, Url};
use fumehood_gate::limits::{
    DEPTH_MAX, SHAPES_MAX, SHAPES_PER_REFERENCE, SHEET_STEPS_MAX, TARGET_BYTES_MAX,
};
use fumehood_gate::svg::formula::{BLOCK, BOX, PART, RIGHT, ROOT};
use fumehood_gate::{Check, Misfit, Terms, Writer};

use crate::support::{GATE, mail_box, nested, write};

fn writer() -> Writer<'static> {
    Writer::new(
        &GATE,
        Terms {
            prefix: "p-",
            ..Terms::default()
        },
        0,
    )
}

fn whole(markup: &str) -> Check {
    let mut writer = writer();
    let verdict = writer.figure(markup);
    assert_eq!(
        writer.finish().unwrap().as_str(),
        verdict.map_or("", |()| markup)
    );
    verdict
}

fn content(markup: &str) -> Check {
    whole(&format!(r#"<svg height="1">{markup}</svg>"#))
}

#[test]
fn a_figure_is_one_svg_with_every_tag_closed() {
    assert_eq!(content("<g><text>a</text></g><svg></svg>"), Ok(()));
    for markup in [
        "<g>",
        "</g>",
        "<g></text>",
        r#"</svg><svg height="1">"#,
        "<g x=1></g>",
        r#"<g x="1"y="1"></g>"#,
        r#"<g x=">"></g>"#,
    ] {
        assert_eq!(content(markup), Err(Spelling), "{markup}");
    }
    for markup in [
        "</>",
        r#"<svg width="1"></svg>"#,
        r#"<svg height="1"></svg>a"#,
        r#"<svg height="1"><svg></svg>"#,
    ] {
        assert_eq!(whole(markup), Err(Spelling), "{markup}");
    }
    for name in [
        "a",
        "animate",
        "desc",
        "foreignObject",
        "p",
        "script",
        "style",
        "title",
        "",
        "g/",
    ] {
        assert_eq!(content(&nested([name], "")), Err(Name), "{name}");
    }
}

#[test]
fn the_outermost_element_has_a_size_and_stays_in_its_place() {
    for (attributes, verdict) in [
        (
            r#"height="1.5ex" width="100%" viewBox="a" style="vertical-align:-2ex" aria-label="url(&amp;""#,
            Ok(()),
        ),
        (
            r#"height="1" style="display:block;margin:1em auto""#,
            Ok(()),
        ),
        (r#"height="auto""#, Err(Spelling)),
        (r#"height="-1""#, Err(Spelling)),
        (r#"height="1.""#, Err(Spelling)),
        (r#"height="1.1.1""#, Err(Spelling)),
        (r#"height="1vh""#, Err(Spelling)),
        (r#"height="1e9""#, Err(Limit)),
        (r#"height="1" width="1e9""#, Err(Limit)),
        (r#"height="1" style="vertical-align:501px""#, Err(Style)),
        (
            r#"height="1" style="vertical-align:1px;position:fixed""#,
            Err(Style),
        ),
        (r#"height="1" overflow="visible""#, Err(Name)),
        (r#"height="1" transform="scale(9)""#, Err(Name)),
    ] {
        assert_eq!(
            whole(&format!("<svg {attributes}></svg>")),
            verdict,
            "{attributes}"
        );
    }
}

#[test]
fn a_value_names_nothing_but_a_part_of_the_body() {
    for (tag, verdict) in [
        (
            r#"g transform="scale (1)rotate(2)" fill="url(#p-a)" color="rgb(1,2,3)""#,
            Ok(()),
        ),
        (r##"use href="#p-a""##, Ok(())),
        (r#"image href="data:image/png;base64,AA""#, Ok(())),
        (r#"image href="data:image/svg+xml,a""#, Err(Url)),
        (r##"IMAGE href="#p-a""##, Err(Url)),
        (r#"use href="data:image/png;base64,AA""#, Err(Url)),
        (r#"use href="//a.test/#p-a""#, Err(Url)),
        (r##"use href="#a""##, Err(Prefix)),
        (r#"g id="a""#, Err(Prefix)),
        (r#"g fill="url(#a)""#, Err(Prefix)),
        (r#"g fill="url(#p-a) url(//a.test)""#, Err(Url)),
        (r#"g fill="URL(//a.test)""#, Err(Url)),
        (r#"g fill="var(--a)""#, Err(Url)),
        (r#"g fill="url&#40;//a.test""#, Err(Name)),
        (r#"g color="url(#p-a)""#, Err(Name)),
        (r#"g color="u\72l""#, Err(Name)),
        (r#"g style="fill:red""#, Err(Name)),
        (r#"g onclick="a""#, Err(Name)),
    ] {
        assert_eq!(content(&nested([tag], "")), verdict, "{tag}");
    }
}

#[test]
fn what_has_an_id_is_small_and_refers_to_nothing() {
    let target = |content_bytes| nested([r#"text id="p-a""#, "tspan"], &"a".repeat(content_bytes));
    let room = TARGET_BYTES_MAX + "</text>".len() - target(0).len();
    assert_eq!(
        content(&(target(room) + r##"<use href="#p-a"></use>"##)),
        Ok(())
    );
    assert_eq!(content(&target(room + 1)), Err(Limit));
    assert_eq!(
        content(&nested([r#"g id="p-a""#, "g", r##"use href="#p-b""##], "")),
        Err(Limit)
    );
    assert_eq!(content(r#"<g fill="url(#p-b)" id="p-a"></g>"#), Err(Limit));
}

#[test]
fn shapes_and_depth_are_counted_over_the_whole_body() {
    let mut writer = writer();
    let shapes = "<g></g>".repeat(SHAPES_MAX - SHAPES_PER_REFERENCE - 3);
    assert_eq!(
        writer.figure(&format!(
            r##"<svg height="1">{shapes}<use href="#p-a"></use></svg>"##
        )),
        Ok(())
    );
    assert_eq!(
        [(); 2].map(|()| writer.figure(r#"<svg height="1"></svg>"#)),
        [Ok(()), Err(Limit)]
    );

    let mut writer = self::writer();
    write(&mut writer, &"div ".repeat(DEPTH_MAX - 2));
    assert_eq!(writer.figure(r#"<svg height="1"></svg>"#), Ok(()));
    assert_eq!(
        writer.figure(r#"<svg height="1"><g></g></svg>"#),
        Err(Limit)
    );
}

#[test]
fn a_figure_cannot_be_too_deep_by_itself() {
    let groups = |depth| content(&nested(vec!["g"; depth], ""));
    assert_eq!(
        [DEPTH_MAX - 2, DEPTH_MAX - 1].map(groups),
        [Ok(()), Err(Limit)]
    );
}

#[test]
fn a_sheet_pays_for_the_elements_of_a_figure_at_their_depth() {
    let mut writer = mail_box();
    let shapes = "<g></g>".repeat(2000);
    writer
        .figure(&format!(r#"<svg height="1">{shapes}</svg>"#))
        .unwrap();
    // One test, four levels up to the scope, and one declaration, as `sheets` works them out.
    let expected = SHEET_STEPS_MAX / (2000 * (16 + 4 * 5 + 116));
    let mut sheet = writer.into_sheet("s").unwrap();
    (0..expected + 9).for_each(|_| sheet.add_rule(["g"].into_iter(), "top:0"));
    let rules = sheet.finish().0.as_str().matches("{top:0}").count();
    assert_eq!(rules as u64, expected);
}

#[test]
fn a_figure_stands_only_in_html() {
    let mut writer = writer();
    write(&mut writer, "math");
    assert_eq!(
        writer.figure(r#"<svg height="1"></svg>"#),
        Err(Nesting(Misfit::Stray))
    );
}

#[test]
fn a_comment_holds_no_bracket_and_needs_no_end_tag() {
    let mut writer = writer();
    assert_eq!(writer.comment("--><script"), Err(Spelling));
    assert_eq!((writer.comment("a"), writer.text("bc")), (Ok(()), Ok(())));
    assert_eq!(writer.finish().unwrap().cut(9).as_str(), "<!--a-->b");
    let mut writer = self::writer();
    assert_eq!(
        (writer.comment("<"), writer.finish().err()),
        (Ok(()), Some(Spelling))
    );
}

#[test]
fn a_frame_from_any_host_has_no_origin() {
    let mut frame = GATE.element("iframe").unwrap().clone();
    frame.allow_any_host();
    let (mut writer, source) = (writer(), frame.attribute("src").unwrap());
    let mut tag = writer.start(&frame).unwrap();
    assert_eq!(tag.attributes().add(source, "http://a.test/"), Err(Url));
    assert_eq!(tag.attributes().add(source, "https://a.test/"), Ok(()));
    tag.finish();
    let html = writer.finish().unwrap();
    assert!(
        html.as_str()
            .contains(r#" sandbox="allow-scripts allow-popups "#),
        "{html:?}"
    );
}

fn formula([root, part, own_box]: [&str; 3], content: &str) -> Check {
    whole(&format!(
        "<{root}><{part}><{own_box}>{content}</span></rp></span>"
    ))
}

#[test]
fn a_formula_has_a_fixed_frame_that_clips() {
    let unclipped = BOX.replace("clip-path", "color");
    for (frame, expected) in [
        ([ROOT, PART, BOX], Ok(())),
        ([BLOCK, PART, RIGHT], Ok(())),
        ([ROOT, PART, RIGHT], Err(Name)),
        ([ROOT, PART, &unclipped], Err(Name)),
        ([ROOT, PART, "span"], Err(Name)),
        ([ROOT, PART, PART], Err(Name)),
        ([ROOT, r#"rp class="overlay""#, BOX], Err(Name)),
        (["span", PART, BOX], Err(Spelling)),
    ] {
        assert_eq!(formula(frame, "x"), expected, "{frame:?}");
    }
}

#[test]
fn a_mail_takes_no_formula_since_its_classes_have_no_prefix() {
    let formula = format!("<{ROOT}></span>");
    assert_eq!(
        (whole(&formula), mail_box().figure(&formula)),
        (Ok(()), Err(Spelling))
    );
}

#[test]
fn a_formula_holds_only_spans_with_offsets_and_figures() {
    let styled = |style| format!(r#"<span style="{style}"></span>"#);
    for (content, expected) in [
        (styled("top:-3em;color:#f00;position:relative"), Ok(())),
        (styled("position:fixed"), Err(Style)),
        (styled("z-index:9"), Err(Style)),
        (styled("color:url(a)"), Err(Style)),
        (styled("top:var(--a)"), Err(Style)),
        (styled("top:-1e9px"), Err(Limit)),
        (styled("margin:0 1e9px"), Err(Limit)),
        (styled("margin:1px+1e9px"), Err(Style)),
        (styled("top:/*;color:*/1e9px"), Err(Style)),
        (styled("color:a{}position:fixed"), Err(Style)),
        (styled("z-index:1px"), Err(Style)),
        (r#"<span onclick="a"></span>"#.into(), Err(Name)),
        (r#"<span width="1"></span>"#.into(), Err(Name)),
        (r#"<svg height="1" style="width:1em"></svg>"#.into(), Ok(())),
        (r#"<svg height="1"><span></span></svg>"#.into(), Err(Name)),
        ("<path></path>".into(), Err(Spelling)),
        ("<rp></rp>".into(), Err(Spelling)),
        ("<p></p>".into(), Err(Spelling)),
    ] {
        let frame = [ROOT, PART, BOX];
        assert_eq!(formula(frame, &content), expected, "{content}");
    }
}
