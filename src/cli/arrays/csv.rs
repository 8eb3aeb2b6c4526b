//! Tables of numbers as NumPy, pandas, MATLAB and spreadsheets save them.

use super::Decimal;
use csv::StringRecord;
use glass::{Values, dynamic::Array};
use std::io::{self, Write};

/// How programs write a missing value. Such a cell is refused, and never taken for a heading.
const MISSING: [&str; 7] = ["na", "n/a", "null", "none", "missing", "true", "false"];

pub struct Table {
    /// Rows by columns.
    pub array: Array,
    pub decimal: Decimal,
    /// Whether every line is also one number with a decimal comma.
    pub may_be_one_column: bool,
}

struct Row {
    /// Where it starts in the text.
    start: usize,
    /// Trimmed, and without empty cells at the end.
    cells: StringRecord,
}

struct Sheet<'a> {
    text: &'a str,
    delimiter: u8,
}

pub fn read(text: &str, stated: Option<Decimal>) -> Result<Table, String> {
    let sheet = Sheet::new(text, stated);
    let (headings, has_labels) = sheet.headings();
    let rows = || sheet.rows().skip(headings);
    let first = rows().next().ok_or("holds no numbers")?;
    // A table need not start in the sheet's first column.
    let blank = first.cells.iter().take_while(|cell| cell.is_empty()).count();
    let (margin, width) = (blank.max(has_labels.into()), first.cells.len());
    let decimal = stated.map_or_else(|| sheet.decimal(rows(), margin), Ok)?;

    let mut values = Vec::new();
    for row in rows() {
        if row.cells.len() != width || row.cells.iter().take(blank).any(|cell| !cell.is_empty()) {
            let count = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
            let (line, first_line) = (sheet.line(&row), sheet.line(&first));
            let advice = if sheet.delimiter == b',' && width.max(row.cells.len()) == 2 { COMMA_ADVICE } else { "" };
            let (found, expected) = (count(&row), count(&first));
            return Err(format!(
                "has rows that do not line up: line {line} has {found} cells, and line {first_line} has {expected}{advice}"
            ));
        }
        for (column, cell) in row.cells.iter().enumerate().skip(margin) {
            // Beside spaces, a comma more likely separates the cells of a row above a truncated one.
            let is_doubtful = sheet.delimiter == b' ' && stated.is_none() && cell.contains(',');
            let value = decimal.parse(cell).filter(|_| !is_doubtful);
            values.push(value.ok_or_else(|| sheet.not_a_number(&row, column, is_doubtful))?);
        }
    }
    let columns = width - margin;
    let shape = vec![values.len().checked_div(columns).ok_or("holds no numbers")?, columns];
    if headings == 0 && shape[0] != columns && columns > 1 && counts_columns(&first) && all_have_points(rows().skip(1))
    {
        return Err("starts with 0, 1, …, which may be pandas' column numbers. If so, save it with header=False. If \
                    they are data, write the first as 0.0"
            .into());
    }
    let is_one_number =
        |row: Row| row.cells[0].parse::<i64>().is_ok() && row.cells[1].bytes().all(|b| b.is_ascii_digit());
    let may_be_one_column = stated.is_none() && sheet.delimiter == b',' && width == 2 && rows().all(is_one_number);
    if let Some(row) = may_be_one_column.then(|| rows().find(has_padded_second_cell)).flatten() {
        let (line, whole, fraction) = (sheet.line(&row), &row.cells[0], &row.cells[1]);
        return Err(format!("has {whole},{fraction} on line {line}, which may be one number or two. {SAY_WHICH}"));
    }
    Ok(Table { array: Array { shape, values: Values::F64(values) }, decimal, may_be_one_column })
}

const COMMA_ADVICE: &str = ". If its commas are decimal commas, say --decimal comma";
const SAY_WHICH: &str = "Say --decimal comma or --decimal point";

fn has_padded_second_cell(row: &Row) -> bool {
    row.cells[1].len() > 1 && row.cells[1].starts_with('0')
}

/// Whether the row is 0, 1, 2 and so on.
fn counts_columns(row: &Row) -> bool {
    row.cells.iter().filter(|cell| !cell.is_empty()).enumerate().all(|(column, cell)| cell == column.to_string())
}

fn all_have_points(rows: impl Iterator<Item = Row>) -> bool {
    let mut rows = rows.peekable();
    rows.peek().is_some() && rows.all(|row| row.cells.iter().all(|cell| cell.contains(['.', 'e'])))
}

/// A spreadsheet's errors, such as #N/A and #DIV/0!, are not comments.
fn is_comment(line: &str) -> bool {
    let first_cell = line.split([',', ';', '\t']).next().unwrap_or_default();
    let is_error = first_cell == "#N/A" || (first_cell.ends_with(['!', '?']) && !first_cell.contains(' '));
    line.starts_with('%') || (line.starts_with('#') && !is_error)
}

/// Whether a cell is words, and not a number, a mistyped number or a missing one.
fn is_words(cell: &str) -> bool {
    let start = cell.trim_start_matches(['-', '+', '−', '.', ',', '$', '€', '£', '(', '\'', '=']);
    let is_mistyped = start.starts_with(|c: char| c.is_ascii_digit()) && cell.matches(char::is_alphabetic).count() < 3;
    let is_missing = cell.starts_with('#') || MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell));
    cell.contains(char::is_alphabetic) && !is_mistyped && !is_missing && !Decimal::either_reads(cell)
}

impl<'a> Sheet<'a> {
    fn new(text: &'a str, stated: Option<Decimal>) -> Self {
        // Titles may hold any punctuation, so the last line of numbers decides.
        let mut lines = text.rsplit(['\n', '\r']).map(str::trim);
        let last = lines.find(|line| line.contains(char::is_alphanumeric) && !is_comment(line)).unwrap_or_default();
        let commas_separate = stated != Some(Decimal::Comma) || last.contains('"');
        let delimiter = [b';', b'\t', b','].into_iter().find(|&byte| last.contains(char::from(byte)));
        Self { text, delimiter: delimiter.filter(|&byte| byte != b',' || commas_separate).unwrap_or(b' ') }
    }

    /// The rows that are neither empty nor comments.
    fn rows(&self) -> impl Iterator<Item = Row> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.delimiter);
        builder.from_reader(self.text.as_bytes()).into_records().filter_map(|record| {
            let record = record.expect("text in memory, in rows of any length, always splits");
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let mut cells = StringRecord::with_capacity(record.as_slice().len(), record.len());
            cells.extend(record.iter().map(str::trim).filter(|cell| self.delimiter != b' ' || !cell.is_empty()));
            let last = (0..cells.len()).rfind(|&column| !cells[column].is_empty())?;
            cells.truncate(last + 1);
            let is_blank = cells.as_slice().trim_matches([',', ';']).is_empty();
            (!is_blank && !is_comment(&cells[0])).then_some(Row { start, cells })
        })
    }

    /// The number of title and header rows, and whether the first column labels the rows, as from pandas or R.
    fn headings(&self) -> (usize, bool) {
        let is_numbers =
            |row: &Row| row.cells.iter().skip(1).all(|cell| cell.is_empty() || Decimal::either_reads(cell));
        let last = self.rows().last();
        let width = last.as_ref().map_or(0, |row| row.cells.len());
        let fills_first_column = last.is_some_and(|row| !row.cells[0].is_empty());
        let (mut headings, mut has_labels) = (0, false);
        for row in self.rows() {
            let filled = || row.cells.iter().filter(|cell| !cell.is_empty());
            let is_full = row.cells.len() == width;
            if has_labels && is_full && is_numbers(&row) {
                break;
            }
            has_labels = is_full && row.cells[0].is_empty() && fills_first_column;
            let words = filled().filter(|cell| is_words(cell)).count();
            let is_heading = match is_full {
                // A row of data with one bad cell must be refused, and not passed over.
                true => 2 * words > filled().count() || (has_labels && counts_columns(&row)),
                false => words > 0 || !filled().any(Decimal::either_reads),
            };
            if !is_heading {
                return (headings, false);
            }
            headings += 1;
        }
        (headings, has_labels)
    }

    /// The decimal mark that some cell proves, or else the usual one for the delimiter.
    fn decimal(&self, rows: impl Iterator<Item = Row>, margin: usize) -> Result<Decimal, String> {
        let (usual, unusual_mark) = if self.delimiter == b';' { (Decimal::Comma, '.') } else { (Decimal::Point, ',') };
        let mut doubt = None;
        for row in rows {
            for cell in row.cells.iter().skip(margin).filter(|cell| cell.contains(['.', ','])) {
                if let Some(decimal) = Decimal::shown_by(cell) {
                    return Ok(decimal);
                }
                if doubt.is_none() && cell.contains(unusual_mark) && Decimal::either_reads(cell) {
                    doubt = Some(format!("has {cell} on line {}", self.line(&row)));
                }
            }
        }
        doubt.map_or(Ok(usual), |doubt| Err(format!("{doubt}, which may show decimals or thousands. {SAY_WHICH}")))
    }

    fn line(&self, row: &Row) -> usize {
        // A row's position is the end of the row before it.
        let bytes = self.text.as_bytes();
        let start = row.start + bytes[row.start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let count = |end: u8| bytes[..start].iter().filter(|&&byte| byte == end).count();
        count(b'\n').max(count(b'\r')) + 1
    }

    fn not_a_number(&self, row: &Row, column: usize, has_comma: bool) -> String {
        let place = format!("on line {}, column {}", self.line(row), column + 1);
        let cell: String = row.cells[column].chars().take(40).collect();
        match cell.as_str() {
            "" => format!("has an empty cell {place}. Write 0 or NaN there"),
            _ if has_comma => format!("has {cell:?} {place}, but its last line has no comma{COMMA_ADVICE}"),
            _ if Decimal::either_reads(&cell) => format!("has {cell:?} {place}, whose decimal mark is not the file's"),
            _ => format!("has {cell:?} {place}, which is not a number"),
        }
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
