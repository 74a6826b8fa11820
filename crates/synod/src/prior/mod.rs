//! `synod prior`, and what the commands that learn with a prior share.

mod feature_graph;
mod interview;
mod pool;
mod reference;
mod review;
mod review_report;
mod words;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};
use synod_data::{Column, Index, Monitor, Table, natural_order};
use synod_graph::{Constraints, Dag, Pdag};
use synod_io::{BeliefFile, Sheet, Source, Stated, Study};
use synod_prior::{ArcPrior, BeliefError, Beliefs, Feature, FeaturePrior, Reference};
use synod_score::{Score, Scorer, StructurePrior};

pub(crate) use self::feature_graph::FeatureGraph;
pub use self::interview::{Interview, Question};
pub use self::pool::{PoolOptions, PoolResult, pool_priors};
pub use self::review::{ReviewOptions, ReviewResult, review_prior};
use crate::output::Marginals;
use crate::{Error, ReferenceName};

/// Which prior to learn with. By default, the command's usual reference prior alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PriorOptions {
    /// A belief file, or the `result.json` of an earlier run. Results record only that there was one.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "as_true",
        skip_deserializing
    )]
    pub prior: Option<Source>,
    /// Raises all odds to this power, in place of the file's own `temper`. Below 1 it softens them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temper: Option<f64>,
    /// The prior wherever beliefs are silent, in place of the file's own `reference`. If neither names one,
    /// it is sparse for [`LearnMethod::Auto`](crate::LearnMethod::Auto) and for a posterior on more than 50
    /// variables, and uniform elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<ReferenceName>,
}

fn as_true<S: Serializer>(_: &Option<Source>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(true)
}

/// The variables that beliefs are about, and the constraints on them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scope<'a> {
    /// Its columns are the variables. Without a table, the belief files must list them.
    pub table: Option<&'a Sheet>,
    /// The study.
    pub study: &'a Study,
}

impl<'a> Scope<'a> {
    /// The columns of `table`, if there is one, under `study`.
    pub fn new(table: Option<&'a Sheet>, study: &'a Study) -> Self {
        Self { table, study }
    }

    /// A table with a column for each variable, and perhaps no rows.
    fn columns(self, files: &[BeliefFile]) -> Result<Table, Error> {
        if let Some(sheet) = self.table {
            return Ok(sheet.table(self.study)?.table);
        }
        let mut names: Vec<_> = files.iter().filter_map(BeliefFile::variables).flatten().collect();
        names.sort_by(|a, b| natural_order(a, b));
        names.dedup();
        if names.is_empty() {
            return Err(Error::request(
                "the variables are not known; list them as `variables` in the belief file, or give --table",
            ));
        }
        self.study.check_structure(&names)?;
        Ok(Table::new(
            names
                .into_iter()
                .map(|name| Column::numeric(name, Vec::new()))
                .collect::<Result<_, _>>()?,
        )?)
    }
}

/// A prior, ready for a search. It is complete: its arcs carry the charge of its reference.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub(crate) enum Prior {
    Features(FeaturePrior),
    /// A classic prior, or the sparse reference alone.
    Arcs(ArcPrior),
}

impl PriorOptions {
    /// The prior, on the `usual` reference unless the options or the file name one. `None` is the uniform
    /// reference alone. Also adds the prior's certainties to `constraints`.
    pub(crate) fn load(
        &self,
        usual: ReferenceName,
        names: &[&str],
        constraints: &mut Constraints,
        seed: u64,
        notes: &mut Vec<String>,
        monitor: Monitor<'_>,
    ) -> Result<Option<Prior>, Error> {
        match &self.prior {
            Some(source) => {
                monitor.report("counting the prior's graphs", 0, None)?;
                let file = BeliefFile::parse(source)?;
                let reading = Reading::new(&file, self.temper, self.reference, usual);
                notes.extend(reading.reference.note(names.len()));
                Prior::new(FeaturePrior::for_learning, reading, names, constraints, seed, notes)
                    .map(Some)
            }
            None if self.temper.is_some() => {
                Err(Error::request("--temper softens a prior; add --prior"))
            }
            None => Ok(match self.reference.unwrap_or(usual) {
                ReferenceName::Sparse => {
                    Some(Prior::Arcs(ArcPrior::neutral(names.len(), Reference::Sparse)))
                }
                ReferenceName::Uniform => None,
            }),
        }
    }

    /// The options as a result records them: with the reference of the `prior` that they loaded.
    pub(crate) fn settings(&self, prior: Option<&Prior>) -> Self {
        let reference = prior.map_or(Reference::Uniform, Prior::reference);
        Self { reference: Some(ReferenceName::of(reference)), ..self.clone() }
    }

    /// The prior of recorded settings, for a methods paragraph.
    pub(crate) fn in_words(&self, has_features: bool, variables: usize) -> String {
        let reference = self.reference.unwrap_or_default().in_words(variables);
        match self.prior {
            None => reference,
            Some(_) if has_features => {
                format!("beliefs about features of the graph (Stefanini 2014) on {reference}")
            }
            Some(_) => format!("beliefs about single arcs on {reference}"),
        }
    }
}

/// A belief file, and how it is to be read.
#[derive(Clone, Copy)]
struct Reading<'f> {
    file: &'f BeliefFile,
    temper: Option<f64>,
    reference: ReferenceName,
}

impl<'f> Reading<'f> {
    /// The `chosen` reference comes before the file's own, and that before the `usual` one.
    fn new(
        file: &'f BeliefFile,
        temper: Option<f64>,
        chosen: Option<ReferenceName>,
        usual: ReferenceName,
    ) -> Self {
        let reference = chosen.or(file.reference().map(ReferenceName::of)).unwrap_or(usual);
        Self { file, temper, reference }
    }
}

impl Prior {
    fn new(
        build: fn(Beliefs, &Constraints, u64) -> Result<FeaturePrior, BeliefError>,
        Reading { file, temper, reference }: Reading<'_>,
        names: &[&str],
        constraints: &mut Constraints,
        seed: u64,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        if let Some(temper) = temper.filter(|temper| !(0.0..=100.0).contains(temper)) {
            return Err(Error::request(format!(
                "--temper is {temper}; give a number from 0 to 100, such as 0.5"
            )));
        }
        let (stated, own_notes) = file.resolve_on(Some(reference.reference()), names, temper)?;
        notes.extend(own_notes);
        match stated {
            Stated::Features(beliefs) => {
                let prior =
                    build(beliefs, constraints, seed).map_err(|error| file.locate(&error))?;
                // In sparse graphs such features are so nearly independent that it is not worth a note.
                let is_coarse = prior.is_factorised() && reference == ReferenceName::Uniform;
                notes.extend(is_coarse.then(|| "there are over 2048 combinations of features, so in counting their graphs, features on unrelated variables were taken as independent".to_owned()));
                notes.extend(prior.is_doubtful().then(|| "warning: no DAG was found for the most believed combination of features, so the beliefs may clash; `synod prior review` marks it".to_owned()));
                Ok(Self::Features(prior))
            }
            Stated::Arcs(prior) => {
                *constraints =
                    constraints.and(names, &prior.certainties()).map_err(|conflict| {
                        Error::request(format!(
                            "the prior's certain arcs contradict the constraints: {conflict}"
                        ))
                    })?;
                Ok(Self::Arcs(prior))
            }
        }
    }

    pub(crate) fn structure(&self) -> &dyn StructurePrior {
        match self {
            Self::Features(prior) => prior,
            Self::Arcs(prior) => prior,
        }
    }

    fn reference(&self) -> Reference {
        match self {
            Self::Features(prior) => prior.reference(),
            Self::Arcs(prior) => prior.reference(),
        }
    }

    /// Whether the reference is the sparse one, whose charge [`Prior::structure`] then includes.
    pub(crate) fn is_sparse(&self) -> bool {
        self.reference() == Reference::Sparse
    }

    pub(crate) fn features(&self) -> &[(String, Feature)] {
        match self {
            Self::Features(prior) => prior.beliefs().features(),
            Self::Arcs(_) => &[],
        }
    }

    pub(crate) fn draw(&self, count: usize, constraints: &Constraints, seed: u64) -> Vec<Dag> {
        match self {
            Self::Features(prior) => prior.draw(count),
            Self::Arcs(prior) => prior.draw(constraints, count, seed),
        }
    }

    /// The level of each feature in `dag`.
    pub(crate) fn levels_in(&self, dag: &Dag) -> IndexMap<String, String> {
        self.structure()
            .joint()
            .map(|mut joint| name_levels(self.features(), joint.levels(&dag.into())))
            .unwrap_or_default()
    }

    /// Adds the edges that the prior favours, so that tests do not rule them out before the search.
    pub(crate) fn widen(&self, skeleton: &mut Pdag) {
        let (prior, nodes) = (self.structure(), skeleton.node_count());
        // A result lifts every arc that it ever saw above the sparse reference, most of them barely. So an
        // arc needs twice the reference's odds, or better than even odds.
        let favoured = (std::f64::consts::LN_2 - self.reference().arc_charge(nodes)).min(0.0);
        let start = prior.joint().map(|joint| joint.start());
        let pairs = (0..nodes)
            .flat_map(|from| (0..nodes).map(move |to| (from, to)))
            .filter(|(from, to)| from != to);
        pairs
            .filter(|&(from, to)| {
                prior.ln_arc(from, to) > favoured
                    || start.as_ref().is_some_and(|dag| dag.has_arc(from, to))
            })
            .for_each(|(from, to)| skeleton.set_undirected(from, to));
    }

    /// Directs each edge of `class`, the essential graph of `dag`, that the prior prefers as it is in `dag`.
    pub(crate) fn direct(&self, dag: &Dag, class: &mut Pdag) {
        // Equivalent graphs have equally many arcs, so a reference prefers none of them.
        if matches!(self, Self::Arcs(prior) if prior.is_neutral()) {
            return;
        }
        let (prior, mut joint) = (self.structure(), self.structure().joint());
        let mut ln_prior = |dag: &Dag| {
            dag.arcs().map(|(from, to)| prior.ln_arc(from, to)).sum::<f64>()
                + joint.as_mut().map_or(0.0, |joint| joint.ln_weight(&dag.into()))
        };
        let (own, open) = (
            ln_prior(dag),
            dag.arcs().filter(|&(from, to)| class.has_undirected(from, to)).collect::<Vec<_>>(),
        );
        let turned = |(from, to)| {
            let mut rival = class.clone();
            for (from, to) in [(to, from)].into_iter().chain(open.iter().copied()) {
                if rival.has_undirected(from, to) {
                    rival.set_arc(from, to);
                    rival.apply_meek_rules();
                }
            }
            rival.extension().ok()
        };
        let preferred: Vec<_> = open
            .iter()
            .filter(|&&arc| turned(arc).is_some_and(|rival| ln_prior(&rival) < own - 1e-9))
            .collect();
        preferred.into_iter().for_each(|&(from, to)| class.set_arc(from, to));
    }
}

/// A scorer to use with `prior`, so that no arc is charged by both.
pub(crate) fn scorer_under<'a>(
    prior: Option<&Prior>,
    index: &'a Index,
    score: Score,
) -> Result<Scorer<'a>, Error> {
    let scorer = Scorer::new(index, score)?;
    Ok(if prior.is_some_and(Prior::is_sparse) { scorer.under_sparse_prior() } else { scorer })
}

fn name_levels(features: &[(String, Feature)], levels: &[u8]) -> IndexMap<String, String> {
    features
        .iter()
        .zip(levels)
        .map(|((name, feature), &level)| {
            (name.clone(), feature.levels()[usize::from(level)].to_owned())
        })
        .collect()
}

pub(crate) fn name_margins(features: &[(String, Feature)], margins: &[Vec<f64>]) -> Marginals {
    features
        .iter()
        .zip(margins)
        .map(|((name, feature), margin)| (name.clone(), by_level(feature, margin)))
        .collect()
}

fn by_level(feature: &Feature, margin: &[f64]) -> IndexMap<String, f64> {
    feature.levels().into_iter().map(str::to_owned).zip(margin.iter().copied()).collect()
}

/// The levels worth showing, each with its label: for a feature that is true or false, only "true".
pub(crate) fn shown_levels<'m>(
    name: &'m str,
    margin: &'m IndexMap<String, f64>,
) -> impl Iterator<Item = (String, &'m str)> {
    margin.keys().filter(|level| *level != "false").map(move |level| {
        (if level == "true" { name.to_owned() } else { format!("{name}={level}") }, level.as_str())
    })
}
