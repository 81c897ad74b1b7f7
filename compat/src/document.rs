//! The result of a clean.

use std::{fmt, io};

/// Cleaned HTML. Print it, or turn it into a `String`, which copies nothing.
///
/// ```
/// let document = fumehood_ammonia::Builder::new().clean("<b>Hello");
/// assert_eq!(String::from(document), "<b>Hello</b>");
/// ```
#[derive(Clone)]
pub struct Document(pub(crate) String);

impl Document {
    /// Writes the HTML as UTF-8.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write_to<W: io::Write>(&self, mut writer: W) -> io::Result<()> {
        writer.write_all(self.0.as_bytes())
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({})", self.0)
    }
}

impl From<Document> for String {
    fn from(document: Document) -> Self {
        document.0
    }
}
