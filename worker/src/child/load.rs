//! Turns the request's bytes into tasks and, one at a time, contexts.

use std::fmt;

use minijinja::{Value, value::ValueKind};
use serde::{
    Deserialize, Deserializer as _,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Deserializer, value::RawValue};

use super::value::{Dict, OutOfRange, list};
use crate::{
    limits::MAX_CONTEXT_DEPTH,
    protocol::{Failure, Fault, Request, clip},
};

pub(crate) struct Contexts {
    text: String,
    next: usize,
}

/// Takes `bytes` in order to free them: the heap that they hold is needed for the output.
pub(crate) fn load(bytes: Vec<u8>) -> Result<(Request<'static>, Contexts), Failure> {
    let text = String::from_utf8(bytes).map_err(|_| Fault::Context)?;
    let mut stream = Deserializer::from_str(&text).into_iter();
    let request = stream.next().and_then(Result::ok).ok_or(Fault::Context)?;
    let next = stream.byte_offset();
    Ok((request, Contexts { text, next }))
}

impl Contexts {
    pub(crate) fn load_next(&mut self) -> Result<Value, Failure> {
        let mut stream = Deserializer::from_str(&self.text[self.next..]).into_iter();
        let Context(context) = stream
            .next()
            .ok_or(Fault::Context)?
            .map_err(|cause| Failure {
                // A position in a part of the request would mean nothing to the caller.
                detail: cause.to_string().split(" at line ").next().map(clip),
                ..Fault::Context.into()
            })?;
        let context = match context.kind() {
            ValueKind::Map => context,
            ValueKind::None => Dict::of([]),
            _ => return Err(Fault::Context.into()),
        };
        self.next += stream.byte_offset();
        if self.text[self.next..].trim_start().is_empty() {
            (self.text, self.next) = (String::new(), 0);
        }
        Ok(context)
    }
}

struct Context(Value);

impl<'de> Deserialize<'de> for Context {
    fn deserialize<D: de::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Reader { depth: 1 }).map(Self)
    }
}

/// Takes each member as raw JSON first, to see a number's own digits. `serde_json` reads an integer
/// past 64 bits as a float, and may misread a float's last digit; the features that mend this would
/// change it for the whole service.
#[derive(Clone, Copy)]
struct Reader {
    depth: usize,
}

impl Reader {
    fn read(self, json: &str) -> serde_json::Result<Value> {
        if json.starts_with(['[', '{']) && self.depth == MAX_CONTEXT_DEPTH {
            return Err(de::Error::custom("it nests too deeply"));
        }
        if json.starts_with('"') && !json.contains('\\') {
            return Ok(json[1..json.len() - 1].into());
        }
        if !json.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            let depth = self.depth + 1;
            return Deserializer::from_str(json).deserialize_any(Self { depth });
        }
        let number = if json.contains(['.', 'e', 'E']) {
            json.parse()
                .ok()
                .filter(|float: &f64| float.is_finite())
                .map(Value::from)
        } else {
            let wide = || {
                (json
                    .parse::<i128>()
                    .map(Value::from)
                    .or_else(|_| json.parse::<u128>().map(Value::from)))
                .ok()
            };
            json.parse::<i64>().ok().map(Value::from).or_else(wide)
        };
        Ok(number.unwrap_or_else(|| Value::from_object(OutOfRange(json.into()))))
    }

    fn member<E: de::Error>(self, json: &RawValue) -> Result<Value, E> {
        self.read(json.get()).map_err(E::custom)
    }
}

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(().into())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = members.next_element()? {
            items.push(self.member(item)?);
        }
        items.shrink_to_fit();
        Ok(list(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut pairs = Vec::new();
        while let Some((name, value)) = members.next_entry::<Value, _>()? {
            pairs.push((name, self.member(value)?));
        }
        Ok(Dict::of(pairs))
    }
}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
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
        leaf.prop_recursive(3, 128, 48, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
                prop::collection::vec((text(), inner), 0..48).prop_map(Json::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(proptest_config(300))]

        #[test]
        fn it_reads_back_what_serde_json_wrote(json in json()) {
            for text in [format!("{json}"), format!("{json:#}")] {
                let value = super::Reader { depth: 0 }.read(&text).unwrap();
                let again = serde_json::to_string(&value).unwrap();
                prop_assert_eq!(&serde_json::from_str::<Json>(&again).unwrap(), &json);
            }
        }
    }
}
