//! A worker with a service's own filters, functions, tests and globals.

use fumehood_worker::{Confinement, ErrorKind, Escape, Template, WorkerBuilder};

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
