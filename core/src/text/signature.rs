//! Where the signature of a mail starts.

use super::pieces::WrittenTag;

/// More than this under a `--` is taken for text that its sender has divided.
const LINES_MAX: usize = 10;
const LINE_MAX_CHARS: usize = 120;

/// Gmail, Thunderbird and Proton Mail. Names are known by their ends, since they gain prefixes.
const CLASSES: [&str; 4] = [
    "gmail_signature",
    "gmail_signature_prefix",
    "moz-signature",
    "protonmail_signature_block",
];
/// Outlook on the web and for phones.
const IDS: [&str; 3] = ["-Signature", "x_Signature", "ms-outlook-mobile-signature"];

/// How the line that a phone adds starts. It also names one of [`DEVICES`].
#[rustfmt::skip]
const SENT_FROM: [&str; 20] = [
    "Sent from ", "Get Outlook ", "Von meinem ", "Gesendet von ", "Envoyé de ", "Envoyé depuis ",
    "Enviado desde ", "Enviado do ", "Enviado de ", "Inviato da", "Verstuurd vanaf ", "Verzonden vanaf ",
    "Wysłane z ", "Skickat från ", "Отправлено с ", "Отправлено из ", "发自我的", "从我的", "iPhoneから",
    "나의 ",
];
#[rustfmt::skip]
const DEVICES: [&str; 10] = [
    "iPhone", "iPad", "iOS", "Android", "Galaxy", "Samsung", "BlackBerry", "Outlook", "Yahoo Mail",
    "Mail for Windows",
];
const SENT_FROM_MAX_WORDS: usize = 6;

/// Whether a mail program has marked this element as the signature.
pub(super) fn is_signature(tag: WrittenTag<'_>) -> bool {
    let ends_with_any = |name: &str, ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
    let classes = tag.get("class").unwrap_or_default();
    classes
        .split(' ')
        .any(|class| ends_with_any(class, &CLASSES))
        || tag.get("id").is_some_and(|id| ends_with_any(&id, &IDS))
}

/// `text` up to a short signature under `--`, and without a phone's last line. It is never cut to nothing.
pub(super) fn before_signature(text: &str) -> &str {
    let mut kept = text;
    let mut rest = text;
    for from_end in 0..=LINES_MAX {
        let Some((before, line)) = rest.rsplit_once('\n') else {
            break;
        };
        rest = before.trim_end();
        if rest.is_empty() || line.chars().nth(LINE_MAX_CHARS).is_some() {
            break;
        } else if line.trim_end() == "--" {
            return rest;
        } else if from_end == 0 && is_from_phone(line.trim()) {
            kept = rest;
        }
    }
    kept
}

fn is_from_phone(line: &str) -> bool {
    SENT_FROM.iter().any(|start| line.starts_with(start))
        && DEVICES.iter().any(|device| line.contains(device))
        && line.split(' ').count() <= SENT_FROM_MAX_WORDS
}
