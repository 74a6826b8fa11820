//! A Gibbs sampler over orders. Each node has a key from 0 to 1, and the order is that of the keys.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use synod_graph::{Constraints, Dag};

use super::options::{Entry, Options};

/// A set this far below the best that is possible is left out of a sum, in logarithms.
const NEGLIGIBLE: f64 = 7.0;

pub(super) struct Walk {
    keys: Vec<f64>,
    rng: ChaCha8Rng,
}

/// The best score among the sets within `allowed`, and those sets, each weighed against it.
#[inline]
fn within(options: &Options, allowed: u64) -> (f64, impl Iterator<Item = (u64, f64)> + Clone) {
    let rest = &options.entries[options
        .entries
        .iter()
        .position(|entry| entry.set & !allowed == 0)
        .expect("the empty set is listed")..];
    let (best, scale) = (rest[0], 1.0 / rest[0].weight);
    let weigh = move |entry: &Entry| {
        if best.weight > 1e-250 {
            entry.weight * scale
        } else {
            libm::exp(entry.score - best.score)
        }
    };
    (
        best.score,
        rest.iter()
            .take_while(move |entry| entry.score > best.score - NEGLIGIBLE)
            .filter(move |entry| entry.set & !allowed == 0)
            .map(move |entry| (entry.set, weigh(entry))),
    )
}

fn ln_total(options: &Options, allowed: u64) -> f64 {
    let (best, sets) = within(options, allowed);
    best + libm::log(sets.map(|(_, weight)| weight).sum())
}

impl Walk {
    pub(super) fn new(start: &Dag, rng: ChaCha8Rng) -> Self {
        let mut keys = vec![0.0; start.node_count()];
        start.topological_order().into_iter().enumerate().for_each(|(place, node)| {
            keys[node] = (place as f64 + 0.5) / start.node_count() as f64
        });
        Self { keys, rng }
    }

    fn earlier(&self, options: &Options) -> u64 {
        options.candidates.iter().rev().fold(0, |set, &candidate| {
            set << 1 | u64::from(self.keys[candidate] < self.keys[options.child])
        })
    }

    /// Draws a new key for each node in turn, from the posterior flattened by `heat`.
    pub(super) fn sweep(&mut self, options: &[Options], constraints: &Constraints, heat: f64) {
        // For each node, the others that have it as a candidate, with its bit there.
        let mut admirers = vec![Vec::new(); options.len()];
        options.iter().for_each(|own| {
            own.candidates
                .iter()
                .zip(0..)
                .for_each(|(&candidate, bit)| admirers[candidate].push((own.child, 1_u64 << bit)))
        });
        let mut allowed: Vec<_> = options.iter().map(|own| self.earlier(own)).collect();
        let mut totals: Vec<_> =
            options.iter().zip(&allowed).map(|(own, &allowed)| ln_total(own, allowed)).collect();
        let (mut events, mut toggled, mut stretches) = (Vec::new(), Vec::new(), Vec::new());
        for (node, own) in options.iter().enumerate() {
            // As the key rises past another node, that one may become a parent, or lose this one as its own.
            toggled.clear();
            toggled.extend(
                admirers[node]
                    .iter()
                    .map(|&(other, bit)| ln_total(&options[other], allowed[other] ^ bit)),
            );
            events.clear();
            events.extend(
                own.candidates
                    .iter()
                    .zip(0..)
                    .map(|(&other, bit)| (self.keys[other], 1_u64 << bit, 0.0)),
            );
            events.extend(admirers[node].iter().zip(&toggled).map(|(&(other, bit), toggled)| {
                (
                    self.keys[other],
                    0,
                    (toggled - totals[other]) * if allowed[other] & bit == 0 { -1.0 } else { 1.0 },
                )
            }));
            events.sort_by(|a, b| a.0.total_cmp(&b.0));

            let required = constraints.required();
            let low =
                required.parents(node).iter().map(|&other| self.keys[other]).fold(0.0, f64::max);
            let high =
                required.children(node).iter().map(|&other| self.keys[other]).fold(1.0, f64::min);
            let (mut from, mut set, mut others, mut total) = (low, 0, 0.0, None);
            stretches.clear();
            for (key, bit, change) in events.iter().copied().chain([(1.0, 0, 0.0)]) {
                if key.min(high) > from {
                    stretches.push((
                        from,
                        key.min(high),
                        (others + *total.get_or_insert_with(|| ln_total(own, set))) / heat,
                    ));
                    from = key;
                }
                (set, others, total) = (set | bit, others + change, total.filter(|_| bit == 0));
            }
            let best = stretches.iter().map(|stretch| stretch.2).fold(f64::MIN, f64::max);
            stretches.iter_mut().for_each(|stretch| {
                stretch.2 = if stretch.2 > best - 30.0 {
                    (stretch.1 - stretch.0) * libm::exp(stretch.2 - best)
                } else {
                    0.0
                }
            });
            let mut rest =
                self.rng.random::<f64>() * stretches.iter().map(|stretch| stretch.2).sum::<f64>();
            let Some(&(from, to, _)) = stretches.iter().find(|stretch| {
                rest -= stretch.2;
                rest < 0.0
            }) else {
                continue;
            };
            let key = from + self.rng.random::<f64>() * (to - from);
            if key <= from || key >= to {
                continue;
            }
            self.keys[node] = key;
            for (&(other, bit), &toggled) in admirers[node].iter().zip(&toggled) {
                if (key < self.keys[other]) == (allowed[other] & bit == 0) {
                    (allowed[other], totals[other]) = (allowed[other] ^ bit, toggled);
                }
            }
            allowed[node] = self.earlier(own);
            totals[node] = ln_total(own, allowed[node]);
        }
    }

    /// Ascending, with the required ones.
    pub(super) fn draw_parents(&mut self, options: &Options) -> Vec<usize> {
        let (_, mut sets) = within(options, self.earlier(options));
        let mut rest =
            self.rng.random::<f64>() * sets.clone().map(|(_, weight)| weight).sum::<f64>();
        let set = sets
            .find(|(_, weight)| {
                rest -= weight;
                rest <= 0.0
            })
            .map_or(0, |(set, _)| set);
        let mut parents: Vec<_> = synod_graph::members(set.into())
            .map(|bit| options.candidates[bit])
            .chain(options.required.iter().copied())
            .collect();
        parents.sort_unstable();
        parents
    }
}
