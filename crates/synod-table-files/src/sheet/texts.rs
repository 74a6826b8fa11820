//! A set of texts in one block of memory, as a column of measurements has a new one in nearly every row.

use std::hash::BuildHasher;
use std::ops::Index;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Distinct texts, numbered in the order in which they came.
#[derive(Clone, Debug, Default)]
pub(crate) struct Texts {
    joined: String,
    /// Where each text ends in `joined`.
    ends: Vec<usize>,
    /// The number of each text, with its hash so that the table can grow without reading the texts again.
    numbers: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Texts {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|number| &self[number])
    }

    /// Whether any text has this ASCII `character`.
    pub(crate) fn any_has(&self, character: char) -> bool {
        memchr::memchr(character as u8, self.joined.as_bytes()).is_some()
    }

    pub(crate) fn contains(&self, text: &str) -> bool {
        self.number_of(text).is_some()
    }

    pub(crate) fn number_of(&self, text: &str) -> Option<usize> {
        self.find(text, self.hasher.hash_one(text) as u32)
    }

    /// The number of `text`, which joins the set if it is new.
    #[inline]
    pub(super) fn insert(&mut self, text: &str) -> usize {
        let hash = self.hasher.hash_one(text) as u32;
        self.find(text, hash).unwrap_or_else(|| {
            let number = self.len();
            self.joined.push_str(text);
            self.ends.push(self.joined.len());
            self.numbers
                .insert_unique(widened(hash), (number as u32, hash), |&(_, hash)| widened(hash));
            number
        })
    }

    #[inline]
    fn find(&self, text: &str, hash: u32) -> Option<usize> {
        let is_it = |&(number, other): &(u32, u32)| other == hash && self[number as usize] == *text;
        self.numbers.find(widened(hash), is_it).map(|&(number, _)| number as usize)
    }
}

/// The table uses both the lowest and the highest bits of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Index<usize> for Texts {
    type Output = str;

    #[inline]
    fn index(&self, number: usize) -> &str {
        let start = if number == 0 { 0 } else { self.ends[number - 1] };
        &self.joined[start..self.ends[number]]
    }
}
