//! No import runs against the order of the layers.

use std::fs;
use std::path::Path;

/// A module imports only from the rows above its own, and never from the crate's root.
const LAYERS: &[&[&str]] = &[
    &["hashing"],
    &["budget", "large_vec"],
    &["html"],
    &["css"],
    &["policy"],
    &["filter"],
    &["text"],
    &["article", "mail", "reference", "svg"],
    &["unchecked"],
];

/// What follows each `crate::` in the code under `path`, tests and comments aside.
fn imports(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries
            .flat_map(|entry| imports(&entry.unwrap().path()))
            .collect();
    }
    if path.ends_with("tests.rs") {
        return Vec::new();
    }
    let source = fs::read_to_string(path).unwrap();
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    (lines.flat_map(|line| line.split("crate::").skip(1)))
        .map(|rest| {
            rest.split(|next: char| !next.is_alphanumeric() && next != '_')
                .next()
                .unwrap()
        })
        .map(|module| (path.display().to_string(), module.to_owned()))
        .collect()
}

#[test]
fn each_layer_imports_only_from_those_above_it() {
    let (source, mut seen) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), 0);
    for (row, modules) in LAYERS.iter().enumerate() {
        for module in modules.iter().filter(|module| source.join(module).exists()) {
            for (file, imported) in imports(&source.join(module)) {
                let is_above = LAYERS[..row].concat().contains(&&*imported);
                assert!(
                    is_above || imported == *module,
                    "{file} imports `{imported}`"
                );
                seen += 1;
            }
        }
    }
    assert!(seen > 0);
}
