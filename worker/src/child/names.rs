//! Looks up the filters, tests, functions and includes that a source names, without running it.

use std::collections::BTreeSet;

use minijinja::{Environment, Value, tests};

use super::{
    failure::place,
    scan::{self, Kind, Tag},
};
use crate::{
    protocol::{Failure, Fault, clip},
    template::Includes,
};

/// Every one of `sources` must have compiled in `env`.
pub(super) fn check(env: &Environment<'_>, sources: &Includes<'_>) -> Result<(), Failure> {
    let mut known = Known {
        env,
        sources,
        variables: BTreeSet::from(["loop", "super", "caller", "recursive"]),
        optional: BTreeSet::new(),
    };
    known.variables.extend(env.globals().map(|(name, _)| name));
    for tag in sources.values().flat_map(|source| scan::tags(source)) {
        known.learn(&tag);
    }
    for (name, source) in sources {
        for tag in scan::tags(source) {
            for (index, token) in tag.tokens.iter().enumerate() {
                if let Some(detail) = known.fault(&tag, index) {
                    return Err(Failure {
                        fault: Fault::Evaluation,
                        place: place(Some(name), Some(token.line)),
                        detail: Some(clip(&detail)),
                    });
                }
            }
        }
    }
    Ok(())
}

struct Known<'a> {
    env: &'a Environment<'a>,
    sources: &'a Includes<'a>,
    /// A context holds nothing that can be called. So a function is unknown unless it is a global,
    /// a macro, or a name that some source also uses in another way, and so may have bound.
    variables: BTreeSet<&'a str>,
    /// The names that a source asks about, as in `{% if 'markdown' is filter %}`.
    optional: BTreeSet<String>,
}

impl<'a> Known<'a> {
    fn learn(&mut self, tag: &Tag<'a>) {
        for (index, token) in tag.tokens.iter().enumerate() {
            if token.kind != Kind::Name || tag.names_filter(index) {
                continue;
            }
            if tag.names_test(index) {
                if matches!(token.text, "filter" | "test") {
                    let back = if tag.before(index, 1) == "not" { 3 } else { 2 };
                    self.optional.extend(self.string(tag.before(index, back)));
                }
            } else if tag.text(index + 1) != "(" || (index == 1 && tag.statement == Some("macro")) {
                self.variables.insert(token.text);
            }
        }
    }

    fn fault(&self, tag: &Tag<'_>, index: usize) -> Option<String> {
        let token = tag.tokens[index];
        if index == 0
            && matches!(
                tag.statement,
                Some("include" | "extends" | "import" | "from")
            )
        {
            self.missing_include(tag)
        } else if token.kind != Kind::Name {
            None
        } else if tag.names_filter(index) {
            let name = tag.joined(index, tag.dotted_end(index));
            self.unknown_filter(&name).or_else(|| match token.text {
                "map" => self.unknown_filter(&self.argument(tag, index, 0)?),
                "select" | "reject" => self.unknown_test(&self.argument(tag, index, 0)?),
                "selectattr" | "rejectattr" => self.unknown_test(&self.argument(tag, index, 1)?),
                _ => None,
            })
        } else if tag.names_test(index) {
            self.unknown_test(&tag.joined(index, tag.dotted_end(index)))
        } else {
            (!self.variables.contains(token.text))
                .then(|| format!("function {} is unknown", token.text))
        }
    }

    fn unknown_filter(&self, name: &str) -> Option<String> {
        (!tests::is_filter(&self.env.empty_state(), name) && !self.optional.contains(name))
            .then(|| format!("filter {name} is unknown"))
    }

    fn unknown_test(&self, name: &str) -> Option<String> {
        (!tests::is_test(&self.env.empty_state(), name) && !self.optional.contains(name))
            .then(|| format!("test {name} is unknown"))
    }

    /// The argument at `position` of the filter at `index`, if it and those before it are strings.
    fn argument(&self, tag: &Tag<'_>, index: usize, position: usize) -> Option<String> {
        let at = |position| index + 2 + 2 * position;
        let is_plain = |at| tag.is(at, Kind::String) && matches!(tag.text(at + 1), "," | ")");
        (tag.text(index + 1) == "(" && (0..=position).map(at).all(is_plain))
            .then(|| self.string(tag.text(at(position))))?
    }

    /// Only a name that is a string, or a list of them, is known before the template runs.
    fn missing_include(&self, tag: &Tag<'_>) -> Option<String> {
        let is_constant = |index| {
            tag.is(index, Kind::String) || matches!(tag.text(index), "[" | "]" | "(" | ")" | ",")
        };
        let end = (1..=tag.tokens.len()).find(|&index| !is_constant(index))?;
        let optional = (end..tag.tokens.len()).any(|index| tag.text(index) == "ignore");
        if !matches!(tag.text(end), "" | "as" | "import" | "with" | "without")
            || (optional && tag.statement == Some("include"))
        {
            return None;
        }
        let named = self.constant(&tag.joined(1, end))?;
        let choices: Vec<_> = match named.as_object() {
            Some(list) => list.try_iter()?.collect(),
            None => vec![named.clone()],
        };
        let exists = |name: &Value| {
            name.as_str()
                .is_some_and(|name| self.sources.contains_key(name))
        };
        (!choices.is_empty() && !choices.iter().any(exists))
            .then(|| format!("template not found: there is no include named {named:?}"))
    }

    fn string(&self, token: &str) -> Option<String> {
        let value = token
            .starts_with(['"', '\''])
            .then(|| self.constant(token))??;
        value.as_str().map(str::to_owned)
    }

    fn constant(&self, expression: &str) -> Option<Value> {
        self.env.compile_expression(expression).ok()?.eval(()).ok()
    }
}
