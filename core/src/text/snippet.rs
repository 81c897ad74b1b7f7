//! The line that stands for a mail in an inbox.

use super::characters::{has_no_width, is_space};
use super::cut::word_end;
use super::looks::Hidden;
use super::pieces::{Piece, Pieces};
use super::plain::parts_words;
use crate::policy::QUOTE_ATTRIBUTE;

const SNIPPET_MAX_CHARS: usize = 200;

/// A preheader is hidden text before the first visible word. Any later hidden text is left out.
pub(crate) fn snippet(html: &str) -> String {
    let (mut line, hidden) = (Line::default(), Hidden::in_markup(html));
    let mut has_visible_word = false;
    // The depths at which the open preheader and the element being left out began.
    let (mut depth, mut preheader, mut left_out) = (0_usize, None, None);
    for piece in Pieces::new(html) {
        match piece {
            Piece::Start(tag) => {
                line.has_gap |= parts_words(tag.name);
                if tag.is_void() {
                    continue;
                }
                if left_out.is_none() {
                    let is_hidden = hidden.contains(tag, &tag.get("style").unwrap_or_default());
                    if tag.get(QUOTE_ATTRIBUTE).is_some() || (is_hidden && has_visible_word) {
                        left_out = Some(depth);
                    } else if is_hidden {
                        preheader.get_or_insert(depth);
                    }
                }
                depth += 1;
            }
            Piece::End(name) => {
                depth = depth.saturating_sub(1);
                left_out.take_if(|start| *start == depth);
                line.has_gap |=
                    parts_words(name) | preheader.take_if(|start| *start == depth).is_some();
            }
            Piece::Character(_) if left_out.is_some() => {}
            Piece::Character(character) => {
                has_visible_word |= line.push(character) && preheader.is_none();
            }
        }
        if line.chars > SNIPPET_MAX_CHARS {
            break;
        }
    }
    if let Some((limit, _)) = line.text.char_indices().nth(SNIPPET_MAX_CHARS) {
        line.text.truncate(word_end(&line.text, limit));
    }
    line.text
}

/// Words with one space between them, and no padding.
#[derive(Default)]
struct Line {
    text: String,
    chars: usize,
    has_gap: bool,
    /// The last character with no width since the last visible one, and how many there were.
    no_width: Option<(char, usize)>,
}

impl Line {
    /// Tells whether `character` is visible.
    fn push(&mut self, character: char) -> bool {
        if is_space(character) || character.is_whitespace() || character.is_control() {
            self.has_gap = true;
            return false;
        }
        if has_no_width(character) {
            self.no_width = Some((character, self.no_width.map_or(1, |(_, count)| count + 1)));
            return false;
        }
        let before = match (std::mem::take(&mut self.has_gap), self.no_width.take()) {
            _ if self.text.is_empty() => None,
            (true, _) => Some(' '),
            // One joiner between two letters is spelling.
            (false, Some((joiner @ ('\u{200c}' | '\u{200d}'), 1))) => Some(joiner),
            (false, _) => None,
        };
        self.text.extend(before.into_iter().chain([character]));
        self.chars += 1 + usize::from(before.is_some());
        true
    }
}
