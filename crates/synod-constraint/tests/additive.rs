//! The level and the power of the additive test, on simulated columns of every kind.

use synod_constraint::{Independence, Learner, LocalMethod, Strictness, TableTest, Test};
use synod_data::{Column, Index, Monitor, Table, Terms, Values};
use synod_graph::{Constraints, Pdag};
use synod_testkit::{Kind, Simulation, assert_close};

/// The shares of separated pairs and of adjacent ones that are found dependent, given the later one's parents.
fn rejections(simulation: Simulation) -> [f64; 2] {
    let (mut rejected, mut tested) = ([0.0; 2], [0.0; 2]);
    for seed in 0..20 {
        let (dag, table) = simulation.draw(seed);
        let (index, order) = (Index::new(&table), dag.topological_order());
        let mut test = TableTest::new(&index, Test::Additive).unwrap();
        for (place, &y) in order.iter().enumerate() {
            for &x in &order[..place] {
                let given: Vec<_> =
                    dag.parents(y).iter().copied().filter(|&parent| parent != x).collect();
                let kind = usize::from(dag.has_arc(x, y));
                rejected[kind] += f64::from(test.test(x, y, &given).ln_p() < libm::log(0.05));
                tested[kind] += 1.0;
            }
        }
    }
    [0, 1].map(|kind| rejected[kind] / tested[kind])
}

#[test]
fn the_test_keeps_its_level_and_has_power() {
    let clinical =
        Simulation { curved: 0.3, ..Simulation::new(Simulation::CLINICAL, 10, 400, 2.0) };
    for (simulation, least_power) in [
        (clinical, 0.9),
        (Simulation { gaps: 0.2, ..clinical }, 0.8),
        (Simulation::new(&[Kind::Zeros, Kind::Rare, Kind::Outliers], 10, 400, 2.0), 0.6),
        (Simulation::new(&[Kind::Words], 10, 400, 2.0), 0.9),
        (Simulation::new(&[Kind::Skewed, Kind::Binary], 40, 25, 2.0), 0.2),
    ] {
        let [level, power] = rejections(simulation);
        assert!(
            (0.02..0.08).contains(&level) && power > least_power,
            "{level} {power} {simulation:?}"
        );
    }
}

#[test]
fn on_normal_numbers_it_is_bartletts_test_of_the_correlation() {
    let table = Simulation::new(&[Kind::Normal], 2, 100, 1.0).draw(1).1;
    let [Values::Numeric(x), Values::Numeric(y)] =
        [0, 1].map(|place| table.columns()[place].values())
    else {
        panic!("both are numeric")
    };
    let correlation = synod_data::dot(x, y) / 100.0;
    let index = Index::new(&table);
    let outcome = TableTest::new(&index, Test::Additive).unwrap().test(0, 1, &[]);
    assert_eq!(outcome.df, 1.0);
    assert_close(outcome.statistic, -97.5 * libm::log(1.0 - correlation * correlation), 1e-9);
}

/// By the textbook recursion, for variables of one term each.
fn partial_correlation(terms: &Terms, x: usize, y: usize, given: &[usize]) -> f64 {
    let Some((&z, rest)) = given.split_first() else { return terms.correlations(x)[y] };
    let [xy, xz, yz] =
        [(x, y), (x, z), (y, z)].map(|(a, b)| partial_correlation(terms, a, b, rest));
    (xy - xz * yz) / ((1.0 - xz * xz) * (1.0 - yz * yz)).sqrt()
}

#[test]
fn given_other_numbers_it_is_the_test_of_the_partial_correlation() {
    let draw = |seed| Index::new(&Simulation::new(&[Kind::Normal], 6, 200, 2.0).draw(seed).1);
    let has_no_curves = |index: &Index| (0..6).all(|column| index.terms().extra(column).is_empty());
    let index = (0..200).map(draw).find(has_no_curves).unwrap();
    let mut additive = TableTest::new(&index, Test::Additive).unwrap();
    // These share a beginning, an end or nothing with the one before, whose work may be kept.
    for (x, y, given) in [
        (0, 1, &[2, 3, 4][..]),
        (0, 1, &[2, 3, 5]),
        (0, 5, &[2, 3]),
        (3, 5, &[2]),
        (3, 2, &[1, 5]),
        (4, 2, &[]),
    ] {
        let free_rows = 200.0 - given.len() as f64;
        let correlation = partial_correlation(index.terms(), x, y, given);
        let expected = -(free_rows - 2.5) * libm::log(1.0 - correlation * correlation);
        assert_close(additive.test(x, y, given).statistic, expected, 1e-7);
    }
}

#[test]
fn a_run_of_tests_equals_the_tests_one_by_one() {
    let mut compared = 0;
    for (seed, gaps) in [(1, 0.0), (2, 0.1), (3, 0.0)] {
        let simulation =
            Simulation { curved: 0.3, gaps, ..Simulation::new(Simulation::CLINICAL, 16, 400, 3.0) };
        let index = Index::new(&simulation.draw(seed).1);
        let fresh = TableTest::new(&index, Test::Additive).unwrap().with_resampled_rows(seed == 3);
        let mut test = fresh.clone();
        let others = Vec::from_iter(6..16);
        for (x, given) in (0..3).flat_map(|x| [&[][..], &[3], &[5, 3, 4]].map(|given| (x, given))) {
            let mut outcomes = vec![None; others.len()];
            test.test_run(x, &others, given, &mut outcomes);
            for (&y, outcome) in others.iter().zip(outcomes) {
                let Some(outcome) = outcome else { continue };
                let alone = fresh.clone().test(y, x, given);
                assert_eq!(outcome.df, alone.df);
                assert_close(outcome.statistic, alone.statistic, 1e-9);
                compared += 1;
            }
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn controlling_false_discoveries_drops_false_edges_and_keeps_true_ones() {
    for degree in [0.0, 3.0] {
        let (truth, table) = Simulation::new(&[Kind::Normal], 150, 500, degree).draw(1);
        let (index, none) = (Index::new(&table), Constraints::none(150));
        let [plain, controlled] = [LocalMethod::Hpc, LocalMethod::HpcFdr].map(|method| {
            let test = TableTest::new(&index, Test::Additive).unwrap();
            let mut strictness = Strictness::default();
            strictness.max_conditioning = 3;
            let mut learner = Learner::new(test, &none, strictness);
            let edges = learner.skeleton(method, Monitor::default()).unwrap().edges();
            let right = edges.iter().filter(|edge| truth.adjacent(edge.from, edge.to)).count();
            (right as f64, (edges.len() - right) as f64)
        });
        let is_better = controlled.0 >= 0.95 * plain.0 && controlled.1 < 0.5 * plain.1;
        assert!(is_better, "{degree}: {plain:?} {controlled:?}");
    }
}

const WIDE: usize = 300;
const WIDE_ROWS: usize = 600;

/// The skeleton of columns that each add up some of as many independent normal ones.
fn skeleton_of_sums(parts_of: impl Fn(usize) -> Vec<usize>) -> Pdag {
    let noise = Index::new(&Simulation::new(&[Kind::Normal], WIDE + 1, WIDE_ROWS, 0.0).draw(1).1);
    let column = |number: usize| {
        let parts = parts_of(number);
        let sum =
            |row: usize| parts.iter().map(|&part| noise.standardised(part).unwrap()[row]).sum();
        Column::numeric(format!("x{number}"), (0..WIDE_ROWS).map(sum).collect()).unwrap()
    };
    let index = Index::new(&Table::new((0..WIDE).map(column).collect()).unwrap());
    let none = Constraints::none(WIDE);
    let mut strictness = Strictness::default();
    strictness.max_conditioning = 3;
    let test = TableTest::new(&index, Test::Additive).unwrap();
    Learner::new(test, &none, strictness).skeleton(LocalMethod::HpcFdr, Monitor::default()).unwrap()
}

#[test]
fn a_hub_keeps_hundreds_of_neighbours() {
    let graph = skeleton_of_sums(|number| vec![0, number]);
    assert_eq!(graph.neighbors(0).count(), WIDE - 1);
}

#[test]
fn capped_screenings_find_the_pairs_that_share_more_than_a_hidden_cause() {
    let graph = skeleton_of_sums(|number| match number {
        0..20 => vec![WIDE, number, number / 2 * 2],
        _ => vec![WIDE, number],
    });
    assert!((0..10).all(|pair| graph.adjacent(2 * pair, 2 * pair + 1)));
}
