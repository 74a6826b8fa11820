//! Exact answers, where the hidden variables that matter are a few categories and at most one number.

use super::local::Local;
use super::posterior::Points;

/// The integral over a number has so many cells, besides those that the cuts between its bins add.
const CELLS: usize = 300;
/// The search for where a density lies looks at so many points in each round, and starts this wide.
const SEARCH_POINTS: usize = 40;
const WIDEST_SCORE: f64 = 40.0;
const MOST_ROUNDS: usize = 8;
/// Where the log density is this far below its peak, nothing is left of it.
const NEGLIGIBLE: f64 = 20.0;

impl Local<'_> {
    /// How often a sum would evaluate the factors. `None` with more than one hidden number.
    pub(super) fn enumeration_cost(&self) -> Option<f64> {
        let (numbers, categories) = self.hidden_by_kind();
        let state_count = |&node: &usize| self.network.variables()[node].state_count() as f64;
        let combinations: f64 = categories.iter().map(state_count).product();
        match numbers.len() {
            0 => Some(combinations),
            1 => Some(combinations * (CELLS + 3 * SEARCH_POINTS) as f64),
            _ => None,
        }
    }

    /// A point for each combination of the hidden categories and each cell of the hidden number.
    pub(super) fn enumerate(&mut self, asked: &[usize]) -> Points {
        let (numbers, categories) = self.hidden_by_kind();
        let mut points = Points::new(asked);
        let mut scratch = Vec::new();
        for &node in &categories {
            self.values[node] = 0.0;
        }
        loop {
            if let Some(&number) = numbers.first() {
                self.integrate(number, &mut points, &mut scratch);
            } else {
                points.add(&self.values, self.ln_joint(&mut scratch));
            }
            if !self.next_combination(&categories) {
                return points;
            }
        }
    }

    /// The hidden numbers, and the hidden categories.
    fn hidden_by_kind(&self) -> (Vec<usize>, Vec<usize>) {
        let nodes = self.hidden.iter().map(|factor| factor.node);
        nodes.partition(|&node| self.network.scale(node).is_some())
    }

    /// Counts on like an odometer. False after the last combination.
    fn next_combination(&mut self, categories: &[usize]) -> bool {
        for &node in categories {
            self.values[node] += 1.0;
            if (self.values[node] as usize) < self.network.variables()[node].state_count() {
                return true;
            }
            self.values[node] = 0.0;
        }
        false
    }

    pub(super) fn ln_joint(&self, scratch: &mut Vec<f64>) -> f64 {
        self.ln_product(&self.hidden, scratch) + self.ln_likelihood(scratch)
    }

    fn ln_joint_at(&mut self, number: usize, score: f64, scratch: &mut Vec<f64>) -> f64 {
        self.values[number] = score;
        self.ln_joint(scratch)
    }

    /// The midpoint rule, bin by bin, as evidence and tables can make the density jump at a cut.
    fn integrate(&mut self, number: usize, points: &mut Points, scratch: &mut Vec<f64>) {
        let cuts = self.network.cut_scores(number).iter();
        let mut ends = vec![-WIDEST_SCORE];
        ends.extend(cuts.map(|cut| cut.clamp(-WIDEST_SCORE, WIDEST_SCORE)));
        ends.push(WIDEST_SCORE);

        let cells = (CELLS / (ends.len() - 1)).max(SEARCH_POINTS);
        for &[start, end] in ends.array_windows() {
            let Some([start, end]) = self.support(number, [start, end], scratch) else { continue };
            let width = (end - start) / cells as f64;
            for cell in 0..cells {
                let middle = start + width * (cell as f64 + 0.5);
                let ln_mass = self.ln_joint_at(number, middle, scratch) + libm::log(width);
                points.add(&self.values, ln_mass);
                points.widths.push(width);
            }
        }
    }

    /// The part of `range` that holds its mass, found by zooming in. `None` if it has no mass.
    fn support(
        &mut self,
        number: usize,
        mut range: [f64; 2],
        scratch: &mut Vec<f64>,
    ) -> Option<[f64; 2]> {
        for _ in 0..MOST_ROUNDS {
            let [start, end] = range;
            let width = Some((end - start) / SEARCH_POINTS as f64).filter(|&width| width > 0.0)?;
            let middle = |point: usize| start + width * (point as f64 + 0.5);
            let heights: [f64; SEARCH_POINTS] =
                std::array::from_fn(|point| self.ln_joint_at(number, middle(point), scratch));
            let peak = heights.into_iter().fold(f64::NEG_INFINITY, f64::max);
            let counts = |&height: &f64| height.is_finite() && height >= peak - NEGLIGIBLE;
            let first = heights.iter().position(counts)?;
            let last = heights.iter().rposition(counts)?;
            range = [(middle(first) - width).max(start), (middle(last) + width).min(end)];
            if 4 * (last - first) >= SEARCH_POINTS {
                break;
            }
        }
        Some(range)
    }
}
