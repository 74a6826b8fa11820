//! From a belief file to a prior, for the commands that review it and those that learn with it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize, Serializer};
use synod_data::{Monitor, Table};
use synod_graph::Constraints;
use synod_io::{BeliefFile, Source, Stated};
use synod_learn::{Background, LearnError, Prior, ReferenceName};
use synod_prior::{BeliefError, Beliefs, FeaturePrior, Reference};
use synod_words::Setting;

use crate::Error;

/// Up to so many variables, even the uniform reference gives a variable only a few neighbours.
const FEW_VARIABLES: usize = 6;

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
    /// it is sparse for the method `auto` and for a posterior on more than 50 variables, and uniform elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<ReferenceName>,
}

fn as_true<S: Serializer>(_: &Option<Source>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(true)
}

impl PriorOptions {
    /// `background` with the beliefs of the file, if there is one, about the columns of `table`. They rest
    /// on the `usual` reference unless these options or the file name another.
    #[doc(hidden)]
    pub fn add_to(
        &self,
        background: Background,
        table: &Table,
        usual: ReferenceName,
        seed: u64,
        monitor: Monitor<'_>,
    ) -> Result<Background, Error> {
        let Some(source) = &self.prior else {
            if self.temper.is_some() {
                let message =
                    format!("{} softens a prior; add {}", Setting::Temper, Setting::Prior);
                return Err(Error::request(message));
            }
            return Ok(background);
        };
        monitor.report("counting the prior's graphs", 0, None)?;
        let file = BeliefFile::parse(source)?;
        let reading = BeliefReading::new(&file, self.temper, self.reference, usual);
        let names = table.names();
        let mut notes = Vec::from_iter(reading.density_note(names.len()));
        let constraints = background.constraints();
        let prior =
            reading.prior(FeaturePrior::for_learning, &names, constraints, seed, &mut notes)?;
        Ok(background.with_beliefs(prior, notes)?)
    }

    /// The prior of a result's settings, for a methods paragraph.
    #[doc(hidden)]
    pub fn in_words(&self, has_features: bool, variables: usize) -> String {
        let reference = reference_in_words(self.reference.unwrap_or_default(), variables);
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
#[derive(Clone, Copy, Debug)]
pub struct BeliefReading<'f> {
    file: &'f BeliefFile,
    temper: Option<f64>,
    /// The prior wherever the beliefs are silent.
    pub reference: ReferenceName,
}

impl<'f> BeliefReading<'f> {
    /// The `chosen` reference comes before the file's own, and that before the `usual` one.
    pub fn new(
        file: &'f BeliefFile,
        temper: Option<f64>,
        chosen: Option<ReferenceName>,
        usual: ReferenceName,
    ) -> Self {
        let reference = chosen.or(file.reference().map(ReferenceName::from)).unwrap_or(usual);
        Self { file, temper, reference }
    }

    /// Warns that beliefs about so many variables rest on a reference that expects a dense graph.
    pub fn density_note(self, variables: usize) -> Option<String> {
        if self.reference != ReferenceName::Uniform || variables <= FEW_VARIABLES {
            return None;
        }
        Some(format!(
            "the prior rests on the uniform reference, so where it is silent it expects about half of \
             the {} pairs of variables to be joined; to expect few edges, add {}, or put \
             `reference = \"sparse\"` at the top of a belief file",
            variables * (variables - 1) / 2,
            Setting::Reference.to(ReferenceName::Sparse)
        ))
    }

    /// The prior on the variables called `names`. Beliefs about features become one by `count_graphs`.
    pub fn prior(
        self,
        count_graphs: fn(Beliefs, &Constraints, u64) -> Result<FeaturePrior, BeliefError>,
        names: &[&str],
        constraints: &Constraints,
        seed: u64,
        notes: &mut Vec<String>,
    ) -> Result<Prior, Error> {
        let Self { file, temper, reference } = self;
        if let Some(temper) = temper.filter(|temper| !(0.0..=100.0).contains(temper)) {
            let wanted = "a number from 0 to 100, such as 0.5";
            return Err(LearnError::out_of_range(Setting::Temper, temper, wanted).into());
        }
        let (stated, notes_on_file) = file.resolve_on(Some(reference.into()), names, temper)?;
        notes.extend(notes_on_file);
        let beliefs = match stated {
            Stated::Arcs(prior) => return Ok(Prior::Arcs(prior)),
            Stated::Features(beliefs) => beliefs,
        };
        let prior =
            count_graphs(beliefs, constraints, seed).map_err(|error| file.locate(&error))?;
        // In sparse graphs such features are so nearly independent that it is not worth a note.
        if prior.is_factorised() && reference == ReferenceName::Uniform {
            let note = "there are over 2048 combinations of features, so in counting their graphs, \
                        features on unrelated variables were taken as independent";
            notes.push(note.to_owned());
        }
        if prior.is_doubtful() {
            let note = "warning: no DAG was found for the most believed combination of features, so \
                        the beliefs may clash; `synod prior review` marks it";
            notes.push(note.to_owned());
        }
        Ok(Prior::Features(prior))
    }
}

/// The name of a reference prior on so many variables, in a methods paragraph.
pub fn reference_in_words(reference: ReferenceName, variables: usize) -> String {
    if reference == ReferenceName::Sparse {
        let factor = libm::exp(-Reference::Sparse.arc_charge(variables));
        format!("the sparse reference prior (a factor of {factor:.3} for each arc)")
    } else {
        "the uniform reference prior (all graphs equally likely)".to_owned()
    }
}

/// The levels of the feature `name` that are worth showing, each after its label. Of a feature that is
/// true or false, that is only "true".
pub fn shown_levels<'m>(
    name: &'m str,
    margin: &'m IndexMap<String, f64>,
) -> impl Iterator<Item = (String, &'m str)> {
    margin.keys().filter(|level| *level != "false").map(move |level| {
        let label = if level == "true" { name.to_owned() } else { format!("{name}={level}") };
        (label, level.as_str())
    })
}
