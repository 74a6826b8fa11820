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
        let mut options = QueryOptions::default();
        options.variables.clone_from(&self.variables);
        options.given = self.given.iter().filter_map(|text| split_evidence(text, model)).collect();
        options.kind = match (self.joint, self.map) {
            (true, _) => QueryKind::Joint,
            (_, true) => QueryKind::Map,
            _ => QueryKind::Marginals,
        };
        options
    }
}

/// The variable and the state in `VAR=STATE`. Both may hold `=`, as in `bmi=>=30`, so the model settles
/// where to split.
fn split_evidence(text: &str, model: &synod::Model) -> Option<(String, String)> {
    let split_at = |at: usize| (text[..at].trim().to_owned(), text[at + 1..].trim().to_owned());
    let splits: Vec<_> = text.match_indices('=').map(|(at, _)| split_at(at)).collect();
    let known = splits.iter().find(|(name, _)| model.position(name).is_ok());
    known.or(splits.first()).cloned()
}
