//! Figures that need no outside data.

use anyhow::Result;
use rayon::prelude::*;
use synod::{DEFAULT_SEED, Monitor};
use synod_experts::{Ratings, SkipLogic};
use synod_graph::Constraints;
use synod_testkit::Planted;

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

/// How often the number of schools that is chosen is the planted one.
pub(super) fn planted(is_full: bool, figures: &mut Figures) -> Result<()> {
    let (runs, settings) = if is_full { (20, 5) } else { (2, 1) };
    for (distance, whim) in
        [(0.5, 0.0), (0.25, 0.0), (0.15, 0.0), (0.1, 0.0), (0.5, 0.15)].into_iter().take(settings)
    {
        for attributes in [5, 20] {
            let mut found = Vec::new();
            for schools in [1, 2, 3, 5] {
                let panel = Planted { schools, attributes, distance, whim, ..Planted::default() };
                let counts = (0..runs)
                    .into_par_iter()
                    .map(|seed| schools_in(&panel, 100 * schools as u64 + seed))
                    .collect::<Result<Vec<_>>>()?;
                found.push(
                    100 * counts.iter().filter(|&&count| count == schools).count() as u64 / runs,
                );
            }
            let (figure, ours) = (
                format!("{attributes} attributes, distance {distance}, whim {whim}"),
                found.iter().map(|share| format!("{share}%")).collect::<Vec<_>>().join(" / "),
            );
            if (distance, whim) == (0.5, 0.0) {
                figures.require(
                    figure,
                    "",
                    ours,
                    "each at least 90%",
                    found.iter().all(|&share| share >= 90),
                )
            } else {
                figures.report(figure, "", ours)
            }
        }
    }
    figures.end_section(&format!("1 / 2 / 3 / 5 planted schools found, over {runs} simulated panels of 30 experts and 150 items with 10% gaps"));
    Ok(())
}

fn schools_in(panel: &Planted, seed: u64) -> Result<usize> {
    let (table, labels) = (panel.table(seed), panel.labels());
    let [raters, items] =
        labels.each_ref().map(|labels| labels.iter().map(String::as_str).collect::<Vec<_>>());
    let ratings = Ratings::new(&table, &raters, &items, SkipLogic::none(table.variables()?))?;
    // Divergences play no part in the choice, so the smallest sample will do.
    Ok(super::refined::analyse(&ratings, &Constraints::none(panel.attributes), None, Some(1000))?
        .schools
        .len())
}
