//! The two forms of a partition of the experts: a label for each, or the members of each group.

use std::cmp::Reverse;

/// The group of each expert, numbered from 0.
pub(crate) type Labels = Vec<usize>;

/// The members of each group, ascending.
pub(crate) fn members_of(labels: &[usize]) -> Vec<Vec<usize>> {
    let group_count = labels.iter().max().map_or(0, |last| last + 1);
    let mut groups = vec![Vec::new(); group_count];
    for (expert, &label) in labels.iter().enumerate() {
        groups[label].push(expert);
    }
    groups
}

/// The inverse of [`members_of`].
pub(crate) fn labels_of(groups: &[impl AsRef<[usize]>]) -> Labels {
    let expert_count = groups.iter().map(|members| members.as_ref().len()).sum();
    let mut labels = vec![0; expert_count];
    for (label, members) in groups.iter().enumerate() {
        for &member in members.as_ref() {
            labels[member] = label;
        }
    }
    labels
}

/// The key that sorts groups by size, largest first, and then by their first member.
pub(crate) fn largest_first(members: &[usize]) -> (Reverse<usize>, Option<usize>) {
    (Reverse(members.len()), members.first().copied())
}

/// The same partition, with its groups numbered from the largest.
pub(crate) fn renumbered_by_size(labels: &[usize]) -> Labels {
    let mut groups = members_of(labels);
    groups.sort_by_key(|members| largest_first(members));
    labels_of(&groups)
}
