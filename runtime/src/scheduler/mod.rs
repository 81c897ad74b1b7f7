//! Who hashes or cleans next, and for how long. No clock, no thread and no lock: callers report what
//! happened, then carry out each of [`Scheduler::next_verdict`]'s answers.
//!
//! Once every verdict has been taken:
//!
//! - No more jobs clean than there are permits. Those that hash have turns of their own.
//! - If a permit is kept, costly jobs leave it to attempts, whose CPU time is bounded.
//! - No permit is idle while a job that could use it waits.
//! - Waiting jobs of every kind together hold no more bytes than allowed, and costly ones half of that.

mod allowance;
#[cfg(test)]
mod flood_tests;
mod queue;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

pub(crate) use allowance::Allowances;
pub(crate) use queue::JobId;
use queue::Queue;

/// A job weighs its length and this many bytes more, which stand for the trip to another thread.
const JOB_WEIGHT: usize = 8 << 10;

/// Bodies over this length have their own turns to be hashed, so that a crowd of them holds up no
/// article (the `flood` benchmark).
const LONG_HASH_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) permits: usize,
    /// Whether to keep the last permit from costly work, if there are two or more.
    pub(crate) keep_permit: bool,
    pub(crate) waiting_bytes: usize,
    pub(crate) allowances: Allowances,
}

/// What a job is to do with its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Hash,
    Clean,
}

/// How a job's wait ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// It holds a permit. If it outlasts `allowance`, it must ask to [`Scheduler::carry_on`].
    Run { allowance: Option<Duration> },
    /// It may not wait, and has been forgotten.
    TurnAway,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    ShortHash,
    LongHash,
    Attempt,
    Costly,
}

#[derive(Clone, Copy, Debug)]
struct Job {
    bytes: usize,
    stage: Stage,
}

impl Job {
    fn costly_bytes(self) -> usize {
        if self.stage == Stage::Costly {
            self.bytes
        } else {
            0
        }
    }
}

#[derive(Debug)]
pub(crate) struct Scheduler {
    rules: Rules,
    arrivals: u64,
    running: BTreeMap<JobId, Job>,
    /// Each of these is also in the queue of its stage.
    waiting: BTreeMap<JobId, Job>,
    waiting_bytes: usize,
    costly_waiting_bytes: usize,
    /// One for each stage.
    queues: [Queue; 4],
}

impl Scheduler {
    pub(crate) fn new(rules: Rules) -> Self {
        Self {
            rules,
            arrivals: 0,
            running: BTreeMap::new(),
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            costly_waiting_bytes: 0,
            queues: Default::default(),
        }
    }

    /// A body of this length starts to wait for its turn to be hashed, or for its attempt.
    pub(crate) fn arrive(&mut self, task: Task, bytes: usize) -> JobId {
        let id = JobId(self.arrivals);
        self.arrivals += 1;
        let stage = match task {
            Task::Hash if bytes > LONG_HASH_BYTES => Stage::LongHash,
            Task::Hash => Stage::ShortHash,
            Task::Clean => Stage::Attempt,
        };
        self.start_waiting(id, Job { bytes, stage });
        id
    }

    /// A running job has outlasted its allowance. If a costly place is free, it takes the place and
    /// may go on. Otherwise it must stop, and then [`Self::requeue`].
    pub(crate) fn carry_on(&mut self, id: JobId) -> bool {
        let granted = self.has_costly_place();
        if granted && let Some(job) = self.running.get_mut(&id) {
            job.stage = Stage::Costly;
        }
        granted
    }

    /// Whether any job waits for its attempt.
    pub(crate) fn is_contested(&self) -> bool {
        !self.queues[Stage::Attempt as usize].is_empty()
    }

    /// A job that has stopped gives up its permit and waits for a costly place. It keeps its age.
    pub(crate) fn requeue(&mut self, id: JobId) {
        let mut job = self.running.remove(&id).expect("only a running job stops");
        job.stage = Stage::Costly;
        self.start_waiting(id, job);
    }

    /// A job has ended or given up, whatever it was doing.
    pub(crate) fn leave(&mut self, id: JobId) {
        self.running.remove(&id);
        self.stop_waiting(id);
    }

    /// Ends the wait of one job, if any can start or must go.
    pub(crate) fn next_verdict(&mut self) -> Option<(JobId, Verdict)> {
        self.start_next().or_else(|| self.turn_away_longest())
    }

    fn start_next(&mut self) -> Option<(JobId, Verdict)> {
        let permits = self.rules.permits;
        let has_permit = self.running_in(Stage::Attempt) + self.running_in(Stage::Costly) < permits;
        let has_turn = |stage, turns| (stage, self.running_in(stage) < turns);
        let places = [
            has_turn(Stage::ShortHash, permits),
            has_turn(Stage::LongHash, permits.div_ceil(2)),
            // Costly jobs go first, or a stream of attempts would keep them from their own places.
            (Stage::Costly, has_permit && self.has_costly_place()),
            (Stage::Attempt, has_permit),
        ];
        let mut free = places.into_iter().filter(|&(_, is_free)| is_free);
        let id = free.find_map(|(stage, _)| self.queue_for(stage).pop())?;
        let job = self.stop_waiting(id)?;
        self.running.insert(id, job);

        let keeps_permit = self.rules.keep_permit && self.rules.permits > 1;
        let allowance = (keeps_permit && job.stage == Stage::Attempt)
            .then(|| self.rules.allowances.of(job.bytes));
        Some((id, Verdict::Run { allowance }))
    }

    fn turn_away_longest(&mut self) -> Option<(JobId, Verdict)> {
        let allowed = self.rules.waiting_bytes;
        // Costly jobs wait the longest, and would leave no room for bodies that have yet to be tried.
        let (_, id) = if self.costly_waiting_bytes > allowed / 2 {
            self.queue_for(Stage::Costly).heaviest()?
        } else if self.waiting_bytes > allowed || self.rules.permits == 0 {
            self.queues.iter().filter_map(Queue::heaviest).max()?
        } else {
            return None;
        };
        self.stop_waiting(id);
        Some((id, Verdict::TurnAway))
    }

    fn has_costly_place(&self) -> bool {
        self.running_in(Stage::Costly) + 1 < self.rules.permits
    }

    fn running_in(&self, stage: Stage) -> usize {
        let jobs = self.running.values();
        jobs.filter(|job| job.stage == stage).count()
    }

    fn start_waiting(&mut self, id: JobId, job: Job) {
        self.waiting.insert(id, job);
        self.waiting_bytes += job.bytes;
        self.costly_waiting_bytes += job.costly_bytes();
        self.queue_for(job.stage)
            .push(id, job.bytes.saturating_add(JOB_WEIGHT));
    }

    fn stop_waiting(&mut self, id: JobId) -> Option<Job> {
        let job = self.waiting.remove(&id)?;
        self.waiting_bytes -= job.bytes;
        self.costly_waiting_bytes -= job.costly_bytes();
        self.queue_for(job.stage).remove(id);
        Some(job)
    }

    fn queue_for(&mut self, stage: Stage) -> &mut Queue {
        &mut self.queues[stage as usize]
    }

    /// How many jobs run, and how many wait.
    #[cfg(test)]
    pub(crate) fn load(&self) -> (usize, usize) {
        (self.running.len(), self.waiting.len())
    }
}
