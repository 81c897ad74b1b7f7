//! The heap limit. It counts what is asked for, so the same job always has the same peak.

#![expect(unsafe_code, reason = "a global allocator")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    hint::black_box,
    sync::atomic::{AtomicIsize, Ordering::Relaxed},
};

use super::exit::exit;
use crate::protocol::EXIT_HEAP;

const NOT_COUNTING: isize = 0;

static LIMIT_BYTES: AtomicIsize = AtomicIsize::new(NOT_COUNTING);
/// Signed, because the few blocks from before the count began may be freed during it.
static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK_BYTES: AtomicIsize = AtomicIsize::new(0);

/// The global allocator that a worker's executable needs; [`main!`](crate::main) declares it.
///
/// It is the system allocator, and counts nothing until [`serve`](crate::serve) is called. From
/// then on, an allocation past the heap limit ends the process.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct CountingAllocator;

impl CountingAllocator {
    /// The allocator, for a `#[global_allocator]` static.
    #[must_use]
    pub const fn new() -> Self {
        Self
    }
}

// SAFETY: every call goes to `System` with its arguments unchanged, and its result comes back
// unchanged. The counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is `System`'s.
        counted(0, layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is `System`'s.
        counted(0, layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller's contract is `System`'s, which made `block`.
        counted(layout.size(), new_size, || unsafe {
            System.realloc(block, layout, new_size)
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if LIMIT_BYTES.load(Relaxed) != NOT_COUNTING {
            LIVE_BYTES.fetch_sub(layout.size().cast_signed(), Relaxed);
        }
        // SAFETY: the caller's contract is `System`'s, which made `block`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Exits where it might return null, as the abort that follows a null would look like any crash.
#[inline]
fn counted(old_bytes: usize, new_bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let limit = LIMIT_BYTES.load(Relaxed);
    if limit == NOT_COUNTING {
        return allocate();
    }
    // No layout is larger than `isize::MAX`.
    let growth = new_bytes.cast_signed() - old_bytes.cast_signed();
    let live = LIVE_BYTES.fetch_add(growth, Relaxed).saturating_add(growth);
    if live > limit {
        exit(EXIT_HEAP);
    }
    if live > PEAK_BYTES.load(Relaxed) {
        PEAK_BYTES.store(live, Relaxed);
    }
    let block = allocate();
    if block.is_null() {
        exit(EXIT_HEAP);
    }
    block
}

/// Returns whether the limit holds, which it does only if this is the global allocator.
pub(super) fn start_counting(limit_bytes: usize) -> bool {
    LIMIT_BYTES.store(isize::try_from(limit_bytes).unwrap_or(isize::MAX), Relaxed);
    drop(black_box(Box::new(0_u8)));
    peak_bytes() > 0
}

pub(super) fn peak_bytes() -> usize {
    PEAK_BYTES.load(Relaxed).try_into().unwrap_or(0)
}

pub(super) fn forget_peak() {
    PEAK_BYTES.store(LIVE_BYTES.load(Relaxed), Relaxed);
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_binary_with_another_allocator_is_noticed() {
        assert!(!super::start_counting(usize::MAX));
    }
}
