//! What a row measures, and the arithmetic on it.

pub type Figures = Vec<(&'static str, f64)>;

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
