//! `--policy FILE`.

mod support;

use serde_json::json;
use support::{Folder, from_jsonl, to_jsonl, utf16};

fn run(folder: &Folder, args: &str, stdin: &str) -> support::Run {
    folder.run(&args.split(' ').collect::<Vec<_>>(), stdin)
}

#[test]
fn sample_takes_the_base_and_the_id_prefix() {
    let folder = Folder::new().with("p.toml", include_str!("../../samples/policy.toml"));
    let args = "clean --policy p.toml --base https://example.org/a/ --id-prefix x-";
    assert_eq!(
        run(
            &folder,
            args,
            "<nav>Menu</nav><p id=n class='note ad'><img src=b.png>"
        )
        .success(),
        r#"<p id="x-n" class="note"><img src="https://example.org/a/b.png"></p>"#
    );
    let row = to_jsonl([json!({"html": "<img src=b>", "base": "https://example.net/"})]);
    let rows = from_jsonl(&run(&folder, "clean --jsonl --policy p.toml", &row).success());
    assert_eq!(rows[0]["html"], r#"<img src="https://example.net/b">"#);
}

#[test]
fn audit_takes_json_however_it_was_saved() {
    let policy = utf16(
        "\u{feff}{\r\n\"remove_tags\": [\"b\"]}\r\n",
        u16::to_le_bytes,
    );
    let folder = Folder::new().with("P.JSON", policy);
    let rows = to_jsonl([json!({"html": "<b>a</b>"}), json!({"html": "<i>a</i>"})]);
    let report = &from_jsonl(
        &run(&folder, "audit --json --policy P.JSON", &rows)
            .success()
            .replace('\n', ""),
    )[0];
    assert_eq!(
        (&report["changed"], &report["unchanged"]),
        (&json!(1), &json!(1))
    );
}

#[test]
fn file_that_cannot_be_used_is_a_wrong_call() {
    let folder = Folder::new()
        .with("unsafe.toml", "\nallow_tags = ['script']")
        .with("latin.toml", b"\n# caf\xe9")
        .with("keyless.toml", "[proxy]\nurl = '/camo/'");
    for (args, message) in [
        (
            "unsafe.toml",
            "unsafe.toml: line 2: `allow_tags`: the tag `script` cannot be allowed",
        ),
        ("latin.toml", "latin.toml: line 2: save the file as UTF-8"),
        ("missing.toml", "missing.toml: cannot be read"),
        ("policy.yaml", "ends in .toml or .json"),
        (
            "keyless.toml",
            "`proxy`: expected a table with `url` and `key`",
        ),
    ] {
        let output = run(&folder, &format!("clean --policy {args}"), "a").failure(2, message);
        assert_eq!(output, "");
    }
}
