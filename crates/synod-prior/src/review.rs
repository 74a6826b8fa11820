//! What a set of beliefs amounts to, once impossible combinations are removed.

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor};

use crate::level::{Level, as_levels, cell_of, combinations, contains_all};
use crate::prior::FeaturePrior;
use crate::space::Size;

/// Pairs are described among the first so many features.
const MAX_PAIRED_FEATURES: usize = 40;
/// Clashes of more than two features are sought until so many are known.
const MAX_CLASHES: usize = 200;
/// So many of the most believed classes are described.
const MAX_CLASSES: usize = 8192;
/// The same where the classes come from a sample.
const MAX_SAMPLED_CLASSES: usize = 100;
/// A smaller loss of belief is rounding error.
const MIN_LOSS: f64 = 1e-11;

/// The consequences of the beliefs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// For each staged feature, the probability of each level.
    pub margins: Vec<Vec<f64>>,
    /// For each two, their joint distribution, the second varying fastest.
    pub pairs: Vec<([usize; 2], Vec<f64>)>,
    /// The belief that was put on combinations which no DAG has.
    pub lost: f64,
    /// The reasons for that, and all else that one feature implies or excludes of another.
    pub clashes: Vec<Clash>,
    /// Whether the combinations were too many to list, so that the loss is estimated from draws.
    pub is_sampled: bool,
}

/// Levels that no DAG has together, though it may have all but any one of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clash {
    /// The levels.
    pub levels: Vec<Level>,
    /// The belief that was put on them.
    pub belief: f64,
}

/// The DAGs with one combination of features.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Class {
    /// The level of each staged feature.
    pub levels: Vec<u8>,
    /// The belief that they share.
    pub probability: f64,
    /// How many they are, or their share of the sparse reference.
    pub size: Size,
}

impl FeaturePrior {
    /// The margins, the lost belief and its reasons.
    pub fn review(&self) -> Review {
        let staged = self.beliefs.staged().len();
        let pairs: Vec<_> = (0..staged.min(MAX_PAIRED_FEATURES))
            .flat_map(|b| (0..b).map(move |a| [a, b]))
            .collect();
        Review {
            margins: (0..staged).map(|feature| self.margin(&[feature])).collect(),
            clashes: self.clashes(&pairs),
            pairs: pairs.into_par_iter().map(|pair| (pair, self.margin(&pair))).collect(),
            lost: self.lost_belief(),
            is_sampled: self.is_sampled,
        }
    }

    fn lost_belief(&self) -> f64 {
        let lost = 1.0 - self.kept_belief();
        if lost < MIN_LOSS { 0.0 } else { lost }
    }

    /// The joint distribution of `features` over the possible classes, the last varying fastest.
    pub(crate) fn margin(&self, features: &[usize]) -> Vec<f64> {
        let level_counts = self.beliefs.level_counts();
        let sums = self.stated_less_refuted(features, &level_counts).unwrap_or_else(|| {
            let mut sums =
                vec![0.0; features.iter().map(|&feature| level_counts[feature]).product()];
            for class in &self.possible {
                sums[cell_of(&class.levels, features, &level_counts)] += class.belief;
            }
            sums
        });
        let total: f64 = sums.iter().sum();
        sums.into_iter().map(|sum| sum / total).collect()
    }

    /// A better estimate of an unnormalised margin, if the classes are sampled and most belief is
    /// kept. The stated margin is exact, so only what is lost from it need come from the sample.
    fn stated_less_refuted(&self, features: &[usize], level_counts: &[usize]) -> Option<Vec<f64>> {
        let is_better = self.is_sampled && self.kept_belief() > 0.5;
        if !is_better {
            return None;
        }
        let mut sums = self.beliefs.stated(features);
        if sums.is_empty() {
            return None;
        }
        for class in &self.refuted {
            sums[cell_of(&class.levels, features, level_counts)] -= class.belief;
        }
        for (sum, levels) in sums.iter_mut().zip(combinations(features, level_counts)) {
            let is_possible = self.refuted.is_empty() || !self.space.refutes(&levels);
            *sum = if is_possible { sum.max(0.0) } else { 0.0 };
        }
        Some(sums)
    }

    /// Impossible single levels, then impossible levels of `pairs`, then a reason for each refuted
    /// class that those do not explain. The most believed come first.
    fn clashes(&self, pairs: &[[usize; 2]]) -> Vec<Clash> {
        let level_counts = self.beliefs.level_counts();
        let is_explained = |found: &[Vec<Level>], levels: &[Level]| {
            found.iter().any(|clash| contains_all(levels, clash))
        };
        let of_singles =
            (0..level_counts.len()).flat_map(|feature| combinations(&[feature], &level_counts));
        let of_pairs = pairs.iter().flat_map(|pair| combinations(pair, &level_counts));

        let mut found = Vec::<Vec<Level>>::new();
        for levels in of_singles.chain(of_pairs) {
            if !is_explained(&found, &levels) && self.space.refutes(&levels) {
                found.push(levels);
            }
        }
        for class in &self.refuted {
            if found.len() >= MAX_CLASHES {
                break;
            }
            let levels = as_levels(&class.levels);
            if !is_explained(&found, &levels) {
                found.push(self.minimal_clash(levels));
            }
        }
        let mut clashes: Vec<_> = found
            .into_iter()
            .map(|levels| Clash { belief: self.beliefs.stated_probability(&levels), levels })
            .collect();
        clashes.sort_by(|a, b| b.belief.total_cmp(&a.belief));
        clashes
    }

    /// The classes that are not proven empty, the most believed first; of very many, only the first.
    pub fn classes(&self, monitor: Monitor<'_>) -> Result<Vec<Class>, Cancelled> {
        let limit = if self.is_sampled { MAX_SAMPLED_CLASSES } else { MAX_CLASSES };
        let listed = &self.possible[..self.possible.len().min(limit)];
        let kept = self.kept_belief();
        let tick = monitor.ticker("sizing the classes", listed.len());
        let mut classes = Vec::new();
        for class in listed {
            tick()?;
            classes.push(Class {
                levels: class.levels.clone(),
                probability: libm::exp(self.beliefs.ln_probability(&class.levels)) / kept,
                size: self.space.size(&class.levels),
            });
        }
        classes.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        Ok(classes)
    }
}
