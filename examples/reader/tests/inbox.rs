//! The inbox over HTTP on loopback.

mod support;

use std::fs;

use support::{Reader, UNAVAILABLE_NOTE, assert_contains, command};
use tempfile::TempDir;

#[test]
fn the_list_has_snippets_without_padding_or_quotes() {
    let page = Reader::start(&[], []).get("/inbox").body;
    assert_contains(
        &page,
        "Sow these three before the frost ends. The spring list",
    );
    assert_contains(&page, "The allotment committee</small>");
    assert!(!page.contains("the long ladder"));
}

#[test]
fn remote_images_wait_for_the_button() {
    let reader = Reader::start(&[], []);
    // The second answer comes from the renderer's cache.
    for _ in 0..2 {
        let page = reader.get("/inbox/0");
        assert_contains(&page.body, "Remote images blocked: 3");
        assert_contains(&page.body, r#"src="/inbox/0/attachments/1""#);
        assert_contains(&page.headers, "img-src 'self' data:;");
        assert!(!page.body.contains("beds.jpg"));
    }
    let page = reader.get("/inbox/0?images=load");
    assert_contains(&page.body, r#"src="https://seeds.example/beds.jpg""#);
    assert_contains(&page.headers, "img-src 'self' data: https:");
    assert!(!page.body.contains("Load images") && !page.body.contains("/opened"));
}

#[test]
fn what_does_not_exist_is_not_found() {
    let reader = Reader::start(&[], []);
    for path in [
        "/inbox/5",
        "/inbox/x",
        "/inbox?page=2",
        "/inbox/1/attachments/3",
    ] {
        assert_eq!(reader.get(path).status, 404, "{path}");
    }
}

#[test]
fn a_thread_has_its_mails_in_order_and_each_has_its_own_images() {
    let reader = Reader::start(&[], []);
    let page = reader.get("/inbox/3").body;
    let marks = [
        "/inbox/1/attachments/1",
        "materials.csv",
        "blocked: 1",
        "id=\"mail-3\"",
    ];
    assert!(marks.map(|mark| page.find(mark).unwrap()).is_sorted());
    assert_eq!(page.matches("<summary>Quoted text").count(), 2);
    assert!(!reader.get("/inbox/3?images=load").body.contains("felt.jpg"));
    assert_contains(&reader.get("/inbox/2?images=load").body, "felt.jpg");

    let file = reader.get("/inbox/1/attachments/2");
    assert_contains(&file.body, "roofing felt,2");
    assert_contains(&file.headers, "content-type: application/octet-stream");
    assert_contains(&reader.get("/inbox/1/attachments/1").headers, "image/png");
}

#[test]
fn a_busy_reader_says_so() {
    let page = Reader::start(&["--permits", "0"], []).get("/inbox/0");
    assert_eq!(
        (page.status, page.note().unwrap().contains(UNAVAILABLE_NOTE)),
        (503, true)
    );
}

#[test]
fn mails_are_imported_once_and_join_their_threads_in_any_order() {
    let mail = |n: u32| {
        let (parent, date) = (n - 1, "Mon, 2 Mar 2026");
        format!(
            "Subject: <b>\nMessage-ID: <{n}@a>\nIn-Reply-To: <{parent}@a>\nDate: {date} 10:{n}:00 +0000\n\nText {n}\n"
        )
    };
    let mails = (11..=22).rev().filter(|n| *n != 15).map(mail);
    let mbox: Vec<_> = [String::new(), "Junk\n".into()]
        .into_iter()
        .chain(mails)
        .collect();
    let mbox = format!(
        "\u{feff}\n{}",
        mbox.join("\nFrom a Mon Mar 2 10:00:00 2026\n")
    );
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("all.MBOX"), mbox.replace('\n', "\r\n")).unwrap();
    fs::write(folder.path().join("one.eml"), mail(15)).unwrap();
    let files = ["--import", "all.MBOX", "one.eml", "all.MBOX"];
    let reader = Reader::start_in(folder, &files, []);

    let list = reader.get("/inbox").body;
    assert_contains(&list, "1–5 of 5");
    assert_contains(&list, "(12)");
    assert_contains(reader.get("/inbox/5").note().unwrap(), "not a mail message");
    let page = reader.get("/inbox/17").body;
    assert!(
        (11..=20)
            .map(|n| page.find(&format!("Text {n}<br>")).unwrap())
            .is_sorted()
    );
    assert_contains(&page, "Later mails");
    assert_contains(&page, "<title>&#60;b&#62;");
}

#[test]
fn a_mailbox_may_have_any_name_either_line_end_and_unescaped_lines() {
    let mail = "Subject: a\n\nFrom now on, pay at 9:00.\n\nFrom here\n";
    let escaped = mail.replace("From here", ">From here");
    let mbox = format!("From - Mon Mar  2 09:14:00 2026\n{escaped}\nFrom \nSubject: b\n\nb\n");
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("Inbox"), mbox.replace('\n', "\r\n")).unwrap();
    fs::write(folder.path().join("a.eml"), mail).unwrap();
    let reader = Reader::start_in(folder, &["--import", "Inbox", "a.eml"], []);
    assert_contains(&reader.get("/inbox").body, "1–5 of 5");
    assert_contains(
        &reader.get("/inbox/5").body,
        "From now on, pay at 9:00.<br>",
    );
}

#[test]
fn a_file_that_is_not_what_its_name_says_is_an_error() {
    for (name, text, cause) in [
        ("a.eml", "<p>Markup", "not a mail message"),
        ("letter", "From: a@a.example\n\nHi", "FILE.eml"),
        ("a.mbox", "From: a@a.example\n\nHi", "not an mbox file"),
    ] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        let output = command(&folder, "").arg(name).output().unwrap();
        assert!(!output.status.success());
        assert_contains(&String::from_utf8_lossy(&output.stderr), cause);
    }
}

#[test]
fn a_search_lists_the_threads_with_a_mail_that_has_the_words() {
    let reader = Reader::start(&[], []);
    assert_eq!(reader.search_mail("FROST sow"), [0]);
    assert_eq!(reader.search_mail("seeds.example"), [0]);
    assert_eq!(reader.search_mail("ladder").len(), 1);
    for search in ["frost ladder", "cellpadding", "*"] {
        assert_eq!(reader.search_mail(search), [0; 0], "{search}");
    }
    let page = reader.get("/inbox/0?q=ladder").body;
    assert_contains(&page, "1–1 of 1");
    assert_contains(&page, "Remote images blocked");
}
