//! Values that the context lacks.

use fumehood_worker::{Batch, Entry, ErrorKind, Escape, Missing, Template};
use minijinja::{UndefinedBehavior, value::Serde};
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
async fn a_missing_value_is_noticed_through_text_filters_and_inside_containers() {
    let worker = worker();
    let filtered =
        "capitalize center dateformat filesizeformat forceescape striptags truncate urlize \
        wordcount wordwrap e escape indent join lower pprint safe string title tojson trim \
        upper urlencode"
            .split(' ')
            .map(|filter| format!("{{{{ x|{filter} }}}}"));
    let nested = [
        "{{ [1, x] }}",
        "{{ [1] + [x] }}",
        "{{ {'a': [{'b': x}]}|tojson }}",
        "{{ {'a': x}|urlencode }}",
        "{{ [1, x]|join(', ') }}",
        "{{ '%s'|format(x) }}",
        "{{ '{}'.format(x) }}",
        "{{ ', '.join([x]) }}",
    ];
    for source in filtered.chain(nested.map(String::from)) {
        let source = source.as_str();
        assert_fails(
            worker.render(&Template::new(source), &()).await,
            ErrorKind::MissingValue,
        );
        let rendered = worker
            .render(&Template::new(source).missing(Missing::Empty), &())
            .await;
        assert_eq!(
            rendered.unwrap().warnings[0].expression.as_deref(),
            Some("x"),
            "{source}"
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

#[tokio::test]
async fn looking_for_missing_values_changes_no_output() {
    let source = "{{ rows|join('+', attribute='n') }} {{ rows|map(attribute='n')|map('upper') }} \
        {{ '%(a)s'|format(a=1) }} {{ [1, none]|tojson }} {{ range(3)|reverse|join }} \
        {{ 'c\\nd'|indent(2, first=true) }}";
    let context = json!({ "rows": [{ "n": "a" }, { "n": "b" }] });
    let rendered = worker().render(&Template::new(source), &context).await;
    assert_eq!(
        rendered.unwrap().output,
        "a+b ['A', 'B'] 1 [1, null] 210   c\n  d"
    );
}

#[tokio::test]
async fn looking_for_missing_values_costs_fuel() {
    let shared_tree = "{% set ns = namespace(a=[1]) %}\
        {% for i in range(60) %}{% set ns.a = [ns.a, ns.a] %}{% endfor %}{{ ns.a }}";
    let template = Template::new(shared_tree).fuel(10_000);
    assert_fails(worker().render(&template, &()).await, ErrorKind::Fuel);
}

#[tokio::test]
async fn a_warning_names_the_lookup_whose_value_was_printed() {
    const MACROS: &str = "{% macro show(label, v) %}\n\n{{ v }}{% endmacro %}\
        {% macro wrap() %}{{ caller() }}{% endmacro %}\
        {% macro outer(w) %}{{ show('', w) }}{% endmacro %}";
    let worker = worker();
    for (source, expected) in [
        ("{{ u.a.b }}", &[(1, "u.a")][..]),
        (
            "{{ u['a b'] }}{{ rows[0].b }}",
            &[(1, "rows[0].b"), (1, "u['a b']")],
        ),
        ("{{ [\na,\nb|default(1),\nc] }}", &[(2, "a"), (4, "c")]),
        ("{{ a if b else c }}{{ d or e }}", &[(1, "c"), (1, "e")]),
        ("{{ a ~ '' }}\n{{- b|e -}}", &[(1, "a"), (2, "b")]),
        ("{{ a|upper ~ b|upper }}", &[(1, "a"), (1, "b")]),
        (
            "{% set a = u.a %}\n{% set b = u.b %}\n{{ a }}",
            &[(1, "u.a")],
        ),
        (
            "{% with a = u.a, b = 1 %}\n{{ a }}{% endwith %}",
            &[(1, "u.a")],
        ),
        (
            "{% for r in rows recursive %}{{ r.a }}{% endfor %}",
            &[(1, "r.a")],
        ),
        (
            "{% import 'm' as m %}{{ m.show(a, b) }}\n{{ m.show(v=c) }}",
            &[(1, "b"), (2, "c")],
        ),
        (
            "{% from 'm' import outer %}\n{{ outer(u.a) }}",
            &[(2, "u.a")],
        ),
        (
            "{% raw %}{{ a }}{% endraw %}{# {{ b }} #}{{ '}}' }}{{ c }}",
            &[(1, "c")],
        ),
        (
            "{% import 'm' as m %}{% call m.wrap() %}{{ '%s' % a }}{% endcall %}",
            &[(1, "a")],
        ),
        ("{{ a }}\n{{ []|first }}", &[(1, "a"), (2, "")]),
    ] {
        let template = Template::new(source)
            .include("m", MACROS)
            .missing(Missing::Empty);
        let context = json!({ "u": {}, "rows": [{}] });
        let warnings = worker.render(&template, &context).await.unwrap().warnings;
        let found: Vec<_> = (warnings.iter())
            .map(|w| (w.line.unwrap_or(0), w.expression.as_deref().unwrap_or("")))
            .collect();
        assert_eq!(found, expected, "{source}");
    }
}

#[tokio::test]
async fn a_method_of_a_missing_value_is_as_missing_as_it() {
    let (worker, template) = (worker(), Template::new("[{{ name.strip().upper() }}]"));
    assert_fails(worker.render(&template, &()).await, ErrorKind::MissingValue);
    let rendered = worker
        .render(&template.missing(Missing::Empty), &())
        .await
        .unwrap();
    assert_eq!(rendered.output, "[]");
    assert_eq!(rendered.warnings[0].expression.as_deref(), Some("name"));
}

/// What a service that renders with minijinja today gets under the setting of the same name.
#[tokio::test]
async fn lenient_and_strict_treat_a_missing_value_as_minijinja_does() {
    let (worker, mut engine) = (worker(), minijinja::Environment::new());
    for (ours, theirs) in [
        (Missing::Lenient, UndefinedBehavior::Lenient),
        (Missing::Strict, UndefinedBehavior::Strict),
    ] {
        engine.set_undefined_behavior(theirs);
        for source in [
            "[{{ x }}]",
            "[{{ u.x }}]",
            "{{ x.y }}",
            "{{ x[0] }}",
            "{{ u.x.y|default(1) }}",
            "{{ x.y() }}",
            "{% if x %}a{% else %}b{% endif %}",
            "{{ not x }}",
            "{{ x or 'b' }}",
            "{{ x and 'b' }}",
            "{% for a in x %}a{% else %}b{% endfor %}",
            "{{ x is defined }}",
            "{{ x is none }}",
            "{{ x|default('b') }}",
            "{{ x == 1 }}",
            "{{ x > 1 }}",
            "{{ 1 in x }}",
            "{{ x in [1] }}",
            "{{ x ~ 'a' }}",
            "{{ x + 1 }}",
            "{{ x|upper }}",
            "{{ x|list }}",
            "{{ x|join(',') }}",
            "{{ x|int }}",
            "{{ x|float }}",
            "{{ x|length }}",
            "{{ x|sort }}",
            "{{ x|sum }}",
            "{{ x|trim }}",
            "{{ x|replace('a', 'b') }}",
            "{{ x|map('upper')|list }}",
            "{{ x|bool }}",
            "{{ x|items|list }}",
            "[{{ 1 if false }}]",
            "{% set y = x %}{{ y is defined }}",
        ] {
            let context = json!({ "u": {} });
            let expected = engine.render_str(source, Serde(&context)).ok();
            let rendered = worker
                .render(&Template::new(source).missing(ours), &context)
                .await;
            let rendered = rendered.map(|rendered| rendered.output).ok();
            assert_eq!(rendered, expected, "{ours:?} {source}");
        }
    }
}

#[tokio::test]
async fn a_lenient_template_warns_and_writes_null_in_json() {
    let template = Template::new("[{{ x }}]").missing(Missing::Lenient);
    let rendered = worker()
        .render(&template.escape(Escape::Json), &())
        .await
        .unwrap();
    assert_eq!((&*rendered.output, rendered.warnings.len()), ("[null]", 1));
}

#[tokio::test]
async fn an_attribute_that_only_some_items_have_can_be_asked_about() {
    let source = "{{ rows|selectattr('vip')|list|length }} {{ rows|selectattr('vip', 'eq', 1)|list|length }} \
        {{ rows|selectattr('banned')|list + [{'line1': 0}]|selectattr('line2')|list }} {{ rows|map(attribute='vip', default=0)|sum }}";
    let context = json!({ "rows": [{ "vip": 1 }, { "id": 2 }] });
    let rendered = worker().render(&Template::new(source), &context).await;
    assert_eq!(rendered.unwrap().output, "1 1 [] 1");
}

#[tokio::test]
async fn a_null_has_no_items_where_a_missing_value_has_none() {
    let (worker, context) = (worker(), json!({ "v": null }));
    for (source, expected) in [
        ("{% for a in v %}{% else %}-{% endfor %}", "-"),
        ("{{ v|join }}", ""),
        ("{{ v|list }}", "[]"),
        ("{{ v|sort }}", "[]"),
    ] {
        for missing in [Missing::Lenient, Missing::Empty, Missing::Null] {
            let rendered = worker
                .render(&Template::new(source).missing(missing), &context)
                .await;
            assert_eq!(rendered.unwrap().output, expected, "{source}");
        }
        assert_fails(
            worker.render(&Template::new(source), &context).await,
            ErrorKind::Evaluation,
        );
    }
}
