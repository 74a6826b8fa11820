//! Finding the warnings that apply to a panel.

use synod_data::Column;
use synod_experts::{
    Component, DesignProblem, MOST_PAIRED_EXPERTS, Ratings, School, design_problem, enough_ratings,
};

use super::analysed::{AnalysedPanel, cluster_id};
use crate::warning::PanelWarning;

pub(super) fn warnings(panel: &AnalysedPanel<'_>, components: &[Component]) -> Vec<PanelWarning> {
    let consensus = panel.consensus;
    let mut warnings = Vec::new();
    if !consensus.outliers.is_empty() {
        warnings.push(PanelWarning::Outliers(panel.expert_names(&consensus.outliers)));
    }
    if panel.experts.len() > MOST_PAIRED_EXPERTS {
        warnings.push(PanelWarning::TooManyForPairs { limit: MOST_PAIRED_EXPERTS });
    }
    warnings.extend(on_convergence(panel));
    if let Some(ratings) = panel.ratings {
        warnings.extend(on_ratings(ratings, &consensus.schools));
        warnings.extend(super::skips::undeclared(panel, ratings));
    }
    if components.iter().any(|component| !component.converged) {
        warnings.push(PanelWarning::ComponentsUnconverged);
    }
    warnings
}

fn on_convergence(panel: &AnalysedPanel<'_>) -> Vec<PanelWarning> {
    let consensus = panel.consensus;
    let mut warnings = Vec::new();
    if !consensus.clustering_converged {
        warnings.push(PanelWarning::ClusteringUnconverged);
    }

    let mut unconverged_experts = Vec::new();
    for (name, network) in panel.experts.iter().zip(&consensus.networks) {
        if !network.unconverged().is_empty() {
            unconverged_experts.push(name.clone());
        }
    }
    if !unconverged_experts.is_empty() {
        warnings.push(PanelWarning::ExpertsUnconverged(unconverged_experts));
    }

    for (school, network) in consensus.model.networks().iter().enumerate() {
        for iteration in network.unconverged() {
            warnings.push(PanelWarning::SchoolUnconverged {
                cluster: cluster_id(school),
                iteration: iteration.clone(),
            });
        }
    }
    warnings
}

fn on_ratings(ratings: &Ratings, schools: &[School]) -> Vec<PanelWarning> {
    let mut warnings = Vec::new();
    let gaps: usize = ratings.table().columns().iter().map(Column::gap_count).sum();
    if gaps > 0 {
        warnings.push(PanelWarning::Gaps { count: gaps });
    }

    let enough = enough_ratings(ratings);
    let mut experts_with_few = Vec::new();
    for (expert, name) in ratings.experts().iter().enumerate() {
        if ratings.rows_of(expert).len() < enough {
            experts_with_few.push(name.clone());
        }
    }
    if !experts_with_few.is_empty() {
        warnings.push(PanelWarning::FewRatings { enough, experts: experts_with_few });
    }

    if let Some(problem) = design_problem(ratings, schools) {
        warnings.push(match problem {
            DesignProblem::UnknownItems => PanelWarning::UnknownItems,
            DesignProblem::UnsharedItems => PanelWarning::UnsharedItems,
            DesignProblem::LowOverlap(overlap) => {
                PanelWarning::SchoolsSawDifferentItems { overlap }
            }
            DesignProblem::Incomplete => PanelWarning::IncompleteDesign,
        });
    }
    warnings
}
