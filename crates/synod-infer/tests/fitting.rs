//! Fitting against closed forms.

use synod_data::{Column, Monitor, Table, Variable, random_stream};
use synod_graph::Dag;
use synod_infer::{Cpt, Model, Network, Smoothing, Unconverged, fit, simulate_like};
use synod_testkit::{
    assert_all_close, random_dag, random_network, random_variables, sample, simulate, table_of,
    with_gaps,
};

fn fitted(table: &Table, arcs: &[(usize, usize)], smoothing: Smoothing) -> Network {
    let dag = Dag::from_arcs(table.columns().len(), arcs.iter().copied()).unwrap();
    fit(table, &dag, smoothing, Monitor::default()).unwrap()
}

#[test]
fn smoothing_adds_pseudocounts() {
    let table = table_of(&[("a", "0001"), ("b", "0010")]).select(&[0, 1, 2]);
    for (smoothing, expected) in [
        (Smoothing::PerCell(0.0), [2.0 / 3.0, 1.0 / 3.0, 0.5, 0.5]),
        (Smoothing::PerCell(1.0), [0.6, 0.4, 0.5, 0.5]),
        (Smoothing::PerTable(2.0), [0.625, 0.375, 0.5, 0.5]),
    ] {
        assert_all_close(
            fitted(&table, &[(0, 1)], smoothing).tables()[1].probabilities(),
            &expected,
            1e-15,
        );
    }
}

#[test]
fn em_reaches_the_known_maximum_for_monotone_gaps() {
    // With b complete the likelihood factors as P(b) P(a | b), each from the rows that have it.
    let table = table_of(&[("a", "0001011....."), ("b", "000011111110")]);
    let joint = Model::from(fitted(&table, &[(0, 1)], Smoothing::PerCell(0.0)))
        .joint(&[0, 1], &[])
        .unwrap();
    let (b0, b1) = (5.0 / 12.0, 7.0 / 12.0);
    assert_all_close(&joint.value, &[b0 * 0.75, b1 / 3.0, b0 * 0.25, b1 * 2.0 / 3.0], 1e-4);
}

#[test]
fn em_recovers_a_network_when_few_rows_are_complete() {
    let truth = random_network(&random_variables(5, 2..=2, 5), &random_dag(5, 3, 5, 5), 0.0, 5);
    let table = with_gaps(&sample(&truth, 30_000, 1), &[0, 1, 2, 3, 4], 0.4, 1);
    let network = fit(&table, truth.dag(), Smoothing::PerTable(1.0), Monitor::default()).unwrap();
    let joint = |network: Network| Model::from(network).joint(&[0, 1, 2, 3, 4], &[]).unwrap().value;
    assert_all_close(&joint(network), &joint(truth), 0.01);
}

#[test]
fn a_family_of_thirty_parents_is_refused_by_name() {
    let dag = Dag::from_arcs(31, (1..31).map(|parent| (parent, 0))).unwrap();
    let error =
        fit(&simulate(31, 10, 0).1, &dag, Smoothing::PerCell(1.0), Monitor::default()).unwrap_err();
    assert!(error.to_string().starts_with("`x0`: its table would need"), "{error}");
}

#[test]
fn guided_tables_predict_better_where_rows_are_few() {
    let variables = random_variables(8, 2..=2, 1);
    let mut tables = vec![Cpt::new(vec![], vec![0.5, 0.5]); 7];
    let chances = (0..128_u32).map(|parents| 0.05 + 0.9 * f64::from(parents.count_ones()) / 7.0);
    tables.push(Cpt::new((0..7).collect(), chances.flat_map(|p| [1.0 - p, p]).collect()));
    let truth = Network::new(variables, tables).unwrap();
    let (training, unseen) = (sample(&truth, 200, 1), sample(&truth, 2000, 2));
    let loss = |network: &Network| {
        -network.ln_probabilities(&unseen.codes().unwrap()).iter().sum::<f64>() / 2000.0
    };
    let [plain, guided] = [Smoothing::PerTable(1.0), Smoothing::Guided].map(|smoothing| {
        loss(&fit(&training, truth.dag(), smoothing, Monitor::default()).unwrap()) - loss(&truth)
    });
    assert!(guided < 0.15 && plain > 0.5, "{guided} {plain}");
}

#[test]
fn em_says_that_it_did_not_converge_where_it_missed_the_maximum() {
    // Rows without `b` say nothing about it, so the maximum is that of the complete rows.
    // They only slow EM down.
    for (gaps, is_reached) in [(8, true), (8000, false)] {
        let (a, b) =
            (format!("00001111{}", "0".repeat(gaps)), format!("00010111{}", ".".repeat(gaps)));
        let network =
            fitted(&table_of(&[("a", &a), ("b", &b)]), &[(0, 1)], Smoothing::PerCell(0.0));
        assert_eq!((network.tables()[1].probabilities()[0] - 0.75).abs() < 1e-3, is_reached);
        let expected = [Unconverged::ExpectationMaximisation(vec!["b".to_owned()])];
        assert_eq!(network.unconverged(), if is_reached { &[][..] } else { &expected });
    }
}

#[test]
fn a_simulated_column_is_ordinal_if_the_real_one_is() {
    let variable = |name| Variable::new(name, ["low", "mid", "high"]).unwrap();
    let ordinal = Column::ordinal(variable("a"), vec![0, 1, 2, 1]).unwrap();
    let nominal = Column::categorical(variable("b"), vec![0, 1, 2, 1]).unwrap();
    for other in [nominal, Column::numeric("b", vec![0.1, 0.4, 0.9, 0.5]).unwrap()] {
        let table = Table::new(vec![ordinal.clone(), other]).unwrap();
        let dag = Dag::from_arcs(2, [(0, 1)]).unwrap();
        let simulated = simulate_like(&table, &dag, &mut random_stream(1, "test", 0)).unwrap();
        assert!(simulated.columns()[0].is_ordinal() && !simulated.columns()[1].is_ordinal());
    }
}

#[test]
fn em_ends_where_the_expected_counts_of_whole_rows_give_its_tables() {
    // Some rows have lone gaps, and some have too many linked ones for a plain sum.
    let truth = random_network(&random_variables(7, 3..=4, 2), &random_dag(7, 2, 3, 2), 0.0, 2);
    let table = with_gaps(&sample(&truth, 120, 1), &Vec::from_iter(0..7), 0.45, 1);
    let network = fit(&table, truth.dag(), Smoothing::PerCell(1.0), Monitor::default()).unwrap();
    let model = Model::from(network.clone());
    for (node, cpt) in network.tables().iter().enumerate() {
        let family = [cpt.parents(), &[node]].concat();
        let mut counts = vec![1.0; cpt.probabilities().len()];
        for row in 0..table.row_count() {
            let evidence = synod_infer::evidence_in(&table, &Vec::from_iter(0..7), row);
            for (count, p) in counts.iter_mut().zip(model.joint(&family, &evidence).unwrap().value)
            {
                *count += p;
            }
        }
        let states = network.variables()[node].state_count();
        for (counts, fitted) in counts.chunks(states).zip(cpt.probabilities().chunks(states)) {
            let total: f64 = counts.iter().sum();
            let shares: Vec<_> = counts.iter().map(|count| count / total).collect();
            assert_all_close(fitted, &shares, 1e-4);
        }
    }
}
