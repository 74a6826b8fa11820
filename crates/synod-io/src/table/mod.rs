//! Tables: from a file to text cells, and from those to typed columns.

mod delimited;
mod frame;
mod labels;
mod numbers;
mod reading;
mod reshape;
mod sheet;
mod typing;
mod workbook;
mod writer;

pub use delimited::Dialect;
pub use reading::{Reading, Unbinned};
pub use sheet::Sheet;
pub use writer::CsvWriter;
pub(crate) use writer::unescape;
