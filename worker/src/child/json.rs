//! Reads JSON that `serde_json` wrote, straight into the engine's values.
//!
//! `serde_json` reads an integer past 64 bits as a float, and may misread a float's last digit. The
//! features that mend this would change it for the whole service, so the child reads its own.

use std::str::FromStr;

use minijinja::Value;

use super::ordered_map::OrderedMap;
use crate::limits::MAX_CONTEXT_DEPTH;

const WHITESPACE: [char; 4] = [' ', '\n', '\r', '\t'];

/// The first value in `text`, and what follows it.
pub(super) fn parse(text: &str) -> Result<(Value, &str), String> {
    let mut reader = Reader(text);
    let value = reader.value(0)?;
    Ok((value, reader.0.trim_start_matches(WHITESPACE)))
}

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn eat(&mut self, mark: char) -> bool {
        self.0 = self.0.trim_start_matches(WHITESPACE);
        self.0
            .strip_prefix(mark)
            .map(|rest| self.0 = rest)
            .is_some()
    }

    fn require(&mut self, mark: char) -> Result<(), String> {
        self.eat(mark)
            .then_some(())
            .ok_or_else(|| format!("expected `{mark}`"))
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        if self.eat('[') {
            let items = self.list(']', depth, |reader| reader.value(depth + 1))?;
            Ok(items.into())
        } else if self.eat('{') {
            let fields = self.list('}', depth, |reader| {
                let name = reader.string()?;
                reader.require(':')?;
                Ok((name, reader.value(depth + 1)?))
            })?;
            Ok(Value::from_object(OrderedMap::new(fields)))
        } else if self.0.starts_with('"') {
            self.string()
        } else {
            self.scalar()
        }
    }

    fn list<T>(
        &mut self,
        close: char,
        depth: usize,
        item: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        if depth == MAX_CONTEXT_DEPTH {
            return Err("it nests too deeply".into());
        }
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.require(',')?;
            }
            items.push(item(self)?);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn string(&mut self) -> Result<Value, String> {
        self.0 = self.0.trim_start_matches(WHITESPACE);
        let body = self.0.strip_prefix('"').ok_or("expected a string")?;
        if let Some((text, rest)) = body.split_once('"')
            && !text.contains('\\')
        {
            self.0 = rest;
            return Ok(text.into());
        }
        let mut stream = serde_json::Deserializer::from_str(self.0).into_iter::<String>();
        let text = stream.next().ok_or("expected a string")?;
        let text = text.map_err(|_| "a string holds an escape that is no Unicode character")?;
        self.0 = &self.0[stream.byte_offset()..];
        drop(stream);
        Ok(text.into())
    }

    fn scalar(&mut self) -> Result<Value, String> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '+' | '.');
        let (word, rest) = self
            .0
            .split_at(self.0.find(|c| !is_part(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        match word {
            "null" => Ok(().into()),
            "true" => Ok(true.into()),
            "false" => Ok(false.into()),
            _ => number(word).ok_or_else(|| "a number is out of range".into()),
        }
    }
}

fn number(word: &str) -> Option<Value> {
    fn read<T: FromStr + Into<Value>>(word: &str) -> Option<Value> {
        word.parse::<T>().ok().map(Into::into)
    }
    read::<u64>(word)
        .or_else(|| read::<i64>(word))
        .or_else(|| read::<i128>(word))
        .or_else(|| read::<u128>(word))
        .or_else(|| {
            word.parse()
                .ok()
                .filter(|float: &f64| float.is_finite())
                .map(Value::from)
        })
}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
    use minijinja::{Environment, context};
    use proptest::prelude::*;
    use serde_json::Value as Json;

    fn json() -> impl Strategy<Value = Json> {
        let text = || "[ab\"\\\\\n\u{1}é😀]{0,3}";
        let leaf = prop_oneof![
            Just(Json::Null),
            any::<bool>().prop_map(Json::from),
            any::<i64>().prop_map(Json::from),
            any::<u64>().prop_map(Json::from),
            any::<f64>().prop_map(Json::from),
            text().prop_map(Json::from),
        ];
        leaf.prop_recursive(3, 64, 16, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
                prop::collection::vec((text(), inner), 0..16).prop_map(Json::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(proptest_config(300))]

        #[test]
        fn it_reads_back_what_serde_json_wrote(json in json(), cut in any::<prop::sample::Index>()) {
            for text in [format!("{json}"), format!("{json:#}")] {
                let (value, rest) = super::parse(&text).unwrap();
                let again = Environment::new().render_str("{{ value|tojson }}", context! { value });
                prop_assert_eq!(&serde_json::from_str::<Json>(&again.unwrap()).unwrap(), &json);
                prop_assert_eq!(rest, "");

                let part = (0..=cut.index(text.len())).rev().find_map(|end| text.get(..end)).unwrap();
                prop_assert!(json.is_number() || super::parse(part).is_err());
            }
        }
    }
}
