//! What the header says, and the names of attachments.

use fumehood_mail::{Address, Budget, Context, MailKind, PartQueue, RawMessage};

use crate::support::{clean, multipart};

#[test]
fn the_header_is_plain_text() {
    let raw = RawMessage::read(
        "FROM: =?utf-8?q?B=C3=BCro?= <desk@a.example>\nTo: Team: a@a.example,\n \"B, C\" <b@a.example>;\n\
         Subject: =?utf-8?q?a=0D=0Ab?= <i>\n =?CP932?B?k/qWew==?=\nSubject: second\n\
         Date: Mon, 2 Mar 2026 09:14:00 +0100\nMessage-ID: <3@a>\nIn-Reply-To: <2@a>\nReferences: <1@a> <2@a>",
    );
    let headers = raw.as_ref().unwrap().headers();
    let list = |addresses: &[Address]| addresses.iter().map(Address::to_string).collect::<Vec<_>>();
    assert_eq!(headers.subject(), "a  b <i> 日本");
    assert_eq!(list(headers.from()), ["Büro <desk@a.example>"]);
    assert_eq!(list(headers.to()), ["a@a.example", "B, C <b@a.example>"]);
    assert_eq!(headers.date().unwrap(), "2026-03-02T09:14:00+01:00");
    assert_eq!(headers.timestamp(), Some(1_772_439_240));
    assert_eq!(headers.message_id(), Some("3@a"));
    assert_eq!(headers.references(), ["1@a", "2@a"]);
}

#[test]
fn a_field_that_is_not_utf_8_is_read_all_the_same() {
    let message = clean(&b"Subject: Votre r\xe9servation\nDate: soon\n\n"[..]);
    assert_eq!(message.headers().subject(), "Votre réservation");
    assert_eq!(message.headers().date(), None);
}

#[test]
fn a_date_needs_neither_seconds_nor_a_zone() {
    for (written, date) in [
        ("2 Mar 2026 09:14 GMT", "2026-03-02T09:14:00Z"),
        ("2 Mar 26 09:14 EST", "2026-03-02T09:14:00-05:00"),
        (
            "Mon, 2 Mar 2026 09:14 +0100 (CET)",
            "2026-03-02T09:14:00+01:00",
        ),
        ("Mon, 2 Mar 2026 09:14:07", "2026-03-02T09:14:07Z"),
        ("2 Mar 2026 9:14", "2026-03-02T09:14:00Z"),
    ] {
        let raw = RawMessage::read(format!("Date: {written}\n\n")).unwrap();
        assert_eq!(raw.headers().date().as_deref(), Some(date), "{written}");
    }
}

#[test]
fn encoded_words_may_split_a_character_and_have_a_label_in_any_case() {
    for (written, subject) in [
        ("=?utf-8?b?R3LD?=\n =?UTF-8?B?vMOfZQ==?=", "Grüße"),
        ("=?utf-8?b?ww==?= =?utf-8?b?vA?==?utf-8?b?YQ==?=", "üa"),
        ("=?utf-8?q?=C3?= =?utf-8?q?=BC?= a =?utf-8?q?b?=", "ü a b"),
        ("=?utf-8?q?a?= =?Cp932?b?grGC8Q==?= =?utf-8?q?b?=", "aこんb"),
        ("=?utf-8?q?a?= =?utf-8?b?Yg==?=", "ab"),
    ] {
        let raw = RawMessage::read(format!("Subject: {written}\n\n")).unwrap();
        assert_eq!(raw.headers().subject(), subject);
    }
}

#[test]
fn the_header_says_what_kind_of_mail_it_is_unless_the_caller_does() {
    let assert_kind = |bytes: &str, callers, kind| {
        let [callers, expected] = [callers, kind].map(|it| Context::new().with_mail_kind(it));
        let raw = RawMessage::read(bytes).unwrap();
        let body = PartQueue::new(raw, Budget::DEFAULT, callers.into()).next_body();
        assert_eq!(body.unwrap().context, expected.in_message(), "{bytes}");
    };
    let forwards = "EXTERNAL: FW: a|[EXT]: FW: a|[Ticket: 12] FW: a|*EXT* FW: a|{External} FW: a|\
        Fwd[2]: a|a (fwd)|ΠΡΘ: a|VS: a|FW: Re: a|Undeliverable: RE: a|Re: a\nFrom: MAILER-DAEMON@a.example";
    for (subjects, kind) in [
        (forwards, MailKind::Forward),
        (
            "|[a: 1] AW: a|Re[2]: a|回复：a|a\nIn-Reply-To: <1@a>",
            MailKind::Reply,
        ),
        ("Keys|Fire: a|Fwd|Order: 12", MailKind::New),
    ] {
        for subject in subjects.split('|') {
            assert_kind(&format!("Subject: {subject}\n\na"), MailKind::Reply, kind);
        }
    }
    let report = format!("Subject: Re: a\n{}", multipart("report", &["\nNot sent"]));
    assert_kind(&report, MailKind::Reply, MailKind::Forward);
    assert_kind("Subject: a\n\na", MailKind::Forward, MailKind::Forward);
    assert_kind("Subject: FW: a\n\na", MailKind::New, MailKind::New);
}

#[test]
fn a_name_is_safe_to_show_to_save_and_to_serve() {
    let long = format!("={}.pdf", "é".repeat(200));
    for (parameter, name) in [
        ("=../../etc/a.txt", "a.txt"),
        ("=\"C:\\\\Users\\\\a b.txt\"", "a b.txt"),
        ("*=utf-8''a%0D%0A%22b%E2%80%AEfdp.exe", "a  \"bfdp.exe"),
        ("*0=a; filename*1=b", "ab"),
        ("=..", "part-0.html"),
        (&long, &format!("{}.pdf", "é".repeat(125))),
    ] {
        let message = clean(format!(
            "Content-Type: text/html\nContent-Disposition: attachment; filename{parameter}\n\n<script>"
        ));
        let [file] = message.attachments() else {
            panic!("{message:?}")
        };
        assert_eq!((&*file.name(), file.content_type()), (name, "text/html"));
        assert_eq!((&*file.bytes(), file.size_bytes()), (&b"<script>"[..], 8));
        let [(_, content_type), (_, disposition), ..] = file.http_headers();
        assert_eq!(content_type, "application/octet-stream");
        let value = disposition.strip_prefix("attachment; filename*=UTF-8''");
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"%-._".contains(&byte);
        assert!(value.unwrap().bytes().all(is_plain), "{disposition}");
    }
}

#[test]
fn a_forward_is_known_by_its_subject_and_is_not_folded() {
    let body =
        "See this.\n\n-----Original Message-----\nFrom: a\nSent: Monday\nSubject: Keys\n\nOld";
    for (subject, is_folded) in [
        ("RE: Keys", true),
        ("Re: Fwd: Keys", true),
        ("FW: Keys", false),
        ("[extern] WG: Keys", false),
        ("转发：Keys", false),
    ] {
        let message = clean(format!("Subject: {subject}\n\n{body}"));
        assert_eq!(message.has_quote(), is_folded, "{subject}");
        assert_eq!(message.new_text() == "See this.", is_folded);
        assert_eq!(message.text(), body);
    }
}
