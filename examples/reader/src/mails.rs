//! The sample mails of the inbox, as a mail server's parser would hand them over.

use fumehood_runtime::{TextFormat, plain_text_to_html};

#[derive(Debug)]
pub(crate) struct Mail {
    pub(crate) sender: &'static str,
    pub(crate) subject: &'static str,
    body: Body,
    /// Content ids and PNG files.
    pub(crate) attachments: &'static [(&'static str, &'static [u8])],
}

#[derive(Debug)]
enum Body {
    Html(&'static str),
    FlowedText(&'static str),
}

impl Mail {
    /// Not yet sanitized.
    pub(crate) fn html(&self) -> String {
        match self.body {
            Body::Html(html) => html.to_owned(),
            Body::FlowedText(text) => plain_text_to_html(text, TextFormat::Flowed),
        }
    }
}

/// A mail's id is its place here.
pub(crate) static MAILS: [Mail; 4] = [
    Mail {
        sender: "The seed shop",
        subject: "The spring list",
        body: Body::Html(include_str!("../samples/mail/seeds.html")),
        attachments: &[(
            "sprout@seeds.example",
            include_bytes!("../samples/mail/sprout.png"),
        )],
    },
    Mail {
        sender: "Plot 14",
        subject: "Re: The shed roof",
        body: Body::Html(include_str!("../samples/mail/reply.html")),
        attachments: &[],
    },
    Mail {
        sender: "The build desk",
        subject: "Re: Nightly build",
        body: Body::FlowedText(include_str!("../samples/mail/notice.txt")),
        attachments: &[],
    },
    Mail {
        sender: "Prize office",
        subject: "You have won the whole page",
        body: Body::Html(include_str!("../samples/mail/prize.html")),
        attachments: &[],
    },
];
