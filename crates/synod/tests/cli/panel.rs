use serde_json::json;
use synod_testkit::assert_close;

use crate::{Desk, list, number, reversed};

const PUBLISHED: &str = "--expert expert --item sherd --study synod-demo/simulated_study.toml --method published --clusters 3 --target ware";

#[test]
fn the_demo_finds_its_planted_schools_and_says_that_it_is_simulated() {
    let desk = Desk::new();
    assert!(desk.run("demo").contains("simulated"));
    assert_eq!(desk.run("demo --json"), desk.read("synod-demo/result.json"));
    let result = desk.json("demo");
    assert_eq!(result["clusters"][2]["members"], json!(["C1", "C2", "C3"]));
    // One way to be illegible; otherwise rim, fabric, ware, and plain or one of two motifs.
    assert_eq!(result["admissible"], 1 + 2 * 2 * 3 * 3);

    let answer = desk.json("query synod-demo/model.synod cluster --given legible=no");
    let joint = |cluster: &serde_json::Value| {
        number(&cluster["weight"]) * number(&cluster["marginals"]["legible"]["no"])
    };
    let evidence: f64 = list(&result["clusters"]).iter().map(joint).sum();
    assert_close(
        number(&answer["posterior"]["cluster"]["3"]),
        joint(&result["clusters"][2]) / evidence,
        1e-12,
    );
    assert_close(number(&answer["ln_evidence"]), libm::log(evidence), 1e-12);
}

#[test]
fn a_finding_on_a_skipped_question_gives_the_share_that_the_network_shows() {
    let desk = Desk::new();
    let school = &desk.json("demo")["clusters"][2];
    let (always_asked, skipped) = (&school["distinctions"][0], &school["distinctions"][1]);
    assert!(always_asked["variable"] == "legible" && always_asked["probability_of_all"].is_null());
    let in_network = number(&school["marginals"]["ware"]["storage"]);
    assert_close(number(&skipped["probability_of_all"]), in_network, 0.002);
    assert_eq!(
        skipped["sentence"],
        "Where ware applies, school 3 answers storage for ware 38% of the time (22% counting \
         \"not applicable\"), and the others 24%."
    );
}

#[test]
fn threads_and_the_order_of_rows_and_columns_change_nothing() {
    let desk = Desk::new();
    desk.run("demo");
    desk.write("reversed.csv", reversed(&desk.read("synod-demo/simulated_ratings.csv")));
    desk.run(&format!("panel synod-demo/simulated_ratings.csv {PUBLISHED} --threads 1 -o one"));
    desk.run(&format!("panel reversed.csv {PUBLISHED} --threads 3 -o two"));
    assert_eq!(desk.read("one/result.json"), desk.read("two/result.json"));
    assert_eq!(desk.bytes("one/model.synod"), desk.bytes("two/model.synod"));
}

#[test]
fn bad_ratings_name_the_place_and_leave_earlier_output_whole() {
    let desk = Desk::new();
    let good = "who,what,seen,kind\np,1,yes,a\np,2,no,\nq,1,yes,b\nq,2,yes,a\n";
    let command = "panel r.csv --expert who --item what --study s.toml --method published -o out";
    desk.write("s.toml", "variables.kind.applies_when = { seen = 'yes' }");
    desk.write("r.csv", good);
    desk.run(&format!("{command} --clusters 2"));
    let earlier = (desk.bytes("out/result.json"), desk.bytes("out/model.synod"));

    desk.fails(&format!("{command} --clusters 3"), &["2 experts", "1 to 2"]);
    desk.fails(&format!("{command} --clusters 2 --target kinds"), &["did you mean `kind`"]);
    for (ratings, parts) in [
        (good.replace("who", "whom"), ["`who` is not a column", "whom"]),
        (good.replace("no,", "no,a"), ["r.csv, line 3", "applies only when seen is yes"]),
        (good.replace("q,2", "q,1"), ["line 5", "already rated item `1` on line 4"]),
    ] {
        desk.write("r.csv", ratings);
        desk.fails(&format!("{command} --clusters 2"), &parts);
    }
    assert_eq!((desk.bytes("out/result.json"), desk.bytes("out/model.synod")), earlier);
    assert_eq!(desk.output("panel").status.code(), Some(2));
}

#[test]
fn a_covariate_that_follows_the_schools_is_found() {
    let desk = Desk::new();
    let experts = desk.json("demo")["by_expert"].clone();
    let names = list(&experts).iter().map(|expert| expert["name"].as_str().unwrap());
    desk.write(
        "facts.csv",
        names.fold("expert,country\n".to_owned(), |text, name| {
            format!("{text}{name},{}\n", &name[..1])
        }),
    );
    let fact = &desk.json(&format!(
        "panel synod-demo/simulated_ratings.csv {PUBLISHED} --covariates facts.csv"
    ))["covariates"][0];
    assert_close(number(&fact["strength"]), 1.0, 1e-12);
    assert!(number(&fact["p"]) < 0.001);
}

#[test]
fn the_default_method_ignores_order_and_threads_and_places_its_own_experts() {
    let desk = Desk::new();
    let demo = desk.json("demo");
    desk.write("reversed.csv", reversed(&desk.read("synod-demo/simulated_ratings.csv")));
    let again = desk.json("panel reversed.csv --expert expert --item sherd --study synod-demo/simulated_study.toml --target ware --threads 1");
    assert!(
        ["clusters", "intervals", "evidence", "items", "together"]
            .iter()
            .all(|key| demo[key] == again[key])
    );
    let placed = desk.json("place synod-demo/model.synod reversed.csv --expert expert");
    list(&placed["experts"])
        .iter()
        .zip(list(&demo["by_expert"]))
        .for_each(|(placed, known)| assert_eq!(placed["cluster"], known["cluster"]));
    // One rating is just evidence.
    desk.write("one.csv", "legible,rim\nyes,flared\n");
    let asked =
        desk.json("query synod-demo/model.synod cluster --given legible=yes --given rim=flared");
    assert_close(
        number(
            &desk.json("place synod-demo/model.synod one.csv")["experts"][0]["probabilities"]["2"],
        ),
        number(&asked["posterior"]["cluster"]["2"]),
        1e-12,
    );
}

#[test]
fn odd_panels_get_a_plain_answer() {
    let desk = Desk::new();
    let panel = |experts: usize, item: &dyn Fn(usize, usize) -> usize| {
        let rows = (0..experts * 30).map(|row| {
            format!("e{},{},s{},{}.5,\n", row / 30, item(row / 30, row % 30), row % 3, row % 30)
        });
        desk.write("r.csv", "who,what,kind,size,blank\n".to_owned() + &rows.collect::<String>());
        desk.json("panel r.csv --expert who --item what")
    };
    for experts in [1, 2, 6] {
        let result = panel(experts, &|_, item| item);
        assert_eq!(
            (list(&result["clusters"]).len(), &result["variables"], &result["outliers"]),
            (1, &json!(["kind", "size"]), &json!([]))
        );
        assert_eq!(
            result["agreement"]["kind"]["fleiss_kappa"],
            if experts == 1 { json!(null) } else { json!(1.0) }
        );
        assert_eq!(result["items"][1]["consensus"]["kind"]["label"], "s1");
    }
    assert_eq!(list(&desk.json("panel r.csv --expert who --clusters 6")["clusters"]).len(), 6);
    assert!(
        panel(4, &|expert, item| 30 * expert + item)["notes"].to_string().contains("who saw what")
    );
}

#[test]
fn networks_are_matched_by_the_names_of_variables_and_states() {
    let desk = Desk::new();
    let (a, b) = (
        "variable a { type discrete [2] { u, v }; }\n",
        "variable b { type discrete [2] { x, y }; }\n",
    );
    let tables =
        "probability (a) { table 0.2, 0.8; }\nprobability (b | a) { (u) 0.9, 0.1; (v) 0.3, 0.7; }";
    desk.write("ana.bif", format!("{a}{b}{tables}"));
    desk.write(
        "ben.bif",
        format!("{b}{}{}", a.replace("u, v", "v, u"), tables.replace("0.2, 0.8", "0.8, 0.2")),
    );
    desk.write("cy.bif", format!("{a}{b}{}", tables.replace("0.2, 0.8", "0.9, 0.1")));
    let result = desk.json("panel --networks cy.bif ben.bif ana.bif --clusters 2");
    assert_eq!(
        (&result["clusters"][0]["members"], &result["objective"]),
        (&json!(["ana", "ben"]), &json!(0.0))
    );
    desk.write("odd.bif", format!("{a}{}{tables}", b.replace("x, y", "x, z")));
    desk.fails(
        "panel --networks ana.bif odd.bif",
        &["odd differs from ana", "`b` has the states x, z"],
    );
}
