//! One part of a bootstrap that was split over several jobs.
//!
//! The `Stored` types **are** version 1: a new layout gets new types and a new version. A key that
//! may be absent is no new layout.

use serde::{Deserialize, Serialize};
use synod_constraint::{PairVotes, Votes};
use synod_data::{Column, DataError, MAX_STATES, Table, Values};
use synod_files::{Header, check_version};
use synod_model_files::stored_variable;

use crate::{ReadError, Source, Study, Unbinned};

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
    /// The name and the text of the belief file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prior: Option<(String, String)>,
    notes: Vec<String>,
    graphs: usize,
    bounded: usize,
    conflicted: usize,
    /// The two variables, then the counts of forward, backward and undirected edges.
    pairs: Vec<[usize; 5]>,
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
        let stored = StoredShard {
            header: Header { format: FORMAT.to_owned(), format_version: VERSION },
            part: self.part,
            written_by: self.written_by.clone(),
            settings: self.settings.clone(),
            study: self.study.text().to_owned(),
            prior: self.prior.as_ref().map(|source| {
                (source.name().to_owned(), source.text_with_line_feeds().unwrap_or_default())
            }),
            notes: self.notes.clone(),
            graphs: self.votes.graphs,
            bounded: self.votes.bounded,
            conflicted: self.votes.conflicted,
            pairs: pairs.collect(),
            blanket: self.votes.blanket.clone().into_iter().collect(),
            columns: self.table.columns().iter().map(store).collect(),
            unbinned: self.stored_unbinned(),
        };
        serde_json::to_vec(&stored).expect("plain data always encodes")
    }

    /// Reads a shard file.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        let damaged = |cause: String| {
            source
                .error(None, format!("this is not a whole shard file ({cause}); run its job again"))
        };
        let header: Header =
            serde_json::from_slice(source.bytes()).map_err(|cause| damaged(cause.to_string()))?;
        check_version("the shard", header.format_version, VERSION)
            .map_err(|message| source.error(None, message))?;
        let stored: StoredShard =
            serde_json::from_slice(source.bytes()).map_err(|cause| damaged(cause.to_string()))?;
        let table = stored
            .columns
            .into_iter()
            .map(restore)
            .collect::<Result<_, _>>()
            .and_then(Table::new)
            .map_err(|cause| damaged(cause.to_string()))?;
        let mut unbinned = Vec::new();
        for (column, bins) in stored.unbinned {
            let numbers = restore(column).map_err(|cause| damaged(cause.to_string()))?;
            let fits = table.position(numbers.name()).is_ok()
                && numbers.row_count() == table.row_count()
                && matches!(numbers.values(), Values::Numeric(_))
                && (2..=MAX_STATES).contains(&bins);
            if !fits {
                return Err(damaged(format!(
                    "the numbers of `{}` do not fit its table",
                    numbers.name()
                )));
            }
            unbinned.push(Unbinned { numbers, bins });
        }
        let (nodes, graphs) = (table.columns().len(), stored.graphs);
        let fits = header.format == FORMAT
            && (1..=stored.part.1).contains(&stored.part.0)
            && table.row_count() > 0
            && stored.pairs.iter().all(|&[a, b, ref counts @ ..]| {
                a < b && b < nodes && counts.iter().all(|&count| count <= graphs)
            })
            && stored.blanket.iter().all(|&(member, count)| member < nodes && count <= graphs)
            && stored.bounded.max(stored.conflicted) <= graphs;
        if !fits {
            return Err(damaged("its counts do not fit its table".to_owned()));
        }
        let mut votes = Votes::default();
        (votes.graphs, votes.bounded, votes.conflicted) =
            (graphs, stored.bounded, stored.conflicted);
        votes.pairs = stored
            .pairs
            .into_iter()
            .map(|[a, b, forward, backward, undirected]| {
                ((a, b), PairVotes { forward, backward, undirected })
            })
            .collect();
        votes.blanket = stored.blanket.into_iter().collect();
        let study =
            Study::parse(&Source::new(format!("the study in {}", source.name()), stored.study)?)?;
        Ok(Self {
            part: stored.part,
            written_by: stored.written_by,
            settings: stored.settings,
            study,
            prior: stored.prior.map(|(name, text)| Source::new(name, text)).transpose()?,
            table,
            unbinned,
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
        self.table.columns().iter().map(store).eq(other.table.columns().iter().map(store))
            && self.stored_unbinned() == other.stored_unbinned()
    }

    fn stored_unbinned(&self) -> Vec<(StoredColumn, usize)> {
        self.unbinned.iter().map(|column| (store(&column.numbers), column.bins)).collect()
    }
}

fn store(column: &Column) -> StoredColumn {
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

fn restore(stored: StoredColumn) -> Result<Column, DataError> {
    match stored {
        StoredColumn::Numeric { name, values } => Column::numeric(
            name,
            values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect(),
        ),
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
