//! A page of findings, figures and tables.

use crate::Figure;
use crate::markup::{Tag, tag};
use crate::page_figure::canvas;
use crate::table::{split_columns, table_element};

/// The style sheet prints so many rows of a table, unless the reader asks for all.
const MOST_ROWS_PRINTED: usize = 60;
const SCRIPT: &str = concat!(
    include_str!("scripts/common.js"),
    include_str!("scripts/figures.js"),
    include_str!("scripts/graphs.js"),
    include_str!("scripts/tables.js"),
    include_str!("scripts/inference.js"),
    include_str!("scripts/what_if.js"),
);

/// A report being put together, from the top down.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    findings: Vec<Tag>,
    /// The headings of the sections that have content.
    headings: Vec<String>,
    parts: Vec<Tag>,
    figures: Vec<(String, String)>,
    omitted: Vec<String>,
    table_count: usize,
    /// The heading of a section that has no content yet.
    pending_heading: Option<String>,
    /// The files to quote below the methods.
    quoted: Vec<Tag>,
}

/// A finished report.
#[derive(Clone, Debug)]
pub struct Page {
    html: String,
    figures: Vec<(String, String)>,
    omitted: Vec<String>,
}

impl Page {
    /// The text of the HTML file.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// The name of each figure, and the text of its SVG file.
    pub fn figures(&self) -> &[(String, String)] {
        &self.figures
    }

    /// The names of the figures that such a report may have and this one has not.
    pub fn omitted(&self) -> &[String] {
        &self.omitted
    }
}

impl Report {
    /// Opens a report with its findings.
    pub fn new(title: &str, findings: &[String]) -> Self {
        Self {
            title: title.to_owned(),
            findings: findings.iter().map(|finding| tag("p").text(finding)).collect(),
            headings: Vec::new(),
            parts: Vec::new(),
            figures: Vec::new(),
            omitted: Vec::new(),
            table_count: 0,
            pending_heading: None,
            quoted: Vec::new(),
        }
    }

    /// Adds a list to the findings, after the sentence that leads to it, unless it is empty.
    #[doc(hidden)]
    pub fn list_findings(&mut self, lead: &str, items: &[String]) {
        if !items.is_empty() {
            self.findings.extend([tag("p").text(lead), tag("ul").children(list_items(items))]);
        }
    }

    /// Starts a section, if anything follows before the next.
    pub fn section(&mut self, heading: &str) {
        self.pending_heading = Some(heading.to_owned());
    }

    pub(crate) fn add(&mut self, part: Tag) {
        if let Some(heading) = self.pending_heading.take() {
            self.parts.push(tag("h2").set("id", section_id(self.headings.len())).text(&heading));
            self.headings.push(heading);
        }
        self.parts.push(part);
    }

    /// Quotes a file of settings below the methods, unless it is empty.
    pub fn quote(&mut self, title: &str, text: &str) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        let caption = tag("p").set("class", "caption").text(title);
        let lines = text.lines().map(|line| tag("div").text(line));
        self.quoted.push(tag("div").children([caption, tag("pre").children(lines)]));
    }

    /// Adds a paragraph.
    #[doc(hidden)]
    pub fn paragraph(&mut self, text: &str) {
        self.add(tag("p").text(text));
    }

    /// Adds a list of sentences.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) {
        self.add(tag("ul").children(list_items(items)));
    }

    /// Explains some terms.
    #[doc(hidden)]
    pub fn terms(&mut self, terms: &[(&str, String)]) {
        let entry =
            |(term, meaning): &(&str, String)| [tag("dt").text(term), tag("dd").text(meaning)];
        self.add(tag("dl").children(terms.iter().flat_map(entry)));
    }

    /// Sets graphs that have the same nodes side by side, each after its name and its caption.
    #[doc(hidden)]
    pub fn figures_alike(&mut self, figures: impl IntoIterator<Item = ([String; 2], Figure)>) {
        let mut group = tag("div").set("class", "alike");
        for ([name, caption], figure) in figures {
            group = group.child(self.numbered_figure(&name, &caption, &figure));
        }
        self.add(group);
    }

    /// Adds a figure, if there is one. Its file is to be called `name`.
    pub fn figure(&mut self, name: &str, caption: &str, figure: impl Into<Option<Figure>>) {
        match figure.into() {
            Some(figure) => {
                let element = self.numbered_figure(name, caption, &figure);
                self.add(element);
            }
            None => self.omitted.push(name.to_owned()),
        }
    }

    /// The element of `figure` with its number and caption. Its SVG file is kept for the page.
    pub(crate) fn numbered_figure(&mut self, name: &str, caption: &str, figure: &Figure) -> Tag {
        self.figures.push((name.to_owned(), figure.svg()));
        let title = format!("Figure {}", self.figures.len());
        let caption = tag("figcaption").child(tag("b").text(format!("{title}. "))).text(caption);
        tag("figure").set("id", name).children([canvas(name, &title, figure), caption])
    }

    /// Adds a table, unless it has only one column, or no rows below its header. Readers can sort
    /// it.
    pub fn table(&mut self, caption: &str, rows: &[Vec<String>]) {
        let Some(table) = self.numbered_table(caption, rows, |_, row| row) else { return };
        let parts = split_columns(rows);
        let on_paper = (parts.len() > 1).then(|| {
            let tables = parts.iter().map(|part| table_element(&part[0], &part[1..], |_, row| row));
            tag("div").set("class", "in-parts").children(tables)
        });
        self.add(table.children(on_paper));
    }

    /// The element of a table with its number and caption, unless it is empty. `annotate` may add
    /// to the element of each row, given its number below the header.
    pub(crate) fn numbered_table(
        &mut self,
        caption: &str,
        rows: &[Vec<String>],
        annotate: impl Fn(usize, Tag) -> Tag,
    ) -> Option<Tag> {
        let (header, body) = rows.split_first()?;
        if header.len() <= 1 || body.is_empty() {
            return None;
        }
        self.table_count += 1;
        let title = format!("Table {}", self.table_count);
        let number = tag("b").text(format!("{title}. "));
        let caption = tag("p").set("class", "caption").child(number).text(caption);
        let table = tag("div")
            .set("class", "scroll")
            .set("role", "group")
            .set("aria-label", title)
            // The keyboard can then scroll it.
            .set("tabindex", 0)
            .child(table_element(header, body, annotate));
        let part =
            tag("div").set("class", "table").set("id", format!("table-{}", self.table_count));
        Some(part.children([caption, table]).children(print_all_switch(body.len())))
    }

    /// Closes the report with its warnings, its methods and their references. Those that start with
    /// `warning:` also stand among the findings.
    pub fn finish(mut self, warnings: &[String], methods: &str, references: &[&str]) -> Page {
        for warning in warnings.iter().filter(|warning| warning.starts_with("warning:")) {
            self.findings.push(with_code_spans(tag("p").set("class", "warning"), warning));
        }
        self.section("Warnings and notes");
        if warnings.is_empty() {
            self.add(tag("p").text("There are none."));
        } else {
            let items = warnings.iter().map(|warning| with_code_spans(tag("li"), warning));
            self.add(tag("ul").children(items));
        }
        self.section("Methods");
        self.add(tag("p").text(methods));
        self.parts.append(&mut self.quoted);
        self.add(tag("ul").set("class", "references").children(list_items(references)));
        let opening = [
            tag("h1").text(&self.title),
            tag("div").set("class", "findings").children(self.findings),
            contents(&self.headings),
        ];
        Page {
            html: document(&self.title, opening.into_iter().chain(self.parts)),
            figures: self.figures,
            omitted: self.omitted,
        }
    }
}

/// The whole HTML file, with the style sheet and the script inside it.
fn document(title: &str, parts: impl Iterator<Item = Tag>) -> String {
    let head = tag("head").children([
        tag("meta").set("charset", "utf-8"),
        tag("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1"),
        tag("title").text(title),
        tag("style").code(include_str!("report.css")),
    ]);
    let script = tag("script").code(SCRIPT);
    let body = tag("body").children([tag("main").children(parts), script]);
    let html = tag("html").set("lang", "en").children([head, body]);
    format!("<!DOCTYPE html>\n{html}\n")
}

fn section_id(number: usize) -> String {
    format!("section-{}", number + 1)
}

fn contents(headings: &[String]) -> Tag {
    let entry = |(number, heading): (usize, &String)| {
        tag("li").child(tag("a").set("href", format!("#{}", section_id(number))).text(heading))
    };
    tag("nav")
        .set("aria-label", "Contents")
        .child(tag("ul").children(headings.iter().enumerate().map(entry)))
}

/// For a long table, a box to tick, and what the paper says if it is not ticked.
fn print_all_switch(rows: usize) -> Option<Tag> {
    (rows > MOST_ROWS_PRINTED).then(|| {
        let switch =
            tag("label").child(tag("input").set("type", "checkbox")).text(" Print every row");
        let on_paper =
            format!("At most {MOST_ROWS_PRINTED} rows are printed; the page has the rest.");
        tag("p").set("class", "print-all").children([switch, tag("span").text(on_paper)])
    })
}

fn list_items(items: impl IntoIterator<Item = impl AsRef<str>>) -> impl Iterator<Item = Tag> {
    items.into_iter().map(|item| tag("li").text(item))
}

/// Fills `item` with a warning that starts with a capital, and in which the names between backticks
/// are set as code.
fn with_code_spans(mut item: Tag, warning: &str) -> Tag {
    let mut warning = warning.to_owned();
    if let Some(first_letter) = warning.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    let has_unpaired_backtick = warning.matches('`').count() % 2 == 1;
    if has_unpaired_backtick {
        return item.text(warning);
    }
    for (index, part) in warning.split('`').enumerate() {
        let is_name = index % 2 == 1;
        item = if is_name { item.child(tag("code").text(part)) } else { item.text(part) };
    }
    item
}
