//! The ratings as they might have been: shuffled among experts, or on other items.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::Ratings;

/// Each expert's rows after the ratings of each item are dealt out anew among its raters of the same
/// group. Where experts share few items, all ratings of a group are dealt out.
pub(super) fn shuffled(ratings: &Ratings, labels: &[usize], rng: &mut impl Rng) -> Vec<Vec<usize>> {
    let mut rows_of = vec![Vec::new(); labels.len()];
    let mut deal = |mut rows: Vec<usize>| {
        let label = |row: &usize| labels[ratings.expert_of(*row)];
        rows.sort_by_key(label);
        for group in rows.chunk_by_mut(|a, b| label(a) == label(b)) {
            let raters: Vec<_> = group.iter().map(|&row| ratings.expert_of(row)).collect();
            group.shuffle(rng);
            raters.into_iter().zip(group).for_each(|(rater, row)| rows_of[rater].push(*row));
        }
    };
    if ratings.shares_items() {
        ratings.by_item().iter().cloned().for_each(deal)
    } else {
        deal((0..ratings.table().row_count()).collect())
    }
    rows_of
}

/// Each expert's rows after the items are drawn with replacement or, without shared items, their own rows.
pub(super) fn resampled(ratings: &Ratings, rng: &mut impl Rng) -> Vec<Vec<usize>> {
    if !ratings.shares_items() {
        return ratings
            .by_expert()
            .iter()
            .map(|rows| rows.iter().filter_map(|_| rows.choose(rng).copied()).collect())
            .collect();
    }
    let (items, mut rows_of) = (ratings.by_item(), vec![Vec::new(); ratings.experts().len()]);
    items
        .iter()
        .filter_map(|_| items.choose(rng))
        .flatten()
        .for_each(|&row| rows_of[ratings.expert_of(row)].push(row));
    rows_of
}
