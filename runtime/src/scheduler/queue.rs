//! The order of waiters: long bodies cannot crowd out short ones, nor short ones starve long ones.
//!
//! A waiter's weight grows with the length of its body. The lightest goes first, but the oldest is
//! overtaken only by waiters who together weigh no more than it does.
//!
//! So a body is delayed in proportion to its length, and the delay is counted in work granted to
//! others. No delay on the clock would do. Under a flood of long bodies the queue is a whole `wait`
//! deep, so a short body gets through only if their delay exceeds `wait`; and with such a delay, a
//! flood of short bodies keeps every long one waiting until it gives up.

use std::collections::{BTreeMap, BTreeSet};

/// Names a job. Later arrivals have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JobId(pub(super) u64);

#[derive(Debug, Default)]
pub(super) struct Queue {
    by_age: BTreeMap<JobId, Waiter>,
    by_weight: BTreeSet<(usize, JobId)>,
}

#[derive(Debug)]
struct Waiter {
    weight: usize,
    /// The weight of those who have gone first while this one was the oldest.
    overtaken_by: usize,
}

impl Queue {
    pub(super) fn push(&mut self, id: JobId, weight: usize) {
        let waiter = Waiter {
            weight,
            overtaken_by: 0,
        };
        self.by_age.insert(id, waiter);
        self.by_weight.insert((weight, id));
    }

    /// Takes out the waiter whose turn it is.
    pub(super) fn pop(&mut self) -> Option<JobId> {
        let &(least_weight, lightest_id) = self.by_weight.first()?;
        let (&oldest_id, oldest) = self.by_age.iter_mut().next()?;
        let overtaken_by = oldest.overtaken_by.saturating_add(least_weight);
        // Whoever passes leaves room for the light waiters that arrive while it runs. Otherwise the
        // oldest could be due straight after it, and they would sit out two long runs in a row.
        let room = least_weight.min(oldest.weight / 4);
        let id = if overtaken_by.saturating_add(room) <= oldest.weight {
            oldest.overtaken_by = overtaken_by;
            lightest_id
        } else {
            oldest_id
        };
        self.remove(id);
        Some(id)
    }

    /// The heaviest waiter and its weight. Of equals, the latest.
    pub(super) fn heaviest(&self) -> Option<(usize, JobId)> {
        self.by_weight.last().copied()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_age.is_empty()
    }

    pub(super) fn remove(&mut self, id: JobId) {
        if let Some(waiter) = self.by_age.remove(&id) {
            self.by_weight.remove(&(waiter.weight, id));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The order in which waiters of these weights go, as their places in the list.
    fn order(weights: &[usize]) -> Vec<u64> {
        let mut queue = Queue::default();
        for (id, &weight) in (0..).zip(weights) {
            queue.push(JobId(id), weight);
        }
        std::iter::from_fn(|| queue.pop()).map(|id| id.0).collect()
    }

    #[test]
    fn equals_go_in_order_of_arrival() {
        assert_eq!(order(&[5, 5, 5]), [0, 1, 2]);
    }

    #[test]
    fn lightest_goes_first() {
        assert_eq!(order(&[80, 40, 2, 3, 1]), [4, 2, 3, 1, 0]);
    }

    #[test]
    fn oldest_is_overtaken_by_no_more_than_its_own_weight() {
        assert_eq!(order(&[4, 1, 1, 1, 1, 1]), [1, 2, 3, 0, 4, 5]);
    }

    #[test]
    fn heavy_waiter_passes_only_if_it_leaves_a_quarter_to_light_ones() {
        assert_eq!(order(&[100, 75]), [1, 0]);
        assert_eq!(order(&[100, 76]), [0, 1]);
    }

    #[test]
    fn heavy_waiters_do_not_go_back_to_back() {
        assert_eq!(order(&[12, 12, 4, 4, 4, 4, 4]), [2, 3, 0, 4, 5, 1, 6]);
    }
}
