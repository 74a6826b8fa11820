//! Graphs and knowledge as other programs write them.

use std::path::Path;

use synod_graph::Constraints;
use synod_io::{NamedGraph, ReadError, Sheet, Study, forbid_arcs, require_arcs};

use crate::{assert_fails, source};

const DAGITTY: &str = include_str!("../../../../fixtures/graphs/twin_dagitty.txt");
const TETRAD: &str = include_str!("../../../../fixtures/graphs/twin_tetrad.txt");
const MATRIX: &str = include_str!("../../../../fixtures/graphs/twin_matrix.csv");
const STRENGTHS: &str = include_str!("../../../../fixtures/graphs/twin_strengths.csv");
const KNOWLEDGE: &str = include_str!("../../../../fixtures/graphs/knowledge_tetrad.txt");

fn read(text: impl AsRef<[u8]>) -> Result<NamedGraph, ReadError> {
    NamedGraph::parse(&source("g", text))
}

/// The edges as `a>b` and `a-b`, and the latent variables as `u:a,b`, sorted.
#[track_caller]
fn parts(text: impl AsRef<[u8]>) -> Vec<String> {
    let graph = read(text).unwrap();
    let mut parts = Vec::new();
    for edge in &graph.edges {
        let (a, b) = (&graph.names[edge.from], &graph.names[edge.to]);
        parts.push(if edge.directed {
            format!("{a}>{b}")
        } else {
            format!("{}-{}", a.min(b), a.max(b))
        });
    }
    for (name, children) in &graph.latent {
        let mut children: Vec<_> = children.iter().map(|&child| &*graph.names[child]).collect();
        children.sort_unstable();
        parts.push(format!("{name}:{}", children.join(",")));
    }
    parts.sort();
    parts
}

#[test]
fn each_program_gives_the_same_graph() {
    for text in [DAGITTY, TETRAD, MATRIX, STRENGTHS] {
        for saved in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let expected = ["age>blood pressure", "age>bmi", "bmi>blood pressure", "diet-sport"];
            assert_eq!(parts(&saved), expected, "{text}");
            assert!(read(&saved).unwrap().names.contains(&"shoe".to_owned()), "{text}");
        }
    }
    for text in [DAGITTY, MATRIX] {
        // An empty cell counts as 0, so a matrix can spare its last one.
        for length in 1..text.trim_end().len() - 1 {
            assert!(read(&text[..length]).is_err(), "{}", &text[..length]);
        }
    }
}

#[test]
fn bootstrap_strengths_are_confidences() {
    let graph = read(STRENGTHS).unwrap();
    assert_eq!(graph.confidences, [1.0, 0.9, 0.75, 0.6].map(Some));
    assert!(graph.is_learned && graph.notes[0].contains("2 pairs at 0.5 or less"));
    // Without shares under `direction`, a strength is a p-value or a size, and each row is an edge.
    assert_eq!(parts("from,to,strength\na,b,0.001\n"), ["a>b"]);
    assert_eq!(parts("from,to,strength,direction\na,b,0.1,up\n"), ["a>b"]);
    assert_fails(read("from,to,strength,direction\na,b,12,0.5\n"), &["line 2", "`12`"]);

    let resampled =
        "Graph Nodes:\na,b\n\nGraph Edges:\n1. a --> b [a --> b]:0.75;[no edge]:0.25;\n";
    assert_eq!(read(resampled).unwrap().confidences, [Some(0.75)]);
}

#[test]
fn no_edge_is_taken_for_questions_or_totals() {
    let rows = "a,x\na,y\na,z\nb,x\nb,y\nb,z\nc,x\nc,y\nc,z\n";
    let edges = parts(format!("from,to\ndays in bed,weight at birth\n{rows}Total,7\n"));
    assert_eq!(edges.len(), 11);
    assert!(edges.contains(&"days in bed>weight at birth".to_owned()));
}

#[test]
fn a_column_of_marks_says_how_each_edge_runs() {
    assert_eq!(parts("from,to,kind\na,b,-->\nb,c,---\nc,d,<--\n"), ["a>b", "b-c", "d>c"]);
    assert_eq!(parts("from,edge,to\na,->,b\nb,<->,c\n"), parts("dag { a -> b\nb <-> c }"));
    assert_eq!(parts("from,to,remark\na,b,--\nb,c,sure\n"), ["a>b", "b>c"]);
    assert_fails(read("from,to,kind\na,b,-->\nb,c,o->\n"), &["line 3", "`o->`"]);
    assert_fails(read("from,to,kind,directed\na,b,---,true\n"), &["line 2", "contradicts"]);
}

#[test]
fn a_line_that_an_edge_list_skips_is_named() {
    let graph = read("from,to\na,b\nfrom,to\nb,c\n").unwrap();
    assert!(graph.notes[0].starts_with("g: line 3"), "{:?}", graph.notes);
}

#[test]
fn a_matrix_is_read_as_r_pandas_and_spreadsheets_save_it() {
    for text in [
        "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 0 0 1\n\"c\" 0 0 0\n",
        "  a b c\na 0 1 0\nb 0 0 1\nc 0 0 0\n",
        "a,b,c\n0,1,0\n0,0,1\n0,0,0\n",
        ",a,b,c\n0,0.0,1.0,0.0\n1,0.0,0.0,1.0\n2,0.0,0.0,0.0\n",
        "cause;a;b;c;\nb;;;1;\na;;1;;\nc;;;;\n;;;;\n",
        "\ta\tb\tc\na\tFALSE\tTRUE\tFALSE\nb\tFALSE\tFALSE\tTRUE\nc\tFALSE\tFALSE\tFALSE\n",
    ] {
        assert_eq!(parts(text), ["a>b", "b>c"], "{text}");
        assert!(read(text).unwrap().notes[0].contains("from its row to its column"));
    }
    assert_eq!(parts("\"\",\"from\",\"to\"\n\"1\",1,0\n\"2\",0,2\n"), ["0>2", "1>0"]);
}

#[test]
fn latent_variables_become_common_causes() {
    assert_eq!(parts("dag { u [latent] u -> {a b} a -> b }"), ["a>b", "u:a,b"]);
    assert_eq!(parts("dag { b <-> a; a -> b }"), ["a <-> b:a,b", "a>b"]);
    assert_eq!(
        parts("dag { {u v} [unobserved] x -> u -> v -> y; u -> z; w <-> v }"),
        ["u:y,z", "v <-> w:w,y", "v:y", "x>y", "x>z"]
    );
    let tetrad = "Graph Nodes:\n(u);a;b;c\n\nGraph Edges:\n1. u --> a\n2. u --> b\n3. b <-> c\n";
    assert_eq!(parts(tetrad), ["b <-> c:b,c", "u:a,b"]);
    let graph = read(tetrad).unwrap();
    assert_eq!(graph.names, ["a", "b", "c"]);
    assert!(graph.notes[0].contains("`u` as latent") && graph.notes[1].contains("`b <-> c`"));
}

#[test]
fn what_a_graph_cannot_hold_is_refused_by_name() {
    let tetrad = |edge: &str| format!("Graph Nodes:\na;b\n\nGraph Edges:\n1. {edge}");
    let group = |prefix: &str, count: usize| {
        (0..count).map(|node| format!("{prefix}{node} ")).collect::<String>()
    };
    for (text, parts) in [
        ("pag { a -> b }".to_owned(), ["PAG", "`dag`"]),
        ("dag {\na @-> b }".to_owned(), ["line 2", "`a @-> b` has a circle"]),
        ("dag {\ns [selected] }".to_owned(), ["line 2", "`s` is marked `selected`"]),
        ("dag { a -> b\nb -> a }".to_owned(), ["line 2", "cycle"]),
        ("dag { u [latent] a -> u -> b -> a }".to_owned(), ["cycle", "latent"]),
        ("dag { u [latent] a -- u }".to_owned(), ["a -- u", "latent end"]),
        ("dag { a -> b".to_owned(), ["line 1", "cut off"]),
        (format!("dag {}", "{".repeat(100_000)), ["nested", "limit"]),
        (format!("dag {{ {} }}", group("a", 20_001)), ["variables", "limit"]),
        (
            format!("dag {{ {{{}}} -> {{{}}} }}", group("a", 2000), group("b", 2000)),
            ["edges", "limit"],
        ),
        (tetrad("a o-> b"), ["line 5", "`a o-> b` has a circle"]),
        (tetrad("a --> c"), ["line 5", "`c` is not listed"]),
        (tetrad("a --"), ["line 5", "cut off"]),
        ("Graph Nodes:\na;b".to_owned(), ["Graph Edges:", "cut off"]),
        (",a,b\na,0,-1\nb,1,0\n".to_owned(), ["line 2", "`-1` in column `b`"]),
        (",a,b\na,0,1\nc,0,0\n".to_owned(), ["line 3", "the row `c`"]),
        (",a,b\na,0,1\n".to_owned(), ["no row for `b`", "cut off"]),
        ("0,1,0\n0,0,1\n0,0,0\n".to_owned(), ["line 1", "names of its variables"]),
    ] {
        assert_fails(read(text), &parts);
    }
}

#[test]
fn dagitty_text_reads_back() {
    let written = |text: &str| read(text).unwrap().encode_for_dagitty(Path::new("g")).unwrap();
    for text in [DAGITTY, r#"dag { "6\" größe" -> b <-> c; u [latent] u -> {b c} }"#] {
        assert_eq!(parts(written(text).0), parts(text));
    }
    let (bytes, notes) = written("from,to\nnode,node_\n");
    assert_eq!(parts(bytes), ["node__>node_"]);
    assert!(notes[0].contains("`node`, which became `node__`"));
}

/// The constraints of `study` on the columns `a` to `d`.
fn constraints(study: Result<Study, ReadError>) -> Result<Constraints, ReadError> {
    let study = study?;
    let rows = [["x"; 4], ["y"; 4], ["x"; 4], ["y"; 4]];
    let table = Sheet::from_rows(["a", "b", "c", "d"], rows)?.table(&study)?.table;
    study.constraints(&table, None)
}

fn study(text: &str) -> Result<Study, ReadError> {
    Study::parse(&source("study", text))
}

#[test]
fn tetrad_knowledge_is_a_study() {
    for (knowledge, structure) in [
        (
            KNOWLEDGE,
            "tiers = [['a'], ['b', 'c']]\nforbid = ['b -- c', 'd -> a']\nrequire = ['a -> b']",
        ),
        (
            "addtemporal\n0- a\n1 b\n2 c d",
            "tiers = [['a'], ['b'], ['c', 'd']]\nforbid = ['a -> c', 'a -> d']",
        ),
        (
            "/knowledge comma\nforbiddengroup\na, \"b\"\nc, d",
            "forbid = ['a -> c', 'a -> d', 'b -> c', 'b -> d']",
        ),
        ("/knowledge\ntierstructure time\n1 d\n2 a b", "forbid = ['a -> d', 'b -> d']"),
    ] {
        let expected = constraints(study(&format!("[structure]\n{structure}"))).unwrap();
        assert_eq!(constraints(study(knowledge)).unwrap(), expected, "{knowledge}");
    }
    let crowd: String = (0..2000).map(|node| format!(" v{node}")).collect();
    for (body, parts) in [
        ("addtemporal\n1 a e".to_owned(), ["line 3", "`e`"]),
        ("addtemporal\na b".to_owned(), ["line 3", "its number"]),
        ("forbiddirect\na".to_owned(), ["line 3", "two names"]),
        ("requiredgroup\na b".to_owned(), ["line 3", "cut off"]),
        ("forbiddi".to_owned(), ["line 2", "`forbiddirect`"]),
        (format!("addtemporal\n1*{crowd}"), ["line 3", "limit"]),
    ] {
        assert_fails(constraints(study(&format!("/knowledge\n{body}"))), &parts);
    }
}

#[test]
fn lists_of_arcs_add_to_a_study() {
    let with = |required: &str, forbidden: &str| {
        let known = study("[structure]\nroots = ['a']")?;
        let known = require_arcs(known, &source("white.csv", format!("from,to\n{required}")))?;
        forbid_arcs(known, &source("black.csv", format!("from,to\n{forbidden}")))
    };
    let same = "[structure]\nroots = ['a']\nrequire = ['a -> b']\nforbid = ['c -- d', 'b -> c']";
    assert_eq!(
        constraints(with("a,b", "c,d\nd,c\nb,c")).unwrap(),
        constraints(study(same)).unwrap()
    );

    assert_fails(constraints(with("", "a,b\nb,dd")), &["black.csv, line 3", "`dd`"]);
    assert_fails(constraints(with("b,c\nc,b", "")), &["white.csv, line 2", "one direction"]);
    assert_fails(constraints(with("b,c", "b,c")), &["study, white.csv and black.csv", "b -> c"]);
    let without_d = |known: Result<Study, _>| constraints(known.map(|it| it.ignoring(["d"])));
    assert!(without_d(with("", "c,d")).is_ok());
    assert_fails(without_d(with("c,d", "")), &["white.csv, line 2", "left out"]);
    assert_fails(forbid_arcs(Study::default(), &source("g", "dag { a <-> b }")), &["latent"]);
}
