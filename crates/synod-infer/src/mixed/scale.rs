//! A monotone map between a numeric variable and its normal scores.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::iter::repeat_n;

use synod_data::{normal_quantile, sum_of};

/// The map ends at this score, or a little past the data if they go further.
const LAST_SCORE: f64 = 8.0;
/// A value with this share of the rows is a heap. It gets a range of scores, so that draws can equal it.
const HEAP: f64 = 0.05;
/// A number is far outside the data if it is past their end by this share of their range.
const FAR: f64 = 0.25;

/// A piecewise linear map from a variable's numbers to normal scores, and back.
#[derive(Clone, Debug, PartialEq)]
pub struct NormalScale {
    /// Ascending in both. The second and the last but one are the ends of the data; the outer two are tails.
    knots: Vec<Knot>,
    /// The mean and the standard deviation of the numbers.
    mean: f64,
    deviation: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Knot {
    number: f64,
    score: f64,
}

impl NormalScale {
    /// From the `[number, score]` of each knot, and the numbers' mean and standard deviation. `None` unless
    /// there are at least four knots, all is finite, and both numbers and scores ascend.
    pub fn new(knots: &[[f64; 2]], mean: f64, deviation: f64) -> Option<Self> {
        let is_finite = knots.iter().flatten().chain([&mean, &deviation]).all(|x| x.is_finite());
        let ascends = knots.is_sorted_by(|a, b| a[0] <= b[0] && a[1] <= b[1]);
        let knots: Vec<_> = knots.iter().map(|&[number, score]| Knot { number, score }).collect();
        (knots.len() >= 4 && is_finite && ascends && deviation >= 0.0).then_some(Self {
            knots,
            mean,
            deviation,
        })
    }

    /// The map that only standardises the `sorted` numbers, of which there must be one.
    pub fn linear(sorted: &[f64]) -> Self {
        let (mean, deviation) = mean_and_deviation(sorted);
        if deviation == 0.0 {
            let knots =
                [-LAST_SCORE, -1.0, 1.0, LAST_SCORE].map(|score| Knot { number: mean, score });
            return Self { knots: knots.into(), mean, deviation };
        }
        let [low, high] = [sorted[0], sorted[sorted.len() - 1]]
            .map(|number| Knot { number, score: (number - mean) / deviation });
        let at = |score: f64| Knot { number: finite(mean + score * deviation), score };
        let tails = [(-LAST_SCORE).min(low.score - 1.0), LAST_SCORE.max(high.score + 1.0)].map(at);
        Self { knots: vec![tails[0], low, high, tails[1]], mean, deviation }
    }

    /// The map that makes the `sorted` numbers normal, through some of their quantiles.
    pub fn by_ranks(sorted: &[f64]) -> Self {
        let (mean, deviation) = mean_and_deviation(sorted);
        if deviation == 0.0 {
            return Self::linear(sorted);
        }
        let mut knots = quantile_knots(sorted);
        let last = knots.len() - 1;
        let before_last = last.saturating_sub(2);
        let mut low = tail([knots[0], knots[1], knots[last.min(2)]], -LAST_SCORE, deviation);
        let high = tail([knots[last], knots[last - 1], knots[before_last]], LAST_SCORE, deviation);
        // A quantity that was never negative stays so.
        if sorted[0] >= 0.0 {
            low.number = low.number.max(0.0);
        }
        knots.insert(0, low);
        knots.push(high);
        Self { knots, mean, deviation }
    }

    /// The `[number, score]` of each knot.
    pub fn knots(&self) -> Vec<[f64; 2]> {
        self.knots.iter().map(|knot| [knot.number, knot.score]).collect()
    }

    /// The mean of the numbers that it was made from.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Their standard deviation.
    pub fn deviation(&self) -> f64 {
        self.deviation
    }

    /// The smallest and the largest of them.
    pub fn range(&self) -> [f64; 2] {
        [self.knots[1].number, self.knots[self.knots.len() - 2].number]
    }

    /// Whether `number` lies so far past those that the model can only guess at it.
    pub fn is_far_outside(&self, number: f64) -> bool {
        let [low, high] = self.range();
        let margin = FAR * high - FAR * low;
        number < low - margin || number > high + margin
    }

    /// The normal score of `number`. Past the tails it stays at their end.
    pub fn score(&self, number: f64) -> f64 {
        let number = number.clamp(self.knots[0].number, self.knots[self.knots.len() - 1].number);
        let first = self.knots.partition_point(|knot| knot.number < number);
        let past =
            first + self.knots[first..].iter().take_while(|knot| knot.number <= number).count();
        if first < past {
            return mean_between(self.knots[first].score, self.knots[past - 1].score);
        }
        let (a, b) = (self.knots[first - 1], self.knots[first]);
        interpolate(number, [a.number, b.number], [a.score, b.score])
    }

    /// The [score](Self::score) of each of the `sorted` numbers, without a search for each.
    #[doc(hidden)]
    pub fn scores(&self, sorted: &[f64]) -> Vec<f64> {
        let mut scores = Vec::with_capacity(sorted.len());
        for &[a, b] in self.knots.array_windows() {
            let rest = &sorted[scores.len()..];
            let (at_knot, later) =
                rest.split_at(rest.partition_point(|&number| number <= a.number));
            scores.extend(repeat_n(self.score(a.number), at_knot.len()));
            let between = &later[..later.partition_point(|&number| number < b.number)];
            let score =
                |&number: &f64| interpolate(number, [a.number, b.number], [a.score, b.score]);
            scores.extend(between.iter().map(score));
        }
        scores.resize(sorted.len(), self.score(f64::MAX));
        scores
    }

    /// The number with this normal `score`.
    pub fn number(&self, score: f64) -> f64 {
        let above = self.knots.partition_point(|knot| knot.score <= score);
        match (above.checked_sub(1).map(|below| self.knots[below]), self.knots.get(above)) {
            (Some(a), Some(b)) => interpolate(score, [a.score, b.score], [a.number, b.number]),
            (Some(last), None) => last.number,
            (None, _) => self.knots[0].number,
        }
    }

    /// The number with this `score`, standardised. Outliers and tails are cut off at a few deviations.
    pub(crate) fn standardised(&self, score: f64) -> f64 {
        if self.deviation == 0.0 {
            return 0.0;
        }
        ((self.number(score) - self.mean) / self.deviation).clamp(-LAST_SCORE, LAST_SCORE)
    }

    /// The lowest score whose number is at least `cut`.
    pub(crate) fn score_of_cut(&self, cut: f64) -> f64 {
        match self.knots.partition_point(|knot| knot.number < cut) {
            0 => f64::NEG_INFINITY,
            past if past == self.knots.len() => f64::INFINITY,
            first => {
                let (a, b) = (self.knots[first - 1], self.knots[first]);
                interpolate(cut, [a.number, b.number], [a.score, b.score])
            }
        }
    }
}

/// Knots at the ends of the data, at both ends of each heap, and between them at even steps of the score.
fn quantile_knots(sorted: &[f64]) -> Vec<Knot> {
    let count = sorted.len() as f64;
    let score_at = |rank: f64| normal_quantile(rank.clamp(0.5, count - 0.5) / count);
    // A small sample's quantiles are ragged, so it gets few knots.
    let step = -2.0 * score_at(0.0) / (0.5 * count.sqrt()).clamp(3.0, 32.0);
    let mut knots = Vec::<Knot>::new();
    let mut below = 0.0;
    // No rank below this reaches the score of the next knot, which spares working out most scores.
    let mut least_rank = 0.0;
    for ties in sorted.chunk_by(|a, b| a == b) {
        let number = ties[0];
        let up_to = below + ties.len() as f64;
        if ties.len() >= 5 && ties.len() as f64 >= HEAP * count {
            knots.extend([below, up_to].map(|rank| Knot { number, score: score_at(rank) }));
        } else if up_to >= least_rank {
            let score = score_at(0.5 * (below + up_to));
            if up_to == count || knots.last().is_none_or(|last| score >= last.score + step) {
                knots.push(Knot { number, score });
            }
            let next_score = knots[knots.len() - 1].score + step;
            least_rank = 0.5 * count * libm::erfc(-next_score * FRAC_1_SQRT_2) - 1.0;
        }
        below = up_to;
    }
    knots
}

/// The knot at `score` past the outermost three. It continues the last segment, but an outlier at the very
/// end does not make it steeper than the segment before, or than a normal variable's.
fn tail([end, next, third]: [Knot; 3], score: f64, deviation: f64) -> Knot {
    let slope = |a: Knot, b: Knot| match b.score - a.score {
        0.0 => 0.0,
        run => (b.number - a.number) / run,
    };
    let slope = slope(end, next).min(slope(next, third).max(deviation));
    Knot { number: finite(end.number + slope * (score - end.score)), score }
}

fn interpolate(x: f64, [x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> f64 {
    // Halves keep the differences of the largest numbers finite.
    let share = (0.5 * x - 0.5 * x0) / (0.5 * x1 - 0.5 * x0);
    ((1.0 - share) * y0 + share * y1).clamp(y0, y1)
}

/// The mean of a standard normal variable between two scores.
fn mean_between(low: f64, high: f64) -> f64 {
    let density = |z: f64| libm::exp(-0.5 * z * z) / TAU.sqrt();
    let mass = 0.5 * (libm::erfc(low * FRAC_1_SQRT_2) - libm::erfc(high * FRAC_1_SQRT_2));
    if mass > 1e-9 { (density(low) - density(high)) / mass } else { 0.5 * (low + high) }
}

fn mean_and_deviation(sorted: &[f64]) -> (f64, f64) {
    if sorted.first() == sorted.last() {
        return (sorted[0], 0.0);
    }
    let count = sorted.len() as f64;
    let mean = sum_of(sorted, |number| number / count);
    // In this unit no square overflows.
    let unit = sorted[0].abs().max(sorted[sorted.len() - 1].abs());
    let squares = sum_of(sorted, |number| (number / unit - mean / unit).powi(2));
    (mean, finite(unit * (squares / count).sqrt()))
}

fn finite(number: f64) -> f64 {
    number.clamp(f64::MIN, f64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quantiles(count: usize, of_score: impl Fn(f64) -> f64) -> Vec<f64> {
        (0..count)
            .map(|rank| of_score(normal_quantile((rank as f64 + 0.5) / count as f64)))
            .collect()
    }

    #[test]
    fn a_lognormal_gets_its_logarithm_and_stays_positive() {
        let scale = NormalScale::by_ranks(&quantiles(2000, libm::exp));
        for score in [-2.5, -1.0, 0.0, 0.3, 2.0] {
            assert!((scale.score(libm::exp(score)) - score).abs() < 0.02, "{score}");
            assert!((scale.score(scale.number(score)) - score).abs() < 1e-12);
        }
        assert!(scale.number(-100.0) >= 0.0 && scale.score(1e300) == LAST_SCORE);
        assert!(scale.is_far_outside(100.0) && !scale.is_far_outside(30.0));
    }

    #[test]
    fn a_heap_keeps_its_share_and_gets_its_mean_score() {
        let scale = NormalScale::by_ranks(&quantiles(1000, |score| score.max(0.0)));
        assert_eq!([-9.0, -0.01].map(|score| scale.number(score)), [0.0; 2]);
        assert!(scale.number(0.01) > 0.0);
        assert!((scale.score(0.0) + (2.0 / std::f64::consts::PI).sqrt()).abs() < 1e-6);
    }

    #[test]
    fn sorted_numbers_get_the_scores_that_they_get_one_by_one() {
        let heaped = quantiles(700, |score| (4.0 * score.max(-0.5)).round());
        for sorted in [quantiles(500, libm::exp), heaped, vec![3.0, 3.0], vec![1.0, 2.0]] {
            let scale = NormalScale::by_ranks(&sorted);
            let numbers = [&[-1e9], &sorted[..], &[1e9]].concat();
            let expected = Vec::from_iter(numbers.iter().map(|&number| scale.score(number)));
            assert_eq!(scale.scores(&numbers), expected);
        }
    }

    #[test]
    fn constants_and_huge_numbers_give_valid_maps() {
        for sorted in [&[3.0][..], &[3.0, 3.0], &[1.0, 2.0], &[-1e308, 0.0, 1e308], &[0.0, 5e-324]]
        {
            for scale in [NormalScale::linear(sorted), NormalScale::by_ranks(sorted)] {
                let stored = NormalScale::new(&scale.knots(), scale.mean(), scale.deviation());
                assert_eq!(stored.as_ref(), Some(&scale), "{sorted:?}");
                assert!(scale.number(0.4).is_finite() && scale.score(1.5).is_finite());
            }
        }
    }
}
