//! A panel's result as the terminal shows it.

use std::fmt;

use super::result::{Cluster, PanelResult};
use crate::output::{Grid, counted, row, two_places};
use crate::structure::arrow;
use crate::{Choice, NamedEdge};

const MEMBERS_LISTED: usize = 15;
const SENTENCES_LISTED: usize = 2;
const EDGES_LISTED: usize = 12;
const ITEMS_LISTED: usize = 5;

impl fmt::Display for PanelResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.simulated {
            writeln!(f, "These ratings are simulated: no real expert gave them.\n")?;
        }
        writeln!(f, "{}\n", self.findings.join("\n"))?;
        let schools = self.clusters.iter().map(|cluster| {
            row![cluster.id, cluster.members.len(), two_places(cluster.stability), members(cluster)]
        });
        writeln!(
            f,
            "{}",
            Grid::new([&self.selector, "experts", "stability", "members"], schools)
                .without_empty_columns()
        )?;
        for distinction in self
            .clusters
            .iter()
            .flat_map(|cluster| cluster.distinctions.iter().take(SENTENCES_LISTED))
        {
            writeln!(f, "{}", distinction.sentence)?;
        }
        let shared = self
            .shared_edges
            .iter()
            .map(|NamedEdge { from, to, directed }| format!("{from} {} {to}", arrow(*directed)));
        writeln!(f, "Edges in every school: {}", some(shared.collect(), EDGES_LISTED))?;
        if !self.items.splitting_items.is_empty() {
            writeln!(
                f,
                "Items that split the schools: {}",
                some(
                    self.items.splitting_items.iter().map(|own| own.item.clone()).collect(),
                    ITEMS_LISTED
                )
            )?;
        }
        if let Some(target) = &self.target {
            writeln!(f)?;
            target.states.values().try_for_each(|state| writeln!(f, "{}", state.sentence))?;
        }
        if !self.items.agreement.is_empty() {
            let within =
                self.clusters.iter().filter(|_| self.clusters.len() > 1).map(|cluster| &cluster.id);
            let rows = self.items.agreement.iter().map(|(name, own)| {
                let by_cluster =
                    within.clone().map(|id| two_places(own.by_cluster[id].krippendorff_alpha));
                row![
                    name,
                    two_places(own.overall.fleiss_kappa),
                    two_places(own.overall.krippendorff_alpha)
                ]
                .into_iter()
                .chain(by_cluster)
                .collect()
            });
            write!(
                f,
                "\n{}",
                Grid::new(
                    row!["agreement", "Fleiss κ", "Krippendorff α"]
                        .into_iter()
                        .chain(within.clone().map(|id| format!("α in {id}"))),
                    rows
                )
                .without_empty_columns()
            )?;
        }
        if self.evidence.len() > 1 {
            let rows = self.evidence.iter().map(|own| {
                row![
                    own.groups,
                    own.schools,
                    format!("{:.2}", own.explained),
                    two_places(Some(own.separation).filter(|_| own.groups > 1)),
                    own.excess.map(|excess| format!("{excess:.1}")).unwrap_or_default(),
                    if own.best { "favoured" } else { "" }
                ]
            });
            write!(
                f,
                "\n{}",
                Grid::new(
                    [
                        "groups",
                        "not lone experts",
                        "explained",
                        "separation",
                        "excess over chance",
                        ""
                    ],
                    rows
                )
                .without_empty_columns()
            )?;
        }
        if !self.covariates.is_empty() {
            let rows = self.covariates.iter().map(|fact| {
                row![fact.name, format!("{:.2}", fact.strength), format!("{:.4}", fact.p)]
            });
            write!(f, "\n{}", Grid::new(["covariate", "association with the schools", "p"], rows))?;
        }
        let basis = match self.sampling_error {
            Some(error) => format!("each divergence sampled to ±{error:.3}"),
            None => format!("over {}", counted(self.admissible.unwrap_or(0), "combination")),
        };
        writeln!(
            f,
            "\nBy the {} method, the experts lie {:.3} bits in all from their schools' centres ({basis}).",
            self.settings.method.name(),
            self.objective
        )
    }
}

fn some(mut parts: Vec<String>, most: usize) -> String {
    if parts.len() > most {
        parts.splice(most.., ["…".to_owned()]);
    }
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}

fn members(cluster: &Cluster) -> String {
    some(cluster.members.clone(), MEMBERS_LISTED)
}
