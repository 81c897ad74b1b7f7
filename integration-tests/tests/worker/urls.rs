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
        ("https://app{{ v }}.test/", "x"),
        ("https://{{ v }}-api.co.uk/", "other"),
        ("https://hooks.app.test-{{ v }}/p", "x.other.test"),
        ("https://10.0.0.{{ v }}/p", "1.other.test"),
        ("https://{{ v|safe }}.app.test/p", "other.test/"),
        ("https://{{ v|safe }}.app.test/p", "other.test#"),
        ("https://{{ v|safe }}@app.test/p", "other.test/"),
        ("https://me:{{ v|safe }}@app.test/p", "1@other.test/"),
        ("https://api{{ v|safe }}.app.test/p", "/"),
        ("{{ v|safe }}://app.test/", "https://other.test/#"),
        ("{{ ('https://' ~ v ~ '.app.test/p')|safe }}", "other.test/"),
        (
            "{% autoescape false %}https://app.test{{ v }}/p{% endautoescape %}",
            ".other.test",
        ),
        ("https://{{ 'app.test' ~ v }}/p", ".other.test"),
        ("https://{{ ('app.test' + v)|upper }}/p", "。other.test"),
        ("https://{{ ['app.test', v]|join }}/p", ".other.test"),
        ("{{ ('https://app.test' ~ v)|safe }}/p", ".other.test"),
        ("{% set u = base ~ v %}{{ u|safe }}/p", ".other.test"),
        ("{{ 'https://app.test{}/'.format(v)|safe }}", ".other.test"),
        (
            "{{ 'https://app.test{p}'|replace('{p}', v)|safe }}",
            "@other.test",
        ),
        ("https://app.test{{ (v|safe)[1:] }}/p", "/.other.test"),
        (
            "{% filter trim %} https://app.test{{ v }}/ {% endfilter %}",
            ".other.test",
        ),
        (
            "{% set p %}{{ v }}{% endset %}https://app.test{% if p.startswith('.') %}{{ p }}{% endif %}/",
            ".other.test",
        ),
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

/// A template, its value, and the URL.
const ACCEPTED: &[(&str, &str, &str)] = &[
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
        "https://{{ v }}api.app.test/",
        "dev-",
        "https://dev-api.app.test/",
    ),
    (
        "https://{{ v }}-api.app.co.uk/",
        "eu",
        "https://eu-api.app.co.uk/",
    ),
    ("https://10.0.0.{{ v }}/", "7", "https://10.0.0.7/"),
    (
        "https://app{{ '-dev' if v }}.test/",
        "y",
        "https://app-dev.test/",
    ),
    (
        "https://{{ 'shard' ~ v }}.app.test/",
        "1",
        "https://shard1.app.test/",
    ),
    (
        "https://app.test{{ v|safe }}.tar.gz",
        "/a",
        "https://app.test/a.tar.gz",
    ),
    (
        "{{ v|safe }}a.b.c",
        "https://app.test/",
        "https://app.test/a.b.c",
    ),
    (
        "{{ v|safe }}/{{ 'to:' ~ 'al@app.test'|lower }}",
        "https://app.test",
        "https://app.test/to%3Aal%40app.test",
    ),
    (
        "{{ ('https://' ~ v ~ '.app.test/' ~ v ~ '.tar.gz')|safe }}",
        "eu",
        "https://eu.app.test/eu.tar.gz",
    ),
    (
        "{% filter trim %} https://{{ v }}.app.test/ {% endfilter %}",
        "eu",
        "https://eu.app.test/",
    ),
    (
        "{% set p %}{{ v }}{% endset %}https://app.test/{{ {'a': 'b'}[p] }}",
        "a",
        "https://app.test/b",
    ),
    (
        "{% macro id() %}{{ v }}{% endmacro %}https://app.test/{{ 10 // id()|int }}",
        "5",
        "https://app.test/2",
    ),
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
];

#[tokio::test]
async fn a_value_may_fill_the_place_that_is_left_for_it() {
    let worker = worker();
    for &(source, v, url) in ACCEPTED {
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
