//! Scores against closed forms and against each other.

use synod_data::{Index, Table};
use synod_graph::Dag;
use synod_score::{Score, Scorer};
use synod_testkit::{assert_close, simulate, table_of, with_gaps};

const SCORES: [Score; 5] =
    [Score::K2, Score::Bdeu { ess: 3.0 }, Score::Bic, Score::Aic, Score::Qnml];

fn family(table: &Table, score: Score, child: usize, parents: &[usize]) -> f64 {
    Scorer::new(&Index::new(table), score).unwrap().family(child, parents)
}

#[test]
fn unseen_parent_configurations_add_nothing() {
    let table = table_of(&[("A", "001100"), ("B", "001100"), ("C", "xyzxyz")]);
    assert_close(family(&table, Score::K2, 2, &[0, 1]), -7.677864, 1e-6);
    assert_close(family(&table, Score::Bdeu { ess: 1.0 }, 2, &[0, 1]), -12.007774, 1e-6);
}

#[test]
fn a_fair_coin_has_its_closed_forms() {
    let table = table_of(&[("coin", "hthththt")]);
    let ln_2 = std::f64::consts::LN_2;
    assert_close(family(&table, Score::Aic, 0, &[]), -8.0 * ln_2 - 1.0, 1e-12);
    assert_close(family(&table, Score::Bic, 0, &[]), -9.5 * ln_2, 1e-12);
    assert_close(family(&table, Score::K2, 0, &[]), -libm::log(630.0), 1e-12);
}

#[test]
fn equivalent_graphs_score_alike_except_by_k2() {
    let (_, table) = simulate(4, 200, 1);
    let index = Index::new(&table);
    for score in &SCORES[1..] {
        let mut scorer = Scorer::new(&index, *score).unwrap();
        Dag::for_each(4, |dag| {
            assert_close(
                scorer.graph(dag),
                scorer.graph(&dag.essential_graph().extension().unwrap()),
                1e-9,
            );
        });
    }
}

#[test]
fn extensions_equal_the_families_they_stand_for() {
    let (_, complete) = simulate(8, 900, 2);
    for table in [with_gaps(&complete, &[0, 2, 3, 6], 0.2, 1), complete] {
        let index = Index::new(&table);
        for score in SCORES {
            let mut scorer = Scorer::new(&index, score).unwrap();
            for parents in [&[][..], &[1], &[1, 3], &[3, 4, 6]] {
                let extras: Vec<_> = (1..8).filter(|extra| !parents.contains(extra)).collect();
                for (&extra, value) in extras.iter().zip(scorer.extensions(0, parents, &extras)) {
                    assert_close(
                        value,
                        family(&table, score, 0, &[&[extra], parents].concat()),
                        1e-9,
                    );
                }
            }
        }
    }
}

#[test]
fn a_parent_with_gaps_is_judged_on_the_rows_that_have_it() {
    let all = table_of(&[("a", "0011010110"), ("b", "001.0.011."), ("c", "0111000110")]);
    let present = table_of(&[("a", "0010011"), ("b", "0010011"), ("c", "0110011")]);
    for score in SCORES {
        let gain = |table| family(table, score, 2, &[0, 1]) - family(table, score, 2, &[0]);
        assert_close(gain(&all), gain(&present), 1e-12);
    }
}

#[test]
fn a_family_of_thirty_parents_has_a_finite_score() {
    let (_, table) = simulate(31, 100, 3);
    let parents: Vec<_> = (1..31).collect();
    assert!(SCORES.iter().all(|&score| family(&table, score, 0, &parents).is_finite()));
}

#[test]
fn the_adaptive_score_is_a_mixture_of_polya_urns() {
    let index = Index::new(&table_of(&[("a", "00011"), ("b", "xxyyy")]));
    let mut scorer = Scorer::new(&index, Score::Adaptive).unwrap();
    // The centre is (2 + 1) / 7 for x and (3 + 1) / 7 for y.
    let urns = |weight: f64| {
        let (x, y) = (weight * 3.0 / 7.0, weight * 4.0 / 7.0);
        x * (x + 1.0) * y / (weight * (weight + 1.0) * (weight + 2.0)) * y * (y + 1.0)
            / (weight * (weight + 1.0))
    };
    let expected = libm::log([0.5, 2.0, 8.0, 32.0].map(urns).iter().sum::<f64>() / 4.0);
    let parentless = 2.0 * libm::log(3.0 / 7.0) + 3.0 * libm::log(4.0 / 7.0);
    assert_close(scorer.family(1, &[]), parentless, 1e-12);
    assert_close(scorer.extensions(1, &[], &[0])[0], expected, 1e-12);
    assert_close(scorer.family(1, &[0]), expected, 1e-12);
}
