//! Context values stay text, by whatever route they reach the output.

use fumehood_worker::{Escape, Template};
use serde_json::json;

use crate::support::worker;

#[tokio::test]
async fn each_escape_writes_a_value_as_text() {
    let (worker, context) = (worker(), json!({ "v": "<é/\"&\n" }));
    for (escape, expected) in [
        (Escape::None, "<é/\"&\n"),
        (Escape::Html, "&lt;é&#x2f;&quot;&amp;\n"),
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
