//! Inline pictures, embedded and at the service's URLs.

use fumehood_core::PolicyOption;
use fumehood_mail::{Context, Message, MessageContext, Policy, RawMessage, Sanitizer};

use crate::support::{PNG, clean, html, markup, multipart, names, picture};

fn served(bytes: &str) -> Message {
    let context = MessageContext::new().with_attachment_urls("/part?of=7&number=");
    fumehood_mail::clean(bytes, &context.unwrap()).unwrap()
}

#[test]
fn a_picture_shows_once_and_where_the_html_names_it() {
    let untyped = "Content-Type: application/octet-stream\nContent-ID: a\n";
    for (reference, fields) in [
        ("<img src=cid:a%40B>", "Content-ID: <A@b> (logo)\n"),
        ("<p style='background:url(cid:a)'>", "Content-ID: a\n"),
        ("<style>p{background:url(cid:a)}</style>", "Content-ID: a\n"),
        ("<img src=cid:a>", untyped),
        ("<img src=' plan.png'>", "Content-Location: plan.png\n"),
        (
            "<img src=https://a.example/a>",
            "Content-Location: https://a.example/a\n",
        ),
        (
            "<img src=cid:plan.png>",
            "Content-ID: a\nContent-Disposition: inline; filename=plan.png\n",
        ),
        (
            "<img src=img/a.png>",
            "Content-Location: https://a.example/p/img/a.png\n",
        ),
        (
            "<img src=cid:plan.png>",
            "Content-Disposition: inline; filename=plan.png\n",
        ),
    ] {
        let page = format!(
            "Content-Location: https://a.example/p/a.html\n{}",
            html(reference)
        );
        let bytes = multipart("related", &[&page, &picture(fields, PNG)]);
        let embedded = format!("data:image/png;base64,{PNG}");
        for (message, url) in [(clean(&*bytes), &*embedded), (served(&bytes), "number=1")] {
            assert_eq!(markup(&message).matches(url).count(), 1, "{reference}");
            assert_eq!((message.parts().len(), message.blocked_resources()), (1, 0));
            assert!(message.attachments().is_empty(), "{reference}");
        }
        let file = RawMessage::read(bytes).unwrap().attachment(1).unwrap();
        assert!(file.bytes().starts_with(b"\x89PNG"));
        assert_eq!(file.http_headers()[0].1, "image/png");
    }
}

#[test]
fn a_picture_that_no_html_shows_is_a_part_of_its_own() {
    let photo = picture(
        "Content-ID: <a>\nContent-Disposition: inline; filename*=''%22%3E.png\n",
        PNG,
    );
    let bytes = multipart("mixed", &[&html("<!--<img src=cid:a>-->"), &photo, "\nBye"]);
    for message in [clean(&*bytes), served(&bytes)] {
        let alone = message.parts()[1].as_str();
        assert!(alone.contains("alt=\"&quot;&gt;.png\""), "{alone}");
        assert!(message.attachments()[0].is_shown());
    }
}

#[test]
fn a_picture_shows_under_every_policy_or_else_is_listed() {
    let without = Policy::mail().into_builder().remove_tags(["img"]);
    for (policy, is_shown) in [
        (Policy::default(), true),
        (Policy::article(), true),
        (without.build().unwrap(), false),
    ] {
        let sanitizer = Sanitizer::new().with_policy(policy);
        let named = picture("Content-ID: a\n", PNG);
        let parts = [&*html("a<img src=cid:a>"), &named, &picture("", PNG)];
        let raw = RawMessage::read(multipart("mixed", &parts)).unwrap();
        let message = raw.clean(&sanitizer, &MessageContext::new());
        let counts = [markup(&message).matches(PNG).count(), names(&message).len()];
        assert_eq!(counts, if is_shown { [2, 0] } else { [0, 2] });
    }
}

#[test]
fn of_two_pictures_with_one_id_each_html_shows_its_own() {
    let group = |data| {
        multipart(
            "related",
            &[&html("<img src=cid:a>"), &picture("Content-ID: a\n", data)],
        )
    };
    let enclosed = |body| format!("Content-Type: message/rfc822\n\n{body}");
    let stranger = enclosed(html("<img src=cid:a>"));
    let message = clean(multipart(
        "mixed",
        &[&group("AAAA"), &group("BBBB"), &stranger],
    ));
    let has = |data| {
        message
            .parts()
            .iter()
            .map(|part| part.as_str().contains(data))
            .collect::<Vec<_>>()
    };
    assert_eq!(has("base64,AAAA"), [true, false, false]);
    assert_eq!(has("base64,BBBB"), [false, true, false]);
}

#[test]
fn an_id_wins_over_the_name_of_a_file() {
    let named = picture("Content-Disposition: inline; filename=a\n", "AAAA");
    let parts = [
        &*html("<img src=cid:a>"),
        &named,
        &picture("Content-ID: a\n", "BBBB"),
    ];
    let message = clean(multipart("related", &parts));
    assert!(message.parts()[0].as_str().contains("base64,BBBB"));
}

#[test]
fn a_url_that_could_run_script_is_turned_down() {
    for start in ["javascript:", "data:text/html,", ""] {
        assert!(MessageContext::new().with_attachment_urls(start).is_err());
    }
}

#[test]
fn messages_that_differ_only_in_their_pictures_do_not_share_a_sheet() {
    let part = html("<style>p{background:url(cid:a)}</style>");
    let [first, second] = ["AAAA", "BBBB"].map(|data| {
        let message = clean(multipart(
            "related",
            &[&part, &picture("Content-ID: a\n", data)],
        ));
        markup(&message).replace(data, "")
    });
    assert_ne!(first, second);
}

#[test]
fn a_picture_that_declares_millions_of_pixels_in_a_few_bytes_is_only_listed() {
    let header = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x40\0\0\0\x40\0\x08\0\0\0\0";
    let message = clean(picture("", &data_encoding::BASE64.encode(header)));
    assert!(message.parts().is_empty());
    assert_eq!(names(&message), ["part-0.png"]);
}

#[test]
fn remote_content_waits_for_consent_under_every_policy() {
    let body = "a<img src=https://a.example/b.jpg><img src=cid:a><a href=https://a.example/>b</a>";
    let parts = [&*html(body), &picture("Content-ID: a\n", PNG)];
    let raw = RawMessage::read(multipart("related", &parts)).unwrap();
    let never_blocks = Policy::mail()
        .into_builder()
        .disable([PolicyOption::BlockRemoteContent]);
    for (policy, blocks) in [
        (Policy::default(), true),
        (Policy::article(), true),
        (Policy::broad(), true),
        (Policy::mail(), true),
        (never_blocks.build().unwrap(), false),
    ] {
        let sanitizer = Sanitizer::new().with_policy(policy);
        for may_load in [false, true] {
            let context = Context::new().with_remote_content(may_load);
            let message = raw.clone().clean(&sanitizer, &context.into());
            let (markup, is_blocked) = (markup(&message), blocks && !may_load);
            assert_eq!(markup.contains("b.jpg"), !is_blocked, "{markup}");
            assert_eq!(message.blocked_resources(), usize::from(is_blocked));
            assert!(markup.contains(PNG) && markup.contains("href="), "{markup}");
        }
    }
}
