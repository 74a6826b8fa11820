//! The counting engine.
//!
//! The rows are split by some variables into the cells that occur, and one more variable is then
//! counted within each cell. A large cell is a bit mask, counted by AND and population count. A
//! small one is a list of rows, counted from byte codes. No table of all configurations is made, so
//! the cost follows the rows however many variables there are.

mod across;
mod collapse;
mod counter;
mod grams;
mod index;
mod kernel;
mod moments;
mod numbers;
mod regression;
mod split;
mod tally;
#[cfg(test)]
mod tests;

pub use counter::{Counter, MAX_TABLE_CELLS, table_cells};
pub use index::Index;
pub use moments::Moments;
pub use numbers::dot;
pub use regression::Regression;
pub use tally::{Stratum, Tally};
