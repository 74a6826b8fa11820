//! The tiers of a study, one of which may take all columns that are not named.

use synod_data::Table;

use super::{Mention, Study};

/// In a tier, this stands for all columns that no tier names.
const THE_REST: &str = "*";

impl Mention {
    pub(super) fn is_the_rest(&self) -> bool {
        self.name == THE_REST
    }
}

impl Study {
    /// The columns of `table` in each tier.
    pub(super) fn tiers(&self, table: &Table) -> Vec<Vec<usize>> {
        let stated = &self.structure.tiers;
        let column = |mention: &Mention| table.position(&mention.name).ok();
        let mut tiers: Vec<Vec<_>> =
            stated.iter().map(|tier| tier.iter().filter_map(column).collect()).collect();

        // A column of that name keeps it, even if it is left out.
        let is_a_column = table.position(THE_REST).is_ok() || self.ignores(THE_REST);
        let open_tier = stated.iter().position(|tier| tier.iter().any(Mention::is_the_rest));
        if let Some(open_tier) = open_tier.filter(|_| !is_a_column) {
            let named = tiers.concat();
            tiers[open_tier]
                .extend((0..table.columns().len()).filter(|node| !named.contains(node)));
        }
        tiers
    }
}
