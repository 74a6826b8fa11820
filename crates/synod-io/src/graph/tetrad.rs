//! A graph as Tetrad and causal-learn print it.

use synod_files::{ReadError, Source};

use super::builder::GraphBuilder;
use super::named::NamedGraph;

const NODES_HEADING: &str = "Graph Nodes:";
const EDGES_HEADING: &str = "Graph Edges:";
const MARKS: [&str; 9] = ["-->", "<--", "---", "<->", "o->", "<-o", "o-o", "--o", "o--"];
/// After a bootstrap, this comes before the share of graphs that do not join a pair.
const NO_EDGE: &str = "[no edge]:";
/// The most words in a name at the end of an edge.
const MAX_WORDS_IN_NAME: usize = 50;

pub(super) fn is_tetrad(text: &str) -> bool {
    text.lines().any(|line| line.trim() == NODES_HEADING)
}

pub(super) fn parse(source: &Source, text: &str) -> Result<NamedGraph, ReadError> {
    let mut builder = GraphBuilder::new(source);
    // The command line of Tetrad prints its settings first.
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let mut lines = lines.skip_while(|&(_, line)| line != NODES_HEADING).skip(1);
    loop {
        match lines.next() {
            Some((_, EDGES_HEADING)) => break,
            Some((number, line)) => add_nodes(line, Some(number), &mut builder)?,
            None => {
                let message = format!("the line `{EDGES_HEADING}` is missing; it may be cut off");
                return Err(source.error(None, message));
            }
        }
    }
    // Scores and lists of triples may follow, each under a heading.
    for (number, line) in lines.take_while(|(_, line)| !is_heading(line)) {
        add_edge(source, line, Some(number), &mut builder)?;
    }
    builder.finish(true)
}

fn is_heading(line: &str) -> bool {
    line.ends_with(':') && line.starts_with(char::is_alphabetic)
}

/// `A;B;(L)`, where the parentheses mark a latent variable. Older versions use commas.
fn add_nodes(
    text: &str,
    line: Option<usize>,
    builder: &mut GraphBuilder<'_>,
) -> Result<(), ReadError> {
    let separator = if text.contains(';') { ';' } else { ',' };
    for name in text.split_terminator(separator).map(str::trim) {
        let latent_name = within_parentheses(name);
        let node = builder.node(latent_name.unwrap_or(name), line)?;
        if latent_name.is_some() {
            builder.mark_latent(node);
        }
    }
    Ok(())
}

fn within_parentheses(name: &str) -> Option<&str> {
    name.strip_prefix('(')?.strip_suffix(')')
}

/// `1. A --> B`, and any remarks after it.
fn add_edge(
    source: &Source,
    text: &str,
    line: Option<usize>,
    builder: &mut GraphBuilder<'_>,
) -> Result<(), ReadError> {
    let Some((left, mark, right)) = split_edge(text) else {
        let message = "expected an edge such as `1. A --> B`; the file may be cut off";
        return Err(source.error(line, message));
    };
    let node = |name: &str| builder.position(within_parentheses(name).unwrap_or(name));
    // A name may have spaces, so the longest that is listed is meant.
    let word_ends = right.match_indices(' ').map(|(end, _)| end).chain([right.len()]);
    let second = word_ends.take(MAX_WORDS_IN_NAME).filter_map(|end| node(&right[..end])).last();
    let (Some(a), Some(b)) = (node(left), second) else {
        let unknown = if second.is_some() { left } else { right };
        let message = format!("`{unknown}` is not listed under `{NODES_HEADING}`; add it there");
        return Err(source.error(line, message));
    };
    match mark {
        "-->" => builder.add_arrow(a, b, line)?,
        "<--" => builder.add_arrow(b, a, line)?,
        "---" => builder.add_undirected(a, b, line)?,
        "<->" => return builder.add_bidirected(a, b, line),
        _ => return Err(builder.circle_error(a, mark, b, line)),
    }
    if let Some(absent) = share_without_edge(right) {
        builder.set_confidence(a, b, 1.0 - absent);
    }
    Ok(())
}

/// The first name, the mark, and all that follows it.
fn split_edge(text: &str) -> Option<(&str, &'static str, &str)> {
    let is_number = |word: &str| word.parse::<usize>().is_ok();
    let edge = text.split_once(". ").filter(|(first, _)| is_number(first));
    let edge = edge.map_or(text, |(_, edge)| edge);
    let found = MARKS.into_iter().filter_map(|mark| Some((edge.find(&format!(" {mark} "))?, mark)));
    let (start, mark) = found.min()?;
    Some((edge[..start].trim(), mark, edge[start + 1 + mark.len()..].trim()))
}

fn share_without_edge(remarks: &str) -> Option<f64> {
    let (_, rest) = remarks.split_once(NO_EDGE)?;
    let share = rest.split(';').next()?.trim().parse().ok()?;
    (0.0..=1.0).contains(&share).then_some(share)
}
