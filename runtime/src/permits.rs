//! The scheduler, shared between threads. Whoever changes it carries out the verdicts that follow.
//!
//! A job that is granted a [`Permit`] goes straight to that permit's thread, so it needs no runtime to
//! be running. Its runtime only times its wait. Dropping the permit or the timer takes the job out of
//! the scheduler, so no failure can leak a place.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::oneshot::{self, error::TryRecvError};
use tokio::time::{Instant, timeout};

use crate::scheduler::{JobId, Scheduler, Task, Verdict};
use crate::settings::Settings;
use crate::telemetry;
use crate::threads::Thread;

#[derive(Clone)]
pub(crate) struct Permits {
    state: Arc<Mutex<State>>,
    wait: Duration,
}

struct State {
    scheduler: Scheduler,
    /// One for each job that waits.
    waiters: BTreeMap<JobId, Waiter>,
    idle_hashers: Vec<Thread>,
    /// The last one in is the first out, so one costly clean after another reuses the same memory.
    idle_cleaners: Vec<Thread>,
}

impl State {
    fn idle_threads(&mut self, task: Task) -> &mut Vec<Thread> {
        match task {
            Task::Hash => &mut self.idle_hashers,
            Task::Clean => &mut self.idle_cleaners,
        }
    }
}

/// What follows a wait. It is called with a permit on that permit's thread, or with none if the job is
/// turned away. If its runtime ends first, it is dropped.
pub(crate) trait Then: FnOnce(Option<Permit>) + Send + 'static {}

impl<F: FnOnce(Option<Permit>) + Send + 'static> Then for F {}

struct Waiter {
    task: Task,
    runtime: Handle,
    then: Box<dyn Then>,
    /// Dropping this stops the timer.
    waiting: oneshot::Sender<()>,
}

impl Waiter {
    /// Stops the timer, and gives what follows, to be called on any thread.
    fn end(self) -> impl Then {
        drop(self.waiting);
        move |permit| {
            let _entered = self.runtime.enter();
            (self.then)(permit);
        }
    }

    fn turn_away(self) {
        self.end()(None);
    }
}

impl Permits {
    pub(crate) fn new(settings: &Settings) -> Self {
        let state = State {
            scheduler: Scheduler::new(settings.rules),
            waiters: BTreeMap::new(),
            idle_hashers: Vec::new(),
            idle_cleaners: Vec::new(),
        };
        Self {
            state: Arc::new(Mutex::new(state)),
            wait: settings.wait,
        }
    }

    /// Asks for a permit for a body of this length, whose `wait` began when it `arrived`.
    pub(crate) fn request(&self, task: Task, bytes: usize, arrived: Instant, then: impl Then) {
        self.queue(task, arrived, then, |state| {
            state.scheduler.arrive(task, bytes)
        });
    }

    fn queue(
        &self,
        task: Task,
        arrived: Instant,
        then: impl Then,
        join: impl FnOnce(&mut State) -> JobId,
    ) {
        let (waiting, ended) = oneshot::channel();
        let waiter = Waiter {
            task,
            runtime: Handle::current(),
            then: Box::new(then),
            waiting,
        };
        let id = self.update(|state| {
            let id = join(state);
            state.waiters.insert(id, waiter);
            id
        });
        let permits = self.clone();
        let mut timer = Timer { permits, id, ended };
        if timer.is_needed() {
            tokio::spawn(timer.run(arrived));
        }
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let changed = change(&mut state);
        let (mut started, mut turned_away) = (Vec::new(), Vec::new());
        while let Some((id, verdict)) = state.scheduler.next_verdict() {
            let waiter = state.waiters.remove(&id).expect("the job was waiting");
            match verdict {
                Verdict::Run { allowance } => {
                    let thread = state.idle_threads(waiter.task).pop();
                    started.push((id, waiter, allowance, thread));
                }
                Verdict::TurnAway => turned_away.push(waiter),
            }
        }
        drop(state);

        for (id, waiter, allowance, thread) in started {
            self.start(id, waiter, allowance, thread);
        }
        for waiter in turned_away {
            waiter.turn_away();
        }
        changed
    }

    fn start(&self, id: JobId, waiter: Waiter, allowance: Option<Duration>, idle: Option<Thread>) {
        let task = waiter.task;
        let name = match task {
            Task::Hash => "fumehood-hash",
            Task::Clean => "fumehood-clean",
        };
        match idle.map_or_else(|| Thread::start(name), Ok) {
            Ok(thread) => {
                let permit = Permit {
                    permits: self.clone(),
                    id,
                    task,
                    allowance,
                    thread: Some(thread.clone()),
                };
                let (runtime, then) = (waiter.runtime.clone(), waiter.end());
                thread.run(&runtime, move || then(Some(permit)));
            }
            Err(error) => {
                telemetry::warn_no_thread(&error);
                self.update(|state| state.scheduler.leave(id));
                waiter.turn_away();
            }
        }
    }

    /// How many jobs run, and how many wait.
    #[cfg(test)]
    pub(crate) fn load(&self) -> (usize, usize) {
        self.state.lock().scheduler.load()
    }

    /// How many threads there are to hash, and how many to clean, once no job runs.
    #[cfg(test)]
    pub(crate) fn threads(&self) -> (usize, usize) {
        let state = self.state.lock();
        (state.idle_hashers.len(), state.idle_cleaners.len())
    }
}

/// Ends a job's wait when its time is up, or when its runtime ends and so drops this.
struct Timer {
    permits: Permits,
    id: JobId,
    ended: oneshot::Receiver<()>,
}

impl Timer {
    async fn run(mut self, arrived: Instant) {
        let left = self.permits.wait.saturating_sub(arrived.elapsed());
        _ = timeout(left, &mut self.ended).await;
        if let Some(waiter) = self.withdraw() {
            waiter.turn_away();
        }
    }

    fn is_needed(&mut self) -> bool {
        self.ended.try_recv() == Err(TryRecvError::Empty)
    }

    fn withdraw(&mut self) -> Option<Waiter> {
        if !self.is_needed() {
            return None;
        }
        self.permits.update(|state| {
            let waiter = state.waiters.remove(&self.id)?;
            state.scheduler.leave(self.id);
            Some(waiter)
        })
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// The right to hash or to clean one body, and the thread to do it on.
pub(crate) struct Permit {
    permits: Permits,
    id: JobId,
    task: Task,
    allowance: Option<Duration>,
    /// `None` once the permit has been given up.
    thread: Option<Thread>,
}

impl Permit {
    /// The CPU time after which the run must ask to [`Self::carry_on`], if it is an attempt.
    pub(crate) fn allowance(&self) -> Option<Duration> {
        self.allowance
    }

    /// Whether another body waits for its attempt.
    pub(crate) fn is_contested(&self) -> bool {
        self.permits.state.lock().scheduler.is_contested()
    }

    /// Takes a costly place, if one is free.
    pub(crate) fn carry_on(&self) -> bool {
        let id = self.id;
        self.permits.update(|state| state.scheduler.carry_on(id))
    }

    /// Gives up the permit after an attempt that was stopped, and queues for the next run.
    pub(crate) fn requeue(mut self, arrived: Instant, then: impl Then) {
        self.permits.queue(self.task, arrived, then, |state| {
            state.idle_threads(self.task).extend(self.thread.take());
            state.scheduler.requeue(self.id);
            self.id
        });
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.permits.update(|state| {
                state.idle_threads(self.task).push(thread);
                state.scheduler.leave(self.id);
            });
        }
    }
}
