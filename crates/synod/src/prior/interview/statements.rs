//! The first part of the interview: what the expert has beliefs about.

use synod_prior::{Bins, Feature};

use super::{Dialogue, Stop, answers};
use crate::prior::words::meaning;

const MENU: &str =
    "  1  one variable directly causes another     7  how many direct causes a variable has
  2  two variables are directly linked        8  how many direct effects a variable has
  3  one influences another, perhaps by steps  9  no variable has many direct causes
  4  a variable has no cause among these     10  no variable has many direct effects
  5  a variable has no effect among these    11  variables are independent, given others
  6  a variable is a hub with many effects   12  some variables come in a certain order";

pub(super) fn ask_all(
    dialogue: &mut Dialogue<'_>,
    names: &[String],
) -> Result<Vec<(String, Feature)>, Stop> {
    let mut features = Vec::<(String, Feature)>::new();
    loop {
        let prompt = match features.last() {
            None => format!(
                "First name the things you have a view on; how sure you are comes later.\n{MENU}\nWhich kind is your first statement?"
            ),
            Some((_, last)) => format!(
                "Noted: {}.\n{MENU}\nWhich kind is your next statement? (Enter if there is none)",
                meaning(last, names)
            ),
        };
        let read = |text: &str| match text.parse() {
            Ok(kind @ 1..=12) => Ok(Some(kind)),
            _ if !features.is_empty() && ["", "done", "none"].contains(&text) => Ok(None),
            _ => Err("give a number from 1 to 12".to_owned()),
        };
        let Some(kind) = dialogue.ask(prompt, read)? else { return Ok(features) };
        let (stem, feature) = ask_one(dialogue, kind, names)?;
        if features.iter().any(|(_, known)| *known == feature) {
            return Err(
                dialogue.refuse("you have made this statement already; change it, or type back")
            );
        }
        let stem: String = stem
            .to_lowercase()
            .chars()
            .map(|c| if c.is_alphanumeric() { c } else { '_' })
            .collect();
        let is_taken = features.iter().any(|(name, _)| *name == stem);
        features.push((
            if is_taken { format!("{stem}_{}", features.len() + 1) } else { stem },
            feature,
        ));
    }
}

fn ask_one(
    dialogue: &mut Dialogue<'_>,
    kind: u8,
    names: &[String],
) -> Result<(String, Feature), Stop> {
    let mut some = |prompt: &str, taken: &[usize], count: std::ops::RangeInclusive<usize>| {
        let wanted = if *count.end() == 1 {
            "name one variable".to_owned()
        } else {
            format!("name at least {}, with commas between them", count.start())
        };
        dialogue.ask(prompt, |text| {
            Some(answers::variables(text, names, taken)?)
                .filter(|nodes| count.contains(&nodes.len()))
                .ok_or(wanted)
        })
    };
    Ok(match kind {
        1..=3 => {
            let from = some(if kind == 2 { "One variable?" } else { "The cause?" }, &[], 1..=1)?[0];
            let to = some(if kind == 2 { "The other?" } else { "The effect?" }, &[from], 1..=1)?[0];
            let (word, feature) = match kind {
                1 => ("to", Feature::Arc(from, to)),
                2 => ("and", Feature::Adjacent(from.min(to), from.max(to))),
                _ => ("reaches", Feature::Ancestor(from, to)),
            };
            (format!("{} {word} {}", names[from], names[to]), feature)
        }
        4..=8 => {
            let node = some("Which variable?", &[], 1..=1)?[0];
            let bins = |text: &str| {
                Bins::new(answers::items(text).map(str::to_owned).collect(), names.len() as u32 - 1)
            };
            const BINS: &str =
                "Which ranges of that number do you tell apart? (such as 0, 1-3, 4+)";
            let (word, feature) = match kind {
                4 => ("root", Feature::Root(node)),
                5 => ("sink", Feature::Sink(node)),
                6 => (
                    "hub",
                    Feature::Hub(
                        node,
                        dialogue.ask("At least how many direct effects?", answers::count)?,
                    ),
                ),
                7 => ("parents", Feature::Parents(node, dialogue.ask(BINS, bins)?)),
                _ => ("children", Feature::Children(node, dialogue.ask(BINS, bins)?)),
            };
            (format!("{} {word}", names[node]), feature)
        }
        9 => (
            "few parents".to_owned(),
            Feature::MaxParents(dialogue.ask("At most how many direct causes?", answers::count)?),
        ),
        10 => (
            "few children".to_owned(),
            Feature::MaxChildren(dialogue.ask("At most how many direct effects?", answers::count)?),
        ),
        11 => {
            let a = some("Which variable, or variables?", &[], 1..=usize::MAX)?;
            let b = some("Independent of which?", &a, 1..=usize::MAX)?;
            let given = some(
                "Once which are known? (Enter for none)",
                &[&a[..], &b].concat(),
                0..=usize::MAX,
            )?;
            (
                format!("{} apart from {}", names[a[0]], names[b[0]]),
                Feature::Independent([a, b, given]),
            )
        }
        _ => (
            "order".to_owned(),
            Feature::Order(some("Which variables, the earliest first?", &[], 2..=usize::MAX)?),
        ),
    })
}
