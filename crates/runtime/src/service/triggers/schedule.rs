//! Schedules. What is due comes from the clock alone, so replicas agree on it with no state.

use super::Cause;
use super::firing::{Errand, Firing};
use crate::service::Service;
use crate::service::reply::Time;
use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule};
use jiff::tz::TimeZone;
use std::sync::Arc;
use steadyhand_core::{Code, Problem, Result};

/// In seconds. Looking back a little way first keeps it cheap, and the last is how late a firing may be.
const LOOKING_BACK: [i64; 3] = [60, 60 * 60, 24 * 60 * 60];

pub(super) struct Schedule {
    cron: Cron,
    zone: TimeZone,
}

impl Schedule {
    pub fn new(cron: &str, time_zone: &str) -> Result<Self> {
        let wrong = |why: &str| {
            let message = format!(
                "`cron` is wrong: {why}. Write minute, hour, day, month and weekday, as in 30 7 * * MON-FRI."
            );
            Problem::new(Code::InvalidInput, message)
        };
        let fields: Vec<&str> = cron.split_whitespace().collect();
        if cron.len() > 200 {
            return Err(wrong("it is over 200 characters"));
        }
        if fields.len() > 5 && fields[0].parse::<u8>().is_err() {
            return Err(wrong("it would fire more than once a minute"));
        }
        let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard).build();
        let cron = parser.parse(cron).map_err(|error| wrong(error.to_string().trim_end_matches('.')))?;
        let zone = TimeZone::get(time_zone).map_err(|_| {
            Problem::new(
                Code::InvalidInput,
                "`time_zone` is unknown. Give a name such as Europe/Berlin, or UTC.",
            )
        })?;
        let schedule = Self { cron, zone };
        // A pattern with a year may have had its day, but the 30th of February never has one.
        schedule.after(Time(jiff::Timestamp::UNIX_EPOCH)).ok_or_else(|| wrong("no date fits it"))?;
        Ok(schedule)
    }

    pub fn after(&self, time: Time) -> Option<Time> {
        let whole_second = jiff::Timestamp::from_second(time.0.as_second()).ok()?;
        let next = self.cron.find_next_occurrence(&whole_second.to_zoned_datetime(self.zone.clone()), false);
        Some(Time(next.ok()?.timestamp()))
    }

    /// Of the times that were missed, only the latest is made up for.
    fn latest(&self, since: Time, now: Time) -> Option<Time> {
        LOOKING_BACK.iter().find_map(|seconds| {
            let first = self.after(since.max(now.plus_seconds(-seconds)));
            std::iter::successors(first, |time| self.after(*time)).take_while(|time| *time <= now).last()
        })
    }
}

impl Service {
    pub(super) async fn keep_schedules(self: Arc<Self>) -> Result<()> {
        for trigger in self.watched_triggers().await? {
            if let Cause::Schedule { cron, time_zone } = &trigger.settings.on
                && let Some(due) = Schedule::new(cron, time_zone)
                    .ok()
                    .and_then(|own| own.latest(trigger.changed_at, Time::now()))
            {
                let errand = async { Ok(Errand::of(&trigger, Default::default())) };
                self.fire(&trigger, Firing::new(&trigger, &due.0.to_string(), ""), errand).await?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> Time {
        Time(format!("2027-{text}:00Z").parse().unwrap())
    }

    #[test]
    fn a_time_of_day_comes_once_when_the_clocks_change() {
        let nightly = Schedule::new("30 2 * * *", "Europe/Berlin").unwrap();
        assert_eq!(nightly.after(at("03-27T12:00")), Some(at("03-28T01:00")));
        assert_eq!(nightly.after(at("10-30T12:00")), Some(at("10-31T00:30")));
        assert_eq!(nightly.after(at("10-31T00:30")), Some(at("11-01T01:30")));
        for now in ["10-31T00:30", "10-31T01:30", "10-31T01:31", "10-31T02:10"] {
            assert_eq!(nightly.latest(at("01-01T00:00"), at(now)), Some(at("10-31T00:30")), "{now}");
        }
    }

    #[test]
    fn only_the_latest_missed_time_is_due_and_only_for_a_day() {
        let (long_ago, hourly) = (at("01-01T00:00"), Schedule::new("0 * * * *", "Asia/Kolkata").unwrap());
        assert_eq!(hourly.latest(long_ago, at("02-01T09:50")), Some(at("02-01T09:30")));
        assert_eq!(hourly.latest(at("02-01T09:40"), at("02-01T09:50")), None);
        let monthly = Schedule::new("0 8 1 * *", "UTC").unwrap();
        assert_eq!(monthly.latest(long_ago, at("02-02T07:00")), Some(at("02-01T08:00")));
        assert_eq!(monthly.latest(long_ago, at("02-02T09:00")), None);
    }

    #[test]
    fn what_cannot_be_kept_is_refused() {
        for (cron, zone) in
            [("* * * * * *", "UTC"), ("0 0 30 2 *", "UTC"), ("daily", "UTC"), ("@daily", "Berlin")]
        {
            assert!(Schedule::new(cron, zone).is_err(), "{cron} {zone}");
        }
    }
}
