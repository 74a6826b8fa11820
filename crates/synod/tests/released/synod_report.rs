//! The items of `synod-report` 0.1.0.

use std::fmt::Debug;

use synod_report::{
    Figure, Graph, HeatMap, Link, Mark, Node, Page, Point, Report, Role, RowChart, Scatter,
};

use crate::macros::Auto;

fields! {
    closed Graph { nodes: Vec<Node>, links: Vec<Link> }
    open HeatMap {
        title: String, names: Vec<String>, values: Vec<Vec<f64>>, darkest: f64, decimals: usize,
        blocks: Vec<usize>,
    }
    open Link { from: usize, to: usize, directed: bool, confidence: Option<f64>, by_user: bool }
    open Node { name: String, remark: Option<String>, bars: Vec<(String, f64)>, role: Role }
    closed Point { at: [f64; 2], series: usize, name: String }
    open RowChart {
        title: String, series: Vec<String>, rows: Vec<(String, Vec<Mark>)>, covers: Vec<f64>,
    }
    open Scatter { titles: [String; 2], series: Vec<String>, points: Vec<Point>, is_curve: bool }
}

variants! {
    open Mark { Point(f64), Interval(f64, [f64; 2]), Sample(Vec<f64>) }
    open Role { Plain, Target, Blanket, Latent }
}

implements! {
    [Clone + Debug + Auto] Figure, Mark, Page, Point, Report;
    [Clone + Debug + Default + Auto] Graph, HeatMap, Node, RowChart, Scatter;
    [Copy + Debug + Auto] Link;
    [Copy + Debug + Default + Eq + Auto] Role;
}

functions! {
    fn Figure::svg(this: &Figure) -> String;
    fn Figure::panels(panels: impl IntoIterator<Item = (String, Figure)>) -> Figure;
    fn Graph::draw(this: &Graph) -> Figure;
    fn HeatMap::new(title: impl Into<String>, names: Vec<String>, values: Vec<Vec<f64>>) -> HeatMap;
    fn HeatMap::draw(this: &HeatMap) -> Figure;
    fn Link::new(from: usize, to: usize, directed: bool) -> Link;
    fn Node::new(name: impl Into<String>) -> Node;
    fn Page::html(this: &Page) -> &str;
    fn Page::figures(this: &Page) -> &[(String, String)];
    fn Page::omitted(this: &Page) -> &[String];
    fn Report::new(title: &str, findings: &[String]) -> Report;
    fn Report::section(this: &mut Report, heading: &str);
    fn Report::quote(this: &mut Report, title: &str, text: &str);
    fn Report::list(this: &mut Report, items: impl IntoIterator<Item = impl AsRef<str>>);
    fn Report::figure(
        this: &mut Report, name: &str, caption: &str, figure: impl Into<Option<Figure>>,
    );
    fn Report::table(this: &mut Report, caption: &str, rows: &[Vec<String>]);
    fn Report::finish(
        this: Report, warnings: &[String], methods: &str, references: &[&str],
    ) -> Page;
    fn RowChart::new(
        title: impl Into<String>, series: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = (String, Vec<Mark>)>,
    ) -> RowChart;
    fn RowChart::of_shares(this: RowChart) -> RowChart;
    fn RowChart::draw(this: &RowChart) -> Option<Figure>;
    fn RowChart::side_by_side(charts: &[(String, RowChart)]) -> Option<Figure>;
    fn Scatter::new(
        titles: [impl Into<String>; 2], series: Vec<String>,
        points: impl IntoIterator<Item = Point>,
    ) -> Scatter;
    fn Scatter::joined(this: Scatter) -> Scatter;
    fn Scatter::draw(this: &Scatter) -> Figure;
}
