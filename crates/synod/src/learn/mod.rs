//! `synod learn`: the structure of a table.

mod fold;
mod input;
mod metrics;
mod network;
mod options;
mod plan;
mod report;
mod result;
mod run;
mod shards;
mod target;
mod threshold;

use synod_data::Monitor;
use synod_io::{Sheet, Study};

use self::input::Input;
pub use self::metrics::Quality;
pub(crate) use self::network::{discretise, fittable_dag};
pub use self::options::{LearnOptions, Threshold};
pub use self::result::{LatentVariable, LearnResult, LearnedEdge};
use self::run::Run;
pub use self::shards::{ShardResult, learn_shard, merge};
pub use self::target::{BlanketMember, Prediction, TargetReport};
use crate::Error;

/// Learns which columns of `sheet` depend directly on which.
pub fn learn(
    sheet: &Sheet,
    study: &Study,
    options: &LearnOptions,
    monitor: Monitor<'_>,
) -> Result<LearnResult, Error> {
    let options = &options.with_usual_resamples();
    let run = Run::new(Input::read(sheet, study, options)?, study, options, monitor)?;
    let votes = options.bootstrap.map(|replicates| run.vote(0..replicates, monitor)).transpose()?;
    run.conclude(votes, monitor)
}
