//! The short cells that a column has lately had. Most cells of a category repeat one, and then need no hashing,
//! trimming or check.

const SLOTS: usize = 64;
const KEY_BYTES: usize = 16;
/// For each length, the bits of so many bytes.
const MASKS: [u128; KEY_BYTES] = {
    let mut masks = [0; KEY_BYTES];
    let mut length = 1;
    while length < KEY_BYTES {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
};

/// A cell of fewer than [`KEY_BYTES`] as one number. Its bytes are inverted, which makes none of them 0, as
/// UTF-8 has no byte 255.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CellKey(u128);

impl CellKey {
    /// No cell is long enough to have this key.
    const NONE: Self = Self(u128::MAX);

    /// The key of the first `length` bytes of `rest`.
    #[inline]
    pub(super) fn new(rest: &[u8], length: usize) -> Option<Self> {
        let window = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; KEY_BYTES];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        Self::of_start(&window, length)
    }

    /// Loading more than is needed avoids a branch on the length, which the CPU could not predict.
    #[inline]
    pub(super) fn of_start(window: &[u8; KEY_BYTES], length: usize) -> Option<Self> {
        Some(Self(!u128::from_le_bytes(*window) & MASKS.get(length)?))
    }

    #[inline]
    fn slot(self) -> usize {
        let folded = self.0 as u64 ^ (self.0 >> 64) as u64;
        (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
    }
}

/// Each key is in its own slot or in the one paired with that, with the index of its text.
#[derive(Clone)]
pub(super) struct RecentCells {
    keys: [CellKey; SLOTS],
    indices: [u32; SLOTS],
}

impl Default for RecentCells {
    fn default() -> Self {
        Self { keys: [CellKey::NONE; SLOTS], indices: [0; SLOTS] }
    }
}

impl RecentCells {
    #[inline]
    pub(super) fn get(&self, key: CellKey) -> Option<usize> {
        let slot = key.slot();
        if self.keys[slot] == key {
            return Some(self.indices[slot] as usize);
        }
        std::hint::cold_path();
        (self.keys[slot ^ 1] == key).then(|| self.indices[slot ^ 1] as usize)
    }

    #[inline]
    pub(super) fn insert(&mut self, key: CellKey, index: usize) {
        let slot = key.slot();
        if self.keys[slot] != CellKey::NONE {
            (self.keys[slot ^ 1], self.indices[slot ^ 1]) = (self.keys[slot], self.indices[slot]);
        }
        (self.keys[slot], self.indices[slot]) = (key, index as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_two_cells_are_kept_together() {
        let key = |number: usize| CellKey::new(format!("{number:03}").as_bytes(), 3).unwrap();
        for other in 1..500 {
            let mut recent = RecentCells::default();
            recent.insert(key(0), 0);
            recent.insert(key(other), 1);
            assert_eq!(
                [0, other, 500].map(|number| recent.get(key(number))),
                [Some(0), Some(1), None]
            );
        }
    }

    #[test]
    fn keys_are_equal_exactly_for_equal_cells() {
        let cells = ["", "a", "a\0", "a\u{1}", "ab", "fifteen letters", "fifteen letterz"];
        for a in cells {
            for b in cells {
                let followed = format!("{b}, and more than a key holds");
                let keys = [
                    CellKey::new(a.as_bytes(), a.len()),
                    CellKey::new(followed.as_bytes(), b.len()),
                ];
                assert_eq!(keys[0].unwrap() == keys[1].unwrap(), a == b, "{a:?} {b:?}");
            }
        }
        assert!(CellKey::new(b"sixteen letters!", 16).is_none());
    }
}
