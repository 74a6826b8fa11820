//! A cache of weights that threads fill for each other, without locks.

use std::sync::atomic::{AtomicU64, Ordering};

/// The slots for each variable, and the most in all, which take 4 MB.
const SLOTS_PER_NODE: usize = 2048;
const MOST_SLOTS: usize = 1 << 18;

/// Each key has one slot, which a later key may take over.
pub(super) struct SharedWeights(Vec<Slot>);

/// The check is the key's exclusive or with the weight, so that the halves of two writes never pass for one
/// (Hyatt and Mann, 2002).
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    weight: AtomicU64,
}

impl SharedWeights {
    pub(super) fn new(nodes: usize) -> Self {
        let slots = (SLOTS_PER_NODE * nodes).next_power_of_two().min(MOST_SLOTS);
        Self((0..slots).map(|_| Slot::default()).collect())
    }

    /// `key` must be a hash.
    pub(super) fn get_or_insert_with(&self, key: u64, compute: impl FnOnce() -> f64) -> f64 {
        let slot = &self.0[key as usize & (self.0.len() - 1)];
        let known = slot.weight.load(Ordering::Relaxed);
        if slot.check.load(Ordering::Relaxed) == key ^ known {
            return f64::from_bits(known);
        }
        let weight = compute();
        slot.weight.store(weight.to_bits(), Ordering::Relaxed);
        slot.check.store(key ^ weight.to_bits(), Ordering::Relaxed);
        weight
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_contend_for_slots_get_each_key_its_own_weight() {
        let shared = SharedWeights::new(0);
        let key_of = |number: u32| u64::from(number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    for number in (0..30_000).map(|step| step % 3) {
                        let weight = -f64::from(number) / 7.0;
                        assert_eq!(shared.get_or_insert_with(key_of(number), || weight), weight);
                    }
                });
            }
        });
        shared.get_or_insert_with(key_of(9), || 1.5);
        assert_eq!(shared.get_or_insert_with(key_of(9), || unreachable!()), 1.5);
    }
}
