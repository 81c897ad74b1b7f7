//! A buffer that refuses to outgrow its limit, for requests and for output.

use std::io;

pub(crate) struct BoundedBuffer {
    bytes: Vec<u8>,
    max_bytes: usize,
    overflowed: bool,
}

impl BoundedBuffer {
    pub(crate) fn new(max_bytes: usize) -> Self {
        Self {
            bytes: Vec::new(),
            max_bytes,
            overflowed: false,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// What was written, or `None` if any write was refused, even one whose error was ignored.
    pub(crate) fn finish(self) -> Option<Vec<u8>> {
        (!self.overflowed).then_some(self.bytes)
    }
}

impl io::Write for BoundedBuffer {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let needed = self.bytes.len() + data.len();
        if needed > self.max_bytes {
            self.overflowed = true;
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        if needed > self.bytes.capacity() {
            // Plain doubling could take twice the limit, all of it charged to the child's heap.
            let capacity = (self.bytes.capacity() * 2)
                .max(256)
                .clamp(needed, self.max_bytes);
            self.bytes.reserve_exact(capacity - self.bytes.len());
        }
        self.bytes.extend_from_slice(data);
        Ok(data.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
