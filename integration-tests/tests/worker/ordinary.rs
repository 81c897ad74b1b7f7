//! Honest work, large and small, fits the default limits.

use std::collections::BTreeMap;

use fumehood_worker::{Entry, ErrorKind, Escape, Export, Missing, Template};
use serde_json::json;

use crate::support::{assert_fails, plain, worker};

#[tokio::test]
async fn macros_captures_inheritance_and_expressions_work() {
    let source = "{% extends 'base' %}{% from 'forms' import field %}{% block main %}\
        {% set total %}{{ prices|sum * 2 }}{% endset %}{{ field(name, total) }}\
        {% for p in prices %}{% if p > 2 %}{% break %}{% endif %}{{ p }};{% endfor %}{% endblock %}";
    let context = json!({ "name": "<Zoë>", "prices": [-1, 1.5, 3] });
    for missing in [Missing::Error, Missing::Empty] {
        let template = Template::new(source)
            .include("base", "[{% block main %}{% endblock %}]\r\n")
            .include(
                "forms",
                "{% macro field(k, v) %}<b>{{ k }}</b>={{ v }} {% endmacro %}",
            )
            .escape(Escape::Html)
            .missing(missing);
        let rendered = worker().render(&template, &context).await.unwrap();
        assert_eq!(rendered.output, "[<b>&lt;Zoë&gt;</b>=7.0 -1;1.5;]\r\n");
        assert_eq!(rendered.warnings, []);
    }
}

#[tokio::test]
async fn includes_nest_sixteen_deep() {
    let template = (1..16).fold(Template::new("{% include '1' %}"), |template, depth| {
        template.include(
            depth.to_string(),
            format!("({{% include '{}' %}})", depth + 1),
        )
    });
    let rendered = worker()
        .render(&template.include("16", "core"), &())
        .await
        .unwrap();
    assert_eq!(
        rendered.output,
        format!("{}core{}", "(".repeat(15), ")".repeat(15))
    );
}

#[tokio::test]
async fn a_table_of_ten_thousand_rows_renders() {
    let rows: Vec<_> = (0..10_000)
        .map(|id| json!({ "id": id, "name": format!("R&D {id}"), "price": 2.5 }))
        .collect();
    let template = Template::new(
        "{% for row in rows %}<tr><td>{{ row.id }}<td>{{ row.name }}<td>{{ row.price }}\n{% endfor %}",
    );
    let context = json!({ "rows": rows });
    let table = worker()
        .render(&template.escape(Escape::Html), &context)
        .await
        .unwrap()
        .output;
    assert_eq!(table.lines().count(), 10_000);
    assert!(table.ends_with("<tr><td>9999<td>R&amp;D 9999<td>2.5\n"));
}

#[tokio::test]
async fn fifteen_mebibytes_of_text_export_as_thirty_two() {
    let line =
        "\"Ordinary\" text has a quote now and then, a café or two, and a newline at its end.\n";
    let mut text = line.repeat((15 << 20) / line.len());
    text += &" ".repeat((15 << 20) - text.len());
    let context = BTreeMap::from([("text", &text)]);

    let template = plain("{{ text }}{{ text }}{{ '.' * 2097152 }}");
    let export = worker()
        .render(&Export::new(template, 32 << 20), &context)
        .await
        .unwrap();
    assert_eq!(export.output.len(), 32 << 20);
    assert!(export.output.starts_with(&text.repeat(2)));
    assert!(
        export.peak_heap_bytes > 47 << 20,
        "both the context and the output are counted"
    );
}

#[tokio::test]
async fn numbers_arrive_exactly() {
    let context = json!({ "n": [u64::MAX, i64::MIN, 0.300_000_000_000_000_04, 1.0] });
    let rendered = worker()
        .render(&Template::new("{{ n|join(' ') }}"), &context)
        .await
        .unwrap();
    assert_eq!(
        rendered.output,
        "18446744073709551615 -9223372036854775808 0.30000000000000004 1.0"
    );
}

#[tokio::test]
async fn an_error_names_its_kind_include_and_line() {
    let worker = worker();
    for (fault, kind, detail) in [
        ("{% if %}", ErrorKind::Syntax, "unexpected end of block"),
        (
            "{{ user.nmae }}",
            ErrorKind::MissingValue,
            "`user.nmae` is undefined",
        ),
        (
            "{{ 1|shout }}",
            ErrorKind::Evaluation,
            "filter shout is unknown",
        ),
        (
            "{% include '/etc/passwd' %}",
            ErrorKind::Evaluation,
            "template not found",
        ),
    ] {
        let faulty = format!("one\r\ntwo\r\n{fault}");
        let including = Template::new("\n{% include 'part' %}").include("part", &faulty);
        for (template, include) in [(Template::new(&faulty), None), (including, Some("part"))] {
            let error = assert_fails(worker.render(&template, &json!({ "user": {} })).await, kind);
            assert_eq!(
                (error.entry(), error.include(), error.line()),
                (Some(Entry::Single), include, Some(3))
            );
            assert!(
                error.detail().unwrap().contains(detail),
                "{:?}",
                error.detail()
            );
        }
    }
}

#[tokio::test]
async fn a_line_past_the_engines_count_is_unknown_and_never_wrong() {
    let template = Template::new("\n".repeat(70_000) + "{% if %}");
    assert_eq!(
        assert_fails(worker().validate(&template).await, ErrorKind::Syntax).line(),
        None
    );
}

#[tokio::test]
async fn a_context_must_be_an_object_that_json_can_hold() {
    let (worker, template) = (worker(), Template::new("fine"));
    assert_fails(
        worker.render(&template, &[1, 2]).await,
        ErrorKind::InvalidContext,
    );
    let tuple_keys = BTreeMap::from([((1, 2), 3)]);
    assert_fails(
        worker.render(&template, &tuple_keys).await,
        ErrorKind::InvalidContext,
    );

    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!({ "a": inner }));
    worker.render(&template, &nested(126)).await.unwrap();
    assert_fails(
        worker.render(&template, &nested(127)).await,
        ErrorKind::InvalidContext,
    );
}
