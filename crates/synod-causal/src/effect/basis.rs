//! The terms by which each column enters a regression.

use synod_data::{Column, Table, dot, is_nearly_normal, normal_quantile};
use synod_infer::NormalScale;
use synod_learn::StateOrder;

use super::question::Question;

/// The knots of a natural cubic spline, as normal scores: near the 5th, 35th, 65th and 95th percentiles.
const KNOTS: [f64; 4] = [-1.6, -0.4, 0.4, 1.6];
/// A number with no more distinct values may be codes. Any other can be followed by a line in so many pieces.
const MOST_CODES: usize = 40;
const FINE_PIECES: usize = 20;

/// A function of one column's value.
#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// The normal score of a number.
    Score,
    /// The number itself, standardised.
    Number,
    /// The term of the spline that starts at this knot.
    Bend(usize),
    /// How far its normal score is past this one.
    Past(f64),
    /// 1 for this number, or for the state with this code.
    Is(f64),
    /// The place of each state in their order, from −1.5 to 1.5.
    Rank(Vec<f64>),
}

/// The terms of one column.
pub(super) struct Basis {
    pub(super) scale: Option<NormalScale>,
    /// The terms that it always has.
    pub(super) main: Vec<Shape>,
    /// The groups of terms that it gets where they pay.
    pub(super) extras: Vec<Vec<Shape>>,
    /// For a number, terms that can follow a jump, or codes that are really names.
    pub(super) fine: Vec<Shape>,
}

/// The basis of each column.
pub(super) struct Bases(Vec<Basis>);

impl Bases {
    pub(super) fn new(table: &Table, question: &Question) -> Self {
        let basis = |(node, column): (usize, &Column)| {
            let mut values: Vec<_> =
                (0..table.row_count()).filter_map(|row| column.get(row)).collect();
            values.sort_by(f64::total_cmp);
            match StateOrder::of(column) {
                _ if values.first() == values.last() => Basis::of_states(Vec::new(), Vec::new()),
                // Any two states of the exposure may be compared, so each has an effect of its own.
                Some(order) => Basis::of_category(&values, &order, node != question.exposure),
                None => Basis::of_number(&values),
            }
        };
        Self(table.columns().iter().enumerate().map(basis).collect())
    }

    pub(super) fn of(&self, node: usize) -> &Basis {
        &self.0[node]
    }

    /// The largest absolute correlation between the main terms of two columns, on the rows that have both.
    pub(super) fn correlation(&self, table: &Table, a: usize, b: usize) -> f64 {
        let pair = |row| table.columns()[a].get(row).zip(table.columns()[b].get(row));
        let (of_a, of_b): (Vec<_>, Vec<_>) = (0..table.row_count()).filter_map(pair).unzip();
        let centred_terms = |node: usize, values: &[f64]| -> Vec<_> {
            let basis = self.of(node);
            basis.main.iter().map(|shape| centred(basis.column(shape, values)).0).collect()
        };
        let mut largest = 0.0;
        let terms_of_b = centred_terms(b, &of_b);
        for u in centred_terms(a, &of_a) {
            for v in &terms_of_b {
                // A term that is constant on these rows gives NaN, which `max` passes over.
                largest = f64::max(largest, (dot(&u, v) / (dot(&u, &u) * dot(v, v)).sqrt()).abs());
            }
        }
        largest
    }
}

impl Basis {
    fn of_states(main: Vec<Shape>, extras: Vec<Vec<Shape>>) -> Self {
        Self { scale: None, main, extras, fine: Vec::new() }
    }

    fn of_category(sorted: &[f64], order: &StateOrder, may_use_ranks: bool) -> Self {
        // The commonest state is the reference, so that the prior on a rare one does not pull the rest.
        let mut groups: Vec<_> = sorted.chunk_by(|a, b| a == b).collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        let indicators: Vec<_> = groups[1..].iter().map(|group| Shape::Is(group[0])).collect();
        if !(may_use_ranks && order.is_ordered && indicators.len() > 2) {
            return Self::of_states(indicators, Vec::new());
        }
        let last = (order.codes.len() - 1) as f64;
        let ranks = order.ranks().into_iter().map(|rank| 3.0 * rank as f64 / last - 1.5).collect();
        Self::of_states(vec![Shape::Rank(ranks)], vec![indicators])
    }

    fn of_number(sorted: &[f64]) -> Self {
        let mut scale = NormalScale::linear(sorted);
        let mut extras = vec![vec![Shape::Bend(0), Shape::Bend(1)]];
        if !is_nearly_normal(&sorted.iter().map(|&number| scale.score(number)).collect::<Vec<_>>())
        {
            scale = NormalScale::by_ranks(sorted);
            extras.push(vec![Shape::Number]);
        }
        let mut distinct = sorted.to_vec();
        distinct.dedup();
        let fine = if distinct.len() <= MOST_CODES {
            distinct[1..].iter().copied().map(Shape::Is).collect()
        } else {
            let knot = |knot: usize| normal_quantile(knot as f64 / FINE_PIECES as f64);
            (1..FINE_PIECES).map(knot).map(Shape::Past).collect()
        };
        Self { scale: Some(scale), main: vec![Shape::Score], extras, fine }
    }

    pub(super) fn value(&self, shape: &Shape, value: f64) -> f64 {
        let scale = || self.scale.as_ref().expect("the shape is of a number");
        match shape {
            Shape::Score => scale().score(value),
            Shape::Number => value / scale().deviation() - scale().mean() / scale().deviation(),
            Shape::Bend(knot) => bend(scale().score(value), *knot),
            Shape::Past(knot) => (scale().score(value) - knot).max(0.0),
            Shape::Is(own) => f64::from(value == *own),
            Shape::Rank(ranks) => ranks[value as usize],
        }
    }

    pub(super) fn column(&self, shape: &Shape, values: &[f64]) -> Vec<f64> {
        values.iter().map(|&value| self.value(shape, value)).collect()
    }
}

/// A cubic that starts at one knot, and goes on as a straight line past the last.
fn bend(score: f64, knot: usize) -> f64 {
    let cube_past = |knot: usize| (score - KNOTS[knot]).max(0.0).powi(3);
    let tamed = |knot: usize| (cube_past(knot) - cube_past(3)) / (KNOTS[3] - KNOTS[knot]);
    (tamed(knot) - tamed(2)) / (KNOTS[3] - KNOTS[0])
}

/// The values less their mean, and that mean.
pub(super) fn centred(mut values: Vec<f64>) -> (Vec<f64>, f64) {
    let mean = mean(&values);
    for value in &mut values {
        *value -= mean;
    }
    (values, mean)
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
