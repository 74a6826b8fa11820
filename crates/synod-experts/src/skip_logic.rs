//! Skip logic: questions that are asked only after certain answers.
//!
//! A gate is a variable that decides whether another is asked. Some of its states open it.

use synod_data::{Column, GAP, Table, Variable};
use synod_graph::Dag;
use synod_words::name_with_state;

use crate::PanelError;

/// When one variable applies. Variables are positions in the table, and states are codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkipRule {
    /// Each gate with the states that open it. The variable applies where all gates are open.
    pub gates: Vec<(usize, Vec<u8>)>,
    /// The state that the variable has exactly where it does not apply.
    pub not_applicable: u8,
}

impl SkipRule {
    /// Whether the variable applies; `None` if that depends on a gate whose value is missing.
    pub(crate) fn applies(&self, state_of: impl Fn(usize) -> u8) -> Option<bool> {
        let mut verdict = Some(true);
        for (gate, open_states) in &self.gates {
            match state_of(*gate) {
                GAP => verdict = None,
                state if !open_states.contains(&state) => return Some(false),
                _ => {}
            }
        }
        verdict
    }
}

/// The rules of a rating form.
#[derive(Clone, Debug, PartialEq)]
pub struct SkipLogic {
    variables: Vec<Variable>,
    rules: Vec<Option<SkipRule>>,
    /// A topological order: gates come before the variables that they open.
    order: Vec<usize>,
}

impl SkipLogic {
    /// A form with `variables`, in the order of a table's columns, and a rule or none for each.
    pub fn new(variables: Vec<Variable>, rules: Vec<Option<SkipRule>>) -> Result<Self, PanelError> {
        assert_eq!(variables.len(), rules.len(), "each variable has a rule or none");
        let names: Vec<_> = variables.iter().map(Variable::name).collect();
        let gates = Dag::from_arcs(rules.len(), gate_arcs(&rules))
            .map_err(|cycle| PanelError::CircularSkipLogic(cycle.describe(&names)))?;
        Ok(Self { order: gates.topological_order(), variables, rules })
    }

    /// A form that asks every question.
    pub fn none(variables: Vec<Variable>) -> Self {
        Self {
            rules: vec![None; variables.len()],
            order: (0..variables.len()).collect(),
            variables,
        }
    }

    /// Whether `state` is an answer, and neither a missing value nor "not applicable".
    pub(crate) fn is_answer(&self, variable: usize, state: u8) -> bool {
        state != GAP && self.rule(variable).is_none_or(|rule| rule.not_applicable != state)
    }

    /// The states of `variable` other than "not applicable".
    pub(crate) fn answers(&self, variable: usize) -> impl Iterator<Item = u8> {
        let states = (0..=u8::MAX).take(self.variables[variable].state_count());
        states.filter(move |&state| self.is_answer(variable, state))
    }

    /// An arc from each gate to the variable that it opens.
    pub(crate) fn gate_arcs(&self) -> Vec<(usize, usize)> {
        gate_arcs(&self.rules)
    }

    /// Whether `variable` must have one particular state for `target` to be asked at all.
    pub(crate) fn is_fixed_when_asked(&self, variable: usize, target: usize) -> bool {
        let Some(rule) = self.rule(target) else { return false };
        rule.gates.iter().any(|(gate, open_states)| {
            (*gate == variable && open_states.len() == 1)
                || self.is_fixed_when_asked(variable, *gate)
        })
    }

    /// The variables of the form.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The rule of `variable`, unless it is always asked.
    pub fn rule(&self, variable: usize) -> Option<&SkipRule> {
        self.rules[variable].as_ref()
    }

    /// Checks every row of `table`, and fills in "not applicable" where a missing value means it.
    pub fn enforce(&self, table: &Table) -> Result<Table, PanelError> {
        assert_eq!(table.variables()?, self.variables, "the table is of another form");
        let mut columns: Vec<_> = table.codes()?.into_iter().map(<[u8]>::to_vec).collect();
        for &variable in &self.order {
            let Some(rule) = self.rule(variable) else { continue };
            let mut states = columns[variable].clone();
            for (row, state) in states.iter_mut().enumerate() {
                match rule.applies(|gate| columns[gate][row]) {
                    Some(false) if *state == GAP => *state = rule.not_applicable,
                    Some(applies) if applies == (*state == rule.not_applicable) => {
                        let message =
                            self.describe_breach(variable, rule, |member| columns[member][row]);
                        return Err(PanelError::BrokenSkipLogic { row, message });
                    }
                    _ => {}
                }
            }
            columns[variable] = states;
        }
        // A column without a rule is unchanged. One with a rule is never ordinal, as
        // "not applicable" has no rank.
        let mut enforced = table.columns().to_vec();
        for (variable, codes) in columns.into_iter().enumerate() {
            if self.rule(variable).is_some() {
                enforced[variable] = Column::categorical(self.variables[variable].clone(), codes)?;
            }
        }
        Ok(Table::new(enforced)?)
    }

    /// The message for a row in which `variable` breaks its `rule`.
    fn describe_breach(
        &self,
        variable: usize,
        rule: &SkipRule,
        state_of: impl Fn(usize) -> u8,
    ) -> String {
        let label = |member: usize, state: u8| {
            self.variables[member].states().get(usize::from(state)).map_or("empty", String::as_str)
        };
        let name = |member: usize| self.variables[member].name();
        let mut required = Vec::new();
        let mut found = Vec::new();
        for &(gate, ref open_states) in &rule.gates {
            let labels: Vec<_> = open_states.iter().map(|&state| label(gate, state)).collect();
            required.push(name_with_state(name(gate), " is ", &labels.join(" or ")));
            found.push(name_with_state(name(gate), " is ", label(gate, state_of(gate))));
        }
        let condition = required.join(" and ");
        let question = name(variable);
        let answer = label(variable, state_of(variable));
        if state_of(variable) == rule.not_applicable {
            return format!(
                "{question} is `{answer}` (not applicable), but it applies because {condition}; \
                 give an answer, leave the cell empty, or correct `applies_when`"
            );
        }
        let found = found.join(" and ");
        format!(
            "{question} is `{answer}`, but it applies only when {condition}, and here {found}; \
             write `{}` or nothing, or correct `applies_when` or `not_applicable`",
            label(variable, rule.not_applicable)
        )
    }

    /// Every complete rating that the rules allow, one a row.
    pub(crate) fn admissible(&self, limit: usize) -> Result<Table, PanelError> {
        let mut columns = vec![Vec::<u8>::new(); self.variables.len()];
        let mut rows = 1;
        for &variable in &self.order {
            // Each row so far is repeated once for every state that `variable` can have in it.
            let mut source_rows = Vec::new();
            let mut states = Vec::new();
            let closing_rule = |row: usize| {
                self.rule(variable)
                    .filter(|rule| rule.applies(|gate| columns[gate][row]) != Some(true))
            };
            for row in 0..rows {
                match closing_rule(row) {
                    Some(rule) => {
                        let all = (0..=u8::MAX).take(self.variables[variable].state_count());
                        states.extend(all.filter(|&state| state == rule.not_applicable));
                    }
                    None => states.extend(self.answers(variable)),
                }
                source_rows.resize(states.len(), row);
                if states.len() > limit {
                    return Err(PanelError::TooManyCombinations { limit });
                }
            }
            for column in columns.iter_mut().filter(|column| !column.is_empty()) {
                *column = source_rows.iter().map(|&row| column[row]).collect();
            }
            rows = states.len();
            columns[variable] = states;
        }
        if rows == 0 { Err(PanelError::NothingAdmissible) } else { self.table_of(columns) }
    }

    /// The table with these codes for each variable of the form.
    pub(crate) fn table_of(&self, columns: Vec<Vec<u8>>) -> Result<Table, PanelError> {
        let columns = self
            .variables
            .iter()
            .zip(columns)
            .map(|(variable, codes)| Column::categorical(variable.clone(), codes));
        Ok(Table::new(columns.collect::<Result<_, _>>()?)?)
    }
}

fn gate_arcs(rules: &[Option<SkipRule>]) -> Vec<(usize, usize)> {
    let mut arcs = Vec::new();
    for (variable, rule) in rules.iter().enumerate() {
        if let Some(rule) = rule {
            arcs.extend(rule.gates.iter().map(|&(gate, _)| (gate, variable)));
        }
    }
    arcs
}
