//! The costly URLs that one clean has parsed, so that a copy or a later pass pays nothing for them.

use std::cell::{Cell, RefCell};

use url::Url;

use crate::hashing::HashMap;

/// Past this, further URLs are parsed and paid for each time.
const BYTES_MAX: usize = 4 << 20;
const BYTES_PER_ENTRY: usize = 256;

#[derive(Default)]
pub(crate) struct UrlMemo {
    /// `None` for a URL that does not parse. The hash is keyed, since a stranger chose the keys.
    parsed: RefCell<HashMap<String, Option<Url>>>,
    bytes: Cell<usize>,
}

impl UrlMemo {
    #[expect(clippy::option_option, reason = "not known, or known to be invalid")]
    pub(crate) fn get(&self, key: &str) -> Option<Option<Url>> {
        self.parsed.borrow().get(key).cloned()
    }

    pub(crate) fn insert(&self, key: String, url: Option<&Url>) {
        let bytes = BYTES_PER_ENTRY + key.len() + url.map_or(0, |url| url.as_str().len());
        if bytes <= BYTES_MAX - self.bytes.get() {
            self.bytes.set(self.bytes.get() + bytes);
            self.parsed.borrow_mut().insert(key, url.cloned());
        }
    }
}
