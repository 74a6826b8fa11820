//! Where results go, and what becomes of the files that are there.

use std::collections::BTreeMap;
use std::fs;

use super::*;

const LEARN: &str = "learn clinic.csv --method hc";
const CHECK: &str = "check [age][bmi] clinic.csv";

impl Desk {
    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    /// The content of each file in a folder, by name.
    fn folder(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in self.path(name).read_dir().unwrap().map(Result::unwrap) {
            files.insert(entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
        }
        files
    }

    #[track_caller]
    fn messages(&self, line: &str) -> String {
        let output = self.output(line);
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{line}: {messages}");
        messages
    }
}

#[cfg(unix)]
#[test]
fn a_redirected_descriptor_is_added_to_and_not_replaced() {
    let desk = Desk::new();
    desk.run("fit [age][bmi|age] clinic.csv -o m.synod");
    let rows = desk.run("sample m.synod --rows 2");
    for (path, number) in [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/3", 3)] {
        let script = format!(
            "{{ echo before >&{number}; \"$0\" sample m.synod --rows 2 -o {path}; }} {number}>log"
        );
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_synod")]).current_dir(desk.0.path());
        assert!(shell.status().unwrap().success());
        assert_eq!(desk.read("log"), format!("before\n{rows}"), "{path}");
    }
    assert_eq!(desk.run("convert [a][b|a] /dev/stdout --as bnlearn-arcs"), "from,to\na,b\n");
    desk.fails("learn clinic.csv -o /dev/stdout", &["needs a folder"]);
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through() {
    use std::os::unix::fs::symlink;

    let desk = Desk::new();
    symlink("elsewhere/real.txt", desk.path("link.txt")).unwrap();
    desk.run("inspect clinic.csv -o link.txt");
    assert!(desk.path("link.txt").is_symlink());
    assert_eq!(desk.read("elsewhere/real.txt"), desk.run("inspect clinic.csv"));

    symlink("scratch/run", desk.path("out")).unwrap();
    desk.run(&format!("{CHECK} -o out"));
    assert!(desk.path("out").is_symlink() && desk.path("scratch/run/result.json").is_file());

    symlink("loop.txt", desk.path("loop.txt")).unwrap();
    desk.fails("inspect clinic.csv -o loop.txt", &["cannot write loop.txt", "loop"]);
}

#[test]
fn a_bad_output_is_found_before_any_input_is_read() {
    let desk = Desk::new();
    fs::create_dir(desk.path("folder.csv")).unwrap();
    let too_long = "x".repeat(300);
    for (line, fault) in [
        ("learn absent.csv -o clinic.csv", "is a file, and a folder is needed"),
        ("panel absent.csv -o clinic.csv/deep/er", "is a file, and a folder is needed"),
        (&format!("posterior absent.csv -o {too_long}"), "cannot write"),
        ("impute absent.csv -o folder.csv", "it is a folder"),
        ("impute absent.csv -o filled.xlsx", "ends in .csv"),
        ("fit [a] absent.csv -o model.pdf", "must end in .synod"),
        ("prior pool absent.toml -o clinic.csv/pool.toml", "a folder is needed"),
    ] {
        desk.fails(line, &[fault]);
    }
    desk.fails("learn absent.csv -o new/folder", &["absent.csv"]);
    assert_eq!(desk.0.path().read_dir().unwrap().count(), 2, "the checks leave nothing behind");
}

#[test]
fn a_result_takes_the_place_of_one_of_its_kind() {
    let desk = Desk::new();
    desk.run(&format!("{LEARN} -o alone"));
    desk.run(&format!("{LEARN} --bootstrap 2 -o out"));
    let messages = desk.messages(&format!("{LEARN} -o out"));
    assert!(messages.contains("removed") && messages.contains("`pairs.csv`"), "{messages}");
    assert!(!messages.contains("replaced"), "{messages}");
    assert!(desk.folder("out") == desk.folder("alone"));
}

#[test]
fn a_look_at_a_model_does_not_destroy_it_and_other_results_replace_each_other() {
    let desk = Desk::new();
    desk.run(&format!("{LEARN} -o out"));
    let learned = desk.folder("out");
    for line in ["check [a] absent.csv", "effect absent.csv --exposure a --outcome b"] {
        desk.fails(&format!("{line} -o out"), &["a result with a model", "another folder"]);
    }
    assert!(desk.folder("out") == learned);
    desk.write("ratings.csv", format!("expert,colour\n{}", "ana,red\nana,blue\n".repeat(9)));
    desk.run("panel ratings.csv -o out");
    assert!(!desk.path("out/edges.csv").exists());

    desk.run(&format!("{CHECK} -o checked"));
    desk.run(&format!("{LEARN} --bootstrap 2 --shard 1/1 -o checked"));
    desk.run("merge checked/shard-1-of-1.json -o out");
    desk.run("show out/model.synod -o out/drawing.svg");
}

#[test]
fn a_note_names_the_users_files_that_are_replaced() {
    let desk = Desk::new();
    fs::create_dir(desk.path("out")).unwrap();
    desk.write("out/report.html", "mine");
    assert!(desk.messages(&format!("{LEARN} -o out")).contains("or changed: `report.html`\n"));
    desk.write("out/edges.csv", "from,to\n");
    assert!(desk.messages(&format!("{LEARN} -o out")).contains("or changed: `edges.csv`\n"));
}

#[test]
fn inputs_and_the_users_own_files_are_never_removed() {
    let desk = Desk::new();
    fs::create_dir(desk.path("out")).unwrap();
    // A bootstrap would write a file of this name.
    desk.write("out/pairs.csv", "mine");
    desk.write("out/notes.txt", "mine");
    assert!(desk.messages(&format!("{LEARN} -o out")).contains("own work: `pairs.csv`"));

    let edited = desk.read("out/edges.csv").replace("true", "TRUE").replace("from", "From");
    desk.write("out/edges.csv", &edited);
    // A list that someone tampered with cannot reach outside the folder.
    let list = desk.read("out/.synod-files");
    let graph = list.lines().find(|line| line.ends_with(" graph.svg")).unwrap();
    desk.write("copy.svg", desk.bytes("out/graph.svg"));
    desk.write("out/.synod-files", format!("{list}{}\n", graph.replace("graph", "../copy")));

    let messages = desk.messages("posterior clinic.csv --steps 100 -o out");
    assert!(messages.contains("own work: `edges.csv`"), "{messages}");
    assert_eq!(desk.read("out/edges.csv"), edited);
    for name in ["out/pairs.csv", "out/notes.txt", "copy.svg"] {
        assert!(desk.path(name).is_file(), "{name}");
    }

    desk.run(&format!("{LEARN} -o next"));
    let messages =
        desk.messages("posterior clinic.csv --steps 100 --forbid next/edges.csv -o next");
    assert!(messages.contains("own work: `edges.csv`") && desk.path("next/edges.csv").is_file());
}

#[test]
fn results_saved_into_one_folder_at_once_do_not_mix() {
    let desk = Desk::new();
    let folder = desk.path("out");
    std::thread::scope(|scope| {
        for run in 0..8 {
            let mut files = synod::Files::of_result(&folder);
            for name in ["a", "b", "c", &format!("only{run}")] {
                files.add(folder.join(name), run.to_string());
            }
            scope.spawn(move || files.write().unwrap());
        }
    });
    let mut files = desk.folder("out");
    files.remove(".synod-files");
    assert_eq!(files.len(), 4);
    assert!(files.values().all(|content| *content == files["a"]), "{files:?}");
}

#[test]
fn litter_in_a_folder_is_no_experts_file() {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("experts/old")).unwrap();
    for name in
        ["ana.bif", "ben.csv", "desktop.ini", "Thumbs.db", "~$ben.csv", "ana.bif~", ".DS_Store"]
    {
        desk.write(&format!("experts/{name}"), "");
    }
    let [ana, ben, ini] =
        ["ana.bif", "ben.csv", "desktop.ini"].map(|it| desk.path("experts").join(it));
    let folder = [desk.path("experts")];
    assert_eq!(synod::model_files(&folder).unwrap(), [ana, ben.clone()]);
    let only_ben = [ben.clone()];
    assert_eq!(synod::rating_files(&folder).unwrap(), only_ben);
    assert_eq!(synod::rating_files(&[ben, ini]).unwrap(), only_ben);
}
