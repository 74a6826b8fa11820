//! Sums of products kept for whole splits, so that a tall mixed table is not read again for each test.

use foldhash::HashMap;

use super::moments::{products_of, triangle};
use super::split::Split;
use super::{Index, Moments};

/// With fewer rows or more numeric variables, reading the rows is cheaper than keeping all products.
const FEWEST_ROWS: usize = 500;
const MOST_NUMERIC: usize = 24;
/// The states of this many variables fit one key.
const MOST_SPLIT_BY: usize = 8;
/// The store starts again at this many sums, near 64 MB.
const MOST_SUMS: usize = 1 << 23;

#[derive(Clone, Debug, Default)]
pub(super) struct Grams {
    numeric: Vec<usize>,
    /// For each row, a bit for each numeric variable that it lacks.
    gaps: Vec<u32>,
    /// By the variables split by, ascending.
    known: HashMap<Vec<usize>, Gram>,
    sums: usize,
}

/// The rows of each cell in groups with the same gaps, and the products within each group.
#[derive(Clone, Debug, Default)]
struct Gram {
    /// One row of each cell, and the numbers of its groups.
    cells: Vec<(usize, std::ops::Range<usize>)>,
    gaps: Vec<u32>,
    products: Vec<f64>,
}

impl Grams {
    pub(super) fn new(index: &Index) -> Self {
        let numeric: Vec<_> =
            (0..index.variable_count()).filter(|&variable| index.is_numeric(variable)).collect();
        if index.row_count() < FEWEST_ROWS || !(1..=MOST_NUMERIC).contains(&numeric.len()) {
            return Self::default();
        }
        let gaps_in = |row: usize| {
            numeric.iter().rev().fold(0, |bits, &variable| {
                bits << 1 | u32::from(index.columns[variable].codes[row])
            })
        };
        Self { gaps: (0..index.row_count()).map(gaps_in).collect(), numeric, ..Self::default() }
    }

    pub(super) fn serves(&self, split_by: &[usize]) -> bool {
        !self.numeric.is_empty() && split_by.len() <= MOST_SPLIT_BY
    }

    pub(super) fn knows(&self, set: &[usize]) -> bool {
        self.known.contains_key(set)
    }

    /// Adds the sums for `split`, which is by the variables of `set`.
    pub(super) fn learn(&mut self, index: &Index, set: &[usize], split: &Split) {
        let (mut gram, mut slots, mut gathered) = (Gram::default(), Vec::new(), Vec::new());
        for cell in &split.cells {
            slots.clear();
            split.for_each_slot(cell, index.words(), |slot| slots.push(slot as u32));
            slots.sort_by_key(|&slot| self.gaps[slot as usize]);
            let first = gram.gaps.len();
            for group in slots.chunk_by(|&a, &b| self.gaps[a as usize] == self.gaps[b as usize]) {
                gram.gaps.push(self.gaps[group[0] as usize]);
                products_of(index, &self.numeric, group, &mut gathered, &mut gram.products);
            }
            gram.cells.push((slots[0] as usize, first..gram.gaps.len()));
        }
        if self.sums > MOST_SUMS {
            (self.known, self.sums) = Default::default();
        }
        self.sums += gram.products.len();
        self.known.insert(set.to_vec(), gram);
    }

    /// The moments within the cells of `split_by`, whose `set` is known.
    pub(super) fn moments(
        &self,
        index: &Index,
        set: &[usize],
        split_by: &[usize],
        numeric: &[usize],
    ) -> Moments {
        let (gram, size) = (&self.known[set], triangle(self.numeric.len() + 1));
        let places: Vec<_> = [0]
            .into_iter()
            .chain(
                numeric
                    .iter()
                    .map(|variable| 1 + self.numeric.partition_point(|own| own < variable)),
            )
            .collect();
        let needed = places[1..].iter().fold(0, |bits, place| bits | 1 << (place - 1));
        let sources: Vec<_> = places
            .iter()
            .enumerate()
            .flat_map(|(row, &a)| {
                places[..=row].iter().map(move |&b| triangle(a.max(b)) + a.min(b))
            })
            .collect();

        let key = |slot: usize| {
            split_by.iter().fold(0_u64, |key, &variable| {
                key << 8 | u64::from(index.columns[variable].codes[slot])
            })
        };
        let mut order: Vec<_> =
            gram.cells.iter().map(|(slot, groups)| (key(*slot), groups)).collect();
        order.sort_unstable_by_key(|&(key, _)| key);
        let (mut cells, mut stratum_ends) =
            (Vec::with_capacity(order.len() * sources.len()), Vec::new());
        for stratum in order.chunk_by(|a, b| a.0 >> 8 == b.0 >> 8) {
            for &(_, groups) in stratum {
                let start = cells.len();
                for group in groups.clone().filter(|&group| gram.gaps[group] & needed == 0) {
                    cells.resize(start + sources.len(), 0.0);
                    let products = &gram.products[group * size..][..size];
                    cells[start..]
                        .iter_mut()
                        .zip(&sources)
                        .for_each(|(sum, &source)| *sum += products[source]);
                }
            }
            stratum_ends.push((cells.len() / sources.len()) as u32);
        }
        Moments::new(index, numeric, cells, stratum_ends)
    }
}
