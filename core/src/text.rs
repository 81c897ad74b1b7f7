//! Plain text from sanitized markup.
//!
//! Sanitized markup has one spelling: every `<` opens a tag, the next `>` closes it, and text holds
//! only four character references. So this needs no parser.

/// What stands between two words. Of several gaps in a row, the widest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    Cell,
    Line,
    Block,
}

impl Gap {
    fn around(element: &str) -> Self {
        match element {
            "img" | "input" | "video" | "audio" | "iframe" | "button" | "marquee" => Self::Space,
            "td" | "th" => Self::Cell,
            "br" | "li" | "dt" | "dd" | "tr" | "caption" | "summary" | "figcaption" | "legend"
            | "option" => Self::Line,
            "address" | "article" | "aside" | "blockquote" | "center" | "details" | "dialog"
            | "dir" | "div" | "dl" | "fieldset" | "figure" | "footer" | "h1" | "h2" | "h3"
            | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr" | "listing" | "main" | "menu"
            | "nav" | "ol" | "p" | "pre" | "search" | "section" | "table" | "ul" => Self::Block,
            _ => Self::None,
        }
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Space => " ",
            Self::Cell => "\t",
            Self::Line => "\n",
            Self::Block => "\n\n",
        }
    }
}

#[derive(Default)]
struct Words {
    text: String,
    gap: Gap,
    open_pres: usize,
    /// Whether the open formula has had a token.
    is_after_token: bool,
}

impl Words {
    fn tag(&mut self, tag: &str) {
        let name = tag.split(' ').next().unwrap_or(tag);
        match name {
            "pre" => self.open_pres += 1,
            "/pre" => self.open_pres = self.open_pres.saturating_sub(1),
            // Without its layout, a half would read as twelve.
            "mi" | "mn" | "mo" | "ms" | "mtext" => {
                if self.is_after_token {
                    self.gap = self.gap.max(Gap::Space);
                }
                self.is_after_token = true;
            }
            "/math" => self.is_after_token = false,
            _ => {}
        }
        self.gap = match (name, self.gap) {
            // Two line breaks are how many authors write a paragraph.
            ("br", Gap::Line) => Gap::Block,
            _ => self.gap.max(Gap::around(name.trim_start_matches('/'))),
        };
    }

    fn character(&mut self, character: char) {
        if self.open_pres == 0 && character.is_ascii_whitespace() {
            self.gap = self.gap.max(Gap::Space);
            return;
        }
        let gap = std::mem::take(&mut self.gap);
        if gap == Gap::Block {
            self.trim_end();
        }
        if !self.text.is_empty() {
            self.text.push_str(gap.as_str());
        }
        self.text.push(character);
    }

    /// A `pre` often ends in a line break.
    fn trim_end(&mut self) {
        self.text.truncate(self.text.trim_ascii_end().len());
    }
}

pub(crate) fn from_sanitized(html: &str) -> String {
    let mut words = Words::default();
    let mut characters = html.chars();
    while let Some(character) = characters.next() {
        let mut take_until = |end: char| {
            let (taken, rest) = characters.as_str().split_once(end).unwrap_or_default();
            characters = rest.chars();
            taken
        };
        match character {
            '<' => words.tag(take_until('>')),
            '&' => words.character(match take_until(';') {
                "lt" => '<',
                "gt" => '>',
                "nbsp" => ' ',
                _ => '&',
            }),
            _ => words.character(character),
        }
    }
    words.trim_end();
    words.text
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_stay_apart_and_words_stay_whole() {
        for (html, text) in [
            ("", ""),
            ("<p>one</p><p>two</p>", "one\n\ntwo"),
            ("one<div>two</div>three", "one\n\ntwo\n\nthree"),
            ("un<b>believ</b>able", "unbelievable"),
            ("  a \n\t b&nbsp;c ", "a b c"),
            ("a<br>b<br> <br>c", "a\nb\n\nc"),
            ("<ul><li>a<li>b</ul>", "a\nb"),
            ("<table><tr><td>a<td>b<tr><td>c</table>", "a\tb\nc"),
            ("<pre>a\n  b</pre> c  d", "a\n  b\n\nc d"),
            ("<pre>a\n</pre><pre> b\n</pre>", "a\n\n b"),
            ("a<img alt='x > y'>b", "a b"),
            ("&lt;b&gt; &amp;lt; &eacute;", "<b> &lt; é"),
        ] {
            assert_eq!(crate::clean(html).unwrap().to_text(), text, "{html}");
        }
    }
}
