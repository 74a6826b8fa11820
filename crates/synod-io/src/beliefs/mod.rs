//! Belief files: what an expert thinks of the structure.

mod classic;
mod earlier_result;
mod features;
mod reader;
mod stages;
mod syntax;
mod writer;

use std::collections::BTreeMap;

use synod_files::{ReadError, Source};
use synod_prior::{ArcPrior, BeliefError, Beliefs, Reference};
use synod_table_files::TomlFile;
use toml::{Spanned, Value};

use self::classic::DEFAULT_BETA;
use self::earlier_result::EarlierResult;
use self::reader::BeliefReader;
use self::syntax::{Name, REFERENCES, RawFile, label};
pub use self::writer::encode_beliefs;

/// A belief file, or a result that serves as one, before it is applied to variables.
#[derive(Debug)]
pub struct BeliefFile {
    file: TomlFile,
    /// Empty if the file is a result.
    raw: RawFile,
    result: Option<EarlierResult>,
    reference: Option<Reference>,
}

/// What a [`BeliefFile`] states.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub enum Stated {
    /// Odds on features.
    Features(Beliefs),
    /// One of the classic priors.
    Arcs(ArcPrior),
}

impl BeliefFile {
    /// Reads TOML, or the `result.json` of `panel`, `learn` or `posterior`.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        let file = TomlFile::new(source)?;
        if file.text().trim_start().starts_with('{') {
            let result = Some(EarlierResult::parse(source)?);
            return Ok(Self { file, raw: RawFile::default(), result, reference: None });
        }
        let raw: RawFile = file.parse()?;
        let reference =
            raw.reference.as_ref().map(|name| read_reference(&file, name)).transpose()?;
        Ok(Self { file, raw, result: None, reference })
    }

    /// The reference prior that the file names, if it does.
    pub fn reference(&self) -> Option<Reference> {
        self.reference
    }

    /// The variables that the file lists, if it does.
    pub fn variables(&self) -> Option<Vec<&str>> {
        if let Some(result) = &self.result {
            return Some(result.variables.iter().map(String::as_str).collect());
        }
        let names = match &self.raw.variables {
            Some(listed) => listed,
            None => &self.raw.buntine.as_ref()?.get_ref().order,
        };
        Some(names.iter().map(|name| name.get_ref().trim()).collect())
    }

    /// Applies the file to the variables called `names`, and returns notes for the user too.
    /// `temper` takes the place of the file's exponent. The reference prior is the file's, or else uniform.
    pub fn resolve(
        &self,
        names: &[&str],
        temper: Option<f64>,
    ) -> Result<(Stated, Vec<String>), ReadError> {
        self.resolve_on(self.reference, names, temper)
    }

    /// The same, with `reference` in place of the file's.
    pub fn resolve_on(
        &self,
        reference: Option<Reference>,
        names: &[&str],
        temper: Option<f64>,
    ) -> Result<(Stated, Vec<String>), ReadError> {
        let reader = BeliefReader {
            file: &self.file,
            raw: &self.raw,
            names,
            reference: reference.unwrap_or_default(),
        };
        let mut notes = Vec::new();
        if let Some(listed) = &self.raw.variables {
            note_unlisted_variables(reader, listed, &mut notes)?;
        }
        let file_exponent = reader.number_or(1.0, &self.raw.temper, "temper", 0.0..=100.0)?;
        let exponent = temper.unwrap_or(file_exponent);

        if let Some(prior) = self.arc_prior(reader)? {
            return Ok((Stated::Arcs(prior.tempered(exponent)), notes));
        }
        let mut beliefs = reader.beliefs(&mut notes)?;
        if exponent != 1.0 {
            beliefs = beliefs.tempered(exponent);
        }
        if let Some(reference) = reference {
            beliefs = beliefs.with_reference(reference);
        }
        Ok((Stated::Features(beliefs), notes))
    }

    /// The error at the line of the stage or case that it is about.
    pub fn locate(&self, error: &BeliefError) -> ReadError {
        self.raw.locate(&self.file, error)
    }

    /// `None` if the file states odds on features.
    fn arc_prior(&self, reader: BeliefReader<'_>) -> Result<Option<ArcPrior>, ReadError> {
        let Some(result) = &self.result else { return reader.classic_prior() };
        let frequencies =
            result.frequencies(reader.names).map_err(|cause| self.file.error(cause))?;
        Ok(Some(reader.prior_from_result(&frequencies, DEFAULT_BETA, &BTreeMap::new())))
    }
}

fn read_reference(file: &TomlFile, value: &Spanned<Value>) -> Result<Reference, ReadError> {
    let name = label(value.get_ref());
    match REFERENCES.into_iter().find(|(spelling, _)| *spelling == name) {
        Some((_, reference)) => Ok(reference),
        None => {
            let message = format!("`reference` is `{name}`; give \"sparse\" or \"uniform\"");
            Err(file.error_at(value, message))
        }
    }
}

fn note_unlisted_variables(
    reader: BeliefReader<'_>,
    listed: &[Name],
    notes: &mut Vec<String>,
) -> Result<(), ReadError> {
    let listed = reader.distinct_nodes(listed)?;
    let unlisted: Vec<_> = reader.names_apart_from(&listed).collect();
    if !unlisted.is_empty() {
        notes.push(format!(
            "{} does not list {}; its beliefs were applied to graphs on all variables",
            reader.file.name(),
            unlisted.join(", ")
        ));
    }
    Ok(())
}
