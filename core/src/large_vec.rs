//! Growth for the vectors that hostile bodies make long.
//!
//! glibc keeps the blocks that a doubling vector leaves behind, and a freed one, unless they are larger
//! than 32 MiB (`M_MMAP_THRESHOLD` in `man mallopt`). Pages that are never touched cost nothing, so a long
//! vector skips the sizes in between. The `hostile` and `flood` benchmarks show the difference.

const LONG_BYTES: usize = 512 << 10;
const RETURNED_BYTES: usize = 33 << 20;

pub(crate) trait LargeVec<T> {
    fn push_large(&mut self, item: T);
}

impl<T> LargeVec<T> for Vec<T> {
    #[inline(always)]
    fn push_large(&mut self, item: T) {
        // The fuzz target `cost` scales the limits down, and would take the untouched pages for used ones.
        if cfg!(all(target_env = "gnu", not(fuzzing))) && self.len() == self.capacity() {
            skip_kept_sizes(self);
        }
        self.push(item);
    }
}

#[cold]
fn skip_kept_sizes<T>(full: &mut Vec<T>) {
    if (LONG_BYTES..RETURNED_BYTES).contains(&size_of_val(full.as_slice())) {
        full.reserve(RETURNED_BYTES / size_of::<T>());
    }
}
