//! Writes the condition of `@media` or `@supports` again from its tokens.

use cssparser::{Parser, Token};
use fumehood_gate::limits::CSS_DEPTH_MAX;

use super::escape::{push_identifier, push_number};
use super::selector::SELECTOR_MAX_BYTES;
use super::style_writer::{Rejected, inside, require};

/// The queries of a list, in lower case. As in a browser, one that cannot stay does not cost the others.
pub(super) fn queries(parser: &mut Parser<'_>) -> Result<Vec<String>, Rejected> {
    let (mut queries, start) = (Vec::new(), parser.position());
    loop {
        let before = parser.state();
        match condition(parser, 0) {
            Ok(mut query) => {
                query.make_ascii_lowercase();
                queries.push(query);
            }
            Err(Rejected) => parser.reset(&before),
        }
        loop {
            require(parser.slice_from(start).len() <= SELECTOR_MAX_BYTES)?;
            let before = parser.state();
            match parser.next() {
                Ok(Token::Comma) => break,
                Ok(Token::Semicolon | Token::CloseCurlyBracket) => return Err(Rejected),
                Ok(Token::CurlyBracketBlock) | Err(_) => {
                    parser.reset(&before);
                    return Ok(queries);
                }
                // Or the state before the next token would be within its block.
                Ok(_) => parser.skip_whitespace(),
            }
        }
    }
}

/// Words, numbers, brackets and comparisons; no function, string or URL. It reads up to a comma or a
/// rule's block.
pub(super) fn condition(parser: &mut Parser<'_>, depth: usize) -> Result<String, Rejected> {
    require(depth <= CSS_DEPTH_MAX)?;
    let mut out = String::with_capacity(64);
    // A sheet may hold no `<`, so `a < b <= c` is written from its end: `c >= b > a`.
    let mut reversed = String::new();
    loop {
        parser.skip_whitespace();
        let before = parser.state();
        let start = parser.position();
        let token = match parser.next() {
            Ok(Token::CurlyBracketBlock | Token::Comma) | Err(_) => {
                parser.reset(&before);
                return Ok(out + &reversed);
            }
            Ok(token) => token.clone(),
        };
        let source = parser.slice_from(start);
        if !out.is_empty() && token != Token::Colon {
            out.push(' ');
        }
        match token {
            Token::Ident(word) => push_identifier(&mut out, &word),
            Token::Number { .. } => require(push_number(&mut out, source, ""))?,
            Token::Percentage { .. } => require(push_number(&mut out, source, "%"))?,
            Token::Dimension { unit, .. } => require(push_number(&mut out, source, &unit))?,
            Token::Colon => out.push(':'),
            Token::Delim(sign @ ('/' | '=')) => out.push(sign),
            Token::Delim(sign @ ('<' | '>')) => {
                let or_equal = parser.try_parse(|next| next.expect_delim('=')).is_ok();
                let greater = if or_equal { ">=" } else { ">" };
                if sign == '>' {
                    out.push_str(greater);
                } else {
                    require(depth > 0 && reversed.matches('>').count() < 2)?;
                    reversed = format!(" {greater} {}{reversed}", out.trim_end_matches(' '));
                    // An escape at the end may just have lost the space that ends it.
                    require(!reversed.contains('\\'))?;
                    out.clear();
                }
            }
            Token::ParenthesisBlock => {
                out.push('(');
                out.push_str(&inside(parser, |inner| condition(inner, depth + 1))?);
                out.push(')');
            }
            _ => return Err(Rejected),
        }
        require(out.len() + reversed.len() <= SELECTOR_MAX_BYTES)?;
    }
}
