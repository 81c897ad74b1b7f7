//! The ways in which a body is read.

use std::cell::OnceCell;

use super::{Name, tag};

/// Elements that hide their content or read it as text, and that feeds write self-closed.
#[rustfmt::skip]
const SWALLOWERS: [Name; 14] = [
    tag::applet, tag::audio, tag::iframe, tag::marquee, tag::noembed, tag::noframes, tag::noscript,
    tag::object, tag::script, tag::style, tag::textarea, tag::title, tag::video, tag::xmp,
];

pub(crate) enum Dialect<'a> {
    /// As ammonia reads it: a browser with scripting on.
    Standard,
    /// The same, for the layers that stand in for other sanitizers.
    Adapted {
        /// For a caller that cannot refuse: once the copies of formatting elements come to this many
        /// bytes of markup, the parser makes no more. Their text stays.
        copy_bytes_max: Option<usize>,
        keeps_comments: bool,
    },
    /// As its author meant it, for the repairs: `noscript` holds markup, and an element that was
    /// closed the XML way does not swallow the rest of the article.
    Feed {
        body: &'a str,
        has_frame_end: OnceCell<bool>,
    },
}

impl<'a> Dialect<'a> {
    pub(crate) fn feed(body: &'a str) -> Self {
        Self::Feed {
            body,
            has_frame_end: OnceCell::new(),
        }
    }

    pub(super) fn has_scripting(&self) -> bool {
        !matches!(self, Self::Feed { .. })
    }

    pub(super) fn keeps_comments(&self) -> bool {
        matches!(
            self,
            Self::Adapted {
                keeps_comments: true,
                ..
            }
        )
    }

    pub(super) fn copy_bytes_max(&self) -> Option<usize> {
        match *self {
            Self::Adapted { copy_bytes_max, .. } => copy_bytes_max,
            Self::Standard | Self::Feed { .. } => None,
        }
    }

    /// Whether to read a start tag as if its end tag came next.
    #[inline(always)]
    pub(super) fn ends_at_once(&self, name: Name, self_closing: bool) -> bool {
        (self_closing || name == tag::iframe) && self.is_meant_to_end(name, self_closing)
    }

    #[inline(never)]
    fn is_meant_to_end(&self, name: Name, self_closing: bool) -> bool {
        let Self::Feed {
            body,
            has_frame_end,
        } = self
        else {
            return false;
        };
        if self_closing {
            return SWALLOWERS.contains(&name);
        }
        // `<iframe src=/map/>` is not self-closed, since the slash belongs to the value.
        !has_frame_end.get_or_init(|| contains_frame_end(body))
    }
}

fn contains_frame_end(body: &str) -> bool {
    // The usual spelling is far quicker to find.
    memchr::memmem::find(body.as_bytes(), b"</iframe").is_some()
        || memchr::memmem::find_iter(body.as_bytes(), "</")
            .filter_map(|at| body.get(at..at + "</iframe".len()))
            .any(|tag| tag.eq_ignore_ascii_case("</iframe"))
}
