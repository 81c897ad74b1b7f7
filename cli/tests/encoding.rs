//! Pages that declare their own encoding.

mod support;

use support::{Folder, MAX_BODY_BYTES, Run, fumehood, utf16};

const LATIN: &[u8] = b"caf\xe9 \x80";

fn clean(head: &str, text: &[u8], options: &[&str]) -> Run {
    let args = [&["clean", "--text"], options].concat();
    fumehood(&args, [head.as_bytes(), b"<p>", text].concat())
}

#[test]
fn each_form_of_declaration_is_read() {
    let late = format!("<script>{}</script>", "x".repeat(20_000));
    for head in [
        "<meta charset=windows-1252>",
        "<!doctype html><META/CHARSET = ' Latin1 '>",
        "<meta charset=x-user-defined>",
        "<meta http-equiv=Content-Type content='text/html; charset=ISO-8859-1;x'>",
        "<meta content=\"charset CharSet = 'latin1'\" http-equiv=content-type>",
        "<meta http-equiv=content-type content=charset=koi8-r charset=latin1>",
        "<meta charset=latin1 charset=koi8-r><meta charset=koi8-r>",
        "<meta charset=klingon><meta charset=latin1>",
        "<script>'<meta charset=latin1>'</script>",
        "<?xml version='1.0' encoding = 'latin1'?>",
        "<?xml version='1.0' encoding='koi8-r'?><meta charset=latin1>",
        &format!("{late}<script>'<meta charset=koi8-r>'</script><meta charset=latin1>"),
    ] {
        assert_eq!(clean(head, LATIN, &[]).success(), "café €", "{head:.80}");
    }
}

#[test]
fn encodings_of_several_bytes_are_read() {
    for (label, text) in [
        ("shift_jis", &b"\x83\x70\x83\x93"[..]),
        ("iso-2022-jp", b"\x1b$B%Q%s\x1b(B"),
    ] {
        let head = format!("<meta charset={label}>");
        assert_eq!(clean(&head, text, &[]).success(), "パン");
    }
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let page = utf16("<?xml version='1.0'?>パン", to_bytes);
        assert_eq!(fumehood(&["clean"], page).success(), "パン");
    }
}

#[test]
fn what_only_looks_like_a_declaration_is_not_read() {
    for head in [
        "<!-- <meta charset=latin1> -->",
        "<a title='<meta charset=latin1>'>",
        "<link charset=latin1>",
        "</meta charset=latin1>",
        "<meta content='text/html; charset=latin1'>",
        "<meta http-equiv=refresh content=charset=latin1>",
        "<meta http-equiv=content-type content=\"charset='latin1\">",
        " <?xml encoding='latin1'?>",
        &format!("{}<meta charset=latin1>", " ".repeat(32 << 10)),
    ] {
        clean(head, LATIN, &[]).failure(1, "line 1: not valid UTF-8");
    }
}

#[test]
fn label_of_utf_16_means_utf_8() {
    for head in ["<meta charset=utf-16>", "<meta charset=utf-16be>"] {
        assert_eq!(clean(head, "é".as_bytes(), &[]).success(), "é");
    }
}

#[test]
fn byte_order_mark_and_option_win() {
    let marked = clean("\u{feff}<meta charset=koi8-r>", "é".as_bytes(), &[]);
    assert_eq!(marked.success(), "é");
    let named = clean("<meta charset=koi8-r>", LATIN, &["--encoding", "latin1"]);
    assert_eq!(named.success(), "café €");
}

#[test]
fn utf_8_that_declares_something_else_needs_the_option() {
    let clean = |text: &str, options| clean("<meta charset=latin1>", text.as_bytes(), options);
    let message = "declares windows-1252, but is also valid UTF-8";
    assert_eq!(clean("é", &[]).failure(1, message), "");
    assert_eq!(clean("é", &["--encoding", "utf-8"]).success(), "é");
    assert_eq!(clean("é", &["--encoding", "windows-1252"]).success(), "Ã©");
    assert_eq!(clean("ASCII", &[]).success(), "ASCII");
}

#[test]
fn unknown_label_matters_only_if_the_page_is_not_utf_8() {
    let head = "<meta charset=utf8mb4>";
    assert_eq!(clean(head, "é".as_bytes(), &[]).success(), "é");
    clean(head, LATIN, &[]).failure(1, "declares an unknown encoding");
}

#[test]
fn page_that_cannot_be_decoded_gives_no_output() {
    for (label, text, message) in [
        ("shift_jis", &b"\n\x83 "[..], "line 2: not valid Shift_JIS"),
        ("utf-8", LATIN, "line 1: not valid UTF-8"),
        ("iso-2022-kr", b"a", "browsers do not read"),
    ] {
        let head = format!("<meta charset={label}>");
        assert_eq!(clean(&head, text, &[]).failure(1, message), "");
    }
}

#[test]
fn cap_counts_the_text_as_utf_8() {
    let text = vec![0xE9; MAX_BODY_BYTES / 2];
    clean("<meta charset=latin1>", &text, &[]).failure(1, "too large");
}

#[test]
fn each_file_and_html_part_has_its_own_declaration() {
    let folder = Folder::new()
        .with("a.html", b"<meta charset=latin1>\xe9")
        .with("b.html", b"<meta charset=koi8-r>\xe9")
        .with(
            "c.eml",
            b"Content-Type: text/html\n\n<meta charset=greek>\xe9",
        );
    let args = [
        "clean",
        "--policy=mail",
        "--text",
        "a.html",
        "b.html",
        "c.eml",
    ];
    assert_eq!(folder.run(&args, "").success(), "é\n\nИ\n\nι");
}

#[test]
fn rows_and_templates_are_not_pages() {
    let row = r#"{"html":"<meta charset=latin1>é"}"#;
    assert!(
        fumehood(&["clean", "--jsonl"], row)
            .success()
            .contains("\"é\"")
    );
    let template = "<meta charset=latin1>é";
    assert_eq!(fumehood(&["template", "-"], template).success(), template);
}
