//! Strength as the share of variance that one end of an edge explains in the other.

use std::ops::Range;

use super::cases::Cases;
use super::products::Products;
use super::terms::Terms;
use super::{MOST_CONTRARY, Sign, Strength};
use crate::relations::is_clear;

/// A family needs so many rows, and some more for each main term.
const LEAST_ROWS: f64 = 10.0;
const ROWS_PER_MAIN_TERM: f64 = 3.0;
/// With so many rows for each term, the parents that are held fixed may bend too.
const ROWS_PER_TERM: f64 = 10.0;
/// A slope has a sign if its squared t statistic is past this, as chance is once in twenty.
const SIGNED_STATISTIC: f64 = 3.84;

/// The terms of all members of a family, and their sums of products.
pub(super) struct AdditiveFamily<'a> {
    cases: &'a Cases,
    terms: Vec<Terms>,
    /// Where each member's terms start among the products.
    starts: Vec<usize>,
    products: Products,
}

/// The two ends of an edge, after the other parents are regressed out.
struct Residuals {
    products: Products,
    free_rows: f64,
}

/// What some terms explain of some others.
#[derive(Clone, Copy)]
struct Explained {
    /// −ln of the share of the variance that is left; for several terms, of Wilks's Λ.
    gain: f64,
    /// The number of slopes.
    degrees: f64,
    /// The rows that make the gain a χ² statistic, with Bartlett's correction.
    rows: f64,
}

impl Explained {
    /// The root of the share that is explained, less what chance would explain.
    fn as_correlation(self) -> f64 {
        if self.rows <= 0.0 {
            return 0.0;
        }
        (-libm::expm1(self.degrees / self.rows - self.gain)).max(0.0).sqrt()
    }

    fn is_clearly_more_than(self, simpler: Self) -> bool {
        is_clear(self.rows * (self.gain - simpler.gain), self.degrees - simpler.degrees)
    }
}

impl Residuals {
    fn explained(&self, predictors: Range<usize>, responses: Range<usize>) -> Explained {
        let mut before = self.products.clone();
        let mut after = self.products.clone();
        let predictor_count = after.sweep(predictors).len() as f64;
        let mut response_count = 0.0;
        let mut gain = 0.0;
        for response in responses {
            if before.varies(response) {
                gain += libm::log(before.left_of(response) / after.left_of(response));
                response_count += 1.0;
                before.sweep([response]);
                after.sweep([response]);
            }
        }
        let rows = self.free_rows - 0.5 * (predictor_count + response_count + 1.0);
        Explained { gain, degrees: predictor_count * response_count, rows }
    }

    /// The partial correlation of two terms.
    fn correlation(&self, a: usize, b: usize) -> Strength {
        let Self { products, free_rows } = self;
        if !products.varies(a) || !products.varies(b) || *free_rows < 2.0 {
            return Strength::default();
        }
        let r = products.get(a, b) / (products.get(a, a) * products.get(b, b)).sqrt();
        let is_too_weak = r * r * (free_rows - 1.0) < SIGNED_STATISTIC * (1.0 - r * r);
        let sign = match r {
            _ if is_too_weak => Sign::None,
            0.0.. => Sign::Positive,
            _ => Sign::Negative,
        };
        Strength { size: r.abs().min(1.0), sign }
    }
}

impl<'a> AdditiveFamily<'a> {
    pub(super) fn new(cases: &'a Cases) -> Self {
        let mut all_terms = Vec::new();
        let mut starts = Vec::new();
        let mut columns = Vec::new();
        for (&kind, member) in cases.kinds.iter().zip(&cases.members) {
            let terms = Terms::new(kind, &member.counts);
            starts.push(columns.len());
            for term in 0..terms.count() {
                columns.push(terms.column(term, &member.values));
            }
            all_terms.push(terms);
        }
        Self { cases, terms: all_terms, starts, products: Products::new(&columns, &cases.weights) }
    }

    pub(super) fn has_enough_rows(&self) -> bool {
        let main_terms: usize = self.terms.iter().map(Terms::main_count).sum();
        self.cases.rows() >= LEAST_ROWS + ROWS_PER_MAIN_TERM * main_terms as f64
    }

    /// The strength between the member at place `tail` and the head, given the rest.
    pub(super) fn strength(&self, tail: usize) -> Strength {
        let head = self.cases.head();
        let residuals = self.given_others(tail);
        let straight = residuals.explained(self.main_terms(tail), self.main_terms(head));
        let are_ordered = self.terms[tail].is_ordered && self.terms[head].is_ordered;
        let mut strength = if are_ordered {
            residuals.correlation(self.starts[tail], self.starts[head])
        } else {
            Strength { size: straight.as_correlation(), sign: Sign::None }
        };

        // A learner may direct a curve either way, so each end gets its turn to bend.
        for [bent, other] in [[tail, head], [head, tail]] {
            let curved = residuals.explained(self.all_terms(bent), self.main_terms(other));
            if curved.is_clearly_more_than(straight) && curved.as_correlation() > strength.size {
                strength.size = curved.as_correlation();
                if strength.sign != Sign::None
                    && self.turns(&residuals, [bent, other], strength.sign)
                {
                    strength.sign = Sign::None;
                }
            }
        }
        strength
    }

    fn main_terms(&self, member: usize) -> Range<usize> {
        self.starts[member]..self.starts[member] + self.terms[member].main_count()
    }

    fn all_terms(&self, member: usize) -> Range<usize> {
        self.starts[member]..self.starts[member] + self.terms[member].count()
    }

    fn given_others(&self, tail: usize) -> Residuals {
        let rows = self.cases.rows();
        let term_count: usize = self.terms.iter().map(Terms::count).sum();
        let may_bend = rows >= ROWS_PER_TERM * term_count as f64;
        let terms_of =
            |other| if may_bend { self.all_terms(other) } else { self.main_terms(other) };
        let others = (0..self.cases.head()).filter(|&member| member != tail);
        let mut products = self.products.clone();
        let swept = products.sweep(others.flat_map(terms_of));
        Residuals { products, free_rows: rows - 1.0 - swept.len() as f64 }
    }

    /// Whether much of the curve of `other` on `bent` clearly goes against `sign`.
    fn turns(&self, residuals: &Residuals, [bent, other]: [usize; 2], sign: Sign) -> bool {
        let response = self.starts[other];
        let mut fit = residuals.products.clone();
        let used = fit.sweep(self.all_terms(bent));
        let upward = if sign == Sign::Positive { 1.0 } else { -1.0 };
        let height_at = |value: f64| {
            let term_at = |term: usize| self.terms[bent].at(term - self.starts[bent], value);
            upward * used.iter().map(|&term| fit.get(term, response) * term_at(term)).sum::<f64>()
        };

        let curve: Vec<_> = self
            .cases
            .ascending_values(bent)
            .into_iter()
            .map(|(value, weight)| Pool { height: height_at(value), weight, squares: 0.0 })
            .collect();
        let contrary = squares_off_rising(&curve);
        let whole = curve.into_iter().reduce(Pool::with).map_or(0.0, |all| all.squares);
        let noise = fit.left_of(response) / (residuals.free_rows - used.len() as f64);
        contrary > MOST_CONTRARY * whole && is_clear(contrary / noise, 1.0)
    }
}

/// Neighbouring points of a curve, at their mean height.
#[derive(Clone, Copy)]
struct Pool {
    height: f64,
    weight: f64,
    /// The sum of squares about that height.
    squares: f64,
}

impl Pool {
    fn with(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        let rise = other.height - self.height;
        let share = other.weight / weight;
        let squares = self.squares + other.squares + rise * rise * self.weight * share;
        Self { height: self.height + rise * share, weight, squares }
    }
}

/// The sum of squares between `curve` and the nearest one that never falls, by pooling adjacent violators.
fn squares_off_rising(curve: &[Pool]) -> f64 {
    let mut pools = Vec::<Pool>::new();
    for &point in curve {
        let mut pool = point;
        while let Some(higher) = pools.pop_if(|last| last.height > pool.height) {
            pool = higher.with(pool);
        }
        pools.push(pool);
    }
    pools.iter().map(|pool| pool.squares).sum()
}
