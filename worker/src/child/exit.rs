//! The one way in which the child ends by itself.

/// Ends the process with no clean-up, which could allocate or make a forbidden system call.
#[expect(unsafe_code, reason = "std has no exit that skips its clean-up")]
pub(super) fn exit(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions, and runs none of this process's code.
    unsafe { libc::_exit(status) }
}
