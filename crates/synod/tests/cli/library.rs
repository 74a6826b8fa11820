//! The library as a Rust program calls it, and what its crates must not build or say.

use std::path::Path;
use std::process::Command;

use serde_json::{from_value, json};
use synod::learner::{self, LearnError, LearnerOptions};
use synod::*;

const CLINIC: &str = include_str!("../../../../fixtures/simulated_clinic.csv");

fn clinic() -> Sheet {
    Sheet::parse(&Source::new("clinic.csv", CLINIC).unwrap(), &Dialect::default()).unwrap()
}

#[test]
fn options_deserialise_from_a_partial_object() {
    fn is_default<T: serde::de::DeserializeOwned + Default + PartialEq>() -> bool {
        from_value::<T>(json!({})).unwrap() == T::default()
    }
    assert!(is_default::<LearnOptions>() && is_default::<LearnerOptions>());
    assert!(is_default::<PosteriorOptions>() && is_default::<PanelOptions>());
    assert!(is_default::<ReviewOptions>() && is_default::<PoolOptions>());
    assert!(is_default::<FitOptions>() && is_default::<ScoreOptions>());
    assert!(is_default::<QueryOptions>() && is_default::<ConvertOptions>());
    assert_eq!(NeighborsOptions::new("a"), from_value(json!({"variable": "a"})).unwrap());
    assert_eq!(TestOptions::new("a", "b"), from_value(json!({"x": "a", "y": "b"})).unwrap());
    assert_eq!(PredictOptions::new("a"), from_value(json!({"target": "a"})).unwrap());

    let mut expected = LearnOptions::default();
    expected.method = LearnMethod::Rhpc;
    expected.testing.alpha = Some(0.01);
    assert_eq!(expected, from_value(json!({"method": "rhpc", "alpha": 0.01})).unwrap());
}

#[test]
fn a_typed_table_gives_what_the_command_gives() {
    let (sheet, study) = (clinic(), Study::default());
    let table = sheet.table(&study).unwrap().table;
    for given in [
        json!({}),
        json!({"method": "rhpc", "bootstrap": 5, "threshold": "auto"}),
        json!({"method": "hc", "bootstrap": 5, "bins": 3, "target": "relapse", "seed": 3}),
    ] {
        let (options, typed) = (from_value(given.clone()).unwrap(), from_value(given).unwrap());
        let by_command = learn(&sheet, &study, &options, Monitor::default()).unwrap();
        let by_learner = learner::learn(&table, &typed, Monitor::default()).unwrap();
        assert!(!by_learner.edges.is_empty());
        assert_eq!(by_learner.edges, by_command.edges);
        assert_eq!(by_learner.notes, by_command.warnings);
        assert_eq!(by_learner.prediction, by_command.target.and_then(|target| target.prediction));
    }
}

#[test]
fn a_bad_option_can_be_told_without_reading_the_message() {
    let given = json!({"subsample": 0.5});
    let (sheet, study) = (clinic(), Study::default());
    let table = sheet.table(&study).unwrap().table;
    let typed = learner::learn(&table, &from_value(given.clone()).unwrap(), Monitor::default());
    assert_eq!(typed.unwrap_err(), LearnError::NeedsResamples(Setting::Subsample));

    let error = learn(&sheet, &study, &from_value(given).unwrap(), Monitor::default()).unwrap_err();
    let settings: Vec<_> = error.hints().iter().map(|hint| hint.setting).collect();
    assert_eq!(settings, [Setting::Subsample, Setting::Bootstrap]);
    assert!(matches!(error, Error::Request(_)));
}

#[test]
fn an_empty_table_or_knowledge_of_another_is_refused() {
    use learner::beliefs::Reference;
    use learner::{ArcPrior, Background, Prior, learn_with};
    let table_of = |name, rows| Table::new(vec![Column::numeric(name, rows).unwrap()]).unwrap();
    let refusal = |table: &Table, background| {
        learn_with(table, &LearnerOptions::default(), &background, Monitor::default()).unwrap_err()
    };
    for empty in [table_of("a", Vec::new()), Table::new(Vec::new()).unwrap()] {
        assert_eq!(refusal(&empty, Background::none(&empty)), LearnError::EmptyTable);
    }
    let [a, b] = ["a", "b"].map(|name| table_of(name, vec![1.0, 2.0]));
    assert_eq!(refusal(&a, Background::none(&b)), LearnError::KnowledgeOfAnotherTable);
    let larger = Prior::Arcs(ArcPrior::neutral(2, Reference::Sparse));
    let refused = Background::none(&a).with_beliefs(larger, Vec::new());
    assert_eq!(refused.unwrap_err(), LearnError::KnowledgeOfAnotherTable);
}

#[test]
fn no_library_names_a_flag() {
    fn check(folder: &Path) -> usize {
        let mut files = 0;
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                files += check(&path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = std::fs::read_to_string(&path).unwrap();
                for setting in Setting::ALL {
                    let flag = format!("--{}", setting.key().replace('_', "-"));
                    assert!(!text.contains(&flag), "{} names {flag}", path.display());
                }
                files += 1;
            }
        }
        files
    }
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").read_dir().unwrap();
    let folders = crates.map(|entry| entry.unwrap().path());
    let libraries = folders.filter(|path| !path.ends_with("synod") && !path.ends_with("synod-py"));
    assert!(libraries.map(|path| check(&path.join("src"))).sum::<usize>() > 100);
}

#[test]
fn a_crate_used_alone_builds_only_what_it_needs() {
    for (package, needed, unwanted) in [
        (
            "synod-learn",
            "synod-search",
            &["synod-files", "csv", "toml", "clap", "synod-report"][..],
        ),
        ("synod-model-files", "synod-infer", &["calamine", "zip", "synod-table-files"]),
        ("synod-model", "synod-model-files", &["calamine", "zip", "clap"]),
    ] {
        let mut tree = Command::new(env!("CARGO"));
        tree.args(["tree", "--offline", "--edges", "normal", "--prefix", "none", "-p", package]);
        let listed = String::from_utf8(tree.output().unwrap().stdout).unwrap();
        let built: Vec<_> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
        assert!(built.contains(&needed), "{package}: {built:?}");
        assert!(unwanted.iter().all(|name| !built.contains(name)), "{package}: {built:?}");
    }
}
