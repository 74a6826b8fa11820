//! The sets as the terminal shows them.

use std::fmt;

use synod_words::{counted, joined};

use super::AdjustResult;
use crate::quoting::quoted_arc;

/// The JSON has the rest.
const MOST_SHOWN: usize = 10;

impl fmt::Display for AdjustResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { exposure, outcome, .. } = self;
        if !self.has_path {
            writeln!(
                f,
                "No directed path leads from {exposure} to {outcome}, so by this graph there is no effect."
            )?;
        }
        match &self.optimal {
            Some(optimal) => self.write_sets(f, optimal)?,
            None if self.has_path => self.write_obstacle(f)?,
            None => {}
        }
        self.write_harmful(f)
    }
}

impl AdjustResult {
    fn write_sets(&self, f: &mut fmt::Formatter<'_>, optimal: &[String]) -> fmt::Result {
        let Self { exposure, outcome, minimal, .. } = self;
        if self.has_path {
            writeln!(
                f,
                "For the total effect of {exposure} on {outcome}, adjust for one of these sets."
            )?;
        } else {
            writeln!(f, "Given one of these sets, the two should be unrelated.")?;
        }
        writeln!(f, "\nOptimal, for a precise estimate:\n  {}", members(optimal))?;
        writeln!(f, "Minimal:")?;
        for set in minimal.iter().take(MOST_SHOWN) {
            writeln!(f, "  {}", members(set))?;
        }
        if minimal.len() > MOST_SHOWN {
            writeln!(f, "  and {} in the JSON", counted(minimal.len() - MOST_SHOWN, "more set"))?;
        }
        Ok(())
    }

    fn write_obstacle(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { exposure, outcome, .. } = self;
        let mut path = exposure.clone();
        for (arrow, name) in self.arrows.iter().zip(self.open_path.iter().flatten().skip(1)) {
            path += &format!(" {arrow} {name}");
        }
        if !self.undecided.is_empty() {
            writeln!(
                f,
                "No set is sure to give the effect of {exposure} on {outcome}, as this path may stay open:"
            )?;
            writeln!(f, "\n  {path}\n")?;
            return self.write_study_line(f);
        }
        writeln!(
            f,
            "No set gives the effect of {exposure} on {outcome}, as none closes this path without opening another:"
        )?;
        writeln!(f, "\n  {path}")?;
        if !self.unmeasured.is_empty() {
            writeln!(f, "\nIt could be closed if {} were measured.", joined(&self.unmeasured))?;
        }
        Ok(())
    }

    fn write_study_line(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edges = joined(self.undecided.iter().map(|[a, b]| format!("{a} -- {b}")));
        let forward: Vec<_> = self.undecided.iter().map(|[a, b]| quoted_arc(a, b)).collect();
        let backward: Vec<_> = self.undecided.iter().map(|[a, b]| quoted_arc(b, a)).collect();
        writeln!(
            f,
            "The direction of {edges} is not settled. If you know it, say so in the study file:"
        )?;
        writeln!(
            f,
            "\n  [structure]\n  orient = [{}]   # or {}",
            forward.join(", "),
            backward.join(", ")
        )
    }

    fn write_harmful(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut groups = vec![
            ("Mediators, which carry the effect", &self.mediators),
            ("Colliders or their descendants, which can open a path", &self.colliders),
            ("Other descendants of a mediator or the outcome", &self.descendants),
        ];
        groups.retain(|(_, names)| !names.is_empty());
        if self.optimal.is_some() && !groups.is_empty() {
            writeln!(f, "\nDo not adjust for:")?;
            for (title, names) in groups {
                writeln!(f, "  {title}: {}", names.join(", "))?;
            }
        }
        Ok(())
    }
}

fn members(set: &[String]) -> String {
    if set.is_empty() { "(nothing)".to_owned() } else { set.join(", ") }
}
