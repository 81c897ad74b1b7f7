//! The reader over HTTP on loopback.

mod support;

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use fumehood_fixtures::hostile::SHAPES;
use serde_json::json;
use support::{
    PATIENCE, Reader, TOO_LARGE_NOTE, TOO_SLOW_NOTE, UNAVAILABLE_NOTE, assert_contains, id,
};

#[test]
fn every_ordinary_entry_is_served_while_hostile_ones_are_requested() {
    // More than the cache holds, so that in a cycle each request needs a permit.
    const ORDINARY: usize = fumehood_runtime::CACHE_MAX_ENTRIES + 50;
    const HOSTILE_CLIENTS: usize = 8;

    let ordinary = |n| format!("<p>Entry {n} has <em>ordinary</em> prose.</p>").repeat(50);
    let hostile = SHAPES.iter().map(|shape| shape.body(512 << 10));
    let bodies = (0..ORDINARY).map(ordinary).chain(hostile);
    let reader = Reader::start(&[], bodies.map(|html| json!({"html": html})));

    let (next_hostile, notes) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let hostile_client = || {
        while let n = next_hostile.fetch_add(1, SeqCst)
            && n < SHAPES.len()
        {
            let page = reader.entry(id::FIRST_IMPORTED + ORDINARY + n);
            assert!(page.article().or(page.note()).is_some());
            notes.fetch_add(page.note().is_some().into(), SeqCst);
        }
    };
    let mut served = 0;
    thread::scope(|scope| {
        let clients = [(); HOSTILE_CLIENTS].map(|()| scope.spawn(hostile_client));
        while served < ORDINARY || !clients.iter().all(thread::ScopedJoinHandle::is_finished) {
            let n = served % ORDINARY;
            let page = reader.entry(id::FIRST_IMPORTED + n);
            assert_eq!((page.status, page.note()), (200, None));
            assert_eq!(page.article(), Some(ordinary(n).as_str()));
            served += 1;
        }
    });
    let notes = notes.into_inner();
    assert!(notes > 0, "no hostile entry was costly");
    println!(
        "{served} ordinary pages beside {} hostile ones; {notes} notes",
        SHAPES.len()
    );
}

#[test]
fn an_entry_is_shown_with_the_article_policy() {
    let page = Reader::start(&[], []).entry(id::PENDULUM);
    let article = page.article().unwrap();
    assert_contains(
        article,
        r#"href="https://workbench.example/2024/thermal-expansion/""#,
    );
    assert_contains(article, "<msqrt>");
    assert!(!article.contains("open.gif"));
}

#[test]
fn each_outcome_has_its_note_and_a_refusal_is_logged_with_its_row() {
    let reader = Reader::start(&["--permits", "0"], []);
    let page = reader.entry(id::PENDULUM);
    assert_eq!(page.status, 503);
    assert_contains(page.note().unwrap(), UNAVAILABLE_NOTE);

    let reader = Reader::start(&[], []);
    for (id, words) in [
        (id::TOO_LARGE, TOO_LARGE_NOTE),
        (id::TOO_SLOW, TOO_SLOW_NOTE),
    ] {
        let page = reader.entry(id);
        assert_contains(page.note().unwrap(), words);
        assert_contains(page.note().unwrap(), r#"<a href="https://"#);
        assert_contains(&reader.log(), &format!("WARN entry{{id={id}}}"));
    }
    assert_contains(&reader.get("/metrics").body, r#"{outcome="too_slow"} 1"#);
    assert_eq!(reader.entry(id::FIRST_IMPORTED).status, 404);
}

#[test]
fn only_an_http_url_becomes_a_link_to_the_original() {
    let bases = [
        "javascript:alert(1)",
        " JAVA\tSCRIPT:alert(1)",
        "data:text/html,alert(1)",
        "//alert",
    ];
    let rows = bases.map(|base| json!({"base": base, "html": "x"}));
    let reader = Reader::start(&["--permits", "0"], rows);
    for id in (id::FIRST_IMPORTED..).take(bases.len()) {
        let page = reader.entry(id);
        let (_, main) = page.body.split_once("<main>").unwrap();
        assert_contains(main, UNAVAILABLE_NOTE);
        assert!(!main.contains("<a "), "{main}");
    }
}

#[test]
fn a_huge_title_or_url_does_not_swell_other_pages() {
    let huge = "a".repeat(1 << 20);
    let row = json!({"title": huge, "base": format!("https://{huge}.example/"), "html": ""});
    let page = Reader::start(&[], [row]).entry(id::PENDULUM);
    assert_contains(&page.body, "aaaa");
    assert!(page.body.len() < 10_000);
}

#[test]
fn a_digest_is_rendered_then_sanitized() {
    let reader = Reader::start(&[], []);
    assert_contains(reader.get("/digest").article().unwrap(), "6 things to read");

    assert_contains(&reader.get("/digest").body, r#"<a href="/entries/1" dir"#);

    let page =
        reader.digest("</textarea><script>x()</script><p onclick=x()>{{ entries[3].title }}");
    let title = "Hostile: &lt;script&gt;alert(1)&lt;/script&gt;";
    assert_eq!(page.article().unwrap(), format!("<p>{title}</p>"));
    assert!(!page.body.contains("<script>"));
}

#[test]
fn a_bad_template_gets_a_note_and_the_reader_carries_on() {
    let reader = Reader::start(&[], []);
    let too_deep = format!("{{{{ {}1 }}}}", "not ".repeat(100_000));
    for (template, words) in [("\n{{ entires }}", "line 2"), (&too_deep, "No digest")] {
        let page = reader.digest(template);
        assert_eq!(page.status, 422);
        assert_contains(page.note().unwrap(), words);
    }
    assert_eq!(reader.digest("{{ 6 * 7 }}").article(), Some("42"));
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_running_template_end_before_the_reader_exits() {
    // Compares 2^60 pairs of lists in one instruction, so only the deadline stops it.
    const ENDLESS: &str = "{% set ns = namespace(a=[1], b=[1]) %}{% for i in range(60) %}\
        {% set ns.a = [ns.a, ns.a] %}{% set ns.b = [ns.b, ns.b] %}{% endfor %}{{ ns.a == ns.b }}";

    let mut reader = Reader::start(&[], []);
    let page = thread::scope(|scope| {
        let request = scope.spawn(|| reader.digest(ENDLESS));
        // The first operation was the check at start-up.
        let started = Instant::now();
        while !reader
            .get("/metrics")
            .body
            .contains(r#"events{event="start"} 2"#)
        {
            assert!(started.elapsed() < PATIENCE, "the template never started");
            thread::sleep(Duration::from_millis(10));
        }
        reader.send_sigterm();
        request.join().unwrap()
    });
    assert_contains(page.note().unwrap(), "deadline");
    assert!(reader.wait().success());
    assert_contains(&reader.log(), "the template worker is drained");
}

#[test]
fn a_bad_import_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let jsonl = "\u{feff}{\"html\": \"fine\"}\r\n\r\n{\"title\": \"no body\"}\r\n";
    let output = support::command(&folder, jsonl).output().unwrap();
    assert!(!output.status.success());
    let message = String::from_utf8(output.stderr).unwrap();
    for words in ["rows.jsonl", "line 3", "missing field `html`"] {
        assert_contains(&message, words);
    }
}
