//! The independences that a graph implies.

use crate::{Dag, Pdag};

impl Dag {
    /// Whether `given` blocks every path between a node of `a` and a node of `b`.
    ///
    /// A node that is itself given is separated from everything.
    pub fn d_separated(&self, a: &[usize], b: &[usize], given: &[usize]) -> bool {
        const FROM_CHILD: usize = 0;
        const FROM_PARENT: usize = 1;
        let mut observed = vec![false; self.node_count()];
        for &node in given {
            observed[node] = true;
        }
        // Shachter's Bayes ball: an observed node bounces the ball from a parent back to its
        // parents.
        let mut visited = vec![[false; 2]; self.node_count()];
        let mut pending: Vec<_> = a.iter().map(|&node| (node, FROM_CHILD)).collect();
        while let Some((node, arrival)) = pending.pop() {
            if std::mem::replace(&mut visited[node][arrival], true) {
                continue;
            }
            let goes_up =
                if observed[node] { arrival == FROM_PARENT } else { arrival == FROM_CHILD };
            if goes_up {
                pending.extend(self.parents(node).iter().map(|&parent| (parent, FROM_CHILD)));
            }
            if !observed[node] {
                pending.extend(self.children(node).iter().map(|&child| (child, FROM_PARENT)));
            }
        }
        b.iter().all(|&node| observed[node] || visited[node] == [false; 2])
    }

    /// The parents, children and children's other parents of `node`, ascending.
    pub fn markov_blanket(&self, node: usize) -> Vec<usize> {
        let mut blanket = self.parents(node).to_vec();
        for &child in self.children(node) {
            blanket.push(child);
            blanket.extend(self.parents(child).iter().filter(|&&parent| parent != node));
        }
        blanket.sort_unstable();
        blanket.dedup();
        blanket
    }
}

impl Pdag {
    /// The neighbours of `node` and its children's other parents, ascending.
    pub fn markov_blanket(&self, node: usize) -> Vec<usize> {
        let spouses = self.children(node).iter().flat_map(|&child| self.parents(child)).copied();
        let mut blanket: Vec<_> =
            self.neighbors(node).chain(spouses).filter(|&other| other != node).collect();
        blanket.sort_unstable();
        blanket.dedup();
        blanket
    }
}
