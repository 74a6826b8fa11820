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
        "Warnings and notes",
        "Methods",
        "seed 1",
        "López-Cruz PL",
    ]
    .map(|part| html.find(part).unwrap());
    assert!(places.is_sorted());
    assert!(["src=", "href=", "url(", "@import"].iter().all(|outside| !html.contains(outside)));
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
        assert!(
            !texts(&svg).is_empty()
                && !svg.contains("NaN")
                && html.contains(svg.split_once('\n').unwrap().1),
            "{name}"
        );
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
    desk.run("panel one.csv -o out");
    assert!(!desk.read("out/report.html").contains("</h2>\n<h2>"));
}
