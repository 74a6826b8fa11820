//! The charts of a panel's report.

use synod_report::{HeatMap, Mark, Point, Report, RowChart, Scatter};

use super::PanelResult;
use crate::output::{Marginals, counted, percent};

const DISTINCTIONS_DRAWN: usize = 4;
const LOADINGS_DRAWN: usize = 15;
/// A matrix over more attributes, or charts for more states of the target, would be of no use on a page.
const MOST_ATTRIBUTES: usize = 200;
const MOST_CONDITIONALS: usize = 240;

impl PanelResult {
    pub(super) fn draw_distinctions(&self, report: &mut Report) {
        let rows = self.clusters.iter().flat_map(|cluster| {
            cluster.distinctions.iter().take(DISTINCTIONS_DRAWN).map(|own| {
                let condition: String = own
                    .given
                    .iter()
                    .map(|(name, state)| format!(", where {name} = {state}"))
                    .collect();
                (
                    format!("School {}: {} = {}{condition}", cluster.id, own.variable, own.state),
                    vec![Mark::Point(own.probability), Mark::Point(own.others)],
                )
            })
        });
        let chart = RowChart::new("Probability", ["that school", "the others"], rows).of_shares();
        report.figure(
            "distinctions",
            "What separates the schools: the answers that each gives more often than the others.",
            chart.draw(),
        );
    }

    pub(super) fn draw_experts(&self, report: &mut Report) {
        report.section("The experts");
        let component = |number: usize| {
            format!(
                "Component {} ({} of the variance)",
                number + 1,
                self.pca.variance.get(number).map_or("none".to_owned(), |&share| percent(share))
            )
        };
        let school_of = |expert: usize| {
            self.clusters
                .iter()
                .position(|own| own.id == self.by_expert[expert].cluster)
                .unwrap_or(0)
        };
        for (name, up, needed) in [("map", 1, 2), ("map-third", 2, 3)] {
            let points =
                self.pca.coordinates.iter().enumerate().map(|(expert, (name, own))| Point {
                    at: [0, up].map(|number| own.get(number).copied().unwrap_or(0.0)),
                    series: school_of(expert),
                    name: name.clone(),
                });
            let schools = self.clusters.iter().map(|own| format!("school {}", own.id)).collect();
            let map = (self.pca.variance.len() >= needed)
                .then(|| Scatter::new([component(0), component(up)], schools, points).draw());
            report.figure(
                name,
                &format!(
                    "The experts on principal components 1 and {} of their joint distributions.",
                    up + 1
                ),
                map,
            );
        }
        let answers = self
            .marginals
            .iter()
            .flat_map(|(variable, states)| states.keys().map(move |state| (variable, state)));
        let mut loadings: Vec<(_, Vec<_>)> = answers
            .map(|(variable, state)| {
                (
                    format!("{variable} = {state}"),
                    self.pca.state_loadings.iter().map(|own| own[variable][state]).collect(),
                )
            })
            .collect();
        let weight = |own: &[f64]| own.iter().map(|loading| loading.abs()).fold(0.0, f64::max);
        loadings.retain(|own| weight(&own.1) > 0.0);
        loadings.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
        let rows = loadings
            .into_iter()
            .take(LOADINGS_DRAWN)
            .map(|(name, own)| (name, own.into_iter().map(Mark::Point).collect()));
        let chart = RowChart::new(
            "Summed loading",
            (1..=self.pca.variance.len()).map(|number| format!("component {number}")),
            rows,
        );
        report.figure(
            "loadings",
            "What the components mean: the answers that weigh most in them.",
            chart.draw(),
        );

        let mut order = Vec::from_iter(0..self.experts);
        order.sort_by_key(|&expert| school_of(expert));
        let by_school = |title: &str, values: &[Vec<f64>]| {
            values.get(1)?;
            let rows =
                order.iter().map(|&row| order.iter().map(|&column| values[row][column]).collect());
            let mut map = HeatMap::new(
                title,
                order.iter().map(|&expert| self.by_expert[expert].name.clone()).collect(),
                rows.collect(),
            );
            map.blocks = self.clusters.iter().map(|own| own.members.len()).collect();
            Some(map.draw())
        };
        report.figure(
            "divergences",
            "How far each two experts are apart. The schools are outlined.",
            by_school("Jensen–Shannon divergence, bits", &self.divergences),
        );
        report.figure(
            "stability",
            "How often resamples of the items put two experts in one school.",
            by_school("Share of the resamples", &self.together),
        );

        let points = self.evidence.iter().map(|own| Point {
            at: [own.groups as f64, own.explained],
            series: 0,
            name: if own.best {
                format!(
                    "favoured: {}{}",
                    counted(own.schools, "school"),
                    if own.groups > own.schools {
                        format!(" and {} alone", own.groups - own.schools)
                    } else {
                        String::new()
                    }
                )
            } else {
                String::new()
            },
        });
        let curve = Scatter::new(
            ["Number of groups", "Share of the differences explained"],
            vec![String::new()],
            points,
        )
        .joined();
        report.figure(
            "evidence",
            "The evidence for the number of schools. A group of one expert is not counted as a school here.",
            (self.evidence.len() > 1).then(|| curve.draw()),
        );
        let caption = "Separation is what the last group explains, over the strongest difference left. Excess is that difference beyond chance, in standard deviations.";
        report.table(caption, self.evidence_table().rows());
    }

    pub(super) fn draw_structure(&self, report: &mut Report) {
        report.section("The experts' networks");
        let matrix = (2..=MOST_ATTRIBUTES).contains(&self.variables.len()).then(|| {
            let (count, place) = (self.variables.len(), |name| {
                self.marginals.get_index_of(name).expect("an arc joins attributes")
            });
            let mut values: Vec<Vec<_>> = (0..count)
                .map(|row| {
                    (0..count).map(|column| if row < column { 0.0 } else { f64::NAN }).collect()
                })
                .collect();
            for arc in &self.edge_frequencies {
                let (a, b) = (place(&arc.from), place(&arc.to));
                values[a.min(b)][a.max(b)] = arc.adjacent as f64;
            }
            let mut map = HeatMap::new("Experts with the edge", self.variables.clone(), values);
            (map.darkest, map.decimals) = (self.experts as f64, 0);
            map.draw()
        });
        report.figure(
            "edge-frequencies",
            "How many experts' networks join each two attributes, in either direction.",
            matrix,
        );
    }

    pub(super) fn draw_conditionals(&self, report: &mut Report) {
        let answers: usize = self.marginals.values().map(|states| states.len()).sum();
        let target = self.target.as_ref().filter(|own| {
            own.states.len().max(4) * answers.saturating_sub(own.states.len()) <= MOST_CONDITIONALS
        });
        let panels = target.map(|target| {
            let panel = |(given, own): (&String, &super::result::TargetState)| {
                let intervals = self.intervals_of(None, Some(given));
                let answers = own.overall.iter().flat_map(|(variable, states)| {
                    states.iter().map(move |(state, &p)| (variable, state, p))
                });
                let is_open = |variable, state| {
                    is_open(target.states.values().map(|own| &own.overall), variable, state)
                };
                let rows = answers.filter(|&(variable, state, _)| is_open(variable, state)).map(
                    |(variable, state, p)| {
                        (
                            format!("{variable} = {state}"),
                            vec![intervals.map_or(Mark::Point(p), |own| {
                                Mark::Interval(p, own.ends[variable][state])
                            })],
                        )
                    },
                );
                (
                    format!("{} = {given}", target.variable),
                    RowChart::new("Probability", [""], rows).of_shares(),
                )
            };
            target.states.iter().map(panel).collect::<Vec<_>>()
        });
        report.figure(
            "conditionals",
            "The probability of each answer, given each state of the target.",
            panels.and_then(|own| RowChart::side_by_side(&own)),
        );
    }
}

/// Whether an answer is worth a row: one that skip logic rules out in all `columns`, or forces in all, is not.
pub(super) fn is_open<'m>(
    columns: impl Iterator<Item = &'m Marginals> + Clone,
    variable: &String,
    state: &String,
) -> bool {
    [0.0, 1.0].iter().all(|&fixed| columns.clone().any(|own| own[variable][state] != fixed))
}
