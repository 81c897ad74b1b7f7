//! URLs that load through a proxy, signed as [Camo] signs them: `/<HMAC-SHA1 of the URL>/<the URL>`,
//! both as hexadecimal digits.
//!
//! [Camo]: https://github.com/atmos/camo#url-formats

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use url::Url;

use super::context::parse_base;
use super::{PolicyError, urls};
use crate::budget::{Meter, Stop};

const WORK_PER_SIGNATURE: usize = 1200;
const WORK_PER_BYTE: usize = 12;

#[derive(Clone, Hash)]
pub(super) struct Proxy {
    /// It ends in a slash.
    address: String,
    key: Vec<u8>,
}

impl Proxy {
    pub(super) fn new(address: &str, key: &[u8]) -> Result<Self, PolicyError> {
        let invalid = |what, value: &str, reason: &str| PolicyError::InvalidValue {
            what,
            value: value.to_owned(),
            reason: reason.to_owned(),
        };
        if key.is_empty() {
            let reason = "with an empty key, anybody can sign a URL";
            return Err(invalid("proxy's key", "", reason));
        }
        let is_path = address.starts_with('/') && !urls::is_scheme_relative(address);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%".contains(&byte);
        let normal = match parse_base(address) {
            _ if address.contains(['?', '#', '@']) => None,
            Ok(url) => Some(String::from(url)),
            Err(_) => (is_path && address.bytes().all(is_plain)).then(|| address.to_owned()),
        };
        let reason = "give an http or https URL, or a path such as /camo/, with no user name, query or fragment";
        let normal = normal.ok_or_else(|| invalid("proxy's URL", address, reason))?;
        Ok(Self {
            address: format!("{}/", normal.trim_end_matches('/')),
            key: key.to_owned(),
        })
    }

    /// Where the proxy serves `url`. `None` if it cannot fetch that.
    pub(super) fn sign(&self, mut url: Url, meter: &Meter<'_>) -> Result<Option<String>, Stop> {
        if !matches!(url.scheme(), "http" | "https") {
            return Ok(None);
        }
        // A fragment, such as the `#t=10` of a video, is for the browser.
        let fragment = url.fragment().map(|fragment| format!("#{fragment}"));
        url.set_fragment(None);
        let signature = self.mac(url.as_str().as_bytes(), meter)?.finalize();
        Ok(Some(format!(
            "{}{}/{}{}",
            self.address,
            hex::encode(signature.into_bytes()),
            hex::encode(url.as_str()),
            fragment.unwrap_or_default(),
        )))
    }

    /// The URL that [`sign`](Self::sign) made `signed` of, so that a second clean changes nothing.
    pub(super) fn original(&self, signed: &str, meter: &Meter<'_>) -> Result<Option<String>, Stop> {
        let (path, fragment) = signed.split_at(signed.find('#').unwrap_or(signed.len()));
        let parts = (path.strip_prefix(&self.address)).and_then(|rest| rest.split_once('/'));
        let Some((Ok(signature), Ok(url))) =
            parts.map(|(signature, url)| (hex::decode(signature), hex::decode(url)))
        else {
            return Ok(None);
        };
        let is_ours = self.mac(&url, meter)?.verify_slice(&signature).is_ok();
        let url = String::from_utf8(url).ok().filter(|_| is_ours);
        Ok(url.map(|url| url + fragment))
    }

    fn mac(&self, url: &[u8], meter: &Meter<'_>) -> Result<Hmac<Sha1>, Stop> {
        meter.work(WORK_PER_SIGNATURE)?;
        meter.work_per_byte(WORK_PER_BYTE, url.len())?;
        let mac = Hmac::new_from_slice(&self.key).expect("HMAC takes a key of any length");
        Ok(Mac::chain_update(mac, url))
    }
}

impl fmt::Debug for Proxy {
    /// Leaves out the key.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Proxy").field(&self.address).finish()
    }
}
