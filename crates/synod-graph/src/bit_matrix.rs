//! One bit for each ordered pair of nodes.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BitMatrix {
    words_per_row: usize,
    words: Vec<u64>,
}

impl BitMatrix {
    pub(crate) fn new(nodes: usize) -> Self {
        let words_per_row = nodes.div_ceil(64);
        Self { words_per_row, words: vec![0; nodes * words_per_row] }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize, column: usize) -> bool {
        self.words[row * self.words_per_row + column / 64] >> (column % 64) & 1 == 1
    }

    pub(crate) fn set(&mut self, row: usize, column: usize) {
        self.words[row * self.words_per_row + column / 64] |= 1 << (column % 64);
    }

    /// Sets in `row` every bit that is set in `source`.
    pub(crate) fn merge_row(&mut self, row: usize, source: usize) {
        let ranges =
            [row, source].map(|own| own * self.words_per_row..(own + 1) * self.words_per_row);
        if let Ok([row, source]) = self.words.get_disjoint_mut(ranges) {
            row.iter_mut().zip(source).for_each(|(own, other)| *own |= *other);
        }
    }
}
