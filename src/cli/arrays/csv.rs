//! Tables of numbers as NumPy, pandas, MATLAB and spreadsheets save them.

use super::Decimal;
use super::sheet::{Row, Sheet};
use glass::{Values, dynamic::Array};
use std::io::{self, Write};

const COMMA_ADVICE: &str = ". If its commas are decimal commas, say --decimal comma";
const SAY_WHICH: &str = "Say --decimal comma or --decimal point";

pub struct Table {
    /// Rows by columns.
    pub array: Array,
    pub decimal: Decimal,
    /// Whether every line is also one number with a decimal comma.
    pub may_be_one_column: bool,
}

pub fn read(text: &str, stated: Option<Decimal>) -> Result<Table, String> {
    let body = Body::find(Sheet::new(text, stated), stated).ok_or("holds no numbers")?;
    let decimal = stated.map_or_else(|| body.decimal(), Ok)?;
    let mut values = Vec::new();
    for row in body.rows() {
        body.check_alignment(&row)?;
        for column in body.margin..row.cells.len() {
            values.push(body.number(&row, column, decimal)?);
        }
    }
    let columns = body.first.cells.len() - body.margin;
    let rows = values.len() / columns;
    body.check_header(rows, columns)?;
    let array = Array { shape: vec![rows, columns], values: Values::F64(values) };
    Ok(Table { array, decimal, may_be_one_column: body.may_be_one_column()? })
}

/// The part of a sheet that holds the numbers.
struct Body<'a> {
    sheet: Sheet<'a>,
    stated: Option<Decimal>,
    /// The rows above it.
    headings: usize,
    first: Row,
    /// The columns to its left, and how many of those are empty and not labels.
    margin: usize,
    blank: usize,
}

impl<'a> Body<'a> {
    fn find(sheet: Sheet<'a>, stated: Option<Decimal>) -> Option<Self> {
        let (headings, has_labels) = sheet.headings();
        let first = sheet.rows().nth(headings)?;
        let blank = first.cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
        Some(Self { sheet, stated, headings, first, margin: blank.max(has_labels.into()), blank })
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        self.sheet.rows().skip(self.headings)
    }

    /// The decimal mark that some cell proves, or else the usual one for the delimiter.
    fn decimal(&self) -> Result<Decimal, String> {
        let (usual, other_mark) =
            if self.sheet.delimiter == b';' { (Decimal::Comma, '.') } else { (Decimal::Point, ',') };
        let mut doubt = None;
        for row in self.rows() {
            for cell in row.cells.iter().skip(self.margin).filter(|cell| cell.contains(['.', ','])) {
                if let Some(decimal) = Decimal::shown_by(cell) {
                    return Ok(decimal);
                }
                if doubt.is_none() && cell.contains(other_mark) && Decimal::either_reads(cell) {
                    doubt = Some(format!("has {cell} on line {}", self.sheet.line(&row)));
                }
            }
        }
        doubt.map_or(Ok(usual), |doubt| Err(format!("{doubt}, which may show decimals or thousands. {SAY_WHICH}")))
    }

    fn check_alignment(&self, row: &Row) -> Result<(), String> {
        let width = self.first.cells.len();
        if row.cells.len() == width && row.cells.iter().take(self.blank).all(str::is_empty) {
            return Ok(());
        }
        let [this, first] =
            [row, &self.first].map(|row| format!("line {} has {}", self.sheet.line(row), row.filled().count()));
        let advice = if self.sheet.delimiter == b',' && width.max(row.cells.len()) == 2 { COMMA_ADVICE } else { "" };
        Err(format!("has rows whose filled cells do not line up: {this}, and {first}{advice}"))
    }

    fn number(&self, row: &Row, column: usize, decimal: Decimal) -> Result<f64, String> {
        let cell = &row.cells[column];
        // With no delimiter in the last line, a comma may as well separate the cells above a truncated row.
        let is_doubtful = self.sheet.delimiter == b' ' && self.stated.is_none() && cell.contains(',');
        decimal.parse(cell).filter(|_| !is_doubtful).ok_or_else(|| {
            let place = format!("on line {}, column {}", self.sheet.line(row), column + 1);
            let found = format!("has {:?} {place}", cell.chars().take(40).collect::<String>());
            match cell {
                "" => format!("has an empty cell {place}. Write 0 or NaN there"),
                _ if is_doubtful => format!("{found}, but its last line has no comma{COMMA_ADVICE}"),
                _ if Decimal::either_reads(cell) => format!("{found}, whose decimal mark is not the file's"),
                _ => format!("{found}, which is not a number"),
            }
        })
    }

    /// Refuses a header that may be data, data that may be a header, and a named column with nothing in it.
    fn check_header(&self, rows: usize, columns: usize) -> Result<(), String> {
        let Some(header) = self.sheet.rows().take(self.headings).last() else {
            let is_floats = |row: Row| row.cells.iter().all(|cell| cell.contains(['.', 'e']));
            let is_oblong = rows != columns && rows.min(columns) > 1;
            if is_oblong && self.first.counts_columns() && self.rows().skip(1).all(is_floats) {
                return Err("starts with 0, 1, …, which may be pandas' column numbers. If so, save it with \
                            header=False. If they are data, write the first as 0.0"
                    .into());
            }
            return Ok(());
        };
        let (line, width) = (self.sheet.line(&header), self.first.cells.len());
        if self.sheet.delimiter != b' ' && (width + 1..=self.first.padded_len).contains(&header.cells.len()) {
            return Err(format!("names column {} on line {line}, but has no numbers in it", width + 1));
        }
        if width == 1 && header.filled().any(Decimal::either_reads) {
            return Err(format!("has a number among words on line {line}. If that is a title, start it with #"));
        }
        Ok(())
    }

    fn may_be_one_column(&self) -> Result<bool, String> {
        let is_one_number =
            |row: Row| row.cells[0].parse::<i64>().is_ok() && row.cells[1].bytes().all(|b| b.is_ascii_digit());
        let has_two_columns = self.sheet.delimiter == b',' && self.first.cells.len() == 2;
        if self.stated.is_some() || !has_two_columns || !self.rows().all(is_one_number) {
            return Ok(false);
        }
        // Integers are rarely written with a leading zero, and decimals often are.
        self.rows().find(|row| row.cells[1].len() > 1 && row.cells[1].starts_with('0')).map_or(Ok(true), |row| {
            let (line, whole, fraction) = (self.sheet.line(&row), &row.cells[0], &row.cells[1]);
            Err(format!("has {whole},{fraction} on line {line}, which may be one number or two. {SAY_WHICH}"))
        })
    }
}

/// A vector is one column. With more axes, the last is the columns and all others are the rows.
pub fn write(writer: &mut impl Write, array: &Array, delimiter: &str) -> io::Result<()> {
    let columns = if let [_, .., columns] = array.shape[..] { columns } else { 1 };
    for at in 0..array.values.len() {
        let end = if (at + 1) % columns == 0 { "\n" } else { delimiter };
        match &array.values {
            Values::F32(values) => write!(writer, "{:?}{end}", values[at])?,
            Values::F64(values) => write!(writer, "{:?}{end}", values[at])?,
            integers => write!(writer, "{}{end}", integers.get(at))?,
        }
    }
    Ok(())
}
