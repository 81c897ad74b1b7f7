//! ammonia writes the content of an allowed `iframe` as it found it. This takes that out again.

/// `html` is ammonia's output, where outside a frame every `<` opens a tag and the next `>` ends it.
/// A frame's content cannot hold `</iframe>`, since that would have ended the frame.
pub(super) fn emptied(mut html: &str) -> String {
    let mut emptied = String::with_capacity(html.len());
    // Every frame has a `sandbox`, and so a space after its name.
    while let Some(start) = html.find("<iframe ") {
        let content = html[start..]
            .find('>')
            .map_or(html.len(), |end| start + end + 1);
        emptied.push_str(&html[..content]);
        html = html[content..]
            .find("</iframe>")
            .map_or("", |end| &html[content + end..]);
    }
    emptied + html
}
