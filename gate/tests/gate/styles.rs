//! Declarations, in `style` attributes.

use fumehood_gate::css::takes_images;
use fumehood_gate::limits::{PAINT_MAX, RELAYOUT_DEPTH_MAX, STYLED_TABLE_PARTS_MAX};
use fumehood_gate::{Check, Rejection, Terms, Writer, unescape};

use crate::support::{GATE, mail_box, verify};

/// Opens a `div` with `style`, and returns the verdict and what was written of the attribute.
fn open(writer: &mut Writer<'_>, style: &str) -> (Check, Option<String>) {
    let (element, start) = (GATE.element("div").unwrap(), writer.markup().len());
    let mut tag = writer.start(element).unwrap();
    let verdict = (tag.attributes()).add_style(element.attribute("style").unwrap(), style);
    tag.finish();
    let value = writer.markup()[start..].split('"').nth(1);
    (
        verdict.map(drop),
        value.map(|value| unescape(value).into_owned()),
    )
}

fn is_admitted(style: &str) -> bool {
    open(&mut mail_box(), style).1.as_deref() == Some(style)
}

/// How many elements, up to 1,100, can have `style`: side by side, or each inside the last.
fn repeats(style: &str, is_nested: bool) -> usize {
    let mut writer = mail_box();
    let mut is_kept = || {
        let verdict = open(&mut writer, style).0;
        if !is_nested || writer.depth() > 9 {
            writer.close();
        }
        verdict.is_ok()
    };
    (0..1100).take_while(|_| is_kept()).count()
}

#[test]
fn the_usual_spellings_pass() {
    for style in [
        "color:Red!important;color:#FFF ! important;-webkit-box-flex:-a_1",
        "margin:-.5em +1e1px 1E-1px 33.3%;-webkit-order:99999999999",
        r#"font:bold 12px / 1.5 "A;\"B\\",é;font-size:max(16px,1rem)"#,
        "width:calc((100% - 2px) * 2);grid-template-columns:[a] repeat(2,1fr)",
        r#"background:URL("a;b") red,image-set(url("a") 1x type("image/png"))"#,
        r#"background:url("a" referrer-policy(no-referrer))"#,
        "--fumehood-a:1px;--fumehood-b:var(--fumehood-a);top:var(--fumehood-b,calc(1px + 2px))",
        "position:Absolute;list-style:square inside;content:\"a\";zoom:1;zoom:100%;display:flex",
        "box-shadow:0 0 rgb(255 255 255 / 50%),0 0 hsl(300deg,1%,1%);border-top-width:0;padding-inline:0",
    ] {
        assert!(is_admitted(style), "{style}");
    }
    assert!(takes_images("background") && !takes_images("color") && !takes_images("mask"));
}

#[test]
fn what_could_load_read_or_be_misread_goes_and_the_rest_stays() {
    for style in [
        "mso-hide:all",
        "color",
        "color:",
        "COLOR:red",
        "--a:1",
        "color:--a",
        "color:var(--a)",
        "color:var(--fumehood-a b)",
        "position:fixed",
        "position:var(--fumehood-a)",
        "display:contents",
        "content:attr(a)",
        "content:inherit",
        "color:url(\"a\")",
        "color:image-set(1x)",
        "color:linear-gradient(red,tan)",
        "background:a-gradient(red)",
        "background:url(a)",
        "background:url(\"a\" referrer-policy(unsafe-url))",
        "background:url(\"a\" b)",
        "background:url(\"javascript:a\")",
        r#"background:url("\6a")"#,
        r#"background:u\72l("a")"#,
        "background:image-set(\"a\" 1x)",
        "background:image-set(calc(\"a\"))",
        "background:image-set(var(--fumehood-a))",
        "background:type(\"a\")",
        "background:1url(\"a\")",
        "color:a/*b*/",
        "color:/ *",
        "color:(a",
        "color:a)",
        "color:(a]",
        "color:{a}",
        "color:\"<\"",
        "color:\"a\nb\"",
        "color:'a'",
        "color:#ggg",
        "top:1%px",
        "top:1px+1px",
        "top:+",
        "top:1.1.1px",
        "text-wrap:balance",
        "all:revert!important",
        "box-decoration-break:slice",
        "background:conic-gradient(red,tan)",
        "",
    ] {
        let (verdict, kept) = open(&mut mail_box(), &format!("left:0;{style};right:0"));
        assert_eq!(
            (verdict, kept.as_deref()),
            (Ok(()), Some("left:0;right:0")),
            "{style}"
        );
    }
    assert_eq!(open(&mut mail_box(), "top:0;").1.as_deref(), Some("top:0"));
    assert_eq!(open(&mut mail_box(), "color:\"a\\"), (Ok(()), None));
    assert_eq!(
        open(&mut mail_box(), r"a:\;color:red;top:0").1.as_deref(),
        Some("top:0")
    );
}

#[test]
fn outside_a_box_only_the_listed_properties_pass() {
    let verify = |style: &str| verify(&format!("<br style=\"{}\">", style.replace('"', "&quot;")));
    assert_eq!(
        verify("color:var(--brand);cursor:url(\"a\"), auto;filter:blur(1px)"),
        Ok(())
    );
    assert_eq!(
        [
            verify("top:0"),
            verify("--fumehood-a:0"),
            verify("color:red;;")
        ],
        [Err(Rejection::Style); 3]
    );
    assert_eq!([verify(""), verify("color:red;")], [Ok(()); 2]);
    assert_eq!(verify("color:a(\\"), Err(Rejection::Style));
    assert_eq!(verify("zoom:2"), Err(Rejection::Limit));

    let mut writer = Writer::new(&GATE, Terms::default(), 0);
    assert_eq!(open(&mut writer, "top:0"), (Ok(()), Some(String::new())));
    let element = GATE.element("br").unwrap();
    let mut tag = writer.start(element).unwrap();
    assert!(
        tag.attributes()
            .add_style(element.attribute("href").unwrap(), "color:red")
            .is_err()
    );
}

#[test]
fn only_a_style_that_counts_toward_no_limit_can_be_repeated() {
    let element = GATE.element("br").unwrap();
    let attribute = element.attribute("style").unwrap();
    let mut writer = mail_box();
    let mut tag = writer.start(element).unwrap();
    let mut attributes = tag.attributes();
    assert_eq!(attributes.repeat_style(0), Err(Rejection::Style));
    for (style, number) in [
        ("opacity:.5;top:0", Ok(None)),
        ("top:0;display:table-cell", Ok(None)),
        ("overflow:hidden", Ok(None)),
        ("zoom:2;top:0", Err(Rejection::Limit)),
        ("top:1px", Ok(Some(0))),
        ("a:b", Ok(Some(1))),
        ("a:b;font-family:\"&\"", Ok(Some(2))),
    ] {
        assert_eq!(attributes.add_style(attribute, style), number, "{style}");
    }
    tag.finish();
    let start = writer.markup().len();
    for number in 0..4 {
        let mut tag = writer.start(element).unwrap();
        assert_eq!(tag.attributes().repeat_style(number).is_ok(), number < 3);
        tag.finish();
    }
    assert_eq!(
        &writer.markup()[start..],
        r#"<br style="top:1px"><br><br style="font-family:&quot;&amp;&quot;"><br>"#
    );

    let mut writer = Writer::new(&GATE, Terms::default(), 0);
    let mut tag = writer.start(element).unwrap();
    assert_eq!(tag.attributes().add_style(attribute, "color:red"), Ok(None));
}

#[test]
fn each_limit_keeps_a_value_at_it_and_drops_one_past_it() {
    type Style = fn(usize) -> String;
    let limits: [(Style, usize); 24] = [
        (
            |n| format!("top:{}0{}", "calc(".repeat(n), ")".repeat(n)),
            8,
        ),
        (|n| format!("color:{}", "a".repeat(n)), 2048),
        (
            |n| format!("background:url(\"{}\") {}", "a".repeat(9), "a".repeat(n)),
            2040,
        ),
        (|n| format!("--fumehood-a:{}", "a".repeat(n)), 256),
        (
            |n| format!("--fumehood-a:{}", vec!["var(--fumehood-b)"; n].join(" ")),
            1,
        ),
        (
            |n| format!("--fumehood-a:{}var(--fumehood-b)", "0 ".repeat(n)),
            0,
        ),
        (|n| format!("quotes:\"{}\"", "a".repeat(n)), 16),
        (|n| format!("font-family:{}", vec!["a"; n].join(",")), 32),
        (|n| format!("text-shadow:rgb(0 0 0){}", " 0".repeat(n)), 2),
        (|n| format!("grid-row:{n}"), 24),
        (|n| format!("grid:repeat({},1px)", ["1", "Auto-Fill"][n]), 0),
        (|n| format!("height:{n}px"), 100_000),
        (|n| format!("padding:-{n}PT 0"), 200),
        (|n| format!("padding:{n}%"), 100),
        (|n| format!("padding:calc(1px{})", " * 2".repeat(n)), 0),
        (|n| format!("font-size:min({n}em,200px)"), 12),
        (|n| format!("font-size:{n}em"), 1),
        (|n| format!("font:{n}% / 150% a"), 100),
        (|n| format!("font:min(2em,{}px) a", 200 - n), 0),
        (|n| format!("font-size:{}", ["1rem", "1LH"][n]), 0),
        (|n| format!("font-size:{}", ["smaller", "Larger"][n]), 0),
        (
            |n| {
                format!(
                    "font-size:min({}2em,200px{})",
                    "max(".repeat(n),
                    ")".repeat(n)
                )
            },
            0,
        ),
        (|n| format!("font:{n}cm a"), 2),
        (|n| format!("font:{n}rem a"), 12),
    ];
    for (style, limit) in limits {
        assert!(is_admitted(&style(limit)), "{}", style(limit));
        assert_eq!(
            open(&mut mail_box(), &style(limit + 1)),
            (Err(Rejection::Limit), None),
            "{}",
            style(limit)
        );
    }
}

#[test]
fn nothing_after_a_slash_is_a_font_size() {
    assert!(is_admitted("font:1px / min(2em,200px) a") && is_admitted("font:1px / 2em / 2em a"));
}

#[test]
fn what_is_costly_to_paint_is_counted() {
    for (style, cost) in [
        (
            "background:#fff;background:#ffffff;background-color:rgb(1,2,3);background:hsl(1 2% 3%);color:#fff1",
            0,
        ),
        (
            "opacity:0;opacity: 1;transform:none;box-shadow:none;border:24px solid rgba(0,0,0,0);display:table",
            0,
        ),
        ("background:#fff1", 2),
        ("background:rgba(0,0,0)", 2),
        ("background:rgb(0,0,0,0)", 2),
        ("background:rgb(0 0 0 / 0)", 2),
        ("background:linear-gradient(red,tan)", 2),
        ("background:radial-gradient(red,tan)", 8),
        ("background:url(\"a\"),url(\"b\")", 8),
        ("background:inherit", 4),
        ("background:currentColor", 4),
        ("background:var(--fumehood-a)", 4),
        ("opacity:.5", 2),
        ("border:25px 0", 2),
        ("border-radius:50%", 2),
        ("border:1em 0", 2),
        ("border:1em 1em", 2),
        ("border:calc(1px * 2)", 2),
        ("outline:inherit", 2),
        ("box-shadow:0 0 48px 2px,0 0", 64),
        ("display:Table-cell", PAINT_MAX / STYLED_TABLE_PARTS_MAX),
    ] {
        assert_eq!(
            repeats(style, false) as u64,
            PAINT_MAX.checked_div(cost).unwrap_or(1100),
            "{style}"
        );
    }
}

#[test]
fn what_is_laid_out_twice_is_counted_by_depth() {
    for style in [
        "overflow:hidden",
        "height:1%",
        "min-height:inherit",
        "height:var(--fumehood-a)",
        "display:inline",
        "display:flow-root",
        "display:inline list-item",
        "all:unset",
    ] {
        assert_eq!(
            (repeats(style, true), repeats(style, false)),
            (RELAYOUT_DEPTH_MAX, 1100),
            "{style}"
        );
    }
    assert_eq!(
        repeats("overflow:visible;height:1px;display:block;all:revert", true),
        1100
    );
}

#[test]
fn sizes_and_variables_count_as_fonts_but_colours_do_not() {
    for (start, expected) in [
        ("font-size:.", 256),
        ("--fumehood-a:f", 256),
        ("--fumehood-a:#", 300),
    ] {
        let mut writer = mail_box();
        let is_kept = |n: &usize| {
            (
                open(&mut writer, &format!("{start}{n}")).0.is_ok(),
                writer.close(),
            )
                .0
        };
        assert_eq!((100..400).filter(is_kept).count(), expected, "{start}");
    }
}

#[test]
fn a_style_that_comes_again_gets_the_same_verdict() {
    let mut writer = mail_box();
    for style in ["top:0", "top:0;a:b", "top:0;height:1e9px", "top:0;"] {
        assert_eq!(
            open(&mut writer, style),
            open(&mut writer, style),
            "{style}"
        );
    }
}
