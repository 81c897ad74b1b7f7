//! Whatever a child sends, the parent neither panics nor returns more than the job allows.

#![no_main]

use fumehood_worker::fuzzing::{decode_greeting, decode_reply, decode_request};
use fumehood_worker::{Batch, Escape, Mail, Missing, RemoteCall, Template};

const MAX_OUTPUT_BYTES: usize = 16;
const LINE_BREAKS: [char; 3] = ['\r', '\n', '\0'];

/// Each piece between 0xFF bytes as a frame: its first byte is the tag, and the length is right.
fn framed(input: &[u8]) -> Vec<u8> {
    let pieces = input.split(|&byte| byte == 0xFF);
    (pieces.filter_map(<[u8]>::split_first))
        .flat_map(|(tag, payload)| {
            let length = u32::try_from(payload.len()).unwrap().to_le_bytes();
            [&[*tag], &length[..], payload].concat()
        })
        .collect()
}

fn template() -> Template<'static> {
    Template::new("")
        .escape(Escape::None)
        .missing(Missing::Empty)
        .max_output_bytes(MAX_OUTPUT_BYTES)
}

fn check_reply(reply: &[u8]) {
    if let Some(batch) = decode_reply(&Batch::new([template(), template()]), reply) {
        assert_eq!(batch.output.len(), 2);
        assert!(batch.output.iter().all(|one| one.len() <= MAX_OUTPUT_BYTES));
    }
    if let Some(mail) = decode_reply(&Mail::new(template(), template()), reply) {
        assert!(!mail.output.subject.contains(LINE_BREAKS));
    }
    let call = RemoteCall::new(template()).header("X-Event", template());
    if let Some(call) = decode_reply(&call, reply) {
        assert!(!call.output.url.contains(LINE_BREAKS));
        assert!(!call.output.headers[0].1.contains(LINE_BREAKS));
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_reply(input);
    check_reply(&framed(input));
    _ = decode_greeting(input);
    _ = decode_request(input);
});
