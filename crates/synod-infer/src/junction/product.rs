//! The product of a clique's factors, a block at a time.
//!
//! The product is never stored. Multiplying again on the way down is faster, as the products of all
//! cliques would not fit the cache.

use super::arithmetic::Arithmetic;
use super::cell_map::CellMap;
use super::conditioned::Conditioned;
use super::tree::JunctionTree;

/// The factors of one clique: the messages from its children, and its tables.
#[derive(Clone, Copy)]
pub(super) struct Factors<'a> {
    pub(super) tree: &'a JunctionTree,
    /// The number of the clique.
    pub(super) number: usize,
    pub(super) conditioned: Conditioned<'a>,
    /// The message that each clique sent to its parent.
    pub(super) messages: &'a [Vec<f64>],
}

/// Buffers that serve one clique after another.
#[derive(Default)]
pub(super) struct Product {
    /// One for each message from a child, then one for each table.
    maps: Vec<CellMap>,
    /// The current block.
    cells: Vec<f64>,
}

impl Product {
    /// Prepares the product of the `factors` over `scope`, the unobserved variables of their
    /// clique.
    pub(super) fn align(&mut self, factors: Factors<'_>, scope: &[usize]) {
        let Factors { tree, number, conditioned, .. } = factors;
        let clique = &tree.cliques[number];
        let factor_count = clique.children.len() + clique.tables.len();
        self.maps.resize_with(self.maps.len().max(factor_count), CellMap::default);
        let (to_messages, to_tables) = self.maps.split_at_mut(clique.children.len());
        for (map, &child) in to_messages.iter_mut().zip(&clique.children) {
            map.align(conditioned, scope, tree.cliques[child].separator().iter().copied());
        }
        for (map, &node) in to_tables.iter_mut().zip(&clique.tables) {
            map.align(conditioned, scope, conditioned.network.family(node));
        }
    }

    /// Calls `visit` with the number and the cells of each block, and the maps to the children's
    /// separators. A block is skipped once it is found to be all zero.
    ///
    /// `to_initial` is a map from the same scope. The product starts from the table `initial` that
    /// it leads to, or else from ones.
    #[inline(always)]
    pub(super) fn for_each_block<A: Arithmetic>(
        &mut self,
        factors: Factors<'_>,
        to_initial: &CellMap,
        initial: Option<&[f64]>,
        mut visit: impl FnMut(usize, &mut [f64], &[CellMap]),
    ) {
        let Factors { tree, number, conditioned, messages } = factors;
        let clique = &tree.cliques[number];
        let cells = &mut self.cells;
        let (to_messages, to_tables) = self.maps.split_at(clique.children.len());
        let is_zero = |cells: &[f64]| cells.iter().all(|&cell| cell == A::ZERO);
        cells.resize(to_initial.block_length(), 0.0);
        'blocks: for block in 0..to_initial.block_count() {
            match initial {
                Some(table) => to_initial.gather(block, cells, table, |_, entry| entry),
                None => cells.fill(A::ONE),
            }
            for (map, &child) in to_messages.iter().zip(&clique.children) {
                if is_zero(cells) {
                    continue 'blocks;
                }
                map.gather(block, cells, &messages[child], A::times);
            }
            for (map, &node) in to_tables.iter().zip(&clique.tables) {
                if is_zero(cells) {
                    continue 'blocks;
                }
                let table = conditioned.table(node);
                map.gather(block, cells, table, |cell, p| A::times(cell, A::from_probability(p)));
            }
            visit(block, cells, to_messages);
        }
    }
}
