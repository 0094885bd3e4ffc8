//! A CSV file, or one sheet of a workbook written out as one.

#[derive(Default)]
pub struct Table {
    pub text: String,
    /// A sheet's cells cannot slip into the wrong column.
    pub is_sheet: bool,
    /// By line and column, in order: the cells that a workbook does not keep as text.
    pub stored: Vec<((u32, u16), Stored)>,
    /// The lines that a sheet hides, in order.
    pub hidden: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    /// A whole number, shown by its digits alone.
    Digits,
    /// The text may not be what the sheet shows, or what was typed.
    Unclear(Unclear),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unclear {
    Date,
    Fraction,
    TooLong,
    Formatted,
}

impl Table {
    pub fn is_hidden(&self, line: usize) -> bool {
        u32::try_from(line).is_ok_and(|line| self.hidden.binary_search(&line).is_ok())
    }

    pub fn stored(&self, line: usize, column: usize) -> Option<Stored> {
        let place = (line.try_into().ok()?, column.try_into().ok()?);
        let found = self.stored.binary_search_by_key(&place, |(place, _)| *place);
        found.ok().map(|at| self.stored[at].1)
    }
}

impl Unclear {
    pub fn cause(self) -> &'static str {
        match self {
            Unclear::Date => "a date",
            Unclear::Fraction => "a number with decimals, which may have lost zeros",
            Unclear::TooLong => "a number of over 15 digits, of which only 15 are kept",
            Unclear::Formatted => "a number with a format of its own",
        }
    }
}
