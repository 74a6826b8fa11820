//! Splitting the gaps of each row into sets that are independent given the rest of the row.
//!
//! Whole rows seldom repeat, but a few gaps and the states around them do.

use std::collections::HashMap;
use std::mem::replace;

use synod_data::GAP;

use crate::Network;

/// Gaps that are linked by shared families, and the rows that have just those.
pub(super) struct LinkedGaps {
    /// The nodes that are missing, ascending.
    pub(super) hidden: Vec<usize>,
    /// The nodes whose family has one of them, ascending.
    pub(super) families: Vec<usize>,
    /// The observed members of those families, ascending.
    pub(super) border: Vec<usize>,
    /// The distinct states of the border, each with its number of rows.
    pub(super) cases: Vec<(Vec<u8>, f64)>,
}

/// The sets and their cases are sorted, so that sums over them ignore the order of the file.
pub(super) fn linked_gaps(network: &Network, columns: &[&[u8]]) -> Vec<LinkedGaps> {
    let mut sets: Vec<_> = rows_by_set(network, columns).into_iter().collect();
    sets.sort_unstable();
    let describe = |(hidden, rows): (Vec<usize>, Vec<usize>)| {
        let families = families_with(network, &hidden);
        let mut border = members_of(network, &families);
        border.retain(|member| hidden.binary_search(member).is_err());
        let cases = distinct_cases(columns, &border, &rows);
        LinkedGaps { hidden, families, border, cases }
    };
    sets.into_iter().map(describe).collect()
}

fn rows_by_set(network: &Network, columns: &[&[u8]]) -> HashMap<Vec<usize>, Vec<usize>> {
    let blanket = |node: usize| members_of(network, &families_with(network, &[node]));
    let blankets: Vec<_> = (0..columns.len()).map(blanket).collect();
    let mut rows_by_set = HashMap::<_, Vec<_>>::new();
    let mut is_waiting = vec![false; columns.len()];
    for row in 0..columns.first().map_or(0, |codes| codes.len()) {
        for (is_waiting, codes) in is_waiting.iter_mut().zip(columns) {
            *is_waiting = codes[row] == GAP;
        }
        for first in 0..columns.len() {
            if is_waiting[first] {
                let set = take_linked(first, &blankets, &mut is_waiting);
                rows_by_set.entry(set).or_default().push(row);
            }
        }
    }
    rows_by_set
}

/// The waiting nodes that can be reached from `first` through others, ascending. They wait no longer.
fn take_linked(first: usize, blankets: &[Vec<usize>], is_waiting: &mut [bool]) -> Vec<usize> {
    is_waiting[first] = false;
    let mut linked = vec![first];
    let mut next = 0;
    while let Some(&node) = linked.get(next) {
        let neighbors = blankets[node].iter().copied();
        linked.extend(neighbors.filter(|&other| replace(&mut is_waiting[other], false)));
        next += 1;
    }
    linked.sort_unstable();
    linked
}

fn families_with(network: &Network, nodes: &[usize]) -> Vec<usize> {
    let children = nodes.iter().flat_map(|&node| network.dag().children(node));
    ascending(children.chain(nodes).copied())
}

fn members_of(network: &Network, families: &[usize]) -> Vec<usize> {
    ascending(families.iter().flat_map(|&node| network.family(node)))
}

fn ascending(nodes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut nodes: Vec<_> = nodes.collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

fn distinct_cases(columns: &[&[u8]], border: &[usize], rows: &[usize]) -> Vec<(Vec<u8>, f64)> {
    let states_in = |&row: &usize| border.iter().map(|&node| columns[node][row]).collect();
    let mut cases: Vec<Vec<u8>> = rows.iter().map(states_in).collect();
    cases.sort_unstable();
    cases.chunk_by(|a, b| a == b).map(|equal| (equal[0].clone(), equal.len() as f64)).collect()
}
