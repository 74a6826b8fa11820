//! Printing and saving any result.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use synod::{CommandResult, Files, Model, Monitor};

use crate::console::Console;
use crate::flags::as_flag;

/// The extensions that promise a format. A result is not written under one that it does not have.
const FORMATS: [&str; 14] = [
    "synod", "bif", "xdsl", "net", "xml", "dsc", "gz", "csv", "tsv", "xlsx", "json", "html", "svg",
    "dot",
];
/// More differences between a model and its graph are counted and not listed.
const MOST_CHANGES_LISTED: usize = 3;

impl Console {
    /// Prints a result on standard output.
    pub(crate) fn print(&self, result: impl CommandResult) -> Result<()> {
        let text = self.render(result, self.common.json);
        to_standard_output(|sink| sink.write_all(text.as_bytes()))
    }

    /// Prints the content of `files` in place of writing them.
    pub(crate) fn print_files(&self, files: &Files) -> Result<()> {
        let mut contents = files.contents().filter_map(|(_, content)| content);
        to_standard_output(|sink| contents.try_for_each(|content| sink.write_all(content)))
    }

    /// Saves all of a result in `folder`, if there is one, and prints it.
    pub(crate) fn save_and_print(
        &self,
        mut result: impl CommandResult,
        folder: Option<&Path>,
        monitor: Monitor<'_>,
    ) -> Result<()> {
        if let Some(folder) = folder {
            result.reword(&as_flag);
            let mut files = result.files(folder, monitor)?;
            self.keep_inputs(&mut files);
            self.note_model_changes(result.model_changes());
            self.save(&files, folder)?;
            result.add_fitting_notes(files.notes());
        }
        self.print(result)
    }

    /// Prints a result, or writes it to the file that `-o` names, as JSON if that ends in `.json`.
    pub(crate) fn deliver(&self, result: impl CommandResult) -> Result<()> {
        self.deliver_as("txt", result)
    }

    /// The same for a result that displays in the format with this `extension`.
    pub(crate) fn deliver_as(&self, extension: &str, result: impl CommandResult) -> Result<()> {
        let text = self.render(result, self.common.json || self.out_ends_in("json"));
        self.stream(&[extension, "json"], |sink| sink.write_all(text.as_bytes()))
    }

    /// Shows the result's notes, and returns its JSON or its summary.
    fn render(&self, mut result: impl CommandResult, as_json: bool) -> String {
        self.begin_output();
        result.reword(&as_flag);
        self.notes(result.notes());
        if as_json { result.json() } else { result.to_string() }
    }

    fn note_model_changes(&self, changes: &[String]) {
        if changes.len() <= MOST_CHANGES_LISTED {
            return self.notes(changes);
        }
        self.notes([format!(
            "no DAG matches the graph, so the model differs in {} edges; `model_changes` in result.json \
             lists them",
            changes.len()
        )]);
    }

    pub(crate) fn write(&self, files: &Files) -> Result<()> {
        self.begin_output();
        self.guard_inputs(files)?;
        self.notes(files.write_with_notes()?);
        Ok(())
    }

    /// Writes `files`, and says that they are in `place`.
    pub(crate) fn save(&self, files: &Files, place: &Path) -> Result<()> {
        self.write(files)?;
        let mut note = format!("saved in {}", place.display());
        let report = place.join("report.html");
        if files.would_replace(&report) {
            note += &format!("; open {} in a browser", report.display());
        }
        self.notes([note]);
        Ok(())
    }

    pub(crate) fn save_model(&self, model: &Model, path: &Path) -> Result<()> {
        let (bytes, notes) = synod::encode_model(model, path)?;
        self.notes(notes);
        self.save(&one_file(path, bytes), path)
    }

    pub(crate) fn out_ends_in(&self, extension: &str) -> bool {
        let given = self.common.out.as_deref().and_then(Path::extension);
        given.is_some_and(|given| given.eq_ignore_ascii_case(extension))
    }

    /// Lets `fill` write to the file that `-o` names, or else to standard output. The name must not
    /// promise a format other than one of `extensions`.
    pub(crate) fn stream(
        &self,
        extensions: &[&str],
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.clear_progress();
        let Some(path) = self.common.out.as_deref().filter(|path| !is_standard_output(path)) else {
            return to_standard_output(fill);
        };
        self.check_out(extensions)?;
        let mut planned = Files::default();
        planned.add_absent(path);
        self.guard_inputs(&planned)?;
        Ok(Files::stream(path, fill)?)
    }

    /// Fails if `-o` names a file that cannot be written, or a format other than one of `extensions`.
    pub(crate) fn check_out(&self, extensions: &[&str]) -> Result<()> {
        let Some(path) = &self.common.out else { return Ok(()) };
        let promised = FORMATS.iter().find(|format| self.out_ends_in(format));
        ensure!(
            promised.is_none_or(|format| extensions.contains(format)),
            "this command cannot write {}; give -o a name that ends in .{}",
            path.display(),
            extensions.join(" or .")
        );
        Ok(Files::check_file(path)?)
    }
}

pub(crate) fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || synod::is_standard_output(path)
}

/// Whether `path` means a folder, for a command that can also write one file.
pub(crate) fn names_a_folder(path: &Path) -> bool {
    let is_stream = is_standard_output(path) || synod::is_stream(path);
    path.is_dir() || (path.extension().is_none() && !is_stream)
}

pub(crate) fn one_file(path: &Path, content: impl Into<Vec<u8>>) -> Files {
    let mut files = Files::default();
    files.add(path, content);
    files
}

fn to_standard_output(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut sink = BufWriter::new(io::stdout().lock());
    fill(&mut sink).and_then(|()| sink.flush()).context("cannot write to standard output")
}
