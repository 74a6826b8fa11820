//! Arcs that are required or forbidden by a file other than the study's own.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use synod_data::{Table, position_of};
use synod_files::ReadError;
use synod_graph::Knowledge;

use super::Study;

/// A report quotes no more arcs of one list.
const MOST_ARCS_QUOTED: usize = 200;

/// What a list says of its arcs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ArcRule {
    /// The graph has each.
    Require,
    /// The graph has none.
    Forbid,
}

/// The arcs of one file. Shards store this type, so its keys cannot change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ArcList {
    /// The name by which errors call the file.
    pub file: String,
    /// What is said of the arcs.
    pub rule: ArcRule,
    /// The arcs.
    pub arcs: Vec<ListedArc>,
}

/// One arc of an [`ArcList`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedArc {
    /// The cause.
    pub from: String,
    /// The effect.
    pub to: String,
    /// Its line, if the format has lines.
    pub line: Option<usize>,
}

impl ArcList {
    /// Each end of each arc, with its line.
    pub(super) fn mentions(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        self.arcs.iter().flat_map(|arc| [(&*arc.from, arc.line), (&*arc.to, arc.line)])
    }

    /// As in the study, a column that is left out cannot break a ban.
    pub(super) fn add_to(&self, knowledge: &mut Knowledge, table: &Table) -> Result<(), ReadError> {
        for ListedArc { from, to, line } in &self.arcs {
            match (self.rule, table.position(from).ok().zip(table.position(to).ok())) {
                (ArcRule::Require, Some(arc)) => knowledge.require.push(arc),
                (ArcRule::Forbid, arc) => knowledge.forbid.extend(arc),
                (ArcRule::Require, None) => {
                    let message = format!(
                        "{from} -> {to} is required, but one of its columns is left out; keep the \
                         column or remove the arc"
                    );
                    return Err(ReadError::new(&self.file, *line, message));
                }
            }
        }
        Ok(())
    }

    fn as_comment(&self) -> String {
        let verb = if self.rule == ArcRule::Require { "Required" } else { "Forbidden" };
        let mut text = format!("# {verb} by {}:\n", self.file);
        for ListedArc { from, to, .. } in self.arcs.iter().take(MOST_ARCS_QUOTED) {
            text += &format!("#   {from} -> {to}\n");
        }
        if self.arcs.len() > MOST_ARCS_QUOTED {
            text += &format!("#   and {} more\n", self.arcs.len() - MOST_ARCS_QUOTED);
        }
        text
    }
}

impl Study {
    /// The same study with the statements of `list` too.
    #[doc(hidden)]
    #[must_use]
    pub fn with_arc_list(mut self, list: ArcList) -> Self {
        self.structure.lists.push(list);
        self
    }

    /// The lists that were added to it.
    #[doc(hidden)]
    pub fn arc_lists(&self) -> &[ArcList] {
        &self.structure.lists
    }

    /// What a report quotes: the text of the file, and then the lists.
    #[doc(hidden)]
    pub fn quotation(&self) -> String {
        let text = (!self.text.is_empty()).then(|| self.text.clone());
        let lists = self.arc_lists().iter().map(ArcList::as_comment);
        text.into_iter().chain(lists).collect::<Vec<_>>().join("\n")
    }

    /// Checks that the lists have only these `names`, each of which errors call a `kind`.
    pub(super) fn check_arc_lists<'a>(
        &self,
        kind: &str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), ReadError> {
        for list in self.arc_lists() {
            let known: HashSet<_> = names.clone().collect();
            if let Some((name, line)) = list.mentions().find(|(name, _)| !known.contains(name)) {
                // This slower search fails too, but its error suggests a similar name.
                position_of(kind, name, names.clone())
                    .map_err(|unknown| ReadError::new(&list.file, line, unknown))?;
            }
        }
        Ok(())
    }

    /// The error for statements that contradict each other, which may be in any of the files.
    pub(super) fn conflict_error(&self, conflict: impl ToString) -> ReadError {
        let files = [&self.file_name].into_iter().chain(self.arc_lists().iter().map(|it| &it.file));
        let files = synod_words::joined(files.filter(|file| !file.is_empty()));
        ReadError::new(&files, None, conflict)
    }
}
