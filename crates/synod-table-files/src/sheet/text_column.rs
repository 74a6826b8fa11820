//! One column of text cells, stored by dictionary encoding.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::Metadata;

const CACHE_SLOTS: usize = 32;

/// Each distinct text once, and for each row the index of its text.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextColumn {
    pub(crate) name: String,
    pub(crate) metadata: Metadata,
    /// The distinct texts, in the order of their first rows.
    pub(crate) texts: IndexSet<Box<str>, RandomState>,
    /// The indices of the rows up to the first that needs more than a byte. Most columns have few
    /// distinct texts, so this saves much memory in a tall table.
    narrow_indices: Vec<u8>,
    /// The indices of the remaining rows.
    wide_indices: Vec<u32>,
    /// The index last found for each [`cache_slot`]. Trying it first is faster than hashing.
    cache: [u8; CACHE_SLOTS],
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
            let index = column.intern(text);
            column.push(index);
        }
        column
    }

    pub(super) fn with_metadata(self, metadata: Metadata) -> Self {
        Self { metadata, ..self }
    }

    /// The index of `text`, if it is among the distinct texts.
    #[inline]
    pub(super) fn find(&mut self, text: &str) -> Option<usize> {
        let cached = &mut self.cache[cache_slot(text)];
        let guess = usize::from(*cached);
        if self.texts.get_index(guess).is_some_and(|known| **known == *text) {
            return Some(guess);
        }
        let index = self.texts.get_index_of(text)?;
        // An index that is cut to a byte only makes for a wrong guess.
        *cached = index as u8;
        Some(index)
    }

    /// The index of `text`, which joins the distinct texts if it is new.
    pub(super) fn intern(&mut self, text: &str) -> usize {
        if let Some(index) = self.find(text) {
            return index;
        }
        let (index, _) = self.texts.insert_full(text.into());
        index
    }

    /// Adds a row that holds the text with this index.
    #[inline]
    pub(super) fn push(&mut self, text_index: usize) {
        match u8::try_from(text_index) {
            Ok(narrow) if self.wide_indices.is_empty() => self.narrow_indices.push(narrow),
            _ => self.wide_indices.push(text_index as u32),
        }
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
        self.text_indices().map(|index| &*self.texts[index])
    }

    pub(crate) fn distinct_texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.texts.iter().map(|text| &**text)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.distinct_texts().all(str::is_empty)
    }

    /// The text of the first row.
    pub(super) fn first_text(&self) -> &str {
        self.distinct_texts().next().unwrap_or_default()
    }

    /// The index of the last row's text.
    pub(super) fn last_text_index(&self) -> usize {
        match self.wide_indices.last() {
            Some(&index) => index as usize,
            None => self.narrow_indices.last().map_or(0, |&index| usize::from(index)),
        }
    }

    /// How many rows hold each text.
    pub(crate) fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.texts.len()];
        for &index in &self.narrow_indices {
            counts[usize::from(index)] += 1;
        }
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

/// A cheap hash of the length and three bytes of `text`.
#[inline]
fn cache_slot(text: &str) -> usize {
    let byte = |offset: usize| usize::from(text.as_bytes().get(offset).copied().unwrap_or(0));
    let first = byte(0);
    let middle = byte(text.len() / 2);
    let last = byte(text.len().wrapping_sub(1));
    (7 * first + 3 * middle + last + 5 * text.len()) % CACHE_SLOTS
}
