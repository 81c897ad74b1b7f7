//! The limits on a sheet, where the gate's own do not hide them.

use fumehood_gate::limits::{CSS_DEPTH_MAX, SELECTOR_PARTS_MAX, SHEET_PARTS_MAX};

use super::selector::SELECTOR_MAX_BYTES;
use super::{Sheet, StyleWriter, UrlAnswer};

/// Whether a rule after `prelude` is read. Its image then counts as blocked.
fn is_read(prelude: &str) -> bool {
    let mut is_read = false;
    let check_url = &mut |_: &str| {
        is_read = true;
        UrlAnswer::Drop
    };
    let text = format!("{prelude}{{background:url(a)}}");
    Sheet::default().add(&text, "", "m-", &mut StyleWriter { check_url });
    is_read
}

#[test]
fn each_limit_keeps_a_rule_at_it_and_drops_one_past_it() {
    type Prelude = fn(usize) -> String;
    let [parts, sheet_parts] =
        [SELECTOR_PARTS_MAX, SHEET_PARTS_MAX].map(|max| max.try_into().unwrap());
    let limits: [(Prelude, usize); 13] = [
        (|n| "@media all{".repeat(n) + "a", CSS_DEPTH_MAX),
        (
            |n| format!("@supports {}a{}{{a", "(".repeat(n), ")".repeat(n)),
            CSS_DEPTH_MAX,
        ),
        (
            |n| format!("{}a{}", ":not(".repeat(n), ")".repeat(n)),
            CSS_DEPTH_MAX,
        ),
        (|n| format!("@media (1{}){{a", "<1".repeat(n)), 2),
        (|n| "a".repeat(n), SELECTOR_MAX_BYTES),
        (
            |n| format!("[ab={}]", "a".repeat(n - 2)),
            SELECTOR_MAX_BYTES,
        ),
        (
            |n| format!("@supports {}{{a", "a".repeat(n)),
            SELECTOR_MAX_BYTES,
        ),
        (
            |n| format!("@supports (1<{}){{a", "a".repeat(n - "( > 1)".len())),
            SELECTOR_MAX_BYTES,
        ),
        (
            |n| format!("@media a,{}a{{a", " ".repeat(n - 4)),
            SELECTOR_MAX_BYTES,
        ),
        (|n| ".a".repeat(n), parts),
        (|n| format!("[class='{}']", "a ".repeat(n - 1)), parts),
        (
            |n| {
                (0..n)
                    .flat_map(|n| [format!("[a{n}]"), "{}".into()])
                    .take(2 * n - 1)
                    .collect()
            },
            64,
        ),
        (|n| format!("{}a{{}}a,a", "a,".repeat(n - 3)), sheet_parts),
    ];
    for (prelude, limit) in limits {
        assert!(is_read(&prelude(limit)), "{}", prelude(7));
        assert!(!is_read(&prelude(limit + 1)), "{}", prelude(7));
    }
}

#[test]
fn a_rule_that_cannot_be_written_is_not_read() {
    for prelude in [
        ":visited",
        "a*",
        r":\:before",
        r":not\(",
        "@media 1<a{a",
        r"@media (\31 <a){a",
    ] {
        assert!(!is_read(prelude), "{prelude}");
    }
}
