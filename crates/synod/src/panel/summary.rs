//! A panel's result as the terminal shows it.

use std::fmt;

use super::result::PanelResult;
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
        writeln!(f, "{}", self.school_table(MEMBERS_LISTED))?;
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
        [self.agreement_table(), self.evidence_table(), self.covariate_table()]
            .iter()
            .try_for_each(|table| table.write_after_a_line(f))?;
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

impl PanelResult {
    pub(super) fn school_table(&self, most_members: usize) -> Grid {
        let schools = self.clusters.iter().map(|own| {
            row![
                own.id,
                own.members.len(),
                two_places(own.stability),
                some(own.members.clone(), most_members)
            ]
        });
        Grid::new([&self.selector, "experts", "stability", "members"], schools)
            .without_empty_columns()
    }

    pub(super) fn agreement_table(&self) -> Grid {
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
        let header = row!["agreement", "Fleiss κ", "Krippendorff α"]
            .into_iter()
            .chain(within.clone().map(|id| format!("α in {id}")));
        Grid::new(header, rows).without_empty_columns()
    }

    pub(super) fn evidence_table(&self) -> Grid {
        let rows = self.evidence.iter().filter(|_| self.evidence.len() > 1).map(|own| {
            let (separation, excess) = (
                Some(own.separation).filter(|_| own.groups > 1),
                own.excess.map(|excess| format!("{excess:.1}")),
            );
            row![
                own.groups,
                own.schools,
                format!("{:.2}", own.explained),
                two_places(separation),
                excess.unwrap_or_default(),
                if own.best { "favoured" } else { "" }
            ]
        });
        Grid::new(["groups", "schools", "explained", "separation", "excess over chance", ""], rows)
            .without_empty_columns()
    }

    pub(super) fn covariate_table(&self) -> Grid {
        let rows = self
            .covariates
            .iter()
            .map(|fact| row![fact.name, format!("{:.2}", fact.strength), format!("{:.4}", fact.p)]);
        Grid::new(["covariate", "association with the schools", "p"], rows)
    }
}

fn some(mut parts: Vec<String>, most: usize) -> String {
    if parts.len() > most {
        parts.splice(most.., ["…".to_owned()]);
    }
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
