//! The shape of a junction tree. It depends on which variables are observed, not on their states.

use super::Situation;
use super::elimination::{Elimination, Heuristic, Step};
use crate::QueryError;

/// The most cells in all cliques of one junction tree.
pub const MAX_JUNCTION_TREE_CELLS: usize = 1 << 28;

/// With fewer cells than this for each variable, seeking a better order costs more than it saves.
const CELLS_WORTH_A_SECOND_TRY: f64 = 2000.0;

#[derive(Default)]
pub(super) struct Clique {
    /// In the order of elimination, the first varying slowest in the clique's table.
    pub(super) scope: Vec<usize>,
    /// How many of the scope go here. The rest are the separator, shared with the parent.
    pub(super) own: usize,
    pub(super) parent: Option<usize>,
    /// Whether the own variables go by maximum and not by sum.
    pub(super) maximises: bool,
    /// The nodes whose tables are multiplied in here.
    pub(super) tables: Vec<usize>,
    pub(super) children: Vec<usize>,
    /// The scopes asked about that are read from this clique.
    pub(super) hosted: Vec<usize>,
}

impl Clique {
    pub(super) fn separator(&self) -> &[usize] {
        &self.scope[self.own..]
    }
}

pub(crate) struct Tree {
    /// Children before parents.
    pub(super) cliques: Vec<Clique>,
    /// The nodes whose whole family is observed.
    pub(super) constants: Vec<usize>,
    /// The scopes asked about that are wholly observed.
    pub(super) unhosted: Vec<usize>,
}

impl Tree {
    /// A tree from which the joint of each of `scopes` can be read, or the mode of `maximised`.
    pub(crate) fn new(
        situation: Situation<'_>,
        scopes: &[Vec<usize>],
        maximised: &[usize],
    ) -> Result<Self, QueryError> {
        let Situation { network, state_counts, observed } = situation;
        let nodes = network.variables().len();
        let free = |&variable: &usize| observed[variable].is_none();
        let asked = scopes.iter().flatten().chain(maximised).copied().filter(free);
        let relevant = network
            .dag()
            .ancestral_set(&(0..nodes).filter(|node| !free(node)).chain(asked).collect::<Vec<_>>());
        let relevant: Vec<_> = (0..nodes).filter(|&node| relevant[node]).collect();
        let families: Vec<Vec<_>> =
            relevant.iter().map(|&node| network.family(node).filter(free).collect()).collect();
        let scopes: Vec<Vec<_>> =
            scopes.iter().map(|scope| scope.iter().copied().filter(free).collect()).collect();

        let mut deferred = vec![false; nodes];
        maximised
            .iter()
            .filter(|variable| free(variable))
            .for_each(|&variable| deferred[variable] = true);
        let variables: Vec<_> = relevant.iter().copied().filter(free).collect();
        let neighbors = interaction_graph(nodes, families.iter().chain(&scopes));

        let mut best: Option<Grouping> = None;
        let mut fewest = f64::INFINITY;
        for heuristic in [Heuristic::WeightedFill, Heuristic::Fill, Heuristic::Cells] {
            let elimination = Elimination {
                state_counts,
                deferred: &deferred,
                heuristic,
                neighbors: neighbors.clone(),
            };
            let grouping = elimination.run(&variables).map(|steps| Grouping::new(steps, &deferred));
            let cells = grouping
                .as_ref()
                .map_or_else(|&cells| cells, |grouping| grouping.cells(state_counts));
            if cells < fewest {
                (best, fewest) = (grouping.ok(), cells);
            }
            if fewest
                <= (CELLS_WORTH_A_SECOND_TRY * variables.len() as f64)
                    .min(MAX_JUNCTION_TREE_CELLS as f64)
            {
                break;
            }
        }
        let Some(mut grouping) = best.filter(|_| fewest <= MAX_JUNCTION_TREE_CELLS as f64) else {
            return Err(QueryError::TreeTooLarge { cells: fewest });
        };

        let mut constants = Vec::new();
        for (&node, family) in relevant.iter().zip(&families) {
            match grouping.host(family) {
                Some(clique) => grouping.cliques[clique].tables.push(node),
                None => constants.push(node),
            }
        }
        let mut unhosted = Vec::new();
        for (number, scope) in scopes.iter().enumerate() {
            grouping
                .host(scope)
                .map_or(&mut unhosted, |clique| &mut grouping.cliques[clique].hosted)
                .push(number);
        }
        let mut cliques = grouping.cliques;
        for child in 0..cliques.len() {
            cliques[child]
                .parent
                .into_iter()
                .for_each(|parent| cliques[parent].children.push(child));
        }
        Ok(Self { cliques, constants, unhosted })
    }
}

/// Ascending lists of the variables that share a scope with each variable.
fn interaction_graph<'a>(
    nodes: usize,
    scopes: impl Iterator<Item = &'a Vec<usize>>,
) -> Vec<Vec<usize>> {
    let mut neighbors = vec![Vec::new(); nodes];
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

/// Elimination steps gathered into maximal cliques.
struct Grouping {
    cliques: Vec<Clique>,
    /// When each variable went, and in which clique.
    rank: Vec<usize>,
    home: Vec<usize>,
}

impl Grouping {
    fn new(steps: Vec<Step>, deferred: &[bool]) -> Self {
        let mut rank = vec![0; deferred.len()];
        for (place, step) in steps.iter().enumerate() {
            rank[step.variable] = place;
        }
        // Going backwards, a step whose neighbours are a whole clique just widens that clique.
        let mut cliques = Vec::<Clique>::new();
        let mut home = vec![0; deferred.len()];
        for Step { variable, neighbors: mut scope } in steps.into_iter().rev() {
            scope.sort_unstable_by_key(|&member| rank[member]);
            let parent = scope.first().map(|&next| home[next]);
            let maximises = deferred[variable];
            let widened = parent.filter(|&p| {
                cliques[p].scope.len() == scope.len() && cliques[p].maximises == maximises
            });
            home[variable] = widened.unwrap_or_else(|| {
                cliques.push(Clique { scope, parent, maximises, ..Clique::default() });
                cliques.len() - 1
            });
            cliques[home[variable]].scope.insert(0, variable);
            cliques[home[variable]].own += 1;
        }
        let last = cliques.len().saturating_sub(1);
        cliques.reverse();
        let numbers =
            cliques.iter_mut().filter_map(|clique| clique.parent.as_mut()).chain(&mut home);
        numbers.for_each(|number| *number = last - *number);
        Self { cliques, rank, home }
    }

    fn cells(&self, state_counts: &[usize]) -> f64 {
        self.cliques
            .iter()
            .map(|clique| {
                clique.scope.iter().map(|&member| state_counts[member] as f64).product::<f64>()
            })
            .sum()
    }

    /// The first of a scope to go had all the others as neighbours.
    fn host(&self, scope: &[usize]) -> Option<usize> {
        scope.iter().min_by_key(|&&member| self.rank[member]).map(|&first| self.home[first])
    }
}
