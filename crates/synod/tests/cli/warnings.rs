//! Notes that must appear when they are due, and only then.

use std::fmt::Write;

use rand::RngExt;
use synod_data::random_stream;

use crate::Desk;

const EM: &str = "(EM) did not converge";

/// `b` is known in a dozen of 4000 rows, so each round of EM removes a tiny share of its error.
fn nearly_all_gaps() -> String {
    let known = "x,p\nx,q\ny,q\n,p\n".repeat(3);
    format!("a,b\n{known}{}", "x,\n".repeat(3988))
}

#[test]
fn em_at_its_limit_is_noted_wherever_a_model_is_fitted() {
    let desk = Desk::new();
    desk.write("t.csv", nearly_all_gaps());
    desk.write("s.toml", "structure.require = ['a -> b']");
    let notes = desk.notes("fit [a][b|a] t.csv");
    assert!(notes.contains(EM) && notes.contains("`b` may be off"), "{notes}");

    desk.run("learn t.csv --study s.toml --method hc --bootstrap 2 --shard 1/1 -o shards");
    for line in ["learn t.csv --study s.toml", "merge shards", "posterior t.csv --study s.toml"] {
        assert_eq!(desk.notes(&format!("{line} -o out")).matches(EM).count(), 1, "{line}");
    }
    let printed = desk.run("learn t.csv --study s.toml -o out --json");
    assert_eq!(desk.read("out/result.json"), printed);
    assert!(desk.read("out/report.html").contains(EM));
    let notes = desk.notes("learn t.csv --study s.toml --method hc --target a");
    assert!(notes.contains("folds, the fit of the network did not converge"), "{notes}");
}

#[test]
fn em_at_its_limit_is_noted_for_a_panel() {
    let desk = Desk::new();
    let rows = nearly_all_gaps();
    let ratings: String = rows.lines().skip(1).map(|row| format!("ann,{row}\n")).collect();
    desk.write("t.csv", format!("expert,a,b\n{ratings}bob,x,p\nbob,y,q\n"));
    desk.write("s.toml", "structure.require = ['a -> b']");
    let notes =
        desk.notes("panel t.csv --expert expert --study s.toml --method published --clusters 1");
    assert!(notes.contains(EM) && notes.contains("rounds for `ann`, whose"), "{notes}");
}

#[test]
fn an_ordinary_table_raises_no_alarm() {
    let desk = Desk::new();
    desk.write("gaps.csv", crate::learn::with_gaps());
    let notes = desk.notes("learn gaps.csv --target relapse -o out");
    assert!(!notes.contains("converge") && !notes.contains("failed"), "{notes}");
}

#[test]
fn a_fold_whose_network_fails_is_reported() {
    // Each two of ten causes have a child, and one row lacks all causes: a clique of 10^10 cells.
    let pairs: Vec<_> = (0..10).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    let mut header: Vec<_> = (0..10).map(|cause| format!("c{cause}")).collect();
    header.extend(pairs.iter().map(|(a, b)| format!("k{a}{b}")));
    let (mut table, mut rng) = (header.join(","), random_stream(1, "causes", 0));
    for row in 0..100 {
        let mut cells: Vec<_> = (0..10).map(|cause| ((row + cause) % 10).to_string()).collect();
        if row == 0 {
            cells.fill(String::new());
        }
        cells.extend(pairs.iter().map(|_| rng.random_range(0..2).to_string()));
        write!(table, "\n{}", cells.join(",")).unwrap();
    }
    let arcs: Vec<_> =
        pairs.iter().map(|(a, b)| format!("'c{a} -> k{a}{b}', 'c{b} -> k{a}{b}'")).collect();
    let desk = Desk::new();
    desk.write("t.csv", table);
    desk.write("s.toml", format!("[structure]\nmax_parents = 2\nrequire = [{}]", arcs.join(", ")));
    let result = desk.json("learn t.csv --study s.toml --method gtt --target k10");
    assert!(
        result["notes"].to_string().contains("failed in 9 of the 10 folds"),
        "{}",
        result["notes"]
    );
    let prediction = &result["target"]["prediction"];
    assert!(prediction["network"].is_null() && prediction["blanket"].is_object());
}

/// 300 rows of independent normal columns `z0`, `z1`, …, and a column `odd` made from the first and from noise.
fn normal_table(columns: usize, odd: impl Fn(f64, f64) -> f64) -> String {
    let mut table: String = (0..columns).map(|column| format!("z{column},")).collect();
    table += "odd\n";
    let mut rng = random_stream(1, "normal table", 0);
    let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
    for _ in 0..300 {
        let row: Vec<_> = (0..columns).map(|_| normal()).collect();
        table.extend(row.iter().map(|z| format!("{z},")));
        writeln!(table, "{}", odd(row[0], normal())).unwrap();
    }
    table
}

#[test]
fn only_dependent_roots_are_noted() {
    let desk = Desk::new();
    desk.write("t.csv", normal_table(20, |first, noise| 0.5 * first + noise));
    // Of these 190 pairs, about ten pass a test at 0.05.
    let roots: String = (0..20).map(|column| format!("'z{column}', ")).collect();
    desk.write("s.toml", format!("structure.roots = [{roots}]"));
    assert!(!desk.notes("learn t.csv --study s.toml --method hc").contains("roots"));
    desk.write("s.toml", format!("structure.roots = [{roots} 'odd']"));
    desk.run("learn t.csv --study s.toml --method hc --bootstrap 2 --shard 1/1 -o shards");
    for line in ["learn t.csv --study s.toml --method hc", "merge shards"] {
        let notes = desk.notes(line);
        assert!(
            notes.contains("dependent: `odd` with `z0`;") && notes.contains("`tiers`"),
            "{notes}"
        );
    }
}

#[test]
fn only_gaussian_scores_and_tests_get_a_note_on_numbers_that_are_not_normal() {
    let desk = Desk::new();
    desk.write("normal.csv", normal_table(2, |_, noise| noise));
    desk.write("skewed.csv", normal_table(2, |_, noise| libm::exp(noise)));
    desk.write("zeros.csv", normal_table(2, |_, noise| (noise - 0.5).max(0.0)));
    for (line, is_gaussian) in [
        ("learn TABLE --score bic", true),
        ("learn TABLE --method pc --test cg", true),
        ("score [z0][odd|z0] TABLE --score bge", true),
        ("test TABLE z0 odd --test fisher-z", true),
        ("neighbors TABLE z0 --test fisher-z", true),
        ("learn TABLE --score k2", false),
        ("learn TABLE --score bic --bins 3", false),
        ("test TABLE z0 odd --test g2", false),
    ] {
        let notes = |table: &str| desk.notes(&line.replace("TABLE", table));
        assert!(!notes("normal.csv").contains("`additive`"), "{line}");
        assert_eq!(
            notes("skewed.csv").contains("skew in `odd`; consider the `additive`"),
            is_gaussian,
            "{line}"
        );
        assert_eq!(
            notes("zeros.csv").contains("ties at one value in `odd`"),
            is_gaussian,
            "{line}"
        );
    }
}
