//! A number of the context that no type here can hold. It fails only a template that uses it.

use std::{fmt, sync::Arc};

use minijinja::{
    Value,
    value::{Object, ObjectRepr},
};

use crate::child::render::{Result, invalid};

/// It has the number's JSON, which is what a service's filter finds in a list or map.
#[derive(Debug)]
pub(in crate::child) struct OutOfRange(pub(in crate::child) Box<str>);

impl OutOfRange {
    pub(in crate::child) fn refuse(value: Value) -> Result<Value> {
        match value.downcast_object_ref::<Self>() {
            Some(_) => Err(invalid(
                "a number in the context is too large to use: the service must pass it as text",
            )),
            None => Ok(value),
        }
    }
}

impl Object for OutOfRange {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
