//! The baseline of the renderer's benchmarks.

use fumehood_runtime::{
    BodyRenderer, BodyRendererBuilder, Budget, Engine, MAX_RENDER_HTML_BYTES, Sanitizer,
};

/// A size cap, a cache and two permits around ammonia: no budget, no kept permit, no linear pass
/// and no work in place.
pub fn plain_design() -> BodyRendererBuilder {
    let cap_only = Budget::UNLIMITED.with_input_bytes(Some(MAX_RENDER_HTML_BYTES));
    let ammonia = Sanitizer::new()
        .with_engine(Engine::Reference)
        .with_budget(cap_only);
    BodyRenderer::builder()
        .sanitizer(ammonia)
        .keep_permit(false)
        .hash_in_place_bytes(0)
        .clean_in_place_bytes(0)
}
