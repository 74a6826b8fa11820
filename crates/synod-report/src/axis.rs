//! A linear scale with round ticks.

use crate::markup::{Tag, line};
use crate::style::{FAINT, GREY};
use crate::text::{Anchor, LINE, label};

pub(crate) struct Axis {
    /// The first and the last tick, in steps.
    ends: [i64; 2],
    step: f64,
    length: f64,
}

impl Axis {
    /// An axis of `length` pixels that covers the finite `values`.
    pub(crate) fn new(values: impl IntoIterator<Item = f64>, length: f64) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite
            .map(|value| (value, value))
            .reduce(|all, own| (all.0.min(own.0), all.1.max(own.1)))
            .unwrap_or((0.0, 1.0));
        let rough = if high - low > 1e-9 * high.abs().max(1e-200) {
            (high - low) / 6.0
        } else {
            (high.abs() / 6.0).max(1.0)
        };
        let power = libm::pow(10.0, libm::log10(rough).floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= rough).unwrap_or(10.0)
            * power;
        let first = (low / step + 1e-9).floor() as i64;
        Self { ends: [first, ((high / step - 1e-9).ceil() as i64).max(first + 1)], step, length }
    }

    /// The pixels from the first tick.
    pub(crate) fn place(&self, value: f64) -> f64 {
        (value / self.step - self.ends[0] as f64) / (self.ends[1] - self.ends[0]) as f64
            * self.length
    }

    /// Each tick's place and text.
    pub(crate) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-libm::log10(self.step) - 1e-9).ceil().max(0.0) as usize;
        (self.ends[0]..=self.ends[1]).map(|steps| steps as f64 * self.step).map(move |value| {
            let text = if decimals > 4 || self.step >= 1e5 {
                format!("{:e}", value as f32)
            } else {
                format!("{value:.decimals$}")
            };
            (self.place(value), text.replace('-', "−"))
        })
    }

    /// Upright rules down to `height`, with the ticks and the `title` in the 2.5 lines below.
    pub(crate) fn below(&self, height: f64, title: &str) -> Vec<Tag> {
        let tick = |(x, text)| {
            [
                line([(x, 0.0), (x, height)], FAINT),
                label(text, x, height + 0.75 * LINE, Anchor::Middle),
            ]
        };
        let base = [
            line([(0.0, height), (self.length, height)], GREY),
            label(title, self.length / 2.0, height + 2.0 * LINE, Anchor::Middle),
        ];
        self.ticks().flat_map(tick).chain(base).collect()
    }
}
