//! A linear scale with round ticks.

use crate::markup::{Tag, line};
use crate::style::{FAINT, GREY};
use crate::text::{Anchor, LINE_HEIGHT, label};

/// The height of the tick labels and the title below a horizontal axis.
pub(crate) const AXIS_HEIGHT: f64 = 2.5 * LINE_HEIGHT;
const MOST_INTERVALS: f64 = 6.0;
/// Keeps rounding from adding a tick or a decimal.
const SLACK: f64 = 1e-9;

pub(crate) struct Axis {
    /// The ticks at the two ends, as multiples of the step.
    first_tick: i64,
    last_tick: i64,
    step: f64,
    /// In pixels.
    length: f64,
}

pub(crate) struct Tick {
    /// The pixels from the first tick.
    pub(crate) offset: f64,
    pub(crate) text: String,
}

impl Axis {
    /// An axis of `length` pixels that covers the finite `values`.
    pub(crate) fn new(values: impl IntoIterator<Item = f64>, length: f64) -> Self {
        let finite: Vec<_> = values.into_iter().filter(|value| value.is_finite()).collect();
        let low = finite.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = finite.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let step = round_step(low, high);
        let first_tick = (low / step + SLACK).floor() as i64;
        let last_tick = ((high / step - SLACK).ceil() as i64).max(first_tick + 1);
        Self { first_tick, last_tick, step, length }
    }

    /// The pixels from the first tick to `value`.
    pub(crate) fn offset(&self, value: f64) -> f64 {
        let intervals = (self.last_tick - self.first_tick) as f64;
        (value / self.step - self.first_tick as f64) / intervals * self.length
    }

    pub(crate) fn ticks(&self) -> Vec<Tick> {
        let decimals = (-libm::log10(self.step) - SLACK).ceil().max(0.0) as usize;
        let is_scientific = decimals > 4 || self.step >= 1e5;
        let mut ticks = Vec::new();
        for multiple in self.first_tick..=self.last_tick {
            let value = multiple as f64 * self.step;
            // Single precision hides the rounding of the product.
            let text = if is_scientific {
                format!("{:e}", value as f32)
            } else {
                format!("{value:.decimals$}")
            };
            ticks.push(Tick { offset: self.offset(value), text: text.replace('-', "−") });
        }
        ticks
    }

    /// Draws it below a plot of this `height`, with vertical grid lines.
    pub(crate) fn draw_horizontal(&self, height: f64, title: &str) -> Vec<Tag> {
        let mut parts = Vec::new();
        for Tick { offset: x, text } in self.ticks() {
            parts.push(line([(x, 0.0), (x, height)], FAINT));
            parts.push(label(text, x, height + 0.75 * LINE_HEIGHT, Anchor::Middle));
        }
        parts.push(line([(0.0, height), (self.length, height)], GREY));
        parts.push(label(title, self.length / 2.0, height + 2.0 * LINE_HEIGHT, Anchor::Middle));
        parts
    }
}

/// The step between ticks: 1, 2 or 5 times a power of ten.
fn round_step(low: f64, high: f64) -> f64 {
    let values_differ = high - low > 1e-9 * high.abs().max(1e-200);
    let least_step = if values_differ {
        (high - low) / MOST_INTERVALS
    } else {
        (high.abs() / MOST_INTERVALS).max(1.0)
    };
    let power = libm::pow(10.0, libm::log10(least_step).floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least_step);
    factor.unwrap_or(10.0) * power
}
