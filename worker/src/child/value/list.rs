//! Python's `list`.

use std::sync::Arc;

use minijinja::{
    Value,
    value::{Enumerator, Object, ObjectRepr},
};

use super::{changeable::Changeable, undefined::exported};

pub(in crate::child) type List = Changeable<Vec<Value>>;

pub(in crate::child) fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::from_object(List::new(items.into_iter().collect()))
}

impl List {
    pub(in crate::child) fn get(&self, index: usize) -> Option<Value> {
        self.read(|items| items.get(index).cloned())
    }
}

impl Object for List {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get(key.as_usize()?).map(exported)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.read(Vec::len))
    }
}
