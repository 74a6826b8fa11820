//! The options of a panel that are one of a few names.

use synod_io::{Layout, Repeats};
use synod_learn::choice;

choice! {
    /// How a panel is analysed.
    PanelMethod {
        #[default]
        Refined = "refined": "For any form, with gaps, a chosen number of schools and intervals",
        Published = "published": "As López-Cruz et al. (2014) published it",
    }
}

choice! {
    /// What the network of a school is learned from, in the published method.
    RepresentativeName {
        #[default]
        Proportional = "proportional": "Draws from each member, more from those near the centre",
        Centre = "centre": "Draws from the centre",
        Ratings = "ratings": "The members' own ratings",
    }
}

choice! {
    /// What the rows and the columns of a table of ratings stand for.
    LayoutName {
        #[default]
        Rows = "rows": "A row for each expert and item, and a column for each attribute",
        ExpertsInColumns = "experts-in-columns": "A row for each item, and a column for each expert",
        ItemsInColumns = "items-in-columns": "A row for each expert, and a column for each item",
    }
}

choice! {
    /// Which ratings are kept where an expert rated an item more than once.
    RepeatsName {
        #[default]
        First = "first": "The one highest in the table",
        Last = "last": "The one lowest in the table",
        All = "all": "Every one, each as a rating of its own",
    }
}

impl LayoutName {
    pub(crate) fn layout(self) -> Layout {
        match self {
            Self::Rows => Layout::Rows,
            Self::ExpertsInColumns => Layout::ExpertsInColumns,
            Self::ItemsInColumns => Layout::ItemsInColumns,
        }
    }
}

impl RepeatsName {
    pub(crate) fn repeats(self) -> Repeats {
        match self {
            Self::First => Repeats::First,
            Self::Last => Repeats::Last,
            Self::All => Repeats::All,
        }
    }
}
