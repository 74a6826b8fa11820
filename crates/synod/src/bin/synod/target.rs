//! Checking where a command will write, before it does any work.

use std::path::{Path, PathBuf};

use anyhow::Result;
use synod::Files;

use crate::args::{Command, InspectArgs, PriorCommand};
use crate::console::Console;
use crate::output::{is_standard_output, names_a_folder};

pub(crate) const DEMO_FOLDER: &str = "synod-demo";
pub(crate) const BELIEFS_FILE: &str = "beliefs.toml";

/// Fails if the result of `command` could not be saved.
pub(crate) fn check(command: &Command, console: &Console) -> Result<()> {
    if let Command::Inspect(InspectArgs { write_study: Some(path), .. }) = command {
        Files::check_file(path)?;
    }
    let Some(path) = console.common.out.as_deref().or(usual_path(command)) else { return Ok(()) };
    match command {
        Command::Demo
        | Command::Panel(_)
        | Command::Learn(_)
        | Command::Merge { .. }
        | Command::Posterior(_) => {
            Files::check_folder(path)?;
        }
        Command::Effect(_) | Command::Check(_) => Files::check_folder_without_model(path)?,
        Command::Prior(PriorCommand::Review { .. }) if names_a_folder(path) => {
            Files::check_folder(path)?;
        }
        Command::Prior(PriorCommand::Elicit(_) | PriorCommand::Pool { .. }) => {
            Files::check_file(path)?;
        }
        Command::Fit { .. } => {
            let path = model_path(path);
            synod::check_model_name(&path)?;
            Files::check_file(&path)?;
        }
        // It names its output itself, and takes no time.
        Command::Convert { .. } => {}
        _ if is_standard_output(path) => {}
        Command::Predict { .. } | Command::Impute { .. } => console.check_out(&["csv", "json"])?,
        Command::Sample { .. } => console.check_out(&["csv"])?,
        Command::Show { .. } if console.out_ends_in("svg") => Files::check_file(path)?,
        Command::Completions { .. } => Files::check_file(path)?,
        _ => console.check_out(&["txt", "json"])?,
    }
    Ok(())
}

/// Where a command saves if `-o` is not given.
fn usual_path(command: &Command) -> Option<&'static Path> {
    match command {
        Command::Demo => Some(Path::new(DEMO_FOLDER)),
        Command::Prior(PriorCommand::Elicit(_)) => Some(Path::new(BELIEFS_FILE)),
        _ => None,
    }
}

/// The file that `fit` saves for this `-o`.
pub(crate) fn model_path(out: &Path) -> PathBuf {
    if names_a_folder(out) { out.join("model.synod") } else { out.to_owned() }
}
