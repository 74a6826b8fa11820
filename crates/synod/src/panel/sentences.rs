//! A panel's findings in plain words.

use super::result::{DefiningTrait, Distinction, PanelResult};
use crate::output::{counted, percent};

impl Distinction {
    pub(super) fn spelt(mut self, school: &str) -> Self {
        let subject = self.given.iter().fold(format!("School {school}"), |_, (name, state)| {
            format!("Where {name} is {state}, school {school}")
        });
        self.sentence = format!(
            "{subject} answers {} for {} {} of the time, and the others {}.",
            self.state,
            self.variable,
            percent(self.probability),
            percent(self.others)
        );
        self
    }
}

pub(super) fn definition(
    target: &str,
    state: &str,
    traits: &[DefiningTrait],
    schools: usize,
) -> String {
    let part = |part: &DefiningTrait| {
        let dissent = if part.clusters < schools {
            format!("; the commonest answer in {} of {schools} schools", part.clusters)
        } else {
            String::new()
        };
        format!("{} is {} ({}{dissent})", part.variable, part.state, percent(part.probability))
    };
    match &traits.iter().map(part).collect::<Vec<_>>()[..] {
        [] => format!("Where {target} is {state}, no other answer reaches two thirds."),
        [only] => format!("Where {target} is {state}, {only}."),
        [rest @ .., last] => format!("Where {target} is {state}, {} and {last}.", rest.join(", ")),
    }
}

impl PanelResult {
    /// How many schools there are, and how sure that is.
    pub(super) fn findings(&self) -> Vec<String> {
        let (experts, schools) =
            (counted(self.experts, "expert"), counted(self.clusters.len(), "school"));
        let mut sentences = vec![format!(
            "{schools} among {experts}, on {}.",
            counted(self.variables.len(), "attribute")
        )];
        if let Some(best) = self.evidence.iter().find(|own| own.best).filter(|_| self.experts > 1) {
            let is_chance = best.excess.map(|_| best.rest_is_chance);
            sentences.push(match (self.settings.clusters, best.schools, is_chance) {
                (Some(given), found, _) if given != found => format!("That number was given; the evidence favours {found}."),
                (_, 1, Some(true)) => format!("The experts differ no more than chance would make them{}.", if best.groups > 1 { ", outliers aside" } else { "" }),
                (_, 1, _) => "The experts do not fall into distinct groups; --clusters K divides them anyway.".to_owned(),
                _ if !best.distinct => format!("The schools explain {} of the differences between experts. They shade into each other, so a few more or fewer would serve too.", percent(best.explained)),
(_, _, is_chance) => format!("The schools are distinct, and explain {} of the differences between experts{}.", percent(best.explained), match is_chance { Some(true) => ", and the rest is chance", Some(false) => "; within them, experts still have habits of their own", None => "" }),
            });
        }
        let shaky: Vec<_> = self
            .clusters
            .iter()
            .filter(|cluster| cluster.stability.is_some_and(|stability| stability < 0.75))
            .map(|cluster| cluster.id.as_str())
            .collect();
        if !shaky.is_empty() {
            sentences.push(format!(
                "With other items, the members of school {} might well differ.",
                shaky.join(", ")
            ));
        }
        sentences
    }
}
