//! How far experts agree on the items themselves.

use std::f64::consts::LN_2;

use synod_data::XLnX;

use crate::partition::{Labels, labels_of};
use crate::vectors::squared_norm;
use crate::{Ratings, School};

/// Agreement on one attribute beyond chance: 1 is perfect and 0 is chance. Both are `None` where no
/// item has two answers, or all answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// Fleiss' κ, as Gwet generalises it to unequal numbers of raters: each item counts alike.
    pub kappa: Option<f64>,
    /// Krippendorff's α for nominal data.
    pub alpha: Option<f64>,
}

impl Agreement {
    /// From the count of each answer on each item.
    pub fn of<'a>(items: impl IntoIterator<Item = &'a [u32]>) -> Self {
        let mut state_totals = Vec::new();
        let mut state_shares = Vec::new();
        let mut items_answered = 0.0;
        let mut items_compared = 0.0;
        // Fleiss sums each item's share of agreeing pairs, and Krippendorff the diagonal of the
        // coincidence matrix.
        let mut agreeing_shares = 0.0;
        let mut coincidences = 0.0;
        for counts in items {
            let answers = f64::from(counts.iter().sum::<u32>());
            if answers == 0.0 {
                continue;
            }
            // For κ, even a single answer tells how common its state is.
            items_answered += 1.0;
            state_shares.resize(counts.len(), 0.0);
            for (share, &count) in state_shares.iter_mut().zip(counts) {
                *share += f64::from(count) / answers;
            }
            if answers < 2.0 {
                continue;
            }
            let agreeing_pairs: f64 =
                counts.iter().map(|&count| f64::from(count) * (f64::from(count) - 1.0)).sum();
            let item_coincidences = agreeing_pairs / (answers - 1.0);
            items_compared += 1.0;
            agreeing_shares += item_coincidences / answers;
            coincidences += item_coincidences;
            state_totals.resize(counts.len(), 0.0);
            for (total, &count) in state_totals.iter_mut().zip(counts) {
                *total += f64::from(count);
            }
        }
        let answers: f64 = state_totals.iter().sum();
        let differing_pairs = answers * answers - squared_norm(&state_totals);
        if differing_pairs <= 0.0 {
            return Self::default();
        }
        let observed_disagreement = 1.0 - agreeing_shares / items_compared;
        let chance_agreement = squared_norm(&state_shares) / (items_answered * items_answered);
        Self {
            kappa: Some(1.0 - observed_disagreement / (1.0 - chance_agreement)),
            alpha: Some(1.0 - (answers - coincidences) * (answers - 1.0) / differing_pairs),
        }
    }
}

/// The answers to one attribute on every item. "Not applicable" is no answer.
#[derive(Clone, Debug)]
pub struct ItemAnswers {
    states: usize,
    /// For the whole panel and then for each school, the count of each state on each item.
    counts: Vec<Vec<u32>>,
    x_ln_x: XLnX,
}

impl ItemAnswers {
    /// Counts the answers to `variable`. An expert in none of the `schools` counts only in the panel.
    pub fn new(ratings: &Ratings, schools: &[School], variable: usize) -> Self {
        let (attribute, codes) =
            ratings.table().columns()[variable].categories().expect("ratings are categorical");
        let states = attribute.state_count();
        let mut school_of = vec![None; ratings.experts().len()];
        for (number, school) in schools.iter().enumerate() {
            for &member in &school.members {
                school_of[member] = Some(number);
            }
        }
        let mut counts = vec![vec![0; ratings.items().len() * states]; schools.len() + 1];
        for (item, rows) in ratings.by_item().iter().enumerate() {
            for &row in rows {
                if ratings.skip_logic().is_answer(variable, codes[row]) {
                    let cell = item * states + usize::from(codes[row]);
                    counts[0][cell] += 1;
                    if let Some(school) = school_of[ratings.expert_of(row)] {
                        counts[school + 1][cell] += 1;
                    }
                }
            }
        }
        Self { states, counts, x_ln_x: XLnX::new(school_of.len()) }
    }

    /// The count of each state on `item`, in one school or in the whole panel.
    pub fn on(&self, item: usize, school: Option<usize>) -> &[u32] {
        &self.counts_in(school)[item * self.states..][..self.states]
    }

    /// The agreement in one school or in the whole panel.
    pub fn agreement(&self, school: Option<usize>) -> Agreement {
        Agreement::of(self.counts_in(school).chunks_exact(self.states))
    }

    /// The mutual information, in bits, of an answer on `item` and the school of its rater.
    pub fn split(&self, item: usize) -> f64 {
        let schools = 0..self.counts.len() - 1;
        let within_schools: f64 =
            schools.clone().map(|school| self.total_entropy(self.on(item, Some(school)))).sum();
        let in_schools = |state: usize| -> u32 {
            schools.clone().map(|school| self.on(item, Some(school))[state]).sum()
        };
        let panel: Vec<_> = (0..self.states).map(in_schools).collect();
        let answers = f64::from(panel.iter().sum::<u32>().max(1));
        ((self.total_entropy(&panel) - within_schools) / answers / LN_2).max(0.0)
    }

    fn counts_in(&self, school: Option<usize>) -> &[u32] {
        &self.counts[school.map_or(0, |school| school + 1)]
    }

    /// The entropy of the answers in nats, times their number.
    fn total_entropy(&self, counts: &[u32]) -> f64 {
        let of_states: f64 = counts.iter().map(|&count| self.x_ln_x.of(count)).sum();
        self.x_ln_x.of(counts.iter().sum()) - of_states
    }
}

fn school_labels(schools: &[School]) -> Labels {
    let members: Vec<_> = schools.iter().map(|school| &school.members).collect();
    labels_of(&members)
}

/// How many items two experts of different schools share, over how many two of the same school
/// share. Well below 1, the schools may only reflect who saw what.
pub fn overlap_between_schools(ratings: &Ratings, schools: &[School]) -> Option<f64> {
    let school_of = school_labels(schools);
    let mut sharing = PairWeights { between: 0.0, within: 0.0 };
    for rows in ratings.by_item() {
        // Each expert weighs one over their number of ratings. Otherwise a school whose members
        // rated little would seem to have been shown other items.
        let raters = rows.iter().map(|&row| {
            let expert = ratings.expert_of(row);
            (school_of[expert], 1.0 / ratings.rows_of(expert).len() as f64)
        });
        let on_item = PairWeights::of(raters, schools.len());
        sharing.between += on_item.between;
        sharing.within += on_item.within;
    }
    let all = PairWeights::of(school_of.iter().map(|&school| (school, 1.0)), schools.len());
    let is_defined = all.between > 0.0 && sharing.within > 1e-12;
    is_defined.then(|| (sharing.between / all.between) / (sharing.within / all.within))
}

/// The products of the weights of two experts, summed over ordered pairs.
struct PairWeights {
    /// For experts of different schools.
    between: f64,
    /// For different experts of the same school.
    within: f64,
}

impl PairWeights {
    /// From the school and the weight of each expert.
    fn of(experts: impl Iterator<Item = (usize, f64)>, school_count: usize) -> Self {
        let mut school_weights = vec![0.0; school_count];
        let mut with_self = 0.0;
        for (school, weight) in experts {
            school_weights[school] += weight;
            with_self += weight * weight;
        }
        let all = school_weights.iter().sum::<f64>().powi(2);
        let same_school = squared_norm(&school_weights);
        Self { between: all - same_school, within: same_school - with_self }
    }
}
