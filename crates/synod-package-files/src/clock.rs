//! Dates and times, which every package stores as a count of some unit from some day.

use chrono::DateTime;

pub(crate) const DAY: f64 = 86_400.0;
/// The first day of 1960, from which SAS and Stata count, in seconds after that of 1970.
pub(crate) const YEAR_1960: f64 = -3653.0 * DAY;

/// What the numbers of a column count. Units and epochs are in seconds.
#[derive(Clone, Copy)]
pub(crate) enum Clock {
    Calendar { unit: f64, epoch: f64 },
    TimeOfDay { unit: f64 },
}

impl Clock {
    pub(crate) fn since_1970(unit: f64) -> Self {
        Self::Calendar { unit, epoch: 0.0 }
    }

    pub(crate) fn is_midnight(self, count: f64) -> bool {
        self.milliseconds(count) % (1000 * DAY as i64) == 0
    }

    /// ISO text, unless `count` lies outside the calendar.
    pub(crate) fn text(self, count: f64, shows_time: bool) -> Option<String> {
        let milliseconds = self.milliseconds(count);
        let moment = DateTime::from_timestamp_millis(milliseconds)?.naive_utc();
        match self {
            Self::Calendar { .. } if shows_time => Some(moment.to_string()),
            Self::Calendar { .. } => Some(moment.date().to_string()),
            Self::TimeOfDay { .. } => Some(moment.time().to_string()),
        }
    }

    /// Durations are stored like times of day, but may pass 24 hours.
    pub(crate) fn can_show(self, count: f64) -> bool {
        match self {
            Self::Calendar { .. } => true,
            Self::TimeOfDay { unit } => (0.0..DAY).contains(&(count * unit)),
        }
    }

    /// Finer digits would be rounding errors, as some epochs lie centuries back.
    fn milliseconds(self, count: f64) -> i64 {
        let seconds = match self {
            Self::Calendar { unit, epoch } => count * unit + epoch,
            Self::TimeOfDay { unit } => count * unit,
        };
        (seconds * 1000.0).round() as i64
    }
}
