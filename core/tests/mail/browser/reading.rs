//! How a mail reads in Chromium, in a box of 300 pixels on a wide page.

use serde_json::{Value, json};

use super::Stage;
use crate::support::{clean, clean_with, context};

impl Stage {
    /// Of the first element in the mail that `selector` finds.
    fn style(&mut self, selector: &str, pseudo: &str, property: &str) -> Value {
        let element = format!("slot.querySelector('{selector}')");
        (self.browser).evaluate(&format!(
            "getComputedStyle({element}, '{pseudo}').{property}"
        ))
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_mail_is_legible_on_a_dark_page() {
    const PAGE: &str = "<style>html{color-scheme:dark;color:#eee}p::before{content:'page'}li::marker{color:red}</style>";
    let rules = "<style>:root{color-scheme:light dark}@media (prefers-color-scheme:dark){p{color:#fff}}</style>";
    let mail = "<p>a<li style=color:light-dark(#000,#fff)>b";
    let mut stage = Stage::new();
    stage.browser.prefer_dark();
    for (rules, may_be_dark, is_dark) in [
        (rules, false, false),
        ("", true, false),
        (rules, true, true),
    ] {
        let html = clean_with(
            &[rules, mail].concat(),
            &context().with_dark_scheme(may_be_dark),
        );
        stage.open(&format!("{PAGE}{html}"));
        let (ink, paper) = if is_dark {
            ("rgb(255, 255, 255)", ("fumehood-html", "rgb(18, 18, 18)"))
        } else {
            ("rgb(0, 0, 0)", (".fumehood-mail", "rgb(255, 255, 255)"))
        };
        assert_eq!(stage.style(paper.0, "", "backgroundColor"), paper.1);
        assert_eq!(stage.style("p", "", "color"), ink);
        assert_eq!(stage.style("li", "::marker", "color"), ink);
        assert_eq!(stage.style("p", "::before", "content"), "none");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_mail_is_laid_out_for_its_box() {
    let mut stage = Stage::new();
    let mail = "<style>@media only screen and (max-width:480px){p{color:red}}</style><p>a</p>\
        <img width=1200 height=600><table><td><img style=width:10in;height:5in></table>";
    stage.open(clean(mail).as_str());
    assert_eq!(stage.style("p", "", "color"), "rgb(255, 0, 0)");
    let blocked = stage.aim(&mail.replace("<img", "<img alt=a src=SERVER/x"));
    stage.open(clean(&blocked).as_str());
    let sizes = "[...slot.querySelectorAll('img')].map(img => [img.offsetWidth, img.offsetHeight])";
    assert_eq!(
        stage.browser.evaluate(sizes),
        json!([[300, 150], [300, 150]])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn each_line_of_plain_text_runs_its_own_way() {
    let text = "www.a.example\nשלום www.b.example\n> www.c.example\n> שלום www.d.example";
    let html = fumehood_core::plain_text_to_html(text, fumehood_core::TextFormat::Fixed);
    let mut stage = Stage::new();
    stage.open(clean(&html).as_str());
    let sides = "[...slot.querySelectorAll('a')].map(link => link.offsetLeft > 99)";
    assert_eq!(
        stage.browser.evaluate(sides),
        json!([false, true, false, true])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn no_style_of_the_mail_defeats_the_fold() {
    let mail = "<style>#a#a#a,*{display:block!important}summary,details{display:none!important}</style>\
        New<details open></details><blockquote id=a type=cite>Old</blockquote>\
        <blockquote type=cite style=display:block!important>Older</blockquote>";
    let mut stage = Stage::new();
    stage.open(&clean(mail).folded("More").to_string());
    let words = "slot.innerText.match(/New|Old\\w*|More/g)";
    assert_eq!(stage.browser.evaluate(words), json!(["New", "More"]));
    stage
        .browser
        .evaluate("slot.querySelector('summary').click()");
    assert_eq!(
        stage.browser.evaluate(words),
        json!(["New", "Old", "Older", "More"])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_background_sends_no_referer() {
    let mut stage = Stage::new();
    let mail = stage.aim(
        "<body background=SERVER/1><style>p{background:red url(SERVER/2)!important}</style><p>a\
         <div style=\"background-image:image-set('SERVER/3' 1x),url(SERVER/4)\">b",
    );
    let html = clean_with(&mail, &context().with_remote_content(true)).to_string();
    let unguarded = html.replace(" referrer-policy(no-referrer)", "");
    for (html, referers) in [(html, 0), (unguarded, 4)] {
        stage.open(&html);
        assert_eq!(stage.server.take_requests().len(), 4);
        assert_eq!(stage.server.referers(), referers);
    }
}
