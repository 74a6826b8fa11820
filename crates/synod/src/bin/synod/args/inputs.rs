//! The flags that say what to read, and how.

use std::path::PathBuf;

use clap::Args;
use synod::{Dialect, ReferenceName};

use super::choice::choice;

#[derive(Args)]
pub(crate) struct KnowledgeArgs {
    /// A TOML file of types, gaps, skip logic and constraints, or Tetrad's knowledge file
    #[arg(long, value_name = "FILE", help_heading = Self::HEADING)]
    pub(crate) study: Option<PathBuf>,
    /// Require the arcs of a from,to edge list or another graph; may be repeated
    #[arg(long, value_name = "EDGES", help_heading = Self::HEADING)]
    pub(crate) require: Vec<PathBuf>,
    /// Forbid the arcs of such a file; may be repeated
    #[arg(long, value_name = "EDGES", help_heading = Self::HEADING)]
    pub(crate) forbid: Vec<PathBuf>,
}

impl KnowledgeArgs {
    const HEADING: &str = "What you know";
}

#[derive(Args)]
pub(crate) struct ReadingArgs {
    #[command(flatten)]
    pub(crate) knowledge: KnowledgeArgs,
    /// Leave this column out; may be repeated
    #[arg(long, value_name = "COL", help_heading = Self::HEADING)]
    pub(crate) ignore: Vec<String>,
    /// The character between cells, `space` or `tab` [default: guessed]
    #[arg(long, value_name = "CHAR", value_parser = separator, help_heading = Self::HEADING)]
    separator: Option<u8>,
    /// The decimal mark [default: guessed]
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"], help_heading = Self::HEADING)]
    decimal: Option<String>,
    /// The encoding, such as windows-1252 [default: guessed]
    #[arg(long, value_name = "NAME", help_heading = Self::HEADING)]
    encoding: Option<String>,
    /// The line that holds the column names, or 0 if there are none [default: guessed]
    #[arg(long, value_name = "N", help_heading = Self::HEADING)]
    header_line: Option<usize>,
    /// The sheet of a workbook, or the data frame of an rda file [default: the first]
    #[arg(long, value_name = "NAME", help_heading = Self::HEADING)]
    sheet: Option<String>,
}

impl ReadingArgs {
    const HEADING: &str = "Reading the table";

    pub(crate) fn dialect(&self) -> Dialect {
        let mut dialect = Dialect::default();
        dialect.separator = self.separator;
        dialect.decimal_comma = self.decimal.as_ref().map(|mark| mark == "comma");
        dialect.encoding.clone_from(&self.encoding);
        dialect.header_line = self.header_line;
        dialect.sheet.clone_from(&self.sheet);
        dialect
    }
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] => Ok(byte),
        _ => Err("give one ASCII character, `space` or `tab`"),
    }
}

#[derive(Args)]
pub(crate) struct TableArgs {
    /// A table such as a CSV, xlsx, sav, dta, rds or Parquet file, or - for standard input
    pub(crate) table: PathBuf,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
}

#[derive(Args)]
pub(crate) struct InspectArgs {
    /// Save how the columns were read, as a study file to start from
    #[arg(long, value_name = "FILE")]
    pub(crate) write_study: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) table: TableArgs,
}

#[derive(Args)]
pub(crate) struct GraphAndTable {
    /// A model, a result.json, an edge list, an adjacency matrix, a dagitty or Tetrad graph, or a string such as '[A][B|A]'
    pub(crate) graph: PathBuf,
    #[command(flatten)]
    pub(crate) table: TableArgs,
}

#[derive(Args)]
pub(crate) struct PriorArgs {
    /// A belief file, or the result.json of a panel or a bootstrap
    #[arg(long, value_name = "BELIEFS")]
    pub(crate) prior: Option<PathBuf>,
    /// Raise the prior's odds to this power; below 1 softens them
    #[arg(long, value_name = "POWER")]
    pub(crate) temper: Option<f64>,
    /// The prior wherever beliefs are silent [default: the belief file's; else sparse for learn --method auto and a posterior past 50 variables, and uniform elsewhere]
    #[arg(long, value_parser = choice::<ReferenceName>())]
    pub(crate) reference: Option<ReferenceName>,
}
