//! The SIMD kernels of counting, with the widest vectors that the CPU has: population counts of
//! intersections, and sums of indicators.

use std::ops::Range;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

/// A range of words in which every row stands for `1 << shift` rows.
#[derive(Clone, Debug)]
pub(super) struct Plane {
    pub(super) words: Range<usize>,
    pub(super) shift: u32,
}

/// Two lists of bit sets, each set `words` long.
pub(super) struct Operands<'a> {
    /// The cells' slots.
    pub(super) masks: &'a [u64],
    /// The slots that have each value of a column.
    pub(super) sets: &'a [u64],
    pub(super) words: usize,
    pub(super) planes: &'a [Plane],
}

/// Below this many words, adding up a vector's lanes costs more than the vector saves.
const MIN_WORDS_FOR_VECTORS: usize = 12;

/// Fills `counts`, mask by mask, with the weight of each mask's intersection with each set.
pub(super) fn count_intersections(level: Level, operands: &Operands<'_>, counts: &mut Vec<u32>) {
    counts.clear();
    dispatch!(level, simd => count_all(simd, operands, counts));
}

#[inline(always)]
fn count_all<S: Simd>(simd: S, operands: &Operands<'_>, counts: &mut Vec<u32>) {
    let &Operands { masks, sets, words, planes } = operands;
    match (words, planes) {
        (1, [Plane { shift: 0, .. }]) => count_short::<1>(masks, sets, counts),
        (2, [Plane { shift: 0, .. }]) => count_short::<2>(masks, sets, counts),
        (3, [Plane { shift: 0, .. }]) => count_short::<3>(masks, sets, counts),
        (4, [Plane { shift: 0, .. }]) => count_short::<4>(masks, sets, counts),
        _ => {
            for mask in masks.chunks_exact(words) {
                for set in sets.chunks_exact(words) {
                    let mut weight = 0;
                    for plane in planes {
                        weight += count_shared(
                            simd,
                            &mask[plane.words.clone()],
                            &set[plane.words.clone()],
                        ) << plane.shift;
                    }
                    counts.push(weight);
                }
            }
        }
    }
}

/// Small tables spend their time on loop overhead unless the length is a constant.
#[inline(always)]
fn count_short<const WORDS: usize>(masks: &[u64], sets: &[u64], counts: &mut Vec<u32>) {
    let (masks, _) = masks.as_chunks::<WORDS>();
    let (sets, _) = sets.as_chunks::<WORDS>();
    for mask in masks {
        for set in sets {
            counts.push(count_shared_scalar(mask, set));
        }
    }
}

/// The number of bits that are set in both.
#[inline(always)]
fn count_shared<S: Simd>(simd: S, a: &[u64], b: &[u64]) -> u32 {
    if a.len() < MIN_WORDS_FOR_VECTORS {
        return count_shared_scalar(a, b);
    }
    count_in_lanes::<S, S::u64s>(simd, a, b)
}

/// The same with vectors of type `V`, which is a parameter so that tests can force a width.
#[inline(always)]
fn count_in_lanes<S: Simd, V: SimdInt<S, Element = u64>>(simd: S, a: &[u64], b: &[u64]) -> u32 {
    let (a, b) = (a.chunks_exact(V::LEN), b.chunks_exact(V::LEN));
    let tail = count_shared_scalar(a.remainder(), b.remainder());
    let mut lanes = V::splat(simd, 0);
    for (a, b) in a.zip(b) {
        lanes += (V::from_slice(simd, a) & V::from_slice(simd, b)).count_ones();
    }
    lanes.reduce_sum() as u32 + tail
}

#[inline(always)]
fn count_shared_scalar(a: &[u64], b: &[u64]) -> u32 {
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += (a & b).count_ones();
    }
    count
}

/// The indicators in one [`Chunk`], which fills a line of the cache.
pub(super) const CHUNK: usize = 128;

/// The first half of the indicators in the low four bits of each byte, and the second half in the
/// high.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Chunk([u8; CHUNK / 2]);

impl Chunk {
    pub(super) const ZERO: Self = Self([0; CHUNK / 2]);
}

/// Fills the `chunks` of 64 slots from a word of each indicator's bit set.
pub(super) fn transpose(level: Level, words: &[u64; CHUNK], chunks: &mut [Chunk]) {
    dispatch!(level, simd => transpose_simd(simd, words, chunks));
}

#[inline(always)]
fn transpose_simd<S: Simd>(simd: S, words: &[u64; CHUNK], chunks: &mut [Chunk]) {
    let zero = u8x64::splat(simd, 0);
    // At first, line `b` has byte `b` of every slot.
    let mut lines = [zero; 64];
    for (byte, line) in lines.iter_mut().enumerate() {
        for (word, one) in [(words[byte], 0x01), (words[byte + CHUNK / 2], 0x10)] {
            *line |= mask8x64::from_bitmask(simd, word).select(u8x64::splat(simd, one), zero);
        }
    }
    // Six perfect shuffles transpose a square of 2⁶ lines.
    let mut shuffled = lines;
    for _ in 0..3 {
        shuffle(&lines, &mut shuffled);
        shuffle(&shuffled, &mut lines);
    }
    for (chunk, line) in chunks.iter_mut().zip(lines) {
        *chunk = Chunk(line.into());
    }
}

#[inline(always)]
fn shuffle<S: Simd>(lines: &[u8x64<S>; 64], shuffled: &mut [u8x64<S>; 64]) {
    for line in 0..32 {
        (shuffled[2 * line], shuffled[2 * line + 1]) = lines[line].interleave(lines[line + 32]);
    }
}

/// Adds the indicators of each of `slots`, times `1 << shift`, to `counts`, which is as long as a
/// row. `rows` holds the first chunk of every slot, then the second, and so on.
pub(super) fn add_rows(
    level: Level,
    rows: &[Chunk],
    slots: &[u32],
    shift: u32,
    counts: &mut [u32],
) {
    dispatch!(level, simd => add_rows_simd(simd, rows, slots, shift, counts));
}

#[inline(always)]
fn add_rows_simd<S: Simd>(simd: S, rows: &[Chunk], slots: &[u32], shift: u32, counts: &mut [u32]) {
    let zero = u8x64::splat(simd, 0);
    let low_bits = u8x64::splat(simd, 0x0f);
    let slot_count = rows.len() * CHUNK / counts.len();
    let (counts_by_chunk, _) = counts.as_chunks_mut::<CHUNK>();
    for (rows, counts) in rows.chunks_exact(slot_count).zip(counts_by_chunk) {
        // Four bits hold the sum of 15 rows, and eight that of 255, so sums are widened in two
        // steps.
        for block in slots.chunks(255) {
            let (mut low, mut high) = (zero, zero);
            for batch in block.chunks(15) {
                let mut sum = zero;
                for &slot in batch {
                    sum += u8x64::from_slice(simd, &rows[slot as usize].0);
                }
                low += sum & low_bits;
                high += sum >> 4;
            }
            let sums: [[u8; CHUNK / 2]; 2] = [low.into(), high.into()];
            for (count, &sum) in counts.iter_mut().zip(sums.as_flattened()) {
                *count += u32::from(sum) << shift;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random_stream;
    use crate::simd_levels::every_level;

    /// The same kernel at the width of AVX-512, which few test machines have.
    #[inline(always)]
    fn count_eight_lanes<S: Simd>(simd: S, a: &[u64], b: &[u64]) -> u32 {
        count_in_lanes::<S, fearless_simd::u64x8<S>>(simd, a, b)
    }

    #[test]
    fn every_level_puts_each_bit_in_its_slot() {
        let mut rng = random_stream(1, "transposing", 0);
        let words: [u64; CHUNK] = std::array::from_fn(|_| rng.random());
        for level in every_level() {
            let mut chunks = [Chunk::ZERO; 64];
            transpose(level, &words, &mut chunks);
            for slot in 0..64 {
                let mut counts = [0; CHUNK];
                add_rows(level, &chunks, &[slot], 0, &mut counts);
                assert_eq!(counts, words.map(|word| (word >> slot & 1) as u32), "{level:?}");
            }
        }
    }

    #[test]
    fn every_level_equals_counting_bit_by_bit() {
        let mut rng = random_stream(1, "kernel", 0);
        for words in (1..70).chain([1000]) {
            let masks: Vec<u64> =
                (0..2 * words).map(|_| rng.random()).chain(vec![u64::MAX; words]).collect();
            let sets: Vec<u64> =
                (0..words).map(|_| rng.random()).chain(vec![u64::MAX; words]).collect();
            let border = rng.random_range(0..=words);
            let weighted = vec![
                Plane { words: 0..border, shift: 0 },
                Plane { words: border..words, shift: 3 },
            ];
            for planes in [vec![Plane { words: 0..words, shift: 0 }], weighted] {
                let weight = |bit: usize| {
                    1 << planes
                        .iter()
                        .find(|plane| plane.words.contains(&(bit / 64)))
                        .unwrap()
                        .shift
                };
                let shared = |a: &[u64], b: &[u64]| -> u32 {
                    (0..64 * words)
                        .filter(|bit| (a[bit / 64] & b[bit / 64]) >> (bit % 64) & 1 == 1)
                        .map(weight)
                        .sum()
                };
                let expected: Vec<_> = masks
                    .chunks(words)
                    .flat_map(|mask| sets.chunks(words).map(|set| shared(mask, set)))
                    .collect();
                for level in every_level() {
                    let mut counts = Vec::new();
                    count_intersections(
                        level,
                        &Operands { masks: &masks, sets: &sets, words, planes: &planes },
                        &mut counts,
                    );
                    assert_eq!(counts, expected, "{level:?} on {words} words");
                }
            }
            let (a, b) = (&masks[..words], &sets[..words]);
            assert_eq!(
                dispatch!(Level::new(), simd => count_eight_lanes(simd, a, b)),
                count_shared_scalar(a, b)
            );
        }
    }
}
