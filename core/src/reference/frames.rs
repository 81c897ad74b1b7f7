//! ammonia writes an allowed `iframe` whatever its source, with its content as it found it. This takes
//! the content out again, and the whole frame if it has lost its `src`.

/// `html` is ammonia's output, where outside a frame every `<` opens a tag and the next `>` ends it.
/// A frame's content cannot hold `</iframe>`, since that would have ended the frame.
pub(super) fn emptied(mut html: &str) -> String {
    let mut emptied = String::with_capacity(html.len());
    // Every frame has a `sandbox`, and so a space after its name.
    while let Some((before, frame)) = html.split_once("<iframe ") {
        let (attributes, content) = frame.split_once('>').unwrap_or_default();
        emptied.push_str(before);
        // Between quotation marks, every other part is a name.
        if attributes
            .split('"')
            .step_by(2)
            .any(|name| name.trim_start() == "src=")
        {
            emptied.extend(["<iframe ", attributes, "></iframe>"]);
        }
        html = content.split_once("</iframe>").map_or("", |(_, rest)| rest);
    }
    emptied + html
}
