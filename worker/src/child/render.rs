//! What one render keeps as it goes. It rides in minijinja's `State`, which also counts the fuel and
//! is what a service's own filters are given.

use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use minijinja::{Error, ErrorKind, State, Value};

use super::{
    engine::Sources, eval::Variables, host, library::Library, syntax::Site, value::Undefined,
};
use crate::{Escape, Missing, protocol::MissingValue};

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// minijinja's prices, which a service's own filters pay too.
const BYTES_PER_FUEL: usize = 64;
pub(super) const ITEM_BYTES: usize = 32;

pub(super) const TOO_DEEP: &str = "recursion limit exceeded";

pub(super) struct Render {
    pub(super) library: &'static Library,
    pub(super) sources: Arc<Sources>,
    pub(super) missing: Missing,
    pub(super) null_text: Option<Value>,
    /// The template's setting.
    pub(super) default_escape: Escape,
    /// What `{% autoescape %}` has made of that.
    pub(super) escape: Cell<Escape>,
    pub(super) hosts: RefCell<host::Notes>,
    /// Whether a capture that is no JSON object holds a value in JSON's quotes.
    pub(super) has_quoted_capture: Cell<bool>,
    /// Where the template has got to, and so where it fails.
    pub(super) site: Cell<Site>,
    pub(super) variables: Arc<Variables>,
    pub(super) depth_left: Cell<usize>,
    pub(super) modules: RefCell<BTreeMap<&'static str, Value>>,
    /// The missing arguments of the service's filter that is running.
    pub(super) missing_arguments: RefCell<Vec<Undefined>>,
    pub(super) warnings: RefCell<BTreeSet<MissingValue>>,
    pub(super) undo: RefCell<Vec<Box<dyn FnOnce() + Send>>>,
}

impl Render {
    pub(super) fn of<'a>(state: &'a State) -> &'a Self {
        (state.get_extension()).expect("the engine puts a `Render` in each state")
    }

    /// Has `undo` run when the render ends. That hands the next template its context unchanged, and
    /// frees values that have come to hold themselves.
    pub(super) fn at_end(&self, undo: impl FnOnce() + Send + 'static) {
        self.undo.borrow_mut().push(Box::new(undo));
    }
}

impl Drop for Render {
    fn drop(&mut self) {
        self.undo.take().into_iter().for_each(|undo| undo());
    }
}

/// Runs `work` as `levels` more of the recursion limit.
pub(super) fn nested<T>(
    state: &mut State,
    levels: usize,
    work: impl FnOnce(&mut State) -> Result<T>,
) -> Result<T> {
    let depth_left = &Render::of(state).depth_left;
    let before = depth_left.get();
    depth_left.set(
        before
            .checked_sub(levels)
            .ok_or_else(|| invalid(TOO_DEEP))?,
    );
    let result = work(state);
    Render::of(state).depth_left.set(before);
    result
}

pub(super) fn with_escape<T>(
    state: &mut State,
    escape: Escape,
    work: impl FnOnce(&mut State) -> T,
) -> T {
    let before = Render::of(state).escape.replace(escape);
    let result = work(state);
    Render::of(state).escape.set(before);
    result
}

/// Pays for data. Where an argument can ask for any amount, call this before making it.
pub(super) fn pay_for(state: &State, count: usize, bytes_each: usize) -> Result<()> {
    state.consume_fuel((count.saturating_mul(bytes_each) / BYTES_PER_FUEL) as u64)
}

pub(super) fn pay_for_text(state: &State, value: &Value) -> Result<()> {
    pay_for(state, value.as_str().map_or(0, str::len), 1)
}

pub(super) fn invalid(detail: impl Into<Cow<'static, str>>) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail)
}
