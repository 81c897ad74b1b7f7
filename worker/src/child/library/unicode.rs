//! Python's classes and cases of characters, where Rust's are others.

use icu_casemap::{CaseMapper, options::TitlecaseOptions};
use icu_locale_core::LanguageIdentifier;
use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{GeneralCategory, GeneralCategoryGroup, NumericType, XidContinue, XidStart},
};

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn numeric_type(c: char) -> NumericType {
    CodePointMapData::<NumericType>::new().get(c)
}

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1c}'..='\u{1f}')
}

pub(super) fn is_letter(c: char) -> bool {
    GeneralCategoryGroup::Letter.contains(category(c))
}

pub(super) fn is_decimal(c: char) -> bool {
    numeric_type(c) == NumericType::Decimal
}

pub(super) fn is_digit(c: char) -> bool {
    is_decimal(c) || numeric_type(c) == NumericType::Digit
}

pub(super) fn is_numeric(c: char) -> bool {
    numeric_type(c) != NumericType::None
}

pub(super) fn is_alphanumeric(c: char) -> bool {
    is_letter(c) || is_numeric(c)
}

/// `\w`
pub(super) fn is_word(c: char) -> bool {
    is_alphanumeric(c) || c == '_'
}

pub(in crate::child) fn is_printable(c: char) -> bool {
    let unprintable = GeneralCategoryGroup::Other.union(GeneralCategoryGroup::Separator);
    c == ' ' || !unprintable.contains(category(c))
}

pub(super) fn is_title(c: char) -> bool {
    category(c) == GeneralCategory::TitlecaseLetter
}

pub(super) fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || is_title(c)
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c| c == '_' || CodePointSetData::new::<XidStart>().contains(c))
        && (text.chars()).all(|c| CodePointSetData::new::<XidContinue>().contains(c))
}

/// A decimal digit of any script, as the ASCII one. Unicode has each script's ten in a row.
pub(super) fn ascii_digit(c: char) -> Option<char> {
    let before = ('\0'..=c)
        .rev()
        .take_while(|&c| is_decimal(c))
        .count()
        .checked_sub(1)?;
    char::from_digit(u32::try_from(before % 10).ok()?, 10)
}

pub(super) fn casefold(text: &str) -> String {
    CaseMapper::new().fold_string(text).into_owned()
}

#[derive(Clone, Copy)]
pub(super) enum Case {
    Lower,
    Title,
    Upper,
}

/// Gives each character the case that `choose` picks for it and the one before it.
pub(super) fn recase(text: &str, choose: impl Fn(Option<char>, char) -> Option<Case>) -> String {
    // The lower case of a sigma depends on its neighbours, so it is taken from that of the whole.
    let (lower, mut recased, mut before) = (text.to_lowercase(), String::new(), None);
    let mut lower = lower.chars();
    for c in text.chars() {
        let own_lower: String = lower.by_ref().take(c.to_lowercase().len()).collect();
        match choose(before.replace(c), c) {
            None => recased.push(c),
            Some(Case::Lower) => recased += &own_lower,
            Some(Case::Upper) => recased.extend(c.to_uppercase()),
            Some(Case::Title) => {
                let (language, options) =
                    (LanguageIdentifier::UNKNOWN, TitlecaseOptions::default());
                recased += &CaseMapper::new().titlecase_segment_with_only_case_data_to_string(
                    c.encode_utf8(&mut [0; 4]),
                    &language,
                    options,
                );
            }
        }
    }
    recased
}
