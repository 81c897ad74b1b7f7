//! A whole mail message. Each of its parts is rendered like any body, with the cache and the permits.
//!
//! Reading and decoding take linear time, as hashing does, and so they wait for the same turns.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fumehood_core::{Budget, Sanitizer};
use fumehood_mail::limits::MESSAGE_MAX_BYTES;
use fumehood_mail::{
    Message, MessageContext, MessageError, PartBody, PartQueue, PartRefusal, RawMessage,
};
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::permits::Permit;
use crate::render::{BodyRender, RenderError};
use crate::renderer::BodyRenderer;
use crate::scheduler::Task;

/// How the render of a message ended.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum MessageRender {
    /// The message. A part that was too large or too slow is among its attachments.
    Message(Message),
    /// The bytes are no message, or pass a limit on reading one.
    Refused(MessageError),
    /// The renderer is too busy. The parts that were done are cached, and a later try may succeed.
    Unavailable,
}

enum Step {
    Clean(Box<(PartQueue, PartBody)>),
    Done(Box<MessageRender>),
}

impl Step {
    fn next(mut queue: PartQueue) -> Self {
        match queue.next_body() {
            Some(body) => Self::Clean(Box::new((queue, body))),
            None => Self::Done(Box::new(MessageRender::Message(queue.finish()))),
        }
    }
}

impl BodyRenderer {
    /// Renders the mail message in `bytes` under this renderer's policy, which is usually
    /// [`Policy::mail`](crate::Policy::mail). It needs the crate's feature `mail`.
    ///
    /// The parts share one budget, and a message holds one permit at a time. Each part may wait as
    /// long as a body does.
    ///
    /// # Errors
    ///
    /// As for [`render_with`](Self::render_with).
    pub async fn render_message(
        &self,
        bytes: Vec<u8>,
        context: MessageContext,
    ) -> Result<MessageRender, RenderError> {
        let (length, sanitizer) = (bytes.len(), self.cleaning.sanitizer());
        if length > MESSAGE_MAX_BYTES {
            return Ok(MessageRender::Refused(MessageError::TooLarge));
        }
        let input_bytes = self.cleaning.cleaner().input_bytes();
        let budget = sanitizer.map_or(Budget::DEFAULT, Sanitizer::budget);
        let budget = budget.with_input_bytes(input_bytes);
        let read = move || match RawMessage::read(bytes) {
            Ok(raw) => Step::next(PartQueue::new(raw, budget, context)),
            Err(error) => Step::Done(Box::new(MessageRender::Refused(error))),
        };
        let mut step = self.in_turn(length, read).await?;
        loop {
            let (mut queue, body) = match step {
                Step::Clean(next) => *next,
                Step::Done(render) => return Ok(*render),
            };
            let renderer = match sanitizer {
                Some(own) => self.with_sanitizer(own.clone().with_budget(body.budget)),
                None => self.clone(),
            };
            let result = match renderer.render_with(body.html, body.context).await? {
                BodyRender::Html(html) => Ok(html),
                BodyRender::TooLarge => Err(PartRefusal::TooLarge),
                BodyRender::TooSlow => Err(PartRefusal::TooSlow),
                BodyRender::Unavailable => return Ok(MessageRender::Unavailable),
            };
            let go_on = move || {
                queue.record(result);
                Step::next(queue)
            };
            step = self.in_turn(length, go_on).await?;
        }
    }

    /// Does `work` for a message of this length, on a thread of the renderer's.
    async fn in_turn(
        &self,
        length: usize,
        work: impl FnOnce() -> Step + Send + 'static,
    ) -> Result<Step, RenderError> {
        let (sender, receiver) = oneshot::channel();
        let then = move |turn: Option<Permit>| {
            let step = match turn.filter(|_| !sender.is_closed()) {
                Some(_turn) => catch_unwind(AssertUnwindSafe(work)),
                None => Ok(Step::Done(Box::new(MessageRender::Unavailable))),
            };
            _ = sender.send(step.map_err(|_| RenderError::Panicked));
        };
        (self.shared.permits).request(Task::Hash, length, Instant::now(), then);
        receiver.await.map_err(|_| RenderError::ShuttingDown)?
    }
}
