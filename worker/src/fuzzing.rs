//! The protocol's two decoders, for fuzz targets. Built only with `--cfg fuzzing`; not public API.

use crate::{
    Confinement, Job, Rendered, child,
    protocol::{Transcript, greeting},
};

/// Takes `bytes` as what a child sends, after its greeting, in reply to `job`.
///
/// # Panics
///
/// If `job` is invalid, or the decoder has a bug.
pub fn decode_reply<J: Job>(job: &J, bytes: &[u8]) -> Option<Rendered<J::Output>> {
    let plan = job.plan().expect("the fuzz target's job is valid");
    let rendered = Transcript::decode_bytes(bytes, &plan.expected).ok()?;
    Some(rendered.map(|outputs| job.assemble(outputs)))
}

/// Whether `bytes` begin with the greeting of a usable child.
#[must_use]
pub fn decode_greeting(mut bytes: &[u8]) -> bool {
    use std::task::{Context, Poll, Waker};

    let read = std::pin::pin!(greeting::read(
        &mut bytes,
        "worker".as_ref(),
        Confinement::Seccomp
    ));
    matches!(
        read.poll(&mut Context::from_waker(Waker::noop())),
        Poll::Ready(Ok(_))
    )
}

/// Whether the child can load `json` as a request. Nothing is compiled or rendered.
#[must_use]
pub fn decode_request(json: &[u8]) -> bool {
    child::load(json.to_vec()).is_ok_and(|(request, mut contexts)| {
        (0..request.contexts).all(|_| contexts.load_next().is_ok())
    })
}
