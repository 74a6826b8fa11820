use synod_data::{GAP, Variable};
use synod_graph::Constraints;
use synod_io::{Dialect, ReadError, Sheet, Study};

use crate::{assert_fails, read, source};

const TABLE: &str = "a,b,c\nx,24,p\ny,25,q\n?,31,p\n";

fn constraints(structure: &str) -> Result<Constraints, ReadError> {
    let text = format!("[structure]\n{structure}");
    Study::parse(&source("s.toml", &text))?.constraints(&read(TABLE, &text)?.table, None)
}

#[test]
fn gaps_and_cuts_are_applied() {
    let table =
        read(TABLE, "missing = ['?']\nignore = ['c']\nvariables.b.cuts = [25, 30]").unwrap().table;
    assert_eq!(table.codes().unwrap(), [[0, 1, GAP], [0, 1, 2]]);
}

#[test]
fn a_ban_holds_one_way_or_both() {
    let found = constraints("forbid = ['a -> b', 'b -- c']").unwrap();
    assert_eq!(
        [(0, 1), (1, 0), (1, 2), (2, 1)].map(|(from, to)| found.allows(from, to)),
        [false, true, false, false]
    );
}

#[test]
fn a_star_takes_the_columns_that_no_tier_names() {
    let listed = constraints("tiers = [['a', 'c'], ['b']]").unwrap();
    assert_eq!(constraints("tiers = [['*'], ['b']]").unwrap(), listed);
    assert_eq!(constraints("tiers = [['a', '*'], ['b']]").unwrap(), listed);
    assert_fails(read(TABLE, "structure.tiers = [['*'],\n['*']]"), &["line 2", "only one tier"]);
    assert_fails(read(TABLE, "structure.roots = ['*']"), &["line 1", "`*`"]);
}

#[test]
fn a_column_named_star_keeps_its_name() {
    let text = "structure.tiers = [['*'], ['b']]";
    let table = read("*,b,c\nx,p,p\ny,q,q\n", text).unwrap().table;
    let knowledge = Study::parse(&source("s.toml", text)).unwrap().knowledge(&table, None).unwrap();
    assert_eq!(knowledge.tiers, ["*", "b"].map(|name| [table.position(name).unwrap()]));
}

#[test]
fn faults_name_their_line() {
    assert_fails(read(TABLE, "\nignor = ['a']"), &["s.toml, line 2", "ignor"]);
    assert_fails(read(TABLE, "\n\n[variables.bb]\nbins = 2"), &["line 3", "did you mean `b`"]);
    assert_fails(read(TABLE, "[variables.b]\nbins = 2\ncuts = [1]"), &["line 1", "only one"]);
    assert_fails(constraints("require = ['a => b']"), &["line 2", "not an arc"]);
    assert_fails(constraints("require = ['a -> b', 'b -> a']"), &["cycle"]);
    assert_fails(constraints("require = ['a -> b']\ntiers = [['b'], ['a']]"), &["a -> b", "tiers"]);
}

const ORDINAL: &str =
    "[variables.often]\ntype = 'ordinal'\nstates = ['never', 'seldom', 'always']\n";

#[test]
fn ordinal_numbers_ascend_by_value_however_many() {
    let rows: String = (0..15).rev().map(|number| format!("{}\n", 3 * number - 6)).collect();
    let table = read(format!("n\n{rows}"), "variables.n.type = 'ordinal'").unwrap().table;
    let ascending: Vec<_> = (0..15).map(|number| (3 * number - 6).to_string()).collect();
    assert_eq!(table.variables().unwrap()[0].states(), ascending);
    assert!(table.columns()[0].is_ordinal());
    let rows: String = (0..300).map(|number| format!("{number}\n")).collect();
    assert_fails(
        read(format!("n\n{rows}"), "variables.n.type = 'ordinal'"),
        &["300", "continuous"],
    );
}

#[test]
fn ordinal_words_need_their_states() {
    let words = "often\nalways\nnever\nseldom\n";
    assert_fails(
        read(words, "variables.often.type = 'ordinal'"),
        &["line 2", "alphabet", "`states`"],
    );
    let table = read(words, ORDINAL).unwrap().table;
    assert!(table.columns()[0].is_ordinal());
    assert_eq!(table.codes().unwrap(), [[2, 0, 1]]);
    let only_listed = read(words, &ORDINAL.replace("type = 'ordinal'", "")).unwrap().table;
    assert!(!only_listed.columns()[0].is_ordinal());
}

#[test]
fn a_gate_stays_ordinal_but_not_applicable_is_no_part_of_an_order() {
    let study = format!(
        "{ORDINAL}[variables.pain]\ntype = 'ordinal'\napplies_when = {{ often = ['seldom', 'always'] }}"
    );
    let reading = read("often,pain\nalways,3\nnever,\nseldom,1\nnever,n/a\n", &study).unwrap();
    let [often, pain] = reading.table.columns() else { panic!("there are two columns") };
    assert!(often.is_ordinal() && !pain.is_ordinal());
    assert_eq!(pain.categories().unwrap().1, [1, 2, 0, 2]);
    assert!(reading.notes[0].contains("no part of the order"));
}

#[test]
fn the_states_of_a_model_are_ordinal_only_in_the_order_of_the_study() {
    let sheet =
        Sheet::parse(&source("t.csv", "often\nalways\nnever\n"), &Dialect::default()).unwrap();
    let study = Study::parse(&source("s.toml", ORDINAL)).unwrap();
    for (states, is_ordinal) in
        [(["never", "seldom", "always"], true), (["always", "never", "seldom"], false)]
    {
        let schema = [Variable::new("often", states).unwrap()];
        let table = sheet.table_with(&study, &[], &schema).unwrap().table;
        assert_eq!(table.variables().unwrap(), schema);
        assert_eq!(table.columns()[0].is_ordinal(), is_ordinal);
    }
}
