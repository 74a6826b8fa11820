//! The additive score: each family is a regression of the child's terms on its parents' terms.
//!
//! The value is the log Bayes factor against the same child without parents, in the manner of BIC.
//! With n effective rows, that is
//!
//! ```text
//! n/2 × ln(the child's variance / what its parents leave of it) − coefficient penalty − pair penalties
//! ```
//!
//! A variable's *main* terms are its normal scores, or the contrasts of its states. Its *extra* terms are a
//! curve, or what an ordered score leaves of the contrasts. These are tried only for a pair whose correlations
//! *hint* at them, and kept only if they raise the score.
//!
//! While only main terms are used, equivalent graphs score alike.

use std::iter::once;
use std::mem::swap;
use std::ops::Range;
use std::sync::Arc;

use synod_data::{Cholesky, Index, Terms};

/// No model is exactly right, and enough rows would turn each small misfit into a sure edge. So
/// past about this many rows, the effective sample size grows only as their square root.
const TRUSTED_ROWS: f64 = 3000.0;
/// The evidence, in nats, that an edge needs in a table of usual size. A pair with missing values
/// must pass a multiple of this.
const USUAL_THRESHOLD: f64 = 8.0;
/// Evidence past this many nats is beyond doubt, however skewed the terms.
const BEYOND_DOUBT: f64 = 12.0;
/// The penalty for an arc at a constant column. The data cannot speak against such an arc, and the
/// prior alone would often keep it.
pub(crate) const CONSTANT_PENALTY: f64 = 20.0;
/// How fast the penalty for a coefficient rises as a regression uses up its degrees of freedom.
const SMALL_SAMPLE_PENALTY: f64 = 11.0;
/// The coefficients between two variables are taken to share one effect, spread over at most
/// `sample_size / ROWS_PER_SHARED_COEFFICIENT` of them.
const ROWS_PER_SHARED_COEFFICIENT: f64 = 25.0;
/// The penalty for each parameter of a level score that was fitted to the pair itself.
const FITTING_PENALTY: f64 = 1.1;

#[derive(Clone, Debug)]
pub(crate) struct Additive<'a> {
    terms: &'a Terms,
    variables: usize,
    /// The effective sample size; see [`TRUSTED_ROWS`].
    sample_size: f64,
    /// Entry `k` is the penalty for the first `k` coefficients of one regression.
    cumulative_penalties: Arc<[f64]>,
    /// For each child and then each parent, the penalty on their main terms beyond the
    /// coefficients.
    pair_penalties: Arc<[f32]>,
    /// For each variable.
    baselines: Arc<[Baseline]>,
    /// The predictors of the regression in hand.
    factor: Cholesky,
    /// For the regression of a child's extra terms, so that the next family can build on `factor`.
    spare_factor: Cholesky,
    /// A buffer for [`Additive::select_forward`].
    candidates: Vec<Candidate>,
    /// A buffer of residual variances.
    residuals: Vec<f64>,
}

/// The log determinants of a variable's correlations when it has no parents.
#[derive(Clone, Copy, Debug)]
struct Baseline {
    /// Of its main terms.
    main: f64,
    /// Of its extra terms, given the main ones.
    extra: f64,
}

impl Baseline {
    fn of(terms: &Terms, variable: usize) -> Self {
        let mut factor = Cholesky::default();
        let main = factor.ln_unexplained(terms, terms.main(variable));
        factor.extend(terms, terms.main(variable));
        Self { main, extra: factor.ln_unexplained(terms, terms.extra(variable)) }
    }
}

/// Terms of a parent that a regression may take.
#[derive(Clone, Debug)]
struct Candidate {
    parent: usize,
    terms: Range<usize>,
}

/// What adding one [`Candidate`] to a regression would do.
#[derive(Clone, Copy)]
struct Trial {
    /// Its position among the candidates.
    candidate: usize,
    gain: f64,
    ln_unexplained: f64,
}

/// BIC's penalty, with a correction for small samples, for up to `term_count` coefficients.
fn cumulative_penalties(term_count: usize, rows: f64, sample_size: f64) -> Arc<[f64]> {
    let mut totals = Vec::with_capacity(term_count + 1);
    let mut total = 0.0;
    for earlier in 0..=term_count {
        totals.push(total);
        // As a regression uses up the rows, chance correlations grow, and so must the penalty.
        let used = earlier as f64 + 2.0;
        let free = (rows - earlier as f64 - 3.0).max(0.25);
        total += 0.5 * libm::log(sample_size) + SMALL_SAMPLE_PENALTY * used / free;
    }
    totals.into()
}

impl<'a> Additive<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        let terms = index.terms();
        let variables = index.variable_count();
        let rows = terms.rows().max(1.0);
        let sample_size = rows / (1.0 + (rows / TRUSTED_ROWS).powi(2)).sqrt().sqrt();
        let term_count =
            (0..variables).map(|variable| terms.extra(variable).end).max().unwrap_or(0);
        let mut additive = Self {
            terms,
            variables,
            sample_size,
            cumulative_penalties: cumulative_penalties(term_count, rows, sample_size),
            pair_penalties: Arc::new([]),
            baselines: (0..variables).map(|variable| Baseline::of(terms, variable)).collect(),
            factor: Cholesky::default(),
            spare_factor: Cholesky::default(),
            candidates: Vec::new(),
            residuals: Vec::new(),
        };
        let pair_penalty = |pair: usize| {
            let (child, parent) = (pair / variables, pair % variables);
            let block =
                additive.block_penalty(parent, child, terms.main(parent), terms.main(child));
            let fitting = FITTING_PENALTY * terms.fitted_parameters(parent, child);
            (block + fitting) as f32
        };
        additive.pair_penalties = (0..variables * variables).map(pair_penalty).collect();
        additive
    }

    /// The penalty on a relation between two sets of terms beyond that for its coefficients. It
    /// allows for a shared effect, missing values and skew.
    fn block_penalty(
        &self,
        parent: usize,
        child: usize,
        parent_terms: Range<usize>,
        child_terms: Range<usize>,
    ) -> f64 {
        if parent_terms.is_empty() || child_terms.is_empty() {
            return CONSTANT_PENALTY;
        }
        // An effect that is spread over many coefficients leaves each small, so BIC overcharges.
        let coefficients = (parent_terms.len() * child_terms.len()) as f64;
        let spread_over = coefficients.min(self.sample_size / ROWS_PER_SHARED_COEFFICIENT).max(1.0);
        let mut penalty = -0.5 * coefficients * libm::log(spread_over);
        // A pair with fewer rows needs proportionally more evidence.
        if self.terms.has_gaps() {
            let rows = (self.terms.direct_rows(parent, child) - 3.0).max(0.25);
            let shortfall = ((self.terms.rows() - 3.0) / rows - 1.0).max(0.0);
            let threshold =
                USUAL_THRESHOLD + 0.5 * libm::log(self.sample_size) * (coefficients - 1.0);
            penalty += threshold * shortfall;
        }
        // Skewed terms overstate their evidence.
        let evidence = self.terms.skewed_evidence(parent_terms, child_terms);
        if evidence.apparent > evidence.real && evidence.real > 0.0 {
            let overstatement = evidence.apparent / evidence.real;
            penalty += (overstatement - 1.0) * (self.sample_size * evidence.real).min(BEYOND_DOUBT);
        }
        penalty
    }

    /// The penalty for `added` predictors after `earlier` ones, in the regressions of `responses`
    /// terms. Each response is also a predictor of the next.
    #[inline]
    fn coefficient_penalty(&self, earlier: usize, added: usize, responses: usize) -> f64 {
        let penalties = &self.cumulative_penalties;
        (earlier..earlier + responses)
            .map(|first| penalties[first + added] - penalties[first])
            .sum()
    }

    #[inline]
    fn pair_penalty(&self, parent: usize, child: usize) -> f64 {
        self.pair_penalties[child * self.variables + parent].into()
    }

    /// Makes the main terms of `parents` the predictors, and returns the sum of their pair
    /// penalties.
    #[inline]
    fn set_predictors(&mut self, child: usize, parents: &[usize]) -> f64 {
        self.factor.set(self.terms, parents.iter().map(|&parent| self.terms.main(parent)));
        parents.iter().map(|&parent| self.pair_penalty(parent, child)).sum()
    }

    pub(crate) fn family(&mut self, child: usize, parents: &[usize]) -> f64 {
        let terms = self.terms;
        let main = terms.main(child);
        let pair_penalties = self.set_predictors(child, parents);
        let ln_unexplained = self.factor.ln_unexplained(terms, main.clone());
        let mut score = 0.5 * self.sample_size * (self.baselines[child].main - ln_unexplained)
            - self.coefficient_penalty(0, self.factor.term_count(), main.len())
            - pair_penalties;
        if parents.iter().all(|&parent| terms.hints(parent, child).are_none()) {
            return score;
        }

        // The child's main terms may also use the parents' extra terms.
        for &parent in parents {
            if terms.hints(parent, child).extra_to_main {
                self.candidates.push(Candidate { parent, terms: terms.extra(parent) });
            }
        }
        score += self.select_forward(child, main.clone(), ln_unexplained);

        // The child's extra terms are a second regression, given its main terms.
        for &parent in parents {
            let hints = terms.hints(parent, child);
            if hints.main_to_extra {
                self.candidates.push(Candidate { parent, terms: terms.main(parent) });
            }
            if hints.extra_to_extra {
                self.candidates.push(Candidate { parent, terms: terms.extra(parent) });
            }
        }
        swap(&mut self.factor, &mut self.spare_factor);
        self.factor.set(terms, once(main));
        score += self.select_forward(child, terms.extra(child), self.baselines[child].extra);
        swap(&mut self.factor, &mut self.spare_factor);
        score
    }

    /// Forward selection: adds the best of the candidates to the regression of `response` while
    /// that raises the score. Returns the total gain, and leaves no candidates.
    fn select_forward(
        &mut self,
        child: usize,
        response: Range<usize>,
        mut ln_unexplained: f64,
    ) -> f64 {
        let mut total = 0.0;
        while let Some(best) = self.best_candidate(child, response.clone(), ln_unexplained) {
            self.factor.extend(self.terms, self.candidates.remove(best.candidate).terms);
            total += best.gain;
            ln_unexplained = best.ln_unexplained;
        }
        self.candidates.clear();
        total
    }

    /// The candidate with the largest gain, if any gain is positive.
    #[inline]
    fn best_candidate(
        &mut self,
        child: usize,
        response: Range<usize>,
        ln_before: f64,
    ) -> Option<Trial> {
        let predictors = self.factor.term_count();
        let mut best: Option<Trial> = None;
        for (candidate, Candidate { parent, terms }) in self.candidates.iter().enumerate() {
            self.factor.extend(self.terms, terms.clone());
            let ln_unexplained = self.factor.ln_unexplained(self.terms, response.clone());
            self.factor.truncate(predictors);
            let gain = 0.5 * self.sample_size * (ln_before - ln_unexplained)
                - self.coefficient_penalty(predictors, terms.len(), response.len())
                - self.block_penalty(*parent, child, terms.clone(), response.clone());
            if gain > best.map_or(0.0, |best| best.gain) {
                best = Some(Trial { candidate, gain, ln_unexplained });
            }
        }
        best
    }

    /// The mutual information of the main terms of two variables under a normal model, in nats per
    /// row.
    pub(crate) fn main_information(&mut self, a: usize, b: usize) -> f64 {
        self.set_predictors(a, &[b]);
        let ln_unexplained = self.factor.ln_unexplained(self.terms, self.terms.main(a));
        0.5 * (self.baselines[a].main - ln_unexplained)
    }

    /// Whether the family is a regression of one term on one term of each parent.
    fn is_simple(&self, child: usize, parents: &[usize]) -> bool {
        let has_one_term = |&parent: &usize| {
            self.terms.main(parent).len() == 1 && self.terms.hints(parent, child).are_none()
        };
        self.terms.main(child).len() == 1 && parents.iter().all(has_one_term)
    }

    /// The score with each one of `extras` as a further parent.
    pub(crate) fn extensions(
        &mut self,
        child: usize,
        parents: &[usize],
        extras: &[usize],
    ) -> Vec<f64> {
        let is_simple = self.is_simple(child, parents);
        // One pass finds the residual variance for every extra parent that keeps the family simple.
        let mut penalties = 0.0;
        if is_simple && !extras.is_empty() {
            penalties =
                self.set_predictors(child, parents) + self.cumulative_penalties[parents.len() + 1];
            self.factor.extend(self.terms, self.terms.main(child));
            self.factor.unexplained_with_each(self.terms, &mut self.residuals);
        }
        let mut larger = Vec::new();
        let mut scores = Vec::with_capacity(extras.len());
        for &extra in extras {
            if is_simple && self.is_simple(child, &[extra]) {
                let residual = self.residuals[self.terms.main(extra).start];
                let fit = -0.5 * self.sample_size * libm::log(residual);
                scores.push(fit - penalties - self.pair_penalty(extra, child));
            } else {
                larger.clear();
                larger.extend_from_slice(parents);
                larger.insert(parents.partition_point(|&parent| parent < extra), extra);
                scores.push(self.family(child, &larger));
            }
        }
        scores
    }

    /// What dropping each of `parents` gains, if one factorisation can tell.
    pub(crate) fn drop_gains(&mut self, child: usize, parents: &[usize]) -> Option<Vec<f64>> {
        if parents.is_empty() || !self.is_simple(child, parents) {
            return None;
        }
        self.set_predictors(child, parents);
        let unexplained = self.factor.push(self.terms, self.terms.main(child).start);
        self.factor.unexplained_without_each(&mut self.residuals)?;
        let saved_penalty = self.coefficient_penalty(parents.len() - 1, 1, 1);
        let gain = |(&parent, residual): (&usize, &f64)| {
            saved_penalty + self.pair_penalty(parent, child)
                - 0.5 * self.sample_size * libm::log(residual / unexplained)
        };
        Some(parents.iter().zip(&self.residuals).map(gain).collect())
    }
}
