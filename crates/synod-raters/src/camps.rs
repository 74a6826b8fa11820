//! Finding camps within a school: raters who read the items alike, though all give each answer about as often.
//!
//! If raters err independently, two of them agree beyond chance by the product of their skills. The agreement across
//! two sets of raters is then the geometric mean of that within them. Between camps it is clearly less.

use rayon::prelude::*;
use synod_data::dot;
use synod_experts::Ratings;

use crate::agreement::Agreement;
use crate::answers::Answers;
use crate::shares::add;

/// The agreement across two camps is less than this share of that within them, by so many standard errors.
const MOST_SHARED: f64 = 0.85;
const CLEAR: f64 = 3.0;
/// Camps are sought among at most so many raters, who saw at least this share of the items on average.
const MOST_RATERS: usize = 200;
const LEAST_SEEN: f64 = 0.5;
const POWER_ITERATIONS: usize = 200;

/// The camps among the `members` of one school, which are all in one if they show no division.
pub(crate) fn camps_among(ratings: &Ratings, members: Vec<usize>) -> Vec<Vec<usize>> {
    let seen = ratings.rows_of_all(&members).len() as f64;
    let is_dense = seen >= LEAST_SEEN * (members.len() * ratings.items().len()) as f64;
    if !(4..=MOST_RATERS).contains(&members.len()) || !is_dense {
        return vec![members];
    }
    let Some(is_first) = Readings::new(ratings, &members).division() else { return vec![members] };
    let camp = |side: bool| {
        let on_side = members.iter().zip(&is_first).filter(|&(_, &first)| first == side);
        camps_among(ratings, on_side.map(|(&rater, _)| rater).collect())
    };
    [camp(true), camp(false)].concat()
}

/// What some raters answered to each attribute.
struct Readings {
    attributes: Vec<Agreement>,
    members: Vec<usize>,
    items: usize,
}

impl Readings {
    fn new(ratings: &Ratings, members: &[usize]) -> Self {
        let mut schools = vec![None; ratings.experts().len()];
        members.iter().for_each(|&member| schools[member] = Some(0));
        let of_attribute = |attribute| Agreement::new(Answers::new(ratings, attribute, &schools));
        let attributes =
            (0..ratings.table().columns().len()).into_par_iter().map(of_attribute).collect();
        Self { attributes, members: members.to_vec(), items: ratings.items().len() }
    }

    /// Whether each rater is in the first of two camps. Each half of the items tests the camps that the other
    /// half suggests, as the best of all divisions would look real by chance.
    fn division(&self) -> Option<Vec<bool>> {
        let halves = [0, 1].map(|first| Vec::from_iter((first..self.items).step_by(2)));
        let agreements: [_; 2] =
            rayon::join(|| self.agreement(&halves[0]), || self.agreement(&halves[1])).into();
        let mut tests = Vec::new();
        for (agreement, other_items) in agreements.iter().zip(halves.iter().rev()) {
            tests.push(self.contrast(&leading_division(agreement), other_items)?);
        }
        let [first, second] = [tests[0], tests[1]];
        // The two tests go together under chance, hence the mean and not the sum of their scores.
        let is_clear = (first.score + second.score) / 2.0 > CLEAR
            && (first.shared + second.shared) / 2.0 < MOST_SHARED;
        let [mut both, other] = agreements;
        both.iter_mut().zip(&other).for_each(|(row, more)| add(row, 1.0, more));
        is_clear.then(|| leading_division(&both))
    }

    /// Calls `visit` with the places of each pair of members on `item`, and how far they agree beyond chance.
    fn for_each_pair(&self, item: usize, mut visit: impl FnMut(usize, usize, f64)) {
        let place = |rater: usize| self.members.partition_point(|&member| member < rater);
        for attribute in &self.attributes {
            attribute.for_each_pair(item, |a, b, agreement| visit(place(a), place(b), agreement));
        }
    }

    fn agreement(&self, items: &[usize]) -> Vec<Vec<f64>> {
        let mut sums = vec![vec![0.0; self.members.len()]; self.members.len()];
        for &item in items {
            self.for_each_pair(item, |a, b, agreement| {
                sums[a][b] += agreement;
                sums[b][a] += agreement;
            });
        }
        sums
    }

    /// `None` unless the members of each camp agree among themselves.
    fn contrast(&self, is_first: &[bool], items: &[usize]) -> Option<Contrast> {
        let tally = |&item: &usize| {
            let mut tallies = [[0.0; 2]; 3];
            self.for_each_pair(item, |a, b, agreement| {
                let tally = &mut tallies[usize::from(is_first[a]) + usize::from(is_first[b])];
                add(tally, 1.0, &[agreement, 1.0]);
            });
            tallies
        };
        // The agreement and the pairs within the second camp, across, and within the first.
        let by_item: Vec<_> = items.par_iter().map(tally).collect();
        let total = |kind: usize, part: usize| by_item.iter().map(|on| on[kind][part]).sum::<f64>();
        let pairs = [0, 1, 2].map(|kind| total(kind, 1));
        let means = [0, 1, 2].map(|kind| total(kind, 0) / pairs[kind]);
        let [second, across, first] = means;
        if !(first > 0.0 && second > 0.0 && across.is_finite()) {
            return None;
        }
        let within = (first * second).sqrt();
        let slopes = [0.5 * within / second, -1.0, 0.5 * within / first];
        let influence = |on: &[[f64; 2]; 3]| -> f64 {
            let of_kind = |kind: usize| (on[kind][0] - means[kind] * on[kind][1]) / pairs[kind];
            (0..3).map(|kind| slopes[kind] * of_kind(kind)).sum()
        };
        let variance: f64 = by_item.iter().map(|on| influence(on).powi(2)).sum();
        Some(Contrast {
            shared: across / within,
            score: (within - across) / (variance + 1e-12).sqrt(),
        })
    }
}

/// The agreement across two camps as a share of that within them, and the standard errors between the two.
#[derive(Clone, Copy)]
struct Contrast {
    shared: f64,
    score: f64,
}

/// The signs of the leading eigenvector of what skills leave unexplained in `agreement` (after Newman 2006).
fn leading_division(agreement: &[Vec<f64>]) -> Vec<bool> {
    let raters = agreement.len();
    // A rater's agreement with themselves is taken to be that with their nearest fellow.
    let mut residuals = agreement.to_vec();
    for (rater, row) in residuals.iter_mut().enumerate() {
        row[rater] = row.iter().copied().fold(0.0, f64::max);
    }
    let sums: Vec<f64> = residuals.iter().map(|row| row.iter().sum()).collect();
    let total = sums.iter().sum::<f64>().max(1e-9);
    for (row, sum) in residuals.iter_mut().zip(&sums) {
        add(row, -sum / total, &sums);
    }
    // The shift makes the largest eigenvalue lead, and not the most negative.
    let shift = residuals.iter().map(|row| dot(row, row)).sum::<f64>().sqrt() / 2.0;
    let start = (0..raters).max_by(|&a, &b| residuals[a][a].total_cmp(&residuals[b][b]));
    let mut vector = residuals[start.unwrap_or(0)].clone();
    for _ in 0..POWER_ITERATIONS {
        let mut next: Vec<_> = residuals.iter().map(|row| dot(row, &vector)).collect();
        add(&mut next, shift, &vector);
        let length = dot(&next, &next).sqrt().max(1e-300);
        vector = next.iter().map(|value| value / length).collect();
    }
    vector.iter().map(|&value| value > 0.0).collect()
}
