//! A tree over the attributes' true answers (Chow and Liu 1968), by which clear signs settle a disputed one.

use rayon::prelude::*;
use synod_data::dot;

use crate::attribute::Attribute;
use crate::shares::{Rows, add, likeliest, multiply, without};

/// The tables need no more rounds of EM, as they start from the counts of the separate fits.
const ROUNDS: usize = 15;
/// Each row of a table is drawn by so many items towards the child's overall shares.
const PRIOR: f64 = 2.0;

struct Link {
    parent: usize,
    child: usize,
    /// The probability of each truth of the child given that of the parent.
    table: Rows,
}

/// Links whose parents come before their children. An attribute that is nobody's child is a root.
pub(crate) struct Tree(Vec<Link>);

impl Tree {
    /// Joins the attributes whose truths depend on each other by more than BIC charges.
    pub(crate) fn learn(attributes: &[Attribute]) -> Self {
        let alone: Vec<_> = attributes.iter().map(Guesses::new).collect();
        let gains_of =
            |a: usize| (0..a).map(|b| gain(&pair_counts(&alone[a], &alone[b]))).collect();
        let gains: Vec<Vec<f64>> = (0..attributes.len()).into_par_iter().map(gains_of).collect();

        // Prim's method. Each attribute that is left knows its best link into the forest so far.
        let mut left: Vec<_> = (0..attributes.len()).rev().map(|node| (0.0, None, node)).collect();
        let mut links = Vec::new();
        while let Some(next) =
            (0..left.len()).max_by(|&a, &b| f64::total_cmp(&left[a].0, &left[b].0))
        {
            let (_, parent, child) = left.remove(next);
            if let Some(parent) = parent {
                let table =
                    conditional(pair_counts(&alone[parent], &alone[child]), &attributes[child]);
                links.push(Link { parent, child, table });
            }
            for (best, parent, node) in &mut left {
                let gain = gains[child.max(*node)][child.min(*node)];
                if gain > *best {
                    (*best, *parent) = (gain, Some(child));
                }
            }
        }
        Self(links)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refits the tables. Returns for each attribute and item what the other attributes say of its truth.
    pub(crate) fn priors(&mut self, attributes: &[Attribute]) -> Vec<Rows> {
        for _ in 1..ROUNDS {
            self.propagate(attributes);
        }
        let mut beliefs = self.propagate(attributes);
        for (beliefs, attribute) in beliefs.iter_mut().zip(attributes) {
            for item in 0..attribute.answers.items {
                let by_others = without(&beliefs[item], &attribute.evidence[item]);
                beliefs[item].copy_from_slice(&by_others);
            }
        }
        beliefs
    }

    /// Belief propagation, and one step of EM on the tables. Returns the posteriors.
    fn propagate(&mut self, attributes: &[Attribute]) -> Vec<Rows> {
        let items = attributes[0].answers.items;
        let is_root = |node: usize| self.0.iter().all(|link| link.child != node);
        let start = |(node, attribute): (usize, &Attribute)| {
            if is_root(node) { posteriors(attribute, None) } else { attribute.evidence.clone() }
        };
        let mut beliefs: Vec<_> = attributes.iter().enumerate().map(start).collect();

        let mut upward = Vec::new();
        for Link { parent, child, table } in self.0.iter().rev() {
            let mut messages = beliefs[*parent].clone();
            for item in 0..items {
                for (message, row) in messages[item].iter_mut().zip(table.iter()) {
                    *message = dot(row, &beliefs[*child][item]);
                }
                multiply(&mut beliefs[*parent][item], &messages[item]);
            }
            upward.push(messages);
        }
        for (link, messages) in self.0.iter_mut().zip(upward.into_iter().rev()) {
            let states = [link.parent, link.child].map(|node| attributes[node].answers.states());
            let mut counts = Rows::filled(states[0], states[1], 0.0);
            for item in 0..items {
                let mut posterior = vec![0.0; states[1]];
                for (of_parent, row) in link.table.iter().enumerate() {
                    let weight = beliefs[link.parent][item][of_parent] / messages[item][of_parent];
                    for (of_child, below) in beliefs[link.child][item].iter().enumerate() {
                        let joint = weight * row[of_child] * below;
                        counts[of_parent][of_child] += joint;
                        posterior[of_child] += joint;
                    }
                }
                beliefs[link.child][item].copy_from_slice(&posterior);
            }
            link.table = conditional(counts, &attributes[link.child]);
        }
        beliefs
    }
}

/// The posterior of each item's truth, under its row of `priors` or else the overall rates.
pub(crate) fn posteriors(attribute: &Attribute, priors: Option<&Rows>) -> Rows {
    let mut posteriors = attribute.evidence.clone();
    for item in 0..attribute.answers.items {
        multiply(&mut posteriors[item], priors.map_or(&attribute.rates, |priors| &priors[item]));
    }
    posteriors
}

/// The likeliest truth of each answered item, by one attribute alone. Counting probabilities in their place
/// would blur a link twice over.
struct Guesses {
    states: usize,
    by_item: Vec<Option<usize>>,
}

impl Guesses {
    fn new(attribute: &Attribute) -> Self {
        let posteriors = posteriors(attribute, None);
        let mut by_item = vec![None; attribute.answers.items];
        for &(item, _) in &attribute.answers.opinions {
            by_item[item] = Some(likeliest(&posteriors[item]));
        }
        Self { states: attribute.answers.states(), by_item }
    }
}

fn pair_counts(first: &Guesses, second: &Guesses) -> Rows {
    let mut counts = Rows::filled(first.states, second.states, 0.0);
    for (row, column) in first.by_item.iter().zip(&second.by_item).filter_map(|(a, b)| a.zip(*b)) {
        counts[row][column] += 1.0;
    }
    counts
}

fn conditional(mut counts: Rows, child: &Attribute) -> Rows {
    for row in 0..counts.iter().count() {
        add(&mut counts[row], PRIOR, &child.rates);
    }
    counts.normalised()
}

/// The log likelihood that a link gains, less the charge of BIC.
fn gain(counts: &Rows) -> f64 {
    let mut by_column = vec![0.0; counts[0].len()];
    for row in counts.iter() {
        add(&mut by_column, 1.0, row);
    }
    let total: f64 = by_column.iter().sum();
    let mut gain = 0.0;
    for row in counts.iter() {
        let of_row: f64 = row.iter().sum();
        for (count, of_column) in row.iter().zip(&by_column).filter(|&(&count, _)| count > 0.0) {
            gain += count * libm::log(count * total / (of_row * of_column));
        }
    }
    let parameters = (counts.iter().count() - 1) * (by_column.len() - 1);
    // One nat more keeps out links that have no parameters, or hardly any items.
    gain - 0.5 * libm::log(total.max(1.0)) * parameters as f64 - 1.0
}
