//! `fumehood template`, which starts the command itself as its worker.

mod support;

use serde_json::json;
use support::{Folder, from_jsonl, fumehood, utf16};

#[test]
fn renders_a_template_with_its_context_and_includes() {
    let folder = Folder::new()
        .with("page.j2", "<p>{{ name }}</p>{% include 'foot' %}")
        .with("a=b.j2", "<i>{{ price }}</i>\n")
        .with("data.json", r#"{"name": "Tom & Zoë", "price": 2.5}"#);
    let args = [
        "template",
        "page.j2",
        "--context",
        "data.json",
        "--include",
        "foot=a=b.j2",
    ];
    assert_eq!(
        folder.run(&args, "").success(),
        "<p>Tom & Zoë</p><i>2.5</i>\n"
    );
}

#[test]
fn escapes_as_asked() {
    for (escape, expected) in [
        ("none", "a&b"),
        ("HTML", "a&amp;b"),
        ("json", "\"a&b\""),
        ("url", "a%26b"),
        ("csv", "\"a&b\""),
    ] {
        let run = fumehood(&["template", "-", "--escape", escape], "{{ 'a&b' }}");
        assert_eq!(run.success(), expected);
    }
}

#[test]
fn escapes_by_the_templates_name_unless_told_otherwise() {
    for (name, expected) in [
        ("a.html", "=a&amp;b"),
        ("a.html.j2", "=a&amp;b"),
        ("A.HTM.Jinja2", "=a&amp;b"),
        ("a.j2.html", "=a&amp;b"),
        ("a.xml.jinja", "=a&amp;b"),
        ("a.html.tmpl", "=a&amp;b"),
        ("a.rss.tpl", "=a&amp;b"),
        ("a.mjml.njk", "=a&amp;b"),
        ("a.atom", "=a&amp;b"),
        ("a.json", "\"=a&b\""),
        ("a.CSV.j2", "\"'=a&b\""),
        ("a.html.txt", "=a&b"),
        ("html.j2", "=a&b"),
        ("html", "=a&b"),
    ] {
        let folder = Folder::new()
            .with(name, "{% include 'i' %}")
            .with("i.txt", "{{ '=a&b' }}");
        let args = ["template", name, "--include", "i=i.txt", "--escape", "none"];
        assert_eq!(folder.run(&args[..4], "").success(), expected, "{name}");
        assert_eq!(folder.run(&args, "").success(), "=a&b");
    }
}

#[test]
fn missing_values_can_be_lenient_or_strict() {
    let run = |missing, source| fumehood(&["template", "-", "--missing", missing], source);
    assert_eq!(run("lenient", "[{{ a }}]").stdout, "[]");
    run("lenient", "{{ a.b }}").failure(1, "`a` is undefined");
    assert_eq!(run("error", "{% if a %}{% endif %}").success(), "");
    run("strict", "{% if a %}{% endif %}").failure(1, "`a` is undefined");
}

#[test]
fn files_are_read_as_people_save_them() {
    let (template, context) = ("é {{ v }}\r\n", "\r\n{\r\n\"v\": \"ü\"\r\n}\r\n\r\n");
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    for save in savers {
        let folder = Folder::new()
            .with("t", save(template))
            .with("c", save(context));
        assert_eq!(
            folder
                .run(&["template", "t", "--context", "c"], "")
                .success(),
            "é ü\r\n"
        );
    }
    fumehood(&["template", "-"], b"\n\xe9").failure(1, "line 2: not valid UTF-8");
    assert_eq!(
        fumehood(&["template", "-", "--encoding", "latin1"], b"\xe9").success(),
        "é"
    );
}

#[test]
fn warnings_name_their_file_and_line_and_are_no_failure() {
    let folder = Folder::new()
        .with("t", "{{ a }}{% include 'i' %}")
        .with("part", "\n{{ b.c }}");
    for (missing, expected) in [("empty", "\n"), ("null", "null\nnull")] {
        let run = folder.run(
            &["template", "t", "--include", "i=part", "--missing", missing],
            "",
        );
        assert_eq!((run.status, run.stdout.as_str()), (0, expected));
        assert_eq!(
            run.stderr,
            "fumehood: t: line 1: warning: `a` is missing\n\
             fumehood: part: line 2: warning: `b` is missing\n"
        );
    }
}

#[test]
fn errors_name_their_file_and_line_and_leave_no_output() {
    for (part, message) in [
        (
            "\n{{ nmae }}",
            "part: line 2: a value is missing: `nmae` is undefined",
        ),
        (
            "\n\n{% if %}",
            "part: line 3: syntax error: unexpected end of block",
        ),
        (
            "{% include 'i' %}",
            "part: line 1: the recursion limit of 256 was passed",
        ),
        (
            "{% set n = namespace() %}{% set n.n = n %}{{ n }}",
            "t: the template nests too deeply",
        ),
    ] {
        let folder = Folder::new()
            .with("t", "before {% include 'i' %}")
            .with("part", part);
        let run = folder.run(&["template", "t", "--include", "i=part"], "");
        assert_eq!(run.failure(1, message), "");
    }
}

#[test]
fn a_template_cannot_drive_the_terminal_through_a_message() {
    let run = fumehood(
        &["template", "-", "--missing", "null"],
        "{{ a['\u{1b}[2J'] }}{{ '%\u{1b}'|format(1) }}",
    );
    assert!(
        run.stderr.contains("\\u{1b}") && !run.stderr.contains('\u{1b}'),
        "{run:?}"
    );
}

#[test]
fn the_output_limit_can_be_raised() {
    let template = "{{ 'x' * 1048577 }}";
    fumehood(&["template", "-"], template).failure(1, "the output is over 1048576 bytes");
    let run = fumehood(&["template", "-", "--max-output", "1048577"], template);
    assert_eq!(run.success().len(), 1_048_577);
}

#[test]
fn a_bad_context_is_blamed() {
    for (context, message) in [
        ("{\n\"a\": }", "c: not JSON: expected value at line 2"),
        ("", "c: not JSON"),
        ("[1]", "c: the context must be a JSON object"),
    ] {
        let folder = Folder::new().with("c", context);
        folder
            .run(&["template", "-", "--context", "c"], "text")
            .failure(1, message);
    }
}

#[test]
fn wrong_calls_and_unreadable_files_exit_with_2() {
    let folder = Folder::new().with("t", "text");
    for (args, message) in [
        ("absent", "absent: cannot be read"),
        ("t --context absent", "absent: cannot be read"),
        ("t --include a=absent", "absent: cannot be read"),
        ("t --include t", "expected NAME=FILE"),
        ("t --include a=t --include a=t", "names a twice"),
        ("t --max-output 33554433", "33554432"),
        ("- --context -", "only one file"),
        ("t --context t --contexts t", "cannot be used with"),
        ("t --validate --context t", "cannot be used with"),
    ] {
        let args: Vec<_> = ["template"].into_iter().chain(args.split(' ')).collect();
        assert_eq!(folder.run(&args, "").failure(2, message), "");
    }
}

#[test]
fn null_prints_as_asked() {
    let run = fumehood(&["template", "-", "--null", "-"], "{{ none }}");
    assert_eq!(run.success(), "-");
}

#[test]
fn a_context_keeps_its_order_and_its_large_integers() {
    let context = r#"{"m": {"b": 123456789012345678901234567890, "a": 0}}"#;
    let folder = Folder::new().with("c", context);
    let run = folder.run(&["template", "-", "--context", "c"], "{{ m }}");
    assert_eq!(
        run.success(),
        "{'b': 123456789012345678901234567890, 'a': 0}"
    );
}

#[test]
fn warnings_past_the_limit_are_counted() {
    let run = fumehood(
        &["template", "-", "--missing", "empty"],
        "{{ x }}\n".repeat(1030),
    );
    assert_eq!((run.status, run.stderr.lines().count()), (0, 1025));
    assert!(
        run.stderr
            .ends_with("values are missing at 6 more places\n")
    );
}

#[test]
fn an_author_is_spared_the_technical_cause() {
    let run = fumehood(&["template", "-"], "{{ 'x' * 99999999 }}");
    assert!(run.stderr.contains("too much work") && !run.stderr.contains("fuel"));
}

#[test]
fn it_renders_without_seccomp_if_asked() {
    assert_eq!(
        fumehood(&["template", "-", "--no-seccomp"], "{{ 1 }}").success(),
        "1"
    );
}

#[test]
fn validating_needs_no_context_and_looks_into_every_branch_and_include() {
    let folder = Folder::new().with("part", "\n{% if %}");
    let validate = |source, more: &[&str]| {
        folder.run(&[&["template", "-", "--validate"], more].concat(), source)
    };
    assert_eq!(validate("Hello, {{ name }}", &[]).success(), "");
    validate("{% if false %}\n{{ 1|uper }}{% endif %}", &[]).failure(1, "line 2: ");
    validate("Hello", &["--include", "unused=part"]).failure(1, "part: line 2: syntax error");
    assert_eq!(
        from_jsonl(&validate("Hello", &["--json"]).success()),
        [json!({"output": null, "warnings": [], "error": null})]
    );
}

#[test]
fn json_gives_the_output_with_its_warnings_or_else_the_error() {
    let folder = Folder::new()
        .with("missing", "Hi\n{{ name }}")
        .with("broken", "\n{% if %}");
    let run = |file| folder.run(&["template", file, "--json", "--missing", "empty"], "");
    let warning = json!({"message": "`name` is missing", "file": "missing", "line": 2});
    assert_eq!(
        from_jsonl(&run("missing").stdout),
        [json!({"output": "Hi\n", "warnings": [warning], "error": null})]
    );
    let message = "syntax error: unexpected end of block";
    let error = json!({"kind": "syntax", "message": message, "file": "broken", "line": 2});
    assert_eq!(
        from_jsonl(&run("broken").failure(1, message)),
        [json!({"output": null, "warnings": [], "error": error})]
    );
    let answer = from_jsonl(&run("absent").failure(2, "absent: cannot be read"));
    assert_eq!(answer[0]["error"]["kind"], "cannot_run");
}

#[test]
fn rows_of_contexts_keep_their_order_and_a_failure_names_its_row() {
    let mut rows: Vec<_> = (0..40).map(|n| json!({"n": n}).to_string()).collect();
    rows[1] = "{}".into();
    let folder = Folder::new()
        .with("t", "{{ n }}")
        .with("rows", format!("\u{feff}{}", rows.join("\r\n\r\n")));
    let run = folder.run(&["template", "t", "--contexts", "rows"], "");
    let answers = from_jsonl(&run.failure(1, "rows: line 3: t: line 1: a value is missing"));
    let outputs: Vec<_> = answers.iter().map(|it| it["output"].clone()).collect();
    let expected = (0..40).map(|n| json!((n != 1).then(|| n.to_string())));
    assert_eq!(outputs, expected.collect::<Vec<_>>());

    fumehood(&["template", "-", "--contexts", "-"], "").failure(2, "only one file");
}
