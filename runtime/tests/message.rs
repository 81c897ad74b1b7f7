//! Whole mail messages through the renderer.

#![cfg(feature = "mail")]

use fumehood_runtime::{
    BodyRenderer, Message, MessageContext, MessageError, MessageRender, PartRefusal, Policy,
    RawMessage, Sanitizer,
};

const TWO_PARTS: &str = "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nOne\n\
    --b\nContent-Type: text/html\n\nTwo<img src=cid:a>\n\
    --b\nContent-Type: image/gif\nContent-ID: <a>\n\nGIF\n--b--\n";

fn sanitizer() -> Sanitizer {
    Sanitizer::new().with_policy(Policy::mail())
}

fn renderer(permits: usize) -> BodyRenderer {
    let builder = BodyRenderer::builder().permits(permits);
    builder.sanitizer(sanitizer()).build()
}

async fn render(renderer: &BodyRenderer, bytes: &str) -> MessageRender {
    let render = renderer.render_message(bytes.into(), MessageContext::new());
    render.await.unwrap()
}

async fn shown(renderer: &BodyRenderer, bytes: &str) -> Message {
    match render(renderer, bytes).await {
        MessageRender::Message(message) => message,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_message_is_as_without_the_renderer_and_its_parts_are_cleaned_once() {
    let (renderer, raw) = (renderer(2), RawMessage::read(TWO_PARTS).unwrap());
    let direct = raw.clean(&sanitizer(), &MessageContext::new());
    for _ in 0..2 {
        assert_eq!(shown(&renderer, TWO_PARTS).await.parts(), direct.parts());
        assert_eq!(renderer.cleans(), 2);
    }
    // A cached part has no picture in it, so it cannot show that of another message.
    let other = shown(&renderer, &TWO_PARTS.replace("\nGIF", "\nFIG")).await;
    assert!(other.parts()[1].as_str().contains("base64,RklH"));
}

#[tokio::test]
async fn a_text_whose_markup_is_over_the_cap_is_shown() {
    let text = "<".repeat(600_000);
    let message = shown(&renderer(2), &format!("Subject: a\n\n{text}")).await;
    assert!(message.text() == text);
}

#[tokio::test]
async fn a_refused_part_leaves_the_others() {
    let costly = format!("<p><b title={}>{}", "a".repeat(8000), "<p>x".repeat(4000));
    let message = shown(&renderer(2), &TWO_PARTS.replace("Two", &costly)).await;
    assert_eq!(message.text(), "One");
    assert_eq!(
        message.attachments()[0].refusal(),
        Some(PartRefusal::TooSlow)
    );
}

#[tokio::test]
async fn a_message_that_is_not_shown_says_why() {
    let (busy, junk) = (
        render(&renderer(0), TWO_PARTS).await,
        render(&renderer(1), "<p>").await,
    );
    assert!(matches!(busy, MessageRender::Unavailable));
    assert!(matches!(
        junk,
        MessageRender::Refused(MessageError::NotAMessage)
    ));
}
