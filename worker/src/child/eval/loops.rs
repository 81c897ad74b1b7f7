//! `{% for %}` and its `loop`.

use std::{collections::VecDeque, fmt, sync::Arc};

use minijinja::{
    State, Value,
    machinery::ast::{Expr, ForLoop},
    value::{Object, ObjectRepr},
};
use parking_lot::Mutex;

use super::{
    scope::{Frame, Level},
    sink::Sink,
    statement::Flow,
};
use crate::Escape;
use crate::child::{
    render::{Result, invalid, nested},
    value::{
        Args, Callable, Data, Items, List, Undefined, arithmetic::integer, collect, compare, data,
        iterate, or_no_items, tuple,
    },
};

const FUEL_PER_TURN: u64 = 2;

pub(in crate::child) struct Loop {
    statement: &'static ForLoop<'static>,
    outer: Frame,
    source: Value,
    depth: usize,
    items: Mutex<Items>,
    progress: Mutex<Progress>,
    /// A list of one, so that it is emptied at the end should it hold this very loop.
    last_changed: Arc<List>,
}

#[derive(Default)]
struct Progress {
    turns: usize,
    previous: Option<Value>,
    current: Option<Value>,
    /// A loop's `if` is asked of an item only when that is needed, since the body may change its answer.
    ahead: VecDeque<Value>,
    length: Option<usize>,
}

pub(super) fn run(
    state: &mut State,
    frame: &Frame,
    statement: &'static ForLoop<'static>,
    out: &mut Sink,
) -> Result<Flow> {
    let each = frame.using(state, &statement.iter, |state, source| {
        Loop::new(state, frame, statement, source, 1)
    })?;
    each.run(state, out)
}

impl Loop {
    fn new(
        state: &State,
        outer: &Frame,
        statement: &'static ForLoop<'static>,
        source: &Value,
        depth: usize,
    ) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            statement,
            outer: outer.clone(),
            source: source.clone(),
            depth,
            items: Mutex::new(iterate(state, &or_no_items(state, source))?),
            progress: Mutex::default(),
            last_changed: Arc::new(List::new(Vec::new())),
        }))
    }

    fn run(self: &Arc<Self>, state: &mut State, out: &mut Sink) -> Result<Flow> {
        // As in Jinja2, `else` runs unless some turn has reached the end of the body.
        let mut has_finished_a_turn = false;
        while let Some(frame) = self.next_turn(state)? {
            match nested(state, 1, |state| {
                frame.run_body(state, &self.statement.body, out)
            })? {
                Flow::Next => has_finished_a_turn = true,
                Flow::Continue => {}
                Flow::Break => break,
            }
        }
        if has_finished_a_turn || self.statement.else_body.is_empty() {
            return Ok(Flow::Next);
        }
        (self.outer.inner(Level::Nested)).run_body(state, &self.statement.else_body, out)
    }

    fn next_turn(self: &Arc<Self>, state: &mut State) -> Result<Option<Frame>> {
        let Some(item) = self.peek(state)? else {
            return Ok(None);
        };
        let mut progress = self.progress.lock();
        progress.ahead.pop_front();
        progress.turns += 1;
        progress.previous = progress.current.replace(item.clone());
        drop(progress);
        let frame = self.frame_for(state, item)?;
        frame
            .scope
            .set("loop", Value::from_dyn_object(Arc::clone(self)));
        Ok(Some(frame))
    }

    fn frame_for(&self, state: &State, item: Value) -> Result<Frame> {
        let frame = self.outer.inner(Level::Nested);
        frame.is_at(state, self.statement.target.span());
        frame.assign(state, &self.statement.target, item)?;
        Ok(frame)
    }

    /// Takes one more item that passes the loop's `if`, and says whether there was one.
    fn look_ahead(&self, state: &mut State) -> Result<bool> {
        loop {
            let Some(mut item) = self.items.lock().next().transpose()? else {
                return Ok(false);
            };
            state.consume_fuel(FUEL_PER_TURN)?;
            if let Some(condition) = &self.statement.filter_expr {
                item = as_unpacked(state, &self.statement.target, item)?;
                if !self
                    .frame_for(state, item.clone())?
                    .test(state, condition)?
                {
                    continue;
                }
            }
            self.progress.lock().ahead.push_back(item);
            return Ok(true);
        }
    }

    fn peek(&self, state: &mut State) -> Result<Option<Value>> {
        if self.progress.lock().ahead.is_empty() {
            self.look_ahead(state)?;
        }
        Ok(self.progress.lock().ahead.front().cloned())
    }

    fn length(&self, state: &mut State) -> Result<usize> {
        let is_whole = self.statement.filter_expr.is_none();
        let known = self.progress.lock().length;
        let known = known.or_else(|| is_whole.then(|| self.source.len())?);
        while known.is_none() && self.look_ahead(state)? {}
        let mut progress = self.progress.lock();
        let length = known.unwrap_or(progress.turns + progress.ahead.len());
        Ok(*progress.length.insert(length))
    }

    pub(in crate::child) fn field(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
    ) -> Result<Option<Value>> {
        let turns = self.progress.lock().turns;
        let mut left =
            |more| Ok::<_, minijinja::Error>(self.length(state)? as i128 - turns as i128 + more);
        Ok(Some(match name {
            "revindex" => integer(left(1)?),
            "revindex0" => integer(left(0)?),
            "last" => self.peek(state)?.is_none().into(),
            "length" => self.length(state)?.into(),
            "previtem" => (self.progress.lock().previous.clone()).unwrap_or_else(|| {
                Undefined::because(state, "the first turn has no `loop.previtem`")
            }),
            "nextitem" => (self.peek(state)?).unwrap_or_else(|| {
                Undefined::because(state, "the last turn has no `loop.nextitem`")
            }),
            "cycle" => {
                let each = Arc::clone(self);
                Callable::of(move |_, args| {
                    let values = args.unnamed()?;
                    let turn = (each.progress.lock().turns - 1).checked_rem(values.len());
                    let turn =
                        turn.ok_or_else(|| invalid("`loop.cycle` needs values to go through"))?;
                    Ok(values[turn].clone())
                })
            }
            "changed" => {
                let each = Arc::clone(self);
                Callable::of(move |state, args| {
                    let values = tuple(args.unnamed()?);
                    let last = each.last_changed.change(state).pop();
                    each.last_changed.change(state).push(values.clone());
                    let is_same =
                        last.map_or(Ok(false), |last| compare::equal(state, &last, &values));
                    Ok((!is_same?).into())
                })
            }
            _ => return Ok(self.get_value_by_str(name)),
        }))
    }

    /// `loop(items)`
    pub(super) fn recurse(&self, state: &mut State, args: &Args) -> Result<Value> {
        if !self.statement.recursive {
            return Err(invalid("to call `loop()`, end the `for` with `recursive`"));
        }
        let [items] = args.bind(["iterable"])?;
        let inner = Self::new(
            state,
            &self.outer,
            self.statement,
            items.required()?,
            self.depth + 1,
        )?;
        let (text, _) = Sink::capture(state, |state, out| inner.run(state, out))?;
        Ok(match self.outer.escape {
            Escape::None => text.into(),
            _ => Value::from_safe_string(text),
        })
    }
}

/// Under an `if`, Jinja2 passes on a tuple of the names that `item` was unpacked into.
fn as_unpacked(state: &State, target: &Expr<'_>, item: Value) -> Result<Value> {
    match (target, data(&item)) {
        (Expr::List(_), Data::Tuple(_)) | (Expr::Var(_), _) => Ok(item),
        _ => collect(state, &item).map(tuple),
    }
}

impl fmt::Debug for Loop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loop").finish_non_exhaustive()
    }
}

/// A service's own filter sees the fields that need no look ahead.
impl Object for Loop {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let turns = self.progress.lock().turns;
        Some(match key.as_str()? {
            "index" => turns.into(),
            "index0" => (turns - 1).into(),
            "first" => (turns == 1).into(),
            "depth" => self.depth.into(),
            "depth0" => (self.depth - 1).into(),
            _ => return None,
        })
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}
