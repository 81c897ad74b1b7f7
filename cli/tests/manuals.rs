//! `fumehood completions` and `fumehood man`.

mod support;

use std::fs;

use support::{Folder, fumehood};

#[test]
fn every_shell_completes_the_subcommands_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = fumehood(&["completions", shell], "").success();
        assert!(script.contains("id-prefix") && script.contains("contexts"));
    }
}

#[test]
fn each_subcommand_has_a_man_page() {
    let folder = Folder::new().with("a-file", "");
    assert_eq!(folder.run(&["man", "share/man1"], "").success(), "");
    for (page, words) in [
        ("fumehood.1", "Exit status"),
        ("fumehood-clean.1", "raw_message"),
        ("fumehood-audit.1", "costliest"),
        ("fumehood-template.1", "validate"),
    ] {
        let text = fs::read_to_string(folder.path().join("share/man1").join(page)).unwrap();
        assert!(text.contains(words), "{page}");
    }
    (folder.run(&["man", "a-file"], "")).failure(2, "a-file: cannot be written");
}
