//! The data sets (`sas7bdat`) and transport files (`xpt`) of SAS.

mod data_set;
mod formats;
mod transport;

pub(crate) use data_set::read_data_set;
pub(crate) use transport::read_transport;
