//! What can be read from a `SanitizedHtml`: plain text, excerpts and the lead image.

mod excerpt;
mod lead_image;
mod plain;

use std::sync::LazyLock;

use fumehood_core::{Policy, SanitizedHtml, Sanitizer};

fn article(raw: &str) -> SanitizedHtml {
    static SANITIZER: LazyLock<Sanitizer> =
        LazyLock::new(|| Sanitizer::new().with_policy(Policy::article()));
    SANITIZER.clean(raw).unwrap()
}
