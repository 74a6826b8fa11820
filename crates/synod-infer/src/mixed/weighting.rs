//! Likelihood weighting: drawing the hidden nodes from their parents, and weighing each draw by the evidence.

use rand::{Rng, RngExt};
use synod_data::ln_sum_exp;

use super::local::Local;
use super::posterior::Points;

impl Local<'_> {
    pub(super) fn weighted_draws(
        &mut self,
        asked: &[usize],
        draws: usize,
        rng: &mut impl Rng,
    ) -> Points {
        let mut points = Points::new(asked);
        let mut scratch = Vec::new();
        for _ in 0..draws {
            let ln_weight = self.draw_hidden(rng, &mut scratch);
            points.add(&self.values, ln_weight);
        }
        points
    }

    /// Moves to one of so many draws, chosen by its weight, which is a good start for a Markov chain. If none
    /// agrees with the evidence it tries on for a while, and then returns false.
    pub(super) fn start_from_draws(&mut self, draws: usize, rng: &mut impl Rng) -> bool {
        const PATIENCE: usize = 200;
        let mut scratch = Vec::new();
        let mut chosen = Vec::new();
        let mut ln_total = f64::NEG_INFINITY;
        for draw in 0..PATIENCE * draws {
            if draw >= draws && !chosen.is_empty() {
                break;
            }
            let ln_weight = self.draw_hidden(rng, &mut scratch);
            ln_total = ln_sum_exp(&[ln_total, ln_weight]);
            if ln_weight.is_finite() && rng.random::<f64>() < libm::exp(ln_weight - ln_total) {
                chosen.clone_from(&self.values);
            }
        }
        let is_found = !chosen.is_empty();
        if is_found {
            self.values = chosen;
        }
        is_found
    }

    /// Proposes a fresh draw of all hidden nodes, and takes it by Metropolis and Hastings' rule.
    pub(super) fn try_fresh_draw(&mut self, rng: &mut impl Rng, scratch: &mut Vec<f64>) {
        let (before, ln_weight_before) = (self.values.clone(), self.ln_likelihood(scratch));
        let ln_weight = self.draw_hidden(rng, scratch);
        let is_taken = libm::log(1.0 - rng.random::<f64>()) < ln_weight - ln_weight_before;
        if !is_taken {
            self.values = before;
        }
    }

    /// Returns the log weight of the draw.
    fn draw_hidden(&mut self, rng: &mut impl Rng, scratch: &mut Vec<f64>) -> f64 {
        for factor in &self.hidden {
            self.predictor(factor, scratch);
            self.values[factor.node] = self.network.draw(factor.node, scratch, rng);
        }
        self.ln_likelihood(scratch)
    }
}
