//! Counting all variables at once, by adding up rows.
//!
//! Each slot is kept as a run of four-bit indicators, one for every value but the last of every
//! column. One vector addition then serves up to 128 of them. The cost does not grow with the
//! number of cells, as that of bit sets does.

use fearless_simd::Level;

use super::bit_sets::list_bits;
use super::indexed_column::IndexedColumn;
use super::kernel::{CHUNK, Chunk, Plane, add_rows, transpose};

/// The indicators are not kept if they would need more bytes.
const MAX_BYTES: usize = 1 << 28;
/// With fewer words, bit sets are always fast enough.
const MIN_WORDS: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Indicators {
    /// For each column, the position of its first indicator. A column without bit sets has none.
    pub(super) column_starts: Vec<usize>,
    /// The count of each indicator over all rows.
    pub(super) totals: Vec<u32>,
    /// The first chunk of every slot, then the second, and so on.
    chunks: Vec<Chunk>,
    planes: Vec<Plane>,
}

/// The chunks that one slot needs, or `None` if indicators would not pay or take too much memory.
pub(super) fn chunks_per_slot(indicators: usize, words: usize) -> Option<usize> {
    let chunks = indicators.div_ceil(CHUNK);
    let bytes = chunks * 64 * words * size_of::<Chunk>();
    (chunks > 0 && words >= MIN_WORDS && bytes <= MAX_BYTES).then_some(chunks)
}

impl Indicators {
    /// Transposes the bit sets of `columns`. `occupied` has a bit for each slot that holds a row.
    pub(super) fn new(
        level: Level,
        columns: &[IndexedColumn],
        occupied: &[u64],
        planes: &[Plane],
        chunks_per_slot: usize,
    ) -> Self {
        let words = occupied.len();
        let mut column_starts = Vec::new();
        let mut bit_sets = Vec::new();
        for column in columns {
            column_starts.push(bit_sets.len());
            bit_sets.extend(column.bit_sets.chunks(words).take(column.indicator_count()));
        }

        let mut chunks = vec![Chunk::ZERO; 64 * words * chunks_per_slot];
        for (bit_sets, chunks) in bit_sets.chunks(CHUNK).zip(chunks.chunks_mut(64 * words)) {
            let mut gathered = [0; CHUNK];
            for (word, chunks) in chunks.chunks_mut(64).enumerate() {
                gathered.iter_mut().zip(bit_sets).for_each(|(bits, set)| *bits = set[word]);
                transpose(level, &gathered, chunks);
            }
        }

        let indicators =
            Self { column_starts, totals: Vec::new(), chunks, planes: planes.to_vec() };
        let mut slots = Vec::new();
        let slot_count = list_bits(level, occupied, 64 * words, &mut slots);
        let mut totals = vec![0; chunks_per_slot * CHUNK];
        indicators.add_slots(level, &slots[..slot_count], &mut totals);
        Self { totals, ..indicators }
    }

    /// The number of counts kept for one cell: the indicators, padded to whole chunks.
    pub(super) fn stride(&self) -> usize {
        self.totals.len()
    }

    /// Adds the indicators of the ascending `slots`, each with its weight, to `counts`.
    pub(super) fn add_slots(&self, level: Level, mut slots: &[u32], counts: &mut [u32]) {
        for plane in &self.planes {
            let end = if self.planes.len() == 1 {
                slots.len()
            } else {
                slots.partition_point(|&slot| (slot as usize) < 64 * plane.words.end)
            };
            let (in_plane, later) = slots.split_at(end);
            slots = later;
            if !in_plane.is_empty() {
                add_rows(level, &self.chunks, in_plane, plane.shift, counts);
            }
        }
    }
}
