use synod_data::GAP;
use synod_graph::Constraints;
use synod_io::{ReadError, Study};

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
fn faults_name_their_line() {
    assert_fails(read(TABLE, "\nignor = ['a']"), &["s.toml, line 2", "ignor"]);
    assert_fails(read(TABLE, "\n\n[variables.bb]\nbins = 2"), &["line 3", "did you mean `b`"]);
    assert_fails(read(TABLE, "[variables.b]\nbins = 2\ncuts = [1]"), &["line 1", "only one"]);
    assert_fails(constraints("require = ['a => b']"), &["line 2", "not an arc"]);
    assert_fails(constraints("require = ['a -> b', 'b -> a']"), &["cycle"]);
    assert_fails(constraints("require = ['a -> b']\ntiers = [['b'], ['a']]"), &["a -> b", "tiers"]);
}
