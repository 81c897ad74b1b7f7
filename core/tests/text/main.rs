//! What can be read from a `SanitizedHtml`: plain text, excerpts and the lead image.

mod excerpt;
mod lead_image;
mod plain;

use std::sync::LazyLock;

use fumehood_core::{Policy, RelativeUrls, SanitizedHtml, Sanitizer};

fn article(raw: &str) -> SanitizedHtml {
    static SANITIZER: LazyLock<Sanitizer> = LazyLock::new(|| {
        let policy = Policy::article()
            .into_builder()
            .relative_urls(RelativeUrls::Keep);
        Sanitizer::new().with_policy(policy.build().unwrap())
    });
    SANITIZER.clean(raw).unwrap()
}
