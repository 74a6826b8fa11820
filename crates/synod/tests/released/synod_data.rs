//! The items of `synod-data` 0.1.0.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::ops::ControlFlow;

use rand::rngs::ChaCha8Rng;
use synod_data::{
    Cancelled, Column, Counter, DataError, GAP, Index, MAX_STATES, MAX_TABLE_CELLS, Moments,
    Monitor, Progress, Regression, Stratum, Table, Tally, UnknownName, Values, Variable,
    natural_order, position_of, quantile_cuts, random_stream, table_cells,
};

use crate::macros::Auto;

constants! {
    Cancelled: Cancelled;
    GAP: u8;
    MAX_STATES: usize;
    MAX_TABLE_CELLS: usize;
}

fields! {
    open Progress { stage: &'static str, done: usize, total: Option<usize> }
}

variants! {
    open DataError {
        StateCount { variable: String, states: usize },
        DuplicateState { variable: String, state: String }, DuplicateName(String), BadCuts(String),
        BadValue { column: String, row: usize },
        UnequalLengths { column: String, rows: usize, expected: usize }, NotCategorical(String),
        TableTooLarge { cells: f64 },
    }
    closed Values { Categorical(&Variable, &[u8]), Numeric(&[f64]) }
}

implements! {
    [Clone + Debug + Auto] Column, Counter, Index, Moments, Table;
    [Clone + Debug + PartialEq + Auto] Variable;
    [Clone + Eq + std::error::Error + Auto] UnknownName;
    [Clone + PartialEq + std::error::Error + Auto] DataError;
    [Copy + Debug + Auto] Progress, Stratum, Tally, Values;
    [Copy + Debug + PartialEq + Auto] Regression;
    [Copy + Default + Send + Sync + Unpin] Monitor;
    [Copy + Eq + std::error::Error + Auto] Cancelled;
}

functions! {
    fn Column::categorical(variable: Variable, codes: Vec<u8>) -> Result<Column, DataError>;
    fn Column::numeric(name: impl Into<String>, values: Vec<f64>) -> Result<Column, DataError>;
    fn Column::binned(
        name: impl Into<String>, values: &[f64], cuts: Vec<f64>,
    ) -> Result<Column, DataError>;
    fn Column::name(this: &Column) -> &str;
    fn Column::values(this: &Column) -> Values<'_>;
    fn Column::categories(this: &Column) -> Result<(&Variable, &[u8]), DataError>;
    fn Column::row_count(this: &Column) -> usize;
    fn Column::get(this: &Column, row: usize) -> Option<f64>;
    fn Column::gap_count(this: &Column) -> usize;
    fn['a] Counter::new(index: &'a Index) -> Counter<'a>;
    fn['a] Counter::index(this: &Counter<'a>) -> &'a Index;
    fn['s] Counter::tally(
        this: &'s mut Counter<'_>, split_by: &[usize], variable: usize,
    ) -> Tally<'s>;
    fn Counter::foresee(this: &mut Counter<'_>, split_by: &[usize], variables: usize);
    fn['s] Counter::last_split(this: &'s Counter<'_>) -> &'s [usize];
    fn Counter::moments(this: &mut Counter<'_>, split_by: &[usize], numeric: &[usize]) -> Moments;
    fn Counter::contingency_table(
        this: &mut Counter<'_>, variables: &[usize],
    ) -> Result<Vec<u32>, DataError>;
    fn Counter::fill_table(this: &mut Counter<'_>, variables: &[usize], table: &mut Vec<u32>);
    fn Index::new(table: &Table) -> Index;
    fn Index::of_rows(table: &Table, rows: &[usize]) -> Index;
    fn Index::row_count(this: &Index) -> usize;
    fn Index::variable_count(this: &Index) -> usize;
    fn Index::state_count(this: &Index, variable: usize) -> usize;
    fn Index::is_numeric(this: &Index, variable: usize) -> bool;
    fn Index::presence(this: &Index, variable: usize) -> Option<usize>;
    fn Moments::coarser(this: &Moments) -> Moments;
    fn Moments::add_ridge(this: &mut Moments, ridge: f64);
    fn Moments::regress(this: &Moments, response: usize, predictors: usize) -> Regression;
    fn['a] Monitor::new(callback: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Monitor<'a>;
    fn Monitor::report(
        this: Monitor<'_>, stage: &'static str, done: usize, total: Option<usize>,
    ) -> Result<(), Cancelled>;
    fn Monitor::ticker(
        this: Monitor<'_>, stage: &'static str, total: usize,
    ) -> impl Fn() -> Result<(), Cancelled> + Sync;
    fn Regression::cells(this: &Regression) -> usize;
    fn Regression::rows(this: &Regression) -> f64;
    fn Regression::free_rows(this: &Regression) -> f64;
    fn Regression::cell_parameters(this: &Regression) -> f64;
    fn Regression::rises(this: &Regression) -> bool;
    fn Regression::is_exact(this: &Regression) -> bool;
    fn Regression::ln_squares(this: &Regression) -> f64;
    fn Regression::ln_likelihood(this: &Regression) -> Option<f64>;
    fn Regression::pooled_ln_likelihood(this: &Regression) -> f64;
    fn['a] Stratum::cells(this: Stratum<'a>) -> impl Iterator<Item = &'a [u32]>;
    fn Stratum::state_totals(this: Stratum<'_>) -> impl Iterator<Item = u32>;
    fn Table::new(columns: Vec<Column>) -> Result<Table, DataError>;
    fn Table::columns(this: &Table) -> &[Column];
    fn Table::names(this: &Table) -> Vec<&str>;
    fn Table::position(this: &Table, name: &str) -> Result<usize, UnknownName>;
    fn Table::row_count(this: &Table) -> usize;
    fn Table::variables(this: &Table) -> Result<Vec<Variable>, DataError>;
    fn Table::codes(this: &Table) -> Result<Vec<&[u8]>, DataError>;
    fn Table::has_numbers(this: &Table) -> bool;
    fn Table::binned(this: &Table, bins: usize) -> Result<Table, DataError>;
    fn Table::select(this: &Table, rows: &[usize]) -> Table;
    fn Table::sorted_rows(this: &Table) -> Vec<usize>;
    fn['a] Tally::cells(this: Tally<'a>) -> impl Iterator<Item = &'a [u32]>;
    fn Tally::states(this: Tally<'_>) -> impl Iterator<Item = usize>;
    fn[const STATES: usize] Tally::for_each_stratum<STATES>(
        this: Tally<'_>, visit: impl FnMut(&[[u32; STATES]]),
    ) -> bool;
    fn['a] Tally::strata(this: Tally<'a>) -> impl Iterator<Item = Stratum<'a>>;
    fn Variable::new(
        name: impl Into<String>, states: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Variable, DataError>;
    fn Variable::binned(name: impl Into<String>, cuts: Vec<f64>) -> Result<Variable, DataError>;
    fn Variable::name(this: &Variable) -> &str;
    fn Variable::states(this: &Variable) -> &[String];
    fn Variable::state_count(this: &Variable) -> usize;
    fn Variable::cuts(this: &Variable) -> &[f64];
    fn Variable::code(this: &Variable, label: &str) -> Result<u8, UnknownName>;
    fn natural_order(a: &str, b: &str) -> Ordering;
    fn['a] position_of(
        kind: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize, UnknownName>;
    fn quantile_cuts(values: &[f64], bins: usize) -> Vec<f64>;
    fn random_stream(seed: u64, purpose: &str, job: usize) -> ChaCha8Rng;
    fn table_cells(state_counts: impl IntoIterator<Item = usize>) -> Result<usize, DataError>;
}
