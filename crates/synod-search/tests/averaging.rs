//! Model averaging on simulated tables whose graph is known, and against enumeration.

use synod_data::{Column, Index, Monitor, Table};
use synod_graph::{Constraints, Dag, Knowledge};
use synod_score::{Score, Scorer, StructurePrior, Uniform};
use synod_search::{Averaging, Posterior, SamplerOptions, Search, TabuOptions, plausible_graphs};
use synod_testkit::{Kind, Simulation, assert_all_close, with_gaps};

const CLINICAL: Simulation =
    Simulation { curved: 0.3, ..Simulation::new(Simulation::CLINICAL, 20, 300, 3.0) };

/// Each pair's confidence under the defaults.
fn confidences(table: &Table, seed: u64) -> Vec<((usize, usize), f64)> {
    let (index, nodes) = (Index::new(table), table.columns().len());
    let score = if table.has_numbers() { Score::Additive } else { Score::Adaptive };
    let mut scorer = Scorer::new(&index, score).unwrap();
    let dags = plausible_graphs(
        &mut scorer,
        &Uniform,
        &Constraints::none(nodes),
        seed,
        Monitor::default(),
    )
    .unwrap();
    let share =
        |(a, b)| dags.iter().filter(|dag| dag.adjacent(a, b)).count() as f64 / dags.len() as f64;
    (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b))).map(|pair| (pair, share(pair))).collect()
}

#[test]
fn independent_columns_of_any_kind_have_next_to_no_edges() {
    let mut sure = 0;
    for simulation in [
        Simulation::new(&[Kind::FivePoint], 12, 300, 0.0),
        Simulation::new(&[Kind::Words, Kind::Nominal], 20, 100, 0.0),
        Simulation::new(&[Kind::Rare, Kind::Binary], 20, 200, 0.0),
        Simulation::new(&[Kind::Skewed, Kind::Binary], 20, 1000, 0.0),
        Simulation::new(&[Kind::Zeros, Kind::Rare, Kind::Outliers], 20, 500, 0.0),
        Simulation::new(&[Kind::Normal, Kind::Binary, Kind::Skewed], 45, 30, 0.0),
        Simulation { gaps: 0.2, degree: 0.0, ..CLINICAL },
    ] {
        let all: Vec<_> =
            (0..4).flat_map(|seed| confidences(&simulation.draw(seed).1, 1)).collect();
        let edges = all.iter().filter(|&&(_, confidence)| confidence > 0.4).count();
        assert!(edges <= 6, "{edges} edges in four tables of {simulation:?}");
        sure += all.iter().filter(|&&(_, confidence)| confidence >= 0.9).count();
    }
    assert!(sure <= 2, "{sure}");
}

#[test]
fn true_edges_are_found_and_sure_ones_are_true() {
    let (mut sure, mut sure_and_false) = (0, 0);
    for (simulation, least_f1) in [
        (Simulation::new(&[Kind::Normal], 40, 1000, 8.0), 0.98),
        (Simulation::new(&[Kind::Skewed, Kind::Outliers], 20, 300, 3.0), 0.93),
        (Simulation { curved: 0.7, ..Simulation::new(&[Kind::Normal], 20, 1000, 3.0) }, 0.97),
        (Simulation::new(&[Kind::FivePoint], 20, 300, 3.0), 0.93),
        (Simulation::new(&[Kind::Words], 20, 300, 3.0), 0.93),
        (Simulation { rows: 150, ..CLINICAL }, 0.83),
        (Simulation { gaps: 0.1, ..CLINICAL }, 0.88),
    ] {
        let (mut shared, mut total) = (0, 0);
        for seed in 0..3 {
            let (dag, table) = simulation.draw(seed);
            total += dag.arcs().count();
            for ((a, b), confidence) in confidences(&table, 1) {
                total += usize::from(confidence > 0.4);
                shared += usize::from(confidence > 0.4 && dag.adjacent(a, b));
                sure += usize::from(confidence >= 0.95);
                sure_and_false += usize::from(confidence >= 0.95 && !dag.adjacent(a, b));
            }
        }
        let f1 = 2.0 * shared as f64 / total as f64;
        assert!(f1 >= least_f1, "F1 {f1} on {simulation:?}");
    }
    assert!(sure > 700 && 100 * sure_and_false < sure, "{sure_and_false} of {sure}");
}

#[test]
fn children_of_one_parent_stay_apart_however_many_gaps_it_has() {
    for gaps in [0.0, 0.5, 0.8] {
        let mut joined = 0;
        for seed in 0..8 {
            let noise = Simulation::new(&[Kind::Normal], 3, 1000, 0.0).draw(seed).1;
            let at = |column: usize, row: usize| noise.columns()[column].get(row).unwrap();
            let child = |column: usize| {
                let values = (0..1000).map(|row| libm::exp(at(2, row) + 0.6 * at(column, row)));
                Column::numeric(format!("x{column}"), values.collect()).unwrap()
            };
            let table = Table::new(vec![child(0), child(1), noise.columns()[2].clone()]).unwrap();
            let ((1, 0), confidence) = confidences(&with_gaps(&table, &[2], gaps, seed), 1)[0]
            else {
                panic!("the children come first")
            };
            joined += usize::from(confidence > 0.4);
        }
        assert!(joined <= 1, "{joined} of 8 with {gaps} gaps");
    }
}

#[test]
fn a_confidence_hardly_depends_on_the_seed() {
    let table = Simulation { columns: 14, degree: 6.0, rows: 2000, ..CLINICAL }.draw(1).1;
    let first = confidences(&table, 1);
    for seed in 2..5 {
        for ((pair, share), (_, first_share)) in confidences(&table, seed).iter().zip(&first) {
            assert!((share - first_share).abs() < 0.25, "{pair:?}: {share} {first_share}");
        }
    }
}

#[derive(Debug)]
struct Uneven;

impl StructurePrior for Uneven {
    fn ln_arc(&self, from: usize, to: usize) -> f64 {
        0.4 * from as f64 - 0.3 * to as f64
    }
}

#[test]
fn draws_follow_the_exact_posterior() {
    let mut knowledge = Knowledge::default();
    knowledge.require = vec![(0, 1)];
    knowledge.forbid = vec![(2, 3), (4, 2)];
    knowledge.max_parents = Some(2);
    for (seed, rows) in [(1, 30), (2, 100), (3, 600)] {
        let table = Simulation { columns: 5, rows, ..CLINICAL }.draw(seed).1;
        let index = Index::new(&table);
        let mut scorer = Scorer::new(&index, Score::Additive).unwrap();
        for constraints in
            [Constraints::none(5), Constraints::new(&table.names(), &knowledge).unwrap()]
        {
            let exact = Posterior::exact(Some(&mut scorer), &Uneven, &constraints).arcs.concat();
            let averaged =
                Averaging::new(1).run(&scorer, &Uneven, &constraints, Monitor::default()).unwrap();
            assert!(averaged.disputed.is_empty());
            assert_all_close(
                &Posterior::of_draws(&averaged.dags, &Uneven, 5).arcs.concat(),
                &exact,
                0.08,
            );
            let sampled = Posterior::sampled(
                &mut scorer,
                &Uneven,
                &constraints,
                SamplerOptions::new(1),
                Monitor::default(),
            );
            assert_all_close(&sampled.unwrap().arcs.concat(), &exact, 0.015);
        }
    }
}

#[test]
fn the_posterior_converges_on_sixty_variables() {
    let index = Index::new(&Simulation::new(&[Kind::Normal, Kind::Binary], 60, 300, 2.0).draw(1).1);
    let mut scorer = Scorer::new(&index, Score::Additive).unwrap();
    let found = Posterior::sampled(
        &mut scorer,
        &Uniform,
        &Constraints::none(60),
        SamplerOptions::new(1),
        Monitor::default(),
    );
    let (_, error) = found.unwrap().rounds.pop().unwrap();
    assert!(error < 0.02, "{error}");
}

#[test]
fn every_search_ends_on_more_columns_than_rows_and_reports_its_true_score() {
    let table = Simulation::new(&[Kind::Normal, Kind::Binary, Kind::Skewed], 24, 16, 0.0).draw(1).1;
    let index = Index::new(&table);
    for score in [Score::Bic, Score::Aic, Score::Additive] {
        for search in
            [Search::ThickThinning, Search::HillClimbing, Search::Tabu(TabuOptions::default())]
        {
            let mut scorer = Scorer::new(&index, score).unwrap();
            let found =
                search.run(&mut scorer, &Constraints::none(24), Monitor::default()).unwrap();
            assert!((found.score - scorer.graph(&found.dag)).abs() < 1e-6);
            assert!(found.score >= scorer.graph(&Dag::new(24)));
        }
    }
}
