//! The files that a panel's result is saved as.

use std::path::Path;

use synod_io::{Files, encode_model};

use super::result::Target;
use crate::output::{Grid, Marginals, row};
use crate::{Error, PanelResult, to_json};

/// Stands for the whole panel in a column of schools.
const ALL: &str = "all";

impl PanelResult {
    /// The files that `-o` writes into `folder`.
    pub fn files(&self, folder: &Path) -> Result<Files, Error> {
        let mut files = Files::default();
        let model = folder.join("model.synod");
        files.add(&model, encode_model(&self.model, &model)?.0);
        for (name, grid) in self.tables() {
            match grid {
                Some(grid) => files.add(folder.join(name), grid.csv()),
                None => files.add_absent(folder.join(name)),
            }
        }
        files.add(folder.join("result.json"), to_json(self));
        Ok(files)
    }

    fn tables(&self) -> [(&'static str, Option<Grid>); 5] {
        let arcs = self
            .edge_frequencies
            .iter()
            .map(|arc| row![arc.from, arc.to, arc.experts, arc.share, arc.adjacent]);
        [
            ("membership.csv", Some(self.membership())),
            ("marginals.csv", Some(self.marginal_table())),
            ("divergences.csv", Some(self.divergence_table())),
            (
                "edge_frequencies.csv",
                Some(Grid::new(["from", "to", "experts", "share", "adjacent"], arcs)),
            ),
            ("conditionals.csv", self.target.as_ref().map(conditional_table)),
        ]
    }

    fn membership(&self) -> Grid {
        let components = (1..=self.pca.variance.len()).map(|number| format!("pc{number}"));
        let rows = self.by_expert.iter().map(|expert| {
            let position = self.pca.coordinates[&expert.name].iter().map(f64::to_string);
            row![expert.name, expert.cluster, expert.ratings, expert.divergence]
                .into_iter()
                .chain(position)
                .collect()
        });
        Grid::new(
            row!["expert", "cluster", "ratings", "divergence"].into_iter().chain(components),
            rows,
        )
    }

    fn marginal_table(&self) -> Grid {
        let groups = [(ALL, &self.marginals)]
            .into_iter()
            .chain(self.clusters.iter().map(|cluster| (&*cluster.id, &cluster.marginals)));
        Grid::new(
            ["cluster", "variable", "state", "probability"],
            groups.flat_map(|(id, marginals)| long_form(row![id], marginals)),
        )
    }

    fn divergence_table(&self) -> Grid {
        let names = || self.by_expert.iter().map(|expert| expert.name.clone());
        let rows = names()
            .zip(&self.divergences)
            .map(|(name, row)| [name].into_iter().chain(row.iter().map(f64::to_string)).collect());
        Grid::new(["expert".to_owned()].into_iter().chain(names()), rows)
    }
}

fn conditional_table(target: &Target) -> Grid {
    let rows = target.states.iter().flat_map(|(given, state)| {
        let groups = [(ALL, &state.overall)]
            .into_iter()
            .chain(state.by_cluster.iter().map(|(id, marginals)| (&**id, marginals)));
        groups.flat_map(move |(id, marginals)| long_form(row![id, given], marginals))
    });
    Grid::new(["cluster", "target", "variable", "state", "probability"], rows)
}

/// One row for each state of each variable, after the cells of `lead`.
fn long_form(lead: Vec<String>, marginals: &Marginals) -> impl Iterator<Item = Vec<String>> {
    let cells = marginals.iter().flat_map(|(variable, states)| {
        states.iter().map(move |(state, p)| row![variable, state, p])
    });
    cells.map(move |cells| [lead.clone(), cells].concat())
}
