//! The regression of the outcome on the exposure and one adjustment set: its terms, and what it predicts.

mod fitted;

use synod_data::Table;

use self::fitted::Fitted;
use super::EffectError;
use super::basis::{Bases, Shape, centred, mean};
use super::completed::{Columns, values_in};
use super::mixture::Estimate;
use super::question::Question;
use super::selection::{Candidate, select};

/// What the score statistic of a group must pass beyond Akaike's criterion. A needless curve in a confounder
/// costs little, and a missing one leaves bias. A needless interaction costs precision.
const CURVE_OF_CONFOUNDER: f64 = 0.0;
const CURVE_OF_EXPOSURE: f64 = 0.0;
const INTERACTION: f64 = 4.0;
const FINE_CURVE: f64 = 0.0;
/// The same for the product of two confounders, to which the number of such pairs adds.
const PRODUCT: f64 = 2.0;
/// The products and fine curves that are tried have no more cells than this.
const MOST_FURTHER_CELLS: usize = 3_000_000;
/// Terms are chosen on at most so many evenly spaced rows.
const MOST_ROWS_TO_CHOOSE_ON: usize = 20_000;
/// A regression needs so many more rows than terms.
const SPARE_ROWS: usize = 5;
const MOST_TERMS: usize = 1000;

/// A product of functions of up to two adjusted variables, and perhaps of the exposure.
#[derive(Clone, Copy, Default)]
struct Term<'a> {
    of_covariate: Option<(usize, &'a Shape)>,
    of_second: Option<(usize, &'a Shape)>,
    of_exposure: Option<&'a Shape>,
}

/// A regression whose terms are chosen.
pub(super) struct Form<'a> {
    question: &'a Question,
    bases: &'a Bases,
    terms: Vec<Term<'a>>,
}

/// What a regression says about the doses of a question.
pub(super) struct Contrasts {
    /// The mean outcome if all had the exposure's first value.
    pub(super) baseline: f64,
    /// By how much each dose would change that.
    pub(super) differences: Vec<Estimate>,
    /// For an event, the log of the ratio of the risks.
    pub(super) ln_ratio: Estimate,
}

impl Contrasts {
    pub(super) fn difference(&self) -> Estimate {
        self.differences[0]
    }

    /// Over the imputed copies.
    pub(super) fn pooled(copies: &[Self]) -> Self {
        let pool = |part: &dyn Fn(&Self) -> Estimate| {
            Estimate::by_rubins_rules(&copies.iter().map(part).collect::<Vec<_>>())
        };
        let doses = 0..copies[0].differences.len();
        Self {
            baseline: mean(&copies.iter().map(|copy| copy.baseline).collect::<Vec<_>>()),
            differences: doses.map(|dose| pool(&|copy| copy.differences[dose])).collect(),
            ln_ratio: pool(&|copy| copy.ln_ratio),
        }
    }
}

impl<'a> Form<'a> {
    /// The main terms of the exposure and the `set`, with the curves and interactions that pay in `data`.
    pub(super) fn choose(
        question: &'a Question,
        bases: &'a Bases,
        set: &[usize],
        data: &Columns,
    ) -> Result<Self, EffectError> {
        let exposure = bases.of(question.exposure);
        let of_exposure = |shapes: &'a [Shape]| -> Vec<_> {
            shapes
                .iter()
                .map(|shape| Term { of_exposure: Some(shape), ..Term::default() })
                .collect()
        };
        let of_covariate = |node: usize, shapes: &'a [Shape]| -> Vec<_> {
            shapes
                .iter()
                .map(|shape| Term { of_covariate: Some((node, shape)), ..Term::default() })
                .collect()
        };
        let mut terms = of_exposure(&exposure.main);
        let mut options: Vec<_> =
            exposure.extras.iter().map(|shapes| (of_exposure(shapes), CURVE_OF_EXPOSURE)).collect();
        for &node in set {
            let basis = bases.of(node);
            let main = of_covariate(node, &basis.main);
            options.extend(
                basis.extras.iter().map(|shapes| (of_covariate(node, shapes), CURVE_OF_CONFOUNDER)),
            );
            let times_main =
                |shape| main.iter().map(move |term| Term { of_exposure: Some(shape), ..*term });
            options.push((exposure.main.iter().flat_map(times_main).collect(), INTERACTION));
            terms.extend(main);
        }
        let outcomes = &data[question.outcome];
        let rows = outcomes.iter().filter(|value| !value.is_nan()).count();
        if terms.len() > MOST_TERMS {
            return Err(EffectError::TooManyTerms { terms: terms.len(), limit: MOST_TERMS });
        } else if rows < terms.len() + SPARE_ROWS {
            return Err(EffectError::TooFewRows { rows, needed: terms.len() + SPARE_ROWS });
        }

        let mut form = Self { question, bases, terms };
        let room = (2 * question.room).min(MOST_TERMS / 4).saturating_sub(form.terms.len());
        let mut further = products(bases, set);
        further
            .extend(set.iter().map(|&node| (of_covariate(node, &bases.of(node).fine), FINE_CURVE)));
        options.extend(affordable(further, outcomes.len()));
        options.retain(|(terms, _)| (1..=room).contains(&terms.len()));
        for number in form.paying(&options, room, data) {
            form.terms.append(&mut options[number].0);
        }
        Ok(form)
    }

    /// The numbers of those `options` that pay, each being some terms and their hurdle.
    fn paying(&self, options: &[(Vec<Term<'a>>, f64)], room: usize, data: &Columns) -> Vec<usize> {
        let stride = data[self.question.outcome].len().div_ceil(MOST_ROWS_TO_CHOOSE_ON);
        let thinned = |values: &Vec<f64>| values.iter().copied().step_by(stride).collect();
        let data: Columns = data.iter().map(thinned).collect();
        let (roots, residuals) = Fitted::new(self, &data).pearson_residuals();
        let weighted = |term: &Term<'_>| -> Vec<f64> {
            let (column, _) = centred(self.column(term, &data));
            column.into_iter().zip(&roots).map(|(value, root)| value * root).collect()
        };
        let plain = [roots.clone()].into_iter().chain(self.terms.iter().map(weighted)).collect();
        let candidate = |(terms, hurdle): &(Vec<Term<'_>>, f64)| Candidate {
            columns: terms.iter().map(weighted).collect(),
            hurdle: *hurdle,
        };
        let candidates = options.iter().map(candidate).collect();
        select(plain, residuals, candidates, self.question.event.is_some(), room)
    }

    pub(super) fn contrasts(&self, data: &Columns) -> Contrasts {
        Fitted::new(self, data).contrasts()
    }

    /// The covariate's part of `term` in each row.
    fn covariate_part(&self, term: &Term<'_>, data: &Columns) -> Vec<f64> {
        let mut product = vec![1.0; data[self.question.outcome].len()];
        for &(node, shape) in term.of_covariate.iter().chain(&term.of_second) {
            for (part, &value) in product.iter_mut().zip(&data[node]) {
                *part *= self.bases.of(node).value(shape, value);
            }
        }
        product
    }

    fn exposure_part(&self, term: &Term<'_>, dose: f64) -> f64 {
        term.of_exposure
            .map_or(1.0, |shape| self.bases.of(self.question.exposure).value(shape, dose))
    }

    /// `term` in each row, at that row's own exposure.
    fn column(&self, term: &Term<'_>, data: &Columns) -> Vec<f64> {
        let parts = self.covariate_part(term, data);
        if term.of_exposure.is_none() {
            return parts;
        }
        parts
            .into_iter()
            .zip(&data[self.question.exposure])
            .map(|(part, &dose)| part * self.exposure_part(term, dose))
            .collect()
    }
}

/// The product of each two variables of `set`, with its hurdle.
fn products<'a>(bases: &'a Bases, set: &[usize]) -> Vec<(Vec<Term<'a>>, f64)> {
    let pairs = set.len() * set.len().saturating_sub(1) / 2;
    let hurdle = PRODUCT + 2.0 * libm::log(pairs as f64);
    let mut products = Vec::new();
    for (place, &second) in set.iter().enumerate() {
        for &first in &set[..place] {
            let mut terms = Vec::new();
            for shape in &bases.of(first).main {
                terms.extend(bases.of(second).main.iter().map(|other| Term {
                    of_covariate: Some((first, shape)),
                    of_second: Some((second, other)),
                    of_exposure: None,
                }));
            }
            products.push((terms, hurdle));
        }
    }
    products
}

/// As many of the `options` as can be tried on so many `rows`, the smallest first.
fn affordable(mut options: Vec<(Vec<Term<'_>>, f64)>, rows: usize) -> Vec<(Vec<Term<'_>>, f64)> {
    options.sort_by_key(|(terms, _)| terms.len());
    let mut cells = 0;
    options.retain(|(terms, _)| {
        cells += terms.len() * rows.min(MOST_ROWS_TO_CHOOSE_ON);
        cells <= MOST_FURTHER_CELLS
    });
    options
}

/// The difference without adjustment, in the rows that have both the exposure and the outcome.
pub(super) fn crude(
    question: &Question,
    bases: &Bases,
    table: &Table,
) -> Result<Estimate, EffectError> {
    let both = [question.exposure, question.outcome];
    let has_both = |&row: &usize| both.iter().all(|&node| table.columns()[node].get(row).is_some());
    let rows: Vec<_> = (0..table.row_count()).filter(has_both).collect();
    let data = values_in(table, &both.into(), &rows);
    let mut difference = Form::choose(question, bases, &[], &data)?.contrasts(&data).difference();
    if !question.states.is_empty() {
        // Readers check this figure by hand, so it is free of the regression's slight shrinkage.
        let mean_at = |dose: f64| {
            let pairs = data[question.exposure].iter().zip(&data[question.outcome]);
            let group =
                pairs.filter(|&(&own, _)| own == dose).map(|(_, &value)| question.response(value));
            mean(&group.collect::<Vec<_>>())
        };
        difference.value = mean_at(question.to()) - mean_at(question.from);
    }
    Ok(difference)
}
