//! The refined panel method on real ratings.

use std::path::Path;

use anyhow::Result;
use synod::{Dialect, PanelMethod, PanelOptions, Sheet, Source, Study};
use synod_data::Monitor;
use synod_experts::{
    Consensus, PublishedOptions, Ratings, RefinedOptions, published_consensus, refined_consensus,
};
use synod_graph::Constraints;
use synod_io::{RatingColumns, read_ratings};

use super::figures::Figures;
use super::interneurons::{Cell, Interneurons, TYPE, table_1_error};

pub(super) fn analyse(
    ratings: &Ratings,
    constraints: &Constraints,
    clusters: Option<usize>,
    samples: Option<usize>,
) -> Result<Consensus> {
    let mut options = RefinedOptions::default();
    (options.clusters, options.samples, options.resamples) = (clusters, samples, 0);
    Ok(refined_consensus(ratings, constraints, &options, Monitor::default())?)
}

pub(super) fn run(data: &Interneurons, panels: &Path, figures: &mut Figures) -> Result<()> {
    let ratings = data.ratings()?;
    let constraints = data.study.constraints(ratings.table(), None)?;
    let published = held_out_loss(&ratings, |own| {
        Ok(published_consensus(
            own,
            6,
            &constraints,
            &PublishedOptions::default(),
            Monitor::default(),
        )?)
    })?;
    let loss = held_out_loss(&ratings, |own| analyse(own, &constraints, Some(6), None))?;
    figures.require(
        "Held-out loss of a rating given the school, nats",
        format!("{published:.3}"),
        format!("{loss:.3}"),
        "at most 3.70",
        loss <= 3.70,
    );

    let error = |method| table_1_error(&data.analyse(method, 1)?, |cell| frequency(&ratings, cell));
    let (published, refined) = (error(PanelMethod::Published)?, error(PanelMethod::Refined)?);
    figures.require(
        "Table 1 against the ratings' own frequencies",
        format!("{published:.3}"),
        format!("{refined:.3}"),
        "at most 0.02",
        refined <= 0.02,
    );

    let [exact, sampled] =
        [None, Some(20_000)].map(|samples| analyse(&ratings, &constraints, Some(1), samples));
    let (exact, sampled) = (exact?.divergences().concat(), sampled?);
    let difference =
        exact.iter().zip(sampled.divergences().concat()).map(|(a, b)| (a - b).abs()).sum::<f64>()
            / exact.len() as f64;
    figures.require(
        "Sampled against exact divergences (stated error), bits",
        "",
        format!("{difference:.4} ({:.4})", sampled.sampling_error.unwrap_or(0.0)),
        "at most 0.02",
        difference <= 0.02,
    );

    let all = synod::panel(
        &data.sheet,
        &data.study,
        None,
        &PanelOptions::new("annotator"),
        Monitor::default(),
    )?;
    figures.report(
        format!("All {} annotators: sizes of the schools chosen", all.experts),
        "",
        format!(
            "{:?}",
            all.clusters.iter().map(|cluster| cluster.members.len()).collect::<Vec<_>>()
        ),
    );
    for path in ["dermx.csv", "olfaction.csv"]
        .map(|name| panels.join(name))
        .iter()
        .filter(|path| path.exists())
    {
        let (found, halves) = twins(path)?;
        figures.require(
            format!(
                "{}: half raters nearest to their twin",
                path.file_stem().unwrap_or_default().display()
            ),
            "",
            format!("{found} of {halves}"),
            "at least 95%",
            20 * found >= 19 * halves,
        );
    }
    figures.end_section("The refined method; the reference is the published one on the interneurons, with six schools");
    Ok(())
}

/// The ratings for which `name`, given the expert and the number of the item, gives a new expert's name.
fn regrouped(ratings: &Ratings, name: impl Fn(&str, usize) -> Option<String>) -> Result<Ratings> {
    let rows = (0..ratings.items().len())
        .flat_map(|item| ratings.rows_on(item).iter().map(move |&row| (row, item)));
    let kept: Vec<_> = rows
        .filter_map(|(row, item)| {
            Some((
                row,
                name(&ratings.experts()[ratings.expert_of(row)], item)?,
                ratings.items()[item].as_str(),
            ))
        })
        .collect();
    let (rows, (raters, items)): (Vec<_>, (Vec<_>, Vec<_>)) =
        kept.iter().map(|(row, rater, item)| (*row, (rater.as_str(), *item))).unzip();
    Ok(Ratings::new(&ratings.table().select(&rows), &raters, &items, ratings.skip_logic().clone())?)
}

fn held_out_loss(
    ratings: &Ratings,
    analyse: impl Fn(&Ratings) -> Result<Consensus>,
) -> Result<f64> {
    const FOLDS: usize = 5;
    let mut total = 0.0;
    for fold in 0..FOLDS {
        let part = |is_held_out| {
            regrouped(ratings, |name, item| {
                ((item % FOLDS == fold) == is_held_out).then(|| name.to_owned())
            })
        };
        let (consensus, held_out) = (analyse(&part(false)?)?, part(true)?);
        for (school, network) in consensus.schools.iter().zip(consensus.model.networks()) {
            let rows = held_out.rows_of_all(&school.members);
            total -= network
                .ln_probabilities(&held_out.table().select(&rows).codes()?)
                .iter()
                .sum::<f64>();
        }
    }
    Ok(total / ratings.table().row_count() as f64)
}

fn frequency(ratings: &Ratings, cell: &Cell) -> f64 {
    let has = |name: &str, state: &str| -> Vec<bool> {
        let (variable, codes) = ratings
            .table()
            .columns()
            .iter()
            .find(|column| column.name() == name)
            .and_then(|column| column.categories().ok())
            .expect("the form has this question");
        codes.iter().map(|&code| variable.states()[usize::from(code)] == state).collect()
    };
    let answers: Vec<_> = has(TYPE, cell.neuron_type)
        .into_iter()
        .zip(has(cell.variable, cell.state))
        .filter(|pair| pair.0)
        .collect();
    answers.iter().filter(|pair| pair.1).count() as f64 / answers.len() as f64
}

/// Treats each rater's odd and even items as two raters.
fn twins(path: &Path) -> Result<(usize, usize)> {
    let sheet = Sheet::parse(&Source::open(path)?, &Dialect::default())?;
    let (whole, _) = read_ratings(
        &sheet,
        &Study::default(),
        &RatingColumns::new("rater", Some("item".to_owned())),
        1,
    )?;
    // Olfaction lists two strengths of each odour in turn, so the halves take items in pairs.
    let halves = regrouped(&whole, |name, item| Some(format!("{name} {}", item / 2 % 2)))?;
    let divergences =
        analyse(&halves, &Constraints::none(whole.table().columns().len()), Some(1), None)?
            .divergences();
    let nearest = |own: usize| {
        (0..divergences.len())
            .filter(|&other| other != own)
            .min_by(|&a, &b| divergences[own][a].total_cmp(&divergences[own][b]))
    };
    Ok((
        (0..divergences.len()).filter(|&own| nearest(own) == Some(own ^ 1)).count(),
        divergences.len(),
    ))
}
