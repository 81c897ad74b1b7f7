//! What is refused, and what never is.

use fumehood_fixtures::messages::{self, with_picture};
use fumehood_mail::limits::{
    DEPTH_MAX, EMBEDDED_MAX_BYTES, HEADER_MAX_BYTES, MESSAGE_MAX_BYTES, PARTS_MAX, SHOWN_HTML_MAX,
    SHOWN_MAX,
};
use fumehood_mail::{Attachment, Budget, Message, MessageError, PartRefusal, RawMessage};

use crate::support::{clean, clean_within, html, markup, multipart};

fn refusals(message: &Message) -> Vec<PartRefusal> {
    let attachments = message.attachments().iter();
    attachments.filter_map(Attachment::refusal).collect()
}

#[test]
fn a_message_is_read_at_each_limit_and_refused_past_it() {
    type Write = fn(usize) -> String;
    let cases: [(Write, _, _); 4] = [
        (
            |n| "To: a\n\n".to_owned() + &"a".repeat(n - 7),
            MESSAGE_MAX_BYTES,
            MessageError::TooLarge,
        ),
        (
            |n| (0..n).fold(String::new(), |inner, _| multipart("mixed", &[&inner])),
            DEPTH_MAX,
            MessageError::TooDeep,
        ),
        (
            |n| multipart("mixed", &vec![""; n - 1]),
            PARTS_MAX,
            MessageError::TooManyParts,
        ),
        (
            |n| format!("To: a\nX: {}\n\n", "a".repeat(n - 10)),
            HEADER_MAX_BYTES,
            MessageError::HeaderTooLong,
        ),
    ];
    for (write, limit, error) in cases {
        assert_eq!(RawMessage::read(write(limit)).err(), None, "{error}");
        assert_eq!(RawMessage::read(write(limit + 1)).err(), Some(error));
    }
}

#[test]
fn a_field_that_would_take_quadratic_time_is_refused() {
    for field in [
        format!("Subject:{}", " =?aa?q?a".repeat(9999)),
        format!("To:{}", " =?aa?q?a".repeat(9999)),
        format!("Content-Type: a/b{}", ";a*1=b".repeat(9999)),
    ] {
        assert_eq!(
            RawMessage::read(field).err(),
            Some(MessageError::HeadersTooCostly)
        );
    }
    let recipients = " =?utf-8?q?B=C3=BCro?= <desk@a.example>,\n".repeat(10_000);
    let raw = RawMessage::read(format!("To:{recipients}")).unwrap();
    assert_eq!(raw.headers().to().len(), 10_000);
}

#[test]
fn parts_past_the_number_that_is_shown_are_listed() {
    for (part, limit) in [("\na", SHOWN_MAX), (&html("a"), SHOWN_HTML_MAX)] {
        let message = clean(multipart("mixed", &vec![part; limit + 1]));
        assert_eq!(message.parts().len(), limit);
        assert_eq!(refusals(&message), [PartRefusal::TooMany]);
    }
}

#[test]
fn a_costly_part_has_only_its_share_and_leaves_the_others_theirs() {
    let costly = html(&format!(
        "<p><b title={}>{}",
        "a".repeat(4000),
        "<p>x".repeat(2000)
    ));
    assert_eq!(refusals(&clean(&*costly)), []);
    let message = clean(multipart("mixed", &[&costly, &costly, &costly, "\nBye"]));
    assert_eq!(refusals(&message), [PartRefusal::TooSlow; 3]);
    assert_eq!(message.text(), "Bye");
}

#[test]
fn honest_mail_is_never_refused() {
    for shape in messages::LARGE {
        let message = clean(shape.body(5_000_000));
        let listed = message.attachments().iter().map(Attachment::size_bytes);
        let kept_bytes = markup(&message).len() + listed.sum::<usize>() * 4 / 3;
        assert!(
            refusals(&message).is_empty() && kept_bytes > 4_900_000,
            "{}",
            shape.name
        );
    }
    let logos = clean(with_picture(&"<img src=cid:a>".repeat(200), 96_000));
    assert_eq!(markup(&logos).matches("base64,QUJD").count(), 200);
}

#[test]
fn a_long_log_is_shown_with_work_to_spare() {
    let budget = Budget::DEFAULT.with_work(Budget::DEFAULT.work().map(|all| all / 2));
    for line in [
        "12:00 <warn> \"GET https://a.example/?a&b\" by desk@a.example\n",
        "17,Jo,jo@example.org\n",
    ] {
        let log = line.repeat((1200 << 10) / line.len() + 500);
        let message = clean_within(budget, format!("Subject: Re: Log\n\n{log}"));
        assert_eq!(refusals(&message), [], "{line}");
        assert!(message.text() == log.trim_end(), "{line}");
    }
}

#[test]
fn an_enclosed_message_past_a_limit_is_listed_and_the_rest_is_shown() {
    let enclosed = |inner: &str| format!("Content-Type: message/rfc822\n\n{inner}");
    let long = format!("X-A: {}\n\na", "a".repeat(HEADER_MAX_BYTES));
    let deep = (0..DEPTH_MAX).fold("\na".into(), |inner: String, _| {
        multipart("mixed", &[&inner])
    });
    let costly = format!("Subject:{}\n\na", " =?aa?q?a".repeat(9999));
    for (inner, error) in [
        (
            multipart("mixed", &["\na", &long, "\nb"]),
            MessageError::HeaderTooLong,
        ),
        (long, MessageError::HeaderTooLong),
        (deep, MessageError::TooDeep),
        (costly, MessageError::HeadersTooCostly),
    ] {
        let message = clean(multipart(
            "mixed",
            &["\nHi", &enclosed(&inner), &html("Bye")],
        ));
        assert_eq!(message.text(), "Hi\n\nBye");
        assert_eq!(refusals(&message), [PartRefusal::Unreadable(error)]);
        assert!(message.attachments()[0].bytes() == inner.as_bytes());
    }
    let chain = clean("Content-Type: message/rfc822\n\n".repeat(DEPTH_MAX + 1));
    assert_eq!(
        refusals(&chain),
        [PartRefusal::Unreadable(MessageError::TooDeep)]
    );
}

#[test]
fn a_picture_is_repeated_only_so_often() {
    let message = clean(with_picture(&"<img src=cid:a>".repeat(999), 96_000));
    assert!((30 << 20..EMBEDDED_MAX_BYTES + 99_000).contains(&markup(&message).len()));
}

#[test]
fn every_costly_message_ends() {
    for shape in messages::COSTLY {
        let result = RawMessage::read(shape.body(20_000)).map(|_| clean(shape.body(20_000)));
        let is_bug = result.is_ok_and(|message| refusals(&message).contains(&PartRefusal::Bug));
        assert!(!is_bug, "{}", shape.name);
    }
}
