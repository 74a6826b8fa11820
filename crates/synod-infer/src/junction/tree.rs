//! The structure of a junction tree. It depends on which variables are observed, not on their
//! states.

use super::cliques::{Clique, Triangulation};
use super::conditioned::Conditioned;
use super::elimination::{Elimination, Heuristic};
use crate::{MAX_JUNCTION_TREE_CELLS, QueryError};

/// With fewer cells than this for each variable, seeking a better order costs more than it saves.
const CELLS_WORTH_A_SECOND_TRY: f64 = 2000.0;

pub(crate) struct JunctionTree {
    /// Children come before parents. There may be several roots.
    pub(super) cliques: Vec<Clique>,
    /// The nodes whose whole family is observed, so that their tables are constants.
    pub(super) observed_families: Vec<usize>,
    /// The numbers of the queried scopes that are wholly observed, and so in no clique.
    pub(super) observed_queries: Vec<usize>,
}

impl JunctionTree {
    /// A tree from which the joint of each of `scopes` can be read, or the mode of `maximised`.
    pub(crate) fn new(
        conditioned: Conditioned<'_>,
        scopes: &[Vec<usize>],
        maximised: &[usize],
    ) -> Result<Self, QueryError> {
        let Conditioned { network, state_counts, observed } = conditioned;
        let node_count = network.variables().len();
        let is_unobserved = |&variable: &usize| observed[variable].is_none();
        let queried = scopes.iter().flatten().chain(maximised).copied().filter(is_unobserved);
        let relevant = relevant_nodes(conditioned, queried);

        // From here on, the observed variables are left out.
        let variables: Vec<_> = relevant.iter().copied().filter(is_unobserved).collect();
        let families: Vec<Vec<_>> = relevant
            .iter()
            .map(|&node| network.family(node).filter(is_unobserved).collect())
            .collect();
        let scopes: Vec<Vec<_>> = scopes
            .iter()
            .map(|scope| scope.iter().copied().filter(is_unobserved).collect())
            .collect();
        let mut is_maximised = vec![false; node_count];
        for variable in maximised.iter().copied().filter(is_unobserved) {
            is_maximised[variable] = true;
        }
        let neighbors = interaction_graph(node_count, families.iter().chain(&scopes));
        let mut triangulation = triangulate(&variables, &neighbors, state_counts, &is_maximised)?;

        let mut observed_families = Vec::new();
        for (&node, family) in relevant.iter().zip(&families) {
            match triangulation.clique_containing(family) {
                Some(clique) => triangulation.cliques[clique].tables.push(node),
                None => observed_families.push(node),
            }
        }
        let mut observed_queries = Vec::new();
        for (query, scope) in scopes.iter().enumerate() {
            match triangulation.clique_containing(scope) {
                Some(clique) => triangulation.cliques[clique].queries.push(query),
                None => observed_queries.push(query),
            }
        }
        let mut cliques = triangulation.cliques;
        for child in 0..cliques.len() {
            if let Some(parent) = cliques[child].parent {
                cliques[parent].children.push(child);
            }
        }
        Ok(Self { cliques, observed_families, observed_queries })
    }
}

/// The observed and the `queried` nodes with their ancestors, ascending. All others are barren.
fn relevant_nodes(
    conditioned: Conditioned<'_>,
    queried: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let nodes = 0..conditioned.network.variables().len();
    let observed = nodes.clone().filter(|&node| conditioned.observed[node].is_some());
    let sources: Vec<_> = observed.chain(queried).collect();
    let is_relevant = conditioned.network.dag().ancestral_set(&sources);
    nodes.filter(|&node| is_relevant[node]).collect()
}

/// Ascending lists of the variables that share a scope with each variable.
fn interaction_graph<'a>(
    node_count: usize,
    scopes: impl Iterator<Item = &'a Vec<usize>>,
) -> Vec<Vec<usize>> {
    let mut neighbors = vec![Vec::new(); node_count];
    for scope in scopes {
        for &member in scope {
            neighbors[member].extend(scope.iter().filter(|&&other| other != member));
        }
    }
    for list in &mut neighbors {
        list.sort_unstable();
        list.dedup();
    }
    neighbors
}

/// Tries one heuristic after another until the cliques are small enough, and keeps the smallest.
fn triangulate(
    variables: &[usize],
    neighbors: &[Vec<usize>],
    state_counts: &[usize],
    is_maximised: &[bool],
) -> Result<Triangulation, QueryError> {
    let limit = MAX_JUNCTION_TREE_CELLS as f64;
    let small_enough = (CELLS_WORTH_A_SECOND_TRY * variables.len() as f64).min(limit);
    let mut best = None;
    let mut fewest_cells = f64::INFINITY;
    for heuristic in [Heuristic::WeightedMinFill, Heuristic::MinFill, Heuristic::MinWeight] {
        let elimination =
            Elimination { state_counts, is_maximised, heuristic, neighbors: neighbors.to_vec() };
        let (triangulation, cells) = match elimination.run(variables) {
            Ok(steps) => {
                let triangulation = Triangulation::new(steps, is_maximised);
                let cells = triangulation.cells(state_counts);
                (Some(triangulation), cells)
            }
            Err(too_large) => (None, too_large.cells),
        };
        if cells < fewest_cells {
            best = triangulation;
            fewest_cells = cells;
        }
        if fewest_cells <= small_enough {
            break;
        }
    }
    match best {
        Some(triangulation) if fewest_cells <= limit => Ok(triangulation),
        _ => Err(QueryError::TreeTooLarge { cells: fewest_cells }),
    }
}
