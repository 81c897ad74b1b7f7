//! Values that the context lacks.

use fumehood_worker::{Batch, Entry, ErrorKind, Escape, Missing, Template};
use serde_json::json;

use crate::support::{assert_fails, worker};

#[tokio::test]
async fn a_missing_value_prints_its_stand_in() {
    let worker = worker();
    for (missing, escape, expected) in [
        (Missing::Empty, Escape::Html, "[]"),
        (Missing::Empty, Escape::Json, r#"[""]"#),
        (Missing::Null, Escape::Url, "[null]"),
        (Missing::Null, Escape::Json, "[null]"),
    ] {
        let template = Template::new("[{{ a.b.c }}]")
            .missing(missing)
            .escape(escape);
        let rendered = worker.render(&template, &()).await.unwrap();
        assert_eq!(
            (rendered.output.as_str(), rendered.warnings.len()),
            (expected, 1)
        );
    }
}

#[tokio::test]
async fn each_place_warns_once_with_its_line_and_expression() {
    let source = "{% macro show(u) %}\n{{ u.age }}{% endmacro %}\n\
        {% for i in range(2000) %}{{ user.nmae }}{% endfor %}{{ show(user) }}{% include 'a:b' %}";
    let lenient = Template::new(source)
        .include("a:b", "\n\n\n{{ other }}")
        .missing(Missing::Empty);
    let batch = Batch::new([Template::new("fine"), lenient]);
    let warnings = worker()
        .render(&batch, &json!({ "user": {} }))
        .await
        .unwrap()
        .warnings;

    assert!(
        warnings
            .iter()
            .all(|warning| warning.entry == Entry::Index(1))
    );
    let places: Vec<_> = warnings
        .iter()
        .map(|w| (w.include.as_deref(), w.line, w.expression.as_deref()))
        .collect();
    assert_eq!(
        places,
        [
            (None, Some(2), Some("u.age")),
            (None, Some(3), Some("user.nmae")),
            (Some("a:b"), Some(4), Some("other")),
        ]
    );
}

#[tokio::test]
async fn asking_whether_a_value_is_there_is_no_fault() {
    let source =
        "{% if x %}a{% endif %}{{ x is defined }}{{ x|default('b') }}{{ 'c' if x }}{{ probe }}";
    for missing in [Missing::Error, Missing::Null] {
        let template = Template::new(source).missing(missing);
        let rendered = worker()
            .render(&template, &json!({ "probe": "!" }))
            .await
            .unwrap();
        assert_eq!(
            (rendered.output.as_str(), rendered.warnings.len()),
            ("Falseb!", 0)
        );
    }
}

#[tokio::test]
async fn encoding_a_missing_value_is_printing_it() {
    let worker = worker();
    for source in ["{{ x|tojson }}", "{{ x|urlencode }}"] {
        assert_fails(
            worker.render(&Template::new(source), &()).await,
            ErrorKind::MissingValue,
        );
        let rendered = worker
            .render(&Template::new(source).missing(Missing::Empty), &())
            .await;
        assert_eq!(
            rendered.unwrap().warnings[0].expression.as_deref(),
            Some("x")
        );
    }
}

#[tokio::test]
async fn a_missing_value_of_no_known_origin_still_warns() {
    let template = Template::new("{{ []|first }}").missing(Missing::Null);
    let rendered = worker().render(&template, &()).await.unwrap();
    assert_eq!(
        (rendered.output.as_str(), rendered.warnings.len()),
        ("null", 1)
    );
}
