//! The inbox over HTTP on loopback.

mod support;

use support::{Reader, assert_contains};

#[test]
fn the_list_has_snippets_without_padding_or_quotes() {
    let page = Reader::start(&[], []).get("/inbox").body;
    assert_contains(
        &page,
        "Sow these three before the frost ends. The spring list",
    );
    assert_contains(&page, "so you need not borrow one.</small>");
    assert!(!page.contains("nightly build has been red"));
}

#[test]
fn remote_images_wait_for_the_button() {
    let reader = Reader::start(&[], []);
    // The second answer comes from the renderer's cache.
    for _ in 0..2 {
        let page = reader.get("/inbox/0");
        assert_contains(&page.body, "Remote images blocked: 3");
        assert_contains(&page.body, r#"src="/inbox/0/attachments/0""#);
        assert_contains(&page.headers, "img-src 'self' data:;");
        assert!(!page.body.contains("beds.jpg"));
    }
    let page = reader.get("/inbox/0?images=load");
    assert_contains(&page.body, r#"src="https://seeds.example/beds.jpg""#);
    assert_contains(&page.headers, "img-src 'self' data: https:");
    assert!(!page.body.contains("Load images"));
}

#[test]
fn what_does_not_exist_is_not_found() {
    let reader = Reader::start(&[], []);
    for path in ["/inbox/4", "/inbox/x", "/inbox/1/attachments/0"] {
        assert_eq!(reader.get(path).status, 404, "{path}");
    }
}
