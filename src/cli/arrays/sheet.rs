//! Splits delimited text into rows, and finds where the table starts.

use super::Decimal;
use csv::StringRecord;

/// How programs write a missing value. Such a cell is refused, and never taken for a heading.
const MISSING: [&str; 7] = ["na", "n/a", "null", "none", "missing", "true", "false"];

pub struct Row {
    /// Where it starts in the text.
    start: usize,
    /// Trimmed, and without empty cells at the end.
    pub cells: StringRecord,
    /// The number of cells with those at the end.
    pub padded_len: usize,
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    /// Whether it is 0, 1, 2 and so on, as pandas names columns.
    pub fn counts_columns(&self) -> bool {
        self.filled().enumerate().all(|(column, cell)| cell == column.to_string())
    }
}

pub struct Sheet<'a> {
    text: &'a str,
    /// A space stands for any run of them.
    pub delimiter: u8,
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
    pub fn new(text: &'a str, stated: Option<Decimal>) -> Self {
        // Titles may hold any punctuation, so the last line of numbers decides.
        let mut lines = text.rsplit(['\n', '\r']).map(str::trim);
        let last = lines.find(|line| line.contains(char::is_alphanumeric) && !is_comment(line)).unwrap_or_default();
        let commas_separate = stated != Some(Decimal::Comma) || last.contains('"');
        let delimiter = b";\t,".iter().copied().find(|&byte| last.contains(char::from(byte)));
        Self { text, delimiter: delimiter.filter(|&byte| byte != b',' || commas_separate).unwrap_or(b' ') }
    }

    /// The rows that are neither empty nor comments.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.delimiter);
        builder.from_reader(self.text.as_bytes()).into_records().filter_map(|record| {
            let record = record.expect("text in memory, in rows of any length, always splits");
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let mut cells = StringRecord::with_capacity(record.as_slice().len(), record.len());
            cells.extend(record.iter().map(str::trim).filter(|cell| self.delimiter != b' ' || !cell.is_empty()));
            // In a single column, pandas writes a missing value as "".
            if record.len() == 1 && record[0].is_empty() {
                return Some(Row { start, cells: record, padded_len: 1 });
            }
            let last = (0..cells.len()).rfind(|&column| !cells[column].is_empty())?;
            cells.truncate(last + 1);
            let is_blank = cells.as_slice().trim_matches([',', ';']).is_empty();
            (!is_blank && !is_comment(&cells[0])).then_some(Row { start, cells, padded_len: record.len() })
        })
    }

    /// The number of title and header rows, and whether the first column labels the rows, as from pandas or R.
    pub fn headings(&self) -> (usize, bool) {
        let is_numbers =
            |row: &Row| row.cells.iter().skip(1).all(|cell| cell.is_empty() || Decimal::either_reads(cell));
        let last = self.rows().last();
        let width = last.as_ref().map_or(0, |row| row.cells.len());
        let may_have_labels = width > 1 && last.is_some_and(|row| !row.cells[0].is_empty());
        let (mut headings, mut has_labels) = (0, false);
        for row in self.rows() {
            let is_full = row.cells.len() == width;
            if has_labels && is_full && is_numbers(&row) {
                break;
            }
            has_labels = is_full && row.cells[0].is_empty() && may_have_labels;
            let words = row.filled().filter(|cell| is_words(cell)).count();
            let is_heading = match is_full {
                // A row of data with one bad cell must be refused, and not passed over.
                true => 2 * words > row.filled().count() || (has_labels && row.counts_columns()),
                false => words > 0 || !row.filled().any(Decimal::either_reads),
            };
            if !is_heading {
                return (headings, false);
            }
            headings += 1;
        }
        (headings, has_labels)
    }

    pub fn line(&self, row: &Row) -> usize {
        // A row's position is the end of the row before it.
        let bytes = self.text.as_bytes();
        let start = row.start + bytes[row.start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let count = |end: u8| bytes[..start].iter().filter(|&&byte| byte == end).count();
        count(b'\n').max(count(b'\r')) + 1
    }
}
