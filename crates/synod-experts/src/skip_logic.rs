//! Questions that are asked only after certain answers.

use synod_data::{Column, GAP, Table, Variable};
use synod_graph::Dag;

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
    /// `None` where a gap in a gate leaves it open to doubt.
    pub(crate) fn applies(&self, state_of: impl Fn(usize) -> u8) -> Option<bool> {
        let mut verdict = Some(true);
        for (gate, opening) in &self.gates {
            match state_of(*gate) {
                GAP => verdict = None,
                state if !opening.contains(&state) => return Some(false),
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
    /// Gates before the variables that they open.
    order: Vec<usize>,
}

impl SkipLogic {
    /// A form with `variables`, in the order of a table's columns, and a rule or none for each.
    pub fn new(variables: Vec<Variable>, rules: Vec<Option<SkipRule>>) -> Result<Self, PanelError> {
        assert_eq!(variables.len(), rules.len(), "each variable has a rule or none");
        let arcs = rules.iter().enumerate().flat_map(|(variable, rule)| {
            rule.iter().flat_map(|rule| &rule.gates).map(move |&(gate, _)| (gate, variable))
        });
        let names: Vec<_> = variables.iter().map(Variable::name).collect();
        let gates = Dag::from_arcs(rules.len(), arcs)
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

    /// Whether `state` is an answer, and neither a gap nor "not applicable".
    pub(crate) fn is_answer(&self, variable: usize, state: u8) -> bool {
        state != GAP && self.rule(variable).is_none_or(|rule| rule.not_applicable != state)
    }

    /// The variables of the form.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The rule of `variable`, unless it is always asked.
    pub fn rule(&self, variable: usize) -> Option<&SkipRule> {
        self.rules[variable].as_ref()
    }

    /// Checks every row of `table`, and writes "not applicable" into the gaps that mean it.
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
        // A column without a rule is unchanged. One with a rule is never ordinal, as "not applicable" has no rank.
        let mut enforced = table.columns().to_vec();
        for (variable, codes) in columns.into_iter().enumerate() {
            if self.rule(variable).is_some() {
                enforced[variable] = Column::categorical(self.variables[variable].clone(), codes)?;
            }
        }
        Ok(Table::new(enforced)?)
    }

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
        let list = |part: &dyn Fn(usize, &[u8]) -> String| {
            rule.gates
                .iter()
                .map(|(gate, opening)| format!("{} is {}", name(*gate), part(*gate, opening)))
                .collect::<Vec<_>>()
                .join(" and ")
        };
        let condition = list(&|gate, opening| {
            opening.iter().map(|&state| label(gate, state)).collect::<Vec<_>>().join(" or ")
        });
        let (own, answer) = (name(variable), label(variable, state_of(variable)));
        if state_of(variable) == rule.not_applicable {
            return format!(
                "{own} is `{answer}` (not applicable), but it applies because {condition}; \
                 give an answer, leave the cell empty, or correct `applies_when`"
            );
        }
        let found = list(&|gate, _| label(gate, state_of(gate)).to_owned());
        format!(
            "{own} is `{answer}`, but it applies only when {condition}, and here {found}; \
             write `{}` or nothing, or correct `applies_when` or `not_applicable`",
            label(variable, rule.not_applicable)
        )
    }

    /// Every complete rating that the rules allow, one a row.
    pub(crate) fn admissible(&self, limit: usize) -> Result<Table, PanelError> {
        let mut columns = vec![Vec::<u8>::new(); self.variables.len()];
        let mut rows = 1;
        for &variable in &self.order {
            let (mut sources, mut states) = (Vec::new(), Vec::new());
            let rule = self.rule(variable);
            let applies = |row: usize| {
                rule.is_none_or(|rule| rule.applies(|gate| columns[gate][row]) == Some(true))
            };
            for (row, applies) in (0..rows).map(applies).enumerate() {
                let all = (0..self.variables[variable].state_count()).map(|state| state as u8);
                states.extend(all.filter(|&state| {
                    applies != rule.is_some_and(|rule| rule.not_applicable == state)
                }));
                sources.resize(states.len(), row);
                if states.len() > limit {
                    return Err(PanelError::TooManyCombinations { limit });
                }
            }
            for column in columns.iter_mut().filter(|column| !column.is_empty()) {
                *column = sources.iter().map(|&row| column[row]).collect();
            }
            rows = states.len();
            columns[variable] = states;
        }
        if rows == 0 { Err(PanelError::NothingAdmissible) } else { self.table_of(columns) }
    }

    pub(crate) fn table_of(&self, columns: Vec<Vec<u8>>) -> Result<Table, PanelError> {
        let columns = self
            .variables
            .iter()
            .zip(columns)
            .map(|(variable, codes)| Column::categorical(variable.clone(), codes));
        Ok(Table::new(columns.collect::<Result<_, _>>()?)?)
    }
}
