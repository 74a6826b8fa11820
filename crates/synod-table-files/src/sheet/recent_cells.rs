//! The short cells that a column has lately had. Most cells of a category repeat one, and then need no hashing,
//! trimming or check.

const SLOTS: usize = 32;
const KEY_BYTES: usize = 16;
/// For each length, the bit just past so many bytes.
const END_MARKS: [u128; KEY_BYTES] = {
    let mut marks = [1; KEY_BYTES];
    let mut length = 1;
    while length < KEY_BYTES {
        marks[length] = marks[length - 1] << 8;
        length += 1;
    }
    marks
};

/// A cell of fewer than [`KEY_BYTES`] as one number, which is never 0.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CellKey(u128);

impl CellKey {
    /// The key of the first `length` bytes of `rest`.
    #[inline]
    pub(super) fn new(rest: &[u8], length: usize) -> Option<Self> {
        if length >= KEY_BYTES {
            return None;
        }
        // Loading more than is needed avoids a branch on the length, which the CPU could not predict.
        let bytes = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; KEY_BYTES];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        let end_mark = END_MARKS[length];
        Some(Self(u128::from_le_bytes(bytes) & (end_mark - 1) | end_mark))
    }

    #[inline]
    fn slot(self) -> usize {
        let folded = self.0 as u64 ^ (self.0 >> 64) as u64;
        (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
    }
}

/// Each key is in its own slot or in the one paired with that, with the index of its text.
#[derive(Clone, Default)]
pub(super) struct RecentCells {
    keys: [CellKey; SLOTS],
    indices: [u32; SLOTS],
}

impl RecentCells {
    #[inline]
    pub(super) fn get(&self, key: CellKey) -> Option<usize> {
        let slot = key.slot() ^ usize::from(self.keys[key.slot()] != key);
        (self.keys[slot] == key).then(|| self.indices[slot] as usize)
    }

    #[inline]
    pub(super) fn insert(&mut self, key: CellKey, index: usize) {
        let slot = key.slot();
        (self.keys[slot ^ 1], self.indices[slot ^ 1]) = (self.keys[slot], self.indices[slot]);
        (self.keys[slot], self.indices[slot]) = (key, index as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
