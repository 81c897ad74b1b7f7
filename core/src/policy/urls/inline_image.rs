//! Images in `data:` URLs.

use data_url::DataUrl;
pub(crate) use fumehood_gate::is_raster_image;

use crate::budget::{Meter, Stop};

/// A browser keeps four bytes for each pixel that an image declares, and a hundred bytes can declare
/// millions. Real pictures have a few dozen for each byte.
const PIXELS_FREE: usize = 1 << 18;
const PIXELS_PER_BYTE: usize = 500;
/// The size is within this start of the URL.
const HEADER_MAX_BYTES: usize = 96 << 10;
const WORK_PER_BYTE: usize = 4;

/// Whether the image in `url` declares far more pixels than its bytes could describe.
pub(crate) fn is_inflated(url: &str, meter: &Meter<'_>) -> Result<bool, Stop> {
    let start = url.get(..HEADER_MAX_BYTES).unwrap_or(url);
    meter.work_per_byte(WORK_PER_BYTE, start.len())?;
    let mut bytes = Vec::new();
    if let Ok(data) = DataUrl::process(start) {
        // What came before an error is what a browser would start on.
        _ = data.decode(|piece| {
            bytes.extend_from_slice(piece);
            Ok::<_, ()>(())
        });
    }
    let pixels =
        imagesize::blob_size(&bytes).map_or(0, |size| size.width.saturating_mul(size.height));
    Ok(pixels > PIXELS_FREE + PIXELS_PER_BYTE.saturating_mul(url.len()))
}
