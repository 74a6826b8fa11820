//! The structure of a junction tree. It depends on which variables are observed, not on their
//! states.

use super::cliques::{Clique, Triangulation};
use super::conditioned::Conditioned;
use super::elimination::{Elimination, Heuristic};
use super::relay::{Scopes, with_relays};
use crate::{MAX_JUNCTION_TREE_CELLS, QueryError};

/// With fewer cells than this for each variable, seeking a better order costs more than it saves.
const CELLS_WORTH_A_SECOND_TRY: f64 = 2000.0;
/// Each further try, with jitter, needs so many more cells for each variable.
const CELLS_WORTH_A_FURTHER_TRY: f64 = 8000.0;
const MOST_TRIES: usize = 100;
const HEURISTICS: [Heuristic; 3] =
    [Heuristic::WeightedMinFill, Heuristic::MinFill, Heuristic::MinWeight];

/// How hard to look for an order of elimination.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Search {
    Thorough,
    /// One try, which fails unless its tree is small.
    OnlySmall,
}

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
        Self::of_tables(
            conditioned,
            &relevant_nodes(conditioned, scopes, maximised),
            scopes,
            maximised,
        )
    }

    /// A tree for `scopes`, if the first try finds one so small that no effort on it would pay.
    pub(super) fn if_small(conditioned: Conditioned<'_>, scopes: &[Vec<usize>]) -> Option<Self> {
        Self::build(
            conditioned,
            &relevant_nodes(conditioned, scopes, &[]),
            scopes,
            &[],
            Search::OnlySmall,
        )
        .ok()
    }

    /// As [`Self::new`] with only the tables of the `relevant` nodes, which include every unobserved member of
    /// their families.
    pub(crate) fn of_tables(
        conditioned: Conditioned<'_>,
        relevant: &[usize],
        scopes: &[Vec<usize>],
        maximised: &[usize],
    ) -> Result<Self, QueryError> {
        Self::build(conditioned, relevant, scopes, maximised, Search::Thorough)
    }

    fn build(
        conditioned: Conditioned<'_>,
        relevant: &[usize],
        scopes: &[Vec<usize>],
        maximised: &[usize],
        search: Search,
    ) -> Result<Self, QueryError> {
        let Conditioned { network, state_counts, observed, .. } = conditioned;
        let node_count = network.variables().len();
        let is_unobserved = |&variable: &usize| observed[variable].is_none();

        // From here on, the observed variables are left out.
        let variables: Vec<_> = relevant.iter().copied().filter(is_unobserved).collect();
        let mut families = vec![Vec::new(); node_count];
        for &node in relevant {
            families[node].extend(network.family(node).filter(is_unobserved));
        }
        let scopes: Vec<Vec<_>> = scopes
            .iter()
            .map(|scope| scope.iter().copied().filter(is_unobserved).collect())
            .collect();
        let mut is_maximised = vec![false; node_count];
        for variable in maximised.iter().copied().filter(is_unobserved) {
            is_maximised[variable] = true;
        }
        let neighbors = interaction_graph(node_count, families.iter().chain(&scopes));
        let mut triangulation =
            triangulate(&variables, &neighbors, state_counts, &is_maximised, search)?;

        let mut observed_families = Vec::new();
        for &node in relevant {
            match triangulation.clique_containing(&families[node]) {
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
        let cliques =
            with_relays(cliques, &Scopes { state_counts, families: &families, queries: &scopes });
        Ok(Self { cliques, observed_families, observed_queries })
    }
}

/// The observed, queried and maximised nodes with their ancestors, ascending. All others are barren.
pub(super) fn relevant_nodes(
    conditioned: Conditioned<'_>,
    scopes: &[Vec<usize>],
    maximised: &[usize],
) -> Vec<usize> {
    let asked = scopes.iter().flatten().chain(maximised).copied();
    let queried = asked.filter(|&variable| conditioned.observed[variable].is_none());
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
    search: Search,
) -> Result<Triangulation, QueryError> {
    let limit = MAX_JUNCTION_TREE_CELLS as f64;
    let small_enough = (CELLS_WORTH_A_SECOND_TRY * variables.len() as f64).min(limit);
    let mut best = None;
    let mut fewest_cells = f64::INFINITY;
    for attempt in 0..MOST_TRIES {
        let heuristic = HEURISTICS.get(attempt).copied().unwrap_or(Heuristic::Jittered(attempt));
        let worth_trying = CELLS_WORTH_A_FURTHER_TRY * (attempt * variables.len()) as f64..=limit;
        if attempt >= HEURISTICS.len() && !worth_trying.contains(&fewest_cells) {
            break;
        }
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
        if search == Search::OnlySmall {
            return Err(QueryError::TreeTooLarge { cells });
        }
    }
    match best {
        Some(triangulation) if fewest_cells <= limit => Ok(triangulation),
        _ => Err(QueryError::TreeTooLarge { cells: fewest_cells }),
    }
}
