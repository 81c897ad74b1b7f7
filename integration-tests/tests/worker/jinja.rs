//! Model-written templates, held to the output of Jinja2 3.1.6. `jinja_cases.py` records it.

use fumehood_worker::{ErrorKind, Escape, Template};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::support::{assert_fails, worker};

#[derive(Deserialize)]
struct Case<'a> {
    template: String,
    #[serde(default)]
    autoescape: bool,
    /// Raw, to keep the order of its keys and its large integers.
    #[serde(borrow)]
    context: Option<&'a RawValue>,
    /// None where Jinja2 raises an error.
    output: Option<String>,
}

#[tokio::test]
async fn everyday_templates_render_as_in_jinja2() {
    let (worker, mut wrong) = (worker(), Vec::new());
    let shared: &RawValue = serde_json::from_str(include_str!("jinja_context.json")).unwrap();
    for line in include_str!("jinja.jsonl").lines() {
        let case: Case<'_> = serde_json::from_str(line).unwrap();
        let escape = if case.autoescape {
            Escape::Html
        } else {
            Escape::None
        };
        let template = Template::new(&case.template).escape(escape);
        let result = worker
            .render(&template, case.context.unwrap_or(shared))
            .await;
        match (result, &case.output) {
            (Ok(rendered), Some(output)) if rendered.output == *output => {
                worker.validate(&template).await.expect(&case.template);
            }
            (Err(error), None) if error.kind() == ErrorKind::Evaluation => {}
            (result, output) => {
                let got = result.map(|rendered| rendered.output);
                let got = got.map_err(|error| format!("{error}: {:?}", error.detail()));
                wrong.push(format!(
                    "{}\n   is {got:?}\n  not {output:?}",
                    case.template
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The manual lists these.
#[tokio::test]
async fn what_differs_from_jinja2() {
    let worker = worker();
    for (source, expected) in [
        ("{{ {'b': 1, 'a': 2} }}", "{'a': 2, 'b': 1}"),
        ("{{ '\"/'|e }}", "&quot;&#x2f;"),
        ("{{ 'é'|tojson }}", "\"é\""),
        ("{{ {'q': 'a b~', 'n': none}|urlencode }}", "q=a%20b%7E"),
        ("{{ 1e16 }}", "10000000000000000.0"),
        ("{{ 'a' is sequence }} {{ {} is sequence }}", "False False"),
        ("{{ ['é', 'Ö']|sort|join }}", "Öé"),
        ("{{ {'a': 1}|attr('a') }}", "1"),
        ("{{ {'items': 1}.items }}", "1"),
    ] {
        let rendered = worker.render(&Template::new(source), &()).await;
        assert_eq!(rendered.unwrap().output, expected, "{source}");
    }
    for (source, advice) in [
        ("{% do [].append(1) %}", "namespace"),
        ("{% do {}.update({}) %}", "namespace"),
        ("{{ 2 ** 200 }}", "calculate"),
        ("{% set f = '%s' %}{{ f % 1 }}", "% operator"),
        ("{{ '%d' % 2.5 }}", "float"),
        ("{{ '{!r}'.format(1) }}", "format spec"),
        (
            "{% macro m() %}{{ varargs }}{% endmacro %}{{ m(1) }}",
            "too many",
        ),
        ("{{ now() }}", "unknown"),
    ] {
        let result = worker.render(&Template::new(source), &()).await;
        let error = assert_fails(result, ErrorKind::Evaluation);
        assert!(error.detail().unwrap().contains(advice), "{source}");
    }
}

#[tokio::test]
async fn random_text_has_the_shape_that_is_asked_for() {
    let source = "{{ [7]|random }} {{ randrange(3, 4) }} {{ lipsum(2, false, 3, 4).split()|length }} \
        {{ lipsum(1)[:3] }} {{ 2|pluralize }}";
    let rendered = worker().render(&Template::new(source), &()).await;
    assert_eq!(rendered.unwrap().output, "7 3 6 <p> s");
}

#[tokio::test]
async fn an_argument_cannot_ask_for_more_than_the_fuel_pays_for() {
    let worker = worker();
    for expression in [
        "'x'|center(n)",
        "'x'.ljust(n)",
        "'x'.zfill(n)",
        "'\\t'.expandtabs(n)",
        "'x'|indent(n)",
        "('\\n' * 99999)|indent('x' * 99999, blank=true)",
        "('x ' * 99999)|wordwrap(1, wrapstring='x' * 99999)",
        "('a.b ' * 99999)|urlize(target='x' * 99999)",
        "lipsum(n)",
        "lipsum(1, min=n, max=n)",
        "([1] * 99999999)|groupby(0)",
        "([1] * 99999999).count(2)",
    ] {
        let template = Template::new(format!("{{{{ {expression} }}}}"));
        let result = worker
            .render(&template, &serde_json::json!({ "n": i64::MAX }))
            .await;
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Fuel, "{expression}");
    }
}
