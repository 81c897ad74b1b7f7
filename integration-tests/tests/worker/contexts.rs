//! One job against many contexts.

use fumehood_worker::{
    Batch, Entry, ErrorKind, Escape, Export, Mail, Missing, RemoteCall, Template,
};
use serde_json::json;

use crate::support::{FILLS_HEAP, assert_fails, builder, call_to_a_fixed_url, plain, worker};

#[tokio::test]
async fn a_thousand_mails_take_one_operation() {
    let worker = builder().max_children(1).max_waiting(0).build().unwrap();
    let body = || Template::new("{{ name }}");
    let mail = Mail::new(Template::new("No. {{ n }}"), body().escape(Escape::Html)).text(body());
    let contexts: Vec<_> = (0..=1000)
        .map(|n| json!({ "n": n, "name": format!("<{n}") }))
        .collect();

    let mails = worker
        .render_each(&mail, &contexts[..1000])
        .await
        .unwrap()
        .output;
    assert_eq!(mails.len(), 1000);
    for (n, mail) in mails.into_iter().enumerate() {
        assert_eq!(
            (mail.subject, mail.body, mail.text),
            (
                format!("No. {n}"),
                format!("&lt;{n}"),
                Some(format!("<{n}"))
            )
        );
    }
    assert_fails(
        worker.render_each(&mail, &contexts).await,
        ErrorKind::InvalidJob,
    );
    assert_eq!(
        worker
            .render_each(&mail, &contexts[..0])
            .await
            .unwrap()
            .output,
        []
    );
    let nothing = worker
        .render_each(&Batch::new([]), &[(), ()])
        .await
        .unwrap();
    assert_eq!(nothing.output, [[""; 0]; 2]);
}

#[tokio::test]
async fn nothing_of_one_context_reaches_the_next() {
    let source = "{{ secret }}{{ kept }}{% set kept = secret %}";
    let template = Template::new(source).missing(Missing::Empty);
    let contexts = [json!({ "secret": "s", "kept": "" }), json!(null)];
    let rendered = worker().render_each(&template, &contexts).await.unwrap();
    assert_eq!(rendered.output, ["s", ""]);
    let indexes: Vec<_> = rendered
        .warnings
        .iter()
        .map(|warning| warning.context_index)
        .collect();
    assert_eq!(indexes, [Some(1); 2]);
}

#[tokio::test]
async fn the_context_that_fails_is_named() {
    let worker = builder().max_heap_bytes(8 << 20).build().unwrap();
    let body = format!("{{% if big %}}{FILLS_HEAP}{{% endif %}}");
    let mail = Mail::new(Template::new("{{ v }}"), plain(body));
    for (bad, kind, entry) in [
        (json!({}), ErrorKind::MissingValue, Some(Entry::Subject)),
        (
            json!({ "v": "\n" }),
            ErrorKind::UnsafeOutput,
            Some(Entry::Subject),
        ),
        (
            json!({ "v": 1, "big": true }),
            ErrorKind::Heap,
            Some(Entry::Body),
        ),
        (json!(7), ErrorKind::InvalidContext, None),
    ] {
        let good = || json!({ "v": 1 });
        let result = worker
            .render_each(&mail, &[good(), good(), bad, good()])
            .await;
        let error = assert_fails(result, kind);
        assert_eq!((error.context_index(), error.entry()), (Some(2), entry));
        assert!(error.to_string().ends_with("the context at index 2)"));
    }
}

#[tokio::test]
async fn a_jobs_limits_hold_for_each_context_and_32_mib_for_all() {
    let worker = worker();
    let header = |call: RemoteCall<'static>, _| call.header("H", Template::new("{{ 'x' * 8000 }}"));
    let call = (0..8).fold(call_to_a_fixed_url(), header);
    worker.render_each(&call, &[(); 3]).await.unwrap();

    let export = Export::new(plain("{{ 'x' * 4194304 }}"), 4 << 20);
    worker.render_each(&export, &[(); 8]).await.unwrap();
    let result = worker.render_each(&export, &[(); 9]).await.map(drop);
    let error = assert_fails(result, ErrorKind::OutputTooLarge);
    assert_eq!(error.context_index(), Some(8));
    assert!(error.message().contains("all contexts"));
}

#[tokio::test]
async fn what_holds_itself_is_freed_before_the_next_context() {
    let source = "{% set big = 'x' * 100000 %}{% macro m() %}{{ big }}{% endmacro %}{% set me = self %}\
        {% set ns = namespace(big=big) %}{% set ns.me = ns %}{% set all = [big] %}{% do all.append(all) %}\
        {% for a in [big] %}{% do loop.changed(loop) %}{% endfor %}{% import 'part' as part %}\
        {% for a in [big] %}{% set ns.loop = loop %}{% macro n() %}{% endmacro %}{% endfor %}";
    let template = Template::new(source).include(
        "part",
        "{% set big = 'x' * 100000 %}{% macro m() %}{% endmacro %}",
    );
    let rendered = worker().render_each(&template, &[(); 100]).await.unwrap();
    assert!(
        rendered.peak_heap_bytes < 1 << 20,
        "{}",
        rendered.peak_heap_bytes
    );
}

#[tokio::test]
async fn a_number_that_is_out_of_range_fails_only_where_it_is_used() {
    let (worker, big) = (worker(), "9".repeat(40));
    let context = format!(r#"{{"n": {big}, "l": [1e999], "rows": [{{"id": 1, "n": -{big}}}]}}"#);
    let context = serde_json::value::RawValue::from_string(context).unwrap();
    let rendered = worker
        .render(&Template::new("{{ rows[0].id }}"), &context)
        .await;
    assert_eq!(rendered.unwrap().output, "1");
    for expression in [
        "n",
        "n|int",
        "l[0] > 1",
        "l|map('int')|list",
        "rows",
        "rows|tojson",
        "rows|selectattr('n')|list|length",
    ] {
        let template = Template::new(format!("{{{{ {expression} }}}}"));
        let error = assert_fails(
            worker.render(&template, &context).await,
            ErrorKind::Evaluation,
        );
        assert!(
            error.detail().unwrap().contains("too large"),
            "{expression}"
        );
    }
}
