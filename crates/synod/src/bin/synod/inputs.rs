//! From the paths on the command line to the library's inputs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use synod::{Dialect, Model, NamedGraph, PriorOptions, Sheet, Source, Study};

use crate::args::{KnowledgeArgs, PriorArgs, ReadingArgs, ScopeArgs, TableArgs};
use crate::console::Console;

impl Console {
    /// One table, or those of several experts joined under the column `expert`.
    pub(crate) fn ratings(
        &self,
        places: &[PathBuf],
        dialect: &Dialect,
        expert: &str,
    ) -> Result<Sheet> {
        let sources = self.sources(synod::rating_files(places)?)?;
        let mut notes = Vec::new();
        let sheet = synod::join_ratings(&sources, dialect, expert, &mut notes);
        // A skipped sheet may be why the rest failed, so the notes come first.
        self.notes(notes);
        Ok(sheet?)
    }

    pub(crate) fn sources(&self, paths: Vec<PathBuf>) -> Result<Vec<Source>> {
        paths.iter().map(|path| self.source(path)).collect()
    }

    pub(crate) fn sheet(&self, path: &Path, dialect: &Dialect) -> Result<Sheet> {
        let sheet = Sheet::parse(&self.source(path)?, dialect)?;
        self.notes(sheet.notes().iter().map(|note| format!("{}: {note}", path.display())));
        Ok(sheet)
    }

    pub(crate) fn study(&self, args: &ReadingArgs) -> Result<Study> {
        Ok(self.knowledge(&args.knowledge)?.ignoring(&args.ignore))
    }

    pub(crate) fn knowledge(&self, args: &KnowledgeArgs) -> Result<Study> {
        let mut study = match &args.study {
            Some(path) => Study::parse(&self.source(path)?)?,
            None => Study::default(),
        };
        for edges in &args.require {
            study = synod::require_arcs(study, &self.graph_source(edges)?)?;
        }
        for edges in &args.forbid {
            study = synod::forbid_arcs(study, &self.graph_source(edges)?)?;
        }
        Ok(study)
    }

    pub(crate) fn table(&self, args: &TableArgs) -> Result<(Sheet, Study)> {
        Ok((self.sheet(&args.table, &args.reading.dialect())?, self.study(&args.reading)?))
    }

    /// The table whose columns beliefs are about, if one is named, and the study.
    pub(crate) fn scope(&self, args: &ScopeArgs) -> Result<(Option<Sheet>, Study)> {
        let sheet = args.table.as_ref().map(|path| self.sheet(path, &args.reading.dialect()));
        Ok((sheet.transpose()?, self.study(&args.reading)?))
    }

    pub(crate) fn prior(&self, args: &PriorArgs) -> Result<PriorOptions> {
        let mut options = PriorOptions::default();
        options.prior = args.prior.as_ref().map(|path| self.source(path)).transpose()?;
        options.temper = args.temper;
        options.reference = args.reference;
        Ok(options)
    }

    pub(crate) fn model(&self, path: &Path) -> Result<Model> {
        Ok(synod::parse_model(&self.source(path)?)?)
    }

    /// A file, or a model string.
    pub(crate) fn graph_source(&self, argument: &Path) -> Result<Source> {
        match argument.to_str().filter(|text| text.starts_with('[') && !argument.exists()) {
            Some(text) => Ok(Source::new("the model string", text)?),
            None => self.source(argument),
        }
    }

    pub(crate) fn graph(&self, argument: &Path) -> Result<NamedGraph> {
        Ok(NamedGraph::parse(&self.graph_source(argument)?)?)
    }
}
