//! The items of `synod-io` 0.1.0.

use std::fmt::Debug;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use synod_data::{Table, Variable};
use synod_experts::Ratings;
use synod_graph::{Constraints, Edge};
use synod_infer::{Model, Network};
use synod_io::{
    BeliefFile, CsvWriter, Dialect, Files, NamedGraph, RatingColumns, ReadError, Reading, Sheet,
    Source, Stated, Study, WriteError, encode_beliefs, encode_model, parse_if_model, parse_model,
    read_covariates, read_ratings,
};
use synod_prior::{ArcPrior, BeliefError, Beliefs};

use crate::macros::Auto;

fields! {
    open Dialect {
        separator: Option<u8>, decimal_comma: Option<bool>, encoding: Option<String>,
        header_line: Option<usize>, sheet: Option<String>,
    }
    open NamedGraph {
        names: Vec<String>, edges: Vec<Edge>, confidences: Vec<Option<f64>>, lists_all_nodes: bool,
        variables: Vec<Variable>,
    }
    open RatingColumns { expert: String, item: Option<String>, tidy: Option<[String; 2]> }
    open Reading { table: Table, notes: Vec<String> }
}

variants! {
    closed Stated { Features(Beliefs), Arcs(ArcPrior) }
}

implements! {
    [Clone + Debug + Auto] Reading, Sheet, Stated;
    [Clone + Debug + Default + Auto] Files, Study;
    [Clone + Debug + Default + Eq + Auto] Dialect;
    [Clone + Debug + Eq + Auto] RatingColumns, Source;
    [Clone + Debug + PartialEq + Auto] NamedGraph;
    [Clone + Eq + std::error::Error + Auto] ReadError;
    [Debug + Auto] BeliefFile, CsvWriter<Vec<u8>>;
    [for<'a> From<&'a Network>] NamedGraph;
    [std::error::Error + Auto] WriteError;
}

functions! {
    fn BeliefFile::parse(source: &Source) -> Result<BeliefFile, ReadError>;
    fn BeliefFile::variables(this: &BeliefFile) -> Option<Vec<&str>>;
    fn BeliefFile::resolve(
        this: &BeliefFile, names: &[&str], temper: Option<f64>,
    ) -> Result<(Stated, Vec<String>), ReadError>;
    fn BeliefFile::locate(this: &BeliefFile, error: &BeliefError) -> ReadError;
    fn[W: Write] CsvWriter::new(sink: W) -> CsvWriter<W>;
    fn[W: Write] CsvWriter::row(
        this: &mut CsvWriter<W>, cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> io::Result<()>;
    fn[W: Write] CsvWriter::finish(this: CsvWriter<W>) -> io::Result<W>;
    fn Files::add(this: &mut Files, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>);
    fn Files::add_absent(this: &mut Files, path: impl Into<PathBuf>);
    fn Files::would_replace(this: &Files, path: &Path) -> bool;
    fn Files::write(this: &Files) -> Result<(), WriteError>;
    fn Files::stream(
        path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), WriteError>;
    fn NamedGraph::is_ranked(this: &NamedGraph) -> bool;
    fn NamedGraph::parse(source: &Source) -> Result<NamedGraph, ReadError>;
    fn NamedGraph::encode(
        this: &NamedGraph, path: &Path,
    ) -> Option<Result<(Vec<u8>, Vec<String>), WriteError>>;
    fn NamedGraph::can_be_written_to(path: &Path) -> bool;
    fn RatingColumns::new(expert: impl Into<String>, item: Option<String>) -> RatingColumns;
    fn ReadError::file(this: &ReadError) -> &str;
    fn ReadError::line(this: &ReadError) -> Option<usize>;
    fn Sheet::parse(source: &Source, dialect: &Dialect) -> Result<Sheet, ReadError>;
    fn Sheet::parse_all(
        source: &Source, dialect: &Dialect,
    ) -> Result<Vec<(String, Sheet)>, ReadError>;
    fn['c] Sheet::of_columns(
        name: &str, columns: impl IntoIterator<Item = (&'c str, &'c [String], Vec<u32>)>,
    ) -> Result<Sheet, ReadError>;
    fn Sheet::table(this: &Sheet, study: &Study) -> Result<Reading, ReadError>;
    fn Sheet::table_with(
        this: &Sheet, study: &Study, needed: &[&str], schema: &[Variable],
    ) -> Result<Reading, ReadError>;
    fn Sheet::evidence(
        this: &Sheet, study: &Study, variables: &[Variable],
    ) -> Result<Option<Table>, ReadError>;
    fn Sheet::identifiers(
        this: &Sheet, header: &str, study: &Study, merge_case: bool,
    ) -> Result<(Vec<String>, Vec<String>), ReadError>;
    fn['s] Sheet::header_like(this: &'s Sheet, name: &str) -> Option<&'s str>;
    fn Sheet::stack(parts: &[(String, Sheet)], key: &str) -> Result<Sheet, ReadError>;
    fn Sheet::headers(this: &Sheet) -> impl Iterator<Item = &str> + Clone;
    fn Sheet::row_count(this: &Sheet) -> usize;
    fn Sheet::notes(this: &Sheet) -> &[String];
    fn Sheet::line(this: &Sheet, row: usize) -> usize;
    fn['s] Sheet::cells(this: &'s Sheet, header: &str) -> Result<Vec<&'s str>, ReadError>;
    fn Source::new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Result<Source, ReadError>;
    fn Source::open(path: impl AsRef<Path>) -> Result<Source, ReadError>;
    fn Source::name(this: &Source) -> &str;
    fn Source::bytes(this: &Source) -> &[u8];
    fn Study::constraints(
        this: &Study, table: &Table, max_parents: Option<usize>,
    ) -> Result<Constraints, ReadError>;
    fn Study::orientations(
        this: &Study, table: &Table, constraints: &Constraints,
    ) -> Result<Vec<(usize, usize)>, ReadError>;
    fn Study::latents(this: &Study, table: &Table) -> Result<Vec<(String, Vec<usize>)>, ReadError>;
    fn Study::text(this: &Study) -> &str;
    fn Study::parse(source: &Source) -> Result<Study, ReadError>;
    fn Study::ignoring(this: Study, columns: impl IntoIterator<Item = impl Into<String>>) -> Study;
    fn Study::apart_from(this: &Study, other: &Sheet, own: &Sheet) -> Study;
    fn Study::check_structure(this: &Study, names: &[&str]) -> Result<(), ReadError>;
    fn encode_beliefs(beliefs: &Beliefs, temper: f64) -> String;
    fn encode_model(model: &Model, path: &Path) -> Result<(Vec<u8>, Vec<String>), WriteError>;
    fn parse_if_model(source: &Source) -> Option<Result<Model, ReadError>>;
    fn parse_model(source: &Source) -> Result<Model, ReadError>;
    fn read_covariates(
        sheet: &Sheet, study: &Study, expert: &str, experts: &[String],
    ) -> Result<Reading, ReadError>;
    fn read_ratings(
        sheet: &Sheet, study: &Study, columns: &RatingColumns, min_ratings: usize,
    ) -> Result<(Ratings, Vec<String>), ReadError>;
}
