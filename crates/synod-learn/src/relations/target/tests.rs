use synod_graph::Edge;

use super::*;

const CLINIC: &str = include_str!("../../../../../fixtures/simulated_clinic.csv");
const STATSMODELS: &str = include_str!("../../../../../fixtures/statsmodels_relations.csv");

fn clinic_column(name: &str) -> Column {
    let rows: Vec<Vec<_>> = CLINIC.lines().map(|line| line.split(',').collect()).collect();
    let place = rows[0].iter().position(|&title| title == name).unwrap();
    let cells = rows[1..].iter().map(|row| row[place]);
    match name {
        "age" | "pressure" => {
            Column::numeric(name, cells.map(|cell| cell.parse().unwrap()).collect())
        }
        "stage" => {
            let labels = Column::of_labels(name, cells).unwrap();
            let (variable, codes) = labels.categories().unwrap();
            Column::ordinal(variable.clone(), codes.to_vec())
        }
        _ => Column::of_labels(name, cells),
    }
    .unwrap()
}

/// The relations of the first column to all others.
fn relations(columns: Vec<Column>) -> Vec<Relation> {
    let name = columns[0].name().to_owned();
    let table = Table::new(columns).unwrap();
    let target = table.position(&name).unwrap();
    let nodes = table.columns().len();
    let others = (0..nodes).filter(|&node| node != target);
    let edges: Vec<_> = others.map(|from| Edge { from, to: target, directed: true }).collect();
    relations_of(&table, &Pdag::from_edges(nodes, &edges), target)
}

fn numbers(name: &str, value: impl Fn(f64) -> f64) -> Column {
    Column::numeric(name, (0..200).map(f64::from).map(value).collect()).unwrap()
}

fn answers(name: &str, is_yes: impl Fn(usize) -> bool) -> Column {
    Column::of_labels(name, (0..200).map(|row| if is_yes(row) { "yes" } else { "no" })).unwrap()
}

#[test]
fn each_kind_of_target_equals_statsmodels_within_the_shrinkage() {
    for (names, measure, tolerance) in [
        (&["pressure", "age", "site", "smoker"][..], RelationMeasure::MeanChange, 0.005),
        (&["relapse", "age", "site", "smoker"], RelationMeasure::OddsRatio, 0.015),
        // The prior draws an odds ratio of 204 in by a tenth of its standard error.
        (&["stage", "age", "site", "smoker"], RelationMeasure::CumulativeOddsRatio, 0.1),
        (&["site", "age", "smoker"], RelationMeasure::OddsRatio, 0.01),
    ] {
        let found = relations(names.iter().map(|name| clinic_column(name)).collect());
        let expected: Vec<_> =
            STATSMODELS.lines().filter(|line| line.starts_with(names[0])).collect();
        assert_eq!((found.len(), found[0].step), (expected.len(), Some(10.0)));
        for (relation, line) in found.iter().zip(expected) {
            assert_eq!(
                (relation.measure, relation.rows, relation.separated),
                (measure, 120, false)
            );
            let cells = line.split(',').skip(1).map(|cell| cell.parse::<f64>().unwrap());
            for (value, cell) in
                [relation.estimate, relation.low, relation.high].into_iter().zip(cells)
            {
                let is_change = measure == RelationMeasure::MeanChange;
                let error = if is_change { value - cell } else { value / cell - 1.0 };
                assert!(error.abs() < tolerance, "{relation:?} {line}");
            }
        }
    }
}

#[test]
fn separation_is_flagged_and_finite() {
    let all_above = vec![answers("y", |row| row >= 100), numbers("x", |row| row)];
    let none_exposed = vec![answers("y", |row| row % 4 == 1), answers("x", |row| row % 2 == 0)];
    for columns in [all_above, none_exposed] {
        let relation = &relations(columns)[0];
        assert!(
            relation.separated && relation.low > 0.0 && relation.high.is_finite(),
            "{relation:?}"
        );
    }
    let one_exposed =
        vec![answers("y", |row| row % 4 == 1 || row == 0), answers("x", |row| row % 2 == 0)];
    assert!(!relations(one_exposed)[0].separated);
}

#[test]
fn a_curve_is_flagged_and_a_line_is_not() {
    let is_curved = |curve: fn(f64) -> f64| {
        let y = numbers("y", |row| curve(row) + row * 37.0 % 11.0);
        relations(vec![y, numbers("x", |row| row)])[0].curved
    };
    assert!(is_curved(|x| (x - 80.0).abs()));
    assert!(!is_curved(|x| 0.1 * x));
}

#[test]
fn neighbours_that_are_never_seen_together_get_a_regression_each() {
    let half = |name, parity| numbers(name, |row| if row % 2.0 == parity { row } else { f64::NAN });
    let found = relations(vec![numbers("y", |row| 2.0 * row), half("a", 0.0), half("b", 1.0)]);
    assert_eq!(found.len(), 2);
    for relation in found {
        assert_eq!(
            (relation.rows, relation.adjusted_for.len(), relation.step),
            (100, 0, Some(50.0))
        );
        assert!((relation.estimate - 100.0).abs() < 1e-3);
    }
}
