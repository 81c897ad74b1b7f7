//! What a new database starts with: three articles and three hostile rows.

use fumehood_runtime::MAX_RENDER_HTML_BYTES;

use crate::store::NewEntry;

pub(crate) fn entries() -> Vec<NewEntry> {
    let entry = |title: &str, base: &str, html: &str| NewEntry {
        title: Some(title.into()),
        base: Some(base.into()),
        html: html.into(),
    };
    vec![
        entry(
            "Why a pendulum keeps time",
            "https://workbench.example/2024/pendulum/",
            include_str!("../samples/pendulum.html"),
        ),
        entry(
            "A bug that only came on Tuesdays",
            "https://backtrace.example/posts/tuesdays",
            include_str!("../samples/tuesdays.html"),
        ),
        entry(
            "Packing for a night in the hills",
            "https://slowmiles.example/packing",
            include_str!("../samples/packing.html"),
        ),
        entry(
            "Hostile: <script>alert(1)</script>",
            "javascript:alert(1)",
            include_str!("../samples/scripts.html"),
        ),
        entry(
            "Hostile: over 2 MiB",
            "https://firehose.example/everything",
            &"a".repeat(MAX_RENDER_HTML_BYTES + 1),
        ),
        entry(
            "Hostile: 50 MB from 54 KB",
            "https://abyss.example/down",
            // The parser copies the open tag into every paragraph.
            &format!("<p><b title={}>{}", "t".repeat(50_000), "<p>x".repeat(1000)),
        ),
    ]
}

/// A newsletter, a thread of three, and a hostile mail.
pub(crate) const MAILS: [&[u8]; 5] = [
    include_bytes!("../samples/mail/seeds.eml"),
    include_bytes!("../samples/mail/roof-1.eml"),
    include_bytes!("../samples/mail/roof-2.eml"),
    include_bytes!("../samples/mail/roof-3.eml"),
    include_bytes!("../samples/mail/prize.eml"),
];
