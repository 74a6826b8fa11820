//! The pass from the roots to the leaves, which yields the posteriors.

use std::mem::take;

use super::arithmetic::{Arithmetic, Logarithmic, Plain};
use super::cell_map::CellMap;
use super::cliques::Clique;
use super::collect::Collected;
use super::pair::Pair;
use super::product::Product;

impl Collected<'_> {
    /// Adds `weight` times the posterior over each of the tree's `scopes` to that scope's table.
    pub(crate) fn add_posteriors(
        self,
        scopes: &[Vec<usize>],
        weight: f64,
        tables: &mut [impl AsMut<[f64]>],
    ) {
        let mut tables: Vec<_> = tables.iter_mut().map(AsMut::as_mut).collect();
        // A wholly observed scope has all its weight in one cell.
        let mut to_query = CellMap::default();
        for &query in &self.tree.observed_queries {
            to_query.align(self.conditioned, &[], scopes[query].iter().copied());
            to_query.scatter(0, &[weight], tables[query], Plain::plus);
        }
        if self.is_logarithmic {
            self.distribute::<Logarithmic>(scopes, weight, &mut tables);
        } else {
            self.distribute::<Plain>(scopes, weight, &mut tables);
        }
    }

    /// The Hugin update: a clique's posterior is the product of its factors, times the posterior
    /// over its separator, divided by the message that it sent up.
    fn distribute<A: Arithmetic>(
        mut self,
        scopes: &[Vec<usize>],
        weight: f64,
        tables: &mut [&mut [f64]],
    ) {
        let cliques = &self.tree.cliques;
        let is_needed = leads_to_a_query(cliques);
        // Posteriors cannot underflow harmfully, so they are plain numbers in either arithmetic.
        let mut separator_posteriors = vec![Vec::new(); cliques.len()];
        // Buffers are reused, as fresh memory is slow.
        let mut spare_buffers = Vec::<Vec<f64>>::new();
        let mut product = Product::default();
        let mut to_separator = CellMap::default();
        let mut to_queries = Vec::new();
        for (number, clique) in cliques.iter().enumerate().rev() {
            if !is_needed[number] {
                continue;
            }
            let posterior = match clique.parent {
                Some(_) => take(&mut separator_posteriors[number]),
                None => vec![weight],
            };
            for &query in &clique.separator_queries {
                to_separator.align(
                    self.conditioned,
                    clique.separator(),
                    scopes[query].iter().copied(),
                );
                for (block, cells) in
                    posterior.chunks_exact(to_separator.block_length()).enumerate()
                {
                    to_separator.scatter(block, cells, tables[query], Plain::plus);
                }
            }
            if clique.queries.is_empty() && !clique.children.iter().any(|&child| is_needed[child]) {
                continue;
            }
            let mut ratios = take(&mut self.messages[number]);
            into_update_ratios::<A>(&mut ratios, self.message_scales[number], &posterior);
            spare_buffers.push(posterior);
            for &child in clique.children.iter().filter(|&&child| is_needed[child]) {
                let mut buffer = spare_buffers.pop().unwrap_or_default();
                buffer.clear();
                buffer.resize(self.messages[child].len(), 0.0);
                separator_posteriors[child] = buffer;
            }

            let factors = self.factors(number);
            if A::IS_PLAIN
                && clique.queries.is_empty()
                && let Some(pair) = Pair::of(factors)
            {
                for (place, &child) in clique.children.iter().enumerate() {
                    if is_needed[child] {
                        pair.send_down(place, &ratios, &mut separator_posteriors[child]);
                    }
                }
                spare_buffers.push(ratios);
                continue;
            }

            to_queries.resize_with(to_queries.len().max(clique.queries.len()), CellMap::default);
            for (map, &query) in to_queries.iter_mut().zip(&clique.queries) {
                map.align(self.conditioned, &clique.scope, scopes[query].iter().copied());
            }
            to_separator.align(self.conditioned, &clique.scope, clique.separator().iter().copied());
            product.align(factors, &clique.scope);

            let marginalise = |block: usize, cells: &mut [f64], to_children: &[CellMap]| {
                for cell in cells.iter_mut() {
                    *cell = A::to_probability(*cell);
                }
                for (map, &child) in to_children.iter().zip(&clique.children) {
                    if is_needed[child] {
                        map.scatter(block, cells, &mut separator_posteriors[child], Plain::plus);
                    }
                }
                for (map, &query) in to_queries.iter().zip(&clique.queries) {
                    map.scatter(block, cells, tables[query], Plain::plus);
                }
            };
            product.for_each_block::<A>(factors, &to_separator, Some(&ratios), marginalise);
            spare_buffers.push(ratios);
        }
    }
}

/// For each clique, whether a query is read from it or from one of its descendants.
fn leads_to_a_query(cliques: &[Clique]) -> Vec<bool> {
    let mut leads = Vec::<bool>::with_capacity(cliques.len());
    for clique in cliques {
        let through_child = clique.children.iter().any(|&child| leads[child]);
        leads.push(
            through_child || !clique.queries.is_empty() || !clique.separator_queries.is_empty(),
        );
    }
    leads
}

/// Replaces a `message`, which was divided by `scale`, with the `posterior` over the unscaled
/// message. Zero over zero is zero.
fn into_update_ratios<A: Arithmetic>(message: &mut [f64], scale: f64, posterior: &[f64]) {
    for (entry, &p) in message.iter_mut().zip(posterior) {
        *entry = if p > 0.0 {
            A::over(A::from_probability(p), A::times(*entry, scale))
        } else {
            A::ZERO
        };
    }
}
