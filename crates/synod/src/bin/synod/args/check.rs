//! The flags of `check`.

use clap::Args;
use synod::{CheckOptions, TestName};

use super::GraphAndTable;
use super::choice::choice;

#[derive(Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub(crate) inputs: GraphAndTable,
    /// The test [default: additive with numbers; on categories, both G² and χ² must reject]
    #[arg(long, value_parser = choice::<TestName>())]
    test: Option<TestName>,
    /// The chance of any false alarm among all tests
    #[arg(long, value_name = "LEVEL", default_value_t = CheckOptions::default().alpha)]
    alpha: f64,
}

impl CheckArgs {
    pub(crate) fn options(&self) -> CheckOptions {
        let mut options = CheckOptions::default();
        options.test = self.test;
        options.alpha = self.alpha;
        options
    }
}
