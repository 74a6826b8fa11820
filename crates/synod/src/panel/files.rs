//! The files that a panel's result is saved as.

use std::path::Path;

use synod_data::Monitor;
use synod_io::Files;

use super::items::Verdict;
use super::result::Intervals;
use crate::output::{Grid, Marginals, optional, row};
use crate::saving::{SavedTable, analysis_files};
use crate::{Error, PanelResult};

/// Stands for the whole panel in a column of schools.
const ALL: &str = "all";

impl PanelResult {
    /// The files that `-o` writes into `folder`.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        analysis_files(folder, self, &self.report(monitor)?, &self.model, &self.tables())
    }

    /// The tables that are saved as CSV.
    pub fn tables(&self) -> Vec<SavedTable> {
        let arcs = self
            .edge_frequencies
            .iter()
            .map(|arc| row![arc.from, arc.to, arc.experts, arc.share, arc.adjacent]);
        let evidence = self.evidence.iter().map(|own| {
            row![
                own.groups,
                own.schools,
                own.explained,
                own.separation,
                optional(own.excess),
                own.best
            ]
        });
        let verdict = |own: &Verdict| row![own.label, own.share, own.answers, own.tie];
        let items = self.items.items.iter().flat_map(|item| {
            item.consensus
                .iter()
                .map(move |(name, own)| [row![item.item, name], verdict(own)].concat())
        });
        let splitting = self.items.splitting_items.iter().flat_map(|item| {
            item.by_cluster.iter().map(move |(id, own)| {
                [row![item.item, item.variable, item.split, id], verdict(own)].concat()
            })
        });
        let agreement = self.items.agreement.iter().flat_map(|(name, own)| {
            let groups = [(ALL, &own.overall)]
                .into_iter()
                .chain(own.by_cluster.iter().map(|(id, own)| (&**id, own)));
            groups.map(move |(id, own)| {
                row![name, id, optional(own.fleiss_kappa), optional(own.krippendorff_alpha)]
            })
        });
        [
            ("membership", self.membership()),
            ("marginals", self.marginal_table()),
            ("conditionals", self.conditional_table()),
            ("divergences", self.pair_table(&self.divergences)),
            ("together", self.pair_table(&self.together)),
            ("edge_frequencies", Grid::new(["from", "to", "experts", "share", "adjacent"], arcs)),
            (
                "evidence",
                Grid::new(
                    ["groups", "schools", "explained", "separation", "excess", "best"],
                    evidence,
                ),
            ),
            (
                "agreement",
                Grid::new(["variable", "cluster", "fleiss_kappa", "krippendorff_alpha"], agreement),
            ),
            ("items", Grid::new(["item", "variable", "label", "share", "answers", "tie"], items)),
            (
                "splitting_items",
                Grid::new(
                    ["item", "variable", "split", "cluster", "label", "share", "answers", "tie"],
                    splitting,
                ),
            ),
        ]
        .map(|(name, grid)| SavedTable::new(name, grid.has_rows().then_some(grid)))
        .into()
    }

    fn membership(&self) -> Grid {
        let components = (1..=self.pca.variance.len()).map(|number| format!("pc{number}"));
        let rows = self.by_expert.iter().map(|expert| {
            let position = self.pca.coordinates[&expert.name].iter().map(f64::to_string);
            row![
                expert.name,
                expert.cluster,
                optional(expert.ratings),
                expert.divergence,
                optional(expert.stability),
                expert.outlier
            ]
            .into_iter()
            .chain(position)
            .collect()
        });
        Grid::new(
            row!["expert", "cluster", "ratings", "divergence", "stability", "outlier"]
                .into_iter()
                .chain(components),
            rows,
        )
    }

    fn marginal_table(&self) -> Grid {
        let groups = [(None, &self.marginals)]
            .into_iter()
            .chain(self.clusters.iter().map(|cluster| (Some(&*cluster.id), &cluster.marginals)));
        Grid::new(
            ["cluster", "variable", "state", "probability", "low", "high"],
            groups.flat_map(|(id, marginals)| self.long_form(id, None, marginals)),
        )
    }

    fn conditional_table(&self) -> Grid {
        let rows =
            self.target.iter().flat_map(|target| &target.states).flat_map(|(given, state)| {
                let groups = [(None, &state.overall)]
                    .into_iter()
                    .chain(state.by_cluster.iter().map(|(id, marginals)| (Some(&**id), marginals)));
                groups.flat_map(move |(id, marginals)| self.long_form(id, Some(given), marginals))
            });
        Grid::new(["cluster", "target", "variable", "state", "probability", "low", "high"], rows)
    }

    fn pair_table(&self, values: &[Vec<f64>]) -> Grid {
        let names = || self.by_expert.iter().map(|expert| expert.name.clone());
        let rows = names()
            .zip(values)
            .map(|(name, row)| [name].into_iter().chain(row.iter().map(f64::to_string)).collect());
        Grid::new(["expert".to_owned()].into_iter().chain(names()), rows)
    }

    pub(super) fn intervals_of(
        &self,
        cluster: Option<&str>,
        target: Option<&str>,
    ) -> Option<&Intervals> {
        self.intervals
            .iter()
            .find(|own| own.cluster.as_deref() == cluster && own.target.as_deref() == target)
    }

    /// One row for each state of each variable.
    fn long_form<'s>(
        &'s self,
        cluster: Option<&'s str>,
        target: Option<&'s str>,
        marginals: &'s Marginals,
    ) -> impl Iterator<Item = Vec<String>> {
        let intervals = self.intervals_of(cluster, target);
        marginals.iter().flat_map(move |(variable, states)| {
            states.iter().map(move |(state, p)| {
                let end =
                    |end: usize| optional(intervals.map(|own| own.ends[variable][state][end]));
                [cluster.unwrap_or(ALL)]
                    .into_iter()
                    .chain(target)
                    .map(str::to_owned)
                    .chain(row![variable, state, p, end(0), end(1)])
                    .collect()
            })
        })
    }
}
