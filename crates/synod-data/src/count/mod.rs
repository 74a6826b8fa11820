//! The counting engine.
//!
//! The rows are split by some variables into the cells that occur, and one more variable is then
//! counted within each cell. A large cell is a bit mask, counted by AND and population count. A
//! small one is a list of rows, counted from byte codes. No table of all configurations is made, so
//! the cost follows the rows however many variables there are.
//!
//! | Term | Meaning |
//! |---|---|
//! | Split | The rows, divided by the states of some variables |
//! | Cell | The rows of a split that share one configuration |
//! | Stratum | The cells that differ only in the last variable split by |
//! | Value | A state of a column, or its code for a missing value |
//! | Slot | A position in the index. It holds a row, stands for several equal rows, or is padding |
//! | Word | 64 slots, one bit each |
//! | Plane | A range of words whose slots all have the same weight, a power of two |

mod bit_sets;
mod collapse;
mod counter;
mod index;
mod indexed_column;
mod indicators;
mod kernel;
mod moments;
mod product_cache;
mod regression;
mod split;
mod standardised;
mod tally;
#[cfg(test)]
mod tests;

pub use bit_sets::positions_of;
pub use counter::{Counter, table_cells};
pub use index::Index;
pub use moments::Moments;
pub use regression::Regression;
pub use tally::{Stratum, Tally};
