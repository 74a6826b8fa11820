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
use crate::summary::mean;

pub(super) fn analyse(
    ratings: &Ratings,
    constraints: &Constraints,
    clusters: Option<usize>,
    samples: Option<usize>,
) -> Result<Consensus> {
    let mut options = RefinedOptions::default();
    options.clusters = clusters;
    options.samples = samples;
    options.resamples = 0;
    Ok(refined_consensus(ratings, constraints, &options, Monitor::default())?)
}

pub(super) fn run(data: &Interneurons, panels: &Path, figures: &mut Figures) -> Result<()> {
    let ratings = data.ratings()?;
    let constraints = data.study.constraints(ratings.table(), None)?;
    compare_held_out_loss(&ratings, &constraints, figures)?;
    compare_table_1(data, &ratings, figures)?;
    check_sampled_divergences(&ratings, &constraints, figures)?;
    report_all_annotators(data, figures)?;
    for name in ["dermx", "olfaction"] {
        let path = panels.join(format!("{name}.csv"));
        if path.exists() {
            check_twins(name, &path, figures)?;
        }
    }
    figures.end_section(
        "The refined method; the reference is the published one on the interneurons, \
         with six schools",
    );
    Ok(())
}

fn compare_held_out_loss(
    ratings: &Ratings,
    constraints: &Constraints,
    figures: &mut Figures,
) -> Result<()> {
    let options = PublishedOptions::default();
    let published = held_out_loss(ratings, |training| {
        Ok(published_consensus(training, 6, constraints, &options, Monitor::default())?)
    })?;
    let loss = held_out_loss(ratings, |training| analyse(training, constraints, Some(6), None))?;
    figures.require(
        "Held-out loss of a rating given the school, nats",
        format!("{published:.3}"),
        format!("{loss:.3}"),
        "at most 3.70",
        loss <= 3.70,
    );
    Ok(())
}

fn compare_table_1(data: &Interneurons, ratings: &Ratings, figures: &mut Figures) -> Result<()> {
    let error = |method| table_1_error(&data.analyse(method, 1)?, |cell| frequency(ratings, cell));
    let (published, refined) = (error(PanelMethod::Published)?, error(PanelMethod::Refined)?);
    figures.require(
        "Table 1 against the ratings' own frequencies",
        format!("{published:.3}"),
        format!("{refined:.3}"),
        "at most 0.02",
        refined <= 0.02,
    );
    Ok(())
}

fn check_sampled_divergences(
    ratings: &Ratings,
    constraints: &Constraints,
    figures: &mut Figures,
) -> Result<()> {
    let exact = analyse(ratings, constraints, Some(1), None)?.divergences().concat();
    let sampled = analyse(ratings, constraints, Some(1), Some(20_000))?;
    let pairs = exact.iter().zip(sampled.divergences().concat());
    let difference = mean(pairs.map(|(exact, sampled)| (exact - sampled).abs()));
    figures.require(
        "Sampled against exact divergences (stated error), bits",
        "",
        format!("{difference:.4} ({:.4})", sampled.sampling_error.unwrap_or(0.0)),
        "at most 0.02",
        difference <= 0.02,
    );
    Ok(())
}

fn report_all_annotators(data: &Interneurons, figures: &mut Figures) -> Result<()> {
    let options = PanelOptions::new("annotator");
    let panel = synod::panel(&data.sheet, &data.study, None, &options, Monitor::default())?;
    let sizes: Vec<_> = panel.clusters.iter().map(|cluster| cluster.members.len()).collect();
    let figure = format!("All {} annotators: sizes of the schools chosen", panel.experts);
    figures.report(figure, "", format!("{sizes:?}"));
    Ok(())
}

/// Assigns the ratings to new experts. `new_expert` takes the old expert and the number of the
/// item, and gives `None` to leave the rating out.
fn regrouped(
    ratings: &Ratings,
    new_expert: impl Fn(&str, usize) -> Option<String>,
) -> Result<Ratings> {
    let mut rows = Vec::new();
    let mut experts = Vec::new();
    let mut items = Vec::new();
    for (item, item_name) in ratings.items().iter().enumerate() {
        for &row in ratings.rows_on(item) {
            if let Some(expert) = new_expert(&ratings.experts()[ratings.expert_of(row)], item) {
                rows.push(row);
                experts.push(expert);
                items.push(item_name.as_str());
            }
        }
    }
    let experts: Vec<_> = experts.iter().map(String::as_str).collect();
    let table = ratings.table().select(&rows);
    Ok(Ratings::new(&table, &experts, &items, ratings.skip_logic().clone())?)
}

/// The mean negative log probability of a rating, cross-validated over the items.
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
        let consensus = analyse(&part(false)?)?;
        let held_out = part(true)?;
        for (school, network) in consensus.schools.iter().zip(consensus.model.networks()) {
            let rows = held_out.rows_of_all(&school.members);
            let table = held_out.table().select(&rows);
            total -= network.ln_probabilities(&table.codes()?).iter().sum::<f64>();
        }
    }
    Ok(total / ratings.table().row_count() as f64)
}

/// How often the cell's answer is given among the ratings of its type of neuron.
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
    let is_of_type = has(TYPE, cell.neuron_type);
    let has_answer = has(cell.variable, cell.state);
    let rows: Vec<_> = (0..is_of_type.len()).filter(|&row| is_of_type[row]).collect();
    rows.iter().filter(|&&row| has_answer[row]).count() as f64 / rows.len() as f64
}

/// Splits each rater's items between two half raters, who should be nearest to each other.
fn check_twins(name: &str, path: &Path, figures: &mut Figures) -> Result<()> {
    let sheet = Sheet::parse(&Source::open(path)?, &Dialect::default())?;
    let columns = RatingColumns::new("rater", Some("item".to_owned()));
    let (whole, _notes) = read_ratings(&sheet, &Study::default(), &columns, 1)?;
    // Olfaction lists two strengths of each odour in turn, so the halves take items in pairs.
    let halves = regrouped(&whole, |rater, item| Some(format!("{rater} {}", item / 2 % 2)))?;
    let constraints = Constraints::none(whole.table().columns().len());
    let divergences = analyse(&halves, &constraints, Some(1), None)?.divergences();

    let count = divergences.len();
    let mut found = 0;
    for (half, distances) in divergences.iter().enumerate() {
        let others = (0..count).filter(|&other| other != half);
        let nearest = others.min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
        // The two halves of a rater are numbered 2k and 2k + 1.
        let twin = half ^ 1;
        found += usize::from(nearest == Some(twin));
    }
    let figure = format!("{name}: half raters nearest to their twin");
    let holds = 20 * found >= 19 * count;
    figures.require(figure, "", format!("{found} of {count}"), "at least 95%", holds);
    Ok(())
}
