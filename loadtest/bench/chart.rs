//! The order rates as an SVG bar chart.

use crate::{
    figures::rounded,
    table::{Bar, Line},
};

const WIDTH: f64 = 820.0;
const LABELS: f64 = 370.0;
const LONGEST_BAR: f64 = 380.0;
const TOP: f64 = 56.0;
const PITCH: f64 = 28.0;

impl Bar {
    fn colour(self) -> &'static str {
        match self {
            Self::Ours => "#1f6feb",
            Self::Other => "#9aa4af",
        }
    }
}

pub fn draw(results: &[(&Line, f64)]) -> String {
    let bars: Vec<_> =
        results.iter().filter_map(|&(line, rate)| Some((&line.label, line.chart?, rate))).collect();
    let fastest = bars.iter().map(|&(.., rate)| rate).fold(1.0, f64::max);
    let height = TOP + PITCH * bars.len() as f64 + 12.0;
    let (ours, other) = (Bar::Ours.colour(), Bar::Other.colour());

    // Its own background keeps it readable on a dark page.
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>Committed orders a second</title>
<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>
<text x="16" y="30" font-size="16" font-weight="bold">Committed orders a second</text>
<rect x="520" y="19" width="12" height="12" fill="{ours}"/><text x="538" y="30">flashstock</text>
<rect x="630" y="19" width="12" height="12" fill="{other}"/><text x="648" y="30">yardsticks</text>
"##
    );
    for (index, (label, bar, rate)) in bars.into_iter().enumerate() {
        let (y, length) = (TOP + PITCH * index as f64, (LONGEST_BAR * rate / fastest).ceil());
        let (baseline, left, right) = (y + 14.0, LABELS - 8.0, LABELS + length + 6.0);
        let (colour, rate) = (bar.colour(), rounded(rate));
        svg += &format!(
            r#"<text x="{left}" y="{baseline}" text-anchor="end">{label}</text>
<rect x="{LABELS}" y="{y}" width="{length}" height="19" fill="{colour}"/>
<text x="{right}" y="{baseline}">{rate}</text>
"#
        );
    }
    svg + "</svg>\n"
}
