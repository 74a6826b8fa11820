//! The flags of `query`.

use std::path::PathBuf;

use clap::Args;
use synod::{QueryKind, QueryOptions};

#[derive(Args)]
pub(crate) struct QueryArgs {
    /// A model file
    pub(crate) model: PathBuf,
    /// The variables to ask about [default: all that are not given]
    #[arg(value_name = "VAR")]
    variables: Vec<String>,
    /// Evidence; may be repeated
    #[arg(long, value_name = "VAR=STATE", value_parser = assignment)]
    given: Vec<String>,
    /// List every combination of states
    #[arg(long, conflicts_with = "map")]
    joint: bool,
    /// Find the most probable combination of states
    #[arg(long)]
    map: bool,
}

fn assignment(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Ok(text.to_owned()) } else { Err("write it as VAR=STATE") }
}

impl QueryArgs {
    pub(crate) fn options(&self, model: &synod::Model) -> QueryOptions {
        // Both a name and a state may hold `=`, as in `bmi=>=30`, so the model settles where to split.
        let split = |text: &String| {
            let splits = || {
                text.match_indices('=')
                    .map(|(at, _)| (text[..at].trim().to_owned(), text[at + 1..].trim().to_owned()))
            };
            splits().find(|(name, _)| model.position(name).is_ok()).or_else(|| splits().next())
        };
        let mut options = QueryOptions::default();
        options.variables.clone_from(&self.variables);
        options.given = self.given.iter().filter_map(split).collect();
        options.kind = match (self.joint, self.map) {
            (true, _) => QueryKind::Joint,
            (_, true) => QueryKind::Map,
            _ => QueryKind::Marginals,
        };
        options
    }
}
