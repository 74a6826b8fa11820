//! The pass from the roots to the leaves, which yields posteriors or the mode.

use super::collect::Collected;
use super::walk::Walk;

impl Collected<'_> {
    /// Adds `weight` times the posterior over each of the tree's `scopes` to that scope's table.
    pub(crate) fn add_posteriors(
        mut self,
        scopes: &[Vec<usize>],
        weight: f64,
        tables: &mut [impl AsMut<[f64]>],
    ) {
        let cliques = &self.tree.cliques;
        let mut needed = vec![false; cliques.len()];
        self.tree.hosts.iter().flatten().for_each(|&host| needed[host] = true);
        for (number, clique) in cliques.iter().enumerate() {
            if let Some(parent) = clique.parent {
                needed[parent] |= needed[number];
            }
        }

        let mut walk = Walk::default();
        let mut factors = Vec::new();
        for (number, clique) in
            cliques.iter().enumerate().rev().filter(|&(number, _)| needed[number])
        {
            let totals = &self.totals[number];
            factors.clear();
            factors.resize(totals.len(), if clique.parent.is_some() { 0.0 } else { 1.0 });
            if let Some(parent) = clique.parent {
                let walk = walk.aim(
                    self.situation,
                    &cliques[parent].scope,
                    clique.separator().iter().copied(),
                );
                walk.scatter(&self.potentials[parent], 1.0, &mut factors);
            }
            factors.iter_mut().zip(totals).for_each(|(factor, &total)| {
                *factor = if total > 0.0 { *factor / total } else { 0.0 }
            });
            for block in self.potentials[number].chunks_exact_mut(totals.len()) {
                block.iter_mut().zip(&factors).for_each(|(cell, factor)| *cell *= factor);
            }
        }

        for ((scope, host), table) in scopes.iter().zip(&self.tree.hosts).zip(tables) {
            let (members, belief) = match *host {
                Some(host) => (&cliques[host].scope[..], &self.potentials[host][..]),
                None => (&[][..], &[1.0][..]),
            };
            walk.aim(self.situation, members, scope.iter().copied()).scatter(
                belief,
                weight,
                table.as_mut(),
            );
        }
    }

    /// The observed states, and those of the mode for the maximised variables.
    pub(crate) fn mode(&self) -> Vec<Option<u8>> {
        let state_counts = self.situation.state_counts;
        let mut states = self.situation.observed.to_vec();
        for (number, clique) in
            self.tree.cliques.iter().enumerate().rev().filter(|(_, clique)| clique.maximises)
        {
            let state = |member: usize| {
                usize::from(states[member].expect("a parent is settled before its children"))
            };
            let column = clique
                .separator()
                .iter()
                .fold(0, |column, &member| column * state_counts[member] + state(member));
            let options =
                self.potentials[number][column..].iter().step_by(self.totals[number].len());
            let mut best = first_largest(options.copied());
            for &member in clique.scope[..clique.own].iter().rev() {
                states[member] = Some((best % state_counts[member]) as u8);
                best /= state_counts[member];
            }
        }
        states
    }
}

/// The position of the first of the largest values.
pub(crate) fn first_largest(values: impl Iterator<Item = f64>) -> usize {
    values
        .enumerate()
        .fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
        .0
}
