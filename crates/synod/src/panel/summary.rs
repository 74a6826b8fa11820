//! A panel's result as the terminal shows it.

use std::fmt;

use super::result::TargetState;
use crate::output::{Grid, counted, percent, row};
use crate::structure::arrow;
use crate::{Choice, Cluster, PanelResult};

const MEMBERS_LISTED: usize = 15;

impl fmt::Display for PanelResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.simulated {
            writeln!(f, "These ratings are simulated: no real expert gave them.\n")?;
        }
        let (experts, attributes) =
            (counted(self.experts, "expert"), counted(self.variables.len(), "attribute"));
        writeln!(
            f,
            "{} among {experts}, on {attributes} ({} method).",
            counted(self.clusters.len(), "school"),
            self.settings.method.name()
        )?;
        if let Some(admissible) = self.admissible {
            write!(f, "The form allows {}. ", counted(admissible, "combination"))?;
        }
        writeln!(
            f,
            "The experts lie {:.3} bits in all from the centres of their schools.\n",
            self.objective
        )?;
        let schools = self.clusters.iter().map(|cluster| {
            row![cluster.id, cluster.members.len(), self.habit(cluster), members(cluster)]
        });
        Grid::new(
            [&self.selector, "experts", "says more often than the panel", "members"],
            schools,
        )
        .fmt(f)?;

        let shared: Vec<_> = self
            .shared_edges
            .iter()
            .map(|edge| format!("{} {} {}", edge.from, arrow(edge.directed), edge.to))
            .collect();
        writeln!(
            f,
            "\nEdges in every school: {}",
            if shared.is_empty() { "none".to_owned() } else { shared.join(", ") }
        )?;
        if let Some(target) = &self.target {
            let rows = target
                .states
                .iter()
                .map(|(name, state)| row![name, percent(state.probability), definition(state)]);
            write!(f, "\n{}", Grid::new([&target.variable, "share", "agreed definition"], rows))?;
        }
        if !self.covariates.is_empty() {
            let rows = self.covariates.iter().map(|fact| {
                row![fact.name, format!("{:.2}", fact.strength), format!("{:.4}", fact.p)]
            });
            write!(f, "\n{}", Grid::new(["covariate", "association with the schools", "p"], rows))?;
        }
        Ok(())
    }
}

impl PanelResult {
    /// The answer in which a school most exceeds the panel.
    fn habit(&self, cluster: &Cluster) -> String {
        let answers = cluster.marginals.iter().flat_map(|(name, states)| {
            states.iter().map(move |(state, &p)| (name, state, p, self.marginals[name][state]))
        });
        let answers = answers.filter(|&(name, state, p, panel)| {
            p - panel > 0.005 && self.not_applicable.get(name) != Some(state)
        });
        match answers.max_by(|a, b| (a.2 - a.3).total_cmp(&(b.2 - b.3))) {
            Some((name, state, p, panel)) => {
                format!("{name}={state} ({} against {})", percent(p), percent(panel))
            }
            None => "nothing".to_owned(),
        }
    }
}

fn members(cluster: &Cluster) -> String {
    let listed = cluster.members[..cluster.members.len().min(MEMBERS_LISTED)].join(", ");
    if cluster.members.len() > MEMBERS_LISTED { listed + ", …" } else { listed }
}

fn definition(state: &TargetState) -> String {
    let parts: Vec<_> = state
        .definition
        .iter()
        .map(|part| format!("{}={} ({})", part.variable, part.state, percent(part.probability)))
        .collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
