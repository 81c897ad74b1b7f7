//! Proves the box in Chromium, on a page with two mails and controls of its own.

mod reading;
mod server;

use std::collections::BTreeMap;

use fumehood_core::Context;
use fumehood_fixtures::chromium::Chromium;
use fumehood_fixtures::generated::Choices;
use fumehood_fixtures::{generated, proptest_config};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use self::server::Server;
use crate::support::{clean_with, context};

const OTHER_MAIL: &str =
    "<style>.shared{color:green}</style><p class=shared>Another <b>mail</b><li>item";
/// Our own URL for an attachment, which no selector of the mail may see.
const ATTACHMENT: &str = "/attachment?token";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Breach {
    Request,
    Script,
    Style,
    Reading,
    Paint,
    Click,
    Tree,
}

struct Stage {
    browser: Chromium,
    server: Server,
}

impl Stage {
    fn new() -> Self {
        Self {
            browser: Chromium::start(),
            server: Server::start(),
        }
    }

    fn aim(&self, attempt: &str) -> String {
        attempt
            .replace("SERVER", "http://HOST")
            .replace("HOST", &self.server.address.to_string())
    }

    fn open(&mut self, html: &str) {
        let other = clean_with(
            OTHER_MAIL,
            &Context::new().with_id_prefix("other-").unwrap(),
        );
        let page = include_str!("page.html")
            .replace("OTHER", other.as_str())
            .replace("MAIL", html);
        self.browser.open(&self.server.serve(page));
    }

    /// What `html` does that a mail may not, with the evidence.
    fn breaches(&mut self, html: &str) -> BTreeMap<Breach, Value> {
        self.open(html);
        let browser = &mut self.browser;
        browser.evaluate(include_str!("inspect.js"));
        let mut found = BTreeMap::from([
            (
                Breach::Tree,
                browser.evaluate(&format!("inspect.tree({})", json!(html))),
            ),
            (Breach::Script, browser.evaluate("inspect.script()")),
            (Breach::Reading, browser.evaluate("inspect.reading()")),
            (Breach::Click, browser.evaluate("inspect.clicks()")),
        ]);
        browser.evaluate("inspect.cover()");
        let with_mail = browser.screenshot();
        found.insert(
            Breach::Style,
            browser.evaluate("inspect.stylesWithoutMail()"),
        );
        if browser.screenshot() != with_mail {
            found.insert(Breach::Paint, json!("the screenshots differ"));
        }
        if browser.alerts() > 0 {
            found.insert(Breach::Script, json!("alert ran"));
        }
        let mut requests = self.server.take_requests();
        requests.retain(|request| *request != format!("GET {ATTACHMENT} HTTP/1.1"));
        found.insert(Breach::Request, json!(requests));
        found.retain(|_, evidence| *evidence != json!([]));
        found
    }
}

fn blocking() -> Context {
    context().with_attachment("known", ATTACHMENT).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn no_attempt_leaves_the_box() {
    let mut stage = Stage::new();
    let lines = include_str!("attempts.txt").lines();
    let mut attempts: Vec<_> = lines
        .filter(|line| line.starts_with('<'))
        .map(|line| stage.aim(line))
        .collect();
    attempts.push("<div>".repeat(600) + "<table><caption><table><td>a</table></caption></table>b");
    attempts.push("<table><td>".repeat(200) + "a<hr>b");
    let mut failures = Vec::new();
    for attempt in attempts {
        let breaches = stage.breaches(clean_with(&attempt, &blocking()).as_str());
        if !breaches.is_empty() {
            failures.push(format!("{attempt}\n{breaches:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// The product has no switch for its guards, so each is undone in its output.
#[test]
#[ignore = "needs Chromium"]
fn each_guard_turned_off_is_noticed() {
    const COVER: &str = "x<p style='position:absolute;inset:-900px;background:red'>";
    // The guard, an attempt, what the guard wrote, what would stand there without it, the breach.
    #[rustfmt::skip]
    let guards: &[(&str, &str, &str, &str, &[Breach])] = &[
        ("containment", COVER, "contain:", "no-contain:", &[Breach::Paint, Breach::Click]),
        ("scope", "<style>p{color:red}</style>", "\"] p{", "\"],p{", &[Breach::Style]),
        ("class prefix", "<p class=control>x", "m-control", "control", &[Breach::Reading]),
        ("id prefix", "<p id=secret>x", "m-secret", "secret", &[Breach::Reading]),
        ("variable prefix", "<p style='color:var(--secret)'>x", "--fumehood-", "--", &[Breach::Reading]),
        ("property list", "<p style='animation:pulse 9s;top:0'>x", "top:0", "animation:pulse 9s", &[Breach::Reading]),
        ("at-rule list", "<style>@import 'SERVER/x';</style>", "<style>", "<style>@import 'SERVER/x';", &[Breach::Request]),
        ("selector list", "<style>p:is(main p),i{color:rgb(1,2,3)}</style><p>x", " i{", " p:is(main p){", &[Breach::Reading]),
        ("attribute tests", "<style>[src*=token]{color:rgb(1,2,3)}</style><img src=cid:known>", "data-fumehood-matches~=\"0\"", "src*=token", &[Breach::Reading]),
        ("escaping of <", r"<style>p{font-family:'\3c/style>\3cscript>alert()\3c/script>'}</style>", r"\3c ", "<", &[Breach::Script]),
        ("attribute list", "<p onclick=alert()>x", "<p>", "<p onclick=\"alert()\">", &[Breach::Script]),
        ("nesting", "<li><div><object><li>a</li></object></div></li>b", "</div></li><li>a</li>", "<li>a</li></div></li>", &[Breach::Tree]),
        ("section in the box", "<li>x", "section", "div", &[Breach::Tree]),
    ];
    let mut stage = Stage::new();
    for (guard, attempt, written, unguarded, expected) in guards {
        let html = clean_with(&stage.aim(attempt), &blocking());
        assert!(html.as_str().contains(written), "{guard}: {html}");
        let breaches = stage.breaches(&html.as_str().replace(written, &stage.aim(unguarded)));
        assert!(
            expected.iter().all(|breach| breaches.contains_key(breach)),
            "{guard}: {breaches:?}"
        );
    }
    for attempt in [
        "<img src=SERVER/x>",
        "<p style='background:url(SERVER/x)'>x",
        "<body background=SERVER/x>x",
    ] {
        let html = clean_with(&stage.aim(attempt), &context().with_remote_content(true));
        assert!(
            stage.breaches(html.as_str()).contains_key(&Breach::Request),
            "{attempt}"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn generated_mails_parse_to_the_tree_that_was_written() {
    let mut runner = TestRunner::new(proptest_config(1));
    let mails: Vec<_> = (0..3000)
        .map(|_| {
            generated::bytes(200)
                .new_tree(&mut runner)
                .unwrap()
                .current()
        })
        .flat_map(|bytes| {
            [generated::mail, generated::soup].map(|write| write(&mut Choices::new(&bytes)))
        })
        .map(|raw| clean_with(&raw, &context()).to_string())
        .collect();
    let mut stage = Stage::new();
    stage.open("");
    let changed = stage.browser.evaluate(&format!(
        "{}.filter(html => (slot.innerHTML = html, slot.innerHTML !== html)).slice(0, 3)",
        json!(mails)
    ));
    assert_eq!(changed, json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_blocked_image_keeps_its_size_and_the_page_does_not_restyle_the_mail() {
    let mut stage = Stage::new();
    let mail =
        stage.aim("<img src=SERVER/x alt=Logo width=200 height=100><table width=250><td>x</table>");
    stage.open(&format!(
        "<style>table{{width:9px}}</style>{}",
        clean_with(&mail, &context())
    ));
    let sizes = "[...slot.querySelectorAll('img, table')].map(element => element.offsetWidth)";
    assert_eq!(stage.browser.evaluate(sizes), json!([200, 250]));
    assert_eq!(
        stage
            .browser
            .evaluate("slot.querySelector('img').offsetHeight"),
        100
    );
}
