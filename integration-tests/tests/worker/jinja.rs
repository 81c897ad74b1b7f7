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

/// The manual lists these, each with its reason.
#[tokio::test]
async fn what_differs_from_jinja2_on_purpose() {
    let (worker, context) = (worker(), serde_json::json!({ "n": 2 }));
    for (source, expected) in [
        ("a\r\nb\n", "a\r\nb\n"),
        (
            "{{ {'items': 1}.items }} {{ {}.items is defined }}",
            "1 False",
        ),
        ("{{ [1, 0]|select }} {{ [1, 0]|select|length }}", "[1] 1"),
        ("{% for a in [1] %}{{ n }}{% endfor %}{% set n = 3 %}", "2"),
        (
            "{{ 1. }} {{ 07 +}} {{ {}.get('a', default=1) }}{% for a in [] %}{{ a|nope }}{% endfor %}",
            "1.0 7 1",
        ),
        ("{{ '<'|safe ~ '<' }} {{ (-1) ** n }}", "<&lt; 1"),
        (
            "{% set r = [[]] * 2 %}{% do r[0].append(1) %}{{ r }}",
            "[[1], [1]]",
        ),
        ("{% for a in [1] %}{% include 'turn' %}{% endfor %}", "1"),
        (r"{{ '\ud83d\ude00'|length }}", "1"),
        (
            "{{ {1: 2}.keys()|tojson }} {{ {1: 2}.keys()[0] }} {{ range(2)|tojson }} {{ range(1) + [1] }}",
            "[1] 1 [0, 1] [0, 1]",
        ),
        (
            "{{ [{1: 2, 3: 4}, {3: 4, 1: 2}, {}]|unique|list|length }}",
            "2",
        ),
        (
            "{{ range(n / 1)|list }} {{ 'ab'[:n / 2] * 2.0 }}",
            "[0, 1] aa",
        ),
    ] {
        let template = Template::new(source)
            .include("turn", "{{ loop.index }}")
            .escape(Escape::Html);
        let rendered = worker.render(&template, &context).await;
        assert_eq!(rendered.unwrap().output, expected, "{source}");
    }
}

#[tokio::test]
async fn a_word_ends_where_it_does_in_python() {
    let template = Template::new(r"{{ 'm² e\u0301x ❤\ufe0fa'|regex_replace('\\b', '|') }}");
    let rendered = worker().render(&template, &()).await.unwrap();
    assert_eq!(rendered.output, "|m²| |e|\u{301}|x| ❤\u{fe0f}|a|");
}

#[tokio::test]
async fn a_pattern_takes_linear_time_or_runs_out_of_fuel() {
    let worker = worker();
    let backtracks = Template::new("{{ ('a' * 20000 ~ '!')|regex_search('^(a+)+$') }}");
    assert_eq!(
        worker.render(&backtracks, &()).await.unwrap().output,
        "None"
    );
    let many = Template::new("{{ ('é1 ' * 2000)|regex_findall('\\\\b\\\\w+')|length }}");
    assert_eq!(worker.render(&many, &()).await.unwrap().output, "2000");
    // Each of its matches is one letter, and is known only at the end of the text.
    let rereads =
        Template::new("{{ ('A' * 20000)|regex_findall('.*[^A-Z]|[A-Z]') }}").fuel(100_000);
    assert_fails(worker.render(&rereads, &()).await, ErrorKind::Fuel);
}

#[tokio::test]
async fn random_text_has_the_shape_that_is_asked_for() {
    let source = "{{ [7]|random }} {{ randrange(3, 4) }} {{ lipsum(2, false, 3, 4).split()|length }} \
        {{ lipsum(1)[:3] }} {{ 2|pluralize }}{% set zebra = 1 %} {{ 'zebra' in debug() }}";
    let rendered = worker().render(&Template::new(source), &()).await;
    assert_eq!(rendered.unwrap().output, "7 3 6 <p> s True");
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
        "'{:{}}'.format(1, n)",
        "'{:0{},}'.format(1, n)",
        "[1]|tojson(n)",
        "[1]|batch(n, 0)",
        "[1]|slice(n)",
        "range(n)|list",
        "n in range(n)",
        "('x' * 99999)|replace('', 'x' * 99999)",
        "('x' * 9999)|regex_replace('x', 'x' * 99999)",
        "range(99999)|join('x' * 99999)",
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
