//! What the header says, and the names of attachments.

use fumehood_mail::{Address, RawMessage};

use crate::support::clean;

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
