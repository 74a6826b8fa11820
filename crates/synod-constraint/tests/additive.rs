//! The level and the power of the additive test, on simulated columns of every kind.

use synod_constraint::{Independence, TableTest, Test};
use synod_data::{Index, Values};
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
