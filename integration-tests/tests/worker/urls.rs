//! A value cannot send a remote call to another host than its author wrote.

use fumehood_worker::{Entry, ErrorKind, Escape, RemoteCall, Template};
use serde_json::json;

use crate::support::{assert_fails, worker};

#[tokio::test]
async fn a_value_never_extends_a_host_that_is_written_out() {
    let worker = worker();
    for (source, v) in [
        ("https://app.test{{ v }}/p", ".other.test"),
        ("https://app.test{{ v }}", "ing"),
        ("HTTP://localhost{{ v }}:80/", ".other.test"),
        ("https://10.0.0.1{{ v }}/", "7"),
        ("https://me@app.test{{ v }}/", ".other.test"),
        ("https://{{ v }}app.test/", "other-"),
        ("https://{{ v }}-app.test/", "other"),
        ("https://app{{ v }}test/", ".other."),
        ("https://app.test{{ v|safe }}", ".other.test/p"),
        ("https://app.test{{ v|safe }}", "@other.test/p"),
        ("https://app.test:{{ v|safe }}/p", "80@other.test"),
        ("https://app.test{{ v|urlencode }}/", ".other.test"),
        ("https://app.test{{ '' }}{{ v|e }}/", ".other.test"),
        ("{{ base|safe }}{{ v }}/p", ".other.test"),
        ("{{ base|safe ~ v }}/p", ".other.test"),
        ("{{ 'https://app.test%s/'|safe|format(v) }}", ".other.test"),
        (
            "{% set u %}https://app.test{{ v }}{% endset %}{{ u|trim }}/p",
            ".other.test",
        ),
        (
            "{% macro host() %}app.test{{ v }}{% endmacro %}https://{{ host() }}/",
            ".other.test",
        ),
    ] {
        let (template, context) = (
            Template::new(source),
            json!({ "v": v, "base": "https://app.test" }),
        );
        let result = worker
            .render(&RemoteCall::new(template.clone()), &context)
            .await;
        assert!(result.is_err(), "{source}");
        let error = assert_fails(result, ErrorKind::UnsafeOutput);
        assert_eq!(error.entry(), Some(Entry::Url));
        assert!(
            error.message().contains("would change the host"),
            "{source}"
        );
        assert_fails(
            worker.render(&template.escape(Escape::Url), &context).await,
            ErrorKind::UnsafeOutput,
        );
    }
}

#[tokio::test]
async fn a_value_may_fill_the_place_that_is_left_for_it() {
    let worker = worker();
    for (source, v, url) in [
        ("https://{{ v }}.app.test/", "eu", "https://eu.app.test/"),
        (
            "https://api-{{ v }}.app.test/",
            "eu",
            "https://api-eu.app.test/",
        ),
        (
            "https://{{ v }}{{ v }}-api.app.test/",
            "a",
            "https://aa-api.app.test/",
        ),
        ("https://{{ v }}/x", "app.test", "https://app.test/x"),
        (
            "https://hooks.{{ v }}/x",
            "app.test",
            "https://hooks.app.test/x",
        ),
        (
            "https://app.test:{{ v }}/",
            "8443",
            "https://app.test:8443/",
        ),
        ("http://[::1]:{{ v }}/", "80", "http://[::1]:80/"),
        (
            "https://me:{{ v }}@app.test/",
            "a@b",
            "https://me:a%40b@app.test/",
        ),
        ("https://app.test{{ v }}/", "", "https://app.test/"),
        (
            "https://app.test{{ v|safe }}",
            "/a/b?c",
            "https://app.test/a/b?c",
        ),
        (
            "{{ v|safe }}/x",
            "https://me@app.test",
            "https://me@app.test/x",
        ),
        (
            "https://app.test?to=//a{{ v }}",
            ".b",
            "https://app.test?to=//a.b",
        ),
    ] {
        let rendered = worker
            .render(&RemoteCall::new(Template::new(source)), &json!({ "v": v }))
            .await;
        assert_eq!(rendered.expect(source).output.url, url);
    }
}

#[tokio::test]
async fn a_url_that_cannot_be_called_is_an_error_that_names_safe() {
    let worker = worker();
    for (source, v) in [
        ("{{ v }}/x", "https://app.test"),
        ("https://{{ v }}/hooks/x", ""),
        ("https://{{ v }}.app.test/", ""),
        ("https://{{ v }}/", "app.test:8443"),
        ("https://{{ v }}/", "a b"),
        ("https://app.test:{{ v }}/", "http"),
        ("https:app.test{{ v }}/", ".other.test"),
        ("/hooks/{{ v }}", "x"),
        ("mailto:{{ v }}", "x"),
        ("{{ v }}", ""),
    ] {
        let result = worker
            .render(&RemoteCall::new(Template::new(source)), &json!({ "v": v }))
            .await;
        assert!(
            assert_fails(result, ErrorKind::UnsafeOutput)
                .message()
                .contains("`|safe`"),
            "{source}"
        );
    }
}
