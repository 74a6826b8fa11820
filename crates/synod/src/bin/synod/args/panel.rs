//! The flags of `panel` and `place`.

use std::path::PathBuf;

use clap::Args;
use synod::{
    Choice, LayoutName, PanelMethod, PanelOptions, PlaceOptions, PoolName, RepeatsName,
    RepresentativeName,
};

use super::choice::choice;
use super::inputs::ReadingArgs;

#[derive(Args)]
pub(crate) struct PanelArgs {
    /// A table with one row for each expert and item; or a file or sheet for each expert, or their folder
    #[arg(required_unless_present = "networks")]
    pub(crate) ratings: Vec<PathBuf>,
    /// In place of ratings, model files that the experts built themselves
    #[arg(long, value_name = "MODEL", num_args = 1.., conflicts_with_all = ["ratings", "item", "layout", "repeats", "min_ratings"])]
    pub(crate) networks: Vec<PathBuf>,
    /// The column that names the expert [default: expert, or the name of each file or sheet]
    #[arg(long, value_name = "COL")]
    expert: Option<String>,
    #[command(flatten)]
    form: FormArgs,
    /// The number of schools
    #[arg(long, value_name = "K|auto", value_parser = clusters, default_value = "auto")]
    clusters: Clusters,
    /// The method
    #[arg(long, value_parser = choice::<PanelMethod>(), default_value = PanelMethod::default().name())]
    method: PanelMethod,
    /// Leave out experts with fewer ratings
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_ratings: usize,
    /// Define each state of this attribute by the answers that set it apart
    #[arg(long, value_name = "VAR")]
    target: Option<String>,
    /// A table of facts about the experts, to compare the schools against
    #[arg(long, value_name = "TABLE")]
    pub(crate) covariates: Option<PathBuf>,
    /// The most parents of a variable
    #[arg(long, value_name = "N")]
    max_parents: Option<usize>,
    /// How the centre of a school is formed
    #[arg(long, value_parser = choice::<PoolName>(), default_value = PoolName::default().name())]
    pool: PoolName,
    /// How often to resample the items, for stability and intervals [default: 200]
    #[arg(long, value_name = "R")]
    bootstrap: Option<usize>,
    /// Measure divergences on this many draws [default: exactly, or on 20000 for a wide form]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// What a school's network is learned from, in the published method [default: proportional]
    #[arg(long, value_name = "ROWS", value_parser = choice::<RepresentativeName>())]
    representative: Option<RepresentativeName>,
    /// The rows drawn for each school, in the published method [default: 10000]
    #[arg(long, value_name = "M")]
    draws: Option<usize>,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
}

#[derive(Args)]
pub(crate) struct PlaceArgs {
    /// The model that `panel` saved
    pub(crate) model: PathBuf,
    /// The new ratings, in any form that `panel` reads
    #[arg(required = true)]
    pub(crate) table: Vec<PathBuf>,
    /// The column that names the expert [default: expert, if there is one]
    #[arg(long, value_name = "COL")]
    expert: Option<String>,
    #[command(flatten)]
    form: FormArgs,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
}

impl PlaceArgs {
    pub(crate) fn options(&self) -> PlaceOptions {
        let mut options = PlaceOptions::default();
        options.expert.clone_from(&self.expert);
        options.item.clone_from(&self.form.item);
        options.tidy = self.form.tidy();
        options.layout = self.form.layout;
        options.repeats = self.form.repeats;
        options
    }
}

/// How a table of ratings is arranged.
#[derive(Args)]
struct FormArgs {
    /// The column that names the item
    #[arg(long, value_name = "COL")]
    item: Option<String>,
    /// In the tidy form, the column that names the attribute [default: attribute]
    #[arg(long, value_name = "COL", requires = "value")]
    attribute: Option<String>,
    /// In the tidy form, the column that holds the answer [default: value]
    #[arg(long, value_name = "COL", requires = "attribute")]
    value: Option<String>,
    /// What the rows and the columns stand for [default: rows]
    #[arg(long, value_parser = choice::<LayoutName>())]
    layout: Option<LayoutName>,
    /// Which ratings to keep where an expert rated an item more than once
    #[arg(long, value_parser = choice::<RepeatsName>())]
    repeats: Option<RepeatsName>,
}

impl FormArgs {
    fn tidy(&self) -> Option<[String; 2]> {
        self.attribute.clone().zip(self.value.clone()).map(Into::into)
    }
}

/// The number of schools, or `None` to have it chosen.
#[derive(Clone, Copy)]
struct Clusters(Option<usize>);

fn clusters(text: &str) -> Result<Clusters, &'static str> {
    if text == "auto" {
        Ok(Clusters(None))
    } else {
        text.parse().map(|count| Clusters(Some(count))).map_err(|_| "give a number, or `auto`")
    }
}

impl PanelArgs {
    pub(crate) fn options(&self, seed: u64) -> PanelOptions {
        let mut options = PanelOptions::new(self.expert.as_deref().unwrap_or("expert"));
        options.item.clone_from(&self.form.item);
        let Clusters(clusters) = self.clusters;
        options.clusters = clusters;
        options.bootstrap = self.bootstrap;
        options.samples = self.samples;
        options.tidy = self.form.tidy();
        options.layout = self.form.layout;
        options.repeats = self.form.repeats;
        options.method = self.method;
        options.min_ratings = self.min_ratings;
        options.target.clone_from(&self.target);
        options.max_parents = self.max_parents;
        options.pool = self.pool;
        options.representative = self.representative;
        options.draws = self.draws;
        options.seed = seed;
        options
    }
}
