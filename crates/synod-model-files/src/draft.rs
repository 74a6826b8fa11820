//! A network as a file states it, and the checks that make it a [`Network`].

use std::borrow::Cow;

use foldhash::HashMap;
use synod_data::{Variable, position_of};
use synod_infer::{Cpt, ModelError, Network};

use crate::draft_table::DraftTable;
use crate::token::{ParseError, Word};

/// The limit on the probabilities in one model. With a `default` row, a short file can state any number.
const MAX_CELLS: f64 = (1 << 25) as f64;

/// What the parser of every text format fills in.
#[derive(Default)]
pub(crate) struct Draft<'a> {
    pub(crate) variables: Vec<DraftVariable<'a>>,
    pub(crate) tables: Vec<DraftTable<'a>>,
}

pub(crate) struct DraftVariable<'a> {
    pub(crate) name: Word<'a>,
    pub(crate) states: Vec<Cow<'a, str>>,
}

/// The checked variables of a draft.
#[derive(Default)]
struct Declarations<'a> {
    variables: Vec<Variable>,
    node_of_name: HashMap<&'a str, usize>,
}

impl<'a> Draft<'a> {
    pub(crate) fn build(self) -> Result<Network, ParseError> {
        if self.variables.is_empty() {
            let message = "it declares no variables; it may be cut off".to_owned();
            return Err(ParseError { offset: None, message });
        }
        let declarations = self.declarations()?;
        self.check_size(&declarations)?;
        let tables = self.filled_tables(&declarations)?;
        Network::new(declarations.variables, tables).map_err(|cause| ParseError {
            offset: self.offset_of(&cause),
            message: cause.to_string(),
        })
    }

    fn declarations(&self) -> Result<Declarations<'a>, ParseError> {
        let mut declarations = Declarations::default();
        for (node, DraftVariable { name, states }) in self.variables.iter().enumerate() {
            if declarations.node_of_name.insert(name.text, node).is_some() {
                return Err(name.error(format!("`{}` is declared twice; keep one", name.text)));
            }
            let variable = Variable::new(name.text, states.iter().cloned())
                .map_err(|cause| name.error(cause))?;
            declarations.variables.push(variable);
        }
        Ok(declarations)
    }

    /// Refuses oversized tables before any memory is taken for them.
    fn check_size(&self, declarations: &Declarations<'_>) -> Result<(), ParseError> {
        // An unknown name is reported later.
        let state_count = |name: &Word<'_>| match declarations.node_of_name.get(name.text) {
            Some(&node) => declarations.variables[node].state_count() as f64,
            None => 1.0,
        };
        let mut cells = 0.0;
        for DraftTable { child, parents, .. } in &self.tables {
            cells += parents.iter().chain([child]).map(state_count).product::<f64>();
            if cells > MAX_CELLS {
                return Err(child.error(format!(
                    "with that of `{}` the tables need {cells:.3e} cells, and the limit is \
                     {MAX_CELLS}; use a model with fewer parents",
                    child.text
                )));
            }
        }
        Ok(())
    }

    /// One table for each variable, in the order of the variables.
    fn filled_tables(&self, declarations: &Declarations<'_>) -> Result<Vec<Cpt>, ParseError> {
        let variables = &declarations.variables;
        let mut table_of_node = vec![None; variables.len()];
        for table in &self.tables {
            let child = declarations.node(table.child)?;
            let parents = table.parents.iter().map(|&parent| declarations.node(parent));
            let parents: Vec<_> = parents.collect::<Result<_, _>>()?;
            let parent_variables: Vec<_> = parents.iter().map(|&node| &variables[node]).collect();
            let probabilities = table.probabilities(&variables[child], &parent_variables)?;
            if table_of_node[child].is_some() {
                let name = table.child;
                return Err(name.error(format!("`{}` has two tables; keep one", name.text)));
            }
            table_of_node[child] = Some(Cpt::new(parents, probabilities));
        }

        let mut tables = Vec::new();
        for (table, DraftVariable { name, .. }) in table_of_node.into_iter().zip(&self.variables) {
            let Some(table) = table else {
                return Err(name.error(format!(
                    "`{}` has no table of probabilities; add one, or check whether the file is cut \
                     off",
                    name.text
                )));
            };
            tables.push(table);
        }
        Ok(tables)
    }

    /// The offset of the table that `cause` is about, if it is about one.
    fn offset_of(&self, cause: &ModelError) -> Option<usize> {
        let variable = match cause {
            ModelError::NotADistribution { variable, .. } => variable,
            ModelError::BadParent(variable) => variable,
            _ => return None,
        };
        let table = self.tables.iter().find(|table| table.child.text == variable)?;
        Some(table.child.offset)
    }
}

impl Declarations<'_> {
    fn node(&self, name: Word<'_>) -> Result<usize, ParseError> {
        if let Some(&node) = self.node_of_name.get(name.text) {
            return Ok(node);
        }
        // This slower search fails too, but its error suggests a similar name.
        position_of("declared variable", name.text, self.variables.iter().map(Variable::name))
            .map_err(|unknown| name.error(unknown))
    }
}
