//! Gathering the steps of an elimination into a forest of maximal cliques.

use super::elimination::Step;

#[derive(Default)]
pub(super) struct Clique {
    /// The variables in the order of elimination, the first varying slowest in the clique's table.
    pub(super) scope: Vec<usize>,
    /// How many of them are eliminated here.
    eliminated_count: usize,
    /// Whether those are maximised out, and not summed out.
    pub(super) maximises: bool,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// The nodes whose tables are multiplied in here.
    pub(super) tables: Vec<usize>,
    /// The numbers of the queried scopes whose posteriors are read from this clique.
    pub(super) queries: Vec<usize>,
    /// Those that are read from its separator, which is smaller.
    pub(super) separator_queries: Vec<usize>,
}

impl Clique {
    /// One that sums out the `eliminated` variables, and as yet holds nothing.
    pub(super) fn summing(eliminated: Vec<usize>, separator: Vec<usize>) -> Self {
        Self {
            eliminated_count: eliminated.len(),
            scope: [eliminated, separator].concat(),
            ..Self::default()
        }
    }

    /// Drops `variables` that it would have eliminated, as a child now does.
    pub(super) fn give_up(&mut self, variables: &[usize]) {
        self.scope.retain(|member| !variables.contains(member));
        self.eliminated_count -= variables.len();
    }

    /// The variables that the parent lacks.
    pub(super) fn eliminated(&self) -> &[usize] {
        &self.scope[..self.eliminated_count]
    }

    /// The variables shared with the parent.
    pub(super) fn separator(&self) -> &[usize] {
        &self.scope[self.eliminated_count..]
    }
}

/// The cliques of one elimination order. They know their parents, but not yet their children,
/// tables or queries.
pub(super) struct Triangulation {
    /// Children come before parents.
    pub(super) cliques: Vec<Clique>,
    /// Each variable's position in the elimination order.
    rank: Vec<usize>,
    /// The clique in which each variable is eliminated.
    clique_of: Vec<usize>,
}

impl Triangulation {
    pub(super) fn new(steps: Vec<Step>, is_maximised: &[bool]) -> Self {
        let mut rank = vec![0; is_maximised.len()];
        for (position, step) in steps.iter().enumerate() {
            rank[step.variable] = position;
        }
        // Going backwards, a variable whose neighbours are a whole clique just joins that clique.
        let mut cliques = Vec::<Clique>::new();
        let mut clique_of = vec![0; is_maximised.len()];
        for Step { variable, neighbors: mut scope } in steps.into_iter().rev() {
            scope.sort_unstable_by_key(|&member| rank[member]);
            let parent = scope.first().map(|&next| clique_of[next]);
            let maximises = is_maximised[variable];
            let can_join = |clique: &Clique| {
                clique.scope.len() == scope.len() && clique.maximises == maximises
            };
            let number = match parent {
                Some(parent) if can_join(&cliques[parent]) => parent,
                _ => {
                    cliques.push(Clique { scope, parent, maximises, ..Clique::default() });
                    cliques.len() - 1
                }
            };
            clique_of[variable] = number;
            cliques[number].scope.insert(0, variable);
            cliques[number].eliminated_count += 1;
        }
        // Parents were made first, so the cliques are reversed and renumbered.
        let last = cliques.len().saturating_sub(1);
        cliques.reverse();
        let parents = cliques.iter_mut().filter_map(|clique| clique.parent.as_mut());
        for number in parents.chain(&mut clique_of) {
            *number = last - *number;
        }
        Self { cliques, rank, clique_of }
    }

    /// The cells of all cliques.
    pub(super) fn cells(&self, state_counts: &[usize]) -> f64 {
        let cells_of = |clique: &Clique| -> f64 {
            clique.scope.iter().map(|&member| state_counts[member] as f64).product()
        };
        self.cliques.iter().map(cells_of).sum()
    }

    /// A clique that contains `scope`, unless that is empty. The member that was eliminated first
    /// had all the others as neighbours, so its clique does.
    pub(super) fn clique_containing(&self, scope: &[usize]) -> Option<usize> {
        let first = scope.iter().min_by_key(|&&member| self.rank[member])?;
        Some(self.clique_of[*first])
    }
}
