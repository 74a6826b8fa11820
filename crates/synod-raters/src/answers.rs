//! The answers to one attribute, indexed for the model.

use std::collections::BTreeMap;

use synod_data::GAP;
use synod_experts::{Ratings, Scale};

use crate::shares::Rows;

/// One answer. A state is a place among those that can be answered.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Answer {
    pub(crate) item: usize,
    pub(crate) rater: usize,
    pub(crate) state: usize,
    /// Less than 1 where a rater answered one item several times.
    pub(crate) weight: f64,
    /// The number of its item and school among the [`Answers::opinions`].
    pub(crate) opinion: usize,
}

/// All answers to one attribute, item by item.
#[derive(Clone, Debug)]
pub(crate) struct Answers {
    /// The code of each state other than "not applicable".
    pub(crate) codes: Vec<u8>,
    pub(crate) is_ordered: bool,
    pub(crate) all: Vec<Answer>,
    /// Each `(item, school)` with an answer.
    pub(crate) opinions: Vec<(usize, usize)>,
    /// The weight of the answers for each state, in each of those.
    pub(crate) by_opinion: Rows,
    pub(crate) items: usize,
    /// The school of each rater. The answers of one without any are left out.
    pub(crate) schools: Vec<Option<usize>>,
}

impl Answers {
    pub(crate) fn new(ratings: &Ratings, attribute: usize, schools: &[Option<usize>]) -> Self {
        let column = &ratings.table().columns()[attribute];
        let (variable, given) = column.categories().expect("ratings are categorical");
        let not_applicable = ratings.skip_logic().rule(attribute).map(|rule| rule.not_applicable);
        let codes: Vec<_> = (0..GAP)
            .take(variable.state_count())
            .filter(|&code| Some(code) != not_applicable)
            .collect();

        let (mut all, mut opinions) = (Vec::<Answer>::new(), Vec::new());
        for item in 0..ratings.items().len() {
            let first = all.len();
            let mut opinion_of = BTreeMap::new();
            for &row in ratings.rows_on(item) {
                let rater = ratings.expert_of(row);
                let (Some(school), Ok(state)) = (schools[rater], codes.binary_search(&given[row]))
                else {
                    continue;
                };
                let opinion = *opinion_of.entry(school).or_insert_with(|| {
                    opinions.push((item, school));
                    opinions.len() - 1
                });
                all.push(Answer { item, rater, state, weight: 1.0, opinion });
            }
            all[first..].sort_by_key(|answer| (answer.rater, answer.state));
            for repeats in all[first..].chunk_by_mut(|a, b| a.rater == b.rater) {
                let weight = 1.0 / repeats.len() as f64;
                for answer in repeats {
                    answer.weight = weight;
                }
            }
        }
        let mut answers = Self {
            is_ordered: has_order(ratings, attribute) && codes.len() > 2,
            codes,
            all,
            opinions,
            by_opinion: Rows::filled(0, 1, 0.0),
            items: ratings.items().len(),
            schools: schools.to_vec(),
        };
        answers.by_opinion = answers.votes(answers.opinions.len(), |answer| answer.opinion);
        answers
    }

    /// At least 1, so that an attribute without any answer still has rows of probabilities.
    pub(crate) fn states(&self) -> usize {
        self.codes.len().max(1)
    }

    pub(crate) fn on_item(&self, item: usize) -> &[Answer] {
        let from_item = &self.all[self.all.partition_point(|answer| answer.item < item)..];
        &from_item[..from_item.partition_point(|answer| answer.item == item)]
    }

    /// A rater without a say is expected to answer as the first school does.
    #[inline]
    pub(crate) fn school_of(&self, rater: usize) -> usize {
        self.schools[rater].unwrap_or(0)
    }

    pub(crate) fn school_count(&self) -> usize {
        self.schools.iter().flatten().max().map_or(1, |last| last + 1)
    }

    /// The weight of the answers for each state, in each of so many `rows`.
    pub(crate) fn votes(&self, rows: usize, row_of: impl Fn(&Answer) -> usize) -> Rows {
        let mut votes = Rows::filled(rows, self.states(), 0.0);
        for answer in &self.all {
            votes[row_of(answer)][answer.state] += answer.weight;
        }
        votes
    }
}

fn has_order(ratings: &Ratings, attribute: usize) -> bool {
    ratings.table().columns()[attribute].is_ordinal()
        || !matches!(ratings.scale(attribute), Scale::Nominal)
}
