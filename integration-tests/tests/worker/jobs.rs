//! Batches, mails and remote calls.

use fumehood_worker::{Batch, Entry, ErrorKind, Escape, Export, Mail, RemoteCall, Template};
use serde_json::json;

use crate::support::{assert_fails, call_to_a_fixed_url, plain, worker};

#[tokio::test]
async fn a_batch_keeps_its_order_and_its_entries_apart() {
    let batch = Batch::new([
        Template::new("{% set v = 'changed' %}{% include 'a' %}").include("a", "first"),
        Template::new("{{ v }}{% include 'a' %}")
            .include("a", "second")
            .escape(Escape::Html),
        Template::new("{{ v }}{% include 'a' ignore missing %}"),
    ]);
    let rendered = worker().render(&batch, &json!({ "v": "<" })).await.unwrap();
    assert_eq!(rendered.output, ["first", "&lt;second", "<"]);
}

#[tokio::test]
async fn one_failed_entry_fails_the_batch() {
    let batch = Batch::new(["fine", "\n{{ 1 // 0 }}", "{% if %}"].map(Template::new));
    let error = assert_fails(worker().render(&batch, &()).await, ErrorKind::Evaluation);
    assert_eq!(
        error.to_string(),
        "evaluation failed (line 2 of the template at index 1)"
    );
}

#[tokio::test]
async fn a_mail_from_saved_files_keeps_only_the_bodys_last_newline() {
    for newline in ["\n", "\r\n"] {
        let template = || plain(format!("Hi {{{{ name }}}}{newline}"));
        let mail = Mail::new(template(), template());
        let mail = worker()
            .render(&mail, &json!({ "name": "Al" }))
            .await
            .unwrap()
            .output;
        assert_eq!(
            (mail.subject, mail.body),
            ("Hi Al".into(), format!("Hi Al{newline}"))
        );
    }
}

#[tokio::test]
async fn a_remote_call_renders_its_parts() {
    let (worker, context) = (worker(), json!({ "v": "a/b \"c\"" }));
    let call = RemoteCall::new(Template::new("https://example.org/{{ v }}?q={{ v }}\n"))
        .header("X-One", Template::new("{{ v }}"))
        .header("X-Two", Template::new("2"));

    let bare = worker.render(&call, &context).await.unwrap().output;
    assert_eq!(
        bare.url,
        "https://example.org/a%2Fb%20%22c%22?q=a%2Fb%20%22c%22"
    );
    assert_eq!(
        bare.headers,
        [
            ("X-One".into(), "a/b \"c\"".into()),
            ("X-Two".into(), "2".into())
        ]
    );
    assert_eq!(bare.body, None);

    let call = call.body(Template::new(r#"{"v": {{ v }}}"#).escape(Escape::Json));
    let full = worker.render(&call, &context).await.unwrap().output;
    assert_eq!((full.url, full.headers), (bare.url, bare.headers));
    assert_eq!(full.body.unwrap(), r#"{"v": "a/b \"c\""}"#);
}

#[tokio::test]
async fn a_value_cannot_add_a_line_to_a_subject_header_or_url() {
    let (worker, value) = (worker(), || plain("{{ v|safe }}"));
    for v in [
        "\rBcc: x", "\nBcc: x", "\n", "\0", "\u{b}", "\u{c}", "\u{1e}", "\u{85}", "\u{2028}",
        "\u{2029}",
    ] {
        let context = json!({ "v": format!("https://example.org/{v}") });
        let header = call_to_a_fixed_url().header("X", value());
        for (result, entry) in [
            (
                worker
                    .render(&Mail::new(value(), value()), &context)
                    .await
                    .map(drop),
                Entry::Subject,
            ),
            (
                worker.render(&header, &context).await.map(drop),
                Entry::Header(0),
            ),
            (
                worker
                    .render(&RemoteCall::new(value()), &context)
                    .await
                    .map(drop),
                Entry::Url,
            ),
        ] {
            assert_eq!(
                assert_fails(result, ErrorKind::UnsafeOutput).entry(),
                Some(entry)
            );
        }
    }
}

#[tokio::test]
async fn a_value_cannot_climb_out_of_its_path() {
    let worker = worker();
    let call = RemoteCall::new(Template::new(
        "https://example.org/users/{{ id }}/x?from=/{{ q }}",
    ));
    for id in [".", ".."] {
        let result = worker.render(&call, &json!({ "id": id, "q": "" })).await;
        assert_fails(result, ErrorKind::UnsafeOutput);
    }
    let rendered = worker
        .render(&call, &json!({ "id": "%2e%2e", "q": ".." }))
        .await
        .unwrap();
    assert_eq!(
        rendered.output.url,
        "https://example.org/users/%252e%252e/x?from=/.."
    );
}

#[tokio::test]
async fn a_header_name_must_be_a_token() {
    for name in ["", "X Y", "X:", "X\r\nY", "Ünï"] {
        let call = call_to_a_fixed_url().header(name, Template::new(""));
        let error = assert_fails(worker().validate(&call).await, ErrorKind::InvalidJob);
        assert_eq!(error.entry(), Some(Entry::Header(0)));
    }
}

#[tokio::test]
async fn validation_compiles_every_part_and_runs_none() {
    let worker = worker();
    let (good, bad) = (|| plain("{{ missing }}{{ 1 // 0 }}"), || plain("\n{{"));
    let call = RemoteCall::new(good()).header("A", good()).body(good());
    worker.validate(&call).await.unwrap();

    for (result, entry) in [
        (
            worker.validate(&call.header("B", bad())).await,
            Entry::Header(1),
        ),
        (
            worker.validate(&Mail::new(good(), bad())).await,
            Entry::Body,
        ),
        (worker.validate(&Export::new(bad(), 1)).await, Entry::Single),
        (
            worker.validate(&good().include("unused", "\n{{")).await,
            Entry::Single,
        ),
    ] {
        let error = assert_fails(result, ErrorKind::Syntax);
        assert_eq!((error.entry(), error.line()), (Some(entry), Some(2)));
    }
}

#[tokio::test]
async fn a_dot_segment_is_refused_however_it_is_spelt() {
    let (worker, call) = (worker(), RemoteCall::new(Template::new("{{ url|safe }}")));
    for url in [
        "https://example.org/a/%2e%2e/b",
        "https://example.org/a/.%2E?b",
        "https://example.org/a/%2e#b",
        "https://example.org/a/.. ",
        "https://example.org/a/..\u{1}",
        "https://example.org/a/.\t./b",
        "https://example.org/a\\..\\b",
        " ../b",
        "https:../b",
    ] {
        let result = worker.render(&call, &json!({ "url": url })).await;
        assert_fails(result, ErrorKind::UnsafeOutput);
    }
}

#[tokio::test]
async fn a_header_value_holds_no_control_character_but_tab() {
    let call = call_to_a_fixed_url().header("X", Template::new("{{ v }}"));
    let worker = worker();
    worker.render(&call, &json!({ "v": "é\tb" })).await.unwrap();
    for v in ["\u{1}", "a\u{b}", "\u{1b}[2J", "\u{7f}", "\u{85}"] {
        assert_fails(
            worker.render(&call, &json!({ "v": v })).await,
            ErrorKind::UnsafeOutput,
        );
    }
}

#[tokio::test]
async fn a_header_cannot_redirect_or_reframe_the_request() {
    for name in ["Host", "content-length", "TRANSFER-ENCODING"] {
        let call = call_to_a_fixed_url().header(name, Template::new("1"));
        let error = assert_fails(worker().render(&call, &()).await, ErrorKind::InvalidJob);
        assert_eq!(error.entry(), Some(Entry::Header(0)));
    }
}

#[tokio::test]
async fn a_mails_text_part_is_optional_and_is_named_when_it_fails() {
    let mail = Mail::new(Template::new("a"), plain("b"));
    assert_eq!(worker().render(&mail, &()).await.unwrap().output.text, None);
    let result = worker().validate(&mail.text(Template::new("{{"))).await;
    assert_eq!(
        assert_fails(result, ErrorKind::Syntax).entry(),
        Some(Entry::Text)
    );
}

#[tokio::test]
async fn a_body_or_an_export_must_say_how_it_is_escaped() {
    let (worker, context) = (worker(), json!({ "v": "<a href=/x>Pay</a>" }));
    let silent = || Template::new("{{ v }}");
    let mail = Mail::new(silent(), silent());
    for (result, entry) in [
        (worker.render(&mail, &context).await.map(drop), Entry::Body),
        (worker.validate(&mail).await, Entry::Body),
        (
            worker.render_each(&mail, &[&context]).await.map(drop),
            Entry::Body,
        ),
        (
            worker.validate(&call_to_a_fixed_url().body(silent())).await,
            Entry::Body,
        ),
        (
            worker.validate(&Export::new(silent(), 99)).await,
            Entry::Single,
        ),
    ] {
        let error = assert_fails(result, ErrorKind::InvalidJob);
        assert_eq!(error.entry(), Some(entry));
        assert!(error.message().contains("`Escape::Html`"));
    }
    let mail = Mail::new(silent(), silent().escape(Escape::Html)).text(silent());
    let mail = worker.render(&mail, &context).await.unwrap().output;
    assert_eq!(mail.body, "&lt;a href=/x&gt;Pay&lt;/a&gt;");
    assert_eq!(mail.text.unwrap(), context["v"]);
}

#[tokio::test]
async fn what_one_template_changes_in_the_context_the_next_does_not_see() {
    let changes = "{% do rows.append(2) %}{% do rows[0].update(a=rows) %}{% do rows[0].pop('b') %}{{ rows|length }}";
    let batch = Batch::new([changes, changes, "{{ rows }}"].map(Template::new));
    let rendered = worker()
        .render(&batch, &json!({ "rows": [{ "b": 1 }] }))
        .await;
    assert_eq!(rendered.unwrap().output, ["2", "2", "[{'b': 1}]"]);
}
