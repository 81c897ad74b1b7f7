//! The numbers that a browser puts before the items of an ordered list.
//!
//! <https://html.spec.whatwg.org/multipage/grouping-content.html#ordinal-value>

use std::cell::OnceCell;

use super::pieces::{Piece, Pieces, WrittenTag};

pub(super) fn is_list(name: &str) -> bool {
    matches!(name, "dir" | "menu" | "ol" | "ul")
}

pub(super) struct Numbering<'a> {
    html: &'a str,
    /// `None` for a list with no numbers.
    open_lists: Vec<Option<Counter>>,
    lists_seen: usize,
    /// How many items each list of `html` has. Only a reversed list needs to know.
    item_counts: OnceCell<Vec<i32>>,
}

struct Counter {
    next: i32,
    step: i32,
    numerals: Numerals,
}

impl<'a> Numbering<'a> {
    pub(super) fn new(html: &'a str) -> Self {
        Self {
            html,
            open_lists: Vec::new(),
            lists_seen: 0,
            item_counts: OnceCell::new(),
        }
    }

    pub(super) fn open_list(&mut self, list: WrittenTag<'_>) {
        let counter = (list.name == "ol").then(|| {
            let is_reversed = list.get("reversed").is_some();
            let next = match list.integer("start") {
                Some(start) => start,
                None if is_reversed => {
                    self.item_counts.get_or_init(|| item_counts(self.html))[self.lists_seen]
                }
                None => 1,
            };
            Counter {
                next,
                step: if is_reversed { -1 } else { 1 },
                numerals: Numerals::of(list).unwrap_or(Numerals::Decimal),
            }
        });
        self.open_lists.push(counter);
        self.lists_seen += 1;
    }

    pub(super) fn close_list(&mut self) {
        self.open_lists.pop();
    }

    /// Counts `item`, and gives its number if its list has numbers.
    pub(super) fn number(&mut self, item: WrittenTag<'_>) -> Option<String> {
        let counter = self.open_lists.last_mut()?.as_mut()?;
        let number = item.integer("value").unwrap_or(counter.next);
        counter.next = number.saturating_add(counter.step);
        Some(Numerals::of(item).unwrap_or(counter.numerals).write(number))
    }
}

fn item_counts(html: &str) -> Vec<i32> {
    let (mut counts, mut open_lists) = (Vec::<i32>::new(), Vec::new());
    for piece in Pieces::new(html).tags() {
        match piece {
            Piece::Start(tag) if is_list(tag.name) => {
                open_lists.push(counts.len());
                counts.push(0);
            }
            Piece::Start(WrittenTag { name: "li", .. }) => {
                if let Some(&list) = open_lists.last() {
                    counts[list] = counts[list].saturating_add(1);
                }
            }
            Piece::End(name) if is_list(name) => _ = open_lists.pop(),
            _ => {}
        }
    }
    counts
}

#[derive(Clone, Copy)]
enum Numerals {
    Decimal,
    LowerLetters,
    UpperLetters,
    LowerRoman,
    UpperRoman,
}

impl Numerals {
    fn of(tag: WrittenTag<'_>) -> Option<Self> {
        match &*tag.get("type")? {
            "1" => Some(Self::Decimal),
            "a" => Some(Self::LowerLetters),
            "A" => Some(Self::UpperLetters),
            "i" => Some(Self::LowerRoman),
            "I" => Some(Self::UpperRoman),
            _ => None,
        }
    }

    fn write(self, number: i32) -> String {
        match (self, u32::try_from(number)) {
            (Self::LowerLetters, Ok(number @ 1..)) => letters(number),
            (Self::UpperLetters, Ok(number @ 1..)) => letters(number).to_ascii_uppercase(),
            (Self::LowerRoman, Ok(number @ 1..4000)) => roman(number),
            (Self::UpperRoman, Ok(number @ 1..4000)) => roman(number).to_ascii_uppercase(),
            _ => number.to_string(),
        }
    }
}

/// `a` to `z`, then `aa`.
fn letters(mut number: u32) -> String {
    let mut letters = String::new();
    while number > 0 {
        number -= 1;
        letters.insert(0, char::from(b'a' + (number % 26) as u8));
        number /= 26;
    }
    letters
}

fn roman(mut number: u32) -> String {
    #[rustfmt::skip]
    const NUMERALS: [(u32, &str); 13] = [
        (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"),
        (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
    ];
    let mut written = String::new();
    for (value, numeral) in NUMERALS {
        while number >= value {
            written.push_str(numeral);
            number -= value;
        }
    }
    written
}
