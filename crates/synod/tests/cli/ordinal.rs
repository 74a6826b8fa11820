use serde_json::json;
use synod_testkit::assert_close;

use crate::{Desk, number};

const ANSWERS: [&str; 3] = ["never", "sometimes", "always"];
const STUDY: &str =
    "[variables.often]\ntype = 'ordinal'\nstates = ['never', 'sometimes', 'always']";

/// `dose` rises with `often`, and so falls along the alphabet. `ranks.csv` has numbers for the words.
fn survey() -> Desk {
    let desk = Desk::new();
    let (mut words, mut ranks) = ("often,dose\n".to_owned(), "often,dose\n".to_owned());
    for row in 0..60_usize {
        let dose = (row % 3) as f64 + (row * 7 % 20) as f64 / 9.0;
        words += &format!("{},{dose}\n", ANSWERS[row % 3]);
        ranks += &format!("{},{dose}\n", row % 3);
    }
    desk.write("words.csv", words);
    desk.write("ranks.csv", ranks);
    desk.write("s.toml", STUDY);
    desk
}

#[test]
fn inspect_shows_the_order() {
    let desk = survey();
    let column = &desk.json("inspect words.csv --study s.toml")["columns"][0];
    assert_eq!((&column["type"], &column["states"]), (&json!("ordinal"), &json!(ANSWERS)));
    assert!(
        desk.run("inspect words.csv --study s.toml")
            .contains("never (20) < sometimes (20) < always (20)")
    );
}

#[test]
fn a_sign_comes_from_the_declared_order_and_never_from_the_alphabet() {
    let desk = survey();
    let z = |table: &str| {
        number(&desk.json(&format!("test {table} often dose --test fisher-z"))["statistic"])
    };
    assert!(z("ranks.csv") > 5.0);
    assert_close(z("words.csv --study s.toml"), z("ranks.csv"), 1e-12);
    desk.fails("test words.csv often dose --test fisher-z", &["`often`", "type = \"ordinal\""]);
}

#[test]
fn the_order_holds_for_a_model_that_was_fitted_without_it() {
    let desk = survey();
    desk.run("fit [often][dose|often] words.csv -o alphabetical.synod");
    assert_eq!(
        desk.json("score alphabetical.synod words.csv --study s.toml --score bge")["by_variable"]["often"],
        desk.json("score [often] ranks.csv --score bge")["by_variable"]["often"]
    );
    assert_eq!(
        desk.run("predict alphabetical.synod words.csv --target dose --study s.toml"),
        desk.run("predict alphabetical.synod words.csv --target dose")
    );
}

#[test]
fn the_order_survives_shards_and_folds() {
    let desk = survey();
    // This score refuses three words without an order.
    let line = "learn words.csv --study s.toml --method hc --score bge --bootstrap 4 --target dose";
    desk.run(&format!("{line} --shard 1/1 -o shards"));
    assert_eq!(desk.json("merge shards"), desk.json(line));
}
