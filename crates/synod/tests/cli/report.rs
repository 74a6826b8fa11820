//! Reports and figures as files. `crates/synod-report/browser` tests them in a browser.

use crate::{CLINIC, Desk};

const AWKWARD: [&str; 3] = ["</script>", "a & b", "größe"];

/// Every text of an SVG file, which must be well-formed XML.
fn texts(svg: &str) -> Vec<String> {
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Eof => return texts,
            quick_xml::events::Event::Start(start) if start.name().as_ref() == "text" => {
                let from = reader.buffer_position() as usize;
                texts.push(
                    quick_xml::escape::unescape(svg[from..].split('<').next().unwrap())
                        .unwrap()
                        .into_owned(),
                );
            }
            _ => {}
        }
    }
}

#[test]
fn labels_appear_as_typed_in_every_drawing() {
    let desk = Desk::new();
    desk.write(
        "odd.csv",
        CLINIC.replacen("age,site,smoker", &AWKWARD.join(","), 1).replace("east", "<b>&amp;"),
    );
    desk.run("learn odd.csv --target größe -o out");
    desk.run("show out/model.synod -o shown.svg");
    desk.run("convert out/model.synod graph.dot");
    for label in AWKWARD {
        for name in ["out/graph.svg", "shown.svg"] {
            assert!(texts(&desk.read(name)).iter().any(|text| text == label), "{label} in {name}");
        }
        assert!(desk.read("graph.dot").contains(&format!("\"{label}\"")));
    }
    assert!(texts(&desk.read("shown.svg")).iter().any(|text| text == "<b>&amp;"));
    assert_eq!(desk.read("out/report.html").matches("</script>").count(), 1);
}

#[test]
fn a_report_is_in_order_needs_nothing_else_and_leaves_no_stale_figure() {
    let desk = Desk::new();
    desk.run("demo -o out");
    let html = desk.read("out/report.html");
    let places = [
        "These ratings are simulated",
        "<svg",
        "Warnings and notes</h2>",
        "Methods</h2>",
        "seed 1",
        "López-Cruz PL",
    ]
    .map(|part| html.find(part).unwrap());
    assert!(places.is_sorted());
    assert!(["src=", "url(", "@import"].iter().all(|outside| !html.contains(outside)));
    assert_eq!(html.matches("href=").count(), html.matches("href=\"#").count());
    for name in [
        "school-3",
        "distinctions",
        "map",
        "loadings",
        "divergences",
        "stability",
        "evidence",
        "edge-frequencies",
        "conditionals",
    ] {
        let svg = desk.read(&format!("out/{name}.svg"));
        assert!(!texts(&svg).is_empty() && !svg.contains("NaN"), "{name}");
        assert!(html.contains(&format!("<figure id=\"{name}\"")), "{name}");
    }
    desk.run("panel out/simulated_ratings.csv --expert expert --clusters 2 --bootstrap 0 -o out");
    assert!(
        ["school-3", "stability", "conditionals"].iter().all(|name| !desk
            .0
            .path()
            .join(format!("out/{name}.svg"))
            .exists())
    );
}

#[test]
fn completions_name_the_commands_and_every_command_has_an_example() {
    let desk = Desk::new();
    let (script, help) = (desk.run("completions bash"), desk.run("--help"));
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"posterior") && script.contains("--bootstrap"));
    for command in commands {
        assert!(
            script.contains(command)
                && desk
                    .run(&format!("{command} --help"))
                    .contains(&format!("Example: synod {command}")),
            "{command}"
        );
    }
}

#[test]
fn a_report_quotes_its_study_and_has_no_empty_section() {
    let desk = Desk::new();
    desk.write("study.toml", "[structure]\nrequire = ['site -> age']\n");
    desk.run("learn clinic.csv --study study.toml -o out");
    let html = desk.read("out/report.html");
    assert!(
        html.contains("1 because the study says so")
            && html.contains("require = ['site -&gt; age']")
    );
    desk.write("one.csv", format!("expert,colour\n{}", "ana,red\nana,blue\n".repeat(9)));
    desk.run("panel one.csv -o panel");
    assert!(!desk.read("panel/report.html").contains("</h2>\n<h2"));
}

/// The text between the first `start` and the next `end`.
fn between<'a>(html: &'a str, start: &str, end: &str) -> &'a str {
    html.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn a_report_opens_with_its_data_and_the_way_and_size_of_what_it_found() {
    let desk = Desk::new();
    let rows = (0..200).map(|row| {
        let dose = f64::from(row % 20);
        format!("{dose},{},{}\n", 100.0 - 2.0 * dose + f64::from(row * 7 % 11), row * 13 % 17)
    });
    desk.write("trial.csv", format!("dose,pain,noise\n{}", rows.collect::<String>()));
    let opening = |flags: &str| {
        desk.run(&format!("learn trial.csv -o out {flags}"));
        between(&desk.read("out/report.html"), "<h1>", "<nav").to_owned()
    };
    let of_all = opening("");
    assert!(of_all.contains("trial.csv") && of_all.contains(" goes with lower "), "{of_all}");
    assert!(of_all.contains("direction not settled"), "{of_all}");
    let of_pain = opening("--target pain");
    let change = between(&of_pain, "A rise of 5 in dose goes with a change of ", " in pain");
    assert!((change.parse::<f64>().unwrap() + 10.0).abs() < 0.3, "{of_pain}");
    let of_noise = opening("--target noise");
    assert!(
        of_noise.contains("not clearly related") && of_noise.contains("better than no predictors"),
        "{of_noise}"
    );
}

#[test]
fn the_methods_give_every_setting_in_words() {
    let desk = Desk::new();
    desk.write("study.toml", "[structure]\nforbid = ['relapse -> age']\n");
    desk.run(
        "learn clinic.csv --study study.toml --method rsmax2 --restrict hpc-fdr --maximize tabu --bins 4 --ess 7 \
         --max-parents 2 --alpha 0.01 --seed 9 -o out",
    );
    let html = desk.read("out/report.html");
    let methods = between(&html, "Methods</h2>", "</p>");
    for part in [
        "120 rows",
        "BDeu",
        "level of 0.01",
        "false discovery rate",
        "tabu search",
        "ruled out 1 arc",
        "4 bins",
        "sample size was 7",
        "limited to 2",
        "seed 9",
    ] {
        assert!(methods.contains(part), "{part}: {methods}");
    }
    assert!(["--", "max-parents", "hpc-fdr", "rsmax2"].iter().all(|flag| !methods.contains(flag)));
}

#[test]
fn a_posterior_names_beliefs_in_words_and_knows_its_prior() {
    let desk = Desk::new();
    let beliefs = "[features]\nf1 = { kind = 'arc', from = 'smoker', to = 'relapse' }\n\
                   [[stage]]\nfeatures = ['f1']\nodds = { f1 = 3 }\n";
    desk.write("beliefs.toml", beliefs);
    let priors = |flags: &str| -> Vec<(String, f64)> {
        desk.run(&format!("posterior clinic.csv --steps 500 -o out {flags}"));
        let arcs = desk.read("out/arcs.csv");
        let cells = arcs.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>());
        cells.map(|cells| (cells[..2].join(" "), cells[3].parse().unwrap())).collect()
    };
    let uniform = priors("");
    assert!(uniform.len() > 30 && uniform.iter().all(|(_, prior)| *prior == uniform[0].1));
    assert!((0.25..0.31).contains(&uniform[0].1));
    let believed = priors("--prior beliefs.toml");
    assert!(
        believed.iter().any(|(arc, prior)| arc == "smoker relapse" && (prior - 0.75).abs() < 1e-9)
    );
    let html = desk.read("out/report.html");
    let before_the_quote = between(&html, "<h1>", "Methods</h2>");
    assert!(
        before_the_quote.contains("smoker directly causes relapse")
            && !before_the_quote.contains(">f1<")
    );
}

#[test]
fn a_model_too_large_for_the_page_is_left_out_with_a_note() {
    let desk = Desk::new();
    let names: Vec<_> = (0..420).map(|column| format!("q{column}")).collect();
    let row = |row: usize| {
        let answer = |column: usize| {
            ["a", "b", "c", "d", "e"][(row / (1 + column % 9) + row * row * column / 7) % 5]
        };
        (0..names.len()).map(answer).collect::<Vec<_>>().join(",") + "\n"
    };
    desk.write("wide.csv", names.join(",") + "\n" + &(0..45).map(row).collect::<String>());
    desk.run("learn wide.csv --method hc --max-parents 1 -o out");
    let html = desk.read("out/report.html");
    assert!(
        html.contains("too large to be queried in this page") && !html.contains("data-networks")
    );
}
