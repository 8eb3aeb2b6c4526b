//! Numbers as spreadsheets write them, with a decimal point or comma and with digits in groups.

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let value = match cell.parse::<f64>() {
            Ok(value) if self == Self::Point => value,
            _ => {
                let cell = cell.replace('−', "-");
                let (whole, fraction) = cell.split_once(mark).map_or((&*cell, None), |(a, b)| (a, Some(b)));
                let separators = [other, '\'', '’', '\u{a0}', '\u{202f}'];
                let groups: Vec<&str> = whole.split(separators).collect();
                if groups.len() > 1 && !are_thousands(&groups) {
                    return None;
                }
                (groups.concat() + &fraction.map(|digits| format!(".{digits}")).unwrap_or_default()).parse().ok()?
            }
        };
        // Digits that overflow are not a way to write infinity.
        (value.is_finite() || !cell.contains(|c: char| c.is_ascii_digit())).then_some(value)
    }

    /// The only mark with which the cell is a number, if there is just one.
    pub(super) fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    pub(super) fn either_reads(cell: &str) -> bool {
        Self::Point.parse(cell).or_else(|| Self::Comma.parse(cell)).is_some()
    }
}

fn are_thousands(groups: &[&str]) -> bool {
    let first = groups[0].trim_start_matches(['-', '+']);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && digits(group))
}
