//! A set of texts in one block of memory, as a column of measurements has a new one in nearly every row.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use foldhash::fast::RandomState;
use hashbrown::hash_table::{Entry, HashTable};

/// With so many texts a column holds measurements, and its table grows eightfold to spare most of the moves.
const GROWS_FAST: Range<usize> = 100..2000;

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
        let hash = self.hasher.hash_one(text) as u32;
        let is_it = is_entry_of(text, hash, &self.joined, &self.ends);
        self.numbers.find(widened(hash), is_it).map(|&(number, _)| number as usize)
    }

    /// The number of `text`, which joins the set if it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, text: &str) -> usize {
        let Self { joined, ends, numbers, hasher } = self;
        let count = ends.len();
        let rehash = |&(_, hash): &(u32, u32)| widened(hash);
        if count == numbers.capacity() && GROWS_FAST.contains(&count) {
            numbers.reserve(7 * count, rehash);
        }
        let hash = hasher.hash_one(text) as u32;
        let entry = numbers.entry(widened(hash), is_entry_of(text, hash, joined, ends), rehash);
        match entry {
            Entry::Occupied(known) => known.get().0 as usize,
            Entry::Vacant(place) => {
                place.insert((count as u32, hash));
                joined.push_str(text);
                ends.push(joined.len());
                count
            }
        }
    }
}

/// Tells whether an entry of the table is that of `text`, which has this `hash`.
#[inline]
fn is_entry_of(
    text: &str,
    hash: u32,
    joined: &str,
    ends: &[usize],
) -> impl Fn(&(u32, u32)) -> bool {
    move |&(number, other)| other == hash && joined[span_of(number as usize, ends)] == *text
}

#[inline]
fn span_of(number: usize, ends: &[usize]) -> Range<usize> {
    let start = if number == 0 { 0 } else { ends[number - 1] };
    start..ends[number]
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
        &self.joined[span_of(number, &self.ends)]
    }
}
