//! `synod check`, and its statistics on simulated tables.

use std::ops::ControlFlow;

use serde_json::json;
use synod::learner::{Dag, GraphCheck, LearnError, check_graph};
use synod::{CheckOptions, Column, Monitor, Table};
use synod_testkit::{Kind, Simulation, assert_close, simulate, table_of};

use crate::{CLINIC, Desk, list, number, reversed};

/// Some columns of the clinic, with too few edges.
const SPARSE: &str = "[age][bmi][pressure|age][smoker][relapse|smoker]";

fn checked(table: &Table, dag: &Dag, latents: &[Vec<usize>]) -> GraphCheck {
    check_graph(table, dag, latents, &CheckOptions::default(), Monitor::default()).unwrap()
}

/// Asserts few false alarms in 40 tables, and that a removed arc, if it is noticed, comes first.
#[track_caller]
fn assert_level_and_power(draw: impl Fn(u64) -> (Dag, Table)) {
    let (mut false_alarms, mut noticed, mut first) = (0, 0, 0);
    for seed in 0..40 {
        let (mut dag, table) = draw(seed);
        false_alarms += usize::from(!checked(&table, &dag, &[]).violations.is_empty());

        let (from, to) = dag.arcs().next().unwrap();
        dag.remove_arc(from, to);
        if let Some(worst) = checked(&table, &dag, &[]).violations.first() {
            let pair = [&worst.x, &worst.y].map(|name| table.position(name).unwrap());
            noticed += 1;
            first += usize::from(pair == [from.min(to), from.max(to)]);
        }
    }
    assert!(false_alarms <= 5, "{false_alarms} false alarms");
    assert!(noticed >= 25 && 10 * first >= 8 * noticed, "{first} first of {noticed} noticed");
}

#[test]
fn on_categories_a_true_graph_passes_and_a_removed_arc_comes_first() {
    assert_level_and_power(|seed| {
        let (network, table) = simulate(12, 1000, seed);
        (network.dag().clone(), table)
    });
    assert_level_and_power(|seed| Simulation::new(&[Kind::FivePoint], 10, 1000, 2.0).draw(seed));
}

#[test]
fn with_numbers_a_true_graph_passes_and_a_removed_arc_comes_first() {
    let mixed = Simulation::new(Simulation::CLINICAL, 10, 600, 2.5);
    let skewed = Simulation { kinds: &[Kind::Skewed], ..mixed };
    let curved = Simulation { curved: 0.5, ..mixed };
    let gappy = Simulation { gaps: 0.15, ..mixed };
    for simulation in [mixed, skewed, curved, gappy] {
        assert_level_and_power(|seed| simulation.draw(seed));
    }
}

#[test]
fn two_children_that_share_a_kink_raise_no_alarm() {
    let (_, noise) = Simulation::new(&[Kind::Normal], 3, 5000, 0.0).draw(1);
    let value = |column: usize, row| noise.columns()[column].get(row).unwrap();
    let mut columns = vec![noise.columns()[0].clone()];
    for child in [1, 2] {
        let values = (0..5000).map(|row| 2.0 * (value(0, row) - 0.2).abs() + value(child, row));
        columns.push(Column::numeric(format!("x{child}"), values.collect()).unwrap());
    }
    let fork = Dag::from_arcs(3, [(0, 1), (0, 2)]).unwrap();
    assert_eq!(checked(&Table::new(columns).unwrap(), &fork, &[]).violations, []);
}

#[test]
fn many_strata_of_two_rows_raise_no_alarm() {
    // Whichever way they fall, each adds 2.8 to G² and 2 to χ², on one degree of freedom.
    let strata: String = ('α'..).take(100).flat_map(|label| [label; 2]).collect();
    let table = table_of(&[("a", &strata), ("b", &"01".repeat(100)), ("c", &"0110".repeat(50))]);
    let check = checked(&table, &Dag::from_arcs(3, [(0, 1), (0, 2)]).unwrap(), &[]);
    assert_eq!((check.tests, check.violations.len()), (1, 0));
}

#[test]
fn a_test_without_power_is_counted_apart() {
    let table = table_of(&[("a", "000111"), ("b", "000111"), ("c", "010101")]);
    let check = checked(&table, &Dag::from_arcs(3, [(0, 1)]).unwrap(), &[]);
    assert_eq!((check.tests, check.powerless), (1, 1));
}

#[test]
fn pairs_that_a_latent_variable_connects_are_skipped() {
    // In x0 -> x1 <- latent -> x2 with x1 -> x3, holding x1 fixed would connect x0 with x2.
    let (_, table) = simulate(4, 100, 1);
    let latents = [vec![1, 2]];
    let apart = Dag::from_arcs(4, [(0, 1), (1, 3)]).unwrap();
    assert_eq!(checked(&table, &apart, &latents).confounded, 1);
    // With x1 -> x2, the test of that pair does hold x1 fixed.
    let chain = Dag::from_arcs(4, [(0, 1), (1, 2), (1, 3)]).unwrap();
    let check = checked(&table, &chain, &latents);
    assert_eq!((check.confounded, check.tests + check.powerless), (1, 2));
}

#[test]
fn a_check_can_be_cancelled() {
    let (network, table) = simulate(12, 100, 1);
    let stop = |_| ControlFlow::Break(());
    let options = CheckOptions::default();
    let check = check_graph(&table, network.dag(), &[], &options, Monitor::new(&stop));
    assert!(matches!(check, Err(LearnError::Cancelled(_))));
}

#[test]
fn a_violation_is_a_test_with_holms_correction() {
    let desk = Desk::new();
    let result = desk.json(&format!("check {SPARSE} clinic.csv --test cg"));
    assert_eq!(result["settings"], json!({"test": "cg", "alpha": 0.05}));
    assert_eq!(result["tests"], 8);
    let worst = &result["violations"][0];
    let mut line = format!("test clinic.csv {} {} --test cg", worst["x"], worst["y"]);
    line.extend(list(&worst["given"]).iter().map(|name| format!(" --given {name}")));
    assert_close(number(&worst["ln_p"]), number(&desk.json(&line.replace('"', ""))["ln_p"]), 1e-8);
    assert_close(number(&worst["adjusted_p"]) / number(&worst["p"]), 8.0, 1e-9);
    desk.fails(&format!("check {SPARSE} clinic.csv --alpha 1"), &["--alpha", "between 0 and 1"]);
}

#[test]
fn neither_threads_nor_order_change_a_check() {
    let desk = Desk::new();
    desk.write("reversed.csv", reversed(CLINIC));
    let categories = "[stage][site][smoker|site][relapse|stage] --alpha 0.9";
    for question in [SPARSE, categories, &format!("{categories} --test additive")] {
        assert_eq!(
            desk.json(&format!("check {question} clinic.csv --threads 1")),
            desk.json(&format!("check {question} reversed.csv --threads 3"))
        );
    }
}

#[test]
fn a_model_is_checked_on_numbers_unless_only_bins_are_to_be_had() {
    let desk = Desk::new();
    let graph = "[age][pressure|age][bmi|age]";
    desk.run(&format!("fit {graph} clinic.csv -o model.synod"));
    assert_eq!(
        desk.json("check model.synod clinic.csv"),
        desk.json(&format!("check {graph} clinic.csv"))
    );

    desk.run("sample model.synod --rows 500 -o drawn.csv");
    let on_labels = desk.json("check model.synod drawn.csv");
    assert!(on_labels["settings"]["test"].is_null() && list(&on_labels["violations"]).is_empty());

    desk.write("study.toml", "[variables.age]\nbins = 3");
    let notes = desk.notes("check model.synod clinic.csv --study study.toml --alpha 0.99");
    assert!(notes.contains("only the bins of `age` were held fixed"), "{notes}");
}

#[test]
fn the_summary_and_the_report_say_what_was_found() {
    let desk = Desk::new();
    let summary = desk.run(&format!("check {SPARSE} clinic.csv -o checked"));
    assert!(summary.contains("An edge may be missing"), "{summary}");
    assert!(desk.read("checked/report.html").contains("Shipley"));
    let marks = desk.read("checked/graph.svg").matches("stroke-dasharray").count();
    assert_eq!(desk.read("checked/violations.csv").lines().count(), 1 + marks);

    assert!(desk.run("check [age][site] clinic.csv").contains("does not prove the graph"));
    assert!(desk.run("check [age][bmi|age] clinic.csv").contains("implies no independence"));
    desk.write("study.toml", "[[latent]]\nname = 'diet'\nchildren = ['bmi', 'pressure']");
    let summary = desk.run("check [bmi][pressure] clinic.csv --study study.toml");
    assert!(summary.contains("A latent variable may relate 1 pair"), "{summary}");
    desk.write("edges.csv", "from,to\nage,pressure\n");
    assert!(desk.notes("check edges.csv clinic.csv").contains("no edge mentions `bmi`"));
}
