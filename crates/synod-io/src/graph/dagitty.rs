//! dagitty's text, such as `dag { A -> B }`.

use foldhash::HashSet;
use synod_files::{ReadError, Source};

use super::builder::{GraphBuilder, MAX_EDGES};
use super::dagitty_tokens::{Token, Tokens, is_name_character};
use super::named::NamedGraph;

const KINDS: [&str; 4] = ["dag", "pdag", "mag", "pag"];
/// Reading much deeper groups would overflow the stack.
const MAX_DEPTH: usize = 200;

pub(super) fn is_dagitty(text: &str) -> bool {
    let Some((heading, _)) = text.split_once('{') else { return false };
    let mut words = heading.split_whitespace().skip_while(|&word| word == "strict");
    // The graph may have a name.
    let is_kind = words.next().is_some_and(|word| KINDS.contains(&word.to_lowercase().as_str()));
    is_kind && words.next().is_none_or(|name| name.chars().all(is_name_character))
}

pub(super) fn parse(source: &Source, text: &str) -> Result<NamedGraph, ReadError> {
    let mut parser =
        Parser { tokens: Tokens::new(source, text), builder: GraphBuilder::new(source), arrows: 0 };
    while let Token::Name(word) = parser.tokens.next()? {
        if word.eq_ignore_ascii_case("mag") || word.eq_ignore_ascii_case("pag") {
            return Err(parser.tokens.error(format!(
                "this is a {}, whose arrows are no direct causes; give a `dag` or a `pdag`",
                word.to_uppercase()
            )));
        }
    }
    parser.group(0)?;
    if parser.tokens.peek()? != Token::End {
        return Err(parser.tokens.error("text follows the graph's closing `}`; remove it"));
    }
    parser.builder.finish(true)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    builder: GraphBuilder<'a>,
    /// How many have been stated, repeats included. Two groups can state very many in few words.
    arrows: usize,
}

impl Parser<'_> {
    /// The statements up to a closing brace. Returns the nodes that they mention.
    fn group(&mut self, depth: usize) -> Result<Vec<usize>, ReadError> {
        if depth == MAX_DEPTH {
            let message =
                format!("the groups are nested more than {MAX_DEPTH} deep, which is the limit");
            return Err(self.tokens.error(message));
        }
        let mut members = Vec::new();
        while !self.tokens.eat('}')? {
            members.extend(self.statement(depth)?);
        }
        let mut seen = HashSet::default();
        members.retain(|&node| seen.insert(node));
        Ok(members)
    }

    /// `A [latent]`, `A -> {B C} <- D`, or a setting such as `bb="0,0,1,1"`. Returns its nodes.
    fn statement(&mut self, depth: usize) -> Result<Vec<usize>, ReadError> {
        let first = self.tokens.next()?;
        if matches!(first, Token::Name(_)) && self.tokens.eat('=')? {
            self.tokens.name()?;
            return Ok(Vec::new());
        }
        let mut left = self.nodes(first, depth)?;
        let mut members = left.clone();
        let mut has_arrow = false;
        while let Token::Arrow(arrow) = self.tokens.peek()? {
            self.tokens.next()?;
            let next = self.tokens.next()?;
            let right = self.nodes(next, depth)?;
            self.join(&left, arrow, &right)?;
            members.extend(&right);
            left = right;
            has_arrow = true;
        }
        let attributes = self.attributes()?;
        if !has_arrow {
            self.mark(&members, &attributes)?;
        }
        Ok(members)
    }

    /// The node or the group that starts with `first`.
    fn nodes(&mut self, first: Token, depth: usize) -> Result<Vec<usize>, ReadError> {
        match first {
            Token::Mark('{') => self.group(depth + 1),
            Token::Name(name) => Ok(vec![self.builder.node(&name, self.tokens.line())?]),
            other => Err(self.tokens.unexpected("a variable or `}`", &other)),
        }
    }

    fn join(&mut self, left: &[usize], arrow: &str, right: &[usize]) -> Result<(), ReadError> {
        self.arrows += left.len() * right.len();
        if self.arrows > MAX_EDGES {
            let message = format!("there are more edges than the limit of {MAX_EDGES}; keep fewer");
            return Err(self.tokens.error(message));
        }
        let line = self.tokens.line();
        for &a in left {
            for &b in right {
                match arrow {
                    "->" => self.builder.add_arrow(a, b, line)?,
                    "<-" => self.builder.add_arrow(b, a, line)?,
                    "--" => self.builder.add_undirected(a, b, line)?,
                    "<->" => self.builder.add_bidirected(a, b, line)?,
                    _ => return Err(self.builder.circle_error(a, arrow, b, line)),
                }
            }
        }
        Ok(())
    }

    /// The names in `[latent, pos="1,2"]`, if such a list comes next.
    fn attributes(&mut self) -> Result<Vec<String>, ReadError> {
        let mut names = Vec::new();
        if !self.tokens.eat('[')? {
            return Ok(names);
        }
        while !self.tokens.eat(']')? {
            names.push(self.tokens.name()?.to_lowercase());
            if self.tokens.eat('=')? {
                self.tokens.name()?;
            }
        }
        Ok(names)
    }

    fn mark(&mut self, nodes: &[usize], attributes: &[String]) -> Result<(), ReadError> {
        let has = |names: &[&str]| attributes.iter().any(|name| names.contains(&name.as_str()));
        if let Some(&node) = nodes.first().filter(|_| has(&["selected"])) {
            return Err(self.tokens.error(format!(
                "`{}` is marked `selected`, and selection bias cannot be allowed for; remove the mark",
                self.builder.name(node)
            )));
        }
        if has(&["latent", "unobserved", "l", "u"]) {
            for &node in nodes {
                self.builder.mark_latent(node);
            }
        }
        Ok(())
    }
}
