//! `style` attributes.

use crate::support::{clean, content};

fn kept(style: &str) -> String {
    let html = clean(&format!("<br style=\"{}\">", style.replace('"', "&quot;")));
    let value = content(&html).strip_prefix("<br style=\"").unwrap_or("\">");
    value.strip_suffix("\">").unwrap().replace("&quot;", "\"")
}

#[test]
fn declarations_are_written_again_from_their_tokens() {
    for (style, expected) in [
        (" COLOR : Red ! IMPORTANT ; ", "color:Red!important"),
        (r"c\6flor:r\65 d/* x */", "color:red"),
        (
            "width:33.333333%;margin:-.5em +1e1px",
            "width:33.333333%;margin:-.5em +1e1px",
        ),
        (
            "font:12px/1.5 'A B' , serif",
            r#"font:12px / 1.5 "A B",serif"#,
        ),
        ("width:calc((100% - 2px)*2", "width:calc((100% - 2px) * 2)"),
        (
            "text-shadow:1px 2px 3px red;text-shadow:rgb(0 0 0) 0 0 9px",
            "text-shadow:1px 2px red;text-shadow:rgb(0 0 0) 0 0",
        ),
        ("all:unset", "all:unset"),
        ("color:re/**/d", "color:re d"),
        (
            "background:linear-gradient(#fff,rgba(0,0,0,.5))",
            "background:linear-gradient(#fff,rgba(0,0,0,.5))",
        ),
        ("mso-hide:all;*zoom:1;color:;top:0", "top:0"),
        (
            "position:absolute;list-style:square inside",
            "position:absolute;list-style:square inside",
        ),
        (
            "grid-template-columns:[a] repeat(2,1fr)",
            "grid-template-columns:[a] repeat(2,1fr)",
        ),
        (
            "--A:1px;--b:var(--A);top:var(--b, 0)",
            "--fumehood-A:1px;--fumehood-b:var(--fumehood-A);top:var(--fumehood-b,0)",
        ),
    ] {
        assert_eq!(kept(style), expected, "{style}");
    }
}

#[test]
fn what_reaches_outside_goes_and_the_next_declaration_stays() {
    for style in [
        "position:fixed",
        r"position:F\49XED!important",
        "position:var(--p)",
        "animation:a 1s",
        "content:attr(title)",
        "content:counter(a)",
        "content:inherit",
        "all:inherit",
        "counter-increment:a",
        "list-style:of-the-page",
        "top:anchor(--a top)",
        "top:env(safe-area-inset-top)",
        "width:expression(alert())",
        "cursor:url(cid:a),auto",
        "backdrop-filter:blur(1px)",
        "--u:url(cid:a)",
        "background:image-set(var(--u) 1x)",
        "--a:var(--b) var(--b)",
        "color:red!important x",
        "color:f(a;b)",
        "color:'a\n",
        "color:{a;b}",
        "text-shadow:0 0 calc(1px * 999)",
        "--a:conic-gradient(red,tan)",
        "top:0<1",
    ] {
        assert_eq!(kept(&format!("{style};left:0")), "left:0", "{style}");
    }
}

#[test]
fn each_limit_keeps_a_value_at_it_and_drops_one_past_it() {
    type Style = fn(usize) -> String;
    let limits: [(Style, usize); 11] = [
        (
            |n| format!("top:{}0{}", "calc(".repeat(n), ")".repeat(n)),
            8,
        ),
        (|n| format!("color:{}", "a".repeat(n)), 2048),
        (|n| format!("--a:{}", "a".repeat(n)), 256),
        (|n| format!("content:'{}'", "a".repeat(n)), 128),
        (|n| format!("font-family:{}", vec!["a"; n].join(",")), 32),
        (|n| format!("box-shadow:{}", vec!["0 0"; n].join(",")), 8),
        (|n| format!("grid-row:{n}"), 24),
        (|n| format!("box-shadow:0 0 {n}px rgb(0 0 0 / 50%)"), 50),
        (|n| format!("text-shadow:0 {n}em"), 1),
        (|n| format!("quotes:'{}' ''", "a".repeat(n)), 16),
        (|n| format!("list-style:'{}'", "a".repeat(n)), 16),
    ];
    for (style, limit) in limits {
        assert_ne!(kept(&style(limit)), "", "{}", style(1));
        assert_eq!(kept(&style(limit + 1)), "", "{}", style(1));
    }
}

#[test]
fn a_font_size_that_grows_with_its_parents_gains_a_cap() {
    for (style, expected) in [
        ("font-size:1.5em", "font-size:min(1.5em,200px)"),
        (
            "FONT-SIZE:/**/150%!important",
            "font-size:min(150%,200px)!important",
        ),
        ("font-size:larger", "font-size:min(120%,200px)"),
        ("font:700 2ex/150% a", "font:700 min(2ex,200px) / 150% a"),
        ("font:12px/150% a", "font:12px / 150% a"),
        ("font-size:100%", "font-size:100%"),
        ("font-size:2rem", "font-size:2rem"),
    ] {
        assert_eq!(kept(style), expected);
    }
}
