//! What the default learner says of simulated tables, alone, with beliefs and in a bootstrap.

use serde_json::Value;
use synod_data::{Table, Values};
use synod_graph::Dag;
use synod_testkit::{Kind, Simulation};

use crate::{Desk, list, number, reversed};

const CLINICAL: Simulation = Simulation::new(Simulation::CLINICAL, 15, 120, 3.0);

fn csv(table: &Table) -> String {
    let mut text = table.names().join(",") + "\n";
    for row in 0..table.row_count() {
        let cells = table.columns().iter().map(|column| match (column.values(), column.get(row)) {
            (_, None) => String::new(),
            (Values::Categorical(variable, _), Some(code)) => {
                variable.states()[code as usize].clone()
            }
            (Values::Numeric(_), Some(value)) => format!("{value:.4}"),
        });
        text += &(cells.collect::<Vec<_>>().join(",") + "\n");
    }
    text
}

/// Writes `t.csv`, and returns its graph.
fn draw(desk: &Desk, simulation: Simulation, seed: u64) -> Dag {
    let (dag, table) = simulation.draw(seed);
    desk.write("t.csv", csv(&table));
    dag
}

fn ends(edge: &Value) -> (usize, usize) {
    let node = |key: &str| edge[key].as_str().unwrap()[1..].parse().unwrap();
    (node("from"), node("to"))
}

fn f1(result: &Value, truth: &Dag) -> f64 {
    let found = list(&result["edges"]);
    let shared = found.iter().map(ends).filter(|&(from, to)| truth.adjacent(from, to)).count();
    2.0 * shared as f64 / (found.len() + truth.arcs().count()) as f64
}

fn beliefs_in(arcs: impl Iterator<Item = (usize, usize)>) -> String {
    let belief = |(from, to)| {
        let name = format!("f{from}_{to}");
        format!(
            "[features.{name}]\nkind = 'arc'\nfrom = 'x{from}'\nto = 'x{to}'\n\
             [[stage]]\nfeatures = ['{name}']\nodds = {{ {name} = 9 }}\n"
        )
    };
    arcs.map(belief).collect()
}

#[test]
fn a_table_with_numbers_gets_the_additive_score_and_test() {
    let desk = Desk::new();
    for line in ["learn", "learn --method gtt", "learn --method h2pc", "posterior --steps 1000"] {
        assert_eq!(desk.json(&format!("{line} clinic.csv"))["settings"]["score"], "additive");
    }
    for line in
        ["learn clinic.csv --method rhpc", "neighbors clinic.csv age", "test clinic.csv age site"]
    {
        assert_eq!(desk.json(line)["settings"]["test"], "additive");
    }
}

#[test]
fn arrows_are_well_supported_and_nearly_all_right() {
    let (desk, mut arrows, mut right) = (Desk::new(), 0, 0);
    for seed in 0..5 {
        let truth = draw(&desk, Simulation { rows: 600, ..CLINICAL }, seed);
        for edge in
            list(&desk.json("learn t.csv")["edges"]).iter().filter(|edge| edge["directed"] == true)
        {
            assert!(
                number(&edge["backward"]) <= 0.25 * number(&edge["confidence"]) + 1e-9,
                "{edge}"
            );
            let (from, to) = ends(edge);
            (arrows, right) = (arrows + 1, right + usize::from(truth.has_arc(from, to)));
        }
    }
    assert!(arrows > 50 && 100 * right >= 93 * arrows, "{right} of {arrows}");
}

#[test]
fn true_beliefs_help_and_one_does_no_harm() {
    let (desk, mut sums) = (Desk::new(), [0.0; 3]);
    for seed in 0..4 {
        let truth = draw(&desk, Simulation { rows: 70, ..CLINICAL }, seed);
        sums[0] += f1(&desk.json("learn t.csv"), &truth) / 4.0;
        for (sum, count) in sums[1..].iter_mut().zip([1, 8]) {
            desk.write("p.toml", beliefs_in(truth.arcs().take(count)));
            *sum += f1(&desk.json("learn t.csv --prior p.toml"), &truth) / 4.0;
        }
    }
    assert!(sums[1] > sums[0] - 0.02 && sums[2] > sums[0] + 0.04, "{sums:?}");
}

#[test]
fn with_beliefs_it_still_averages_and_describes_the_saved_model() {
    let desk = Desk::new();
    let truth = draw(&desk, CLINICAL, 1);
    desk.write("p.toml", beliefs_in(truth.arcs().take(1)));
    let result = desk.json("learn t.csv --prior p.toml --threshold 0.95 -o out");
    assert!(list(&result["edges"]).iter().all(|edge| number(&edge["confidence"]) > 0.95));
    assert!(
        list(&result["edges"]).len()
            < list(&desk.json("learn t.csv --prior p.toml")["edges"]).len()
    );

    let families = &desk.json("show out/model.synod")["networks"][0]["parents"];
    let spell = |(child, parents): (&String, &Value)| {
        let parents: Vec<_> = list(parents).iter().map(|parent| parent.as_str().unwrap()).collect();
        format!("[{child}|{}]", parents.join(":")).replace("|]", "]")
    };
    desk.write("graph.txt", families.as_object().unwrap().iter().map(spell).collect::<String>());
    let scored = desk.json("score graph.txt t.csv --score additive");
    assert!((number(&result["score"]) - number(&scored["score"])).abs() < 1e-9);
    let (from, to) = truth.arcs().next().unwrap();
    let has_arc = list(&families[format!("x{to}")]).contains(&format!("x{from}").into());
    assert_eq!(result["features"][format!("f{from}_{to}")], has_arc.to_string());
}

#[test]
fn a_bootstrap_of_a_score_adds_no_false_edges_and_loses_few_true_ones() {
    let desk = Desk::new();
    draw(&desk, Simulation::new(&[Kind::Nominal, Kind::Binary], 20, 100, 0.0), 1);
    for method in ["auto", "hc"] {
        let count = |flags| {
            list(&desk.json(&format!("learn t.csv --method {method} {flags}"))["edges"]).len()
        };
        assert!(count("--bootstrap 30") <= count("") + 1, "{method}");
    }
    let truth = draw(&desk, Simulation { rows: 500, ..CLINICAL }, 1);
    let once = f1(&desk.json("learn t.csv"), &truth);
    assert!(f1(&desk.json("learn t.csv --bootstrap 30"), &truth) >= once - 0.05);
}

#[test]
fn a_constant_column_stays_alone_and_split_votes_get_a_note() {
    let desk = Desk::new();
    let answers = (0..40).map(|row| format!("{},{},same\n", row % 2, row / 2 % 2));
    desk.write("k.csv", "a,b,k\n".to_owned() + &answers.collect::<String>());
    for score in ["adaptive", "additive"] {
        assert!(list(&desk.json(&format!("learn k.csv --score {score}"))["edges"]).is_empty());
    }
    let table = csv(&Simulation::new(&[Kind::Normal], 2, 200, 1.0).draw(1).1);
    let copied = table.lines().skip(1).map(|line| {
        let (x, y) = line.split_once(',').unwrap();
        format!("{x},{x},{x},{x},{y}\n")
    });
    desk.write("c.csv", "a,b,c,d,y\n".to_owned() + &copied.collect::<String>());
    assert!(desk.notes("learn c.csv").contains("split on which: `y` with"));
}

#[test]
fn the_average_ignores_threads_and_the_order_of_rows_and_columns() {
    let desk = Desk::new();
    let words = Simulation::new(&[Kind::Words, Kind::Binary], 10, 200, 3.0);
    for simulation in
        [Simulation { gaps: 0.1, ..CLINICAL }, words, Simulation { gaps: 0.1, ..words }]
    {
        draw(&desk, simulation, 1);
        desk.write("r.csv", reversed(&desk.read("t.csv")));
        assert_eq!(desk.json("learn t.csv --threads 1"), desk.json("learn r.csv --threads 3"));
    }
}
