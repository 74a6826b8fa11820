//! How far experts agree on the items themselves.

use synod_data::XLnX;

use crate::{Ratings, School};

/// Agreement on one attribute beyond chance: 1 is perfect and 0 is chance. Both are `None` where no item
/// has two answers, or all answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// Fleiss' κ. Each item with at least two answers counts alike.
    pub kappa: Option<f64>,
    /// Krippendorff's α for nominal data.
    pub alpha: Option<f64>,
}

impl Agreement {
    /// From the count of each answer on each item.
    pub fn of<'a>(items: impl IntoIterator<Item = &'a [u32]>) -> Self {
        let (mut totals, mut compared, mut by_item, mut by_answer) = (Vec::new(), 0.0, 0.0, 0.0);
        for counts in items {
            let answers = f64::from(counts.iter().sum::<u32>());
            if answers >= 2.0 {
                let agreeing = counts
                    .iter()
                    .map(|&count| f64::from(count) * (f64::from(count) - 1.0))
                    .sum::<f64>()
                    / (answers - 1.0);
                (compared, by_item, by_answer) =
                    (compared + 1.0, by_item + agreeing / answers, by_answer + agreeing);
                totals.resize(counts.len(), 0.0);
                totals
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(total, &count)| *total += f64::from(count));
            }
        }
        let (answers, squares) = (totals.iter().sum::<f64>(), synod_data::dot(&totals, &totals));
        let differing = answers * answers - squares;
        let defined = |value: f64| (differing > 0.0).then_some(value);
        Self {
            kappa: defined(1.0 - (1.0 - by_item / compared) * answers * answers / differing),
            alpha: defined(1.0 - (answers - by_answer) * (answers - 1.0) / differing),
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
    /// Counts the answers to `variable`.
    pub fn new(ratings: &Ratings, schools: &[School], variable: usize) -> Self {
        let (own, codes) =
            ratings.table().columns()[variable].categories().expect("ratings are categorical");
        let (states, school_of) = (own.state_count(), school_of(schools));
        let mut counts = vec![vec![0; ratings.items().len() * states]; schools.len() + 1];
        for (item, rows) in ratings.by_item().iter().enumerate() {
            for &row in
                rows.iter().filter(|&&row| ratings.skip_logic().is_answer(variable, codes[row]))
            {
                [0, school_of[ratings.expert_of(row)] + 1]
                    .into_iter()
                    .for_each(|group| counts[group][item * states + usize::from(codes[row])] += 1);
            }
        }
        Self { states, counts, x_ln_x: XLnX::new(school_of.len()) }
    }

    /// The count of each state on `item`, in one school or in the whole panel.
    pub fn on(&self, item: usize, school: Option<usize>) -> &[u32] {
        &self.counts[school.map_or(0, |school| school + 1)][item * self.states..][..self.states]
    }

    /// The agreement in one school or in the whole panel.
    pub fn agreement(&self, school: Option<usize>) -> Agreement {
        Agreement::of(self.counts[school.map_or(0, |school| school + 1)].chunks_exact(self.states))
    }

    /// The information, in bits, that an answer on `item` gives about the school of its rater.
    pub fn split(&self, item: usize) -> f64 {
        let disorder = |counts: &[u32]| {
            self.x_ln_x.of(counts.iter().sum())
                - counts.iter().map(|&count| self.x_ln_x.of(count)).sum::<f64>()
        };
        let within: f64 =
            (0..self.counts.len() - 1).map(|school| disorder(self.on(item, Some(school)))).sum();
        ((disorder(self.on(item, None)) - within)
            / f64::from(self.on(item, None).iter().sum::<u32>().max(1))
            / std::f64::consts::LN_2)
            .max(0.0)
    }
}

fn school_of(schools: &[School]) -> Vec<usize> {
    let mut labels = vec![0; schools.iter().map(|school| school.members.len()).sum()];
    schools.iter().enumerate().for_each(|(label, school)| {
        school.members.iter().for_each(|&member| labels[member] = label)
    });
    labels
}

/// How many items two experts of different schools share, over how many two of the same school share.
/// Well below 1, the schools may only reflect who saw what.
pub fn overlap_between_schools(ratings: &Ratings, schools: &[School]) -> Option<f64> {
    let (school_of, mut sums) = (school_of(schools), [0.0; 2]);
    // Weighing each expert by one over their ratings keeps those with few from counting as a design.
    let weight = |expert: usize| 1.0 / ratings.rows_of(expert).len() as f64;
    let pairs = |experts: &mut dyn Iterator<Item = (usize, f64)>| {
        let (mut totals, mut squares) = (vec![0.0; schools.len()], 0.0);
        experts.for_each(|(expert, weight)| {
            totals[school_of[expert]] += weight;
            squares += weight * weight;
        });
        let within = synod_data::dot(&totals, &totals);
        [totals.iter().sum::<f64>().powi(2) - within, within - squares]
    };
    for rows in ratings.by_item() {
        let own = pairs(
            &mut rows
                .iter()
                .map(|&row| ratings.expert_of(row))
                .map(|expert| (expert, weight(expert))),
        );
        sums = [sums[0] + own[0], sums[1] + own[1]];
    }
    let [between, within] = pairs(&mut (0..school_of.len()).map(|expert| (expert, 1.0)));
    (between > 0.0 && sums[1] > 1e-12).then(|| (sums[0] / between) / (sums[1] / within))
}
