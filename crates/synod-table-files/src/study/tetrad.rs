//! Tetrad's knowledge file, as a study that speaks only of structure.

use std::collections::BTreeMap;

use synod_files::{ReadError, Source};

use super::structure::{NamedArc, Structure};
use super::{Mention, Study};

const OPENING: &str = "/knowledge";
/// The limit on the arcs that a file states, as a tier or a group can state very many in few words.
const MAX_ARCS: usize = 1_000_000;
const MAX_TIERS: usize = 20_000;

#[derive(Clone, Copy)]
enum Section {
    Tiers,
    /// Further tiers, which order their variables apart from the main ones.
    MoreTiers,
    Arcs(Rule),
    /// A line of causes and a line of effects, in turn.
    Groups(Rule),
}

#[derive(Clone, Copy)]
enum Rule {
    Require,
    Forbid,
}

impl Section {
    fn headed(line: &str) -> Option<Self> {
        match line.to_lowercase().as_str() {
            "addtemporal" => Some(Self::Tiers),
            "forbiddirect" => Some(Self::Arcs(Rule::Forbid)),
            "requiredirect" => Some(Self::Arcs(Rule::Require)),
            "forbiddengroup" => Some(Self::Groups(Rule::Forbid)),
            "requiredgroup" => Some(Self::Groups(Rule::Require)),
            other => (other.split_whitespace().next() == Some("tierstructure"))
                .then_some(Self::MoreTiers),
        }
    }
}

#[derive(Default)]
struct Tier {
    members: Vec<Mention>,
    /// Marked `*`.
    forbids_within: bool,
    /// Marked `-`.
    causes_only_next: bool,
}

/// A line with its number.
type Line<'a> = (usize, &'a str);

fn statements(text: &str) -> impl Iterator<Item = Line<'_>> {
    let is_comment = |line: &str| line.starts_with("//") || line.starts_with('#');
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(move |(_, line)| !line.is_empty() && !is_comment(line))
}

pub(super) fn is_knowledge(text: &str) -> bool {
    let first = statements(text).next();
    first.is_some_and(|(_, line)| line.starts_with(OPENING) || Section::headed(line).is_some())
}

pub(super) fn parse(source: &Source, text: String) -> Result<Study, ReadError> {
    let mut lines = statements(&text).peekable();
    let opening = lines.next_if(|(_, line)| line.starts_with(OPENING));
    let has_commas = opening.is_some_and(|(_, line)| line.contains("comma"));
    let mut reader = Reader { source, has_commas, structure: Structure::default() };
    let mut main_tiers = BTreeMap::new();
    while let Some((number, heading)) = lines.next() {
        let Some(section) = Section::headed(heading) else {
            let message = "expected `addtemporal`, `forbiddirect` or `requiredirect`";
            return Err(source.error(Some(number), message));
        };
        let mut body = Vec::new();
        while let Some(line) = lines.next_if(|(_, line)| Section::headed(line).is_none()) {
            body.push(line);
        }
        match section {
            Section::Tiers => reader.read_tiers(&body, &mut main_tiers)?,
            Section::MoreTiers => reader.add_more_tiers(&body)?,
            Section::Arcs(rule) => reader.add_arcs(rule, &body)?,
            Section::Groups(rule) => reader.add_groups(rule, &body)?,
        }
    }
    drop(lines);
    reader.add_bans_of_marks(&main_tiers)?;
    let mut structure = reader.structure;
    structure.tiers = main_tiers.into_values().map(|tier| tier.members).collect();
    Ok(Study { file_name: source.name().to_owned(), text, structure, ..Study::default() })
}

struct Reader<'a> {
    source: &'a Source,
    /// Whether commas part the names, which may then have spaces.
    has_commas: bool,
    structure: Structure,
}

impl Reader<'_> {
    fn names(&self, (line, text): Line<'_>) -> Vec<Mention> {
        let mut is_quoted = false;
        let is_separator = |character: char| {
            is_quoted ^= character == '"';
            !is_quoted && if self.has_commas { character == ',' } else { character.is_whitespace() }
        };
        let names = text.split(is_separator).map(|name| name.trim().trim_matches('"'));
        let names = names.filter(|name| !name.is_empty());
        names.map(|name| Mention { name: name.to_owned(), line }).collect()
    }

    /// Lines such as `2* bmi diet`, by their numbers.
    fn read_tiers(
        &self,
        body: &[Line<'_>],
        tiers: &mut BTreeMap<u32, Tier>,
    ) -> Result<(), ReadError> {
        for &(line, text) in body {
            let (label, names) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let Ok(number) = label.trim_end_matches(['*', '-']).parse() else {
                let message = "a tier starts with its number, as in `1 age sex`";
                return Err(self.source.error(Some(line), message));
            };
            if tiers.len() == MAX_TIERS {
                let message =
                    format!("there are more tiers than the limit of {MAX_TIERS}; keep fewer");
                return Err(self.source.error(Some(line), message));
            }
            let tier = tiers.entry(number).or_default();
            tier.members.extend(self.names((line, names)));
            tier.forbids_within |= label.contains('*');
            tier.causes_only_next |= label.contains('-');
        }
        Ok(())
    }

    fn add_bans_of_marks(&mut self, tiers: &BTreeMap<u32, Tier>) -> Result<(), ReadError> {
        for (&number, tier) in tiers.iter().filter(|(_, tier)| !tier.members.is_empty()) {
            if tier.forbids_within {
                self.add_all(Rule::Forbid, &tier.members, &tier.members)?;
            }
            if tier.causes_only_next {
                for (_, later) in tiers.range(number.saturating_add(2)..) {
                    self.add_all(Rule::Forbid, &tier.members, &later.members)?;
                }
            }
        }
        Ok(())
    }

    /// A study has one order of tiers, so any other becomes the arcs that it forbids.
    fn add_more_tiers(&mut self, body: &[Line<'_>]) -> Result<(), ReadError> {
        let mut tiers = BTreeMap::new();
        self.read_tiers(body, &mut tiers)?;
        self.add_bans_of_marks(&tiers)?;
        let mut earlier = Vec::new();
        for tier in tiers.into_values() {
            self.add_all(Rule::Forbid, &tier.members, &earlier)?;
            earlier.extend(tier.members);
        }
        Ok(())
    }

    fn add_arcs(&mut self, rule: Rule, body: &[Line<'_>]) -> Result<(), ReadError> {
        for &(line, text) in body {
            let names = self.names((line, text));
            if names.len() != 2 {
                let message = "an arc is two names, the cause first; the file may be cut off";
                return Err(self.source.error(Some(line), message));
            }
            self.add_all(rule, &names[..1], &names[1..])?;
        }
        Ok(())
    }

    fn add_groups(&mut self, rule: Rule, body: &[Line<'_>]) -> Result<(), ReadError> {
        let (groups, rest) = body.as_chunks();
        if let Some(&(line, _)) = rest.first() {
            let message = "a line of effects must follow these causes; the file may be cut off";
            return Err(self.source.error(Some(line), message));
        }
        for &[causes, effects] in groups {
            self.add_all(rule, &self.names(causes), &self.names(effects))?;
        }
        Ok(())
    }

    /// Adds the arc from each of `causes` to each of `effects`.
    fn add_all(
        &mut self,
        rule: Rule,
        causes: &[Mention],
        effects: &[Mention],
    ) -> Result<(), ReadError> {
        let Structure { require, forbid, .. } = &mut self.structure;
        if require.len() + forbid.len() + causes.len() * effects.len() > MAX_ARCS {
            let message = format!("it states more arcs than the limit of {MAX_ARCS}; state fewer");
            return Err(self.source.error(causes.first().map(|cause| cause.line), message));
        }
        let arcs = match rule {
            Rule::Require => require,
            Rule::Forbid => forbid,
        };
        for from in causes {
            for to in effects.iter().filter(|to| to.name != from.name) {
                arcs.push(NamedArc { from: from.clone(), to: to.clone() });
            }
        }
        Ok(())
    }
}
