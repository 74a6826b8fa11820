//! The product of a clique's factors, a block at a time.
//!
//! Multiplying again on the way down is faster than keeping the products, which would not fit the cache.

use super::Situation;
use super::arithmetic::Arithmetic;
use super::tree::Tree;
use super::walk::Walk;

/// Buffers that serve one clique after another.
#[derive(Default)]
pub(super) struct Product {
    /// For each message from a child, then for each table.
    walks: Vec<Walk>,
    cells: Vec<f64>,
}

impl Product {
    /// Lines up the factors of clique `number` with `scope`, which holds those of its variables that are free.
    pub(super) fn aim(
        &mut self,
        Factors { tree, number, situation, .. }: Factors<'_>,
        scope: &[usize],
    ) {
        let clique = &tree.cliques[number];
        self.walks.resize_with(
            self.walks.len().max(clique.children.len() + clique.tables.len()),
            Walk::default,
        );
        let (messages, tables) = self.walks.split_at_mut(clique.children.len());
        for (walk, &child) in messages.iter_mut().zip(&clique.children) {
            walk.aim(situation, scope, tree.cliques[child].separator().iter().copied());
        }
        for (walk, &node) in tables.iter_mut().zip(&clique.tables) {
            walk.aim(situation, scope, situation.network.family(node));
        }
    }

    /// Calls `visit` with each block that is not all zero, its number and the walks of the messages.
    /// The product starts from `first`, or else from ones. `outer` is any walk over the same scope.
    #[inline(always)]
    pub(super) fn for_each_block<A: Arithmetic>(
        &mut self,
        factors: Factors<'_>,
        outer: &Walk,
        first: Option<&[f64]>,
        mut visit: impl FnMut(usize, &mut [f64], &[Walk]),
    ) {
        let Factors { tree, number, situation, messages } = factors;
        let (clique, cells) = (&tree.cliques[number], &mut self.cells);
        let (of_messages, of_tables) = self.walks.split_at(clique.children.len());
        let is_zero = |cells: &[f64]| cells.iter().all(|&cell| cell == A::ZERO);
        cells.resize(outer.block_length(), 0.0);
        'blocks: for block in 0..outer.block_count() {
            match first {
                Some(table) => outer.gather(block, cells, table, |_, entry| entry),
                None => cells.fill(A::ONE),
            }
            for (walk, &child) in of_messages.iter().zip(&clique.children) {
                if is_zero(cells) {
                    continue 'blocks;
                }
                walk.gather(block, cells, &messages[child], A::times);
            }
            for (walk, &node) in of_tables.iter().zip(&clique.tables) {
                if is_zero(cells) {
                    continue 'blocks;
                }
                walk.gather(
                    block,
                    cells,
                    situation.network.tables()[node].probabilities(),
                    |cell, p| A::times(cell, A::of(p)),
                );
            }
            visit(block, cells, of_messages);
        }
    }
}

/// Where the factors of one clique are.
#[derive(Clone, Copy)]
pub(super) struct Factors<'a> {
    pub(super) tree: &'a Tree,
    pub(super) number: usize,
    pub(super) situation: Situation<'a>,
    pub(super) messages: &'a [Vec<f64>],
}
