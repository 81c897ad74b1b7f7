//! Whatever a message's bytes are, reading it does not panic or meet a bug, its header is one line of
//! text, and each attachment is served under its number.

#![no_main]

use fumehood_mail::{MessageContext, PartRefusal, RawMessage};

/// So that a short input is past the first header already.
const STARTS: [&str; 9] = [
    "",
    "\u{feff}Content-Type: ",
    "Subject: a\n\n",
    "Subject: ",
    "To: ",
    "Content-Type: text/html\n\n",
    "Content-Type: text/plain; charset=",
    "Content-Type: multipart/related; boundary=b\n\n--b\n",
    "Content-Type: multipart/alternative; boundary=b\n\n--b\n",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, rest)) = input.split_first() else {
        return;
    };
    let bytes = [STARTS[usize::from(choice) % STARTS.len()].as_bytes(), rest].concat();
    let mut context = MessageContext::new();
    if choice >= 128 {
        context = context.with_attachment_urls("/parts/").unwrap();
    }
    let Ok(message) = fumehood_mail::clean(&*bytes, &context) else {
        return;
    };

    let headers = message.headers();
    let addresses = headers.from().iter().chain(headers.to());
    for line in addresses.map(ToString::to_string).chain(headers.date()) {
        assert!(!line.contains(char::is_control));
    }
    assert!(!headers.subject().contains(char::is_control));
    assert!(message.snippet().chars().count() <= 200);
    // Reading the text must not panic either.
    std::hint::black_box((message.text(), message.new_text()));
    let raw = RawMessage::read(bytes).unwrap();
    for file in message.attachments() {
        assert_ne!(file.refusal(), Some(PartRefusal::Bug));
        assert_eq!(raw.attachment(file.number()).unwrap().bytes(), file.bytes());
        assert!(!file.name().contains(['/', '\\']));
        for (_, value) in file.http_headers() {
            assert!(value.bytes().all(|byte| matches!(byte, b' '..=b'~')));
        }
    }
});
