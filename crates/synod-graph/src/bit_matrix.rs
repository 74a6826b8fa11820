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
        let words_of = |row: usize| row * self.words_per_row..(row + 1) * self.words_per_row;
        let ranges = [words_of(row), words_of(source)];
        // This fails only if the two rows are the same, and then there is nothing to do.
        if let Ok([row, source]) = self.words.get_disjoint_mut(ranges) {
            for (word, source_word) in row.iter_mut().zip(source) {
                *word |= *source_word;
            }
        }
    }
}
