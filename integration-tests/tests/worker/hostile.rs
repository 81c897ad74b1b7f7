//! Model-written templates, several of which hang or abort a process that renders them itself.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use fumehood_worker::{Batch, Entry, ErrorKind, Template};
use serde::Deserialize;

use crate::support::{
    FILLS_HEAP, OVERFLOWS_STACK, SPINS, assert_fails, assert_works, builder, worker,
};

#[derive(Deserialize)]
struct Case {
    id: String,
    #[serde(flatten)]
    source: Source,
    includes: BTreeMap<String, String>,
    context: serde_json::Value,
    ends_as: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Short {
        template: String,
    },
    Long {
        prefix: String,
        repeat: String,
        times: usize,
        suffix: String,
    },
}

impl Case {
    fn template(&self) -> Template<'_> {
        let template = match &self.source {
            Source::Short { template } => Template::new(template),
            Source::Long {
                prefix,
                repeat,
                times,
                suffix,
            } => Template::new(format!("{prefix}{}{suffix}", repeat.repeat(*times))),
        };
        self.includes
            .iter()
            .fold(template, |template, (name, source)| {
                template.include(name, source)
            })
    }
}

#[tokio::test]
async fn each_hostile_template_ends_as_its_own_error() {
    let patient = worker();
    let hasty = builder().deadline(Duration::from_secs(2)).build().unwrap();
    let cases: Vec<Case> = include_str!("hostile.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.len(), 14);

    for case in cases {
        let worker = if case.ends_as == "Deadline" {
            &hasty
        } else {
            &patient
        };
        let error = worker
            .render(&case.template(), &case.context)
            .await
            .expect_err(&case.id);
        assert_eq!(
            format!("{:?}", error.kind()),
            case.ends_as,
            "{}: {error}",
            case.id
        );
        assert_eq!(error.entry(), Some(Entry::Single), "{}", case.id);
        assert_works(worker).await;
    }
}

#[tokio::test]
async fn the_entry_that_kills_its_child_is_named() {
    let worker = builder().max_heap_bytes(8 << 20).build().unwrap();
    for (source, kind) in [
        (OVERFLOWS_STACK, ErrorKind::Crashed),
        (FILLS_HEAP, ErrorKind::Heap),
    ] {
        let batch = Batch::new(["a", "b", source, "d"].map(Template::new));
        let error = assert_fails(worker.render(&batch, &()).await, kind);
        assert_eq!(error.entry(), Some(Entry::Index(2)));
    }
}

#[tokio::test]
async fn validation_survives_what_crashes_the_compiler() {
    let template = Template::new(format!("{{{{ {}1 }}}}", "not ".repeat(100_000)));
    assert_fails(worker().validate(&template).await, ErrorKind::Crashed);
}

#[tokio::test]
async fn the_default_deadline_is_five_seconds() {
    let worker = fumehood_worker::Worker::builder().executable(crate::support::EXECUTABLE);
    let (worker, called) = (worker.build().unwrap(), Instant::now());
    let result = worker.render(&Template::new(SPINS), &()).await;
    assert!(called.elapsed() >= Duration::from_secs(5));
    assert!(
        assert_fails(result, ErrorKind::Deadline)
            .to_string()
            .contains("of 5s")
    );
}

#[tokio::test]
async fn an_author_reads_what_to_change_and_the_log_gets_the_cause() {
    let worker = worker();
    for (source, message, cause) in [
        (
            "{{ 'x' * 99999999 }}",
            "too much work: loop over fewer",
            "1131072 units of fuel",
        ),
        (
            OVERFLOWS_STACK,
            "a value that contains itself",
            "stack overflows",
        ),
    ] {
        let error = worker
            .render(&Template::new(source), &())
            .await
            .unwrap_err();
        let shown = error.to_string();
        assert!(shown.contains(message) && !shown.contains("fuel") && !shown.contains("SIG"));
        assert!(
            std::error::Error::source(&error)
                .unwrap()
                .to_string()
                .contains(cause)
        );
    }
}
