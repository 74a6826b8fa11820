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
    // How far apart the schools are, and how far each expert strays from the school.
    const SETTINGS: [(f64, f64); 5] =
        [(0.5, 0.0), (0.25, 0.0), (0.15, 0.0), (0.1, 0.0), (0.5, 0.15)];
    let runs = if is_full { 20 } else { 2 };
    let settings = if is_full { &SETTINGS[..] } else { &SETTINGS[..1] };
    for &(distance, whim) in settings {
        for attributes in [5, 20] {
            let mut percents = Vec::new();
            for schools in [1, 2, 3, 5] {
                let panel = Planted { schools, attributes, distance, whim, ..Planted::default() };
                percents.push(percent_recovered(&panel, runs)?);
            }
            let figure = format!("{attributes} attributes, distance {distance}, whim {whim}");
            let cells: Vec<_> = percents.iter().map(|percent| format!("{percent}%")).collect();
            let ours = cells.join(" / ");
            if (distance, whim) == SETTINGS[0] {
                let holds = percents.iter().all(|&percent| percent >= 90);
                figures.require(figure, "", ours, "each at least 90%", holds);
            } else {
                figures.report(figure, "", ours);
            }
        }
    }
    figures.end_section(&format!(
        "1 / 2 / 3 / 5 planted schools found, over {runs} simulated panels \
         of 30 experts and 150 items with 10% gaps"
    ));
    Ok(())
}

/// The percentage of `runs` simulations in which the planted number of schools is chosen.
fn percent_recovered(panel: &Planted, runs: u64) -> Result<u64> {
    let counts = (0..runs)
        .into_par_iter()
        .map(|run| schools_in(panel, 100 * panel.schools as u64 + run))
        .collect::<Result<Vec<_>>>()?;
    let recovered = counts.iter().filter(|&&count| count == panel.schools).count();
    Ok(100 * recovered as u64 / runs)
}

fn schools_in(panel: &Planted, seed: u64) -> Result<usize> {
    let table = panel.table(seed);
    let labels = panel.labels();
    let [raters, items] =
        labels.each_ref().map(|labels| labels.iter().map(String::as_str).collect::<Vec<_>>());
    let ratings = Ratings::new(&table, &raters, &items, SkipLogic::none(table.variables()?))?;
    let constraints = Constraints::none(panel.attributes);
    // Divergences play no part in the choice, so the smallest sample will do.
    let consensus = super::refined::analyse(&ratings, &constraints, None, Some(1000))?;
    Ok(consensus.schools.len())
}
