//! Which results may take each other's place in a folder.

use std::path::Path;

use crate::error::WriteError;
use crate::manifest::Record;

/// The commands whose results are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    /// `check`.
    Check,
    /// `effect`.
    Effect,
    /// `learn`, `merge` and `posterior`.
    Graph,
    /// `panel` and `demo`.
    Panel,
    /// `prior review`.
    Review,
}

/// A file that the result of some commands always has, and that none further down has.
const KINDS: [(ResultKind, &str, &str); 6] = [
    (ResultKind::Check, "violations.csv", "`check`"),
    (ResultKind::Effect, "adjustment_sets.csv", "`effect`"),
    (ResultKind::Graph, "edges.csv", "`learn` or `merge`"),
    (ResultKind::Graph, "arcs.csv", "`posterior`"),
    (ResultKind::Panel, "model.synod", "`panel` or `demo`"),
    (ResultKind::Review, "report.html", "`prior review`"),
];

impl ResultKind {
    /// The kind of the result that has the files for which `has_file` is true, and its commands.
    pub(crate) fn of(has_file: impl Fn(&str) -> bool) -> Option<(Self, &'static str)> {
        let found = KINDS.into_iter().find(|(_, name, _)| has_file(name));
        found.map(|(kind, _, commands)| (kind, commands))
    }
}

/// Fails if the `records` of `folder` show a result that is not of this `kind`.
pub(crate) fn check_succession(
    folder: &Path,
    records: &[Record],
    kind: Option<ResultKind>,
) -> Result<(), WriteError> {
    let is_there =
        |name: &str| records.iter().any(|record| record.name == name) && folder.join(name).exists();
    match ResultKind::of(is_there) {
        Some((earlier, commands)) if Some(earlier) != kind => {
            let message = format!(
                "it holds a result of {commands}, which this one would destroy; save into another \
                 folder, such as {}, or remove that result first",
                folder.join("next").display()
            );
            Err(WriteError::new(folder, message))
        }
        _ => Ok(()),
    }
}
