//! The small changes that can be made to the WGSL in a template.

use serde::Serialize;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Sign,
    Comparison,
    Bound,
    Index,
    Constant,
    Barrier,
}

/// Operators as the shaders space them, which tells `a < b` from `array<real>`.
const OPERATORS: [(&str, &str, Change); 16] = [
    (" + ", " - ", Change::Sign),
    (" - ", " + ", Change::Sign),
    (" += ", " -= ", Change::Sign),
    (" -= ", " += ", Change::Sign),
    (" < ", " >= ", Change::Comparison),
    (" > ", " <= ", Change::Comparison),
    (" <= ", " > ", Change::Comparison),
    (" >= ", " < ", Change::Comparison),
    (" == ", " != ", Change::Comparison),
    (" != ", " == ", Change::Comparison),
    (" && ", " || ", Change::Comparison),
    (" || ", " && ", Change::Comparison),
    (" < ", " <= ", Change::Bound),
    (" > ", " >= ", Change::Bound),
    (" <= ", " < ", Change::Bound),
    (" >= ", " > ", Change::Bound),
];
const COMPONENTS: [(&str, &str); 4] = [(".x", ".y"), (".y", ".x"), (".z", ".x"), (".w", ".x")];
const BARRIERS: [&str; 3] = ["workgroupBarrier();", "storageBarrier();", "subgroupBarrier();"];

#[derive(Clone, Debug)]
pub struct Site {
    pub file: &'static str,
    text: &'static str,
    pub span: Range<usize>,
    replacement: String,
    pub change: Change,
}

impl Site {
    /// `FILE:LINE:COLUMN:CHANGE`
    pub fn name(&self) -> String {
        let (line, column) =
            (self.text[..self.span.start].matches('\n').count() + 1, self.span.start - self.line_start() + 1);
        format!("{}:{line}:{column}:{}", self.file, format!("{:?}", self.change).to_lowercase())
    }

    fn line_start(&self) -> usize {
        self.text[..self.span.start].rfind('\n').map_or(0, |at| at + 1)
    }

    pub fn next_line(&self) -> &str {
        self.text[self.span.start..].lines().nth(1).unwrap_or_default()
    }

    /// The whole template after the change.
    pub fn mutated(&self) -> String {
        [&self.text[..self.span.start], &self.replacement, &self.text[self.span.end..]].concat()
    }

    /// The line before and after the change.
    pub fn lines(&self) -> [String; 2] {
        [self.text, &self.mutated()]
            .map(|text| text[self.line_start()..].lines().next().unwrap_or_default().trim().into())
    }
}

/// `text` with `filler` in place of every byte from an `open` to its `close`.
fn masked(text: &str, open: &str, close: &str, filler: &str) -> String {
    let mut result = text.to_string();
    let mut from = 0;
    while let Some(start) = result[from..].find(open).map(|at| from + at) {
        from = result[start..].find(close).map_or(text.len(), |at| start + at + close.len());
        result.replace_range(start..from, &filler.repeat(from - start));
    }
    result
}

pub(super) fn without_comments(wgsl: &str) -> String {
    masked(wgsl, "//", "\n", "\n")
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Every site in a template. The template's own logic and its comments have none.
pub fn sites(file: &'static str, text: &'static str) -> Vec<Site> {
    let uncommented = masked(text, "{#", "#}", "\n");
    // An expression may yield a part of a name, so it stands as one.
    let wgsl = without_comments(&masked(&masked(&uncommented, "{%", "%}", "\n"), "{{", "}}", "_"));
    let mut sites = Vec::new();
    let mut add = |start: usize, old: &str, new: &str, change| {
        sites.push(Site { file, text, span: start..start + old.len(), replacement: new.into(), change });
    };
    for (old, new, change) in OPERATORS {
        for (at, _) in
            wgsl.match_indices(old).filter(|(at, _)| change != Change::Bound || compares_integers(&wgsl, *at))
        {
            add(at + 1, old.trim(), new.trim(), change);
        }
    }
    for (at, _) in wgsl.match_indices('-') {
        let is_unary = wgsl[..at].ends_with(['(', ' ']) && wgsl[at + 1..].starts_with(|c| is_word(c) || c == '(');
        is_unary.then(|| add(at, "-", "", Change::Sign));
    }
    for (old, new) in COMPONENTS {
        let found = wgsl.match_indices(old).filter(|(at, _)| !wgsl[at + 2..].starts_with(is_word));
        found.for_each(|(at, _)| add(at + 1, &old[1..], &new[1..], Change::Index));
    }
    let in_token = |c| is_word(c) || c == '.';
    for (at, _) in wgsl.match_indices(|c: char| c.is_ascii_digit()).filter(|(at, _)| !wgsl[..*at].ends_with(in_token)) {
        let (before, rest) = wgsl.split_at(at);
        let token = rest.split(|c| !in_token(c)).next().unwrap_or_default();
        let is_subscript = before.ends_with('[') && rest[token.len()..].starts_with(']');
        if let Some(number) = token.strip_suffix('u').and_then(|digits| digits.parse::<u64>().ok()) {
            add(at, token, &format!("{}u", number + 1), Change::Index);
        } else if let Some(number) = token.parse::<u64>().ok().filter(|_| is_subscript) {
            add(at, token, &(number ^ 1).to_string(), Change::Index);
        } else if let Some(number) = token.parse::<f64>().ok().filter(|_| token.contains('.')) {
            add(at, token, &format!("{:?}", if number == 0.0 { 1.0 } else { 2.0 * number }), Change::Constant);
        }
    }
    // Templates also write barriers from within their expressions.
    for barrier in BARRIERS {
        uncommented.match_indices(barrier).for_each(|(at, _)| add(at, barrier, "", Change::Barrier));
    }
    sites.sort_by_key(|site| site.span.start);
    sites
}

/// Between reals, `<` and `<=` seldom differ in more than which of two right answers is taken.
fn compares_integers(wgsl: &str, at: usize) -> bool {
    let right = wgsl[at..].split(['{', ';', '&', '|', ',', '\n']).next().unwrap_or_default();
    let is_unsigned = |word: &str| word.ends_with('u') && word.starts_with(|c: char| c.is_ascii_digit() || c == '_');
    let in_loop_header = wgsl[..at].rsplit(['\n', '{']).next().is_some_and(|left| left.contains("for ("));
    in_loop_header || right.contains("params.") || right.split(|c| !is_word(c)).any(is_unsigned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_wgsl_is_changed() {
        let text = "{# a + b #}\n{% if n < 2 %} // x - 1.0\nif i < {{ n + 1 }}u { v2[0] = -p.x * 0.5; }\n{{ \"workgroupBarrier();\" }}";
        let found: Vec<_> =
            sites("f", text).iter().map(|site| format!("{} {}", site.name(), site.lines()[1])).collect();
        let expected = [
            "f:3:6:comparison if i >= {{ n + 1 }}u { v2[0] = -p.x * 0.5; }",
            "f:3:6:bound if i <= {{ n + 1 }}u { v2[0] = -p.x * 0.5; }",
            "f:3:26:index if i < {{ n + 1 }}u { v2[1] = -p.x * 0.5; }",
            "f:3:31:sign if i < {{ n + 1 }}u { v2[0] = p.x * 0.5; }",
            "f:3:34:index if i < {{ n + 1 }}u { v2[0] = -p.y * 0.5; }",
            "f:3:38:constant if i < {{ n + 1 }}u { v2[0] = -p.x * 1.0; }",
            "f:4:5:barrier {{ \"\" }}",
        ];
        assert_eq!(found, expected);
    }
}
