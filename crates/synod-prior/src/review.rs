//! What a set of beliefs amounts to, once impossible combinations are removed.

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor};

use crate::prior::as_levels;
use crate::stage::combinations;
use crate::{FeaturePrior, Level, Size};

/// Pairs are described among the first so many features.
const MOST_PAIRED: usize = 40;
/// Clashes of more than two features are sought until so many are known.
const MOST_CLASHES: usize = 200;
/// Where combinations are too many to list, so many of the most believed are described.
const MOST_CLASSES: usize = 8192;
const MOST_DRAWN_CLASSES: usize = 100;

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
        let pairs: Vec<_> =
            (0..staged.min(MOST_PAIRED)).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        Review {
            margins: (0..staged).map(|feature| self.margin(&[feature])).collect(),
            clashes: self.clashes(&pairs),
            pairs: pairs.into_par_iter().map(|pair| (pair, self.margin(&pair))).collect(),
            lost: self.lost(),
            is_sampled: self.is_sampled,
        }
    }

    pub(crate) fn lost(&self) -> f64 {
        let lost = 1.0 - self.kept();
        if lost < 1e-11 { 0.0 } else { lost }
    }

    pub(crate) fn kept(&self) -> f64 {
        self.possible.iter().map(|class| class.1).sum()
    }

    pub(crate) fn margin(&self, features: &[usize]) -> Vec<f64> {
        let level_counts = self.beliefs.level_counts();
        let cell = |class: &[u8]| {
            features.iter().fold(0, |cell, &feature| {
                cell * level_counts[feature] + usize::from(class[feature])
            })
        };
        let mut sums = vec![0.0; features.iter().map(|&feature| level_counts[feature]).product()];
        self.possible.iter().for_each(|(class, belief)| sums[cell(class)] += belief);
        let mut exact = if self.is_sampled && self.kept() > 0.5 {
            self.beliefs.stated(features)
        } else {
            Vec::new()
        };
        if !exact.is_empty() {
            // The stated margin is exact, so only what is lost from it need come from the draws.
            self.refuted.iter().for_each(|(class, share)| exact[cell(class)] -= share);
            let is_possible =
                |levels: &Vec<Level>| self.refuted.is_empty() || !self.space.refutes(levels);
            sums = exact
                .iter()
                .zip(combinations(features, &level_counts))
                .map(|(p, levels)| if is_possible(&levels) { p.max(0.0) } else { 0.0 })
                .collect();
        }
        let total: f64 = sums.iter().sum();
        sums.into_iter().map(|sum| sum / total).collect()
    }

    fn clashes(&self, pairs: &[[usize; 2]]) -> Vec<Clash> {
        let level_counts = self.beliefs.level_counts();
        let mut found = Vec::<Vec<Level>>::new();
        let is_explained = |found: &[Vec<Level>], levels: &[Level]| {
            found.iter().any(|clash| clash.iter().all(|level| levels.contains(level)))
        };
        let singles =
            (0..level_counts.len()).flat_map(|feature| combinations(&[feature], &level_counts));
        for levels in singles.chain(pairs.iter().flat_map(|pair| combinations(pair, &level_counts)))
        {
            if !is_explained(&found, &levels) && self.space.refutes(&levels) {
                found.push(levels);
            }
        }
        for (class, _) in &self.refuted {
            if found.len() < MOST_CLASHES && !is_explained(&found, &as_levels(class)) {
                found.push(self.smallest_clash(as_levels(class)));
            }
        }
        let mut clashes: Vec<_> = found
            .into_iter()
            .map(|levels| Clash { belief: self.beliefs.stated_of(&levels), levels })
            .collect();
        clashes.sort_by(|a, b| b.belief.total_cmp(&a.belief));
        clashes
    }

    /// The classes that are not proven empty, the most believed first; of very many, only the first.
    pub fn classes(&self, monitor: Monitor<'_>) -> Result<Vec<Class>, Cancelled> {
        let listed = &self.possible[..self.possible.len().min(if self.is_sampled {
            MOST_DRAWN_CLASSES
        } else {
            MOST_CLASSES
        })];
        let (kept, tick) = (self.kept(), monitor.ticker("sizing the classes", listed.len()));
        let class = |(levels, _): &(Vec<u8>, f64)| {
            tick()?;
            Ok(Class {
                levels: levels.clone(),
                probability: libm::exp(self.beliefs.ln_probability(levels)) / kept,
                size: self.space.size(levels),
            })
        };
        let mut classes = listed.iter().map(class).collect::<Result<Vec<_>, _>>()?;
        classes.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        Ok(classes)
    }
}
