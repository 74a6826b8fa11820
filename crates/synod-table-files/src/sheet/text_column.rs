//! One column of text cells, stored by dictionary encoding.

use synod_data::byte_counts;

use super::Metadata;
use super::texts::Texts;

/// Each distinct text once, and for each row the index of its text.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextColumn {
    pub(crate) name: String,
    pub(crate) metadata: Metadata,
    /// The distinct texts, in the order of their first rows.
    pub(crate) texts: Texts,
    /// The indices of the first rows, while each fits in a byte. Most columns have few distinct
    /// texts, so this saves much memory in a tall table.
    narrow_indices: Vec<u8>,
    /// The indices of the remaining rows.
    wide_indices: Vec<u32>,
}

impl TextColumn {
    /// A column without rows.
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A column with a row for each of `texts`.
    pub(super) fn from_texts<'t>(name: &str, texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut column = Self::new(name);
        for text in texts {
            let index = column.texts.insert(text);
            column.push(index);
        }
        column
    }

    pub(super) fn with_metadata(self, metadata: Metadata) -> Self {
        Self { metadata, ..self }
    }

    /// Adds a row that holds the text with this index.
    #[inline]
    pub(super) fn push(&mut self, text_index: usize) {
        match u8::try_from(text_index) {
            Ok(narrow) if self.wide_indices.is_empty() => self.narrow_indices.push(narrow),
            _ => self.wide_indices.push(text_index as u32),
        }
    }

    /// Adds a row for each of `text_indices`.
    #[inline]
    pub(super) fn extend(&mut self, text_indices: impl Iterator<Item = u32>) {
        if self.texts.len() <= 256 {
            self.narrow_indices.extend(text_indices.map(|index| index as u8));
        } else {
            self.wide_indices.extend(text_indices);
        }
    }

    /// Adds the rows of `later`.
    pub(super) fn append(&mut self, later: &Self) {
        let new_index = |text| self.texts.insert(text) as u32;
        let indices: Vec<_> = later.distinct_texts().map(new_index).collect();
        self.extend(later.narrow_indices.iter().map(|&index| indices[usize::from(index)]));
        self.extend(later.wide_indices.iter().map(|&index| indices[index as usize]));
    }

    /// For each row, the one of `by_text` that belongs to its text.
    pub(crate) fn by_row<T: Copy + Default>(&self, by_text: &[T]) -> Vec<T> {
        // With an entry for every byte, no index needs a check.
        let by_byte: [T; 256] =
            std::array::from_fn(|index| by_text.get(index).copied().unwrap_or_default());
        let mut values = Vec::with_capacity(self.narrow_indices.len() + self.wide_indices.len());
        values.extend(self.narrow_indices.iter().map(|&index| by_byte[usize::from(index)]));
        values.extend(self.wide_indices.iter().map(|&index| by_text[index as usize]));
        values
    }

    /// For each row, the index of its text.
    #[inline]
    pub(crate) fn text_indices(&self) -> impl Iterator<Item = usize> {
        let narrow = self.narrow_indices.iter().map(|&index| usize::from(index));
        let wide = self.wide_indices.iter().map(|&index| index as usize);
        narrow.chain(wide)
    }

    /// The text of each row.
    #[inline]
    pub(super) fn row_texts(&self) -> impl Iterator<Item = &str> {
        self.text_indices().map(|index| &self.texts[index])
    }

    pub(crate) fn distinct_texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.texts.iter()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.distinct_texts().all(str::is_empty)
    }

    /// The text of the first row.
    pub(super) fn first_text(&self) -> &str {
        self.distinct_texts().next().unwrap_or_default()
    }

    pub(super) fn text_at(&self, row: usize) -> &str {
        &self.texts[self.text_index_at(row)]
    }

    pub(super) fn text_index_at(&self, row: usize) -> usize {
        match self.narrow_indices.get(row) {
            Some(&index) => usize::from(index),
            None => self.wide_indices[row - self.narrow_indices.len()] as usize,
        }
    }

    /// How many rows hold each text.
    pub(crate) fn counts(&self) -> Vec<usize> {
        let mut counts = byte_counts(&self.narrow_indices).to_vec();
        counts.resize(self.texts.len(), 0);
        for &index in &self.wide_indices {
            counts[index as usize] += 1;
        }
        counts
    }

    /// The given rows, in that order.
    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let texts: Vec<_> = self.row_texts().collect();
        Self::from_texts(&self.name, rows.iter().map(|&row| texts[row]))
            .with_metadata(self.metadata.clone())
    }
}
