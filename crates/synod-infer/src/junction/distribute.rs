//! The pass from the roots to the leaves, which yields posteriors or the mode.

use super::Situation;
use super::arithmetic::{Arithmetic, Logarithmic, Plain};
use super::collect::Collected;
use super::product::{Factors, Product};
use super::walk::Walk;

impl Collected<'_> {
    /// Adds `weight` times the posterior over each of the tree's `scopes` to that scope's table.
    pub(crate) fn add_posteriors(
        self,
        scopes: &[Vec<usize>],
        weight: f64,
        tables: &mut [impl AsMut<[f64]>],
    ) {
        let tables = &mut tables.iter_mut().map(AsMut::as_mut).collect::<Vec<_>>();
        let mut walk = Walk::default();
        for &scope in &self.tree.unhosted {
            walk.aim(self.situation, &[], scopes[scope].iter().copied());
            walk.scatter(0, &[weight], tables[scope], Plain::plus);
        }
        match self.is_logarithmic {
            true => self.distribute::<Logarithmic>(scopes, weight, tables),
            false => self.distribute::<Plain>(scopes, weight, tables),
        }
    }

    fn distribute<A: Arithmetic>(
        mut self,
        scopes: &[Vec<usize>],
        weight: f64,
        tables: &mut [&mut [f64]],
    ) {
        let cliques = &self.tree.cliques;
        let mut needed = Vec::<bool>::new();
        cliques.iter().for_each(|clique| {
            needed.push(
                !clique.hosted.is_empty() || clique.children.iter().any(|&child| needed[child]),
            )
        });
        // For each clique, the posterior over its separator. Used ones are filled again, as new memory is slow.
        let (mut above, mut spare) = (vec![Vec::new(); cliques.len()], Vec::<Vec<f64>>::new());
        let (mut product, mut upward, mut to_scopes) =
            (Product::default(), Walk::default(), Vec::new());
        for (number, clique) in
            cliques.iter().enumerate().rev().filter(|&(number, _)| needed[number])
        {
            let posterior = if clique.parent.is_some() {
                std::mem::take(&mut above[number])
            } else {
                vec![weight]
            };
            let (mut ratios, largest) =
                (std::mem::take(&mut self.messages[number]), self.largest[number]);
            for (ratio, &p) in ratios.iter_mut().zip(&posterior) {
                *ratio =
                    if p > 0.0 { A::over(A::of(p), A::times(*ratio, largest)) } else { A::ZERO };
            }
            spare.push(posterior);
            for &child in clique.children.iter().filter(|&&child| needed[child]) {
                above[child] = spare.pop().unwrap_or_default();
                above[child].clear();
                above[child].resize(self.messages[child].len(), 0.0);
            }
            to_scopes.resize_with(to_scopes.len().max(clique.hosted.len()), Walk::default);
            for (walk, &scope) in to_scopes.iter_mut().zip(&clique.hosted) {
                walk.aim(self.situation, &clique.scope, scopes[scope].iter().copied());
            }
            upward.aim(self.situation, &clique.scope, clique.separator().iter().copied());
            product.aim(self.factors(number), &clique.scope);
            product.for_each_block::<A>(
                self.factors(number),
                &upward,
                Some(&ratios),
                |block, cells, to_children| {
                    cells.iter_mut().for_each(|cell| *cell = A::plain(*cell));
                    for (walk, &child) in to_children
                        .iter()
                        .zip(&clique.children)
                        .filter(|&(_, &child)| needed[child])
                    {
                        walk.scatter(block, cells, &mut above[child], Plain::plus);
                    }
                    for (walk, &scope) in to_scopes.iter().zip(&clique.hosted) {
                        walk.scatter(block, cells, tables[scope], Plain::plus);
                    }
                },
            );
        }
    }

    /// The observed states, and those of the mode for the maximised variables.
    pub(crate) fn mode(&self) -> Vec<Option<u8>> {
        if self.is_logarithmic { self.mode_in::<Logarithmic>() } else { self.mode_in::<Plain>() }
    }

    fn mode_in<A: Arithmetic>(&self) -> Vec<Option<u8>> {
        let (state_counts, mut states) =
            (self.situation.state_counts, self.situation.observed.to_vec());
        let (mut product, mut whole) = (Product::default(), Walk::default());
        for (number, clique) in
            self.tree.cliques.iter().enumerate().rev().filter(|(_, clique)| clique.maximises)
        {
            // A parent is settled before its children, so the separator counts as observed.
            let (own, situation) =
                (&clique.scope[..clique.own], Situation { observed: &states, ..self.situation });
            let factors = Factors { situation, ..self.factors(number) };
            whole.aim(situation, own, [].into_iter());
            product.aim(factors, own);
            let (mut best, mut highest) = (0, A::ZERO);
            product.for_each_block::<A>(factors, &whole, None, |block, cells, _| {
                let place = first_largest(cells.iter().copied());
                if cells[place] > highest {
                    (best, highest) = (block * cells.len() + place, cells[place]);
                }
            });
            for &member in own.iter().rev() {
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
