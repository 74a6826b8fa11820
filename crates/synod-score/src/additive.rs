//! The additive score: each family is a regression of the child's terms on its parents' terms.
//!
//! The value is the log Bayes factor against the same child without parents, in the manner of BIC. While only
//! main terms are used, equivalent graphs score alike.

use std::ops::Range;
use std::sync::Arc;

use synod_data::{Cholesky, Index, Terms};

/// No model is exactly right, and enough rows would turn each small misfit into a sure edge. So past
/// about this many, the weight of the rows grows only as their square root.
const TRUSTED_ROWS: f64 = 3000.0;
/// The evidence, in nats, that an edge needs in a table of usual size. Charges that raise the bar by some
/// factor are measured against it.
const USUAL_BAR: f64 = 8.0;
/// Evidence past this is beyond doubt, however skewed the terms.
const BEYOND_DOUBT: f64 = 12.0;
/// The data cannot speak against an arc at a constant column, and the prior alone would often keep it.
pub(crate) const CONSTANT_CHARGE: f64 = 20.0;
/// How fast the charge for a coefficient rises as a regression uses up the rows.
const SCARCITY_CHARGE: f64 = 11.0;
/// A block's coefficients share one effect, up to one coefficient for each so many rows.
const ROWS_PER_SHARER: f64 = 25.0;
/// The charge for each parameter of a level score that was fitted to the pair itself.
const FITTING_CHARGE: f64 = 1.1;

#[derive(Clone, Debug)]
pub(crate) struct Additive<'a> {
    terms: &'a Terms,
    variables: usize,
    /// The weight of the rows.
    weight: f64,
    /// The charge for the first so many coefficients of one regression.
    coefficient_charges: Arc<[f64]>,
    /// For each child and parent, the charge for what makes their correlation less sure than it looks.
    pair_charges: Arc<[f32]>,
    /// For each variable, the log determinant of its main terms, and of its extra ones given those.
    ln_alone: Arc<[(f64, f64)]>,
    factor: Cholesky,
    /// Buffers.
    offers: Vec<Offer>,
    left: Vec<f64>,
}

/// Terms of a parent that a regression may take.
#[derive(Clone, Debug)]
struct Offer {
    parent: usize,
    terms: Range<usize>,
}

impl<'a> Additive<'a> {
    pub(crate) fn new(index: &'a Index) -> Self {
        let (terms, variables) = (index.terms(), index.variable_count());
        let rows = terms.rows().max(1.0);
        let weight = rows / (1.0 + (rows / TRUSTED_ROWS).powi(2)).sqrt().sqrt();
        let term_count =
            (0..variables).map(|variable| terms.extra(variable).end).max().unwrap_or(0);
        let mut total = 0.0;
        let coefficient_charges = (0..=term_count).map(|earlier| {
            // As a regression uses up the rows, chance correlations grow, and the bar must with them.
            let (used, free) = (earlier as f64 + 2.0, (rows - earlier as f64 - 3.0).max(0.25));
            let own = 0.5 * libm::log(weight) + SCARCITY_CHARGE * used / free;
            let before = total;
            total += own;
            before
        });
        let mut factor = Cholesky::default();
        let ln_alone = (0..variables).map(|variable| {
            factor.truncate(0);
            let main = factor.ln_unexplained(terms, terms.main(variable));
            factor.extend(terms, terms.main(variable));
            (main, factor.ln_unexplained(terms, terms.extra(variable)))
        });
        let mut additive = Self {
            terms,
            variables,
            weight,
            coefficient_charges: coefficient_charges.collect(),
            pair_charges: Arc::new([]),
            ln_alone: ln_alone.collect(),
            factor,
            offers: Vec::new(),
            left: Vec::new(),
        };
        let pair_charge = |cell: usize| {
            let (child, parent) = (cell / variables, cell % variables);
            let (ours, theirs) = (terms.main(parent), terms.main(child));
            let fitting = FITTING_CHARGE * terms.fitted_parameters(parent, child);
            (additive.block_charge(parent, child, ours, theirs) + fitting) as f32
        };
        additive.pair_charges = (0..variables * variables).map(pair_charge).collect();
        additive
    }

    /// What a relation between two sets of terms is charged beyond its coefficients, for their skew and gaps.
    fn block_charge(
        &self,
        parent: usize,
        child: usize,
        ours: Range<usize>,
        theirs: Range<usize>,
    ) -> f64 {
        if ours.is_empty() || theirs.is_empty() {
            return CONSTANT_CHARGE;
        }
        // An effect that is spread over many coefficients leaves each small, and so cheaper than BIC has it.
        let coefficients = (ours.len() * theirs.len()) as f64;
        let sharers = coefficients.min(self.weight / ROWS_PER_SHARER).max(1.0);
        let mut charge = -0.5 * coefficients * libm::log(sharers);
        if self.terms.has_gaps() {
            let rows = (self.terms.direct_rows(parent, child) - 3.0).max(0.25);
            let shortfall = ((self.terms.rows() - 3.0) / rows - 1.0).max(0.0);
            let bar = USUAL_BAR + 0.5 * libm::log(self.weight) * (coefficients - 1.0);
            charge += bar * shortfall;
        }
        let evidence = self.terms.skewed_evidence(ours, theirs);
        if evidence.apparent > evidence.real && evidence.real > 0.0 {
            let overstatement = evidence.apparent / evidence.real;
            charge += (overstatement - 1.0) * (self.weight * evidence.real).min(BEYOND_DOUBT);
        }
        charge
    }

    /// The charge for `added` predictors after `earlier` ones, in the regressions of so many responses.
    #[inline]
    fn coefficients(&self, earlier: usize, added: usize, responses: usize) -> f64 {
        let charges = &self.coefficient_charges;
        (earlier..earlier + responses).map(|first| charges[first + added] - charges[first]).sum()
    }

    #[inline]
    fn pair_charge(&self, parent: usize, child: usize) -> f64 {
        self.pair_charges[child * self.variables + parent].into()
    }

    /// Lists the main terms of `parents`, and returns the charges for their pairs.
    #[inline]
    fn list_parents(&mut self, child: usize, parents: &[usize]) -> f64 {
        self.factor.truncate(0);
        for &parent in parents {
            self.factor.extend(self.terms, self.terms.main(parent));
        }
        parents.iter().map(|&parent| self.pair_charge(parent, child)).sum()
    }

    pub(crate) fn family(&mut self, child: usize, parents: &[usize]) -> f64 {
        let (terms, main) = (self.terms, self.terms.main(child));
        let pair_charges = self.list_parents(child, parents);
        let ln_unexplained = self.factor.ln_unexplained(terms, main.clone());
        let mut score = 0.5 * self.weight * (self.ln_alone[child].0 - ln_unexplained)
            - self.coefficients(0, self.factor.term_count(), main.len())
            - pair_charges;
        if parents.iter().all(|&parent| terms.hints(parent, child).are_none()) {
            return score;
        }

        for &parent in parents.iter().filter(|&&parent| terms.hints(parent, child).extra_to_main) {
            self.offers.push(Offer { parent, terms: terms.extra(parent) });
        }
        score += self.take_what_pays(child, main.clone(), ln_unexplained);

        for &parent in parents {
            let hints = terms.hints(parent, child);
            self.offers
                .extend(hints.main_to_extra.then(|| Offer { parent, terms: terms.main(parent) }));
            self.offers
                .extend(hints.extra_to_extra.then(|| Offer { parent, terms: terms.extra(parent) }));
        }
        self.factor.truncate(0);
        self.factor.extend(terms, main);
        score + self.take_what_pays(child, terms.extra(child), self.ln_alone[child].1)
    }

    /// Adds the best of the offers to the regression of `response` while one pays. Returns their gain.
    fn take_what_pays(
        &mut self,
        child: usize,
        response: Range<usize>,
        mut ln_unexplained: f64,
    ) -> f64 {
        let mut total = 0.0;
        loop {
            let (listed, mut best) = (self.factor.term_count(), None);
            for (place, Offer { parent, terms }) in self.offers.iter().enumerate() {
                self.factor.extend(self.terms, terms.clone());
                let ln_left = self.factor.ln_unexplained(self.terms, response.clone());
                self.factor.truncate(listed);
                let gain = 0.5 * self.weight * (ln_unexplained - ln_left)
                    - self.coefficients(listed, terms.len(), response.len())
                    - self.block_charge(*parent, child, terms.clone(), response.clone());
                if gain > best.map_or(0.0, |(_, gain, _)| gain) {
                    best = Some((place, gain, ln_left));
                }
            }
            let Some((place, gain, ln_left)) = best else {
                self.offers.clear();
                return total;
            };
            self.factor.extend(self.terms, self.offers.remove(place).terms);
            (total, ln_unexplained) = (total + gain, ln_left);
        }
    }

    /// The log likelihood that the main terms of two variables gain from each other, for each row.
    pub(crate) fn main_information(&mut self, a: usize, b: usize) -> f64 {
        self.list_parents(a, &[b]);
        0.5 * (self.ln_alone[a].0 - self.factor.ln_unexplained(self.terms, self.terms.main(a)))
    }

    /// Whether the family is a regression of one term on one of each parent.
    fn is_plain(&self, child: usize, parents: &[usize]) -> bool {
        let is_plain = |&parent: &usize| {
            self.terms.main(parent).len() == 1 && self.terms.hints(parent, child).are_none()
        };
        self.terms.main(child).len() == 1 && parents.iter().all(is_plain)
    }

    /// The score with each one of `extras` as a further parent.
    pub(crate) fn extensions(
        &mut self,
        child: usize,
        parents: &[usize],
        extras: &[usize],
    ) -> Vec<f64> {
        let is_plain = self.is_plain(child, parents);
        let mut charges = 0.0;
        if is_plain && !extras.is_empty() {
            charges =
                self.list_parents(child, parents) + self.coefficient_charges[parents.len() + 1];
            self.factor.extend(self.terms, self.terms.main(child));
            self.factor.unexplained_with_each(self.terms, &mut self.left);
        }
        let mut larger = Vec::new();
        let extended = |&extra: &usize| {
            if is_plain && self.is_plain(child, &[extra]) {
                let left = self.left[self.terms.main(extra).start];
                return -0.5 * self.weight * libm::log(left)
                    - charges
                    - self.pair_charge(extra, child);
            }
            larger.clear();
            larger.extend_from_slice(parents);
            larger.insert(parents.partition_point(|&parent| parent < extra), extra);
            self.family(child, &larger)
        };
        extras.iter().map(extended).collect()
    }

    /// What dropping each of `parents` gains, if one factorisation can tell.
    pub(crate) fn drop_gains(&mut self, child: usize, parents: &[usize]) -> Option<Vec<f64>> {
        self.is_plain(child, parents).then_some(())?;
        self.list_parents(child, parents);
        let unexplained = self.factor.push(self.terms, self.terms.main(child).start);
        self.factor.unexplained_without_each(&mut self.left)?;
        let saved = self.coefficients(parents.len().checked_sub(1)?, 1, 1);
        let gain = |(&parent, left): (&usize, &f64)| {
            saved + self.pair_charge(parent, child)
                - 0.5 * self.weight * libm::log(left / unexplained)
        };
        Some(parents.iter().zip(&self.left).map(gain).collect())
    }
}
