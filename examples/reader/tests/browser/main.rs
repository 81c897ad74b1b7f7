//! The reader in a real browser. Needs Chromium:
//! `cargo test -p fumehood-reader --test browser -- --ignored`.

#![cfg(unix)]

mod reading;
#[path = "../support/mod.rs"]
mod support;

use std::net::SocketAddr;
use std::time::Instant;

use axum::Router;
use axum::extract::Path;
use axum::response::Html;
use axum::routing::get;
use fumehood_fixtures::chromium::Chromium;
use serde_json::{Value, json};
use support::{PATIENCE, Reader, TOO_LARGE_NOTE, TOO_SLOW_NOTE, UNAVAILABLE_NOTE, id};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

const DETECTOR: &str = include_str!("detector.js");

/// Every one of these runs script if it is served as it is.
const ATTACKS: &[&str] = &[
    // Script elements and event handlers.
    "<script>alert(1)</script>",
    "<ScRiPt\n>alert(1)</sCrIpT a='>'>",
    "<svg><script>alert(1)</script></svg>",
    "<img src=/missing onerror=alert(1)>",
    "<img/src='/missing'/OnErRoR='alert(1)'>",
    "<p title='a'onmouseover='alert(1)'>hover",
    "<details open ontoggle=alert(1)><summary>open</summary></details>",
    "<body onload=alert(1)>",
    "</article></main><p onclick=alert(1)>out of the box<script>alert(1)</script>",
    // Script URLs.
    "<a href='javascript:alert(1)'>link</a>",
    "<a href=' \u{1}JaVa\tScRiPt:alert(1)'>link</a>",
    "<a href='&#106avascript&colon;alert(1)'>link</a>",
    "<svg><a href='javascript:alert(1)'><text y=20>link</text></a></svg>",
    "<form action='javascript:alert(1)'><button>send</button></form>",
    "<iframe src='javascript:alert(1)'></iframe>",
    "<iframe srcdoc='&lt;script>alert(1)&lt;/script>'></iframe>",
    // What the article policy keeps or rewrites.
    "<video poster='javascript:alert(1)'><source src=/missing onerror=alert(1)></video>",
    "<img data-src='javascript:alert(1)' data-srcset='javascript:alert(1) 2x' onclick=alert(1)>",
    "<img data-src='/a\" onerror=\"alert(1)' src=/missing onerror=alert(1)>",
    "<embed src='javascript:alert(1)'><object data='javascript:alert(1)' onclick=alert(1)></object>",
    "<input type=checkbox autofocus onfocus=alert(1)>",
    "<math href='javascript:alert(1)'><mi onclick=alert(1)>x</mi></math>",
    "<code class='language-\" onclick=\"alert(1)' id='\"onclick=\"alert(1)' onclick=alert(1)>x</code>",
    // Markup that parsers disagree on.
    "<noscript><p title='</noscript><img src=/missing onerror=alert(1)>'></noscript>",
    "<textarea><p title='</textarea><img src=/missing onerror=alert(1)>'>",
    "<xmp><p title='</xmp><img src=/missing onerror=alert(1)>'>",
    "<!--><img src=/missing onerror=alert(1)>-->",
    "<![CDATA[><img src=/missing onerror=alert(1)>]]>",
    "<svg><style><img src=/missing onerror=alert(1)></style></svg>",
    "<math><annotation-xml encoding=text/html><img src=/missing onerror=alert(1)></annotation-xml></math>",
    // Mutation: harmless until it is written out and parsed again.
    "<math><mtext><table><mglyph><style><img src=/missing onerror=alert(1)></style></table></math>",
    "<math><mi><table><malignmark><xmp><img src=/missing onerror=alert(1)></xmp></table></math>",
    "<form><math><mtext></form><form><mglyph><style></math><img src=/missing onerror=alert(1)></style>",
];

/// Serves each attack as it is, in an `article` as the reader has.
fn serve_uncleaned(runtime: &Runtime) -> SocketAddr {
    let page = async |Path(n): Path<usize>| {
        let body = ATTACKS[n];
        Html(format!(
            "<!doctype html><main><article>{body}</article></main>"
        ))
    };
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    let routes = Router::new().route("/attacks/{n}", get(page));
    runtime.spawn(axum::serve(listener, routes).into_future());
    address
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_every_uncleaned_attack_trips_the_detector() {
    let runtime = Runtime::new().unwrap();
    let address = serve_uncleaned(&runtime);
    let mut browser = Chromium::start();
    for (n, attack) in ATTACKS.iter().enumerate() {
        browser.open(&format!("http://{address}/attacks/{n}"));
        assert_ne!(
            browser.evaluate(DETECTOR),
            json!([]),
            "no trace of {attack}"
        );
        let started = Instant::now();
        while browser.alerts() == 0 {
            assert!(started.elapsed() < PATIENCE / 6, "{attack} did not run");
            browser.evaluate("new Promise(done => setTimeout(done, 30))");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_no_attack_runs_or_leaves_a_trace_under_either_policy() {
    let mut browser = Chromium::start();
    for policy in ["default", "article"] {
        let row = |attack| {
            let html = format!("<p>Before</p>{attack}");
            json!({"title": attack, "base": "https://attacker.example/post/", "html": html})
        };
        let reader = Reader::start(&["--policy", policy], ATTACKS.iter().map(row));
        let headers = reader.entry(id::SCRIPTS).headers;
        assert!(!headers.contains("content-security-policy"));

        let imported = (id::FIRST_IMPORTED..).zip(ATTACKS.iter().copied());
        for (id, attack) in imported.chain([(id::SCRIPTS, "the hostile sample")]) {
            browser.open(&reader.entry_url(id));
            assert_eq!(browser.evaluate(DETECTOR), json!([]), "{policy}: {attack}");
            assert_eq!(browser.alerts(), 0, "{policy}: {attack}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_a_footnote_link_scrolls_to_its_note() {
    let filler = "<p>A paragraph.</p>".repeat(200);
    let html = format!("<a href='#fn1'>1</a>{filler}<p id='fn1'>The note.</p>{filler}");
    let reader = Reader::start(
        &[],
        [json!({"base": "https://blog.example/a", "html": html})],
    );
    let mut browser = Chromium::start();
    browser.open(&reader.entry_url(id::FIRST_IMPORTED));

    let note_is_in_view = "[...document.querySelectorAll('article p')]
        .filter(p => p.textContent == 'The note.')
        .map(p => p.getBoundingClientRect())
        .some(box => box.bottom > 0 && box.top < innerHeight)";
    assert_eq!(browser.evaluate(note_is_in_view), false);
    browser.evaluate(
        "new Promise(done => {
            addEventListener('scroll', () => done());
            document.querySelector('article a').click();
        })",
    );
    assert_eq!(browser.evaluate(note_is_in_view), true);
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_each_note_shows_with_a_link_to_the_original() {
    let reader = Reader::start(&[], []);
    let busy_reader = Reader::start(&["--permits", "0"], []);
    let mut browser = Chromium::start();
    for (url, words, original) in [
        (
            reader.entry_url(id::TOO_LARGE),
            TOO_LARGE_NOTE,
            "https://firehose.example/everything",
        ),
        (
            reader.entry_url(id::TOO_SLOW),
            TOO_SLOW_NOTE,
            "https://abyss.example/down",
        ),
        (
            busy_reader.entry_url(id::PENDULUM),
            UNAVAILABLE_NOTE,
            "https://workbench.example/2024/pendulum/",
        ),
    ] {
        browser.open(&url);
        let mut note = |property| -> Value {
            browser.evaluate(&format!("document.querySelector('.note').{property}"))
        };
        assert_eq!(note("checkVisibility()"), true);
        assert!(note("innerText").as_str().unwrap().contains(words), "{url}");
        assert_eq!(note("querySelector('a').href"), original);
    }
}
