//! Tag names as numbers, so that the parser compares and matches integers.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use fumehood_gate::Shape;
use hashbrown::HashTable;

use super::prefix::Prefix;
use super::raw_name::{RawName, key_of};
use crate::hashing::StrongState;
use crate::large_vec::LargeVec;

/// A tag name in lower case. The known ones are the constants in [`tag`]; any other has its number
/// from the [`Names`] of one parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Name(u32);

macro_rules! known_names {
    ($($name:ident $(= $text:literal)?)*) => {
        #[expect(non_camel_case_types, reason = "spelled as in markup")]
        enum Number { $($name,)* }

        /// The known names, to match on.
        #[expect(non_upper_case_globals, reason = "spelled as in markup")]
        #[expect(dead_code, reason = "some are listed only because they are common")]
        pub(crate) mod tag {
            use super::{Name, Number};
            $(pub(crate) const $name: Name = Name(Number::$name as u32);)*
        }

        const TEXTS: &[&str] = &[$([$($text,)? stringify!($name)][0],)*];
    };
}

known_names! {
    nameless = ""
    // HTML
    a abbr acronym address applet area article aside audio b base basefont bdi bdo bgsound big
    blockquote body br button canvas caption center cite code col colgroup data datalist dd del
    details dfn dialog dir div dl dt em embed fieldset figcaption figure font footer form frame
    frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe image img input ins isindex kbd
    keygen label legend li link listing main map mark marquee menu meta nav nobr noembed noframes
    noscript object ol optgroup option p param picture plaintext pre q rb rp rt rtc ruby s samp script
    search section select selectedcontent small source span strike strong style sub summary sup table
    tbody td template textarea tfoot th thead time title tr track tt u ul var video wbr xmp
    // SVG
    svg circle defs desc foreignobject g path polygon rect symbol r#use = "use"
    // MathML
    math annotation annotation_xml = "annotation-xml" malignmark mfrac mglyph mi mn mo mrow ms msub
    msup mtext semantics
}

/// How many names are known. Their [`index`](Name::index) is below this.
pub(crate) const KNOWN_NAMES: usize = TEXTS.len();

impl Name {
    /// The known name that `raw` spells, in any letter case.
    #[cfg_attr(not(small_build), inline(always))]
    pub(crate) fn known(raw: RawName<'_>) -> Option<Self> {
        let mut slot = first_slot(raw.key());
        loop {
            let number = SLOTS[slot % SLOTS.len()];
            let spelling = SPELLINGS.get(usize::from(number)).filter(|_| number != 0)?;
            if raw.is(spelling.text, spelling.key) {
                return Some(Self(number.into()));
            }
            slot += 1;
        }
    }

    /// The name with this [`index`](Self::index).
    #[expect(
        clippy::cast_possible_truncation,
        reason = "no input has that many names"
    )]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// A small number, for tables.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The same for a table with one last entry for all the names that are not known.
    #[inline(always)]
    pub(crate) const fn table_index(self) -> usize {
        if self.index() < KNOWN_NAMES {
            self.index()
        } else {
            KNOWN_NAMES
        }
    }

    /// The text of a known name.
    #[inline]
    pub(crate) fn known_text(self) -> Option<&'static str> {
        TEXTS.get(self.index()).copied()
    }

    /// If `source` starts with this name's end tag in its usual spelling, what follows that.
    #[inline(always)]
    pub(crate) fn strip_end_tag(self, source: &[u8]) -> Option<&[u8]> {
        SPELLINGS.get(self.index())?.end_tag.strip_from(source)
    }

    /// If `source` starts with `<` and a common name in lower case, that name and what follows it.
    /// Checking a guess from two letters is cheaper than finding a name's end and looking it up.
    #[inline(always)]
    pub(crate) fn strip_common(source: &[u8]) -> Option<(Self, &[u8])> {
        let window: &[u8; 16] = source.first_chunk()?;
        // For the commonest, a branch spares the wait for two tables.
        match window {
            [b'<', b's', b'p', b'a', b'n', b' ', ..] => return Some((tag::span, &source[5..])),
            [b'<', b'p', b'>', ..] => return Some((tag::p, &source[2..])),
            [b'<', b'a', b' ', ..] => return Some((tag::a, &source[2..])),
            _ => {}
        }
        let number = GUESSES[guess_slot(window[1], window[2])];
        let rest = SPELLINGS
            .get(usize::from(number))?
            .opener
            .strip_from(source)?;
        matches!(rest, [b'>' | b' ' | b'\n' | b'/', ..]).then_some((Self(number.into()), rest))
    }

    /// What an HTML element of this name means for nesting.
    #[inline(always)]
    pub(crate) fn shape(self) -> &'static Shape {
        static SHAPES: LazyLock<[Shape; KNOWN_NAMES + 1]> = LazyLock::new(|| {
            std::array::from_fn(|index| Shape::of(TEXTS.get(index).unwrap_or(&"")))
        });
        &SHAPES[self.table_index()]
    }
}

/// Numbers the names of one input that are not known. The hash is keyed, since a stranger chose them.
#[derive(Default)]
pub(super) struct Names<'i> {
    hasher: StrongState,
    /// With half of its hash, so that the table grows without reading a text.
    numbers: HashTable<(Name, u32)>,
    texts: Vec<Cow<'i, str>>,
}

impl<'i> Names<'i> {
    #[inline(always)]
    pub(super) fn intern(&mut self, raw: RawName<'i>) -> Name {
        Name::known(raw).unwrap_or_else(|| self.intern_other(raw))
    }

    #[inline(never)]
    fn intern_other(&mut self, raw: RawName<'i>) -> Name {
        let text = raw.normalized();
        let hash = (self.hasher.hash_one(&text) >> 32) as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |&(name, other): &(Name, u32)| other == hash && self.other_text(name) == text;
        if let Some(&(name, _)) = self.numbers.find(widen(hash), is_same) {
            return name;
        }
        let name = Name::from_index(KNOWN_NAMES + self.texts.len());
        self.texts.push_large(text);
        (self.numbers).insert_unique(widen(hash), (name, hash), |&(_, hash)| widen(hash));
        name
    }

    /// The text of `name` if it is not a known one, and otherwise nothing.
    #[inline]
    pub(super) fn other_text(&self, name: Name) -> &str {
        let text = self.texts.get(name.index().wrapping_sub(KNOWN_NAMES));
        text.map_or("", |text| text)
    }
}

#[derive(Clone, Copy)]
struct NameSpelling {
    text: &'static str,
    key: u64,
    opener: Prefix,
    end_tag: Prefix,
}

impl NameSpelling {
    const fn of(text: &'static str) -> Self {
        Self {
            text,
            key: key_of(text),
            opener: Prefix::new(&["<", text]),
            end_tag: Prefix::new(&["</", text, ">"]),
        }
    }
}

static SPELLINGS: [NameSpelling; KNOWN_NAMES] = {
    let (mut spellings, mut index) = ([NameSpelling::of(""); KNOWN_NAMES], 0);
    while index < KNOWN_NAMES {
        spellings[index] = NameSpelling::of(TEXTS[index]);
        index += 1;
    }
    spellings
};

/// A hash table with linear probing, of the numbers of the known names. Zero is an empty slot. A
/// stranger chooses nothing that is stored, so the hash need not be keyed.
static SLOTS: [u8; 1024] = {
    let (mut slots, mut number) = ([0; 1024], 1_u8);
    while (number as usize) < KNOWN_NAMES {
        let mut slot = first_slot(key_of(TEXTS[number as usize]));
        while slots[slot % 1024] != 0 {
            slot += 1;
        }
        slots[slot % 1024] = number;
        number += 1;
    }
    slots
};

#[inline(always)]
const fn first_slot(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 54) as usize
}

/// The commonest elements in articles, no two with the same first two letters.
#[rustfmt::skip]
const COMMON: &[Name] = {
    #[allow(clippy::wildcard_imports, reason = "a list of names")]
    use tag::*;
    &[
        a, b, blockquote, br, code, dd, div, dt, em, figure, h1, h2, h3, h4, h5, h6, hr, i, img, li,
        ol, p, pre, span, strong, sup, table, tbody, td, th, tr, u, ul,
    ]
};

#[expect(
    clippy::cast_possible_truncation,
    reason = "`SLOTS` shows that they fit"
)]
static GUESSES: [u8; 4096] = {
    let (mut guesses, mut index) = ([0; 4096], 0);
    while index < COMMON.len() {
        let number = COMMON[index].0 as u8;
        match *TEXTS[number as usize].as_bytes() {
            [first, second, ..] => guesses[guess_slot(first, second)] = number,
            [only] => {
                guesses[guess_slot(only, b'>')] = number;
                guesses[guess_slot(only, b' ')] = number;
            }
            [] => {}
        }
        index += 1;
    }
    guesses
};

#[inline(always)]
const fn guess_slot(first: u8, second: u8) -> usize {
    (first as usize * 128 + second as usize) % 4096
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_known_name_is_found_in_any_case() {
        for (index, text) in TEXTS.iter().enumerate().skip(1) {
            let found = Name::known(RawName::new(&text.to_uppercase()));
            assert_eq!(found.map(Name::index), Some(index), "{text}");
            assert_eq!(Name::known(RawName::new(&format!("{text}\0"))), None);
        }
    }

    #[test]
    fn every_common_name_is_guessed_and_no_longer_one() {
        for &name in COMMON {
            let text = name.known_text().unwrap();
            let guess = |rest: &str| {
                let source = format!("<{text}{rest:16}");
                Name::strip_common(source.as_bytes()).map(|(name, rest)| (name, rest.len()))
            };
            assert_eq!([">", " id"].map(guess), [Some((name, 16)); 2]);
            // After a single letter, these are part of what the guess goes by.
            let expected = (text.len() > 1).then_some((name, 16));
            assert_eq!(["\n", "/>"].map(guess), [expected; 2]);
            assert_eq!(guess("x>"), None);
        }
    }

    #[test]
    fn other_names_are_equal_as_the_tokenizer_spells_them() {
        let mut names = Names::default();
        let [first, same, other] =
            ["X-\0", "x-\u{FFFD}", "x-"].map(|text| names.intern(RawName::new(text)));
        assert!(first == same && first != other);
        assert_eq!(names.other_text(first), "x-\u{FFFD}");
    }

    /// About ten pairs of this many have one hash.
    #[test]
    fn names_with_one_hash_stay_apart() {
        let texts: Vec<_> = (0..300_000).map(|number| format!("x{number}")).collect();
        let mut names = Names::default();
        for (number, text) in texts.iter().enumerate() {
            assert_eq!(
                names.intern(RawName::new(text)).index(),
                KNOWN_NAMES + number
            );
        }
    }
}
