//! The flags of `query`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use synod::{Likelihood, QueryKind, QueryOptions};

#[derive(Args)]
pub(crate) struct QueryArgs {
    /// A model file
    pub(crate) model: PathBuf,
    /// The variables to ask about [default: all that are not given]
    #[arg(value_name = "VAR")]
    variables: Vec<String>,
    /// Evidence, as a state or a number; may be repeated
    #[arg(long, value_name = "VAR=STATE", value_parser = assignment)]
    given: Vec<String>,
    /// Set a variable from outside, which changes only its effects; may be repeated
    #[arg(long = "do", value_name = "VAR=VALUE", value_parser = assignment)]
    interventions: Vec<String>,
    /// Soft evidence: how likely what was seen is under each state; may be repeated
    #[arg(long, value_name = "VAR=STATE:W,STATE:W", value_parser = assignment)]
    likelihood: Vec<String>,
    /// Answer from the discrete view, with each number in its bin
    #[arg(long)]
    binned: bool,
    /// Sample with this many draws [default: exact where possible, or else up to 100000]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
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
    pub(crate) fn options(&self, model: &synod::Model, seed: u64) -> Result<QueryOptions> {
        let mut options = QueryOptions::default();
        options.variables.clone_from(&self.variables);
        options.given = self.given.iter().filter_map(|text| split_evidence(text, model)).collect();
        options.interventions =
            self.interventions.iter().filter_map(|text| split_evidence(text, model)).collect();
        options.kind = match (self.joint, self.map) {
            (true, _) => QueryKind::Joint,
            (_, true) => QueryKind::Map,
            _ => QueryKind::Marginals,
        };
        for (variable, weights) in
            self.likelihood.iter().filter_map(|text| split_evidence(text, model))
        {
            let weights = split_weights(&weights).with_context(|| {
                format!("`{weights}` is no likelihood of `{variable}`; write it as STATE:W,STATE:W with numbers W")
            })?;
            options.likelihoods.push(Likelihood::new(variable, weights));
        }
        options.binned = self.binned;
        options.draws = self.draws;
        options.seed = seed;
        Ok(options)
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

/// The pairs in `STATE:W,STATE:W`. A state may hold both marks, so a pair ends only where a weight does.
fn split_weights(text: &str) -> Option<Vec<(String, f64)>> {
    let mut pairs = Vec::new();
    let mut pending = String::new();
    for piece in text.split(',') {
        pending += piece;
        match pending.rsplit_once(':').map(|(state, weight)| (state.trim(), weight.trim().parse()))
        {
            Some((state, Ok(weight))) => {
                pairs.push((state.to_owned(), weight));
                pending.clear();
            }
            _ => pending.push(','),
        }
    }
    pending.is_empty().then_some(pairs)
}
