//! Each rule of the scheduler on its own, then all of them under random events.

use fumehood_fixtures::proptest_config;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

const SHORT: usize = 1 << 10;
const LONG: usize = 2 << 20;
const TO_THE_END: Verdict = Verdict::Run { allowance: None };

pub(super) fn rules(permits: usize) -> Rules {
    Rules {
        permits,
        keep_permit: true,
        waiting_bytes: usize::MAX,
        allowances: Allowances::DEFAULT,
    }
}

fn attempt(bytes: usize) -> Verdict {
    let allowance = Some(Allowances::DEFAULT.of(bytes));
    Verdict::Run { allowance }
}

impl Scheduler {
    fn verdicts(&mut self) -> Vec<(JobId, Verdict)> {
        std::iter::from_fn(|| self.next_verdict()).collect()
    }

    /// A job that arrives and starts at once.
    fn start(&mut self, bytes: usize) -> JobId {
        let id = self.arrive(Task::Clean, bytes);
        assert!(matches!(self.verdicts()[..], [(started, Verdict::Run { .. })] if started == id));
        id
    }

    fn start_costly(&mut self) -> JobId {
        let id = self.start(LONG);
        assert!(self.carry_on(id));
        id
    }
}

#[test]
fn costly_work_may_hold_all_permits_but_one() {
    let mut scheduler = Scheduler::new(rules(4));
    for _ in 0..3 {
        scheduler.start_costly();
    }
    let last = scheduler.start(LONG);
    assert!(!scheduler.carry_on(last));
}

#[test]
fn stopped_job_waits_for_a_costly_place() {
    let mut scheduler = Scheduler::new(rules(2));
    let costly = scheduler.start_costly();
    let id = scheduler.arrive(Task::Clean, SHORT);
    assert_eq!(scheduler.verdicts(), [(id, attempt(SHORT))]);

    scheduler.requeue(id);
    assert_eq!(scheduler.verdicts(), []);

    scheduler.leave(costly);
    assert_eq!(scheduler.verdicts(), [(id, TO_THE_END)]);
}

#[test]
fn freed_costly_place_goes_to_a_costly_waiter_before_any_attempt() {
    let mut scheduler = Scheduler::new(rules(2));
    let costly = scheduler.start_costly();
    let stopped = scheduler.start(LONG);
    scheduler.requeue(stopped);
    scheduler.start(SHORT);
    scheduler.arrive(Task::Clean, SHORT);

    scheduler.leave(costly);
    assert_eq!(scheduler.verdicts(), [(stopped, TO_THE_END)]);
}

#[test]
fn without_a_kept_permit_every_job_runs_to_its_end() {
    let switched_off = Rules {
        keep_permit: false,
        ..rules(2)
    };
    for rules in [rules(1), switched_off] {
        let mut scheduler = Scheduler::new(rules);
        let id = scheduler.arrive(Task::Clean, LONG);
        assert_eq!(scheduler.verdicts(), [(id, TO_THE_END)]);
    }
}

#[test]
fn zero_permits_turn_even_an_empty_body_away() {
    let mut scheduler = Scheduler::new(rules(0));
    let id = scheduler.arrive(Task::Clean, 0);
    assert_eq!(scheduler.verdicts(), [(id, Verdict::TurnAway)]);
}

#[test]
fn past_the_waiting_bytes_the_longest_is_turned_away() {
    let mut scheduler = Scheduler::new(Rules {
        waiting_bytes: 100,
        ..rules(1)
    });
    scheduler.start(LONG);
    let [_, longest, _] = [20, 50, 30].map(|bytes| scheduler.arrive(Task::Clean, bytes));
    assert_eq!(scheduler.verdicts(), []);

    scheduler.arrive(Task::Clean, 1);
    assert_eq!(scheduler.verdicts(), [(longest, Verdict::TurnAway)]);
}

#[test]
fn long_bodies_take_no_turn_to_hash_from_short_ones_and_no_permit() {
    let mut scheduler = Scheduler::new(rules(2));
    let [long, next_long] = [LONG; 2].map(|bytes| scheduler.arrive(Task::Hash, bytes));
    assert_eq!(scheduler.verdicts(), [(long, TO_THE_END)]);
    let [a, b, _] = [SHORT; 3].map(|bytes| scheduler.arrive(Task::Hash, bytes));
    assert_eq!(scheduler.verdicts(), [(a, TO_THE_END), (b, TO_THE_END)]);
    assert!(!scheduler.is_contested());
    scheduler.start_costly();
    scheduler.start(SHORT);

    scheduler.leave(long);
    assert_eq!(scheduler.verdicts(), [(next_long, TO_THE_END)]);
}

#[derive(Clone, Debug)]
enum Event {
    Arrive(usize),
    Outlast(Index),
    Leave(Index),
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        prop_oneof![0..SHORT * 8, 0..LONG].prop_map(Event::Arrive),
        any::<Index>().prop_map(Event::Outlast),
        any::<Index>().prop_map(Event::Leave),
    ]
}

/// A job as its owner sees it, knowing only what the scheduler has answered.
#[derive(Debug)]
struct Seen {
    bytes: usize,
    has_outlasted: bool,
    verdict: Option<Verdict>,
}

fn pick(jobs: &BTreeMap<JobId, Seen>, index: Index, which: fn(&Seen) -> bool) -> Option<JobId> {
    let ids: Vec<_> = jobs.iter().filter(|(_, job)| which(job)).collect();
    (!ids.is_empty()).then(|| *index.get(&ids).0)
}

proptest! {
    #![proptest_config(proptest_config(512))]

    #[test]
    fn promises_hold_after_every_event(
        permits in 2..5_usize,
        waiting_bytes in 0..LONG * 3,
        events in vec(event(), 0..100),
    ) {
        let mut scheduler = Scheduler::new(Rules { waiting_bytes, ..rules(permits) });
        let mut jobs = BTreeMap::new();
        let attempting = |job: &Seen| job.verdict.is_some_and(|verdict| verdict != TO_THE_END);
        let costly = |jobs: &BTreeMap<_, Seen>| {
            jobs.values().filter(|job| job.verdict == Some(TO_THE_END)).count()
        };
        let waiting_lengths = |jobs: &BTreeMap<_, Seen>| -> Vec<usize> {
            jobs.values().filter(|job| job.verdict.is_none()).map(|job| job.bytes).collect()
        };
        let costly_lengths = |jobs: &BTreeMap<_, Seen>| -> Vec<usize> {
            let waiting = jobs.values().filter(|job| job.verdict.is_none());
            waiting.filter(|job| job.has_outlasted).map(|job| job.bytes).collect()
        };

        for event in events {
            match event {
                Event::Arrive(bytes) => {
                    let job = Seen { bytes, has_outlasted: false, verdict: None };
                    prop_assert!(jobs.insert(scheduler.arrive(Task::Clean, bytes), job).is_none());
                }
                Event::Outlast(index) => {
                    let Some(id) = pick(&jobs, index, attempting) else { continue };
                    let place_is_free = costly(&jobs) < permits - 1;
                    prop_assert_eq!(scheduler.carry_on(id), place_is_free);
                    let job = jobs.get_mut(&id).unwrap();
                    job.has_outlasted = true;
                    job.verdict = place_is_free.then_some(TO_THE_END);
                    if !place_is_free {
                        scheduler.requeue(id);
                    }
                }
                Event::Leave(index) => {
                    let Some(id) = pick(&jobs, index, |_| true) else { continue };
                    scheduler.leave(id);
                    jobs.remove(&id);
                }
            }

            for (id, verdict) in scheduler.verdicts() {
                let (lengths, costly_lengths) = (waiting_lengths(&jobs), costly_lengths(&jobs));
                let mut job = jobs.remove(&id).unwrap();
                prop_assert_eq!(job.verdict.replace(verdict), None);
                if verdict == Verdict::TurnAway {
                    let is_longest_past = |lengths: &[usize], allowed| {
                        lengths.iter().sum::<usize>() > allowed
                            && lengths.iter().max() == Some(&job.bytes)
                    };
                    prop_assert!(
                        is_longest_past(&lengths, waiting_bytes)
                            || job.has_outlasted && is_longest_past(&costly_lengths, waiting_bytes / 2)
                    );
                } else {
                    prop_assert_eq!(verdict == TO_THE_END, job.has_outlasted);
                    jobs.insert(id, job);
                }
            }

            let lengths = waiting_lengths(&jobs);
            let running = jobs.len() - lengths.len();
            prop_assert_eq!(scheduler.load(), (running, lengths.len()));
            prop_assert!(running <= permits && costly(&jobs) < permits);
            prop_assert!(lengths.iter().sum::<usize>() <= waiting_bytes);
            prop_assert!(costly_lengths(&jobs).iter().sum::<usize>() <= waiting_bytes / 2);
            for job in jobs.values().filter(|job| job.verdict.is_none()) {
                let lacks_a_place = job.has_outlasted && costly(&jobs) == permits - 1;
                prop_assert!(running == permits || lacks_a_place, "{job:?} could run");
            }
        }
    }
}
