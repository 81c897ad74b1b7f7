//! Executables that are not a worker, or are one gone wrong. Each is a shell script.

use fumehood_worker::{Error, ErrorKind, Template, Worker};

use crate::{
    procfs::{alone, wait_for_children},
    support::{assert_fails, builder},
};

const GREETS: &str = concat!(
    "echo fumehood-template-worker ",
    env!("CARGO_PKG_VERSION"),
    r#"; printf 'R\026\0\0\0{"Confined":"Seccomp"}';"#
);
const LOADS: &str = r"printf 'L\0\0\0\0';";
const OUTPUTS: &str = r"printf 'O\002\0\0\0hi';";
const ENDS: &str = r#"printf 'E\052\0\0\0{"Ok":{"warnings":[],"peak_heap_bytes":1}}';"#;

async fn render_with(script: &[&str]) -> Result<String, Error> {
    let worker = builder()
        .executable("/bin/sh")
        .arg("-c")
        .arg(script.concat())
        .build()
        .unwrap();
    // More than a pipe holds, so that sending it to a child that never reads cannot finish.
    let result = worker
        .render(&Template::new("x".repeat(200_000)), &())
        .await;
    wait_for_children(0).await;
    Ok(result?.output)
}

#[test]
fn garbage_half_a_reply_and_an_endless_one_are_errors() {
    alone(async {
        assert_eq!(
            render_with(&[GREETS, LOADS, OUTPUTS, ENDS]).await.unwrap(),
            "hi"
        );
        let forever = |frame| format!("while :; do {frame} done");
        for script in [
            [GREETS, "echo garbage;", "while :; do :; done"],
            [GREETS, LOADS, r"printf 'O\010\0\0\0half'"],
            [GREETS, LOADS, OUTPUTS],
            [GREETS, LOADS, &format!(r"{OUTPUTS} printf 'E\001\0\0\0?'")],
            [GREETS, LOADS, &forever(OUTPUTS)],
            [GREETS, LOADS, &forever(LOADS)],
            [
                GREETS,
                r"printf 'E\377\377\377\377';",
                &forever("echo more;"),
            ],
            [
                GREETS,
                r"printf 'L\0\0\0\0O\377\377\377\377';",
                &forever("echo more;"),
            ],
        ] {
            assert_fails(render_with(&script).await, ErrorKind::Protocol);
        }
    });
}

#[test]
fn a_wrong_executable_gets_advice() {
    alone(async {
        let absent = Worker::builder().executable("absent").build().unwrap();
        let beside_us = std::env::current_exe().unwrap().with_file_name("absent");
        for (result, cause) in [
            (
                absent.check().await.map(|_| String::new()),
                &*format!("{} does not", beside_us.display()),
            ),
            (
                render_with(&["echo fumehood-template-worker 0.0.1"]).await,
                "of another version",
            ),
            (
                render_with(&["while :; do printf y; done"]).await,
                "not a template worker",
            ),
            (render_with(&["exit 3"]).await, "exit status: 3"),
        ] {
            let message = assert_fails(result, ErrorKind::Executable).to_string();
            assert!(
                message.contains(cause) && message.contains("main!()"),
                "{message}"
            );
        }
    });
}
