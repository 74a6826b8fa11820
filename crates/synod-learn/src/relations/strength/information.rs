//! Strength as the conditional mutual information of two categories, which sees any interaction.

use super::MOST_CONTRARY;
use super::cases::{Cases, Kind};
use crate::relations::is_clear;

/// From this expected count on, a cell adds to G what the χ² approximation says.
const LARGE_COUNT: f64 = 10.0;
/// A cell that expects less than that all but never holds more than this.
const MOST_BY_CHANCE: f64 = 50.0;
/// A stratum has a trend if rows × r² is past this. It is high because there may be many strata.
const TREND_STATISTIC: f64 = 9.0;

/// The dependence of two members of a family, summed over the strata of the others.
#[derive(Default)]
pub(super) struct Information {
    rows: f64,
    /// The G statistic: twice the rows times the information.
    statistic: f64,
    /// Its mean if the two were independent within each stratum.
    by_chance: f64,
    /// The sums of rows × r² over the strata with a rising trend, and with a falling one.
    rising: f64,
    falling: f64,
}

/// A cell of one stratum's table.
struct Cell {
    tail: usize,
    head: usize,
    count: f64,
}

impl Information {
    /// Between the member at place `tail` and the head. Each case must be another combination of states.
    pub(super) fn between(cases: &Cases, tail: usize) -> Self {
        let head = cases.head();
        let others: Vec<_> = (0..head).filter(|&member| member != tail).collect();
        let state = |member: usize, case: usize| cases.members[member].values[case] as usize;
        let stratum_of = |case: usize| others.iter().map(move |&member| state(member, case));
        let mut order = Vec::from_iter(0..cases.weights.len());
        order.sort_by(|&a, &b| stratum_of(a).cmp(stratum_of(b)));

        let are_ordered =
            [tail, head].iter().all(|&end| matches!(cases.kinds[end], Kind::Ordered(_)));
        let cell = |&case: &usize| Cell {
            tail: state(tail, case),
            head: state(head, case),
            count: cases.weights[case],
        };
        let mut information = Self { rows: cases.rows(), ..Self::default() };
        for stratum in order.chunk_by(|&a, &b| stratum_of(a).eq(stratum_of(b))) {
            let cells: Vec<_> = stratum.iter().map(cell).collect();
            information.add_dependence(&cells);
            if are_ordered {
                information.add_trend(&cells);
            }
        }
        information
    }

    /// The correlation of two normal variables with as much information, or 0 if chance could give it.
    pub(super) fn as_correlation(&self) -> f64 {
        if !is_clear(self.statistic, self.by_chance) {
            return 0.0;
        }
        (-libm::expm1((self.by_chance - self.statistic) / self.rows)).max(0.0).sqrt()
    }

    /// Whether the relation clearly rises in some strata and falls in others.
    pub(super) fn goes_both_ways(&self) -> bool {
        self.rising.min(self.falling) > MOST_CONTRARY * (self.rising + self.falling)
    }

    fn add_dependence(&mut self, cells: &[Cell]) {
        let of_tail = margin(cells, |cell| cell.tail);
        let of_head = margin(cells, |cell| cell.head);
        let seen = |margin: &[f64]| Vec::from_iter(margin.iter().copied().filter(|&sum| sum > 0.0));
        let (tail_sums, head_sums) = (seen(&of_tail), seen(&of_head));
        if tail_sums.len() < 2 || head_sums.len() < 2 {
            return;
        }
        let rows: f64 = tail_sums.iter().sum();
        for &Cell { tail, head, count } in cells {
            self.statistic += part_of_statistic(count, of_tail[tail] * of_head[head] / rows);
        }
        for &a in &tail_sums {
            self.by_chance += head_sums.iter().map(|&b| part_by_chance(a, b, rows)).sum::<f64>();
        }
    }

    fn add_trend(&mut self, cells: &[Cell]) {
        let sum = |value: &dyn Fn(&Cell) -> f64| -> f64 {
            cells.iter().map(|cell| cell.count * value(cell)).sum()
        };
        let rows = sum(&|_| 1.0);
        let tail_mean = sum(&|cell| cell.tail as f64) / rows;
        let head_mean = sum(&|cell| cell.head as f64) / rows;
        let x = |cell: &Cell| cell.tail as f64 - tail_mean;
        let y = |cell: &Cell| cell.head as f64 - head_mean;
        let products = sum(&|cell| x(cell) * y(cell));
        let squares = sum(&|cell| x(cell) * x(cell)) * sum(&|cell| y(cell) * y(cell));
        if rows * products * products > TREND_STATISTIC * squares {
            let side = if products > 0.0 { &mut self.rising } else { &mut self.falling };
            *side += rows * products * products / squares;
        }
    }
}

fn margin(cells: &[Cell], state_of: impl Fn(&Cell) -> usize) -> Vec<f64> {
    let mut sums = vec![0.0; cells.iter().map(&state_of).max().map_or(0, |last| last + 1)];
    for cell in cells {
        sums[state_of(cell)] += cell.count;
    }
    sums
}

fn part_of_statistic(count: f64, expected: f64) -> f64 {
    if count > 0.0 { 2.0 * count * libm::log(count / expected) } else { 0.0 }
}

/// The mean part of G from a cell whose margins are `a` and `b` of so many `rows`, under independence. Sparse
/// tables are far from the χ² approximation, so small counts are summed over their hypergeometric law.
fn part_by_chance(a: f64, b: f64, rows: f64) -> f64 {
    let expected = a * b / rows;
    if expected >= LARGE_COUNT {
        return (1.0 - a / rows) * (1.0 - b / rows);
    }
    let mut count = (a + b - rows).max(0.0);
    let mut odds = 1.0;
    let mut all_odds = 0.0;
    let mut sum = 0.0;
    while count <= a.min(b).min(MOST_BY_CHANCE) {
        all_odds += odds;
        sum += odds * part_of_statistic(count, expected);
        odds *= (a - count) * (b - count) / ((count + 1.0) * (rows - a - b + count + 1.0));
        count += 1.0;
    }
    sum / all_odds
}
