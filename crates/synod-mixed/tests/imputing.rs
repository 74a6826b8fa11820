//! Best guesses against the closed form, and copies against the level of their pooled intervals.

use rand::RngExt;
use synod_data::{Column, Monitor, Table, normal_quantile, random_stream};
use synod_graph::Dag;
use synod_mixed::{Design, fit_mixed, impute, impute_copies, impute_copies_from};

const CORRELATION: f64 = 0.7;

/// Two standard normal columns. The second is missing more often where the first is high.
fn pair(rows: usize, seed: u64) -> Table {
    let mut rng = random_stream(seed, "test pair", 0);
    let (mut xs, mut ys) = (Vec::new(), Vec::new());
    for _ in 0..rows {
        let [x, noise] = [(); 2].map(|()| normal_quantile(rng.random_range(1e-9..1.0)));
        let is_missing = rng.random_bool(if x > 0.0 { 0.6 } else { 0.2 });
        let y = CORRELATION * x + (1.0 - CORRELATION * CORRELATION).sqrt() * noise;
        xs.push(x);
        ys.push(if is_missing { f64::NAN } else { y });
    }
    Table::new(vec![Column::numeric("x", xs).unwrap(), Column::numeric("y", ys).unwrap()]).unwrap()
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0))
}

#[test]
fn a_best_guess_is_the_conditional_mean_whichever_way_the_arc_goes() {
    let table = pair(4000, 1);
    for arc in [(0, 1), (1, 0)] {
        let dag = Dag::from_arcs(2, [arc]).unwrap();
        let network = fit_mixed(&table, Design::new(&dag), Monitor::default()).unwrap().network;
        let rows = vec![vec![1.5, f64::NAN], vec![-1.0, f64::NAN], vec![0.3, 0.4]];
        let filled = impute(&network, &rows, 1, Monitor::default()).unwrap();
        for row in &filled[..2] {
            assert!((row[1] - CORRELATION * row[0]).abs() < 0.12, "{arc:?}: {row:?}");
        }
        assert_eq!(filled[2], rows[2]);
    }
}

#[test]
fn intervals_pooled_over_copies_cover_at_their_level() {
    const TABLES: u64 = 200;
    const ROWS: usize = 150;
    const COPIES: usize = 10;
    let dag = Dag::from_arcs(2, [(0, 1)]).unwrap();
    let mut covered = 0;
    for seed in 0..TABLES {
        let mut design = Design::new(&dag);
        design.seed = seed;
        let (copies, _) =
            impute_copies(&pair(ROWS, seed), design, COPIES, Monitor::default()).unwrap();
        let of_y = |copy: &Vec<Vec<f64>>| {
            mean_and_variance(&copy.iter().map(|row| row[1]).collect::<Vec<_>>())
        };
        let (means, variances): (Vec<_>, Vec<_>) = copies.iter().map(of_y).unzip();
        let (estimate, between) = mean_and_variance(&means);
        let within = mean_and_variance(&variances).0 / ROWS as f64;
        let pooled = within + (1.0 + 1.0 / COPIES as f64) * between;
        // Rubin's degrees of freedom are about 60 here.
        covered += usize::from(estimate.abs() < 2.0 * pooled.sqrt());
    }
    assert!((182..=197).contains(&covered), "{covered} of {TABLES}");
}

#[test]
fn near_copies_are_drawn_where_evidence_in_a_tail_puts_them() {
    const NOISE: f64 = 0.01;
    let mut rng = random_stream(1, "near copies", 0);
    let mut values = vec![0.0; 2000];
    let columns = [("a", 1.0), ("b", 0.1 * NOISE), ("y", NOISE)].map(|(name, noise)| {
        for value in &mut values {
            *value += noise * normal_quantile(rng.random_range(1e-9..1.0));
        }
        Column::numeric(name, values.clone()).unwrap()
    });
    let (table, monitor) = (Table::new(columns.into()).unwrap(), Monitor::default());
    let dag = Dag::from_arcs(3, [(0, 1), (1, 2)]).unwrap();
    let network = fit_mixed(&table, Design::new(&dag), monitor).unwrap().network;
    let rows = vec![vec![f64::NAN, f64::NAN, 2.8]];
    for copy in impute_copies_from(&network, &rows, 40, 1, monitor).unwrap() {
        assert!((copy[0][1] - 2.8).abs() < 5.0 * NOISE, "{copy:?}");
    }
}

#[test]
fn drafts_on_some_rows_of_a_tall_table_leave_no_bias() {
    let table = pair(20_000, 2);
    // Against the arc, the first guesses flatten the slope, and only EM restores it.
    let dag = Dag::from_arcs(2, [(1, 0)]).unwrap();
    let network = fit_mixed(&table, Design::new(&dag), Monitor::default()).unwrap().network;
    let rows = vec![vec![1.0, f64::NAN], vec![-1.0, f64::NAN]];
    let filled = impute(&network, &rows, 1, Monitor::default()).unwrap();
    let slope = 0.5 * (filled[0][1] - filled[1][1]);
    assert!((slope - CORRELATION).abs() < 0.04, "{slope}");
}
