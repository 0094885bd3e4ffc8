//! Holds the measured figures against `table.csv`.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, anyhow, bail, ensure};
use clap::ValueEnum;
use serde::Deserialize;

use crate::{chart::Bar, rows::Row};

#[derive(Deserialize)]
pub struct Line {
    figure: String,
    pub label: String,
    unit: String,
    yardstick: Option<String>,
    /// Applies to the ratio where there is a yardstick, and otherwise to the figure.
    target: Option<Target>,
    pub chart: Option<Bar>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Target {
    text: String,
    bound: f64,
    holds: fn(&f64, &f64) -> bool,
}

impl TryFrom<String> for Target {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        let (holds, bound): (fn(&f64, &f64) -> bool, _) = match text.split_once(' ') {
            Some(("≥", bound)) => (f64::ge, bound),
            Some(("≤", bound)) => (f64::le, bound),
            Some(("<", bound)) => (f64::lt, bound),
            _ => bail!("`{text}` is no target"),
        };
        Ok(Self { bound: bound.parse()?, holds, text })
    }
}

pub struct Table {
    lines: Vec<Line>,
    samples: HashMap<String, Vec<f64>>,
}

impl Table {
    pub fn new() -> anyhow::Result<Self> {
        let mut csv = csv::Reader::from_reader(include_str!("table.csv").as_bytes());
        let lines = csv.deserialize().collect::<Result<_, _>>().context("table.csv")?;
        Ok(Self { lines, samples: HashMap::new() })
    }

    /// These rows and the ones that they are held against, in the order in which they run.
    pub fn with_yardsticks(&self, chosen: &[Row]) -> anyhow::Result<BTreeSet<Row>> {
        let row = |figure| Row::from_str(row_of(figure), false).map_err(|error| anyhow!(error));
        let mut rows = BTreeSet::from_iter(chosen.iter().copied());
        for line in &self.lines {
            if chosen.contains(&row(&line.figure)?) {
                rows.extend(line.yardstick.as_deref().map(row).transpose()?);
            }
        }
        Ok(rows)
    }

    /// Keeps one run's figures, and gives them as a line of progress.
    pub fn record(&mut self, row: Row, figures: &[(&str, f64)]) -> anyhow::Result<String> {
        let mut shown = Vec::new();
        for &(name, value) in figures {
            ensure!(value.is_finite(), "{row}.{name} is {value}");
            self.samples.entry(format!("{row}.{name}")).or_default().push(value);
            shown.push(format!("{name} {}", rounded(value)));
        }
        Ok(shown.join(", "))
    }

    fn median_of(&self, figure: &str) -> Option<f64> {
        median(self.samples.get(figure)?.clone())
    }

    /// The lines that were measured, with their medians.
    pub fn results(&self) -> Vec<(&Line, f64)> {
        self.lines.iter().filter_map(|line| Some((line, self.median_of(&line.figure)?))).collect()
    }

    pub fn markdown(&self) -> String {
        let head = "| row | figure | median | range | ratio | target | verdict |\n\
                    | --- | --- | ---: | ---: | --- | --- | --- |";
        let lines = self.results().into_iter().map(|(line, value)| self.markdown_line(line, value));
        [head.into()].into_iter().chain(lines).collect::<Vec<String>>().join("\n")
    }

    fn markdown_line(&self, line: &Line, value: f64) -> String {
        let Line { figure, label, unit, yardstick, target, .. } = line;
        let samples = self.samples[figure].iter().copied();
        let [least, most] = [f64::min, f64::max].map(|pick| samples.clone().fold(value, pick));
        let judged = match yardstick {
            Some(yardstick) => self.median_of(yardstick).map(|base| value / base),
            None => Some(value),
        };
        let ratio = yardstick.as_ref().zip(judged).map(|(name, it)| format!("{it:.2} × {name}"));
        let verdict = target.as_ref().zip(judged).map(|(target, judged)| {
            if (target.holds)(&judged, &target.bound) { "met" } else { "**missed**" }
        });
        let times = if yardstick.is_some() { " ×" } else { "" };
        let cells = [
            if label.starts_with('…') { String::new() } else { format!("`{}`", row_of(figure)) },
            label.clone(),
            format!("{} {unit}", rounded(value)).trim_end().into(),
            format!("{}–{}", rounded(least), rounded(most)),
            ratio.unwrap_or_default(),
            target.as_ref().map(|target| format!("{}{times}", target.text)).unwrap_or_default(),
            verdict.unwrap_or_default().into(),
        ];
        format!("| {} |", cells.join(" | "))
    }
}

fn row_of(figure: &str) -> &str {
    figure.split('.').next().unwrap_or_default()
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}

pub fn rounded(value: f64) -> String {
    match value {
        100.0.. => indicatif::HumanCount(value.round() as u64).to_string(),
        10.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}
