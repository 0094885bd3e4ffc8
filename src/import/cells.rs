//! What a SKU cell and a stock cell mean, after a spreadsheet or a shop's export has had them.

use super::rows::shown;
use crate::domain::{Sku, Units};

const MAX_STOCK: i64 = Units::MAX.get();
const SIGNS: [char; 3] = ['+', '-', '\u{2212}'];
const SPREADSHEET_ERRORS: &[&str] =
    &["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"];

/// One cell's share of a SKU.
pub fn sku_part(cell: &str) -> Result<&str, String> {
    if let Some(text) = marked_as_text(cell) {
        Ok(text)
    } else if is_float(cell) {
        Err(format!(
            "SKU {} looks like a number that a spreadsheet rewrote; format the column as text and \
             export it again (or, if it is right, put ' before it)",
            shown(cell)
        ))
    } else if SPREADSHEET_ERRORS.contains(&cell) {
        Err(format!("SKU {} is a spreadsheet's error value", shown(cell)))
    } else if cell.contains(char::REPLACEMENT_CHARACTER) {
        Err(format!(
            "SKU {} has a character that is not UTF-8; save the list as \"CSV UTF-8\" or .xlsx",
            shown(cell)
        ))
    } else {
        Ok(cell)
    }
}

pub fn sku(text: &str) -> Result<Sku, String> {
    text.parse().map_err(|why| format!("SKU {} {why}", shown(text)))
}

/// It may be negative. `decimal_mark` is the one that its column shows, if it shows one.
pub fn stock(cell: &str, decimal_mark: Option<char>) -> Result<i64, String> {
    let refuse = |why: &str| Err(format!("stock {} {why}", shown(cell)));
    let text: String = marked_as_text(cell).unwrap_or(cell).chars().map(narrow_digit).collect();
    if text.is_empty() {
        return Err("the stock is empty; write 0 if there is none".into());
    }
    let unsigned = text.strip_prefix(SIGNS).unwrap_or(&text);
    let whole = match split_at_last_mark(unsigned) {
        Some((units, mark, last)) if is_group(last) && is_first_group(units) => {
            match decimal_mark {
                None => {
                    return refuse(&format!(
                        "is ambiguous, as its separator may mark thousands or decimals; write \
                         {units}{last} or {units}"
                    ));
                }
                Some(decimal_mark) if decimal_mark != mark => unsigned,
                Some(_) if is_zeros(last) => units,
                Some(_) => return refuse("is not a whole number"),
            }
        }
        Some((units, mark, last)) if is_zeros(last) && !units.contains(mark) => units,
        _ => unsigned,
    };
    let Some(digits) = ungrouped(whole) else {
        return refuse(match is_float(whole) {
            true => "may have been rounded by a spreadsheet; write it out in digits",
            false => "is not a whole number",
        });
    };
    match digits.parse() {
        Ok(units @ ..=MAX_STOCK) if text.starts_with(['-', '\u{2212}']) => Ok(-units),
        Ok(units @ ..=MAX_STOCK) => Ok(units),
        _ => refuse(&format!("is over the limit of {MAX_STOCK}")),
    }
}

/// The decimal mark of a number that has three digits after its last mark and still only one
/// reading, such as `0.000`, `1500.000` or `1,200,000`. It settles a `12.000` in the same column.
pub fn decimal_mark(cell: &str) -> Option<char> {
    let (units, mark, last) = split_at_last_mark(cell.strip_prefix(SIGNS).unwrap_or(cell))?;
    if !is_group(last) || is_first_group(units) || ungrouped(units).is_none() {
        None
    } else if units.contains(mark) {
        Some(if mark == '.' { ',' } else { '.' })
    } else {
        Some(mark)
    }
}

fn split_at_last_mark(number: &str) -> Option<(&str, char, &str)> {
    let (units, last) = number.rsplit_once(['.', ','])?;
    Some((units, char::from(number.as_bytes()[units.len()]), last))
}

/// An East Asian keyboard types full-width digits.
fn narrow_digit(c: char) -> char {
    ('０'..='９').zip('0'..='9').find(|&(wide, _)| wide == c).map_or(c, |(_, narrow)| narrow)
}

/// Exports put `'` before digits to keep their zeros, and before `=+-@` to disarm a formula. Others
/// write `="007"`. Any other apostrophe is part of the name, as in `'90s-tee`.
fn marked_as_text(cell: &str) -> Option<&str> {
    let needed_it =
        |rest: &&str| is_digits(rest) || is_float(rest) || rest.starts_with(['=', '+', '-', '@']);
    let formula = || cell.strip_prefix("=\"")?.strip_suffix('"');
    cell.strip_prefix('\'').filter(needed_it).or_else(formula)
}

/// `1.23E+11`, `1,23E+11` or `1001.0`, but not `12E5` or `10.5`, which people do use as codes.
fn is_float(cell: &str) -> bool {
    let decimal = |text: &str| {
        text.split_once(['.', ','])
            .is_some_and(|(a, b)| a.len() == 1 && is_digits(a) && is_digits(b))
    };
    match cell.split_once(['E', 'e']) {
        Some((mantissa, exponent)) => match exponent.strip_prefix('+') {
            Some(exponent) => is_digits(exponent) && (is_digits(mantissa) || decimal(mantissa)),
            None => is_digits(exponent) && decimal(mantissa),
        },
        None => cell.strip_suffix(".0").is_some_and(is_digits),
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_first_group(text: &str) -> bool {
    text.len() <= 3 && is_digits(text) && !text.starts_with('0')
}

pub fn is_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}

fn is_zeros(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte == b'0')
}

/// The digits of `1200`, `1 200`, `1'200` or `1,200,000`.
fn ungrouped(text: &str) -> Option<String> {
    let Some(separator) = text.chars().find(|c| !c.is_ascii_digit()) else {
        return is_digits(text).then(|| text.to_owned());
    };
    let mut groups = text.split(separator);
    let grouped = (separator.is_whitespace() || ",.'’".contains(separator))
        && groups.next().is_some_and(is_first_group)
        && groups.all(is_group);
    grouped.then(|| text.replace(separator, ""))
}
