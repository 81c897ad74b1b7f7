//! The scheduler, shared between threads. Whoever changes it delivers the verdicts that follow.
//!
//! A body's standing is a [`Ticket`] while it waits and a [`Permit`] while it runs. Dropping either
//! takes the body out of the scheduler, so no failure can leak a permit.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::scheduler::{JobId, Rules, Scheduler, Verdict};

#[derive(Clone)]
pub(crate) struct Permits(Arc<Mutex<State>>);

struct State {
    scheduler: Scheduler,
    /// One for each job that waits.
    waiters: BTreeMap<JobId, oneshot::Sender<Verdict>>,
}

impl Permits {
    pub(crate) fn new(rules: Rules) -> Self {
        Self(Arc::new(Mutex::new(State {
            scheduler: Scheduler::new(rules),
            waiters: BTreeMap::new(),
        })))
    }

    /// Asks for a permit for a body of this length.
    pub(crate) fn request(&self, bytes: usize) -> Ticket {
        let (sender, verdict) = oneshot::channel();
        let id = self.update(|state| {
            let id = state.scheduler.arrive(bytes);
            state.waiters.insert(id, sender);
            id
        });
        let permits = self.clone();
        let job = Job { permits, id };
        Ticket { job, verdict }
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.0.lock();
        let changed = change(&mut state);
        let mut verdicts = Vec::new();
        while let Some((id, verdict)) = state.scheduler.next_verdict() {
            let waiter = state.waiters.remove(&id).expect("the job was waiting");
            verdicts.push((waiter, verdict));
        }
        drop(state);

        for (waiter, verdict) in verdicts {
            // A waiter that has just given up returns the permit as its `Job` drops.
            let _ = waiter.send(verdict);
        }
        changed
    }

    /// How many jobs run, and how many wait.
    #[cfg(test)]
    pub(crate) fn load(&self) -> (usize, usize) {
        self.0.lock().scheduler.load()
    }
}

struct Job {
    permits: Permits,
    id: JobId,
}

impl Drop for Job {
    fn drop(&mut self) {
        // The sender is dropped outside the lock, since that may wake a task.
        self.permits.update(|state| {
            state.scheduler.leave(self.id);
            state.waiters.remove(&self.id)
        });
    }
}

/// A place in the queue.
pub(crate) struct Ticket {
    job: Job,
    verdict: oneshot::Receiver<Verdict>,
}

impl Ticket {
    /// The permit, or `None` if the body was turned away. If there is no verdict yet, the ticket
    /// comes back.
    pub(crate) fn try_redeem(mut self) -> Result<Option<Permit>, Self> {
        match self.verdict.try_recv() {
            Ok(verdict) => Ok(Permit::from_verdict(self.job, verdict)),
            Err(_) => Err(self),
        }
    }

    /// Waits for the permit, or `None` if the body is turned away.
    pub(crate) async fn redeem(self) -> Option<Permit> {
        let verdict = self.verdict.await.ok()?;
        Permit::from_verdict(self.job, verdict)
    }
}

/// The right to clean one body.
pub(crate) struct Permit {
    job: Job,
    allowance: Option<Duration>,
}

impl Permit {
    fn from_verdict(job: Job, verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Run { allowance } => Some(Self { job, allowance }),
            Verdict::TurnAway => None,
        }
    }

    /// The CPU time after which the run must ask to [`Self::carry_on`], if it is an attempt.
    pub(crate) fn allowance(&self) -> Option<Duration> {
        self.allowance
    }

    /// Whether another body waits for its attempt.
    pub(crate) fn is_contested(&self) -> bool {
        self.job.permits.0.lock().scheduler.is_contested()
    }

    /// Takes a costly place, if one is free.
    pub(crate) fn carry_on(&self) -> bool {
        let Job { permits, id } = &self.job;
        permits.update(|state| state.scheduler.carry_on(*id))
    }

    /// Gives up the permit after an attempt that was stopped, and queues for the next run.
    pub(crate) fn requeue(self) -> Ticket {
        let (sender, verdict) = oneshot::channel();
        let job = self.job;
        job.permits.update(|state| {
            state.scheduler.requeue(job.id);
            state.waiters.insert(job.id, sender);
        });
        Ticket { job, verdict }
    }
}
