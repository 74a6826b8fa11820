//! The nested `name = value;` blocks that Netica's DNE and GeNIe's DSL are made of.

use crate::scanner::{C_COMMENTS, Scanner, Syntax};
use crate::token::{ParseError, Word};

pub(crate) const SYNTAX: &Syntax =
    &Syntax { punctuation: b"{}(),;=\"", comments: C_COMMENTS, has_escapes: true };
/// Reading a much deeper file would overflow the stack.
const MAX_DEPTH: usize = 200;

/// `states = (yes, no);` or `node rain { ... };`.
pub(crate) struct Block<'a> {
    pub(crate) keyword: Word<'a>,
    /// The words after the keyword, without any parentheses and commas.
    pub(crate) values: Vec<Word<'a>>,
    pub(crate) children: Vec<Block<'a>>,
}

impl<'a> Block<'a> {
    /// The one block that `text` consists of.
    pub(crate) fn parse(text: &'a str) -> Result<Self, ParseError> {
        let scanner = &mut Scanner::new(text, SYNTAX);
        let root = Self::read(scanner, 0)?;
        scanner.eat(";");
        if !scanner.at_end() {
            return Err(scanner.unexpected("the end of the one network that can be read"));
        }
        Ok(root)
    }

    fn read(scanner: &mut Scanner<'a>, depth: usize) -> Result<Self, ParseError> {
        let keyword = scanner.word("a keyword or `}`")?;
        if depth == MAX_DEPTH {
            let message =
                format!("the blocks are nested more than {MAX_DEPTH} deep, which is the limit");
            return Err(keyword.error(message));
        }
        let mut block = Self { keyword, values: Vec::new(), children: Vec::new() };
        while !scanner.eat(";") {
            if scanner.eat("{") {
                block.children = Self::read_children(scanner, depth + 1)?;
                break;
            }
            if !scanner.eat_any(&["=", "(", ")", ","]) {
                block.values.push(scanner.word("`;`")?);
            }
        }
        Ok(block)
    }

    fn read_children(scanner: &mut Scanner<'a>, depth: usize) -> Result<Vec<Self>, ParseError> {
        let mut children = Vec::new();
        while !scanner.eat("}") {
            // This punctuation follows a closing brace, alone or in a list of blocks.
            if !scanner.eat_any(&[";", ",", ")"]) {
                children.push(Self::read(scanner, depth)?);
            }
        }
        Ok(children)
    }

    /// The first word after the keyword, such as the name of a node.
    pub(crate) fn name(&self) -> Result<Word<'a>, ParseError> {
        let unnamed = || self.keyword.error(format!("this `{}` has no name", self.keyword.text));
        self.values.first().copied().ok_or_else(unnamed)
    }

    pub(crate) fn child(&self, keyword: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.keyword.text == keyword)
    }

    /// The values of the child with this keyword; none if there is no such child.
    pub(crate) fn values_of(&self, keyword: &str) -> &[Word<'a>] {
        self.child(keyword).map_or(&[], |child| &child.values)
    }

    pub(crate) fn numbers(&self) -> Result<Vec<f64>, ParseError> {
        self.values.iter().map(|value| value.number()).collect()
    }
}
