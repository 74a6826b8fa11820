//! What the user should know before trusting the schools.

use synod_experts::{MOST_PAIRED_EXPERTS, overlap_between_schools};

use super::describe::{Describer, cluster_id};
use crate::output::{listed, percent};
use crate::structure::gap_note;

/// Schools may reflect the design if experts of different schools share less than this of the items that
/// experts of the same school share.
const ENOUGH_OVERLAP: f64 = 0.8;
/// A design is incomplete below this share of all pairs of an expert and an item.
const COMPLETE: f64 = 0.75;
const FEW_RATINGS: usize = 20;

impl Describer<'_> {
    pub(super) fn warnings(&self) -> Vec<String> {
        let (consensus, mut notes) = (self.consensus, Vec::new());
        let names =
            |experts: &[usize]| listed(experts.iter().map(|&expert| self.experts[expert].as_str()));
        notes.extend((!consensus.outliers.is_empty()).then(|| {
            format!(
                "far from every other expert, and so flagged as outlying: {}",
                names(&consensus.outliers)
            )
        }));
        notes.extend((self.experts.len() > MOST_PAIRED_EXPERTS).then(|| format!("with more than {MOST_PAIRED_EXPERTS} experts, nothing is listed for each pair of them")));
        notes.extend(self.convergence_warnings());
        let Some(ratings) = self.ratings else { return notes };

        notes.extend(gap_note(
            ratings.table(),
            "each probability rests on the answers that were given",
        ));
        let enough = (ratings.usual_count() / 4).max(FEW_RATINGS);
        let few: Vec<_> = (0..self.experts.len())
            .filter(|&expert| ratings.rows_of(expert).len() < enough)
            .collect();
        notes.extend((!few.is_empty()).then(|| format!("with fewer than {enough} ratings, these experts are placed with little certainty: {}", names(&few))));

        let filled = ratings.table().row_count() as f64
            / (self.experts.len() * ratings.items().len()).max(1) as f64;
        let design = match overlap_between_schools(ratings, &consensus.schools) {
            _ if self.experts.len() == 1 => None,
            _ if ratings.items().is_empty() => Some("no column names the item, so agreement cannot be measured, nor whether the schools only reflect who saw what; give --item".to_owned()),
            _ if !ratings.shares_items() => Some("warning: the experts saw different items, so differences between them may only reflect who saw what".to_owned()),
            Some(overlap) if overlap < ENOUGH_OVERLAP => Some(format!("warning: the schools may only reflect who saw what, as they saw different items: two experts of different schools share {} as many as two of the same", percent(overlap))),
            _ if filled < COMPLETE && consensus.schools.len() == 1 => Some("warning: the experts saw different items, and differences that may only reflect who saw what were not counted as schools".to_owned()),
            _ => None,
        };
        notes.extend(design);
        notes
    }

    fn convergence_warnings(&self) -> Vec<String> {
        let (consensus, mut notes) = (self.consensus, Vec::new());
        if !consensus.clustering_converged {
            notes.push("K-means did not converge within its limit of sweeps, so experts between two schools may be misplaced; see whether another --seed agrees".to_owned());
        }
        let unconverged = self
            .experts
            .iter()
            .zip(&consensus.networks)
            .filter(|(_, network)| !network.unconverged().is_empty());
        let experts: Vec<_> = unconverged.map(|(expert, _)| expert.as_str()).collect();
        if !experts.is_empty() {
            notes.push(format!("expectation maximisation (EM) did not converge within its limit of rounds for {}, whose probabilities may be off; --method refined needs no EM", listed(experts)));
        }
        for (school, network) in consensus.model.networks().iter().enumerate() {
            for iteration in network.unconverged() {
                notes.push(format!("in school {}, {iteration}", cluster_id(school)));
            }
        }
        notes
    }
}
