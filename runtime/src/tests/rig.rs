//! A renderer whose every run blocks until the test says how it goes on.
//!
//! Use it with tokio's clock paused. The clock does not advance by itself while a run is blocked.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use fumehood_core::{Attempt, Context, Limit, Outcome, Refusal, Report, clean};
use parking_lot::Mutex;
use tokio::task::{JoinHandle, yield_now};

use crate::{BodyRender, BodyRenderer, BodyRendererBuilder, Cleaner, RenderError};

/// Longer than any attempt, and shorter than a slow clean.
pub(super) const COSTLY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Returns HTML, and reports this much CPU time.
    Finish(Duration),
    /// Reaches this much CPU time, then stops if the checkpoint says so and otherwise blocks again.
    Spend(Duration),
    Refuse,
    Panic,
}

pub(super) const FINISH: Step = Step::Finish(Duration::ZERO);

/// A run that is blocked.
pub(super) struct Run {
    pub(super) raw: String,
    pub(super) spent: Duration,
    next: mpsc::Sender<Step>,
}

struct Scripted(std::sync::Weak<Mutex<Vec<Run>>>);

impl Cleaner for Scripted {
    fn attempt(&self, raw: &str, _: &Context, mut attempt: Attempt<'_>) -> Report {
        loop {
            let (next, step) = mpsc::channel();
            let run = Run {
                raw: raw.to_owned(),
                spent: attempt.spent(),
                next,
            };
            self.0
                .upgrade()
                .expect("the test has ended")
                .lock()
                .push(run);
            match step.recv().expect("the test has ended") {
                Step::Finish(cpu_time) => {
                    return Report::new(Outcome::Html(clean(raw).unwrap()), cpu_time);
                }
                Step::Spend(cpu_time) if attempt.may_continue(cpu_time) => {}
                Step::Spend(cpu_time) => return Report::new(Outcome::Stopped, cpu_time),
                Step::Refuse => {
                    let limit = Limit::TreeDepth(1);
                    let outcome = Outcome::Refused(Refusal::TooSlow { limit });
                    return Report::new(outcome, Duration::ZERO);
                }
                // Unlike `panic!`, this prints nothing.
                Step::Panic => std::panic::resume_unwind(Box::new(())),
            }
        }
    }
}

pub(super) type Request = JoinHandle<Result<BodyRender, RenderError>>;

pub(super) struct Rig {
    pub(super) renderer: BodyRenderer,
    pub(super) runs: Arc<Mutex<Vec<Run>>>,
}

impl Rig {
    pub(super) fn new(builder: BodyRendererBuilder) -> Self {
        let runs = Arc::default();
        let renderer = builder
            .cleaner(Scripted(Arc::downgrade(&runs)))
            .hash_in_place_bytes(usize::MAX)
            .build();
        Self { renderer, runs }
    }

    /// Starts a render in a task of its own, and lets it get as far as it can.
    pub(super) async fn request(&self, raw: &str) -> Request {
        let (renderer, raw) = (self.renderer.clone(), raw.to_owned());
        let (started, has_started) = tokio::sync::oneshot::channel();
        let request = tokio::spawn(async move {
            started.send(()).unwrap();
            renderer.render(raw).await
        });
        has_started.await.unwrap();
        self.settle().await;
        request
    }

    /// The outcome of a render that must need no run.
    pub(super) async fn answer(&self, raw: &str) -> BodyRender {
        let request = self.request(raw).await;
        assert!(request.is_finished(), "the body is waiting or running");
        request.await.unwrap().unwrap()
    }

    /// Renders a body whose one run takes `step`.
    pub(super) async fn render(&self, raw: &str, step: Step) -> BodyRender {
        let request = self.request(raw).await;
        self.step(raw, step).await;
        request.await.unwrap().unwrap()
    }

    pub(super) async fn step(&self, raw: &str, step: Step) {
        let run = self.runs.lock().extract_if(.., |run| run.raw == raw).next();
        run.expect("the body is not running")
            .next
            .send(step)
            .unwrap();
        self.settle().await;
    }

    pub(super) async fn advance(&self, time: Duration) {
        tokio::time::advance(time).await;
        yield_now().await;
        self.settle().await;
    }

    pub(super) fn running(&self) -> Vec<String> {
        let mut bodies: Vec<_> = self.runs.lock().iter().map(|run| run.raw.clone()).collect();
        bodies.sort();
        bodies
    }

    /// Returns when every permit's run is blocked and every other flight is in the queue.
    async fn settle(&self) {
        let started = std::time::Instant::now();
        loop {
            yield_now().await;
            let blocked = self.runs.lock().len();
            let (running, waiting) = self.renderer.permits().load();
            if blocked == running && self.renderer.in_flight() == running + waiting {
                return;
            }
            assert!(
                started.elapsed().as_secs() < 30,
                "a permit or a flight is stranded"
            );
            std::thread::yield_now();
        }
    }
}

pub(super) fn html(raw: &str) -> BodyRender {
    BodyRender::Html(clean(raw).unwrap())
}

pub(super) async fn outcome(request: Request) -> BodyRender {
    request.await.unwrap().unwrap()
}
