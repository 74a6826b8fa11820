//! The first part of the interview: what the expert has beliefs about.

use synod_analysis::meaning;
use synod_prior::{Bins, Feature};

use super::answers;
use super::dialogue::{Dialogue, Stop};

const MENU: &str =
    "  1  one variable directly causes another     7  how many direct causes a variable has
  2  two variables are directly linked        8  how many direct effects a variable has
  3  one influences another, perhaps by steps  9  no variable has many direct causes
  4  a variable has no cause among these     10  no variable has many direct effects
  5  a variable has no effect among these    11  variables are independent, given others
  6  a variable is a hub with many effects   12  some variables come in a certain order";

/// A kind of statement. Each makes the [`Feature`] of the same name.
#[derive(Clone, Copy)]
enum Kind {
    Arc,
    Adjacent,
    Ancestor,
    Root,
    Sink,
    Hub,
    Parents,
    Children,
    MaxParents,
    MaxChildren,
    Independent,
    Order,
}

/// The kinds in the order of their numbers in the [`MENU`].
const KINDS: [Kind; 12] = [
    Kind::Arc,
    Kind::Adjacent,
    Kind::Ancestor,
    Kind::Root,
    Kind::Sink,
    Kind::Hub,
    Kind::Parents,
    Kind::Children,
    Kind::MaxParents,
    Kind::MaxChildren,
    Kind::Independent,
    Kind::Order,
];

/// Asks for statements until the expert has no more. Each becomes a feature with a name.
pub(super) fn ask_statements(
    dialogue: &mut Dialogue<'_>,
    names: &[String],
) -> Result<Vec<(String, Feature)>, Stop> {
    let mut asker = StatementAsker { dialogue, names };
    let mut features = Vec::<(String, Feature)>::new();
    while let Some(kind) = asker.kind(features.last().map(|(_, last)| last))? {
        let (title, feature) = asker.statement(kind)?;
        if features.iter().any(|(_, known)| *known == feature) {
            let reason = "you have made this statement already; change it, or type back";
            return Err(asker.dialogue.refuse(reason));
        }
        features.push((feature_name(&title, &features), feature));
    }
    Ok(features)
}

/// `title` as a key in a belief file. It gets a number if one of the `earlier` features has that name.
fn feature_name(title: &str, earlier: &[(String, Feature)]) -> String {
    let name = title.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "_");
    let is_taken = earlier.iter().any(|(taken, _)| *taken == name);
    if is_taken { format!("{name}_{}", earlier.len() + 1) } else { name }
}

/// Asks for the parts of statements about the variables called `names`.
struct StatementAsker<'a, 'd> {
    dialogue: &'a mut Dialogue<'d>,
    names: &'a [String],
}

impl StatementAsker<'_, '_> {
    /// The kind of the statement after `previous`; `None` if there is no further one.
    fn kind(&mut self, previous: Option<&Feature>) -> Result<Option<Kind>, Stop> {
        let prompt = match previous {
            None => format!(
                "First name the things you have a view on; how sure you are comes later.\n\
                 {MENU}\nWhich kind is your first statement?"
            ),
            Some(previous) => format!(
                "Noted: {}.\n{MENU}\nWhich kind is your next statement? (Enter if there is none)",
                meaning(previous, self.names)
            ),
        };
        self.dialogue.ask(prompt, |text| {
            match answers::position(text).and_then(|position| KINDS.get(position)) {
                Some(&kind) => Ok(Some(kind)),
                None if previous.is_some() && ["", "done", "none"].contains(&text) => Ok(None),
                None => Err(format!("give a number from 1 to {}", KINDS.len())),
            }
        })
    }

    /// The feature that a statement of this `kind` is about, after a title to make its name from.
    fn statement(&mut self, kind: Kind) -> Result<(String, Feature), Stop> {
        let names = self.names;
        Ok(match kind {
            Kind::Arc => {
                let [from, to] = self.two_variables("The cause?", "The effect?")?;
                (format!("{} to {}", names[from], names[to]), Feature::Arc(from, to))
            }
            Kind::Adjacent => {
                let [a, b] = self.two_variables("One variable?", "The other?")?;
                (format!("{} and {}", names[a], names[b]), Feature::Adjacent(a.min(b), a.max(b)))
            }
            Kind::Ancestor => {
                let [from, to] = self.two_variables("The cause?", "The effect?")?;
                (format!("{} reaches {}", names[from], names[to]), Feature::Ancestor(from, to))
            }
            Kind::Root => {
                let node = self.subject()?;
                (format!("{} root", names[node]), Feature::Root(node))
            }
            Kind::Sink => {
                let node = self.subject()?;
                (format!("{} sink", names[node]), Feature::Sink(node))
            }
            Kind::Hub => {
                let node = self.subject()?;
                let children = self.count("At least how many direct effects?")?;
                (format!("{} hub", names[node]), Feature::Hub(node, children))
            }
            Kind::Parents => {
                let node = self.subject()?;
                (format!("{} parents", names[node]), Feature::Parents(node, self.bins()?))
            }
            Kind::Children => {
                let node = self.subject()?;
                (format!("{} children", names[node]), Feature::Children(node, self.bins()?))
            }
            Kind::MaxParents => {
                let limit = self.count("At most how many direct causes?")?;
                ("few parents".to_owned(), Feature::MaxParents(limit))
            }
            Kind::MaxChildren => {
                let limit = self.count("At most how many direct effects?")?;
                ("few children".to_owned(), Feature::MaxChildren(limit))
            }
            Kind::Independent => {
                let a = self.at_least(1, "Which variable, or variables?", &[])?;
                let b = self.at_least(1, "Independent of which?", &a)?;
                let taken = [a.as_slice(), &b].concat();
                let given = self.at_least(0, "Once which are known? (Enter for none)", &taken)?;
                let title = format!("{} apart from {}", names[a[0]], names[b[0]]);
                (title, Feature::Independent([a, b, given]))
            }
            Kind::Order => {
                let order = self.at_least(2, "Which variables, the earliest first?", &[])?;
                ("order".to_owned(), Feature::Order(order))
            }
        })
    }

    /// The variable of a statement that is about only one.
    fn subject(&mut self) -> Result<usize, Stop> {
        self.one_variable("Which variable?", &[])
    }

    fn two_variables(
        &mut self,
        first_prompt: &str,
        second_prompt: &str,
    ) -> Result<[usize; 2], Stop> {
        let first = self.one_variable(first_prompt, &[])?;
        let second = self.one_variable(second_prompt, &[first])?;
        Ok([first, second])
    }

    /// One variable that is not among `taken`.
    fn one_variable(&mut self, prompt: &str, taken: &[usize]) -> Result<usize, Stop> {
        self.dialogue.ask(prompt, |text| match answers::variables(text, self.names, taken)?[..] {
            [node] => Ok(node),
            _ => Err("name one variable".to_owned()),
        })
    }

    /// The `fewest` variables or more, none of them among `taken`.
    fn at_least(
        &mut self,
        fewest: usize,
        prompt: &str,
        taken: &[usize],
    ) -> Result<Vec<usize>, Stop> {
        self.dialogue.ask(prompt, |text| {
            let nodes = answers::variables(text, self.names, taken)?;
            if nodes.len() < fewest {
                return Err(format!("name at least {fewest}, with commas between them"));
            }
            Ok(nodes)
        })
    }

    fn count(&mut self, prompt: &str) -> Result<u32, Stop> {
        self.dialogue.ask(prompt, answers::count)
    }

    /// Ranges for the number of a variable's parents or children.
    fn bins(&mut self) -> Result<Bins, Stop> {
        let largest = self.names.len() as u32 - 1;
        let prompt = "Which ranges of that number do you tell apart? (such as 0, 1-3, 4+)";
        self.dialogue.ask(prompt, |text| {
            Bins::new(answers::items(text).map(str::to_owned).collect(), largest)
        })
    }
}
