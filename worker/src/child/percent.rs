//! Python's `'%.2f' % price`. The engine's `%` takes only numbers and cannot be replaced, so one
//! that follows a string literal is compiled as a filter: `'%.2f' |__percent( price)`.

use std::collections::BTreeMap;

use minijinja::{Environment, State, Value};

use super::scan::{self, Kind, Tag};

const FILTER: &str = "__percent";

pub(super) fn install(env: &mut Environment<'_>) {
    env.add_filter(
        FILTER,
        |state: &mut State<'_, '_>, pattern: Value, operand: Value| {
            let mut args = vec![pattern];
            if operand.is_tuple() {
                args.extend(operand.try_iter()?);
            } else {
                args.push(operand);
            }
            state.apply_filter("format", &args)
        },
    );
}

/// The source for the engine to compile. Its lines are the same.
pub(super) fn rewrite(source: &str) -> String {
    // Nearly every source is spared the scan: a tag's `%}` is no operator.
    let may_have_one = source.match_indices('%').any(|(at, _)| {
        source[..at].trim_end().ends_with(['"', '\'']) && !source[at..].starts_with("%}")
    });
    let (mut copy, mut copied) = (String::new(), 0);
    for tag in may_have_one
        .then(|| scan::tags(source))
        .into_iter()
        .flatten()
    {
        let (closes, mut edits) = (tag.closing_brackets(), Vec::new());
        for (index, token) in tag.tokens.iter().enumerate().skip(1) {
            // In `2 * '%s' % x`, the left operand is more than the literal.
            if token.text == "%"
                && tag.is(index - 1, Kind::String)
                && !matches!(tag.before(index, 2), "*" | "/" | "%")
                && let Some(last) = operand_end(&tag, index + 1, &closes)
            {
                edits.push((token.offset, token.end(), format!("|{FILTER}(")));
                edits.push((last, last, ")".into()));
            }
        }
        edits.sort_unstable();
        for (start, end, text) in edits {
            copy += &source[copied..start];
            copy += &text;
            copied = end;
        }
    }
    copy + &source[copied..]
}

/// The offset at which the operand that starts at `index` ends, with its lookups, calls and filters.
fn operand_end(tag: &Tag<'_>, mut index: usize, closes: &BTreeMap<usize, usize>) -> Option<usize> {
    index += usize::from(tag.text(index) == "-");
    let mut last = match tag.text(index) {
        "(" | "[" | "{" => *closes.get(&index)?,
        "not" => return None,
        _ if tag.is(index, Kind::Mark) => return None,
        _ => index,
    };
    loop {
        last = match tag.text(last + 1) {
            "." | "|" => last + 2,
            "(" | "[" => *closes.get(&(last + 1))?,
            // `**` binds more tightly than `%`.
            "*" if tag.text(last + 2) == "*" => return None,
            _ => return Some(tag.tokens.get(last)?.end()),
        };
    }
}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
    use minijinja::Environment;
    use proptest::prelude::*;

    const PIECES: &[&str] = &[
        "'%s' % ", "'%s' % ", "%", "x", "1", ".", "|f", "(", ")", "[", "]", "-", "*", " if ",
        " is ", " not ", "\n", "é", "'", " }}", "{{ ",
    ];

    proptest! {
        #![proptest_config(proptest_config(20_000))]

        #[test]
        fn a_source_that_compiles_still_does(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..7),
        ) {
            let source = format!("{{{{ {} }}}}", pieces.concat());
            let rewritten = super::rewrite(&source);
            let compiles = |source| Environment::empty().template_from_str(source).is_ok();
            prop_assert!(!compiles(&source) || compiles(&rewritten), "{}", rewritten);
            prop_assert_eq!(source.lines().count(), rewritten.lines().count());
        }
    }
}
