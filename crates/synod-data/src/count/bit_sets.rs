//! Conversions between bytes, bit sets and lists of positions.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

/// [`list_bits`] writes up to so many positions at a time, and so needs that much room past the last.
const PLACES_AT_ONCE: usize = 16;

/// Appends to `words` a bit set that says which of `bytes` are one of the `wanted`. A last part of fewer than
/// 64 bytes is left out.
pub(super) fn pack_matches(bytes: &[u8], wanted: [u8; 2], words: &mut Vec<u64>) {
    let (groups, _) = bytes.as_chunks::<64>();
    let start = words.len();
    words.resize(start + groups.len(), 0);
    dispatch!(Level::new(), simd => pack_groups(simd, groups, wanted, &mut words[start..]));
}

#[inline(always)]
fn pack_groups<S: Simd>(simd: S, groups: &[[u8; 64]], wanted: [u8; 2], words: &mut [u64]) {
    for (word, group) in words.iter_mut().zip(groups) {
        let bytes = u8x64::from_slice(simd, group);
        *word = (bytes.simd_eq(wanted[0]) | bytes.simd_eq(wanted[1])).to_bitmask();
    }
}

/// The positions of those `bytes` that are one of the `wanted`, ascending.
pub fn positions_of(bytes: &[u8], wanted: [u8; 2]) -> Vec<u32> {
    let mut words = Vec::new();
    pack_matches(bytes, wanted, &mut words);
    let count = words.iter().map(|word| word.count_ones() as usize).sum();
    let mut places = Vec::new();
    list_bits(Level::new(), &words, count, &mut places);
    places.truncate(count);
    let last = 64 * words.len()..bytes.len();
    places.extend(last.filter(|&place| wanted.contains(&bytes[place])).map(|place| place as u32));
    places
}

/// Writes the positions of the set bits to the start of `places`, and returns their number, which
/// must not exceed `max_count`.
pub(super) fn list_bits(
    level: Level,
    words: &[u64],
    max_count: usize,
    places: &mut Vec<u32>,
) -> usize {
    let room = max_count.min(64 * words.len()) + PLACES_AT_ONCE;
    if places.len() < room {
        places.resize(room, 0);
    }
    dispatch!(level, simd => list_words(simd, words, places))
}

#[inline(always)]
fn list_words<S: Simd>(simd: S, words: &[u64], places: &mut [u32]) -> usize {
    let mut count = 0;
    for (first, &word) in (0..).step_by(64).zip(words) {
        // Narrower vectors have no instruction that compresses.
        if S::u8s::LEN == 64 {
            list_by_compressing(simd, word, first, &mut places[count..]);
        } else {
            list_in_fours(word, first, &mut places[count..]);
        }
        count += word.count_ones() as usize;
    }
    count
}

#[inline(always)]
fn list_by_compressing<S: Simd>(simd: S, word: u64, first: u32, places: &mut [u32]) {
    const OFFSETS: [u8; 64] = {
        let mut offsets = [0; 64];
        let mut offset = 0;
        while offset < 64 {
            offsets[offset] = offset as u8;
            offset += 1;
        }
        offsets
    };
    let chosen = u8x64::from_slice(simd, &OFFSETS).compress(mask8x64::from_bitmask(simd, word));
    let chosen: [u8; 64] = chosen.into();
    for start in (0..64).step_by(PLACES_AT_ONCE) {
        let places = &mut places[start..][..PLACES_AT_ONCE];
        for (place, &offset) in places.iter_mut().zip(&chosen[start..]) {
            *place = first + u32::from(offset);
        }
        if word.count_ones() as usize <= start + PLACES_AT_ONCE {
            break;
        }
    }
}

/// Writes four positions at a time, needed or not, so that the loop's end is seldom mispredicted.
#[inline(always)]
fn list_in_fours(mut word: u64, first: u32, places: &mut [u32]) {
    for four in places.as_chunks_mut::<4>().0 {
        for place in four {
            *place = first + word.trailing_zeros();
            word &= word.wrapping_sub(1);
        }
        if word == 0 {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random_stream;
    use crate::simd_levels::every_level;

    #[test]
    fn every_level_finds_the_positions_that_a_plain_search_finds() {
        let mut rng = random_stream(1, "bit sets", 0);
        for (length, kinds) in
            [(0, 3), (63, 3), (64, 1), (640, 2), (1000, 3), (3000, 9), (900, 200)]
        {
            let bytes: Vec<u8> = (0..length).map(|_| rng.random_range(0..kinds)).collect();
            let expected: Vec<u32> =
                (0..length).filter(|&place| [0, 2].contains(&bytes[place as usize])).collect();
            assert_eq!(positions_of(&bytes, [0, 2]), expected);

            let (groups, _) = bytes.as_chunks();
            let in_groups = expected.partition_point(|&place| place < length / 64 * 64);
            for level in every_level() {
                let (mut words, mut places) = (vec![0; groups.len()], Vec::new());
                dispatch!(level, simd => pack_groups(simd, groups, [0, 2], &mut words));
                let count = list_bits(level, &words, in_groups, &mut places);
                assert_eq!(places[..count], expected[..in_groups], "{level:?}");
            }
        }
    }
}
