//! Where compiled settings wait. JavaScript chooses the slot of each, and uses a bounded number of them.

use std::cell::RefCell;
use std::rc::Rc;

use fumehood_core::Budget;

pub struct Slots<T>(RefCell<Vec<Rc<T>>>);

impl<T> Slots<T> {
    pub const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    /// `slot` is a used one, or the first free one.
    pub fn fill(&self, slot: usize, compiled: T) {
        let mut slots = self.0.borrow_mut();
        match slots.get_mut(slot) {
            Some(used) => *used = compiled.into(),
            None => slots.push(compiled.into()),
        }
    }

    /// It outlives its slot, which a callback may fill again.
    pub fn get(&self, slot: usize) -> Rc<T> {
        Rc::clone(&self.0.borrow()[slot])
    }
}

/// From words such as `inputBytes=100`. Any other word is passed over.
#[cfg_attr(small_build, optimize(size))]
pub fn budget(settings: &str) -> Budget {
    let limits = settings.split(' ').filter_map(|word| word.split_once('='));
    limits.fold(Budget::DEFAULT, |budget, (name, limit)| {
        let limit = limit
            .parse::<usize>()
            .expect("JavaScript has checked the limits")
            .into();
        match name {
            "inputBytes" => budget.with_input_bytes(limit),
            "outputBytes" => budget.with_output_bytes(limit),
            "treeBytes" => budget.with_tree_bytes(limit),
            "hostSteps" => budget.with_host_steps(limit),
            "work" => budget.with_work(limit),
            _ => unreachable!("JavaScript has checked the names"),
        }
    })
}
