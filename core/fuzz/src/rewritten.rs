//! The reader of tags behind the npm package's layer for sanitize-html.

use fumehood_core::rewrite::{self, Source, Spent, Token, escape_value};
use fumehood_core::{Budget, Policy, SanitizedHtml};

use crate::properties::unhurried;

/// Any body can be copied token by token, and the copy of a clean one is cleaned as the original is.
pub(crate) fn a_copy_is_sound(raw: &str) {
    let stored = clean_copy(raw);
    let again = unhurried(&Policy::default()).clean(stored.as_str());
    assert_eq!(Ok(clean_copy(stored.as_str())), again, "{raw:?}");
}

fn clean_copy(raw: &str) -> SanitizedHtml {
    let budget = Budget::DEFAULT.with_cpu_time(None);
    rewrite::clean(raw, &Policy::default(), &budget, copy)
        .unwrap_or_else(|refusal| panic!("{refusal}: {raw:?}"))
}

fn copy(source: &mut Source<'_>) -> Result<String, Spent> {
    let (mut markup, mut innermost) = (String::new(), None);
    let escaped = |text: &str| {
        assert!(!text.contains(['<', '>']), "{text:?}");
        text.to_owned()
    };
    loop {
        let (text, token) = source.read(innermost)?;
        markup += &escaped(&text);
        match token {
            Token::StartTag { name, .. } => {
                innermost = name.number;
                markup.extend(["<", &name.text]);
                for (name, value) in source.attributes(|_| true)? {
                    markup.extend([" ", &name, "=\""]);
                    escape_value(&value, &mut markup);
                    markup.push('"');
                }
                markup.push('>');
                markup += &escaped(&source.read_raw_text(&name.text, true)?);
            }
            Token::EndTag(name) => markup.extend(["</", &name.text, ">"]),
            Token::Comment => {}
            Token::End(_) => return Ok(markup),
        }
    }
}
