//! Figures that need no outside data.

use anyhow::Result;
use synod::{DEFAULT_SEED, Monitor};

use super::Figures;

pub(super) fn demo(figures: &mut Figures) -> Result<()> {
    let panel = synod::demo(DEFAULT_SEED, Monitor::default())?.panel;
    let sizes: Vec<_> = panel.clusters.iter().map(|cluster| cluster.members.len()).collect();
    // A simulated expert's name starts with the letter of the planted school.
    let pure = panel
        .clusters
        .iter()
        .all(|cluster| cluster.members.iter().all(|name| name[..1] == cluster.members[0][..1]));
    figures.require(
        "Planted schools",
        "[7, 5, 3]",
        format!("{sizes:?}"),
        "all found",
        pure && sizes == [7, 5, 3],
    );
    figures.end_section("The demo's simulated panel");
    Ok(())
}
