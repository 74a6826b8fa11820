//! Permutations and bootstrap resamples of the ratings. Each is given as the rows of every expert.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::Ratings;

/// Permutes the ratings of each item among its raters that have the same label. Where experts share
/// few items, all ratings of a group are permuted together.
pub(super) fn permuted_rows(
    ratings: &Ratings,
    labels: &[usize],
    rng: &mut impl Rng,
) -> Vec<Vec<usize>> {
    let label_of = |rows: &&[usize]| labels[ratings.expert_of(rows[0])];
    let mut rows_by_expert = vec![Vec::new(); labels.len()];
    for mut stratum in strata(ratings) {
        stratum.sort_by_key(label_of);
        for group in stratum.chunk_by_mut(|a, b| label_of(a) == label_of(b)) {
            let raters: Vec<_> = group.iter().map(|rows| ratings.expert_of(rows[0])).collect();
            group.shuffle(rng);
            for (rater, rows) in raters.into_iter().zip(group) {
                rows_by_expert[rater].extend_from_slice(rows);
            }
        }
    }
    rows_by_expert
}

/// The sets within which ratings are permuted. An expert's repeated ratings of an item move as one,
/// or being consistent would look like differing from the others.
fn strata(ratings: &Ratings) -> Vec<Vec<&[usize]>> {
    if ratings.items().is_empty() {
        return vec![ratings.by_expert().iter().flat_map(|rows| rows.chunks(1)).collect()];
    }
    let by_item = (0..ratings.items().len()).map(|item| ratings.rows_by_expert_on(item));
    if ratings.shares_items() {
        return by_item.map(Iterator::collect).collect();
    }
    let mut all: Vec<_> = by_item.flatten().collect();
    all.sort_unstable();
    vec![all]
}

/// Draws the items with replacement. Where experts share few items, it draws each expert's rows.
pub(super) fn bootstrap_rows(ratings: &Ratings, rng: &mut impl Rng) -> Vec<Vec<usize>> {
    if !ratings.shares_items() {
        return ratings.by_expert().iter().map(|rows| with_replacement(rows, rng)).collect();
    }
    let items: Vec<_> = ratings.by_item().iter().collect();
    let mut rows_by_expert = vec![Vec::new(); ratings.experts().len()];
    for rows in with_replacement(&items, rng) {
        for &row in rows {
            rows_by_expert[ratings.expert_of(row)].push(row);
        }
    }
    rows_by_expert
}

/// As many draws as there are `values`.
fn with_replacement<T: Copy>(values: &[T], rng: &mut impl Rng) -> Vec<T> {
    (0..values.len()).map(|_| *values.choose(rng).expect("there are values")).collect()
}
