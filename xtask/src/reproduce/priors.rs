//! Priors from features, after Stefanini (2014).

use anyhow::Result;
use synod_data::Monitor;
use synod_graph::{Constraints, Dag, SmallGraph};
use synod_prior::{
    ArcPrior, Beliefs, Bins, Case, Class, Feature, FeaturePrior, Stage, UniformDags,
};
use synod_score::StructurePrior;

use super::figures::{Figures, span};

/// The exact numbers of DAGs on some nodes, as logarithms.
struct DagCounts {
    nodes: usize,
    ln_all: f64,
    /// Of those with at most two parents a node, and with at most three.
    ln_limited: [f64; 2],
}

const COUNTS: [DagCounts; 3] = [
    DagCounts { nodes: 12, ln_all: 61.519594, ln_limited: [43.316024, 51.841980] },
    DagCounts { nodes: 20, ln_all: 166.638361, ln_limited: [93.401160, 116.924118] },
    DagCounts { nodes: 34, ln_all: 464.476376, ln_limited: [196.716220, 254.611135] },
];

pub(super) fn run(seeds: u64, figures: &mut Figures) -> Result<()> {
    counts(figures);
    breast_cancer(figures)?;
    restatements(figures)?;
    rare_classes(seeds, figures)?;
    figures.end_section("Stefanini (2014): priors from features");
    Ok(())
}

fn prior(
    nodes: usize,
    features: Vec<Feature>,
    stages: Vec<Stage>,
    seed: u64,
) -> Result<FeaturePrior> {
    let named = features
        .into_iter()
        .enumerate()
        .map(|(place, feature)| (place.to_string(), feature))
        .collect();
    let names = (0..nodes).map(|node| node.to_string()).collect();
    let beliefs = Beliefs::new(names, named, stages)?;
    Ok(FeaturePrior::new(beliefs, &Constraints::none(nodes), seed)?)
}

fn require_exactly(figures: &mut Figures, figure: &str, reference: &str, ours: String) {
    figures.require(figure, reference, &ours, "exactly", ours == reference);
}

fn counts(figures: &mut Figures) {
    let visited = (1..=6).map(|nodes| {
        let mut count = 0;
        SmallGraph::for_each_dag(nodes, |_| count += 1);
        count
    });
    require_exactly(
        figures,
        "DAGs on 1 to 6 nodes",
        "[1, 3, 25, 543, 29281, 3781503]",
        format!("{:?}", visited.collect::<Vec<_>>()),
    );
    for DagCounts { nodes, ln_all, .. } in COUNTS {
        require_exactly(
            figures,
            &format!("ln DAGs on {nodes} nodes"),
            &format!("{ln_all:.6}"),
            format!("{:.6}", UniformDags::new(nodes).ln_count()),
        );
    }
}

/// The features are the paper's, and the odds are invented.
fn breast_cancer(figures: &mut Figures) -> Result<()> {
    let [age, proln, er, pr, neu, p53] = [0, 1, 2, 3, 4, 5];
    let features = vec![
        Feature::Hub(er, 3),
        Feature::Arc(pr, p53),
        Feature::Arc(p53, proln),
        Feature::Ancestor(p53, neu),
    ];
    // The odds of the other features depend on whether the first, the hub, holds.
    let cases = vec![
        case_given_hub(1, &[(&[1], 4.0), (&[2], 2.0), (&[3], 2.0), (&[1, 2], 1.5)]),
        case_given_hub(0, &[(&[1], 0.5), (&[2], 2.0)]),
    ];
    let stages = vec![Stage::of_odds(&[(0, 3.0)]), Stage { features: vec![1, 2, 3], cases }];
    let example = prior(6, features, stages, 1)?;
    let margins: Vec<_> = example.review().margins.iter().map(|margin| margin[1]).collect();
    require_exactly(
        figures,
        "Breast cancer: margins",
        "[0.750000, 0.714912, 0.719298, 0.625000]",
        format!("{margins:.6?}"),
    );
    require_exactly(
        figures,
        "No feature: probability; DAGs",
        &format!("{:.9}; 858080", 1.0 / 36.0),
        describe_class(&example, 0)?,
    );
    require_exactly(
        figures,
        "All four features",
        &format!("{:.9}; 20352", 6.0 / 19.0),
        describe_class(&example, 1)?,
    );
    let separated = prior(
        6,
        vec![Feature::Independent([vec![age], vec![neu], vec![er]])],
        vec![Stage::of_odds(&[(0, 1.0)])],
        1,
    )?;
    require_exactly(
        figures,
        "AGE separated from NEU by ER, at even odds",
        "0.500000000; 363792",
        describe_class(&separated, 1)?,
    );
    Ok(())
}

/// Each term gives the odds that all of its features hold.
fn case_given_hub(hub_level: u8, terms: &[(&[usize], f64)]) -> Case {
    let mut odds = Vec::new();
    for &(features, term_odds) in terms {
        odds.push((features.iter().map(|&feature| (feature, 1)).collect(), term_odds));
    }
    Case { when: vec![(0, hub_level)], odds }
}

/// The probability and the number of the DAGs in which every feature is at `level`.
fn describe_class(prior: &FeaturePrior, level: u8) -> Result<String> {
    for Class { levels, probability, size, .. } in prior.classes(Monitor::default())? {
        if levels.iter().all(|&other| other == level) {
            return Ok(format!("{probability:.9}; {:.0}", libm::exp(size.ln)));
        }
    }
    Ok(String::new())
}

/// Each classic prior on four nodes beside the same one stated by features.
fn restatements(figures: &mut Figures) -> Result<()> {
    // An arbitrary value between 0 and 1 for each arc.
    let value = |from: usize, to: usize| (1 + (3 * from + 5 * to) % 8) as f64 / 10.0;

    let odds = |from, to| if from < to { value(from, to) / (1.0 - value(from, to)) } else { 0.0 };
    require_same(figures, "Buntine", &ArcPrior::buntine(&[0, 1, 2, 3], value), &by_arcs(odds)?);

    let reference = Dag::from_arcs(4, [(0, 1), (1, 2), (0, 3)])?;
    let kappa = 0.3;
    let classic = ArcPrior::heckerman(&reference, kappa, 1);
    require_same(figures, "Heckerman", &classic, &by_distance(reference, kappa)?);

    let odds = |from, to| libm::exp(-2.0 * value(from, to));
    require_same(figures, "Imoto", &ArcPrior::imoto(4, 2.0, value), &by_arcs(odds)?);

    let odds = |from, to| libm::exp(2.0 * value(from, to) - 2.0 * (1.0 - value(from, to)));
    require_same(figures, "Werhli", &ArcPrior::werhli(4, 2.0, value), &by_arcs(odds)?);
    Ok(())
}

/// A prior on four nodes with one feature for each arc.
fn by_arcs(odds: impl Fn(usize, usize) -> f64) -> Result<FeaturePrior> {
    let mut features = Vec::new();
    let mut terms = Vec::new();
    for from in 0..4 {
        for to in (0..4).filter(|&to| to != from) {
            terms.push((features.len(), odds(from, to)));
            features.push(Feature::Arc(from, to));
        }
    }
    prior(4, features, vec![Stage::of_odds(&terms)], 1)
}

/// A prior on four nodes that falls by a factor of `kappa` for each edit from `reference`.
fn by_distance(reference: Dag, kappa: f64) -> Result<FeaturePrior> {
    let labels = (0..=6).map(|edits| edits.to_string()).collect();
    let bins = Bins::new(labels, 6).map_err(anyhow::Error::msg)?;
    let distance = Feature::Distance(reference, 1, bins);
    let with_odds = |odds| {
        let stage = Stage { features: vec![0], cases: vec![Case { when: Vec::new(), odds }] };
        prior(4, vec![distance.clone()], vec![stage], 1)
    };
    // The DAGs of a class share its probability, so the odds of a distance are its number of DAGs
    // times κ to that power.
    let mut odds = Vec::new();
    for class in with_odds(Vec::new())?.classes(Monitor::default())? {
        let edits = class.levels[0];
        odds.push((vec![(0, edits)], libm::exp(class.size.ln) * kappa.powi(edits.into())));
    }
    with_odds(odds)
}

/// Compares the probabilities that two priors give to every DAG on four nodes.
fn require_same(figures: &mut Figures, name: &str, classic: &ArcPrior, restated: &FeaturePrior) {
    let mut joint = restated.joint().expect("features judge whole graphs");
    let mut classic_weights = Vec::new();
    let mut restated_probabilities = Vec::new();
    SmallGraph::for_each_dag(4, |graph| {
        let factors = graph.arcs().map(|(from, to)| classic.factor(from, to));
        classic_weights.push(factors.product::<f64>());
        restated_probabilities.push(libm::exp(joint.ln_weight(graph)));
    });
    let total: f64 = classic_weights.iter().sum();
    let pairs = classic_weights.iter().zip(restated_probabilities);
    let difference: f64 = pairs.map(|(weight, restated)| (weight / total - restated).abs()).sum();
    let figure = format!("{name} restated: summed difference");
    figures.require(figure, 0, format!("{difference:.0e}"), "below 1e-9", difference < 1e-9);
}

fn rare_classes(seeds: u64, figures: &mut Figures) -> Result<()> {
    let mut z_scores = Vec::new();
    for DagCounts { nodes, ln_limited, .. } in COUNTS {
        // The larger sizes take up to half a minute for each seed, so the quick form skips them.
        if seeds <= 1 && nodes > 12 {
            continue;
        }
        for (limit, truth) in (2..).zip(ln_limited) {
            let runs = (1..=seeds)
                .map(|seed| estimate_limited_dags(nodes, limit, seed))
                .collect::<Result<Vec<_>>>()?;
            z_scores.extend(runs.iter().map(|run| ((run.ln_count - truth) / run.error).abs()));
            let figure = format!(
                "ln DAGs on {nodes} nodes with at most {limit} parents, beside three other features"
            );
            let ln_counts = span(runs.iter().map(|run| run.ln_count), 2);
            let errors = span(runs.iter().map(|run| run.error), 2);
            let ours = format!("{ln_counts} ± {errors}");
            let holds = runs.iter().all(|run| (run.ln_count - truth).abs() < 0.5);
            figures.require(figure, format!("{truth:.2}"), ours, "within 0.5", holds);
        }
    }
    let within = z_scores.iter().filter(|&&z| z < 2.0).count();
    let ours = format!("{within} of {}", z_scores.len());
    figures.report("Estimates within two standard errors", "94%", ours);
    Ok(())
}

/// An estimated number of DAGs.
struct Estimate {
    ln_count: f64,
    /// The standard error of the largest class, which dominates the sum.
    error: f64,
}

/// Estimates how many DAGs have at most `limit` parents a node, by summing the classes that do.
fn estimate_limited_dags(nodes: usize, limit: u32, seed: u64) -> Result<Estimate> {
    let features = vec![
        Feature::MaxParents(limit),
        Feature::Hub(0, 4),
        Feature::Ancestor(1, 2),
        Feature::Arc(3, 4),
    ];
    let stage = Stage::of_odds(&[(0, 9.0), (1, 2.0), (2, 2.0), (3, 2.0)]);
    let prior = prior(nodes, features, vec![stage], seed + u64::from(100 * limit))?;
    let mut classes = prior.classes(Monitor::default())?;
    classes.retain(|class| class.levels[0] == 1);
    let ln_sizes: Vec<_> = classes.iter().map(|class| class.size.ln).collect();
    let largest = classes.iter().max_by(|a, b| a.size.ln.total_cmp(&b.size.ln));
    Ok(Estimate {
        ln_count: synod_data::ln_sum_exp(&ln_sizes),
        error: largest.map_or(0.0, |class| class.size.error),
    })
}
