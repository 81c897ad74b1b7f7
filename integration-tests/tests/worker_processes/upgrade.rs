//! A running service keeps the worker that it started with.

use std::process::Command;

use crate::support::{EXECUTABLE, assert_works, builder};

#[test]
fn the_executable_may_be_replaced_overwritten_or_removed() {
    // In another process, since a file that this one has open for writing cannot be run.
    let shell = |script, path: &std::path::Path| {
        let status = Command::new("/bin/sh")
            .args(["-c", script, EXECUTABLE])
            .arg(path)
            .status();
        assert!(status.unwrap().success());
    };
    for upgrade in [
        r#"cp /bin/true "$1.new" && mv "$1.new" "$1""#,
        r#"cp /bin/true "$1""#,
        r#"ln -sf /bin/true "$1""#,
        r#"rm "$1""#,
    ] {
        crate::procfs::alone(async {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("worker");
            shell(r#"cp "$0" "$1""#, &path);
            let worker = builder().executable(&path).build().unwrap();
            assert_works(&worker).await;
            shell(upgrade, &path);
            assert_works(&worker).await;
            worker.check().await.unwrap();
            worker.shutdown().await;
        });
    }
}
