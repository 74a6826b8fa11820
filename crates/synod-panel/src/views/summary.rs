//! A panel's result as the terminal shows it.

use std::fmt;

use synod_words::counted;

use super::agreement::{self, Intervals};
use super::tables::{self, abridged};
use crate::result::PanelResult;

/// What the summary and the report of the demo begin with.
pub(super) const SIMULATED: &str = "These ratings are simulated: no real expert gave them.";

const MEMBERS_LISTED: usize = 15;
const DISTINCTIONS_LISTED: usize = 2;
const EDGES_LISTED: usize = 12;
const ITEMS_LISTED: usize = 5;

impl fmt::Display for PanelResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.simulated {
            writeln!(f, "{SIMULATED}\n")?;
        }
        writeln!(f, "{}\n", self.findings.join("\n"))?;
        write_schools(self, f)?;
        if let Some(target) = &self.target {
            writeln!(f)?;
            for definition in target.states.values() {
                writeln!(f, "{}", definition.sentence)?;
            }
        }
        agreement::table(self, Intervals::OfAlpha).write_after_a_line(f)?;
        for sentence in agreement::why_undefined(self) {
            writeln!(f, "\n{sentence}")?;
        }
        super::repeats::for_summary(self).write_after_a_line(f)?;
        tables::evidence(self).write_after_a_line(f)?;
        tables::covariates(self).write_after_a_line(f)?;
        super::labels::write_summary(self, f)?;
        write_objective(self, f)
    }
}

/// Who is in each school, what sets them apart, and what they share.
fn write_schools(result: &PanelResult, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(f, "{}", tables::schools(result, MEMBERS_LISTED))?;
    for school in &result.clusters {
        for distinction in school.distinctions.iter().take(DISTINCTIONS_LISTED) {
            writeln!(f, "{}", distinction.sentence)?;
        }
    }
    writeln!(f, "Edges in every school: {}", abridged(&result.shared_edges, EDGES_LISTED))?;
    if !result.splitting_items.is_empty() {
        let names = result.splitting_items.iter().map(|splitting| &splitting.item);
        writeln!(f, "Items that split the schools: {}", abridged(names, ITEMS_LISTED))?;
    }
    Ok(())
}

fn write_objective(result: &PanelResult, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let basis = match result.sampling_error {
        Some(error) => format!("each divergence sampled to ±{error:.3}"),
        None => format!("over {}", counted(result.admissible.unwrap_or(0), "combination")),
    };
    writeln!(
        f,
        "\nBy the {} method, the experts lie {:.3} bits in all from their schools' centres \
         ({basis}).",
        result.settings.method, result.objective
    )
}
