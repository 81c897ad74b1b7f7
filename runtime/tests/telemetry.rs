//! What the renderer reports. Cleaning runs on other threads, so this needs the process's global
//! recorder and subscriber, and is one test in a binary of its own.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use fumehood_runtime::*;
use metrics::Unit;
use metrics_util::debugging::{DebugValue, DebuggingRecorder, Snapshotter};
use parking_lot::Mutex;
use tracing::{Instrument, Level, info_span};

/// Does what the first word of the body says.
struct Obedient {
    /// Held by the test to keep runs from ending.
    gate: Arc<tokio::sync::Mutex<()>>,
}

impl Cleaner for Obedient {
    fn attempt(&self, raw: &str, _: &Context, _: Attempt<'_>) -> Report {
        drop(self.gate.blocking_lock());
        let html = Outcome::Html(clean(raw).unwrap());
        let limit = Limit::TreeDepth(7);
        let mut report = match raw.split(' ').next() {
            Some("quick") => return Report::new(html, Duration::from_millis(250)),
            Some("slow") => Report::new(html, SLOW_CLEAN),
            Some("refuse") => Report::new(Outcome::Refused(Refusal::TooSlow { limit }), SLOW_CLEAN),
            _ => std::panic::resume_unwind(Box::new(())),
        };
        report.used_reference = true;
        report
    }

    fn input_bytes(&self) -> Option<usize> {
        Some(20)
    }
}

/// Each series as `name labels`, with a counter's value or a histogram's count and sum. Each must
/// have a unit and a description.
fn series(snapshotter: &Snapshotter) -> BTreeMap<String, String> {
    let series = snapshotter.snapshot().into_vec().into_iter();
    series
        .map(|(key, unit, description, value)| {
            let is_time = key.key().name().ends_with("_seconds");
            assert_eq!(
                unit,
                Some(if is_time { Unit::Seconds } else { Unit::Count })
            );
            assert!(description.is_some(), "{key:?}");
            let mut name = vec![key.key().name().to_string()];
            name.extend(
                key.key()
                    .labels()
                    .map(|label| format!("{}={}", label.key(), label.value())),
            );
            let value = match value {
                DebugValue::Counter(count) => count.to_string(),
                DebugValue::Histogram(values) => {
                    let sum: f64 = values.iter().map(|value| value.0).sum();
                    format!("{} summing to {sum}", values.len())
                }
                DebugValue::Gauge(_) => panic!("the renderer has no gauge"),
            };
            (name.join(" "), value)
        })
        .collect()
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[tokio::test(start_paused = true)]
async fn reports_every_event_and_no_body() {
    let recorder = DebuggingRecorder::new();
    let snapshotter = recorder.snapshotter();
    recorder.install().unwrap();
    let log = Log::default();
    let writer = log.clone();
    tracing_subscriber::fmt()
        .with_max_level(Level::TRACE)
        .without_time()
        .with_writer(move || writer.clone())
        .init();

    let gate = Arc::new(tokio::sync::Mutex::new(()));
    let cleaner = Obedient {
        gate: Arc::clone(&gate),
    };
    let renderer = BodyRenderer::builder().cleaner(cleaner).permits(1).build();
    let render = async |row: u32, raw: &str| {
        let context = Context::new().with_base("https://secret.example/").unwrap();
        let render = renderer.render_with(format!("{raw} secret"), context);
        let _ = render.instrument(info_span!("entry", row)).await;
    };

    let closed = gate.lock().await;
    tokio::join!(biased; render(1, "slow"), render(2, "slow"), render(3, "crowded out"), async {
        while renderer.cleans() == 0 {
            tokio::task::yield_now().await;
        }
        tokio::time::advance(RENDER_WAIT).await;
        while renderer.in_flight() > 1 {
            tokio::task::yield_now().await;
        }
        drop(closed);
    });
    for (row, raw) in (4..).zip([
        "slow",
        "quick",
        "refuse",
        "refuse",
        "longer than the cap",
        "panic",
    ]) {
        render(row, raw).await;
    }

    let expected = [
        (
            "fumehood_render_cpu_seconds engine=linear",
            "1 summing to 0.25",
        ),
        (
            "fumehood_render_cpu_seconds engine=reference",
            "2 summing to 1",
        ),
        ("fumehood_render_lookups result=hit", "1"),
        ("fumehood_render_lookups result=joined", "1"),
        ("fumehood_render_lookups result=miss", "5"),
        ("fumehood_render_lookups result=slow", "1"),
        ("fumehood_render_outcomes outcome=error", "1"),
        ("fumehood_render_outcomes outcome=html", "4"),
        ("fumehood_render_outcomes outcome=too_large", "1"),
        ("fumehood_render_outcomes outcome=too_slow", "2"),
        ("fumehood_render_outcomes outcome=unavailable", "1"),
        ("fumehood_render_permit_wait_seconds", "5 summing to 2"),
        ("fumehood_render_runs engine=linear end=html", "1"),
        ("fumehood_render_runs engine=reference end=html", "1"),
        ("fumehood_render_runs engine=reference end=refused", "1"),
    ];
    let expected = expected.map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(series(&snapshotter), expected.into());

    let too_slow = Refusal::TooSlow {
        limit: Limit::TreeDepth(7),
    };
    let too_large = Refusal::TooLarge { limit_bytes: 20 };
    let warning =
        |row, text| format!(" WARN entry{{row={row}}}: fumehood_runtime: a body was {text}\n");
    let expected = [
        warning(1, "slow to clean bytes=11 cpu_time=500ms".to_owned()),
        warning(6, format!("refused bytes=13 reason={too_slow}")),
        warning(8, format!("refused bytes=26 reason={too_large}")),
    ];
    assert_eq!(str::from_utf8(&log.0.lock()).unwrap(), expected.concat());
}
