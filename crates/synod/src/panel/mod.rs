//! `synod panel`: the schools of thought among experts, and their consensus.

mod describe;
mod figures;
mod files;
mod items;
mod options;
mod report;
mod result;
mod sentences;
mod summary;
mod warnings;

use synod_data::{Column, Monitor, Table, natural_order};
use synod_experts::{SkipLogic, network_consensus, published_consensus, refined_consensus};
use synod_io::{RatingColumns, Sheet, Study, read_covariates, read_ratings};

use self::describe::Describer;
pub use self::options::PanelOptions;
pub use self::result::{Cluster, PanelResult};
use crate::{Error, Model, PanelMethod};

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
    let mut columns = RatingColumns::new(&options.expert, options.item.clone());
    columns.tidy.clone_from(&options.tidy);
    let own_study = covariates.map(|other| study.apart_from(other, ratings));
    let (ratings, mut notes) =
        read_ratings(ratings, own_study.as_ref().unwrap_or(study), &columns, options.min_ratings)?;
    let table = ratings.table();
    let target = options.target.as_ref().map(|name| table.position(name)).transpose()?;
    let constraints = study.constraints(table, options.max_parents)?;
    let covariates = facts(covariates, study, options, ratings.experts(), &mut notes)?;

    let consensus = match options.method {
        PanelMethod::Refined => {
            refined_consensus(&ratings, &constraints, &options.refined(target)?, monitor)?
        }
        PanelMethod::Published => {
            let (clusters, published) = options.published()?;
            published_consensus(&ratings, clusters, &constraints, &published, monitor)?
        }
    };
    monitor.report("describing the schools", 0, None)?;
    Describer {
        study,
        experts: ratings.experts(),
        skip_logic: ratings.skip_logic(),
        ratings: Some(&ratings),
        consensus: &consensus,
    }
    .describe(options, target, covariates.as_ref(), notes)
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
    let mut models: Vec<_> = models.iter().collect();
    models.sort_by(|a, b| natural_order(&a.0, &b.0));
    let (first, model) =
        models.first().ok_or_else(|| Error::request("there is no network; name at least one"))?;
    if let Some(pair) = models.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(Error::request(format!(
            "{} is given twice; give each network once",
            pair[0].0
        )));
    }
    if options.method == PanelMethod::Published || options.bootstrap.is_some() {
        return Err(Error::request(
            "--method published and --bootstrap need ratings; drop them for networks",
        ));
    }
    let columns = model.networks()[0]
        .variables()
        .iter()
        .map(|variable| Column::categorical(variable.clone(), Vec::new()));
    let table = Table::new(columns.collect::<Result<_, _>>()?)?;
    let skip_logic = SkipLogic::none(table.variables()?);
    let align = |(name, model): &&(String, Model)| {
        match model.networks() {
        [network] => network.aligned(skip_logic.variables()).map_err(|cause| Error::request(format!("{name} differs from {first}: {cause}; give the networks the same variables and states"))),
        _ => Err(Error::request(format!("{name} is a multinet; give one network for each expert"))),
    }
    };
    let networks = models.iter().map(align).collect::<Result<_, _>>()?;
    study.check_structure(&table.names())?;
    let (experts, mut notes) =
        (models.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>(), Vec::new());
    let target = options.target.as_ref().map(|name| table.position(name)).transpose()?;
    let covariates = facts(covariates, study, options, &experts, &mut notes)?;
    let consensus = network_consensus(
        networks,
        &study.constraints(&table, options.max_parents)?,
        &options.refined(target)?,
        monitor,
    )?;
    monitor.report("describing the schools", 0, None)?;
    Describer {
        study,
        experts: &experts,
        skip_logic: &skip_logic,
        ratings: None,
        consensus: &consensus,
    }
    .describe(options, target, covariates.as_ref(), notes)
}

fn facts(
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
