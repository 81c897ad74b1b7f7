//! The two tags of an element that has no attributes, in a form that is quick to write.
//!
//! A copy of unknown length is a call out of WebAssembly. So each tag is copied with padding, which is then cut off.

const PADDED_BYTES: usize = 16;

pub(super) struct PlainTags {
    padded: Box<str>,
    name_bytes: usize,
}

impl PlainTags {
    /// `None` if the name is too long.
    pub(super) fn new(name: &str) -> Option<Self> {
        let (start, end) = (["<", name, ">"].concat(), ["</", name, ">"].concat());
        (name.is_ascii() && end.len() <= PADDED_BYTES).then(|| Self {
            padded: format!("{start:PADDED_BYTES$}{end:PADDED_BYTES$}").into(),
            name_bytes: name.len(),
        })
    }

    #[inline(always)]
    pub(super) fn write_start(&self, markup: &mut String) {
        self.write(0, "<>".len(), markup);
    }

    #[inline(always)]
    pub(super) fn write_end(&self, markup: &mut String) {
        self.write(PADDED_BYTES, "</>".len(), markup);
    }

    #[inline(always)]
    fn write(&self, from: usize, other_bytes: usize, markup: &mut String) {
        let length = markup.len() + self.name_bytes + other_bytes;
        markup.push_str(&self.padded[from..from + PADDED_BYTES]);
        markup.truncate(length);
    }
}
