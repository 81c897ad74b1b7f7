//! Everything that the template worker logs and measures, across every outcome.
//!
//! It installs the process's subscriber and recorder, so it has a binary to itself.

#[path = "worker/support.rs"]
mod support;

use std::{
    collections::BTreeMap,
    fmt::Write,
    fs,
    pin::pin,
    sync::Arc,
    task::{Context, Waker},
    time::Duration,
};

use fumehood_worker::{ErrorKind, Escape, Mail, Missing, RemoteCall, Template};
use metrics_util::debugging::{DebugValue, DebuggingRecorder};
use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::json;
use support::{FILLS_HEAP, OVERFLOWS_STACK, SPINS, assert_fails, builder};
use tracing::{Instrument, Level};
use tracing_subscriber::fmt::format::FmtSpan;

const MARKER: &str = "SECRET";

/// A template with a marker in its source, an include's name and its output.
fn marked(source: &str) -> Template<'static> {
    Template::new("SECRET_SOURCE {{ SECRET_KEY }}{% include 'SECRET_NAME' %}")
        .include("SECRET_NAME", source.to_owned())
}

struct Unserializable;

impl Serialize for Unserializable {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(S::Error::custom("SECRET_CAUSE"))
    }
}

/// Returns each error as a service would log it.
async fn reach_every_outcome() -> String {
    let context = json!({ "SECRET_KEY": "SECRET_VALUE" });
    let worker = builder()
        .max_children(1)
        .max_waiting(1)
        .max_heap_bytes(8 << 20)
        .build()
        .unwrap();
    let mut errors = Vec::new();

    let lenient = marked("{{ SECRET_MISSING }}").missing(Missing::Empty);
    let rendered = worker.render(&lenient, &context).await.unwrap();
    assert_eq!(rendered.output, "SECRET_SOURCE SECRET_VALUE");

    for (source, kind) in [
        ("{% SECRET_TAG %}", ErrorKind::Syntax),
        ("{{ SECRET_MISSING }}", ErrorKind::MissingValue),
        ("{% include SECRET_KEY %}", ErrorKind::Evaluation),
    ] {
        let error = assert_fails(worker.render(&marked(source), &context).await, kind);
        assert!(
            error.detail().unwrap().contains(MARKER),
            "the engine does quote its input"
        );
        errors.push(error);
    }
    for (source, kind) in [
        ("{{ 'x' * 99999999 }}", ErrorKind::Fuel),
        ("{% include 'SECRET_NAME' %}", ErrorKind::Recursion),
        ("{{ SECRET_KEY * 100000 }}", ErrorKind::OutputTooLarge),
        (FILLS_HEAP, ErrorKind::Heap),
        (OVERFLOWS_STACK, ErrorKind::Crashed),
    ] {
        errors.push(assert_fails(
            worker.render(&marked(source), &context).await,
            kind,
        ));
    }
    let mail = Mail::new(marked("\r"), marked("").escape(Escape::None));
    let call = RemoteCall::new(marked("")).header("SECRET HEADER", marked(""));
    let hasty = builder()
        .deadline(Duration::from_millis(100))
        .build()
        .unwrap();
    let absent = builder().executable("absent").build().unwrap();
    let (plain, spins) = (marked(""), marked(SPINS));
    errors.extend([
        assert_fails(
            worker
                .render(
                    &Mail::new(marked("\0"), marked("").escape(Escape::None)),
                    &context,
                )
                .await,
            ErrorKind::UnsafeOutput,
        ),
        assert_fails(worker.validate(&call).await, ErrorKind::InvalidJob),
        assert_fails(
            worker.render(&mail, &Unserializable).await,
            ErrorKind::InvalidContext,
        ),
        assert_fails(
            worker.render(&plain, "SECRET_VALUE").await,
            ErrorKind::InvalidContext,
        ),
        assert_fails(absent.render(&plain, &context).await, ErrorKind::Executable),
        assert_fails(hasty.render(&spins, &context).await, ErrorKind::Deadline),
    ]);

    let mut running = pin!(worker.render(&spins, &context));
    let mut waiting = Box::pin(worker.render(&spins, &context));
    let mut poller = Context::from_waker(Waker::noop());
    assert!(running.as_mut().poll(&mut poller).is_pending());
    assert!(waiting.as_mut().poll(&mut poller).is_pending());
    errors.push(assert_fails(
        worker.render(&plain, &context).await,
        ErrorKind::Overloaded,
    ));
    drop(waiting);

    worker.shutdown().await;
    hasty.shutdown().await;
    errors.push(assert_fails(running.await, ErrorKind::ShutDown));
    errors.push(assert_fails(
        worker.render(&plain, &context).await,
        ErrorKind::ShutDown,
    ));

    errors.iter().fold(String::new(), |mut text, error| {
        writeln!(text, "{error} {error:?}").unwrap();
        text
    })
}

#[tokio::test]
async fn each_operation_ends_once_and_nothing_of_it_is_told() {
    let log_file = tempfile::NamedTempFile::new().unwrap();
    tracing_subscriber::fmt()
        .with_max_level(Level::TRACE)
        .with_span_events(FmtSpan::FULL)
        .with_ansi(false)
        .with_writer(Arc::new(log_file.reopen().unwrap()))
        .init();
    let recorder = DebuggingRecorder::new();
    let snapshotter = recorder.snapshotter();
    recorder.install().unwrap();

    let errors = reach_every_outcome()
        .instrument(tracing::info_span!("caller"))
        .await;
    let log = fs::read_to_string(log_file.path()).unwrap();
    let metrics = snapshotter.snapshot().into_vec();

    for told in [&errors, &log, &format!("{metrics:?}")] {
        assert!(!told.is_empty() && !told.contains(MARKER), "{told}");
    }

    assert_eq!(log.matches("executable could not be copied").count(), 1);

    let (mut counts, mut timings) = (BTreeMap::new(), BTreeMap::new());
    for (key, _, _, value) in &metrics {
        let [label] = key.key().labels().collect::<Vec<_>>()[..] else {
            panic!("{key:?}")
        };
        match (key.key().name(), label.key(), value) {
            ("fumehood_template_worker_events", "event", DebugValue::Counter(count)) => {
                counts.insert(label.value(), usize::try_from(*count).unwrap());
            }
            ("fumehood_template_worker_duration", "event", DebugValue::Histogram(seconds)) => {
                timings.insert(label.value(), seconds.len());
                assert!(label.value() != "deadline" || seconds[0].0 >= 0.1);
            }
            other => panic!("{other:?}"),
        }
    }
    let terminal = BTreeMap::from([
        ("completion", 1),
        ("failure", 13),
        ("deadline", 1),
        ("overload", 1),
        ("cancellation", 1),
        ("shutdown", 2),
    ]);
    assert_eq!(counts.remove("admission"), Some(17));
    // The deadline and the shutdown may each come before their operation's child starts.
    assert!((11..=13).contains(&counts.remove("start").unwrap()));
    assert_eq!(counts, terminal);
    assert_eq!(timings, terminal);

    let events: Vec<_> = log
        .lines()
        .filter(|line| line.contains(" event="))
        .collect();
    for id in 1..=terminal.values().sum() {
        let span = format!("caller:template_operation{{operation={id}}}");
        let ends = |line: &&&str| {
            terminal
                .keys()
                .any(|end| line.contains(&format!("event=\"{end}\"")))
        };
        assert_eq!(
            events
                .iter()
                .filter(|line| line.contains(&span))
                .filter(ends)
                .count(),
            1,
            "{log}"
        );
    }
    for line in events {
        let failed = ["\"failure\"", "\"deadline\"", "\"overload\""]
            .iter()
            .any(|e| line.contains(e));
        assert!(
            line.contains(if failed { " WARN " } else { " DEBUG " }),
            "{line}"
        );
        assert!(
            !line.contains("\"start\"") || line.contains(" pid="),
            "{line}"
        );
    }
}
