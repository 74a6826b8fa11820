//! `synod learn` and `synod merge`: the structure of a table.

mod options;
mod result;
mod run;
mod shards;

// The views of the result, which the run knows nothing of.
mod files;
mod findings;
mod graph_figure;
mod methods;
mod relation_views;
mod report;
mod summary;
mod target_views;

pub use self::options::{LearnOptions, Threshold};
pub use self::result::{LatentVariable, LearnResult, TargetReport};
pub use self::run::learn;
pub use self::shards::{ShardResult, learn_shard, merge, shard_files};
