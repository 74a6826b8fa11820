//! Priors from features, after Stefanini (2014).

use anyhow::Result;
use synod_data::Monitor;
use synod_graph::{Constraints, Dag, SmallGraph};
use synod_prior::{
    ArcPrior, Beliefs, Bins, Case, Class, Feature, FeaturePrior, Stage, UniformDags,
};
use synod_score::StructurePrior;

use super::figures::{Figures, span};

/// The variables, ln of all DAGs, and ln of those with at most two and three parents a node.
const COUNTS: [(usize, f64, [f64; 2]); 3] = [
    (12, 61.519594, [43.316024, 51.841980]),
    (20, 166.638361, [93.401160, 116.924118]),
    (34, 464.476376, [196.716220, 254.611135]),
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
    Ok(FeaturePrior::new(
        Beliefs::new((0..nodes).map(|node| node.to_string()).collect(), named, stages)?,
        &Constraints::none(nodes),
        seed,
    )?)
}

fn exactly(figures: &mut Figures, figure: &str, reference: &str, ours: String) {
    figures.require(figure, reference, &ours, "exactly", ours == reference);
}

fn counts(figures: &mut Figures) {
    let visited = (1..=6).map(|nodes| {
        let mut count = 0;
        SmallGraph::for_each_dag(nodes, |_| count += 1);
        count
    });
    exactly(
        figures,
        "DAGs on 1 to 6 nodes",
        "[1, 3, 25, 543, 29281, 3781503]",
        format!("{:?}", visited.collect::<Vec<_>>()),
    );
    for (nodes, ln, _) in COUNTS {
        exactly(
            figures,
            &format!("ln DAGs on {nodes} nodes"),
            &format!("{ln:.6}"),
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
    let case = |hub, odds: &[(&[usize], f64)]| Case {
        when: vec![(0, hub)],
        odds: odds
            .iter()
            .map(|&(term, odds)| (term.iter().map(|&feature| (feature, 1)).collect(), odds))
            .collect(),
    };
    let cases = vec![
        case(1, &[(&[1], 4.0), (&[2], 2.0), (&[3], 2.0), (&[1, 2], 1.5)]),
        case(0, &[(&[1], 0.5), (&[2], 2.0)]),
    ];
    let example = prior(
        6,
        features,
        vec![Stage::of_odds(&[(0, 3.0)]), Stage { features: vec![1, 2, 3], cases }],
        1,
    )?;
    let margins: Vec<_> = example.review().margins.iter().map(|margin| margin[1]).collect();
    exactly(
        figures,
        "Breast cancer: margins",
        "[0.750000, 0.714912, 0.719298, 0.625000]",
        format!("{margins:.6?}"),
    );
    let describe = |prior: &FeaturePrior, level: u8| -> Result<String> {
        let class = prior
            .classes(Monitor::default())?
            .into_iter()
            .find(|class| class.levels.iter().all(|&own| own == level));
        Ok(class
            .map(|Class { probability, size, .. }| {
                format!("{probability:.9}; {:.0}", libm::exp(size.ln))
            })
            .unwrap_or_default())
    };
    exactly(
        figures,
        "No feature: probability; DAGs",
        &format!("{:.9}; 858080", 1.0 / 36.0),
        describe(&example, 0)?,
    );
    exactly(
        figures,
        "All four features",
        &format!("{:.9}; 20352", 6.0 / 19.0),
        describe(&example, 1)?,
    );
    let separated = prior(
        6,
        vec![Feature::Independent([vec![age], vec![neu], vec![er]])],
        vec![Stage::of_odds(&[(0, 1.0)])],
        1,
    )?;
    exactly(
        figures,
        "AGE separated from NEU by ER, at even odds",
        "0.500000000; 363792",
        describe(&separated, 1)?,
    );
    Ok(())
}

/// Each classic prior on four nodes beside the same one stated by features.
fn restatements(figures: &mut Figures) -> Result<()> {
    let arcs: Vec<_> = (0..4)
        .flat_map(|from| (0..4).map(move |to| (from, to)))
        .filter(|(from, to)| from != to)
        .collect();
    let value = |from: usize, to: usize| (1 + (3 * from + 5 * to) % 8) as f64 / 10.0;
    let by_arcs = |odds: &dyn Fn(usize, usize) -> f64| {
        let terms: Vec<_> = arcs.iter().map(|&(from, to)| odds(from, to)).enumerate().collect();
        prior(
            4,
            arcs.iter().map(|&(from, to)| Feature::Arc(from, to)).collect(),
            vec![Stage::of_odds(&terms)],
            1,
        )
    };
    // A class shares its belief, so the odds of a distance are its number of DAGs times κ to that power.
    let (reference, kappa) = (Dag::from_arcs(4, [(0, 1), (1, 2), (0, 3)])?, 0.3_f64);
    let distance = Feature::Distance(
        reference.clone(),
        1,
        Bins::new((0..=6).map(|edits| edits.to_string()).collect(), 6)
            .map_err(anyhow::Error::msg)?,
    );
    let by_distance = |odds| {
        prior(
            4,
            vec![distance.clone()],
            vec![Stage { features: vec![0], cases: vec![Case { when: Vec::new(), odds }] }],
            1,
        )
    };
    let sizes = by_distance(Vec::new())?.classes(Monitor::default())?;
    let odds = sizes
        .iter()
        .map(|class| {
            (
                vec![(0, class.levels[0])],
                libm::exp(class.size.ln) * kappa.powi(class.levels[0].into()),
            )
        })
        .collect();

    for (name, classic, restated) in [
        (
            "Buntine",
            ArcPrior::buntine(&[0, 1, 2, 3], value),
            by_arcs(&|from, to| {
                if from < to { value(from, to) / (1.0 - value(from, to)) } else { 0.0 }
            })?,
        ),
        ("Heckerman", ArcPrior::heckerman(&reference, kappa, 1), by_distance(odds)?),
        (
            "Imoto",
            ArcPrior::imoto(4, 2.0, value),
            by_arcs(&|from, to| libm::exp(-2.0 * value(from, to)))?,
        ),
        (
            "Werhli",
            ArcPrior::werhli(4, 2.0, value),
            by_arcs(&|from, to| libm::exp(2.0 * value(from, to) - 2.0 * (1.0 - value(from, to))))?,
        ),
    ] {
        let (mut joint, mut pairs) =
            (restated.joint().expect("features judge whole graphs"), Vec::new());
        SmallGraph::for_each_dag(4, |graph| {
            pairs.push((
                graph.arcs().map(|(from, to)| classic.factor(from, to)).product::<f64>(),
                libm::exp(joint.ln_weight(graph)),
            ))
        });
        let total: f64 = pairs.iter().map(|pair| pair.0).sum();
        let difference: f64 =
            pairs.iter().map(|(classic, restated)| (classic / total - restated).abs()).sum();
        figures.require(
            format!("{name} restated: summed difference"),
            0,
            format!("{difference:.0e}"),
            "below 1e-9",
            difference < 1e-9,
        );
    }
    Ok(())
}

fn rare_classes(seeds: u64, figures: &mut Figures) -> Result<()> {
    let mut scores = Vec::new();
    // The larger sizes take up to half a minute for each seed, so the quick form leaves them out.
    for (nodes, _, truths) in COUNTS.into_iter().filter(|count| seeds > 1 || count.0 <= 12) {
        for (limit, truth) in (2..).zip(truths) {
            let mut runs = Vec::new();
            for seed in 1..=seeds {
                let features = vec![
                    Feature::MaxParents(limit),
                    Feature::Hub(0, 4),
                    Feature::Ancestor(1, 2),
                    Feature::Arc(3, 4),
                ];
                let mut classes = prior(
                    nodes,
                    features,
                    vec![Stage::of_odds(&[(0, 9.0), (1, 2.0), (2, 2.0), (3, 2.0)])],
                    seed + u64::from(100 * limit),
                )?
                .classes(Monitor::default())?;
                classes.retain(|class| class.levels[0] == 1);
                let largest = classes
                    .iter()
                    .map(|class| class.size)
                    .max_by(|a, b| a.ln.total_cmp(&b.ln))
                    .map_or(0.0, |size| size.error);
                runs.push((
                    synod_data::ln_sum_exp(
                        &classes.iter().map(|class| class.size.ln).collect::<Vec<_>>(),
                    ),
                    largest,
                ));
            }
            scores.extend(runs.iter().map(|(ln, error)| ((ln - truth) / error).abs()));
            let ours = format!(
                "{} ± {}",
                span(runs.iter().map(|run| run.0), 2),
                span(runs.iter().map(|run| run.1), 2)
            );
            figures.require(format!("ln DAGs on {nodes} nodes with at most {limit} parents, beside three other features"), format!("{truth:.2}"), ours, "within 0.5", runs.iter().all(|run| (run.0 - truth).abs() < 0.5));
        }
    }
    figures.report(
        "Estimates within two standard errors",
        "94%",
        format!("{} of {}", scores.iter().filter(|&&score| score < 2.0).count(), scores.len()),
    );
    Ok(())
}
