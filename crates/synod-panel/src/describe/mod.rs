//! Turning a consensus into a result, by putting names and sentences on its numbers.

mod agreement;
mod analysed;
mod answers;
mod experts;
mod items;
mod labels;
mod repeats;
mod schools;
mod sentences;
mod signs;
mod skips;
mod warnings;

use indexmap::IndexMap;
use synod_analysis::{Error, VERSION, name_states};
use synod_data::Table;
use synod_experts::{MOST_PAIRED_EXPERTS, expert_components};
use synod_io::Study;

pub(crate) use self::analysed::AnalysedPanel;
pub(crate) use self::labels::{DescribedLabels, describe_labels};
pub(crate) use self::repeats::self_agreement;
use crate::options::PanelOptions;
use crate::result::PanelResult;
use crate::warning::PanelWarning;

/// How many principal components are kept.
const COMPONENTS: usize = 3;

/// The result of an analysis. `notes` are those on reading its input.
pub(crate) fn describe(
    panel: &AnalysedPanel<'_>,
    labelled: DescribedLabels,
    study: &Study,
    covariates: Option<&Table>,
    options: &PanelOptions,
    mut notes: Vec<String>,
) -> Result<PanelResult, Error> {
    let consensus = panel.consensus;
    let (components, items) =
        rayon::join(|| expert_components(consensus, COMPONENTS), || items::describe_items(panel));
    let warnings = [warnings::warnings(panel, &components), labelled.warnings].concat();
    notes.extend(synod_analysis::sentences(&warnings));

    let all_outcomes_listed = consensus.sampling_error.is_none();
    let lists_pairs = panel.experts.len() <= MOST_PAIRED_EXPERTS;
    let mut result = PanelResult {
        version: VERSION.to_owned(),
        simulated: false,
        settings: options.clone(),
        experts: panel.experts.len(),
        variables: panel.variables().iter().map(|variable| variable.name().to_owned()).collect(),
        admissible: all_outcomes_listed.then(|| consensus.outcomes.row_count()),
        sampling_error: consensus.sampling_error,
        objective: consensus.objective(),
        findings: Vec::new(),
        outliers: panel.expert_names(&consensus.outliers),
        explained: consensus.explained,
        clusters: schools::clusters(panel)?,
        marginals: panel.marginals(&[])?,
        selector: consensus.model.variables()[panel.selector()].name().to_owned(),
        not_applicable: not_applicable_states(panel),
        by_expert: experts::by_expert(panel),
        divergences: if lists_pairs { consensus.divergences() } else { Vec::new() },
        together: match &consensus.uncertainty {
            Some(uncertainty) => uncertainty.together.clone(),
            None => Vec::new(),
        },
        evidence: consensus.evidence.iter().map(schools::evidence).collect(),
        rival_counts: consensus.rival_counts.clone(),
        intervals: answers::intervals(panel),
        agreement: items.agreement,
        items: items.consensus,
        labels: labelled.labels,
        raters: labelled.raters,
        splitting_items: items.splitting,
        self_agreement: Vec::new(),
        edge_frequencies: experts::arc_frequencies(panel),
        shared_edges: panel.named_edges(consensus.shared_edges()),
        pca: experts::named_components(panel, &components)?,
        target: panel.target.map(|target| answers::definitions(panel, target)).transpose()?,
        covariates: match covariates {
            Some(facts) => schools::covariates(panel, facts, options.seed),
            None => Vec::new(),
        },
        notes,
        warnings,
        data_name: "the experts' networks".to_owned(),
        ratings: panel.ratings.map(|ratings| ratings.table().row_count()),
        study: study.quotation(),
        model: consensus.model.clone(),
    };
    result.findings = sentences::findings(&result);
    if sentences::could_be_divided(&result) {
        result.notes.push(PanelWarning::NoDistinctSchools.to_string());
        result.warnings.push(PanelWarning::NoDistinctSchools);
    }
    Ok(result)
}

fn not_applicable_states(panel: &AnalysedPanel<'_>) -> IndexMap<String, String> {
    let mut states = Vec::new();
    for (node, variable) in panel.variables().iter().enumerate() {
        if let Some(rule) = panel.skip_logic.rule(node) {
            states.push((variable, rule.not_applicable));
        }
    }
    name_states(states)
}
