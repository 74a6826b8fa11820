use std::io::Write;
use std::process::Stdio;

use synod_testkit::assert_close;

use super::*;

const BELIEFS: &str = include_str!("../../../../fixtures/invented_beliefs.toml");

/// `a` and `b` nearly always agree, and `c` and `d` are unrelated to anything.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("beliefs.toml", BELIEFS);
    let rows = (0..64).map(|row| {
        format!(
            "s{},s{},s{},s{}\n",
            row % 2,
            (row % 2) ^ usize::from(row >= 56),
            row / 2 % 2,
            row / 4 % 2
        )
    });
    desk.write("t.csv", "a,b,c,d\n".to_owned() + &rows.collect::<String>());
    desk
}

#[test]
fn a_review_removes_what_no_dag_has() {
    let review = desk().json("prior review beliefs.toml");
    // Each case keeps all but the arc without the path: 15 of 19, and 2 of 3.
    assert!(number(&review["lost_belief"]) > 0.75 * 4.0 / 19.0 + 0.25 / 6.0 - 1e-12);
    assert!(list(&review["clashes"]).iter().any(|clash| clash["statement"] == "arc implies path"));
    let classes = || list(&review["classes"]).iter();
    assert_close(classes().map(|class| libm::exp(number(&class["ln_size"]))).sum(), 543.0, 1e-8);
    assert_close(
        classes()
            .filter(|class| class["features"]["size"] == "1-2")
            .map(|class| number(&class["probability"]))
            .sum(),
        number(&review["features"]["size"]["1-2"]),
        1e-12,
    );
}

#[test]
fn faults_in_a_belief_file_are_named_at_their_line() {
    let desk = desk();
    for (old, new, line, part) in [
        ("node = \"a\"", "node = \"aa\"", 5, "`aa` is not a variable"),
        ("min_children", "children", 5, "not a key"),
        ("\"1-2\", \"3+\"", "\"2+\"", 8, "leaves out 1"),
        ("hub = 3", "hub = -3", 12, "positive"),
        ("\"size=1-2\"", "size", 12, "has bins"),
        ("{ hub = false }", "{ hub = false, size = \"0\" }", 14, "missing"),
        ("{ hub = false }", "{}", 21, "twice"),
        ("{ hub = true }", "{ path = true }", 18, "earlier stage"),
        ("\"arc & path\"", "\"arc & hub\"", 19, "not a feature of this stage"),
        (
            "hub = 3, \"size=1-2\" = 2",
            "hub = inf, \"size=3+\" = inf }\n[[stage]]\nfeatures = [\"no\"]\nodds = { no = inf",
            14,
            "no DAG",
        ),
    ] {
        let text = BELIEFS.replace(old, new);
        desk.write(
            "bad.toml",
            if part == "no DAG" {
                text.replace("[features]\n", "[features]\nno = { kind = \"sink\", node = \"b\" }\n")
            } else {
                text
            },
        );
        desk.fails("prior review bad.toml", &[&format!("line {line}:"), part]);
    }
    desk.write("bad.toml", "[features]\nx = { kind = \"not\", of = \"x\" }");
    desk.fails("prior review bad.toml --table t.csv", &["line 2", "itself"]);
    desk.fails("learn t.csv --method rhpc --prior beliefs.toml", &["no prior"]);
}

#[test]
fn every_kind_of_prior_directs_an_edge_in_every_search() {
    let desk = desk();
    desk.write(
        "earlier.json",
        r#"{"variables": ["a", "b"], "edges": [{"from": "b", "to": "a", "directed": true}]}"#,
    );
    for text in [
        "[features]\nx = { kind = 'ancestor', from = 'b', to = 'a' }\n[[stage]]\nfeatures = ['x']\nodds = { x = 9 }",
        "[buntine]\norder = ['d', 'c', 'b', 'a']\ndefault = 0.2",
        "[heckerman]\nnetwork = '[b][a|b]'\nkappa = 0.2",
        "[imoto]\narcs = { 'b -> a' = 0.1 }",
        "[[werhli]]\nresult = 'earlier.json'",
        &desk.read("earlier.json"),
    ] {
        desk.write("p.toml", text);
        let averaged = desk.json("learn t.csv --prior p.toml");
        let edge = &averaged["edges"][0];
        assert_eq!(list(&averaged["edges"]).len(), 1, "{text}");
        assert!(
            edge["from"] == "b" && number(&edge["forward"]) > number(&edge["backward"]),
            "{text}"
        );
        for method in ["gtt", "hc", "tabu", "mmhc", "h2pc", "rsmax2"] {
            let edges =
                &desk.json(&format!("learn t.csv --method {method} --prior p.toml"))["edges"];
            assert_eq!(
                (list(edges).len(), &edges[0]["from"], &edges[0]["directed"]),
                (1, &"b".into(), &true.into()),
                "{method}: {text}"
            );
        }
    }
}

#[test]
fn a_posterior_stands_beside_its_prior_and_ignores_order_and_threads() {
    let desk = desk();
    let (exact, review) = (
        desk.json("posterior t.csv --prior beliefs.toml -o out"),
        desk.json("prior review beliefs.toml"),
    );
    assert_close(
        number(&exact["prior_features"]["hub"]["true"]),
        number(&review["features"]["hub"]["true"]),
        1e-12,
    );
    assert_eq!(desk.json("compare out/result.json [a][b|a][c][d]")["recall"], 1.0);
    desk.write("r.csv", reversed(&desk.read("t.csv")));
    let sampled = desk.json("posterior t.csv --prior beliefs.toml --sampler mcmc --threads 1");
    assert_eq!(
        sampled,
        desk.json("posterior r.csv --prior beliefs.toml --sampler mcmc --threads 2")
    );
    list(&exact["edges"]).iter().zip(list(&sampled["edges"])).for_each(|(a, b)| {
        assert_close(number(&a["probability"]), number(&b["probability"]), 0.02)
    });
    assert_eq!(desk.json("posterior clinic.csv --steps 100")["converged"], false);
}

#[test]
fn shards_carry_the_prior() {
    let desk = desk();
    let line = "learn t.csv --method hc --prior beliefs.toml --bootstrap 6";
    (1..=2).for_each(|shard| drop(desk.run(&format!("{line} --shard {shard}/2 -o shards"))));
    assert_eq!(desk.json("merge shards"), desk.json(line));
}

#[test]
fn a_pool_is_an_ordinary_belief_file() {
    let desk = desk();
    desk.write("other.toml", BELIEFS.replace("hub = 3", "hub = 0.25").replace("path", "reach"));
    let pooled = desk.json("prior pool beliefs.toml other.toml -o pooled.toml");
    assert_eq!(pooled["disagreements"][0]["feature"], "hub");
    let margin = |file: &str| {
        number(&desk.json(&format!("prior review {file}.toml"))["features"]["arc"]["true"])
    };
    assert_close(margin("pooled"), f64::midpoint(margin("beliefs"), margin("other")), 1e-9);
}

#[test]
fn every_kind_of_feature_survives_being_written() {
    let desk = desk();
    for kind in [
        "'adjacent', from = 'b', to = 'a'",
        "'root', node = 'a'",
        "'sink', node = 'a'",
        "'children', node = 'a', bins = [0, '1+']",
        "'max_parents', limit = 1",
        "'max_children', limit = 1",
        "'in_connectivity', fractions = [0.5, 1]",
        "'out_connectivity', fractions = [0.5]",
        "'independent', a = 'a', b = ['b'], given = ['c']",
        "'order', nodes = ['c', 'a', 'b']",
        "'distance', network = ['a -> b'], bins = ['0-1', '2+']",
        "'all', of = ['y', 'z=1+']",
        "'any', of = ['y=false', 'z=0']",
        "'not', of = 'y'",
    ] {
        let helpers = "y = { kind = 'root', node = 'b' }\nz = { kind = 'parents', node = 'a', bins = [0, '1+'] }";
        desk.write("p.toml", format!("variables = ['a', 'b', 'c']\n[features]\n{helpers}\n'größe x' = {{ kind = {kind} }}\n[[stage]]\nfeatures = ['größe x']"));
        desk.run("prior pool p.toml -o q.toml");
        assert_eq!(
            desk.json("prior review p.toml")["classes"],
            desk.json("prior review q.toml")["classes"],
            "{kind}"
        );
    }
}

#[test]
fn an_interview_resumes_and_guards_files_that_it_did_not_write() {
    let desk = desk();
    let answer = |answers: &str| {
        let mut child = desk
            .command("prior elicit --table t.csv -o mine.toml")
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(answers.as_bytes()).unwrap();
        child.wait().unwrap().success()
    };
    assert!(!answer("4\nA\n"));
    assert!(answer("\n80%\ndone\n"));
    // A file from before there was a choice of reference is still the interview's own.
    let written = desk.read("mine.toml");
    assert!(written.contains("reference = \"sparse\"\n"));
    desk.write("mine.toml", written.replace("reference = \"sparse\"\n", ""));
    assert!(answer("done\n"));
    assert_eq!(desk.read("mine.toml"), written);
    assert_close(
        number(&desk.json("prior review mine.toml")["features"]["a_root"]["true"]),
        0.8,
        1e-12,
    );
    desk.write("mine.toml", BELIEFS);
    desk.fails("prior elicit --table t.csv -o mine.toml", &["did not write"]);
}

#[cfg(unix)]
#[test]
fn an_interview_in_a_terminal_survives_ctrl_c() {
    let desk = desk();
    let talk = |script: &[(&str, &str)]| {
        let mut terminal = rexpect::session::spawn_command(
            desk.command("prior elicit -o mine.toml"),
            Some(60_000),
        )
        .unwrap();
        for (question, answer) in script {
            terminal.exp_string(question).unwrap();
            if *answer == "^C" {
                // A job in the background ignores Ctrl-C, and then the end of its input stops it.
                ['c', 'd'].into_iter().for_each(|key| _ = terminal.send_control(key))
            } else {
                _ = terminal.send_line(answer).unwrap()
            }
        }
        terminal.exp_eof().unwrap();
    };
    talk(&[
        ("Which variables", "ER, PR, P53, NEU"),
        ("first statement", "6"),
        ("Which variable?", "ERR"),
        ("did you mean `ER`", "ER"),
        ("how many", "2"),
        ("next statement", "1"),
        ("cause?", "NEU"),
        ("effect?", "back"),
        ("cause?", "PR"),
        ("effect?", "P53"),
        ("next statement", ""),
        ("judge now", "1"),
        ("ER has at least 2 direct effects?", "3:1"),
        ("change your odds", "1"),
        ("it is false that ER", "^C"),
    ]);
    talk(&[
        ("it is false that ER", "1:2"),
        ("Suppose that ER", "4"),
        ("0.6833", "1"),
        ("odds that ER", "1"),
        ("0.5667", "done"),
    ]);
    assert_close(
        number(&desk.json("prior review mine.toml")["features"]["pr_to_p53"]["true"]),
        0.5 / 3.0 + 0.4,
        1e-12,
    );
}
