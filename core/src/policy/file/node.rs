//! A file's values, whatever its format. Each is numbered, so that its line can be found again.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// A node's place in the order of reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(usize);

pub(super) struct Node {
    id: NodeId,
    pub(super) value: Value,
}

pub(super) enum Value {
    Text(String),
    /// JSON's `null` is `false`.
    Switch(bool),
    List(Vec<Node>),
    /// Keys are nodes too.
    Table(Vec<(Node, Node)>),
    /// No setting takes one.
    Number,
}

/// What is wrong with one node.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Mistake {
    pub(super) node: NodeId,
    pub(super) message: String,
}

impl Mistake {
    pub(super) fn under(mut self, key: &str) -> Self {
        self.message = format!("`{key}`: {}", self.message);
        self
    }
}

/// One key of a table, and its value.
pub(super) struct Entry<'n> {
    pub(super) name: &'n str,
    pub(super) key: &'n Node,
    pub(super) value: &'n Node,
}

impl Node {
    pub(super) fn mistake(&self, message: impl fmt::Display) -> Mistake {
        Mistake {
            node: self.id,
            message: message.to_string(),
        }
    }

    pub(super) fn text(&self) -> Result<&str, Mistake> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.mistake("expected text in quotes")),
        }
    }

    pub(super) fn text_or_off(&self) -> Result<Option<&str>, Mistake> {
        match &self.value {
            Value::Text(text) => Ok(Some(text)),
            Value::Switch(false) => Ok(None),
            _ => Err(self.mistake("expected text in quotes, or false for none")),
        }
    }

    pub(super) fn switch(&self) -> Result<bool, Mistake> {
        match self.value {
            Value::Switch(is_on) => Ok(is_on),
            _ => Err(self.mistake("expected true or false, without quotes")),
        }
    }

    pub(super) fn list(&self) -> Result<&[Self], Mistake> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.mistake(r#"expected a list, like ["a", "b"]"#)),
        }
    }

    /// The entries in the order of their names, which is the same for every format.
    pub(super) fn table(&self, of_what: &str) -> Result<Vec<Entry<'_>>, Mistake> {
        let Value::Table(pairs) = &self.value else {
            return Err(self.mistake(format_args!("expected a table whose keys are {of_what}")));
        };
        let mut entries = Vec::new();
        for (key, value) in pairs {
            let name = key.text()?;
            entries.push(Entry { name, key, value });
        }
        entries.sort_by_cached_key(|entry| entry.name.to_ascii_lowercase());
        let is_repeat = |pair: &&[Entry<'_>]| pair[0].name.eq_ignore_ascii_case(pair[1].name);
        match entries.windows(2).find(is_repeat) {
            Some([_, Entry { name, key, .. }]) => {
                Err(key.mistake(format_args!("`{name}` is given twice")))
            }
            _ => Ok(entries),
        }
    }
}

/// Reads a [`Node`] from any format.
#[derive(Clone, Copy)]
pub(super) struct NodeReader<'c> {
    count: &'c Cell<usize>,
    fail_at: Option<NodeId>,
}

impl<'c> NodeReader<'c> {
    pub(super) fn new(count: &'c Cell<usize>, fail_at: Option<NodeId>) -> Self {
        Self { count, fail_at }
    }

    fn node<E: de::Error>(self, value: impl FnOnce() -> Result<Value, E>) -> Result<Node, E> {
        let id = NodeId(self.count.replace(self.count.get() + 1));
        if self.fail_at == Some(id) {
            return Err(E::custom("this is the node"));
        }
        value().map(|value| Node { id, value })
    }
}

impl<'de> DeserializeSeed<'de> for NodeReader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for NodeReader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, true, false, a list or a table")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.node(|| Ok(Value::Text(text.to_owned())))
    }

    fn visit_bool<E: de::Error>(self, is_on: bool) -> Result<Node, E> {
        self.node(|| Ok(Value::Switch(is_on)))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.visit_bool(false)
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<Node, E> {
        self.node(|| Ok(Value::Number))
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<Node, E> {
        self.node(|| Ok(Value::Number))
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<Node, E> {
        self.node(|| Ok(Value::Number))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| list.next_element_seed(self).transpose());
        self.node(|| items.collect::<Result<_, _>>().map(Value::List))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Node, A::Error> {
        let pairs = std::iter::from_fn(|| table.next_entry_seed(self, self).transpose());
        self.node(|| pairs.collect::<Result<_, _>>().map(Value::Table))
    }
}
