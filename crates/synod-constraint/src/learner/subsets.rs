//! Subsets of variables, to be tried as conditioning sets.

use std::ops::RangeInclusive;

pub(super) fn without(variables: &[usize], left_out: usize) -> Vec<usize> {
    variables.iter().copied().filter(|&variable| variable != left_out).collect()
}

/// Whether `accept` holds for `fixed` joined with some subset of `pool` that has one of the `sizes`.
/// Smaller subsets are tried first.
pub(super) fn any_subset(
    pool: &[usize],
    sizes: RangeInclusive<usize>,
    fixed: &[usize],
    mut accept: impl FnMut(&[usize]) -> bool,
) -> bool {
    let mut chosen = fixed.to_vec();
    let largest = pool.len().min(*sizes.end());
    (*sizes.start()..=largest).any(|size| any_extension(pool, size, &mut chosen, &mut accept))
}

/// Visits each subset of `pool` that has `size` members.
pub(super) fn for_each_subset(pool: &[usize], size: usize, mut visit: impl FnMut(&[usize])) {
    any_subset(pool, size..=size, &[], |subset| {
        visit(subset);
        false
    });
}

/// Whether `accept` holds for `chosen` with some `count` members of `pool` appended.
fn any_extension(
    pool: &[usize],
    count: usize,
    chosen: &mut Vec<usize>,
    accept: &mut impl FnMut(&[usize]) -> bool,
) -> bool {
    if count == 0 {
        return accept(chosen);
    }
    for place in 0..=pool.len() - count {
        chosen.push(pool[place]);
        let is_accepted = any_extension(&pool[place + 1..], count - 1, chosen, accept);
        chosen.pop();
        if is_accepted {
            return true;
        }
    }
    false
}
