//! The names that `validate` looks up.

use fumehood_worker::{ErrorKind, Template};

use crate::support::{assert_fails, worker};

#[tokio::test]
async fn an_unknown_name_is_reported_with_its_line_even_where_nothing_runs() {
    let worker = worker();
    for (fault, detail) in [
        ("{{ x|upper|shout(1) }}", "filter shout is unknown"),
        ("{% filter shout %}{% endfilter %}", "filter shout"),
        ("{% set a | shout %}{% endset %}", "filter shout"),
        (
            "{% block b %}{{ {'a': {'b': x|shout}} }}{% endblock %}",
            "filter shout",
        ),
        ("{{ x|map('shout') }}", "filter shout"),
        ("{{ x is not vip }}", "test vip is unknown"),
        ("{{ x|selectattr('a', 'vip') }}", "test vip"),
        ("{{ url_for('x') }}", "function url_for is unknown"),
        ("{% include 'fooetr' %}", "'fooetr'"),
        ("{%- include ['a', 'b'] with context -%}", "['a', 'b']"),
        ("{% extends \"base\" %}", "'base'"),
        ("{% import 'forms' as forms %}", "'forms'"),
        ("{% from 'forms' import ignore %}", "'forms'"),
    ] {
        let faulty = format!("{{% if false %}}\r\n{{# \n #}}{fault}{{% endif %}}");
        let including = Template::new("{% include 'part' %}").include("part", &faulty);
        for (template, include) in [(Template::new(&faulty), None), (including, Some("part"))] {
            let error = assert_fails(worker.validate(&template).await, ErrorKind::Evaluation);
            assert_eq!(
                (error.include(), error.line()),
                (include, Some(3)),
                "{fault}"
            );
            assert!(error.detail().unwrap().contains(detail), "{fault}");
        }
    }
}

#[tokio::test]
async fn what_may_well_render_is_not_reported() {
    let worker = worker();
    for source in [
        "a|b {# {{ x|y }} #}{% raw %}{{ x|y }}{% endraw %}{{ 'x|y is z' }}",
        "{{ x.is.y }}{{ x is not none }}{{ x is in [1] }}{{ not (x) }}{{ x.y(1) }}",
        "{% include 'absent' ignore missing %}{% include name %}{% include 'p' ~ name %}",
        "{% include ['absent', 'part'] %}{% include 'p\\u0061rt' %}{% include 'a' if x else 'part' %}",
        "{% if 'markdown' is filter %}{{ x|markdown }}{% endif %}{{ x|map(name) }}",
        "{% from 'part' import field as f %}{{ f() }}{% call(x) f() %}{{ caller() }}{% endcall %}",
        "{% set j = joiner() %}{{ j() }}{% for x in y recursive %}{{ loop(x) }}{% endfor %}",
        "{% block b %}{{ super() }}{{ self.b() }}{{ field() }}{% endblock %}",
    ] {
        let template = Template::new(source).include("part", "{% macro field() %}{% endmacro %}");
        let result = worker.validate(&template).await;
        assert_eq!(
            result.map_err(|error| error.detail().map(str::to_owned)),
            Ok(()),
            "{source}"
        );
    }
}

#[tokio::test]
async fn a_render_compiles_only_the_includes_that_it_uses() {
    let (worker, template) = (
        worker(),
        Template::new("a{% if used %}{% include 'b' %}{% endif %}"),
    );
    let template = template.include("b", "{% if %}");
    assert_eq!(worker.render(&template, &()).await.unwrap().output, "a");
    let result = worker
        .render(&template, &serde_json::json!({ "used": true }))
        .await;
    assert_eq!(assert_fails(result, ErrorKind::Syntax).include(), Some("b"));
}
