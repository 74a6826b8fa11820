//! `synod panel`: the schools of thought among experts, and their consensus.

use synod_analysis::Error;
use synod_data::{Column, Monitor, Table, Variable, natural_order};
use synod_experts::{SkipLogic, network_consensus, published_consensus, refined_consensus};
use synod_infer::{Model, Network};
use synod_io::{PanelRatings, Sheet, Study, read_covariates, read_panel};
use synod_words::Setting;

use crate::choices::PanelMethod;
use crate::describe::{AnalysedPanel, DescribedLabels, describe, describe_labels, self_agreement};
use crate::options::PanelOptions;
use crate::result::PanelResult;
use crate::screened::ScreenedRatings;

/// Analyses `ratings`, which has one row for each expert and item.
///
/// `covariates` has one row for each expert, with facts to compare the schools against.
pub fn panel(
    ratings: &Sheet,
    study: &Study,
    covariates: Option<&Sheet>,
    options: &PanelOptions,
    monitor: Monitor<'_>,
) -> Result<PanelResult, Error> {
    let data_name = ratings.title();
    // The study may also describe columns that only the covariates have.
    let without_covariates = covariates.map(|covariates| study.apart_from(covariates, ratings));
    let study_of_ratings = without_covariates.as_ref().unwrap_or(study);
    let PanelRatings { ratings, with_repeats, mut notes } =
        read_panel(ratings, study_of_ratings, &options.columns(), options.min_ratings)?;

    let screened = ScreenedRatings::new(ratings, options)?;
    let ratings = screened.for_schools();

    let target = target_node(ratings.table(), options)?;
    let constraints = study.constraints(ratings.table(), options.max_parents)?;
    let covariates = covariate_table(covariates, study, options, ratings.experts(), &mut notes)?;
    let consensus = match options.method {
        PanelMethod::Refined => {
            refined_consensus(ratings, &constraints, &options.refined(target)?, monitor)?
        }
        PanelMethod::Published => {
            let (clusters, published) = options.published()?;
            published_consensus(ratings, clusters, &constraints, &published, monitor)?
        }
    };

    monitor.report("describing the schools", 0, None)?;
    let analysed = AnalysedPanel {
        experts: ratings.experts(),
        skip_logic: ratings.skip_logic(),
        ratings: Some(ratings),
        with_unreliable: screened.leaves_any_out().then_some(&screened.all),
        target,
        consensus: &consensus,
    };
    let labelled = describe_labels(&analysed, &screened, monitor)?;
    let mut result = describe(&analysed, labelled, study, covariates.as_ref(), options, notes)?;
    result.data_name = data_name;
    result.self_agreement = with_repeats.as_ref().map(self_agreement).unwrap_or_default();
    Ok(result)
}

/// Finds the schools among networks that experts built themselves, each given with its expert's name.
///
/// Variables and states are matched by name. `options.expert` only names the column of `covariates`.
pub fn panel_of_networks(
    models: &[(String, Model)],
    study: &Study,
    covariates: Option<&Sheet>,
    options: &PanelOptions,
    monitor: Monitor<'_>,
) -> Result<PanelResult, Error> {
    let models = sorted_by_expert(models)?;
    if options.method == PanelMethod::Published || options.bootstrap.is_some() {
        return Err(Error::request(format!(
            "{} and {} need ratings; drop them for networks",
            Setting::Method.to("published"),
            Setting::Bootstrap
        )));
    }
    let table = table_without_rows(models[0].model)?;
    let skip_logic = SkipLogic::none(table.variables()?);
    let networks = aligned_networks(&models, skip_logic.variables())?;
    study.check_structure(&table.names())?;

    let experts: Vec<_> = models.iter().map(|given| given.expert.to_owned()).collect();
    let target = target_node(&table, options)?;
    let mut notes = Vec::new();
    let covariates = covariate_table(covariates, study, options, &experts, &mut notes)?;
    let constraints = study.constraints(&table, options.max_parents)?;
    let consensus = network_consensus(networks, &constraints, &options.refined(target)?, monitor)?;

    monitor.report("describing the schools", 0, None)?;
    let analysed = AnalysedPanel {
        experts: &experts,
        skip_logic: &skip_logic,
        ratings: None,
        with_unreliable: None,
        target,
        consensus: &consensus,
    };
    describe(&analysed, DescribedLabels::default(), study, covariates.as_ref(), options, notes)
}

/// The model that one expert gave.
struct ExpertModel<'a> {
    expert: &'a str,
    model: &'a Model,
}

/// The models in the order of their experts' names. There must be some, and no name may repeat.
fn sorted_by_expert(models: &[(String, Model)]) -> Result<Vec<ExpertModel<'_>>, Error> {
    if models.is_empty() {
        return Err(Error::request("there is no network; name at least one"));
    }
    let mut sorted: Vec<_> =
        models.iter().map(|(expert, model)| ExpertModel { expert, model }).collect();
    sorted.sort_by(|a, b| natural_order(a.expert, b.expert));
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0].expert == pair[1].expert) {
        let name = pair[0].expert;
        return Err(Error::request(format!("{name} is given twice; give each network once")));
    }
    Ok(sorted)
}

/// A table with a column for each variable of `model`, to which a study can be applied.
fn table_without_rows(model: &Model) -> Result<Table, Error> {
    let mut columns = Vec::new();
    for variable in model.networks()[0].variables() {
        columns.push(Column::categorical(variable.clone(), Vec::new())?);
    }
    Ok(Table::new(columns)?)
}

/// Each expert's network, reordered to match `variables`, which are those of the first expert.
fn aligned_networks(
    models: &[ExpertModel<'_>],
    variables: &[Variable],
) -> Result<Vec<Network>, Error> {
    let first = models[0].expert;
    let mut networks = Vec::new();
    for ExpertModel { expert, model } in models {
        let [network] = model.networks() else {
            return Err(Error::request(format!(
                "{expert} is a multinet; give one network for each expert"
            )));
        };
        let aligned = network.aligned(variables).map_err(|cause| {
            Error::request(format!(
                "{expert} differs from {first}: {cause}; give the networks the same variables and \
                 states"
            ))
        })?;
        networks.push(aligned);
    }
    Ok(networks)
}

fn target_node(table: &Table, options: &PanelOptions) -> Result<Option<usize>, Error> {
    let Some(name) = &options.target else { return Ok(None) };
    Ok(Some(table.position(name)?))
}

/// The covariates, if any, with one row for each of the `experts`. Adds how they were read to `notes`.
fn covariate_table(
    sheet: Option<&Sheet>,
    study: &Study,
    options: &PanelOptions,
    experts: &[String],
    notes: &mut Vec<String>,
) -> Result<Option<Table>, Error> {
    let Some(sheet) = sheet else { return Ok(None) };
    let reading = read_covariates(sheet, study, &options.expert, experts)?;
    notes.extend(reading.notes);
    Ok(Some(reading.table))
}
