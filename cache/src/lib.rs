//! What a renderer remembers: recent results, and which inputs were slow.
//!
//! Nothing here knows about HTML, clocks, threads or async. Every operation is O(1) amortised.
//!
//! | Module | Holds |
//! |---|---|
//! | `key` | [`Key`], the SHA-256 of the inputs |
//! | `lru` | [`Lru`], bounded in entries and in bytes |
//! | `slow_set` | [`SlowSet`], a bounded set whose oldest key leaves first |
//!
//! ```
//! use fumehood_cache::{Key, Lru};
//!
//! let mut cache = Lru::new(256, 8 << 20);
//! let key = Key::of(["<p>Hello"]);
//! let page = "<p>Hello</p>";
//! cache.insert(key, page, page.len());
//!
//! assert_eq!(cache.get(&key), Some(&page));
//! assert_eq!((cache.len(), cache.bytes()), (1, 12));
//! ```

#![forbid(unsafe_code)]

mod key;
mod lru;
mod slow_set;

pub use key::Key;
pub use lru::Lru;
pub use slow_set::SlowSet;
