//! Tables: from a file to text cells, and from those to typed columns.

mod delimited;
mod labels;
mod numbers;
mod reading;
mod sheet;
mod typing;
mod writer;

pub use delimited::Dialect;
pub use reading::Reading;
pub use sheet::Sheet;
pub use writer::CsvWriter;
pub(crate) use writer::unescape;
