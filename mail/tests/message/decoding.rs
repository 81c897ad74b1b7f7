//! Transfer encodings and charsets.

use fumehood_mail::MessageContext;

use crate::support::clean;

#[test]
fn a_flaw_in_a_transfer_encoding_costs_no_text() {
    for (encoding, body, text) in [
        ("base64", "SGVsbG8gbGlzdA", "Hello list"),
        ("BASE64 (really)", "SGVs!bG8g\n\nbGlz*dA==", "Hello list"),
        ("\"base64\" ", "SGk=\nIHlvdQ==", "Hi you"),
        ("base64", "SGk=\nList: a.example", "Hi\nList: a.example"),
        ("base64", "SGV5\n____\nList", "Hey\n____\nList"),
        (
            "base64",
            "SGk=\n\nFooter\nhttps://a.example/",
            "Hi\n\nFooter\nhttps://a.example/",
        ),
        (
            "base64",
            "SGV5\nSent via the list",
            "Hey\nSent via the list",
        ),
        (
            "base64",
            "Hello,\n\nthis is plain.",
            "Hello,\n\nthis is plain.",
        ),
        (
            "base64",
            "SGV5\n\nIHlvdSwgYW5k IGFsbCBvZiB5b3Uh",
            "Hey you, and all of you!",
        ),
        ("Quoted-Printable", "caf=C3=\n=A9 =zz", "café =zz"),
        (
            "quoted-printable",
            "==== caf=C3=\n=A9 a==b",
            "==== café a==b",
        ),
        ("quoted-printable", "a = 42= \nb", "a = 42b"),
        ("8-bit", "café", "café"),
    ] {
        let message = clean(format!("Content-Transfer-Encoding: {encoding}\n\n{body}"));
        assert_eq!(message.text(), text, "{body}");
    }
}

#[test]
fn a_file_is_never_cut() {
    for content_type in ["application/pdf", "text/plain; name=a.txt"] {
        let message = clean(format!(
            "Content-Type: {content_type}\nContent-Transfer-Encoding: base64\n\nQUJD\n\nREVG R0hJ\n--\nSktM"
        ));
        assert_eq!(&*message.attachments()[0].bytes(), b"ABCDEFGHIJKL");
    }
}

#[test]
fn text_is_read_by_its_label_or_else_by_a_guess() {
    for (content_type, body, text) in [
        (
            "text/plain; charset=CP932",
            &b"\x93\xfa\x96\x7b"[..],
            "日本",
        ),
        ("text/plain; charset=cp949", b"\xc7\xd1\xb1\xdb", "한글"),
        ("text/plain; charset=cp850", b"caf\x82", "café"),
        ("text/plain; charset=utf-16", b"\xfe\xff\0a", "a"),
        ("text/plain; charset=latin1", b"\xef\xbb\xbf\xc3\xa9", "é"),
        ("text/plain; charset=us-ascii", "café".as_bytes(), "café"),
        ("text/plain; charset=\"\"", "café".as_bytes(), "café"),
        ("text/plain; charset=iso-2022-kr", b"Hello", "Hello"),
        ("text/plain; charset=utf-8", b"\xc3\xa9\xffb", "é\u{fffd}b"),
        (
            "text/plain; charset=utf-8",
            b"un caf\xe9 noir",
            "un café noir",
        ),
        ("text/plain", b"Gr\xc3\xbc\xc3", "Grü\u{fffd}"),
        ("text/plain; charset=cp437", b"Gr\x81\xe1e", "Grüße"),
        ("text/plain; charset=unicode-1-1-utf-7", b"caf+AOk-", "café"),
        (
            "text/plain; charset=unknown-8bit",
            b"un caf\xe9 noir",
            "un café noir",
        ),
        ("text/plain", b"\x1b$BF|K\\\x1b(B", "日本"),
        ("text/html", b"<meta charset='KOI8-R'>\xc4\xc1", "да"),
        ("text/html", "<meta charset=koi8-r>да".as_bytes(), "да"),
        ("text/html charset=utf-8", b"<b>a</b>", "a"),
        ("nonsense", b"<b>", "<b>"),
    ] {
        let message = clean([b"Content-Type: ", content_type.as_bytes(), b"\n\n", body].concat());
        assert_eq!(message.text(), text, "{content_type}");
    }
}

#[test]
fn a_message_that_was_saved_as_text_is_not_decoded_twice() {
    let latin = "Content-Type: text/plain; format=flowed;\n charset=latin1\n";
    for (source, text) in [
        (format!("{latin}\ncafé"), "café"),
        (
            format!("{latin}Content-Transfer-Encoding: quoted-printable\n\n=C3=A9"),
            "Ã©",
        ),
        (
            "Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$BF|K\\\x1b(B".into(),
            "日本",
        ),
        // It holds "Content-Type: text/plain; charset=latin1", and the bytes C3 A9.
        (
            "Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n\
             Q29udGVudC1UeXBlOiB0ZXh0L3BsYWluOyBjaGFyc2V0PWxhdGluMQoKw6k="
                .into(),
            "Ã©",
        ),
    ] {
        let utf8 = format!("\u{feff}{source}");
        let utf16: Vec<u8> = utf8.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [utf8.into_bytes(), utf16] {
            assert_eq!(clean(saved).text(), text, "{source}");
        }
    }
    assert_eq!(clean(format!("{latin}\né")).text(), "Ã©");
    let only_marked = ["\u{feff}".as_bytes(), latin.as_bytes(), b"\n\xe9"].concat();
    assert_eq!(clean(only_marked).text(), "é");
}

#[test]
fn the_callers_charset_is_for_parts_that_name_none() {
    let context = MessageContext::new().with_charset("koi8-r");
    for (header, text) in [
        ("Subject: a", "И"),
        ("Content-Type: text/plain; charset=latin1", "é"),
    ] {
        let bytes = [header.as_bytes(), b"\n\n\xe9"].concat();
        assert_eq!(fumehood_mail::clean(bytes, &context).unwrap().text(), text);
    }
}

#[test]
fn an_encoded_word_reads_as_a_body_in_its_charset_does() {
    for charset in [
        "iso-8859-7",
        "iso-8859-9",
        "ISO-8859-16",
        "koi8-u",
        "macintosh",
        "tis-620",
        "windows-1255",
    ] {
        for byte in 0xA1..=0xFF {
            let word = format!("a={byte:02X}b");
            let raw = format!(
                "Subject: =?{charset}?Q?{word}?=\nContent-Type: text/plain; charset={charset}\n\
                Content-Transfer-Encoding: quoted-printable\n\n{word}"
            );
            let message = clean(raw);
            assert_eq!(
                message.headers().subject().replace('\u{a0}', " "),
                message.parts()[0].to_text(),
                "{charset} {byte:X}"
            );
        }
    }
    let raw = "Subject: 5% =?iso-8859-9*tr?B?kj8lXw==?= =?utf-8?q?=C3=A9?=\n =?iso-8859-7?q?=A4_=3D?= ok?\n\nx";
    let message = clean(raw);
    assert_eq!(message.headers().subject(), "5% ’?%_é€ = ok?");
}
