//! `fumehood clean` on HTML.

mod support;

use support::{Folder, MAX_BODY_BYTES, fumehood, too_slow_body, utf16};

const ARTICLE: &str = include_str!("../../samples/article.html");

#[test]
fn both_engines_write_exactly_ammonias_bytes() {
    let expected = ammonia::clean(ARTICLE);
    let folder = Folder::new().with("article.html", ARTICLE);
    for args in [
        &["clean"][..],
        &["clean", "-"],
        &["clean", "article.html"],
        &["clean", "--engine", "reference", "article.html"],
    ] {
        assert_eq!(folder.run(args, ARTICLE).success(), expected, "{args:?}");
    }
}

#[test]
fn files_come_out_in_order_each_under_its_name() {
    let names = (0..40).map(|n| n.to_string()).collect::<Vec<_>>();
    let folder = names.iter().fold(Folder::new(), |folder, name| {
        folder.with(name, format!("<b>{name}"))
    });
    let mut args = vec!["clean", "--jobs", "4"];
    args.extend(names.iter().map(String::as_str));
    let expected = names
        .iter()
        .map(|name| format!("<!-- {name} -->\n<b>{name}</b>\n"));
    assert_eq!(
        folder.run(&args, "").success(),
        expected.collect::<String>()
    );
}

#[cfg(unix)]
#[test]
fn neither_a_name_nor_a_body_can_forge_the_line_between_files() {
    let name = "a--><script>\n";
    let body = "\n<!-- c -->\n<p title='\n<!-- c -->\n'><style>p{font-family:'<!-- c -->'}</style>";
    let folder = Folder::new().with(name, body).with("b", "");
    for policy in ["default", "article", "broad", "mail"] {
        let output = (folder.run(&["clean", "--policy", policy, name, "b"], "")).success();
        let comments: Vec<_> = output.lines().filter(|it| it.contains("<!--")).collect();
        assert_eq!(comments, [r"<!-- a--&gt;<script&gt;\n -->", "<!-- b -->"]);
    }
}

#[test]
fn text_keeps_blocks_and_files_apart() {
    let folder = Folder::new()
        .with("a", "<h1>One</h1><p>1 &lt; 2<script>x()</script>")
        .with("empty", "<p>")
        .with("b", "<b>Two");
    let text = |files: &[&str]| {
        folder
            .run(&[&["clean", "--text"], files].concat(), "")
            .success()
    };
    assert_eq!(text(&["b"]), "Two");
    assert_eq!(text(&["empty", "a", "empty", "b"]), "One\n\n1 < 2\n\nTwo");
}

#[test]
fn a_jsonl_file_is_not_taken_for_html() {
    for name in ["rows.jsonl", "ROWS.JSONL", "rows.ndjson"] {
        let folder = Folder::new().with(name, r#"{"html":"<b>x"}"#);
        let message = format!("{name}: pass --jsonl");
        assert_eq!(folder.run(&["clean", name], "").failure(2, &message), "");
    }
}

#[test]
fn a_body_that_runs_out_of_budget_writes_nothing() {
    let run = fumehood(&["clean"], too_slow_body());
    assert_eq!(
        run.failure(1, "standard input: cleaning the body passed the limit"),
        ""
    );
}

#[test]
fn empty_input_gives_empty_output() {
    assert_eq!(fumehood(&["clean"], "").success(), "");
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    // Long enough that characters straddle the decoder's buffers.
    let html = "<p>café 🍞\nau lait</p>\n".repeat(10_000);
    let marked = format!("\u{feff}{html}");
    for saved in [
        marked.clone().into_bytes(),
        html.replace('\n', "\r\n").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ] {
        assert!(fumehood(&["clean"], saved).success() == html);
    }
}

#[test]
fn encoding_names_any_other_and_a_byte_order_mark_wins() {
    let clean = |label, bytes: &[u8]| fumehood(&["clean", "--encoding", label], bytes).success();
    assert_eq!(clean("Latin1", b"caf\xe9 \x80"), "café €");
    assert_eq!(clean("shift-jis", b"\x83\x70\x83\x93"), "パン");
    assert_eq!(clean("utf-16le", b"<\0b\0>\0"), "<b></b>");
    assert_eq!(clean("latin1", "\u{feff}café".as_bytes()), "café");
}

#[test]
fn undecodable_bytes_name_the_file_the_line_and_the_fix() {
    let mut lone_surrogate = utf16("\u{feff}one\ntwo\n", u16::to_le_bytes);
    lone_surrogate.extend([0x00, 0xD8, b'x', 0x00]);
    for (bytes, message) in [
        (&b"one\ncaf\xe9 au lait"[..], "line 2: not valid UTF-8"),
        (b"cut short \xf0\x9f", "line 1: not valid UTF-8"),
        (&lone_surrogate, "line 3: not valid UTF-16LE"),
        (b"<\0p\0>\0", "every other character is NUL"),
        (b"\0<\0p\0>", "every other character is NUL"),
    ] {
        let run = Folder::new()
            .with("a.html", bytes)
            .run(&["clean", "a.html"], "");
        assert!(run.stderr.contains("--encoding"), "{}", run.stderr);
        assert_eq!(run.failure(1, &format!("a.html: {message}")), "");
    }
}

#[test]
fn a_body_over_the_cap_is_refused_and_the_rest_go_through() {
    let at_cap = "a".repeat(MAX_BODY_BYTES);
    let folder = Folder::new()
        .with("over", "é".repeat(MAX_BODY_BYTES))
        .with("at", &at_cap);
    let run = folder.run(&["clean", "over", "at"], "");
    let output = run.failure(1, "over: too large: longer than the limit of 2097152 bytes");
    assert!(output == format!("<!-- at -->\n{at_cap}\n"));
}

#[test]
fn an_unreadable_file_is_status_2_and_the_rest_go_through() {
    let folder = Folder::new().with("good", "<i>yes</i>").with("bad", [0xFF]);
    for unreadable in ["missing", "."] {
        let run = folder.run(&["clean", unreadable, "bad", "good"], "");
        let message = format!("{unreadable}: cannot be read");
        assert_eq!(run.failure(2, &message), "<!-- good -->\n<i>yes</i>\n");
    }
}

#[test]
fn a_file_name_cannot_drive_the_terminal() {
    fumehood(&["clean", "\x1b[2Jgone\n"], "").failure(2, r"\u{1b}[2Jgone\n: cannot be read");
}

#[test]
fn the_default_policy_takes_a_base_and_an_id_prefix() {
    let clean = |option, value| fumehood(&["clean", option, value], "<a href=#a>").success();
    assert!(clean("--base", "https://a.example").contains("\"https://a.example/#a\""));
    assert!(clean("--id-prefix", "x-").contains("\"#x-a\""));
}

#[test]
fn the_broad_policy_keeps_an_editors_classes_and_styles() {
    let html = "<a href=/a id=b class=note style=color:red onclick=x()>";
    assert_eq!(
        fumehood(&["clean", "--policy", "broad"], html).success(),
        r#"<a href="/a" id="user-content-b" class="note" style="color:red" rel="noopener noreferrer"></a>"#
    );
}

#[test]
fn wrong_calls_are_status_2_and_clean_nothing() {
    for (args, message) in [
        ("--base ftp://example.org/", "--base"),
        ("--policy article --base javascript:alert(1)", "--base"),
        ("--policy article --base /relative", "--base"),
        ("--policy article --id-prefix a/b", "--id-prefix"),
        ("--policy lax", "--policy"),
        ("--jobs 0", "--jobs"),
        ("--encoding klingon", "--encoding"),
        ("--encoding iso-2022-kr", "--encoding"),
    ] {
        let args = ["clean"]
            .into_iter()
            .chain(args.split(' '))
            .collect::<Vec<_>>();
        assert_eq!(fumehood(&args, "<p>x").failure(2, message), "", "{args:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_status_2() {
    let folder = Folder::new().with("a.html", "<p>x");
    let full = std::fs::File::create("/dev/full").unwrap();
    let mut command = folder.command(&["clean", "a.html"]);
    let output = command.stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}
