//! The true label of each rated item, and how far each rater can be relied on.
//!
//! [`screen_raters`] finds those whose answers have nothing to do with the items. [`label_items`] then fits a
//! model in three levels: an item's true answers follow a tree over the attributes; each school forms an opinion
//! of the item, which may be wrong; and each rater reports that opinion with errors of their own.
//!
//! ```
//! use synod_data::{Column, Monitor, Table};
//! use synod_experts::{Ratings, SkipLogic};
//! use synod_raters::label_items;
//!
//! let answers = Column::of_labels("pet", ["cat", "cat", "dog", "dog", "dog", "dog", "cat", "cat", "cat"])?;
//! let table = Table::new(vec![answers])?;
//! let (raters, items) = (["Ann", "Bo", "Cy"].repeat(3), ["1", "1", "1", "2", "2", "2", "3", "3", "3"]);
//! let ratings = Ratings::new(&table, &raters, &items, SkipLogic::none(table.variables()?))?;
//! let labelling = label_items(&ratings, &[Some(0); 3], Monitor::default())?;
//! assert_eq!(labelling.labels[0][0].as_ref().unwrap().state, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agreement;
mod answers;
mod attribute;
mod camps;
mod errors;
mod labelling;
mod labels;
mod leaning;
mod links;
mod mix_ups;
mod near_misses;
mod reliability;
mod screening;
mod shares;
mod shrinkage;

pub use labelling::{Labelling, label_items};
pub use labels::Label;
pub use leaning::Leaning;
pub use reliability::{Confusion, Reliability};
pub use screening::{Screening, screen_raters};
