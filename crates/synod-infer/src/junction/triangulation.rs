//! The cliques of a whole network, for a program that passes the messages itself.

use super::elimination::{Elimination, Heuristic};
use crate::Network;

impl Network {
    /// For each node in an order of elimination: itself, and then its neighbours at that time. `None` if those
    /// cliques have more than `most_cells` in all.
    #[doc(hidden)]
    pub fn elimination_cliques(&self, most_cells: usize) -> Option<Vec<Vec<usize>>> {
        let state_counts: Vec<_> = self.variables().iter().map(|it| it.state_count()).collect();
        let nodes = Vec::from_iter(0..state_counts.len());
        let mut neighbors = vec![Vec::new(); nodes.len()];
        for (child, cpt) in self.tables().iter().enumerate() {
            let family = [cpt.parents(), &[child]].concat();
            for &member in &family {
                neighbors[member].extend(family.iter().filter(|&&other| other != member));
            }
        }
        for of_node in &mut neighbors {
            of_node.sort_unstable();
            of_node.dedup();
        }
        let elimination = Elimination {
            state_counts: &state_counts,
            is_maximised: &vec![false; nodes.len()],
            heuristic: Heuristic::WeightedMinFill,
            neighbors,
        };
        let steps = elimination.run(&nodes).ok()?;
        let cliques: Vec<_> =
            steps.into_iter().map(|step| [vec![step.variable], step.neighbors].concat()).collect();
        let cells =
            |clique: &Vec<usize>| clique.iter().map(|&node| state_counts[node]).product::<usize>();
        (cliques.iter().map(cells).sum::<usize>() <= most_cells).then_some(cliques)
    }
}
