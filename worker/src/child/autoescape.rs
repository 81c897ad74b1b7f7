//! Has `State::auto_escape` follow `{% autoescape %}` for a service's own filter, which may escape by it.
//!
//! Only minijinja's instructions can change that setting, and only a block can run them on a `State`
//! that exists. So each setting has a block that makes it, and then makes the call.

use std::{collections::BTreeMap, mem};

use minijinja::{
    State, Value,
    machinery::{Instruction, Instructions},
};

use super::{
    failure::MAIN,
    render::{Render, Result},
};
use crate::Escape;

const SETTINGS: [(Escape, &str); 3] = [
    (Escape::None, "none"),
    (Escape::Html, "html"),
    (Escape::Json, "json"),
];

#[derive(Default)]
struct Call {
    callee: Value,
    args: Vec<Value>,
    result: Option<Result<Value>>,
}

pub(super) fn blocks<'a>() -> BTreeMap<&'a str, Instructions<'a>> {
    let make_call = Value::from_function(|state: &mut State| {
        let Call { callee, args, .. } =
            mem::take(state.get_or_insert_extension_with(Call::default));
        let result = callee.call(state, &args);
        state.get_or_insert_extension_with(Call::default).result = Some(result);
        true
    });
    let block = |(_, name): (_, &'a str)| {
        let mut block = Instructions::new(MAIN, "");
        block.add(Instruction::LoadConst(name.into()));
        block.add(Instruction::PushAutoEscape);
        block.add(Instruction::LoadConst(make_call.clone()));
        block.add(Instruction::CallObject(Some(1)));
        (name, block)
    };
    SETTINGS.map(block).into()
}

pub(super) fn call(state: &mut State, callee: &Value, args: &[Value]) -> Result<Value> {
    let render = Render::of(state);
    let is_changed =
        render.escape.get() != render.default_escape || state.current_block().is_some();
    let setting = SETTINGS
        .iter()
        .find(|(escape, _)| is_changed && *escape == render.escape.get());
    let Some((_, name)) = setting else {
        return callee.call(state, args);
    };
    let call = state.get_or_insert_extension_with(Call::default);
    (call.callee, call.args) = (callee.clone(), args.to_vec());
    state.render_block(name)?;
    let result = state
        .get_or_insert_extension_with(Call::default)
        .result
        .take();
    result.expect("the block has made the call")
}
