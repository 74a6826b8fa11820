//! How the posteriors of one network are found. This depends on which variables are observed and not on their
//! states, so many rows can share it.

use super::conditioned::Conditioned;
use super::narrow::Narrowed;
use super::tree::JunctionTree;
use crate::QueryError;

pub(crate) enum Plan {
    /// Trees, each with the number of consecutive scopes that it serves.
    Trees(Vec<(JunctionTree, usize)>),
    /// The tree would be large, so it is built only once the impossible states are known.
    Narrow,
}

impl Plan {
    pub(crate) fn new(
        conditioned: Conditioned<'_>,
        scopes: &[Vec<usize>],
    ) -> Result<Self, QueryError> {
        if !conditioned.network.has_zeros.contains(&true) {
            return Ok(Self::Trees(trees_for(conditioned, scopes)?));
        }
        let small = JunctionTree::if_small(conditioned, scopes);
        Ok(small.map_or(Self::Narrow, |tree| Self::Trees(vec![(tree, scopes.len())])))
    }

    /// Adds the posterior over each of `scopes` to its table, unless the evidence is impossible. `weigh` gets
    /// the log probability of the evidence and the tables, and gives the weight of the posteriors.
    pub(crate) fn add_posteriors(
        &self,
        conditioned: Conditioned<'_>,
        scopes: &[Vec<usize>],
        tables: &mut [Vec<f64>],
        mut weigh: impl FnMut(f64, &mut [Vec<f64>]) -> f64,
    ) -> Result<(), QueryError> {
        if let Self::Trees(trees) = self {
            add_from_trees(trees, conditioned, scopes, tables, weigh);
            return Ok(());
        }
        let Some(narrowed) = Narrowed::new(conditioned, scopes) else { return Ok(()) };
        let conditioned = narrowed.conditioned();
        let mut narrow_tables = zero_tables(scopes, conditioned.state_counts);
        let trees = trees_for(conditioned, scopes)?;
        let weigh_whole = |ln_probability, _: &mut [Vec<f64>]| weigh(ln_probability, tables);
        add_from_trees(&trees, conditioned, scopes, &mut narrow_tables, weigh_whole);
        for ((scope, narrow), whole) in scopes.iter().zip(narrow_tables).zip(tables) {
            narrowed.add_to_whole(scope, &narrow, whole);
        }
        Ok(())
    }
}

/// A table of zeros over each of `scopes`.
pub(crate) fn zero_tables(scopes: &[Vec<usize>], state_counts: &[usize]) -> Vec<Vec<f64>> {
    let cells = |scope: &Vec<usize>| scope.iter().map(|&member| state_counts[member]).product();
    scopes.iter().map(|scope| vec![0.0; cells(scope)]).collect()
}

fn add_from_trees(
    trees: &[(JunctionTree, usize)],
    conditioned: Conditioned<'_>,
    scopes: &[Vec<usize>],
    tables: &mut [Vec<f64>],
    mut weigh: impl FnMut(f64, &mut [Vec<f64>]) -> f64,
) {
    let mut first_scope = 0;
    let mut posterior_weight = None;
    for (tree, scope_count) in trees {
        let Some(collected) = tree.collect(conditioned) else { break };
        // All trees of a network have the same evidence, so the first gives its weight.
        let weight =
            *posterior_weight.get_or_insert_with(|| weigh(collected.ln_probability, tables));
        let served = first_scope..first_scope + scope_count;
        collected.add_posteriors(&scopes[served.clone()], weight, &mut tables[served]);
        first_scope += scope_count;
    }
}

/// One tree for all `scopes` or, if that is too large, several, each with its number of scopes.
/// Splitting helps because fewer scopes have fewer ancestors.
fn trees_for(
    conditioned: Conditioned<'_>,
    scopes: &[Vec<usize>],
) -> Result<Vec<(JunctionTree, usize)>, QueryError> {
    match JunctionTree::new(conditioned, scopes, &[]) {
        Err(_) if scopes.len() > 1 => {
            let (first, second) = scopes.split_at(scopes.len() / 2);
            let mut trees = trees_for(conditioned, first)?;
            trees.extend(trees_for(conditioned, second)?);
            Ok(trees)
        }
        tree => Ok(vec![(tree?, scopes.len())]),
    }
}
