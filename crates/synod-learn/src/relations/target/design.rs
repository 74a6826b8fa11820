//! Columns as the response and the terms of a regression, and the way back to their units.

use synod_data::Column;
use synod_infer::NormalScale;
use synod_mixed::Family;

use super::RelationMeasure;
use crate::relations::order::StateOrder;

/// A log odds ratio is cut off here, so that the ratio is finite and above 0.
const MOST_LOG_ODDS: f64 = 700.0;

/// The values of a column in some complete rows, of which at least two differ.
struct Observed<'a> {
    /// Standardised numbers, or places among the `states`.
    values: Vec<f64>,
    /// The states that occur, the lowest or first one first. Empty for a number.
    states: Vec<&'a str>,
    is_ordered: bool,
    /// The standard deviation of a number.
    deviation: f64,
}

impl<'a> Observed<'a> {
    fn new(column: &'a Column, rows: &[usize]) -> Option<Self> {
        let mut values: Vec<_> = rows.iter().filter_map(|&row| column.get(row)).collect();
        if values.iter().all(|&value| value == values[0]) {
            return None;
        }
        let Some(StateOrder { mut codes, is_ordered }) = StateOrder::of(column) else {
            let scale = NormalScale::linear(&sorted(&values));
            let deviation = scale.deviation().max(f64::MIN_POSITIVE);
            for value in &mut values {
                *value = *value / deviation - scale.mean() / deviation;
            }
            return Some(Self { values, states: Vec::new(), is_ordered: true, deviation });
        };
        let (variable, _) = column.categories().ok()?;
        codes.retain(|&code| values.contains(&(code as f64)));
        let mut places = vec![0.0; variable.state_count()];
        for (place, &code) in codes.iter().enumerate() {
            places[code] = place as f64;
        }
        Some(Self {
            values: values.iter().map(|&code| places[code as usize]).collect(),
            states: codes.iter().map(|&code| variable.states()[code].as_str()).collect(),
            is_ordered,
            deviation: 1.0,
        })
    }
}

/// The target of a regression.
pub(super) struct Response<'a> {
    pub(super) family: Family,
    pub(super) values: Vec<f64>,
    states: Vec<&'a str>,
    deviation: f64,
}

impl<'a> Response<'a> {
    /// `None` if `column` is constant in these `rows`.
    pub(super) fn new(column: &'a Column, rows: &[usize]) -> Option<Self> {
        let Observed { values, states, is_ordered, deviation } = Observed::new(column, rows)?;
        let family = match states.len() {
            0 => Family::Normal,
            count @ 3.. if is_ordered => Family::CumulativeLogit(count),
            count => Family::Multinomial(count),
        };
        Some(Self { family, values, states, deviation })
    }

    pub(super) fn measure(&self) -> RelationMeasure {
        match self.family {
            Family::Normal => RelationMeasure::MeanChange,
            Family::Multinomial(_) => RelationMeasure::OddsRatio,
            Family::CumulativeLogit(_) => RelationMeasure::CumulativeOddsRatio,
        }
    }

    /// The state whose odds `output` gives, and the state that they are against.
    pub(super) fn states_compared(&self, output: usize) -> Option<(&'a str, &'a str)> {
        let has_odds_of_states = matches!(self.family, Family::Multinomial(_));
        has_odds_of_states.then(|| (self.states[output + 1], self.states[0]))
    }

    /// A `change` in the linear predictor, as a change in the mean or an odds ratio.
    pub(super) fn in_units(&self, change: f64) -> f64 {
        match self.family {
            Family::Normal => (change * self.deviation).clamp(f64::MIN, f64::MAX),
            _ => libm::exp(change.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS)),
        }
    }
}

/// The comparison that one term of a regression makes.
pub(super) enum Contrast<'a> {
    Step { step: f64, deviation: f64 },
    States { place: usize, state: &'a str, reference: &'a str },
}

impl Contrast<'_> {
    /// How far the term moves in the comparison.
    pub(super) fn size_in_term(&self) -> f64 {
        match self {
            Self::Step { step, deviation } => step / deviation,
            Self::States { .. } => 1.0,
        }
    }
}

/// A neighbour in a regression.
pub(super) struct Predictor<'a> {
    pub(super) name: &'a str,
    /// One for each of its terms.
    pub(super) contrasts: Vec<Contrast<'a>>,
    values: Vec<f64>,
}

impl<'a> Predictor<'a> {
    /// `None` if `column` is constant in these `rows`.
    pub(super) fn new(column: &'a Column, rows: &[usize]) -> Option<Self> {
        let Observed { values, states, deviation, .. } = Observed::new(column, rows)?;
        let contrasts = if states.is_empty() {
            vec![Contrast::Step { step: round_number_near(deviation), deviation }]
        } else {
            let against_first =
                |place| Contrast::States { place, state: states[place], reference: states[0] };
            (1..states.len()).map(against_first).collect()
        };
        Some(Self { name: column.name(), contrasts, values })
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = Vec<f64>> {
        self.contrasts.iter().map(|contrast| match *contrast {
            Contrast::Step { .. } => self.values.clone(),
            Contrast::States { place, .. } => {
                centred(self.values.iter().map(|&value| f64::from(value as usize == place)))
            }
        })
    }

    /// Further terms that let a number bend: its normal score, which is like the logarithm of a skewed one,
    /// and the square of that. A category has none.
    pub(super) fn bends(&self) -> Vec<Vec<f64>> {
        if !matches!(self.contrasts[..], [Contrast::Step { .. }]) {
            return Vec::new();
        }
        let scale = NormalScale::by_ranks(&sorted(&self.values));
        let scores = centred(self.values.iter().map(|&value| scale.score(value)));
        let squares = centred(scores.iter().map(|score| score * score));
        vec![scores, squares]
    }
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

fn centred(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let values: Vec<_> = values.collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.into_iter().map(|value| value - mean).collect()
}

/// The nearest, by ratio, of 1, 2 and 5 times a power of ten.
fn round_number_near(number: f64) -> f64 {
    let power = libm::log10(number).floor();
    // Parsing gives the very number that prints as 0.05, which a product need not.
    let candidates =
        [1, 2, 5, 10].into_iter().filter_map(|lead| format!("{lead}e{power}").parse().ok());
    let distance = |candidate: &f64| libm::log(candidate / number).abs();
    candidates.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(number)
}
