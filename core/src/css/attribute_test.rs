//! An attribute selector, decided here and not in the browser.
//!
//! The markup that the browser gets is not the sender's: attributes are gone, and URLs are the
//! service's own and may hold its secrets. So each selector is tried on the attributes as they were
//! sent, and an element lists the numbers of those that it matches in [`fumehood_gate::css::MATCHES_ATTRIBUTE`].

use cssparser::{Parser, Token};

use super::style_writer::{Rejected, lower_case, require};

/// Of the attributes whose values HTML compares in any case, those that mail has.
const CASELESS: [&str; 12] = [
    "align", "bgcolor", "clear", "color", "dir", "face", "lang", "rel", "target", "text", "type",
    "valign",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Exists,
    Equals,
    HasWord,
    IsLanguage,
    StartsWith,
    EndsWith,
    Contains,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AttributeTest {
    /// In lower case.
    pub(crate) name: String,
    pub(super) operator: Operator,
    pub(super) value: String,
    pub(super) ignores_case: bool,
}

impl AttributeTest {
    /// Reads what stands between the square brackets.
    pub(super) fn read(parser: &mut Parser<'_>) -> Result<Self, Rejected> {
        let name = parser
            .expect_ident()
            .map_err(|_| Rejected)?
            .to_ascii_lowercase();
        let operator = match parser.next() {
            Err(_) => Operator::Exists,
            Ok(Token::Delim('=')) => Operator::Equals,
            Ok(Token::IncludeMatch) => Operator::HasWord,
            Ok(Token::DashMatch) => Operator::IsLanguage,
            Ok(Token::PrefixMatch) => Operator::StartsWith,
            Ok(Token::SuffixMatch) => Operator::EndsWith,
            Ok(Token::SubstringMatch) => Operator::Contains,
            Ok(_) => return Err(Rejected),
        };
        let mut value = String::new();
        if operator != Operator::Exists {
            value.push_str(parser.expect_ident_or_string().map_err(|_| Rejected)?);
        }
        let mut ignores_case = CASELESS.contains(&&*name);
        if !parser.is_exhausted() {
            require(parser.expect_ident_matching("i").is_ok())?;
            ignores_case = true;
        }
        if ignores_case {
            value.make_ascii_lowercase();
        }
        Ok(Self {
            name,
            operator,
            value,
            ignores_case,
        })
    }

    /// Whether an attribute of this test's name matches with `value`.
    pub(crate) fn accepts(&self, value: &str) -> bool {
        let value = if self.ignores_case {
            lower_case(value)
        } else {
            value.into()
        };
        let wanted = self.value.as_str();
        match self.operator {
            Operator::Exists => true,
            Operator::Equals => value == wanted,
            Operator::IsLanguage => value
                .strip_prefix(wanted)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-')),
            _ if wanted.is_empty() => false,
            Operator::HasWord => value.split_ascii_whitespace().any(|word| word == wanted),
            Operator::StartsWith => value.starts_with(wanted),
            Operator::EndsWith => value.ends_with(wanted),
            Operator::Contains => value.len() >= wanted.len() && value.contains(wanted),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// <https://drafts.csswg.org/selectors-4/#attribute-selectors>
    #[test]
    fn each_operator_matches_what_the_standard_says() {
        let values = ["", "en", "EN", "en-GB", "end", "a en", "ten"];
        for (selector, expected) in [
            ("a", &values[..]),
            ("a=en", &["en"]),
            ("a='En' i", &["en", "EN"]),
            ("LANG=En", &["en", "EN"]),
            ("a~=en", &["en", "a en"]),
            ("a|=en", &["en", "en-GB"]),
            ("a^=en", &["en", "en-GB", "end"]),
            ("a$=en", &["en", "a en", "ten"]),
            ("a*=nd", &["end"]),
            ("a^=''", &[]),
        ] {
            let test = AttributeTest::read(&mut Parser::new(selector))
                .ok()
                .unwrap();
            let accepted = values.into_iter().filter(|value| test.accepts(value));
            assert_eq!(accepted.collect::<Vec<_>>(), expected, "{selector}");
        }
        assert!(AttributeTest::read(&mut Parser::new("a=b c")).is_err());
    }
}
