//! Fitting networks whose nodes are regressions or tables, and filling in missing values from them.
//!
//! [`fit_model`] gives a model that keeps a table's numbers, beside its discrete view. [`impute`] and
//! [`impute_copies`] fill the table's gaps. Nothing here reads files or learns a graph.
//!
//! ```
//! use synod_data::{Column, Monitor, Table};
//! use synod_graph::Dag;
//! use synod_infer::{Effort, Finding};
//! use synod_mixed::{Design, fit_mixed};
//!
//! let dose: Vec<f64> = (0..200).map(|row| f64::from(row % 20)).collect();
//! let response = (0..200).map(|row| 3.0 * dose[row] + (row % 7) as f64).collect();
//! let table = Table::new(vec![Column::numeric("dose", dose)?, Column::numeric("response", response)?])?;
//! let dag = Dag::from_arcs(2, [(0, 1)]).unwrap();
//! let network = fit_mixed(&table, Design::new(&dag), Monitor::default())?.network;
//!
//! let posterior = network.posterior(&[1], &[(0, Finding::Number(10.0))], Effort::new(1000, 1))?;
//! assert!((posterior.number(1).unwrap().mean - 33.0).abs() < 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod augment;
mod coding;
mod design;
mod fit;
mod glm;
mod impute;
mod model;
mod recipe;
mod rows;
mod scales;
mod selection;
mod table_node;

pub use design::Design;
pub use fit::{MixedFit, fit_mixed};
pub use impute::{Filling, ImputeError, impute, impute_copies, impute_copies_from};
pub use model::fit_model;

// For Synod's other crates only.
#[doc(hidden)]
pub use glm::{Family, Glm, GlmFit, Symmetric};
