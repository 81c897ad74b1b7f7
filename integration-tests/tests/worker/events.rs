//! The callback for lifecycle events.

use std::{
    sync::mpsc,
    task::{Context, Waker},
    time::Duration,
};

use fumehood_worker::{ErrorKind, EventKind, Template};

use crate::support::{PATIENCE, SPINS, assert_works, builder};

#[tokio::test]
async fn the_callback_gets_each_step_and_one_outcome() {
    use EventKind::{
        Admission, Cancellation, Completion, Deadline, Failure, Overload, Shutdown, Start,
    };

    let (sender, events) = mpsc::channel();
    let settings = builder().max_children(1).max_waiting(0);
    let settings = settings.on_event(move |event| drop(sender.send(event.clone())));
    let next = || events.recv_timeout(PATIENCE).unwrap();
    let (worker, spins) = (settings.clone().build().unwrap(), Template::new(SPINS));

    assert_works(&worker).await;
    let story = [next(), next(), next()];
    assert_eq!(
        story.clone().map(|event| event.kind),
        [Admission, Start, Completion]
    );
    assert!(
        story
            .iter()
            .all(|event| event.operation == story[0].operation)
    );
    assert!(story[2].pid.is_some() && story[2].elapsed > story[0].elapsed);

    worker.render(&Template::new("{{"), &()).await.unwrap_err();
    let [.., last] = [next(), next(), next()];
    assert_eq!((last.kind, last.error), (Failure, Some(ErrorKind::Syntax)));

    let mut running = Box::pin(worker.render(&spins, &()));
    assert!(
        running
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
            .is_pending()
    );
    assert_eq!([next().kind, next().kind], [Admission, Start]);
    worker.render(&spins, &()).await.unwrap_err();
    drop(running);
    assert_eq!([next().kind, next().kind], [Overload, Cancellation]);

    worker.shutdown().await;
    worker.render(&spins, &()).await.unwrap_err();
    assert_eq!(next().kind, Shutdown);

    let hasty = settings
        .deadline(Duration::from_millis(20))
        .build()
        .unwrap();
    hasty.render(&spins, &()).await.unwrap_err();
    let ends = events
        .try_iter()
        .map(|event| event.kind)
        .filter(|kind| kind.is_terminal());
    assert_eq!(ends.collect::<Vec<_>>(), [Deadline]);
}

#[tokio::test]
async fn a_callback_that_panics_fails_no_operation() {
    assert_works(
        &builder()
            .on_event(|_| panic!("on purpose"))
            .build()
            .unwrap(),
    )
    .await;
}
