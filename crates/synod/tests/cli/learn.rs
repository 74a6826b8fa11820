use serde_json::{Value, json};
use synod_testkit::assert_close;

use crate::{CLINIC, Desk, list, number, reversed, rows};

/// `c` follows `a` and `b`, `d` follows `c`, and `e` stands alone.
const COLLIDER: &str = "network n {}
variable a { type discrete [2] { n, y }; }
variable b { type discrete [2] { n, y }; }
variable c { type discrete [2] { n, y }; }
variable d { type discrete [2] { n, y }; }
variable e { type discrete [2] { n, y }; }
probability (a) { table 0.5, 0.5; }
probability (b) { table 0.5, 0.5; }
probability (c | a, b) { (n, n) 0.95, 0.05; (n, y) 0.5, 0.5; (y, n) 0.4, 0.6; (y, y) 0.05, 0.95; }
probability (d | c) { (n) 0.7, 0.3; (y) 0.3, 0.7; }
probability (e) { table 0.5, 0.5; }";

pub(crate) fn collider() -> Desk {
    let desk = Desk::new();
    desk.write("true.bif", COLLIDER);
    desk.run("sample true.bif --rows 3000 -o rows.csv");
    desk
}

#[test]
fn a_collider_is_found_and_a_lone_node_survives() {
    let desk = collider();
    let result = desk.json("learn rows.csv --method tabu -o out");
    assert_eq!(edges(&result), ["a>c", "b>c", "c>d"]);
    assert!(list(&result["edges"]).iter().all(|edge| edge["sign"] == "+"));
    assert_eq!(desk.json("show out/model.synod")["variables"], json!(["a", "b", "c", "d", "e"]));
    assert_eq!(
        desk.json("score out/result.json rows.csv")["score"],
        desk.json("score true.bif rows.csv")["score"]
    );
}

const METHODS: [&str; 9] = ["auto", "rhpc", "pc", "gtt", "hc", "tabu", "mmhc", "h2pc", "rsmax2"];

fn edges(result: &Value) -> Vec<String> {
    let spell = |edge: &Value| {
        format!(
            "{}{}{}",
            edge["from"].as_str().unwrap(),
            if edge["directed"] == true { ">" } else { "-" },
            edge["to"].as_str().unwrap()
        )
    };
    list(&result["edges"]).iter().map(spell).collect()
}

#[test]
fn every_method_finds_the_true_skeleton() {
    let desk = collider();
    desk.write("order.toml", "structure.tiers = [['a', 'b'], ['c'], ['d']]");
    for method in METHODS {
        let flags = match method {
            // At the usual level, a method by tests alone errs on one pair in twenty.
            "rhpc" | "pc" => "--alpha 0.001",
            // It never reverses an arc, so a wrong first one costs an extra edge, and K2 lets chance edges in.
            "gtt" => "--study order.toml --score bic",
            _ => "",
        };
        desk.run(&format!("learn rows.csv --method {method} {flags} -o out"));
        let compared = desk.json("compare out/result.json true.bif");
        assert_eq!([&compared["recall"], &compared["precision"]], [1.0; 2], "{method}");
    }
    assert_eq!(
        edges(&desk.json("learn rows.csv --method rhpc --alpha 0.001")),
        ["a>c", "b>c", "c>d"]
    );
    assert_eq!(desk.json("neighbors rows.csv d --alpha 0.001")["neighbors"], json!(["c"]));
    assert_eq!(
        edges(&desk.json("neighbors rows.csv d --alpha 0.001 --depth 2")),
        ["d-c", "c-a", "c-b"]
    );
}

#[test]
fn tests_equal_bnlearn() {
    let desk = Desk::new();
    for row in rows(include_str!("../../../../fixtures/bnlearn_tests.csv")) {
        let given: String =
            row[3].split_whitespace().map(|name| format!(" --given {name}")).collect();
        let result =
            desk.json(&format!("test clinic.csv {} {}{given} --test {}", row[1], row[2], row[0]));
        for (key, expected) in ["statistic", "df", "p"]
            .into_iter()
            .zip(&row[4..])
            .filter(|(_, expected)| !expected.is_empty())
        {
            assert!(
                (number(&result[key]) - expected.parse::<f64>().unwrap()).abs() < 1e-8,
                "{row:?}: {result}"
            );
        }
    }
}

/// The clinic with a gap in every seventh cell.
pub(crate) fn with_gaps() -> String {
    let blank = |(row, line): (usize, &str)| {
        let cells = line
            .split(',')
            .enumerate()
            .map(|(column, cell)| if row > 0 && (3 * row + column) % 7 == 0 { "" } else { cell });
        cells.collect::<Vec<_>>().join(",") + "\n"
    };
    CLINIC.lines().enumerate().map(blank).collect()
}

#[test]
fn the_consensus_ignores_threads_order_and_sharding() {
    let desk = Desk::new();
    desk.write("a.csv", with_gaps());
    desk.write("b.csv", reversed(&with_gaps()));
    for method in ["auto", "rhpc", "tabu --subsample 0.7"] {
        let flags =
            format!("--method {method} --bootstrap 10 --threshold auto --target relapse --seed 5");
        let whole = desk.run(&format!("learn a.csv {flags} --threads 1 --json -o whole"));
        assert_eq!(desk.run(&format!("learn b.csv {flags} --threads 2 --json")), whole);
        for (part, file) in [(1, "a"), (2, "b"), (3, "a")] {
            desk.run(&format!("learn {file}.csv {flags} --shard {part}/3 -o part{part}"));
        }
        assert_eq!(desk.run("merge part3 part1 part2 --json -o merged"), whole);
        assert_eq!(desk.bytes("merged/model.synod"), desk.bytes("whole/model.synod"));
    }
}

#[test]
fn shards_must_be_all_of_one_run() {
    let desk = Desk::new();
    desk.write("other.csv", with_gaps());
    for (line, folder) in [
        ("clinic.csv --shard 1/2", "a"),
        ("clinic.csv --shard 2/2 --seed 9", "b"),
        ("other.csv --shard 2/2", "c"),
    ] {
        desk.run(&format!("learn {line} --method hc --bootstrap 4 -o {folder}"));
    }
    desk.fails("merge a", &["missing: 2"]);
    desk.fails("merge a a", &["both shard 1"]);
    desk.fails("merge a b", &["different runs", "--seed"]);
    desk.fails("merge a c", &["different runs", "the table"]);
    desk.write("cut.json", &desk.bytes("a/shard-1-of-2.json")[..500]);
    desk.fails("merge cut.json", &["cut.json", "run its job again"]);
}

#[test]
fn shards_must_agree_on_what_the_study_means() {
    let desk = Desk::new();
    let shard = |study: &str, part: usize| {
        desk.write("s.toml", study);
        desk.run(&format!(
            "learn clinic.csv --study s.toml --method hc --bootstrap 2 --shard {part}/2 -o shards"
        ));
    };
    let latent = |child: &str| format!("[[latent]]\nname = 'diet'\nchildren = ['{child}']");
    let stage = "[variables.stage]\nstates = ['i', 'ii', 'iii', 'iv']";
    for (first, second, difference) in [
        ("structure.orient = ['age -> bmi']", "structure.orient = ['bmi -> age']", "`orient`"),
        ("", "structure.orient = ['bmi -> age']", "`orient`"),
        (&latent("bmi"), &latent("age"), "`latent`"),
        ("", "structure.roots = ['age']", "`roots`"),
        ("", "structure.forbid = ['age -> bmi']", "`forbid`"),
        (stage, &format!("{stage}\ntype = 'ordinal'"), "ordinal"),
    ] {
        shard(first, 1);
        shard(second, 2);
        desk.fails("merge shards", &["different runs", difference]);
    }
    shard("structure.orient = ['age -> bmi']", 1);
    shard("# The same in other words.\n[structure]\norient = ['bmi <- age']", 2);
    desk.run("merge shards");
}

#[test]
fn folds_get_the_same_bins_in_any_order_and_from_shards() {
    let desk = Desk::new();
    desk.write("a.csv", with_gaps());
    desk.write("b.csv", reversed(&with_gaps()));
    desk.write("s.toml", "variables.age.bins = 4");
    let flags = "--study s.toml --bins 2 --ignore marker --ignore site --method hc --bootstrap 4 --target pressure";
    let whole = desk.json(&format!("learn a.csv {flags}"));
    assert_eq!(desk.json(&format!("learn b.csv {flags}")), whole);
    desk.run(&format!("learn a.csv {flags} --shard 1/2 -o shards"));
    desk.run(&format!("learn b.csv {flags} --shard 2/2 -o shards"));
    assert_eq!(desk.json("merge shards"), whole);
}

#[test]
fn a_shard_of_format_one_opens() {
    let desk = Desk::new();
    desk.write("old.json", include_bytes!("../../../../fixtures/simulated_shard_v1.json"));
    let result = desk.json("merge old.json");
    assert_eq!((&result["rows"], &result["settings"]["bootstrap"]), (&json!(120), &json!(20)));
    assert!(edges(&result).contains(&"age>pressure".to_owned()));
}

#[test]
fn knowledge_holds_in_every_method_and_output() {
    let desk = Desk::new();
    desk.write("gaps.csv", with_gaps());
    desk.write("s.toml", "[structure]\nmax_parents = 2\nroots = ['stage']\ntiers = [['pressure'], ['age', 'bmi']]\nrequire = ['site -> age']\nforbid = ['stage -- relapse']\n[[latent]]\nname = 'diet'\nchildren = ['bmi']");
    for (method, resampling) in METHODS
        .into_iter()
        .flat_map(|method| [(method, ""), (method, "--bootstrap 8 --threshold 0.1")])
    {
        let result = desk
            .json(&format!("learn gaps.csv --study s.toml --method {method} {resampling} -o out"));
        let mut in_model = Vec::new();
        for (child, parents) in
            desk.json("show out/model.synod")["networks"][0]["parents"].as_object().unwrap()
        {
            in_model.extend(
                list(parents).iter().map(|parent| format!("{}>{child}", parent.as_str().unwrap())),
            );
        }
        for edges in [edges(&result), in_model] {
            assert!(edges.contains(&"site>age".to_owned()), "{method} {edges:?}");
            for edge in &edges {
                let into_root = edge.contains("stage") && !edge.starts_with("stage>");
                let backwards = (edge.contains("age") && !edge.contains("stage")
                    || edge.contains("bmi"))
                    && edge.contains("pressure")
                    && !edge.starts_with("pressure>");
                let parents = edge.split_once('>').map_or(0, |(_, child)| {
                    edges.iter().filter(|other| other.ends_with(&format!(">{child}"))).count()
                });
                assert!(
                    !into_root && !backwards && edge != "stage>relapse" && parents <= 2,
                    "{method} {edge}"
                );
            }
        }
        assert_eq!(result["latent"], json!([{"name": "diet", "children": ["bmi"]}]));
    }
}

#[test]
fn an_orientation_keeps_to_the_parent_limit_and_is_scored() {
    let desk = collider();
    desk.write("s.toml", "ignore = ['b', 'e']\nstructure.orient = ['a -> c', 'd -> c']");
    let limited = desk.json("learn rows.csv --method hc --study s.toml --max-parents 1");
    assert_eq!(edges(&limited), ["a>c", "c-d"]);
    let free = desk.json("learn rows.csv --method hc --study s.toml -o out");
    assert!(free["notes"].to_string().contains("makes a collider"));
    assert_eq!(free["score"], desk.json("score out/result.json rows.csv")["score"]);
}

#[test]
fn the_model_takes_raw_numbers_and_predicts_as_it_answers() {
    let desk = Desk::new();
    let result =
        desk.json("learn clinic.csv --method rhpc --bootstrap 20 --target pressure -o out");
    let r2 = |way: &str| number(&result["target"]["prediction"][way]["r2"]);
    assert!(r2("blanket") > 0.2 && r2("baseline") <= 0.0);
    desk.write("new.csv", "id,age,bmi\n7,71.5,\n");
    let answer = desk.json("query out/model.synod pressure --given age=71.5");
    let predicted = desk.json("predict out/model.synod new.csv --target pressure");
    for (state, p) in list(&predicted["states"]).iter().zip(list(&predicted["probabilities"][0])) {
        assert_close(
            number(p),
            number(&answer["posterior"]["pressure"][state.as_str().unwrap()]),
            1e-12,
        );
    }
    assert!(
        desk.run("predict out/model.synod new.csv --target pressure --keep id")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("7,>=")
    );
}

#[test]
fn awkward_tables_get_notes_and_finite_results() {
    let desk = Desk::new();
    let extend = |(row, line): (usize, &str)| {
        let cell = |place: usize| line.split(',').nth(place).unwrap();
        let value = |place: usize| cell(place).parse::<f64>().unwrap();
        if row == 0 {
            format!("{line},id,same,months,sum,copy\n")
        } else {
            format!("{line},{row},1,{},{},{}\n", 12.0 * value(0), value(3) + value(5), cell(1))
        }
    };
    let table: String = CLINIC.lines().enumerate().map(extend).collect();
    desk.write("odd.csv", &table);
    desk.write("short.csv", table.lines().take(6).collect::<Vec<_>>().join("\n"));
    for method in METHODS {
        let text = desk.run(&format!("learn odd.csv --method {method} --target bmi --json -o out"));
        for note in [
            "`id` looks like an identifier",
            "`same` has only",
            "`age` and `months` are collinear",
            "`copy` and `site` are collinear",
            "`sum` is collinear with `bmi` and `pressure`",
        ] {
            assert!(text.contains(note) && !text.contains("null"), "{method}: {note}: {text}");
        }
        let text = desk.run(&format!(
            "learn short.csv --method {method} --bootstrap 5 --threshold auto --json"
        ));
        assert!(text.contains("more columns") && !text.contains("null"));
    }
    let columns = desk.json("inspect odd.csv");
    assert_eq!(
        [0, 1, 8].map(|column| columns["columns"][column]["type"].clone()),
        ["continuous", "categorical", "ignored"]
    );
    desk.fails("learn clinic.csv --method rhpc --score bic", &["uses no score"]);
    desk.fails("learn clinic.csv --method hc --score bge", &["`site`", "--ignore"]);
}

#[test]
fn skip_logic_is_checked_in_every_command() {
    let desk = Desk::new();
    desk.write("t.csv", "smokes,packs\nyes,few\nno,\nyes,many\nno,few\n");
    desk.write("s.toml", "variables.packs.applies_when = { smokes = 'yes' }");
    desk.fails("learn t.csv --study s.toml", &["line 5", "applies only when"]);
}
