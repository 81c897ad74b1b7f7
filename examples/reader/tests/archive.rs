//! The reader with more entries than one page holds.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{Reader, assert_contains};
use tempfile::TempDir;

fn rows(count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(|n| json!({"title": format!("Row {n}"), "html": "Words"}))
}

#[test]
fn following_the_pages_lists_every_entry_once() {
    let reader = Reader::start(&[], rows(1000));
    let (mut page, mut ids) = (reader.get("/entries"), Vec::new());
    assert_contains(&page.body, "1–30 of 1,006");
    loop {
        ids.extend(page.listed_ids());
        let Some((before, _)) = page.body.split_once(r#"" rel="next""#) else {
            break;
        };
        page = reader.get(&format!("/entries{}", before.rsplit('"').next().unwrap()));
    }
    assert_contains(&page.body, "991–1,006 of 1,006");
    assert_eq!(ids, (1..=1006).collect::<Vec<_>>());
    assert_eq!(reader.entry(60).listed_ids(), (31..=60).collect::<Vec<_>>());
}

#[test]
fn a_digest_says_what_it_covers_and_reaches_every_entry() {
    let reader = Reader::start(&[], rows(600));
    let first = reader.get("/digest");
    assert_contains(&first.body, "It covers entries 1–500 of 606.");
    assert_contains(first.article().unwrap(), "500 things to read, of 606");
    let second = reader.get("/digest?page=2");
    assert_contains(&second.body, "It covers entries 501–606 of 606.");
    assert_contains(second.article().unwrap(), "Row 599");
}

#[test]
fn a_digest_prints_nothing_for_a_missing_value() {
    let reader = Reader::start(&[], [json!({"html": "Words"})]);
    let page = reader.digest("[{{ entries[6].site }}{{ entries[6].original }}]");
    assert_eq!(page.article(), Some("[]"));
}

#[test]
fn a_digests_template_is_kept_until_its_user_replaces_it() {
    let reader = Reader::start(&[], []);
    let digest = |reader: &Reader| reader.get("/digest").article().unwrap().to_owned();
    let bad_page = reader.post_digest("same-origin", "template=Mine&page=x");
    assert_eq!(bad_page.status, 404);
    assert_eq!(reader.post_digest("cross-site", "template=Not").status, 403);
    reader.get("/digest?template=Not");
    assert_eq!(reader.digest("Not {% if %}").status, 422);

    let reader = reader.restart();
    assert_eq!(digest(&reader), "Mine");
    reader.digest(" \r\n");
    assert_contains(&digest(&reader), "6 things to read");
}

#[test]
fn an_entry_with_no_title_is_listed_by_an_excerpt() {
    let long = format!(
        "<style>p {{}}</style><h1>Rye &lt;b></h1><p>{}",
        "flour ".repeat(50)
    );
    let rows = [long.as_str(), "Short", "<img src=a>", ""].map(|html| json!({"html": html}));
    let reader = Reader::start(&[], rows);
    let list = reader.get("/entries").body;
    for title in [
        ">Rye &#60;b&#62; flour ",
        " flour… <",
        ">Short <",
        ">Entry 9 <",
    ] {
        assert_contains(&list, title);
    }
    assert_contains(&reader.entry(8).body, "<title>Short · ");
    assert_eq!(
        reader.digest("{{ entries[7].title }}").article(),
        Some("Short")
    );
}

#[test]
fn importing_again_adds_only_what_is_new() {
    let folder = TempDir::new().unwrap();
    let first = Reader::start(&[], rows(3));
    fs::copy(first.database(), folder.path().join("reader.sqlite")).unwrap();

    let same_title = json!({"title": "Row 0", "html": "Other words"});
    let reader = Reader::start_in(folder, &[], rows(4).chain(rows(4)).chain([same_title]));
    assert_contains(&reader.get("/entries").body, "1–11 of 11");
    assert_eq!(reader.entry(11).article(), Some("Other words"));
}

#[test]
fn what_is_not_found_has_a_way_back() {
    let reader = Reader::start(&[], []);
    for path in [
        "/entries/7",
        "/entries/seven",
        "/entries/99999999999999999999",
        "/entries?page=0",
        "/entries?page=2",
        "/entries?page=x",
        "/entries/1?page=2",
        "/digest?page=18446744073709551615",
        "/digest?page=-1",
        "/digest?page=x",
        "/nowhere",
    ] {
        let page = reader.get(path);
        assert_eq!(page.status, 404, "{path}");
        assert_contains(&page.body, r#"<a href="/entries">Back to the entries</a>"#);
    }
}
