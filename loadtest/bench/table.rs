//! Holds the measured figures against `table.csv`.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, anyhow, bail, ensure};
use clap::ValueEnum;
use serde::Deserialize;

use crate::{
    figures::{median, rounded},
    rows::Row,
};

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

impl Line {
    fn row_cell(&self) -> String {
        let goes_on = self.label.starts_with('…');
        if goes_on { String::new() } else { format!("`{}`", row_of(&self.figure)) }
    }

    fn amount(&self, value: f64) -> String {
        format!("{} {}", rounded(value), self.unit).trim_end().into()
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bar {
    Ours,
    Other,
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
        let odd = figures.iter().find(|(_, value)| !value.is_finite());
        ensure!(odd.is_none(), "a figure is no number: {odd:?}");
        let mut shown = Vec::new();
        for &(name, value) in figures {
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

    /// Each figure of `rows`, beside the same figure of another binary.
    pub fn markdown_against(&self, other: &Self, rows: &[Row]) -> String {
        let mut text = String::from(
            "| row | figure | this binary | the other | ratio |\n| --- | --- | ---: | ---: | ---: |",
        );
        let (rows, mut seen) = (Vec::from_iter(rows.iter().map(Row::to_string)), BTreeSet::new());
        for line in &self.lines {
            let both = [self, other].map(|table| table.median_of(&line.figure));
            let chosen = rows.iter().any(|row| row == row_of(&line.figure));
            if chosen && both != [None, None] && seen.insert(&line.figure) {
                let ratio = both[0].zip(both[1]).filter(|&(_, base)| base > 0.0);
                let ratio = ratio.map(|(it, base)| format!("{:.2}", it / base)).unwrap_or_default();
                let [ours, theirs] =
                    both.map(|it| it.map_or("not measured".into(), |value| line.amount(value)));
                let cells = [line.row_cell(), line.label.clone(), ours, theirs, ratio];
                text += &format!("\n| {} |", cells.join(" | "));
            }
        }
        text
    }

    fn markdown_line(&self, line: &Line, value: f64) -> String {
        let Line { figure, label, yardstick, target, .. } = line;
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
            line.row_cell(),
            label.clone(),
            line.amount(value),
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
