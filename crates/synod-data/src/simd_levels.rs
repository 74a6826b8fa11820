//! For tests of the kernels, which must agree on every CPU.

use fearless_simd::Level;

/// Every level that this CPU can run.
pub(crate) fn every_level() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}
