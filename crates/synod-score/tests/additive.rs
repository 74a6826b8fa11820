//! The additive score against closed forms, and the terms that the adaptive score has beside its
//! tables.

use synod_data::{Column, Index, Table, Values};
use synod_graph::Dag;
use synod_score::{Score, Scorer};
use synod_testkit::{Kind, Simulation, assert_close, table_of};

fn numbers(table: &Table, column: usize) -> &[f64] {
    let Values::Numeric(values) = table.columns()[column].values() else { panic!("it is numeric") };
    values
}

#[test]
fn one_parent_gains_by_its_correlation_less_the_penalties() {
    let (_, table) = Simulation::new(&[Kind::Normal], 8, 200, 7.0).draw(1);
    // The simulated columns have mean 0 and variance 1.
    let correlation = synod_data::dot(numbers(&table, 0), numbers(&table, 1)) / 200.0;
    let sample_size = 200.0 / libm::pow(1.0 + (200.0_f64 / 3000.0).powi(2), 0.25);
    let penalties = 0.5 * libm::log(sample_size) + 11.0 * 2.0 / 197.0 + libm::log(8.0 / 2.0);
    let index = Index::new(&table);
    let mut scorer = Scorer::new(&index, Score::Additive).unwrap();
    assert_eq!(scorer.family(0, &[]), 0.0);
    let expected = -0.5 * sample_size * libm::log(1.0 - correlation * correlation) - penalties;
    assert_close(scorer.family(0, &[1]), expected, 1e-9);
}

#[test]
fn equivalent_graphs_score_alike_and_a_monotone_scale_changes_nothing() {
    let (_, table) = Simulation::new(&[Kind::Skewed], 3, 150, 2.0).draw(2);
    let cubed = (0..3).map(|column| {
        let values = numbers(&table, column).iter().map(|value| value.powi(3)).collect();
        Column::numeric(format!("x{column}"), values).unwrap()
    });
    let score = |table: &Table, arcs: [(usize, usize); 2]| {
        let index = Index::new(table);
        Scorer::new(&index, Score::Additive).unwrap().graph(&Dag::from_arcs(3, arcs).unwrap())
    };
    let chain = score(&table, [(0, 1), (1, 2)]);
    assert_close(score(&table, [(1, 0), (2, 1)]), chain, 1e-9);
    assert_close(score(&Table::new(cubed.collect()).unwrap(), [(0, 1), (1, 2)]), chain, 1e-9);
    assert!((score(&table, [(0, 1), (2, 1)]) - chain).abs() > 0.1);
}

#[test]
fn every_shortcut_equals_the_family_itself() {
    let mixed = Simulation {
        curved: 0.5,
        gaps: 0.1,
        ..Simulation::new(Simulation::CLINICAL, 10, 400, 4.0)
    };
    for (score, simulation) in [
        (Score::Additive, mixed),
        (Score::Additive, Simulation::new(&[Kind::Normal], 10, 100, 4.0)),
        (Score::Adaptive, Simulation::new(&[Kind::Words, Kind::Binary], 10, 400, 4.0)),
    ] {
        let (_, table) = simulation.draw(3);
        let index = Index::new(&table);
        let mut scorer = Scorer::new(&index, score).unwrap();
        for child in 0..5 {
            let extras = [5, 7, 9];
            for (extra, extended) in
                extras.into_iter().zip(scorer.extensions(child, &[6, 8], &extras))
            {
                let mut parents = [6, 8, extra];
                parents.sort_unstable();
                assert_close(extended, scorer.family(child, &parents), 1e-7);
            }
            if let Some(gains) = scorer.drop_gains(child, &[6, 8]) {
                assert_close(
                    gains[0],
                    scorer.family(child, &[8]) - scorer.family(child, &[6, 8]),
                    1e-7,
                );
            }
        }
    }
}

#[test]
fn two_rare_states_that_meet_once_are_no_sure_edge() {
    let cells = format!("y{}", "n".repeat(299));
    let index = Index::new(&table_of(&[("a", &cells), ("b", &cells)]));
    // The chance of that is 1 in 300, and a normal model sees a perfect correlation.
    let gain = Scorer::new(&index, Score::Additive).unwrap().family(0, &[1]);
    assert!(gain < libm::log(300.0), "{gain}");
}

#[test]
fn a_table_still_catches_an_interaction_among_ordered_answers() {
    let (_, answers) = Simulation::new(&[Kind::FivePoint], 10, 400, 3.0).draw(1);
    let [a, b, a_xor_b] = ["0011", "0101", "0110"].map(|cells| cells.repeat(100));
    let interaction = table_of(&[("a", &a), ("b", &b), ("c", &a_xor_b)]);
    let columns = [answers.columns(), interaction.columns()].concat();
    let index = Index::new(&Table::new(columns).unwrap());
    let mut scorer = Scorer::new(&index, Score::Adaptive).unwrap();
    assert!(scorer.family(2, &[0, 1]) > scorer.family(2, &[]) + 100.0);
    assert!(scorer.family(2, &[0]) < scorer.family(2, &[]));
}
