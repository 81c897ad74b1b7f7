//! Random schedules of requests, departures, results, panics and time.

use std::collections::HashSet;
use std::time::Duration;

use fumehood_fixtures::proptest_config;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::rig::{COSTLY, FINISH, Rig, Step, html};
use crate::{BodyRender, BodyRenderer, RENDER_WAIT, RenderError, SLOW_CLEAN};

#[derive(Clone, Debug)]
enum Event {
    Request(&'static str),
    Depart(Index),
    Step(Index, Step),
    Advance(Duration),
}

fn event() -> impl Strategy<Value = Event> {
    let step = prop_oneof![
        2 => Just(FINISH),
        6 => Just(Step::Spend(COSTLY)),
        1 => Just(Step::Finish(SLOW_CLEAN)),
        1 => Just(Step::Refuse),
        1 => Just(Step::Panic),
    ];
    prop_oneof![
        4 => select(&["a", "b", "c", "d", "e", "f"]).prop_map(Event::Request),
        5 => (any::<Index>(), step).prop_map(|(run, step)| Event::Step(run, step)),
        1 => any::<Index>().prop_map(Event::Depart),
        1 => (1..4_u32).prop_map(|thirds| Event::Advance(RENDER_WAIT * thirds / 3)),
    ]
}

async fn play(permits: usize, cache_entries: usize, events: Vec<Event>) {
    let rig = Rig::new(
        BodyRenderer::builder()
            .permits(permits)
            .cache_entries(cache_entries),
    );
    let mut requests = Vec::new();
    let (mut slow, mut panicked) = (HashSet::new(), HashSet::new());

    for event in events {
        let running = rig.running();
        match event {
            Event::Request(raw) => requests.push((raw, rig.request(raw).await)),
            Event::Depart(index) if !requests.is_empty() => {
                requests.remove(index.index(requests.len())).1.abort();
            }
            Event::Step(index, step) if !running.is_empty() => {
                let raw = index.get(&running);
                match step {
                    Step::Finish(SLOW_CLEAN) | Step::Refuse => slow.insert(raw.clone()),
                    Step::Panic => panicked.insert(raw.clone()),
                    _ => false,
                };
                rig.step(raw, step).await;
            }
            Event::Advance(time) => rig.advance(time).await,
            Event::Depart(_) | Event::Step(..) => {}
        }

        let running = rig.running();
        assert!(running.len() <= permits, "more cleans than permits");
        assert!(running.is_sorted_by(|a, b| a < b), "two cleans of one body");
        assert!(
            !running.iter().any(|raw| slow.contains(raw)),
            "a slow body cleaned again"
        );
        assert!(rig.renderer.cache_size().0 <= cache_entries);
    }

    // No time passes here, so a waiter gets out only if it is given a permit.
    while let Some(raw) = rig.running().first() {
        rig.step(raw, FINISH).await;
    }
    assert_eq!(
        (rig.renderer.in_flight(), rig.renderer.permits().load()),
        (0, (0, 0))
    );
    for (raw, request) in requests {
        match request.await.unwrap() {
            Ok(BodyRender::Unavailable) => {}
            Ok(BodyRender::TooSlow) => assert!(slow.contains(raw)),
            Err(RenderError::Panicked) => assert!(panicked.contains(raw)),
            result => assert_eq!(result, Ok(html(raw))),
        }
    }
}

proptest! {
    #![proptest_config(proptest_config(256))]

    #[test]
    fn promises_hold_under_any_schedule(
        permits in 0..4_usize,
        cache_entries in 0..3_usize,
        events in vec(event(), 0..50),
    ) {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_time().start_paused(true).build().unwrap();
        runtime.block_on(play(permits, cache_entries, events));
    }
}
