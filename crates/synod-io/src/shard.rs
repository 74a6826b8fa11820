//! One part of a bootstrap that was split over several jobs.
//!
//! The `Stored` types define version 1. A new layout needs new types and a new version, but a new key
//! that may be absent does not.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use synod_constraint::{PairVotes, Votes};
use synod_data::{Column, DataError, MAX_STATES, Table, Unbinned, Values};
use synod_files::{Header, ReadError, Source, check_version};
use synod_model_files::stored_variable;
use synod_table_files::{ArcList, Study};

const FORMAT: &str = "synod-shard";
const VERSION: u32 = 1;

/// The votes of some replicates, with all else that finishing the analysis needs.
#[derive(Clone, Debug)]
pub struct Shard {
    /// Which part this is, from 1, and of how many.
    pub part: (usize, usize),
    /// The version of Synod that counted the votes.
    pub written_by: String,
    /// The options of the run.
    pub settings: serde_json::Value,
    /// The study.
    pub study: Study,
    /// The belief file, if there is one.
    pub prior: Option<Source>,
    /// The table, with its rows in their sorted order.
    pub table: Table,
    /// The numbers behind bins of equal size, where cross-validation needs them.
    pub unbinned: Vec<Unbinned>,
    /// What a report calls the table, if the shard says.
    pub data_name: Option<String>,
    /// The notes on reading the table.
    pub notes: Vec<String>,
    /// The votes.
    pub votes: Votes,
}

#[derive(Serialize, Deserialize)]
struct StoredShard {
    #[serde(flatten)]
    header: Header,
    part: (usize, usize),
    written_by: String,
    settings: serde_json::Value,
    study: String,
    /// The required and forbidden arcs from other files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    arc_lists: Vec<ArcList>,
    /// The name and the text of the belief file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prior: Option<(String, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    data_name: Option<String>,
    notes: Vec<String>,
    graphs: usize,
    bounded: usize,
    conflicted: usize,
    /// The two variables, then the counts of forward, backward and undirected edges.
    pairs: Vec<[usize; 5]>,
    /// A member of the target's Markov blanket, and its count.
    blanket: Vec<(usize, usize)>,
    columns: Vec<StoredColumn>,
    /// The numbers of a binned column, and how many bins were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unbinned: Vec<(StoredColumn, usize)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredColumn {
    Numeric {
        name: String,
        values: Vec<Option<f64>>,
    },
    Categorical {
        name: String,
        states: Vec<String>,
        cuts: Vec<f64>,
        codes: Vec<u8>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ordinal: bool,
    },
}

impl Shard {
    /// The content of a shard file.
    pub fn encode(&self) -> Vec<u8> {
        let pairs = self
            .votes
            .pairs
            .iter()
            .map(|(&(a, b), votes)| [a, b, votes.forward, votes.backward, votes.undirected]);
        let prior = self.prior.as_ref().map(|source| {
            (source.name().to_owned(), source.text_with_line_feeds().unwrap_or_default())
        });
        let stored = StoredShard {
            header: Header { format: FORMAT.to_owned(), format_version: VERSION },
            part: self.part,
            written_by: self.written_by.clone(),
            settings: self.settings.clone(),
            study: self.study.text().to_owned(),
            arc_lists: self.study.arc_lists().to_vec(),
            prior,
            data_name: self.data_name.clone(),
            notes: self.notes.clone(),
            graphs: self.votes.graphs,
            bounded: self.votes.bounded,
            conflicted: self.votes.conflicted,
            pairs: pairs.collect(),
            blanket: self.votes.blanket.clone().into_iter().collect(),
            columns: self.stored_columns().collect(),
            unbinned: self.stored_unbinned(),
        };
        serde_json::to_vec(&stored).expect("plain data always encodes")
    }

    /// Reads a shard file.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        // The header is read alone first, as a newer version may not fit the types here.
        let header: Header =
            serde_json::from_slice(source.bytes()).map_err(|cause| damaged(source, cause))?;
        check_version("the shard", header.format_version, VERSION)
            .map_err(|message| source.error(None, message))?;
        let mut stored: StoredShard =
            serde_json::from_slice(source.bytes()).map_err(|cause| damaged(source, cause))?;

        let columns = std::mem::take(&mut stored.columns);
        let table = restore_table(columns).map_err(|cause| damaged(source, cause))?;
        let mut unbinned = Vec::new();
        for (column, bins) in std::mem::take(&mut stored.unbinned) {
            let numbers = restore_column(column).map_err(|cause| damaged(source, cause))?;
            let column = Unbinned { numbers, bins };
            check_unbinned(&column, &table).map_err(|cause| damaged(source, cause))?;
            unbinned.push(column);
        }
        if header.format != FORMAT || !stored.fits(&table) {
            return Err(damaged(source, "its counts do not fit its table"));
        }

        let votes = stored.votes();
        let study_source = Source::new(format!("the study in {}", source.name()), stored.study)?;
        let study = Study::parse(&study_source)?;
        Ok(Self {
            part: stored.part,
            written_by: stored.written_by,
            settings: stored.settings,
            study: stored.arc_lists.into_iter().fold(study, Study::with_arc_list),
            prior: stored.prior.map(|(name, text)| Source::new(name, text)).transpose()?,
            table,
            unbinned,
            data_name: stored.data_name,
            notes: stored.notes,
            votes,
        })
    }

    /// Whether both were learned with the same belief file, whatever its name.
    pub fn has_prior_of(&self, other: &Self) -> bool {
        self.prior.as_ref().map(Source::bytes) == other.prior.as_ref().map(Source::bytes)
    }

    /// Whether both were learned from the same values.
    pub fn has_table_of(&self, other: &Self) -> bool {
        self.stored_columns().eq(other.stored_columns())
            && self.stored_unbinned() == other.stored_unbinned()
    }

    fn stored_columns(&self) -> impl Iterator<Item = StoredColumn> {
        self.table.columns().iter().map(store_column)
    }

    fn stored_unbinned(&self) -> Vec<(StoredColumn, usize)> {
        self.unbinned.iter().map(|column| (store_column(&column.numbers), column.bins)).collect()
    }
}

impl StoredShard {
    /// Whether the part, the nodes and the counts are possible for `table`.
    fn fits(&self, table: &Table) -> bool {
        let (part, part_count) = self.part;
        let is_node = |node: usize| node < table.columns().len();
        let is_count = |count: usize| count <= self.graphs;
        let is_pair = |&[a, b, forward, backward, undirected]: &[usize; 5]| {
            a < b && is_node(b) && [forward, backward, undirected].into_iter().all(is_count)
        };
        (1..=part_count).contains(&part)
            && table.row_count() > 0
            && self.pairs.iter().all(is_pair)
            && self.blanket.iter().all(|&(member, count)| is_node(member) && is_count(count))
            && is_count(self.bounded)
            && is_count(self.conflicted)
    }

    fn votes(&self) -> Votes {
        let mut votes = Votes::default();
        votes.graphs = self.graphs;
        votes.bounded = self.bounded;
        votes.conflicted = self.conflicted;
        for &[a, b, forward, backward, undirected] in &self.pairs {
            votes.pairs.insert((a, b), PairVotes { forward, backward, undirected });
        }
        votes.blanket = self.blanket.iter().copied().collect();
        votes
    }
}

fn damaged(source: &Source, cause: impl Display) -> ReadError {
    source.error(None, format!("this is not a whole shard file ({cause}); run its job again"))
}

fn check_unbinned(column: &Unbinned, table: &Table) -> Result<(), String> {
    let Unbinned { numbers, bins } = column;
    let fits = table.position(numbers.name()).is_ok()
        && numbers.row_count() == table.row_count()
        && matches!(numbers.values(), Values::Numeric(_))
        && (2..=MAX_STATES).contains(bins);
    if !fits {
        return Err(format!("the numbers of `{}` do not fit its table", numbers.name()));
    }
    Ok(())
}

fn restore_table(columns: Vec<StoredColumn>) -> Result<Table, DataError> {
    Table::new(columns.into_iter().map(restore_column).collect::<Result<_, _>>()?)
}

fn store_column(column: &Column) -> StoredColumn {
    let name = column.name().to_owned();
    match column.values() {
        Values::Numeric(values) => StoredColumn::Numeric {
            name,
            values: (0..values.len()).map(|row| column.get(row)).collect(),
        },
        Values::Categorical(variable, codes) => StoredColumn::Categorical {
            name,
            states: variable.states().to_vec(),
            cuts: variable.cuts().to_vec(),
            codes: codes.to_vec(),
            // Bins are in order anyway.
            ordinal: column.is_ordinal() && variable.cuts().is_empty(),
        },
    }
}

fn restore_column(stored: StoredColumn) -> Result<Column, DataError> {
    match stored {
        StoredColumn::Numeric { name, values } => {
            let numbers = values.into_iter().map(|value| value.unwrap_or(f64::NAN));
            Column::numeric(name, numbers.collect())
        }
        StoredColumn::Categorical { name, states, cuts, codes, ordinal } => {
            let variable = stored_variable(name, states, cuts)?;
            if ordinal {
                Column::ordinal(variable, codes)
            } else {
                Column::categorical(variable, codes)
            }
        }
    }
}
