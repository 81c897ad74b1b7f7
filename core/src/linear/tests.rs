//! What the output of a clean cannot show: why the pass declines, what it does without the repairs
//! before it, and the work that it saves. `tests/engines` compares its bytes with ammonia's.

use super::*;
use crate::markup::{Name, StartTag};
use crate::meter::Stop;
use crate::{Attempt, Budget, Policy};

fn sanitized<'i>(body: &'i str, policy: &Policy) -> Result<Cow<'i, str>, Halt> {
    let mut meter = Meter::new(&Budget::UNLIMITED, Attempt::new());
    sanitize(body, &policy.rules, &Context::new(), &mut meter)
}

#[derive(Default)]
struct Recorder {
    texts: Vec<String>,
    budget_checks: usize,
}

impl Visitor<'_> for Recorder {
    type Open = ();
    type Error = Stop;

    fn open(&mut self, _: &StartTag<'_, '_>) -> Result<(), Stop> {
        Ok(())
    }

    fn close(&mut self, (): ()) {}

    fn text(&mut self, escaped: &str) {
        self.texts.push(escaped.to_owned());
    }

    fn check_budget(&mut self) -> Result<(), Stop> {
        self.budget_checks += 1;
        Ok(())
    }
}

fn recorded(body: &str) -> Recorder {
    let rules = Policy::default().rules;
    parse(body, &rules, &Dialect::Standard, Recorder::default()).unwrap()
}

/// The article policy has the formulas, source sets and forced attributes that three reasons
/// need. Its repairs add a missing forced attribute, so they are left out here.
#[test]
fn each_example_is_declined_for_its_own_reason() {
    let many_searches = "<span>".repeat(200) + &"</q>".repeat(200);
    for (reason, body) in [
        (Decline::OddName, "<a\x01>"),
        (Decline::EscapedScript, "<script><!--<script></script>"),
        (Decline::ByteOrderMark, "<script></script>\u{FEFF}"),
        (Decline::EncodedNewline, "<pre>&#10"),
        (Decline::Nul, "<svg>\0"),
        (Decline::CharacterData, "<svg><![CDATA[x]]>"),
        (Decline::RareElement, "<select>"),
        (Decline::MisplacedInTable, "<table>x"),
        (Decline::Misnested, "<b><p></b>"),
        (Decline::CrowdedFormatting, "<p><b><b><b><b><p>x"),
        (Decline::MisnestedForm, "<form><div></form>"),
        (Decline::MixedNamespaces, "<svg><p>"),
        (Decline::PrefixedAttribute, "<math xml:lang=en>"),
        (Decline::OddSourceSet, "<img srcset='a +1w'>"),
        (Decline::MissingForcedAttribute, "<video>"),
        (Decline::TooManySteps, &many_searches),
    ] {
        let result = sanitized(body, &Policy::article());
        assert_eq!(result, Err(Halt::Declined(reason)), "{body:?}");
    }
}

#[test]
fn a_frame_is_emptied_even_if_the_repairs_left_something_in_it() {
    let builder = Policy::article().into_builder();
    let policy = builder.allow_frame_hosts(["example.org"]).build().unwrap();
    let html = sanitized("<iframe sandbox>gone</iframe>kept", &policy).unwrap();
    assert!(html.ends_with("\"></iframe>kept"), "{html}");
}

#[test]
fn a_body_that_needs_no_change_is_not_copied() {
    let link = r#"<a href="/a?b&amp;c" rel="noopener noreferrer">1 &lt; 2</a><br>©"#;
    for body in [link, "no tags"] {
        let html = sanitized(body, &Policy::default()).unwrap();
        assert!(matches!(html, Cow::Borrowed(html) if html == body));
    }
    let html = sanitized("<script></script>the rest", &Policy::default()).unwrap();
    assert!(matches!(html, Cow::Borrowed("the rest")));
}

#[test]
fn a_changed_body_gets_room_for_a_quarter_more_at_once() {
    let body = "<B>".to_owned() + &"x".repeat(9997);
    let Cow::Owned(html) = sanitized(&body, &Policy::default()).unwrap() else {
        panic!("the body has to change");
    };
    assert!((12_500..12_600).contains(&html.capacity()));
}

#[test]
fn the_usual_tags_are_read_without_a_look_up() {
    let (body, rules) = ("<p></p>", Policy::default().rules);
    let paragraph = rules.element(Name::new("p"));
    let mut scanner = Scanner::new(body);
    let mut nesting = Nesting::new(body, &rules, true, Recorder::default());
    assert!(Scanner::new(body).skip_opener(&paragraph.opener));
    start_tag(&rules, &Dialect::Standard, &mut scanner, &mut nesting).unwrap();
    assert!(scanner.skip(&nesting.current_element().unwrap().end_tag));
    assert_eq!(scanner.position(), body.len());
}

#[test]
fn text_in_its_final_spelling_is_one_run() {
    let text = "a &lt; b &gt; c &amp; d&nbsp;e © f";
    assert_eq!(recorded(text).texts, [text]);
}

#[test]
fn scripts_and_styles_are_not_decoded() {
    let body = "<script>a</script><style>b</style><title>c</title>";
    assert_eq!(recorded(body).texts, ["c"]);
}

#[test]
fn the_budget_is_checked_once_in_16_kib() {
    for (kib, checks) in [(15, 0), (16, 1), (100, 6)] {
        let body = "<br>".repeat(kib * 256);
        assert_eq!(recorded(&body).budget_checks, checks, "{kib} KiB");
    }
}
