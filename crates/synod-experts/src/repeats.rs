//! How far experts agree with themselves, on the items that they rated more than once.

use crate::Ratings;

/// One expert's agreement on the items that they repeated, over all attributes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Consistency {
    /// The number of those items.
    pub items: usize,
    /// The pairs of the expert's own answers to one question.
    pub with_self: AnswerPairs,
    /// The pairs of one of those answers and another expert's.
    pub with_others: AnswerPairs,
}

/// A count of pairs of answers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AnswerPairs {
    /// How many were compared.
    pub compared: usize,
    equal: usize,
}

impl AnswerPairs {
    /// The share in which both answers are the same; `None` without a pair.
    pub fn agreement(self) -> Option<f64> {
        (self.compared > 0).then(|| self.equal as f64 / self.compared as f64)
    }

    fn add(&mut self, one: u8, other: u8) {
        self.compared += 1;
        self.equal += usize::from(one == other);
    }
}

/// The consistency of each expert. Missing values and "not applicable" are no answers.
pub fn consistencies(ratings: &Ratings) -> Vec<Consistency> {
    let mut by_expert = vec![Consistency::default(); ratings.experts().len()];
    for item in 0..ratings.items().len() {
        for own_rows in ratings.rows_by_expert_on(item).filter(|rows| rows.len() > 1) {
            let expert = ratings.expert_of(own_rows[0]);
            let mut other_rows = ratings.rows_on(item).to_vec();
            other_rows.retain(|&row| ratings.expert_of(row) != expert);
            by_expert[expert].add_item(ratings, own_rows, &other_rows);
        }
    }
    by_expert
}

impl Consistency {
    fn add_item(&mut self, ratings: &Ratings, own_rows: &[usize], other_rows: &[usize]) {
        self.items += 1;
        for variable in 0..ratings.table().columns().len() {
            let own = answers_in(ratings, variable, own_rows);
            if own.len() < 2 {
                continue;
            }
            let others = answers_in(ratings, variable, other_rows);
            for (position, &answer) in own.iter().enumerate() {
                for &earlier in &own[..position] {
                    self.with_self.add(answer, earlier);
                }
                for &other in &others {
                    self.with_others.add(answer, other);
                }
            }
        }
    }
}

fn answers_in(ratings: &Ratings, variable: usize, rows: &[usize]) -> Vec<u8> {
    let column = &ratings.table().columns()[variable];
    let (_, codes) = column.categories().expect("ratings are categorical");
    let states = rows.iter().map(|&row| codes[row]);
    states.filter(|&state| ratings.skip_logic().is_answer(variable, state)).collect()
}
