//! The answers on each item, counted by the points of their scale.

use crate::{Ratings, Scale};

/// The answers to one attribute, each as a point of its scale: a state, or a distinct number.
pub(super) struct ScaledAnswers {
    /// The position of each point, rising from 0 to 1.
    points: Vec<f64>,
    /// The answers on each item, by rising point.
    by_item: Vec<Vec<Answer>>,
}

struct Answer {
    expert: usize,
    point: usize,
}

impl ScaledAnswers {
    pub(super) fn new(ratings: &Ratings, variable: usize) -> Self {
        let skip_logic = ratings.skip_logic();
        let (_, codes) =
            ratings.table().columns()[variable].categories().expect("ratings are categorical");
        let has_answer = |row: &usize| skip_logic.is_answer(variable, codes[*row]);
        let value_in = |row: usize| match ratings.scale(variable) {
            Scale::Interval(numbers) => numbers[row],
            Scale::Nominal | Scale::Ordinal => f64::from(codes[row]),
        };
        let mut values: Vec<_> = match ratings.scale(variable) {
            Scale::Interval(_) => (0..codes.len()).filter(has_answer).map(value_in).collect(),
            Scale::Nominal | Scale::Ordinal => {
                skip_logic.answers(variable).map(f64::from).collect()
            }
        };
        values.sort_by(f64::total_cmp);
        values.dedup();

        let mut by_item = Vec::new();
        for rows in ratings.by_item() {
            let mut answers = Vec::new();
            for row in rows.iter().copied().filter(has_answer) {
                let point = values.partition_point(|&value| value < value_in(row));
                answers.push(Answer { expert: ratings.expert_of(row), point });
            }
            // An expert who repeats a rating is no second rater. Their rows are adjacent.
            answers.dedup_by_key(|answer| answer.expert);
            answers.sort_by_key(|answer| answer.point);
            by_item.push(answers);
        }
        Self { points: from_zero_to_one(&values), by_item }
    }

    /// The position of each point, rising from 0 to 1.
    pub(super) fn points(&self) -> &[f64] {
        &self.points
    }

    /// Whether the lowest and the highest point were each chosen more than once.
    pub(super) fn repeats_both_ends(&self) -> bool {
        let is_repeated = |point| {
            let answers = self.by_item.iter().flatten();
            answers.filter(|answer| answer.point == point).count() > 1
        };
        is_repeated(0) && is_repeated(self.points.len() - 1)
    }

    /// The answers of the experts for whom `is_counted` holds.
    pub(super) fn tallies(&self, is_counted: impl Fn(usize) -> bool) -> Tallies {
        let mut items = Vec::new();
        for answers in &self.by_item {
            let mut item = Tally::default();
            for answer in answers.iter().filter(|answer| is_counted(answer.expert)) {
                item.add(answer.point);
            }
            if item.answers > 0.0 {
                items.push(item);
            }
        }
        Tallies { point_count: self.points.len(), items }
    }
}

/// No coefficient depends on the unit or the origin, and squares of these cannot overflow.
fn from_zero_to_one(rising: &[f64]) -> Vec<f64> {
    let [lowest, .., highest] = rising else { return vec![0.0; rising.len()] };
    rising.iter().map(|value| (value - lowest) / (highest - lowest)).collect()
}

/// The answers on one item.
#[derive(Default)]
pub(super) struct Tally {
    /// Each point that was chosen, with its count. Numbers have too many points to list them all.
    pub(super) counts: Vec<(usize, f64)>,
    /// The sum of the counts.
    pub(super) answers: f64,
}

impl Tally {
    /// The points must come in order.
    fn add(&mut self, point: usize) {
        self.answers += 1.0;
        match self.counts.last_mut() {
            Some((last, count)) if *last == point => *count += 1.0,
            _ => self.counts.push((point, 1.0)),
        }
    }

    /// Whether there are two answers to compare.
    pub(super) fn is_paired(&self) -> bool {
        self.answers > 1.0
    }

    /// The mean over the answers of a value that each point has.
    pub(super) fn mean(&self, of_point: &[f64]) -> f64 {
        let total: f64 = self.counts.iter().map(|&(point, count)| count * of_point[point]).sum();
        total / self.answers
    }

    /// The summed squares of the answers' `positions` about their mean.
    pub(super) fn squares(&self, positions: &[f64]) -> f64 {
        let mean = self.mean(positions);
        self.counts.iter().map(|&(point, count)| count * (positions[point] - mean).powi(2)).sum()
    }
}

/// Every item that has an answer.
pub(super) struct Tallies {
    pub(super) point_count: usize,
    pub(super) items: Vec<Tally>,
}

impl Tallies {
    /// The items that have two answers or more.
    pub(super) fn paired(&self) -> impl Iterator<Item = &Tally> {
        self.items.iter().filter(|item| item.is_paired())
    }

    /// How often each point was chosen on those items.
    pub(super) fn paired_totals(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.point_count];
        for &(point, count) in self.paired().flat_map(|item| &item.counts) {
            totals[point] += count;
        }
        totals
    }

    /// How many of those items have an answer other than the commonest of all.
    pub(super) fn varied_items(&self) -> usize {
        let totals = self.paired_totals();
        let commonest = (0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b]));
        let varies = |item: &&Tally| item.counts.iter().any(|&(point, _)| Some(point) != commonest);
        self.paired().filter(varies).count()
    }

    /// The share of each point, when every item counts alike.
    pub(super) fn mean_shares(&self) -> Vec<f64> {
        let mut shares = vec![0.0; self.point_count];
        for item in &self.items {
            for &(point, count) in &item.counts {
                shares[point] += count / item.answers / self.items.len() as f64;
            }
        }
        shares
    }
}
