//! A frame is a tag byte, a length of four little-endian bytes, and that many bytes.

use std::io::{self, Read, Write};

use serde::Serialize;
use tokio::io::{AsyncRead, AsyncReadExt};

use super::broken::Broken;

#[derive(Debug, Clone, Copy)]
#[repr(u8)]
pub(crate) enum Tag {
    /// JSON: a [`Readiness`](super::greeting::Readiness).
    Ready = b'R',
    /// JSON: a [`Request`](super::Request), and each of its contexts.
    Request = b'Q',
    /// Empty: the request and its first context fit in the heap.
    Loaded = b'L',
    /// One task's output, as it is: JSON would cost the child a second copy.
    Output = b'O',
    /// JSON: an [`Ending`](super::reply::Ending).
    End = b'E',
}

pub(crate) struct Header {
    tag: u8,
    pub(crate) len: usize,
}

impl Header {
    pub(crate) const BYTES: usize = 5;

    pub(crate) fn encode(tag: Tag, len: usize) -> [u8; Self::BYTES] {
        let len = u32::try_from(len).expect("every limit on a frame is below 4 GiB");
        let mut bytes = [tag as u8; Self::BYTES];
        bytes[1..].copy_from_slice(&len.to_le_bytes());
        bytes
    }

    fn decode([tag, len @ ..]: [u8; Self::BYTES]) -> Self {
        Self {
            tag,
            len: u32::from_le_bytes(len) as usize,
        }
    }

    pub(crate) fn is(&self, tag: Tag) -> bool {
        self.tag == tag as u8
    }

    pub(crate) async fn read(child: &mut (impl AsyncRead + Unpin)) -> Result<Self, Broken> {
        let mut bytes = [0; Self::BYTES];
        child
            .read_exact(&mut bytes)
            .await
            .map_err(|_| Broken::Eof)?;
        Ok(Self::decode(bytes))
    }

    /// Allocates `len` bytes, which the caller must have checked.
    pub(crate) async fn read_payload(
        self,
        child: &mut (impl AsyncRead + Unpin),
    ) -> Result<Vec<u8>, Broken> {
        let mut payload = vec![0; self.len];
        child
            .read_exact(&mut payload)
            .await
            .map_err(|_| Broken::Eof)?;
        Ok(payload)
    }
}

/// Reads the payload of the request, in the child.
pub(crate) fn read_request(parent: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = [0; Header::BYTES];
    parent.read_exact(&mut bytes)?;
    let header = Header::decode(bytes);
    if !header.is(Tag::Request) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut payload = vec![0; header.len];
    parent.read_exact(&mut payload)?;
    Ok(payload)
}

pub(crate) fn write(out: &mut impl Write, tag: Tag, payload: &[u8]) -> io::Result<()> {
    out.write_all(&Header::encode(tag, payload.len()))?;
    out.write_all(payload)
}

pub(crate) fn write_json(out: &mut impl Write, tag: Tag, value: &impl Serialize) -> io::Result<()> {
    write(out, tag, &serde_json::to_vec(value)?)
}
