//! Static figures in SVG.

use fumehood_core::{Context, Policy, PolicyOption};

use crate::support::{article, check, check_with, context, settled};

const START: &str = r#"<svg height="90" width="90">"#;

/// Asserts what stays of the content of a figure, with `~` for the id prefix.
#[track_caller]
fn check_content(content: &str, expected: &str) {
    let expected = format!("{START}{}</svg>", expected.replace('~', "user-content-"));
    check(
        &format!("<svg width=90 height=90>{content}</svg>"),
        &expected,
    );
}

#[test]
fn shapes_and_text_stay_with_their_styles_as_attributes() {
    check_content(
        "<style><![CDATA[ *{stroke:tan} /* } */ g .a, #b{fill:blue} @media print{rect{fill:none}} ]]></style>
         <G><rect class=a fill=red style='stroke: rgb(1, 2, 3)' onclick=steal() x=1 /></G>
         <text style=\"font: bold 9px 'A B'\">1 &lt; <a href=//a.example>2</a></text>",
        "<g stroke=\"tan\"><g stroke=\"tan\"><rect fill=\"blue\" stroke=\"rgb(1, 2, 3)\" x=\"1\"></rect></g>\
         <text stroke=\"tan\" font-weight=\"bold\" font-size=\"9px\" font-family=\"'A B'\">1 &lt; \
         <tspan stroke=\"tan\">2</tspan></text></g>",
    );
}

#[test]
fn a_style_that_cannot_stay_gives_way_to_the_nearest_colour() {
    for (style, expected) in [
        ("light-dark(rgb(1, 2, 3), #111)", "rgb(1, 2, 3)"),
        ("var(--a, #fff)", "#fff"),
        ("var(--a)", "tan"),
        ("oklch(0.5 0.1 20)", "oklch(0.5 0.1 20)"),
    ] {
        check_content(
            &format!("<rect fill=tan style='fill:{style};transform:translate(1px,2px)' />"),
            &format!(r#"<rect fill="{expected}" transform="translate(1 2)"></rect>"#),
        );
    }
}

#[test]
fn each_size_and_script_of_text_counts_as_a_font() {
    for (setting, is_kept) in [
        ("x=1.N", true),
        ("font-size=9.N", false),
        ("transform=scale(1.N)", false),
    ] {
        let text = |at| {
            format!(
                "<text {}>a中😀ب</text>",
                setting.replace('N', &format!("{at}1"))
            )
        };
        let figure = format!(
            "<svg width=90 height=90>{}</svg>",
            (0..400).map(text).collect::<String>()
        );
        let cleaned = crate::support::clean(&Policy::article(), &Context::new(), &figure);
        assert_eq!(cleaned.as_str().contains("<text"), is_kept, "{setting}");
    }
}

#[test]
fn a_stroke_costs_by_how_wide_and_long_it_comes_out() {
    for (start, is_kept) in [
        ("<g stroke=red stroke-width=2pt>", true),
        ("<g transform=scale(5000)>", true),
        (
            "<g stroke=red stroke-width=.001 transform=scale(5000)>",
            true,
        ),
        ("<svg viewBox='0 0 24 24'><g stroke=red>", true),
        (
            "<g stroke=red stroke-width=.001 transform=scale(50000)>",
            false,
        ),
        ("<g stroke=red stroke-width=5000>", false),
        ("<g stroke=red stroke-width=9em font-size=900>", false),
        ("<g stroke=red transform=skewX(89.99)>", false),
        (
            "<svg viewBox='0 0 .01 90' preserveAspectRatio=none><g stroke=red>",
            false,
        ),
    ] {
        let figure = format!("<svg width=90 height=90>{start}<circle r=900 /></svg></svg>");
        let cleaned = crate::support::clean(&Policy::article(), &Context::new(), &figure);
        assert_eq!(cleaned.as_str().contains("<circle"), is_kept, "{start}");
    }
}

#[test]
fn nothing_that_runs_moves_or_reaches_out_stays() {
    check_content(
        "<script>steal()</script><foreignObject><p>a</p></foreignObject><image href=//a.example/a />
         <use href=//a.example/#a /><use href=#pages-icon /><image href=data:image/svg+xml,a />
         <a href=javascript:steal()><path fill=url(//a.example/#a) filter=url(#f) stroke=var(--a)>
         <set attributeName=onclick to=steal() /></path></a>",
        r#"<path fill="none"></path>"#,
    );
}

#[test]
fn references_follow_their_targets() {
    check_content(
        "<use xlink:href=#a x=1 fill=url(#g) clip-path=url(#c) /><defs><path id=a d=M0,0 />
         <linearGradient id=g href=#h x2=1 /><linearGradient id=h y2=2><stop offset=0 /></linearGradient>
         <clipPath id=c><use href=#a /></clipPath></defs>",
        "<defs><linearGradient id=\"~g\" x2=\"1\" y2=\"2\"><stop offset=\"0\"></stop></linearGradient>\
         <clipPath id=\"~c\"><path d=\"M0,0\"></path></clipPath><path id=\"~a\" d=\"M0,0\"></path></defs>\
         <use fill=\"url(#~g)\" clip-path=\"url(#~c)\" href=\"#~a\" x=\"1\"></use>",
    );
    check_content(
        "<symbol id=a viewBox='0 0 1 1'><rect x=1 /></symbol><use href=#a x=2 width=3 />",
        r#"<g transform="translate(2 0)"><svg width="3" viewBox="0 0 1 1"><rect x="1"></rect></svg></g>"#,
    );
}

#[test]
fn figures_share_the_shapes_of_a_hidden_one_and_keep_their_own_apart() {
    let user =
        |own: &str| format!("<svg width=90 height=90><defs>{own}</defs><use href=#a /></svg>");
    let shown = |id: &str, x: &str| {
        format!(
            r##"{START}<defs><rect id="user-content-{id}" x="{x}"></rect></defs><use href="#user-content-{id}"></use></svg>"##
        )
    };
    check(
        &(user("") + "<svg style=display:none><rect id=a x=1 /></svg>"),
        &shown("a", "1"),
    );
    check(
        &(user("<rect id=a x=1 />") + &user("<rect id=a x=2 />")),
        &(shown("a", "1") + &shown("part-1", "2")),
    );
}

#[test]
fn an_svg_with_no_size_of_its_own_goes() {
    for attributes in [
        "",
        "viewBox='0 0 24 24'",
        "width=100% viewBox='0 0 9 9'",
        "width=16 height=16 aria-hidden=true",
        "width=9 height=9 hidden",
        "width=9 height=1e9",
    ] {
        check(
            &format!("<p>a<svg {attributes}><title>Icon</title><path d=M0,0 /></svg>"),
            "<p>a</p>",
        );
    }
    check(
        "<h2>a<a href=#a><svg width=9 height=9><path/></svg></a></h2>",
        "<h2>a</h2>",
    );
    check(
        "<svg style='width:2in;position:fixed' viewBox='0 0 2 1' transform=scale(99)><path/></svg>",
        r#"<svg height="96.00" width="2in" viewBox="0 0 2 1"><path></path></svg>"#,
    );
}

#[test]
fn a_formula_shows_once_and_reads_as_its_words() {
    let formula = "<mjx-container display=true><svg width=2ex height=2ex aria-hidden=true><path/></svg>\
        <mjx-assistive-mml><math><mi>x</mi><mo>&lt;</mo><mn>2</mn></math></mjx-assistive-mml></mjx-container>";
    let html = settled(
        &Policy::article(),
        &context(),
        &format!("So {formula} holds"),
    );
    assert_eq!(
        html.as_str(),
        r#"So <svg height="2ex" width="2ex" style="display:block;margin:1em auto" role="img" aria-label="x &lt; 2"><path></path></svg> holds"#,
    );
    assert_eq!(html.to_text(), "So x < 2 holds");
}

#[test]
fn a_costly_figure_goes_and_its_neighbours_stay() {
    let level = |level| {
        format!(
            "<g id=a{level}>{}</g>",
            format!("<use href=#a{} />", level - 1).repeat(9)
        )
    };
    let laughs = format!(
        "<defs><path id=a0 />{}</defs><use href=#a9 />",
        (1..10).map(level).collect::<String>()
    );
    for content in [
        &*laughs,
        "<g id=a><use href=#a /></g>",
        &"<rect width=999 height=999 />".repeat(9000),
    ] {
        let body = format!(
            "<svg width=90 height=90><path/></svg>a<svg width=999 height=999>{content}</svg>b"
        );
        let html = crate::support::clean(&Policy::article(), &context(), &body);
        assert_eq!(
            (html.as_str(), html.is_simplified()),
            (&*format!("{START}<path></path></svg>ab"), true)
        );
    }
    check_content(
        "<line x2=1e6 stroke-dasharray=.001 />",
        r#"<line stroke-dasharray="none" x2="1e6"></line>"#,
    );
    check_content(
        "<line x2=90 stroke-dasharray=3,2 />",
        r#"<line stroke-dasharray="3,2" x2="90"></line>"#,
    );
}

#[test]
fn a_plot_of_thousands_of_small_marks_stays_and_another_body_cannot_replace_them() {
    let body = |mark: &str, id: &str| {
        let marks = format!("<use href=#{id} opacity=1 clip-path=url(#c) />").repeat(4000);
        let body = format!(
            "<svg width=600 height=400><clipPath id=c><rect/></clipPath><path id={id} d='{mark}'/>{marks}</svg>"
        );
        settled(&Policy::article(), &context(), &body).to_string()
    };
    let html = body("M0 0 L3 3 L0 3z", "a");
    assert_eq!(html.matches("<use").count(), 4000);
    assert!(html.matches(r##"href="#user-content-a""##).count() < 100);
    let id = html
        .rsplit("href=\"#")
        .next()
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    assert!(!body("M0 0 L4 4", id).contains(id));
}

#[test]
fn a_small_pattern_on_a_shape_stays() {
    let cleaned = |size, user| {
        let body = format!(
            "<svg width=90 height=90>{user}<pattern id=a patternUnits=userSpaceOnUse width={size} height={size}>\
             <rect fill=tan width=9 height=9 /><path d='M0 0L9 9' style=stroke:red /></pattern></svg>"
        );
        settled(&Policy::article(), &context(), &body).to_string()
    };
    let kept = cleaned(72, "<path fill=url(#a) />");
    assert!(
        kept.contains(r#"<path stroke="red" d="M0 0L9 9"></path></pattern>"#),
        "{kept}"
    );
    assert!(
        kept.contains(r#"<path fill="url(#user-content-a:"#),
        "{kept}"
    );
    for (size, user) in [
        (9999, "<path fill=url(#a) />"),
        (72, "<path fill=url(#a) transform=scale(99) />"),
        (72, "<g fill=url(#a)><path /></g>"),
    ] {
        let plain = cleaned(size, user);
        assert!(
            plain.contains(r#"fill="tan""#) && !plain.contains("pattern"),
            "{plain}"
        );
    }
}

#[test]
fn typed_brackets_in_a_figures_text_stay_where_tags_are_escaped() {
    let forum = Policy::default()
        .into_builder()
        .enable([PolicyOption::EscapeTags, PolicyOption::InlineSvg]);
    check_with(
        &forum.build().unwrap(),
        "<svg width=90 height=90><text>Vec<T> or Box<U></text></svg>",
        &format!("{START}<text>Vec&lt;T&gt; or Box&lt;U&gt;</text></svg>"),
    );
}

#[test]
fn any_other_pattern_gives_way_to_its_first_colour() {
    for (own, expected) in [("tan", "tan"), ("white", "gray"), ("none", "#80808066")] {
        check_content(
            &format!("<pattern id=a><rect fill={own} /></pattern><path fill=url(#a) />"),
            &format!(r#"<path fill="{expected}"></path>"#),
        );
    }
}

#[test]
fn a_typed_stand_in_is_none() {
    for figure in [
        "&lt;svg height=&quot;1&quot; onload=&quot;steal()&quot;>&lt;/svg>",
        "&lt;script>",
        "&lt;svg height=&quot;1&quot;>&lt;/svg>",
    ] {
        check(&format!("a<svg fumehood-figure='{figure}'></svg>"), "a");
        check(&format!("a<svg Fumehood-FIGURE='{figure}'/>"), "a");
    }
    check("fumehood-figure=<svg></svg>", "fumehood-figure=");
}

#[test]
fn the_option_works_under_any_policy_and_goes_with_the_tag() {
    let body = "<table><svg width=90 height=90><path id=a /><use href=#a /></svg>";
    for preset in [Policy::default(), Policy::empty(), Policy::mail()] {
        let policy = preset
            .into_builder()
            .enable([PolicyOption::InlineSvg])
            .build()
            .unwrap();
        let html = crate::support::clean(&policy, &Context::new(), body);
        assert!(
            html.as_str().contains(r##"<use href="#"##) && !html.as_str().contains(r##""#a""##),
            "{html}"
        );
    }
    for builder in [
        article().remove_tags(["svg"]),
        article().set_tags(["table"]),
    ] {
        check_with(&builder.build().unwrap(), body, "<table></table>");
    }
}

#[test]
fn a_figure_stays_however_much_comes_before_it() {
    for paragraphs in [0, 10, 300] {
        let text = format!("<p>{}</p>", "Text".repeat(250)).repeat(paragraphs);
        let figure = "<svg width=90 height=90><rect x=1 /></svg>";
        let expected = format!("{text}{START}<rect x=\"1\"></rect></svg>");
        check(&(text + figure), &expected);
    }
}

/// The search for figures takes all after the `style` for its text, and the parser does not.
#[test]
fn an_svg_that_only_the_parser_finds_goes_with_its_text() {
    let body = "<math><style><p><svg>gone</svg>kept";
    let html = crate::support::clean(&Policy::article(), &Context::new(), body);
    assert_eq!(html.to_text(), "kept");
}
