//! A page of findings, figures and tables.

use crate::Figure;
use crate::markup::{Tag, tag};
use crate::table::{split_columns, table_element};

/// A figure that is wider can be enlarged on a small screen.
const WIDEST_ON_A_PHONE: f64 = 480.0;
/// A figure that is wider can be enlarged on any screen.
const WIDEST_PLAIN_FIGURE: f64 = 1100.0;

/// A report being put together, from the top down.
#[derive(Clone, Debug)]
pub struct Report {
    title: String,
    parts: Vec<Tag>,
    figures: Vec<(String, String)>,
    omitted: Vec<String>,
    table_count: usize,
    /// The heading of a section that has no content yet.
    pending_heading: Option<Tag>,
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
        let findings = findings.iter().map(|finding| tag("p").text(finding));
        let parts =
            vec![tag("h1").text(title), tag("div").set("class", "findings").children(findings)];
        Self {
            title: title.to_owned(),
            parts,
            figures: Vec::new(),
            omitted: Vec::new(),
            table_count: 0,
            pending_heading: None,
            quoted: Vec::new(),
        }
    }

    /// Starts a section, if anything follows before the next.
    pub fn section(&mut self, heading: &str) {
        self.pending_heading = Some(tag("h2").text(heading));
    }

    pub(crate) fn add(&mut self, part: Tag) {
        if let Some(heading) = self.pending_heading.take() {
            self.parts.push(heading);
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

    /// Adds a list of sentences.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) {
        self.add(tag("ul").children(list_items(items)));
    }

    /// Adds a figure, if there is one. Its file is to be called `name`.
    pub fn figure(&mut self, name: &str, caption: &str, figure: impl Into<Option<Figure>>) {
        match figure.into() {
            Some(figure) => {
                let element = self.numbered_figure(name, tag("span").text(caption), &figure, None);
                self.add(element);
            }
            None => self.omitted.push(name.to_owned()),
        }
    }

    /// The element of `figure` with its number and caption. Its SVG file is kept for the page. The
    /// script may show `alternative` in its place.
    pub(crate) fn numbered_figure(
        &mut self,
        name: &str,
        caption: Tag,
        figure: &Figure,
        alternative: Option<&Figure>,
    ) -> Tag {
        self.figures.push((name.to_owned(), figure.svg()));
        let number = tag("b").text(format!("Figure {}. ", self.figures.len()));
        let file = tag("span").set("class", "file").text(format!(" {name}.svg"));
        let mut caption = tag("figcaption").children([number, caption, file]);
        if figure.width > WIDEST_ON_A_PHONE {
            let checkbox = tag("input").set("type", "checkbox");
            caption = caption
                .child(tag("label").set("class", "enlarge").child(checkbox).text(" Full size"));
        }
        let mut canvas = tag("div").set("class", "canvas").child(figure.element());
        if let Some(alternative) = alternative {
            canvas = canvas.child(alternative.element().set("display", "none"));
        }
        tag("figure")
            .set("id", name)
            .set("class", if figure.width > WIDEST_PLAIN_FIGURE { "wide" } else { "plain" })
            .children([canvas, caption])
    }

    /// Adds a table, unless it has only one column, or no rows below its header. Readers can sort
    /// it.
    pub fn table(&mut self, caption: &str, rows: &[Vec<String>]) {
        for (number, part) in split_columns(rows).iter().enumerate() {
            let caption = if number == 0 { caption } else { "The last table, continued." };
            if let Some(table) = self.numbered_table(caption, part, |_, row| row) {
                self.add(table);
            }
        }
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
        let number = tag("b").text(format!("Table {}. ", self.table_count));
        let caption = tag("p").set("class", "caption").child(number).text(caption);
        let table = tag("div").set("class", "scroll").child(table_element(header, body, annotate));
        Some(tag("div").set("class", "table").children([caption, table]))
    }

    /// Closes the report with its warnings, its methods and their references.
    pub fn finish(mut self, warnings: &[String], methods: &str, references: &[&str]) -> Page {
        self.section("Warnings and notes");
        if warnings.is_empty() {
            self.add(tag("p").text("There are none."));
        } else {
            self.add(tag("ul").children(warnings.iter().map(|warning| warning_item(warning))));
        }
        self.section("Methods");
        self.add(tag("p").text(methods));
        self.parts.append(&mut self.quoted);
        self.add(tag("ul").set("class", "references").children(list_items(references)));
        Page {
            html: document(&self.title, self.parts),
            figures: self.figures,
            omitted: self.omitted,
        }
    }
}

/// The whole HTML file, with the style sheet and the script inside it.
fn document(title: &str, parts: Vec<Tag>) -> String {
    let head = tag("head").children([
        tag("meta").set("charset", "utf-8"),
        tag("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1"),
        tag("title").text(title),
        tag("style").code(include_str!("report.css")),
    ]);
    let script = tag("script").code(include_str!("report.js"));
    let body = tag("body").children([tag("main").children(parts), script]);
    let html = tag("html").set("lang", "en").children([head, body]);
    format!("<!DOCTYPE html>\n{html}\n")
}

fn list_items(items: impl IntoIterator<Item = impl AsRef<str>>) -> impl Iterator<Item = Tag> {
    items.into_iter().map(|item| tag("li").text(item))
}

/// A list item that starts with a capital, and in which the names between backticks are set as
/// code.
fn warning_item(warning: &str) -> Tag {
    let mut warning = warning.to_owned();
    if let Some(first_letter) = warning.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    let mut item = tag("li");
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
