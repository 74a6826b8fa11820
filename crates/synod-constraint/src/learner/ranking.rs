//! Ordering by strength of dependence.

/// A variable, edge or collider, with the log p-value of the test that speaks for it.
#[derive(Clone, Copy)]
pub(super) struct Ranked<T> {
    pub(super) ln_p: f64,
    pub(super) item: T,
}

/// Puts the lowest p-value first. A tie goes by the order of the items.
pub(super) fn sort_by_strength<T: Ord>(ranked: &mut [Ranked<T>]) {
    ranked.sort_unstable_by(|a, b| a.ln_p.total_cmp(&b.ln_p).then_with(|| a.item.cmp(&b.item)));
}
