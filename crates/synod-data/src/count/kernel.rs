//! The SIMD kernels of counting, with the widest vectors that the CPU has: population counts of
//! intersections, sums of indicators, and conversions between codes, bit sets and lists.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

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

/// The 64 bits that say which of `codes` equal `state`.
#[inline]
pub fn pack_matches(codes: &[u8; 64], state: u8) -> u64 {
    // The multiplication gathers the lowest bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let matches = codes.map(|code| u8::from(code == state));
    let (groups, _) = matches.as_chunks::<8>();
    let bytes = groups.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56);
    bytes.enumerate().fold(0, |word, (place, byte)| word | byte << (8 * place))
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

    /// Sets an indicator, numbered below [`CHUNK`], to 1.
    #[inline]
    pub(super) fn set(&mut self, indicator: usize) {
        self.0[indicator % (CHUNK / 2)] |= if indicator < CHUNK / 2 { 0x01 } else { 0x10 };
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

/// Writes the positions of the set bits to the start of `places`, and returns their number, which
/// must not exceed `max_count`.
pub(super) fn list_bits(words: &[u64], max_count: usize, places: &mut Vec<u32>) -> usize {
    // The kernel writes up to four positions past the last.
    let room = max_count.min(64 * words.len()) + 4;
    if places.len() < room {
        places.resize(room, 0);
    }
    dispatch!(Level::new(), _simd => list_bits_unrolled(words, places))
}

/// Writes four positions at a time, needed or not, so that the loop's end is seldom mispredicted.
#[inline(always)]
fn list_bits_unrolled(words: &[u64], places: &mut [u32]) -> usize {
    let mut count = 0;
    for (first, mut word) in (0..).step_by(64).zip(words.iter().copied()) {
        let mut next = count;
        count += word.count_ones() as usize;
        loop {
            for place in &mut places[next..next + 4] {
                *place = first + word.trailing_zeros();
                word &= word.wrapping_sub(1);
            }
            next += 4;
            if word == 0 {
                break;
            }
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random_stream;

    /// Every level that this CPU can run.
    fn levels() -> Vec<Level> {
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

    /// The same kernel at the width of AVX-512, which few test machines have.
    #[inline(always)]
    fn count_eight_lanes<S: Simd>(simd: S, a: &[u64], b: &[u64]) -> u32 {
        count_in_lanes::<S, fearless_simd::u64x8<S>>(simd, a, b)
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
                for level in levels() {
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
