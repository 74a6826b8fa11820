//! Empirical Bayes: how much to shrink each group of terms, by the marginal likelihood.
//!
//! The likelihood is taken to be quadratic around one fit, so each trial costs a small matrix and no rows.

use synod_data::dot;

use super::groups::Group;
use crate::glm::{Family, Quadratic, Symmetric, prior_precision};

/// Each group is revisited so often, as one group's choice can change another's.
const PASSES: usize = 2;

pub(super) struct Evidence<'g> {
    family: Family,
    groups: &'g [Group],
    information: Symmetric,
    /// The slope of the quadratic log likelihood where all parameters are 0.
    pull: Vec<f64>,
}

impl<'g> Evidence<'g> {
    /// From the likelihood of all the terms of `groups`, near the `parameters`.
    pub(super) fn new(
        family: Family,
        groups: &'g [Group],
        parameters: &[f64],
        near: Quadratic,
    ) -> Self {
        let Quadratic { gradient, information, .. } = near;
        let pull =
            information.times(parameters).into_iter().zip(gradient).map(|(a, b)| a + b).collect();
        Self { family, groups, information, pull }
    }

    /// The best prior variance of each group.
    pub(super) fn best_variances(&self) -> Vec<f64> {
        let mut chosen: Vec<_> = self.groups.iter().map(|group| group.variances[0]).collect();
        let mut best = self.ln_marginal(&chosen);
        for _ in 0..PASSES {
            let before = best;
            for (index, group) in self.groups.iter().enumerate() {
                for &variance in &group.variances {
                    if variance == chosen[index] {
                        continue;
                    }
                    let kept = std::mem::replace(&mut chosen[index], variance);
                    let tried = self.ln_marginal(&chosen);
                    if tried > best + 1e-6 {
                        best = tried;
                    } else {
                        chosen[index] = kept;
                    }
                }
            }
            if best == before {
                break;
            }
        }
        chosen
    }

    /// The log marginal likelihood with these variances, less the hurdles, up to a constant.
    fn ln_marginal(&self, chosen: &[f64]) -> f64 {
        let outputs = self.family.outputs();
        let mut kept = Vec::from_iter(0..self.family.intercept_count());
        let mut variances = Vec::new();
        let mut hurdles = 0.0;
        let mut first_term = 0;
        for (group, &variance) in self.groups.iter().zip(chosen) {
            let past = first_term + group.term_count();
            if variance > 0.0 {
                kept.extend(
                    self.family.slope_index(first_term, 0)..self.family.slope_index(past, 0),
                );
                variances.resize(variances.len() + group.term_count(), variance);
            }
            if variance != group.variances[0] {
                hurdles += group.hurdle;
            }
            first_term = past;
        }
        // The determinant of one term's block of the prior precision, for a variance of 1.
        let ln_block = outputs as f64 * std::f64::consts::LN_2 - libm::log((outputs + 1) as f64);
        let ln_prior: f64 =
            variances.iter().map(|&v| ln_block - outputs as f64 * libm::log(v)).sum();

        let precision =
            self.information.select(&kept).plus(&prior_precision(self.family, &variances));
        let factor = precision.factor();
        let pull: Vec<_> = kept.iter().map(|&index| self.pull[index]).collect();
        0.5 * (dot(&pull, &factor.solve(&pull)) - factor.ln_determinant() + ln_prior) - hurdles
    }
}
