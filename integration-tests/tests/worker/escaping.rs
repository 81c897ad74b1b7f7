//! Context values stay text, by whatever route they reach the output.

use fumehood_worker::{ErrorKind, Escape, Template};
use serde_json::json;

use crate::support::{assert_fails, worker};

#[tokio::test]
async fn each_escape_writes_a_value_as_text() {
    let (worker, context) = (worker(), json!({ "v": "<é/\"&\n" }));
    for (escape, expected) in [
        (Escape::None, "<é/\"&\n"),
        (Escape::Html, "&lt;é/&#34;&amp;\n"),
        (Escape::Json, r#""<é/\"&\n""#),
        (Escape::Url, "%3C%C3%A9%2F%22%26%0A"),
    ] {
        for source in [
            "{{ v }}",
            "{% include 'name.txt' %}",
            "{% set captured %}{{ v }}{% endset %}{{ captured }}",
            "{% macro show(x) %}{{ x }}{% endmacro %}{{ show(v) }}",
        ] {
            let template = Template::new(source)
                .include("name.txt", "{{ v }}")
                .escape(escape);
            let rendered = worker.render(&template, &context).await.unwrap();
            assert_eq!(rendered.output, expected, "{escape:?} {source}");
        }
    }
}

#[tokio::test]
async fn an_includes_name_does_not_choose_its_escaping() {
    let template = Template::new("{% include 'a.html' %}").include("a.html", "{{ '<' }}");
    assert_eq!(worker().render(&template, &()).await.unwrap().output, "<");
}

#[tokio::test]
async fn a_value_in_a_url_is_encoded_exactly_once() {
    let (worker, context) = (worker(), json!({ "v": "a/b?c#d" }));
    for (source, expected) in [
        ("{{ v|urlencode }}", "a%2Fb%3Fc%23d"),
        ("{{ {'k': v, 'n': 1}|urlencode }}", "k=a%2Fb%3Fc%23d&n=1"),
        ("{{ v|tojson }}", "%22a%2Fb%3Fc%23d%22"),
        ("{{ v|e }}", "a%2Fb%3Fc%23d"),
        ("{{ [v] }}", "%5B%27a%2Fb%3Fc%23d%27%5D"),
        ("{{ '/'|safe ~ v }}", "/a%2Fb%3Fc%23d"),
        ("{{ [v, v]|join('&'|safe) }}", "a%2Fb%3Fc%23d&a%2Fb%3Fc%23d"),
        ("{{ '/x'|safe|replace('x', v) }}", "/a%2Fb%3Fc%23d"),
        ("{{ '/%s'|safe|format(v) }}", "/a%2Fb%3Fc%23d"),
        ("{{ v|safe }}", "a/b?c#d"),
    ] {
        let rendered = worker
            .render(&Template::new(source).escape(Escape::Url), &context)
            .await;
        assert_eq!(rendered.unwrap().output, expected, "{source}");
    }
}

#[tokio::test]
async fn null_prints_as_the_text_that_is_set() {
    let (worker, context) = (worker(), json!({ "v": null }));
    let template = || Template::new("[{{ v }}]");
    for (template, expected) in [
        (template(), "[None]"),
        (template().null_as(""), "[]"),
        (template().null_as("<>").escape(Escape::Html), "[&lt;&gt;]"),
        (template().null_as("").escape(Escape::Json), "[null]"),
    ] {
        let rendered = worker.render(&template, &context).await.unwrap();
        assert_eq!(rendered.output, expected);
    }
}

#[tokio::test]
async fn null_prints_as_its_text_through_filters_too() {
    let source = "{{ v|upper }} {{ [1, v]|join }} {{ '%s'|format(v) }} {{ '{}'.format(v) }} \
        {{ v|tojson }} {{ v is none }}";
    let template = Template::new(source).null_as("x");
    let rendered = worker().render(&template, &json!({ "v": null })).await;
    assert_eq!(rendered.unwrap().output, "X 1x x x null True");
}

#[tokio::test]
async fn a_value_is_one_csv_cell_that_no_spreadsheet_runs() {
    let worker = worker();
    let cell = |source| Template::new(source).escape(Escape::Csv).null_as("");
    for (v, expected) in [
        (json!("a,\"b\"\r\nc"), "\"a,\"\"b\"\"\r\nc\""),
        (json!("1+1=2"), r#""1+1=2""#),
        (json!("=1+1"), r#""'=1+1""#),
        (json!("+49 30"), r#""'+49 30""#),
        (json!("-2+3"), r#""'-2+3""#),
        (json!("@SUM(A1)"), r#""'@SUM(A1)""#),
        (json!("  =1"), r#""'  =1""#),
        (json!("＝1"), r#""'＝1""#),
        (json!("\tx"), "\"'\tx\""),
        (json!("\rx"), "\"'\rx\""),
        (json!(-5), "-5"),
        (json!(-2.5), "-2.5"),
        (json!(true), r#""True""#),
        (json!(null), r#""""#),
        (json!([1, 2]), r#""[1, 2]""#),
    ] {
        let rendered = worker.render(&cell("{{ v }}"), &json!({ "v": v })).await;
        assert_eq!(rendered.unwrap().output, expected);
    }
    for (source, expected) in [
        ("{{ v|e }}", r#""'=a,b""#),
        ("{{ v|urlize }}", r#""'=a,b""#),
        ("{{ v|forceescape }}", r#""'=a,b""#),
        ("{{ v|urlencode }}", r#""%3Da%2Cb""#),
        ("{{ [v]|tojson }}", r#""[""=a,b""]""#),
        ("{{ [v, 1]|join(';') }}", r#""'=a,b;1""#),
        ("{{ [v, 1]|join(','|safe) }}", r#""'=a,b",1"#),
        (
            "{% macro m() %}{{ v }}{% endmacro %}{{ m() }}",
            r#""'=a,b""#,
        ),
        ("{{ '-inf'|float }}", r#""'-inf""#),
    ] {
        let rendered = worker.render(&cell(source), &json!({ "v": "=a,b" })).await;
        assert_eq!(rendered.unwrap().output, expected, "{source}");
    }
}

#[tokio::test]
async fn a_value_inside_the_authors_quotes_is_refused() {
    let (worker, context) = (worker(), json!({ "v": ", 1, ", "n": 7 }));
    for escape in [Escape::Json, Escape::Csv] {
        let template = |source| Template::new(source).escape(escape);
        for source in [r#""{{ v }}""#, r#""a", "Hi {{ v }}""#, r#""{{ v|e }}""#] {
            let error = assert_fails(
                worker.render(&template(source), &context).await,
                ErrorKind::Evaluation,
            );
            assert!(error.detail().unwrap().contains("its own quotes"));
        }
        let rendered = worker
            .render(&template(r#""id-{{ n }}",{{ v }}"#), &context)
            .await;
        assert_eq!(rendered.unwrap().output, r#""id-7",", 1, ""#);
    }
}

/// In each of these, Jinja2 prints the value's markup as it is.
#[tokio::test]
async fn no_filter_or_block_lets_a_value_through_as_html() {
    let (worker, context) = (worker(), json!({ "v": "<b>" }));
    for (source, escape) in [
        ("{% filter striptags %}{{ v }}{% endfilter %}", Escape::Html),
        (
            "{% filter striptags|upper %}{{ v }}{% endfilter %}",
            Escape::Html,
        ),
        (
            "{% set a | striptags %}{{ v }}{% endset %}{{ a }}",
            Escape::Html,
        ),
        ("{% filter default(v, true) %}{% endfilter %}", Escape::Html),
        (
            "{% filter wordwrap(1, wrapstring=v) %}a b{% endfilter %}",
            Escape::Html,
        ),
        ("{{ 'a\nb'|safe|indent(v) }}", Escape::Html),
        (
            "{% autoescape true %}{% block b %}{{ v }}{% endblock %}{% endautoescape %}",
            Escape::None,
        ),
        (
            "{% macro m() %}{{ v }}{% endmacro %}{% autoescape true %}{{ m() }}{% endautoescape %}",
            Escape::None,
        ),
    ] {
        let result = worker
            .render(&Template::new(source).escape(escape), &context)
            .await;
        assert_eq!(
            result.map_err(|error| error.kind()).err(),
            Some(ErrorKind::Evaluation),
            "{source}"
        );
    }
}

#[tokio::test]
async fn json_and_csv_that_would_be_corrupt_say_what_to_write() {
    let (worker, context) = (worker(), json!({ "v": "x,=1+1,y", "l": ["a", "b"] }));
    let json = [
        (
            r#"[{% for x in [1, 2] %}{{ x }}{{ "," if not loop.last }}{% endfor %}]"#,
            "','|safe",
        ),
        (
            "[{% for x in l %}{{ x }}\n{{ '' if loop.last else ',' }}{% endfor %}]",
            "','|safe",
        ),
        (
            "{% set m %}Hi {{ v }}{% endset %}{{ m|tojson }}",
            "'Hi ' ~ v",
        ),
        (
            "{% macro m() %}Hi, {{ v }}{% endmacro %}{{ m()|trim|tojson }}",
            "autoescape false",
        ),
        (
            "{% set m %}{{ v }} left{% endset %}{{ {'text': m} }}",
            "autoescape false",
        ),
        ("[{{ l|map('tojson')|join(',') }}]", "join(','|safe)"),
        ("{{ 'Hi ' ~ v|tojson }}", "no `|tojson`"),
        ("{{ 'Hi ' + v|tojson }}", "no `|tojson`"),
        (
            "{% filter replace('  ', ' ') %}[1,  {{ v }}]{% endfilter %}",
            "mark the plain text",
        ),
        (
            "{% filter striptags %}[{{ v }}]{% endfilter %}",
            "`|safe` if the result is still JSON",
        ),
    ];
    let csv = [
        ("Mr {{ v }},1", "'Mr ' ~ v"),
        ("{{ v }} {{ v }}", "whole cell"),
        ("{{ v }}{{ v }}", "whole cell"),
        ("1, {{ v }}", "whole cell"),
        ("1,{{ v }},a;{{ v }}", "whole cell"),
        (
            "{% macro m() %}{{ v }}{% endmacro %}Mr {{ m() }}",
            "whole cell",
        ),
        ("{{ 'Mr %s'|safe|format(v) }}", "whole cell"),
        (
            "{% autoescape false %}Mr {% endautoescape %}{{ v }}",
            "whole cell",
        ),
        ("\"Dear\n{{ v }}\"", "its own quotes"),
        (
            "{% filter striptags %}1,{{ v }}{% endfilter %}",
            "still CSV",
        ),
    ];
    let url = [(
        "{% filter striptags %}/{{ v }}{% endfilter %}",
        "still a URL",
    )];
    let html = [(
        "{% filter striptags %}{{ '<' }}{% endfilter %}",
        "`|safe` if the result is still HTML, or with `|escape`",
    )];
    for (escape, cases) in [
        (Escape::Json, &json[..]),
        (Escape::Csv, &csv),
        (Escape::Url, &url),
        (Escape::Html, &html),
    ] {
        for &(source, advice) in cases {
            let result = worker
                .render(&Template::new(source).escape(escape), &context)
                .await;
            let error = result.expect_err(source);
            assert!(
                error.detail().unwrap().contains(advice),
                "{source}: {:?}",
                error.detail()
            );
        }
    }
}

#[tokio::test]
async fn json_and_csv_can_be_put_together_in_the_ways_that_are_advised() {
    let (worker, context) = (worker(), json!({ "v": "A\"", "l": ["a", "b"] }));
    let json = [
        (
            "[{% for x in l %}{{ x }}{{ ','|safe if not loop.last }}{% endfor %}]",
            r#"["a","b"]"#,
        ),
        (
            r#"{"a": {{ v if false }}, "b": [{{ v if false }}]}"#,
            r#"{"a": null, "b": []}"#,
        ),
        (
            "{% for x in l %}{{ [x] }}\n{% endfor %}",
            "[\"a\"]\n[\"b\"]\n",
        ),
        ("[{{ l|map('tojson')|join(','|safe) }}]", r#"["a","b"]"#),
        (
            "{% set m %}{% autoescape false %}Hi {{ v }}{% endautoescape %}{% endset %}{{ m|tojson }}",
            r#""Hi A\"""#,
        ),
        (
            r#"{% macro m() %}"k": {{ v }}{% endmacro %}{ {{ m() }} }"#,
            r#"{ "k": "A\"" }"#,
        ),
        (
            "{% filter regex_replace(' +', ' ')|safe %}[1,  {{ v }}]{% endfilter %}",
            r#"[1, "A\""]"#,
        ),
    ];
    let csv = [
        (
            "{% for x in l %}{{ x }}{{ ','|safe if not loop.last }}{% endfor %}",
            r#""a","b""#,
        ),
        (
            "\u{feff}{{ v }};{{ v }}\r\n{{ v }}",
            "\u{feff}\"A\"\"\";\"A\"\"\"\r\n\"A\"\"\"",
        ),
        ("5\" nail,No. {{ 1 }},{{ l[0] }}", "5\" nail,No. 1,\"a\""),
        ("\"a\nb\",{{ l[0] }}", "\"a\nb\",\"a\""),
    ];
    for (escape, cases) in [(Escape::Json, &json[..]), (Escape::Csv, &csv)] {
        for &(source, expected) in cases {
            let result = worker
                .render(&Template::new(source).escape(escape), &context)
                .await;
            assert_eq!(result.expect(source).output, expected, "{source}");
        }
    }
}
