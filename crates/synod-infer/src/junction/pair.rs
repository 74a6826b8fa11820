//! The messages of a clique that has two factors, by matrix products.

use super::contract::{Layout, Operand, contract};
use super::product::Factors;
use super::relay::FEWEST_CELLS;

pub(super) struct Pair<'a> {
    /// The state count of each variable of the clique.
    shape: Vec<usize>,
    /// The messages from the children come first, and then the tables.
    factors: [(&'a [f64], Layout); 2],
    separator: Layout,
}

impl<'a> Pair<'a> {
    /// `None` unless the clique is large, sums, and has two factors that each lack a variable.
    pub(super) fn of(Factors { tree, number, conditioned, messages }: Factors<'a>) -> Option<Self> {
        let clique = &tree.cliques[number];
        let scope = &clique.scope;
        let state_counts = scope.iter().map(|&member| conditioned.state_counts[member]);
        let sums = !clique.maximises && !clique.eliminated().is_empty();
        let has_two_factors = clique.children.len() + clique.tables.len() == 2;
        if !(sums && has_two_factors && state_counts.clone().product::<usize>() >= FEWEST_CELLS) {
            return None;
        }
        let over = |axes: &[usize]| Layout::new(conditioned, scope, axes.iter().copied());
        let message =
            |&child: &usize| (&messages[child][..], over(tree.cliques[child].separator()));
        let table = |&node: &usize| {
            (
                conditioned.table(node),
                Layout::new(conditioned, scope, conditioned.network.family(node)),
            )
        };
        let mut factors =
            clique.children.iter().map(message).chain(clique.tables.iter().map(table));
        let factors = [factors.next()?, factors.next()?];
        let has_reuse = factors.iter().all(|(_, layout)| layout.lacks_a_variable());
        has_reuse.then(|| Self {
            shape: state_counts.collect(),
            factors,
            separator: over(clique.separator()),
        })
    }

    fn operand(&self, place: usize) -> Operand<'_> {
        let (cells, layout) = &self.factors[place];
        Operand { cells, layout }
    }

    /// Sets the `message` to the parent.
    pub(super) fn send_up(&self, message: &mut [f64]) {
        contract(&self.shape, [self.operand(0), self.operand(1)], &self.separator, message);
    }

    /// Sets the `posterior` over the separator of the child at this `place`, given the update `ratios` over the
    /// clique's own.
    pub(super) fn send_down(&self, place: usize, ratios: &[f64], posterior: &mut [f64]) {
        let child = self.operand(place);
        let from_above = Operand { cells: ratios, layout: &self.separator };
        contract(&self.shape, [from_above, self.operand(1 - place)], child.layout, posterior);
        for (p, from_child) in posterior.iter_mut().zip(child.cells) {
            *p *= from_child;
        }
    }
}
