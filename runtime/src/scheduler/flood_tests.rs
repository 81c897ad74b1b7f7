//! Floods in simulated time, so that hostile bodies can have exactly the cost that hurts most.
//! `benches/benches/flood.rs` runs the real thing.

use std::iter::Cycle;
use std::vec;

use super::tests::rules;
use super::*;
use crate::settings::{RENDER_PERMITS, RENDER_WAIT};

const CLIENTS: usize = 32;
const ARTICLES: u32 = 250;
const ARTICLE_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug)]
struct Body {
    bytes: usize,
    cost: Duration,
    hostile: bool,
}

impl Body {
    fn ordinary(kib: u32, cost_per_kib: Duration) -> Self {
        Self {
            bytes: kib as usize * 1024,
            cost: cost_per_kib * kib,
            hostile: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Arrives(Body),
    Outlasts { id: JobId, cost_left: Duration },
    Finishes(JobId),
    GivesUp(JobId),
}

struct Simulation {
    scheduler: Scheduler,
    now: Duration,
    /// Events of one instant happen in the order of their planning.
    agenda: BTreeMap<Duration, Vec<Event>>,
    jobs: BTreeMap<JobId, (Body, Duration)>,
    latencies: Vec<Duration>,
    /// What the clients send, in turn.
    hostile: Cycle<vec::IntoIter<Body>>,
}

impl Simulation {
    fn plan(&mut self, at: Duration, event: Event) {
        self.agenda.entry(at.max(self.now)).or_default().push(event);
    }

    fn send_hostile(&mut self) {
        let body = self.hostile.next().unwrap();
        self.plan(self.now, Event::Arrives(body));
    }

    fn queue(&mut self, id: JobId) {
        self.plan(self.jobs[&id].1 + RENDER_WAIT, Event::GivesUp(id));
    }

    fn end(&mut self, id: JobId, shown: bool) {
        self.scheduler.leave(id);
        let (body, arrived) = self.jobs.remove(&id).unwrap();
        if body.hostile {
            self.send_hostile();
        } else {
            assert!(shown, "{body:?} was unavailable");
            self.latencies.push(self.now.saturating_sub(arrived));
        }
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Arrives(body) => {
                let id = self.scheduler.arrive(Task::Clean, body.bytes);
                self.jobs.insert(id, (body, self.now));
                self.queue(id);
            }
            Event::Outlasts { id, cost_left } if self.scheduler.carry_on(id) => {
                self.plan(self.now + cost_left, Event::Finishes(id));
            }
            Event::Outlasts { id, .. } => {
                self.scheduler.requeue(id);
                self.queue(id);
            }
            Event::Finishes(id) => self.end(id, true),
            Event::GivesUp(id) if self.scheduler.waiting.contains_key(&id) => self.end(id, false),
            Event::GivesUp(_) => {}
        }
        while let Some((id, verdict)) = self.scheduler.next_verdict() {
            let cost = self.jobs[&id].0.cost;
            match verdict {
                Verdict::Run {
                    allowance: Some(allowance),
                } if allowance < cost => {
                    let cost_left = cost.saturating_sub(allowance);
                    self.plan(self.now + allowance, Event::Outlasts { id, cost_left });
                }
                Verdict::Run { .. } => self.plan(self.now + cost, Event::Finishes(id)),
                Verdict::TurnAway => self.end(id, false),
            }
        }
    }
}

/// The sorted latencies of the articles, all of which must be shown, while the clients send the
/// `hostile` bodies over and over without pause.
fn flood(hostile: Vec<Body>, article: impl Fn(u32) -> Body) -> Vec<Duration> {
    let mut simulation = Simulation {
        scheduler: Scheduler::new(rules(RENDER_PERMITS)),
        now: Duration::ZERO,
        agenda: BTreeMap::new(),
        jobs: BTreeMap::new(),
        latencies: Vec::new(),
        hostile: hostile.into_iter().cycle(),
    };
    for _ in 0..CLIENTS {
        simulation.send_hostile();
    }
    for n in 0..ARTICLES {
        simulation.plan(ARTICLE_INTERVAL * n, Event::Arrives(article(n)));
    }
    while simulation.latencies.len() < ARTICLES as usize {
        let (now, events) = simulation.agenda.pop_first().unwrap();
        simulation.now = now;
        for event in events {
            simulation.apply(event);
        }
    }
    simulation.latencies.sort();
    simulation.latencies
}

/// Bodies that are cheap, that just fit or just miss their attempt, and that use up the budget.
fn hostile_bodies(bytes: usize) -> impl Iterator<Item = Body> {
    let attempt = Allowances::DEFAULT.of(bytes);
    let budget = Duration::from_secs(2);
    [attempt / 4, attempt, attempt * 2, attempt * 10, budget]
        .into_iter()
        .map(move |cost| Body {
            bytes,
            cost,
            hostile: true,
        })
}

const LINEAR_PER_KIB: Duration = Duration::from_micros(5);
const TREE_PER_KIB: Duration = Duration::from_micros(40);

/// Mostly short, with a tail of long ones, and now and then one that the linear pass declines.
fn article(n: u32) -> Body {
    match n % 50 {
        0 => Body::ordinary(100, LINEAR_PER_KIB),
        10 | 20 | 30 => Body::ordinary(30, LINEAR_PER_KIB),
        25 => Body::ordinary(4, TREE_PER_KIB),
        n => Body::ordinary(1 + n % 8, LINEAR_PER_KIB),
    }
}

#[test]
fn articles_are_shown_promptly_whatever_the_flood_costs() {
    for hostile in [4 << 10, 64 << 10, 2 << 20]
        .into_iter()
        .flat_map(hostile_bodies)
    {
        let latencies = flood(vec![hostile], article);
        let p99 = latencies[latencies.len() * 99 / 100];
        assert!(p99 < RENDER_WAIT / 10, "p99 is {p99:?} under {hostile:?}");
    }
}

#[test]
fn in_a_mixed_flood_articles_wait_for_one_long_attempt_and_not_two() {
    for sizes_kib in [&[4, 64, 2048][..], &[256, 2048], &[64, 256, 1024, 1536]] {
        let hostile = sizes_kib.iter().flat_map(|kib| hostile_bodies(kib << 10));
        let latencies = flood(hostile.collect(), article);
        let p99 = latencies[latencies.len() * 99 / 100];
        assert!(
            p99 < Allowances::DEFAULT.max * 5 / 4,
            "p99 is {p99:?} under {sizes_kib:?} KiB"
        );
    }
}

#[test]
fn flood_of_short_bodies_starves_no_long_one() {
    for hostile in hostile_bodies(4 << 10) {
        let latencies = flood(vec![hostile], |n| match n % 50 {
            1 => Body::ordinary(2048, LINEAR_PER_KIB),
            26 => Body::ordinary(256, TREE_PER_KIB),
            _ => article(n),
        });
        let worst = latencies[latencies.len() - 1];
        assert!(
            worst < RENDER_WAIT / 2,
            "one took {worst:?} under {hostile:?}"
        );
    }
}
