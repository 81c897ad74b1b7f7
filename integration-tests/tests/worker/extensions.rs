//! A worker with a service's own filters, functions, tests and globals.

use fumehood_worker::{Confinement, ErrorKind, Escape, Missing, Template, WorkerBuilder};

use crate::support::{assert_fails, builder, worker};

fn extended() -> WorkerBuilder {
    builder().executable(env!("CARGO_BIN_EXE_test-extended-worker"))
}

#[tokio::test]
async fn extensions_render_and_validation_knows_them() {
    let (plain, extended) = (worker(), extended().build().unwrap());
    extended.check().await.unwrap();
    for (source, expected) in [
        ("{{ 'hi'|shout }}", "HI!"),
        ("{{ ['a', 'b', 'a']|distinct }}", "2"),
        ("{{ 12 is vip }}", "True"),
        ("{{ [1, 'a']|swapped|join }}", "a1"),
        ("{{ x|careless }} {{ link is callable }}", "True True"),
        ("{% set name = 'al b' %}{{ 'Bye'|signed }}", "Bye, Al B"),
        (
            "{% call twice() %}{{ sizes + [3] }}{% endcall %}",
            "[1, 2, 3][1, 2, 3]",
        ),
        (
            "{{ link(7) }} {{ shop }} {{ read_at_start }}",
            "/orders/7 Acme True",
        ),
    ] {
        let template = Template::new(source);
        assert_eq!(
            extended.render(&template, &()).await.unwrap().output,
            expected
        );
        extended.validate(&template).await.unwrap();
        assert_fails(plain.validate(&template).await, ErrorKind::Evaluation);
    }
}

#[tokio::test]
async fn a_replaced_filter_keeps_the_care_around_the_built_in_one() {
    let worker = extended().build().unwrap();
    for (escape, expected) in [
        (Escape::Html, "<1>"),
        (Escape::Url, "%3C1%3E"),
        (Escape::Csv, "\"<1>\""),
    ] {
        let template = Template::new("{{ 1|tojson }}").escape(escape);
        assert_eq!(
            worker.render(&template, &()).await.unwrap().output,
            expected
        );
    }
    let result = worker.render(&Template::new("{{ x|tojson }}"), &()).await;
    assert_fails(result, ErrorKind::MissingValue);
}

#[tokio::test]
async fn a_panic_in_an_extension_is_an_error() {
    let worker = extended().build().unwrap();
    assert_fails(
        worker.render(&Template::new("{{ panics() }}"), &()).await,
        ErrorKind::Crashed,
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_extension_runs_confined_and_its_death_is_the_deployments_fault() {
    let worker = extended().build().unwrap();
    let result = worker
        .render(&Template::new("{{ opens_file() }}"), &())
        .await;
    let message = assert_fails(result, ErrorKind::Confinement).to_string();
    assert!(
        message.contains("SIGSYS") && message.contains("deployment's fault"),
        "{message}"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_service_can_choose_the_process_and_heap_limits_alone() {
    let settings = extended().confinement(Confinement::Process);
    let worker = settings.max_heap_bytes(1 << 20).build().unwrap();
    assert_eq!(worker.check().await.unwrap(), Confinement::Process);
    let rendered = worker
        .render(&Template::new("{{ opens_file() }}"), &())
        .await;
    assert_eq!(rendered.unwrap().output, "True");
    let result = worker
        .render(&Template::new("{{ ('x' * 2000000)|length }}"), &())
        .await;
    assert_fails(result, ErrorKind::Heap);
}

#[tokio::test]
async fn a_services_filter_can_report_a_missing_value() {
    let worker = extended().build().unwrap();
    for source in [
        "\n{{ u.x|careful }}",
        "\n{{ [1, u.x]|careful }}",
        "\n{{ [u.x]|map('careful')|join }}",
    ] {
        let (template, context) = (Template::new(source), serde_json::json!({ "u": {} }));
        let error = assert_fails(
            worker.render(&template, &context).await,
            ErrorKind::MissingValue,
        );
        assert_eq!(error.detail(), Some("`u.x` is undefined"));
        let rendered = worker
            .render(&template.missing(Missing::Lenient), &context)
            .await;
        let [warning] = &rendered.unwrap().warnings[..] else {
            panic!("{source}")
        };
        assert_eq!(
            (warning.line, warning.expression.as_deref()),
            (Some(2), Some("u.x"))
        );
    }
}

#[tokio::test]
async fn a_template_cannot_change_a_global() {
    let template = Template::new("{% do sizes.append(3) %}");
    assert_fails(
        extended().build().unwrap().render(&template, &()).await,
        ErrorKind::Evaluation,
    );
}

#[tokio::test]
async fn a_services_filter_keeps_its_own_error() {
    let worker = extended().build().unwrap();
    for (source, detail) in [
        ("{{ 1|fussy(x) }}", "not today"),
        ("{{ x|shout }}", "`x` is undefined"),
        ("{{ link(x) }}", "`x` is undefined"),
    ] {
        let error = worker
            .render(&Template::new(source), &())
            .await
            .unwrap_err();
        assert_eq!(error.detail(), Some(detail));
    }
}

#[tokio::test]
async fn a_services_filter_sees_the_escaping_where_it_is_called() {
    let template = Template::new(
        "{{ 1|escaping }} {% autoescape true %}{{ 1|escaping }} {% call twice() %}\
         {% autoescape false %}{{ 1|escaping }}{% endautoescape %}{% endcall %}{% endautoescape %} {{ 1|escaping }}",
    );
    let rendered = extended().build().unwrap().render(&template, &()).await;
    assert_eq!(rendered.unwrap().output, "None Html NoneNone None");
}

#[tokio::test]
async fn safe_text_from_a_services_filter_cannot_change_a_host() {
    let template =
        Template::new("https://app.test{{ '.other.test'|trusted }}/").escape(Escape::Url);
    let result = extended().build().unwrap().render(&template, &()).await;
    assert_fails(result, ErrorKind::UnsafeOutput);
}
