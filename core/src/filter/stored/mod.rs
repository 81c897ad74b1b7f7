//! Recognises a body that cleaning would leave byte for byte as it is, as most stored bodies are.
//!
//! The gate reads it, with lists that hold only what the policy never changes. Only its URLs need a
//! word from here, since ammonia also drops one that does not parse.

#[cfg(test)]
mod tests;

use fumehood_gate::{Verified, unescape};

use crate::budget::{Meter, Stop};
use crate::policy::{AttributeFilter, urls};

/// Whatever is spent here is spent twice on a body that changes after all, so only a few short URLs
/// may need a parser.
const PARSED_URLS_MAX: usize = 32;
const PARSED_URL_BYTES_MAX: usize = 512;

/// `input`, if it is sure to be its own output.
pub(crate) fn verify_unchanged(
    input: &str,
    settings: &AttributeFilter<'_>,
    meter: &Meter<'_>,
) -> Result<Option<Verified>, Stop> {
    let (schemes, mut parsed_urls, mut status) = (&settings.rules.schemes, 0, Ok(()));
    let mut stays = |escaped: &str| {
        let url =
            Some(unescape(escaped)).filter(|url| urls::before_own_directive(url).is_none())?;
        schemes.admit_plainly(&url).or_else(|| {
            parsed_urls += 1;
            (parsed_urls <= PARSED_URLS_MAX && url.len() <= PARSED_URL_BYTES_MAX).then_some(())?;
            schemes
                .admit(&url, meter)
                .map_err(|stop| status = Err(stop))
                .ok()
        })
    };
    // An escape can only come after the part that settles a plain web address.
    let keeps_url =
        |escaped: &str| schemes.admit_web_address(escaped) || stays(escaped) == Some(true);
    let verified = settings
        .policy
        .gate_for_stored()
        .verify(input, settings.terms(), keeps_url)
        .ok();
    status?;
    if verified.is_some() {
        meter.work_on_bytes(input.len())?;
        meter.check_output(input.len())?;
    }
    Ok(verified)
}
