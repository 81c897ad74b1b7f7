//! [`Verified`], alone in its module so that nothing else can reach its field.

use crate::Shape;

/// What starts the value of an attribute, or a URL in a style.
const OPENINGS: [&str; 3] = ["=\"", "url(\"", "url(&quot;"];

/// Markup that has passed the gate, so a page may print it unescaped where the content of a `div`,
/// an `article`, a `section`, an `li`, a `dd` or a `td` belongs.
///
/// Nothing outside this crate can make one, or change one.
///
/// ```compile_fail,E0423
/// let forged = fumehood_gate::Verified("<script>".into());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Verified(Box<str>);

impl Verified {
    pub(crate) fn new(markup: Box<str>) -> Self {
        Self(markup)
    }

    /// The markup.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same with other Base64 in each inline image for whose own `data` has any.
    ///
    /// What comes before the Base64 opens an attribute or a `url()`, or is text. In none of them can
    /// its digits be markup, or change a URL's scheme or type.
    #[must_use]
    pub fn with_image_data<D: AsRef<str>>(&self, mut data: impl FnMut(&str) -> Option<D>) -> Self {
        let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
        let (mut markup, mut from) = (String::new(), 0);
        for (at, _) in self.0.match_indices(";base64,") {
            let (before, start) = (self.0[..at].trim_end_matches(char::is_alphabetic), at + 8);
            let opening = before.strip_suffix("data:image/").unwrap_or_default();
            let digits = self.0[start..].bytes().take_while(|&it| is_digit(it));
            let end = start + digits.count();
            if OPENINGS.iter().any(|own| opening.ends_with(own))
                && let Some(digits) = data(&self.0[start..end])
                && let digits = digits.as_ref()
                && digits.bytes().all(is_digit)
            {
                markup.reserve(self.0.len() - from + digits.len());
                markup.extend([&self.0[from..start], digits]);
                from = end;
            }
        }
        Self((markup + &self.0[from..]).into())
    }

    /// Its start, up to `length` bytes, and the end tags of what is open there. A tag or a sheet that
    /// the cut falls in is left out. Every promise holds for a start if it does for the whole.
    pub fn cut(&self, mut length: usize) -> Self {
        while !self.0.is_char_boundary(length) {
            length = (length - 1).min(self.0.len());
        }
        let (mut kept, mut open) = (&self.0[..length], Vec::new());
        // Every `<` starts a tag, and the next `>` ends it.
        for (at, _) in kept.match_indices('<') {
            let tag = self.0[at + 1..].split('>').next().unwrap_or_default();
            let name = tag.split(' ').next().unwrap_or_default();
            let whole = match name {
                "style" => self.0[at..].find("</style>").unwrap_or_default() + "</style>".len(),
                _ => tag.len() + "<>".len(),
            };
            if at + whole > length {
                kept = &kept[..at];
                break;
            } else if name.starts_with('/') {
                open.pop();
            } else if !Shape::is_void_name(name) && !name.starts_with('!') {
                open.push(name);
            }
        }
        let end_tags = open.iter().rev().flat_map(|name| ["</", name, ">"]);
        Self([kept].into_iter().chain(end_tags).collect())
    }
}
