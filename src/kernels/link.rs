//! Cuts WGSL down to what one function needs, and renames that so that it can join any other module.
//!
//! This works on the text, since a pass through naga would lose the comments. The text is glass's own: each declaration
//! starts on a line of its own, and there are only line comments.

use std::collections::{HashMap, HashSet};

const INDENT: usize = 4;

struct Declaration<'a> {
    keyword: &'a str,
    name: &'a str,
    /// The comment that stands apart above it and its neighbours.
    heading: Vec<&'a str>,
    comment: Vec<&'a str>,
    /// Each line, with the number of blocks around it.
    code: Vec<(usize, &'a str)>,
}

/// The function `root` of `source` as `name`, with all that it needs as `name__*`. Aliases are spelled out, since naga
/// takes an aliased array, or an array of an alias, for another type than the caller's.
pub(super) fn link(source: &str, root: &str, name: &str) -> String {
    let declarations = split(source);
    let by_name: HashMap<_, _> = declarations.iter().map(|declaration| (declaration.name, declaration)).collect();
    let mut linker = Linker { by_name, root, name, needed: HashSet::from([root]), waiting: vec![root] };
    let mut linked = HashMap::new();
    while let Some(next) = linker.waiting.pop() {
        let declaration = linker.by_name[next];
        let lines = declaration.code.iter().map(|(depth, line)| {
            // Macros know nothing of the depth at which they are called.
            let missing = (INDENT * depth).saturating_sub(line.len() - line.trim_start().len());
            " ".repeat(if line.is_empty() { 0 } else { missing })
                + &linker.rename(line, declaration.keyword == "struct")
        });
        linked.insert(next, lines.collect::<Vec<_>>());
    }
    let (mut lines, mut heading, mut was_short) = (Vec::new(), &[][..], false);
    for declaration in &declarations {
        let Some(code) = linked.get(declaration.name) else { continue };
        let is_short = code.len() == 1 && declaration.comment.is_empty();
        if heading != declaration.heading {
            (heading, was_short) = (&declaration.heading, false);
            // A file's heading ends with the files that it needs, which mean nothing here.
            lines.push("");
            lines.extend(heading.iter().filter_map(|line| line.split(" Needs ").next()).filter(|line| *line != "//"));
        }
        lines.extend((!is_short || !was_short).then_some(""));
        lines.extend(declaration.comment.iter().copied().chain(code.iter().map(String::as_str)));
        was_short = code.len() == 1;
    }
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n") + "\n"
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn without_comment(line: &str) -> &str {
    line.split("//").next().unwrap_or_default()
}

fn split(source: &str) -> Vec<Declaration<'_>> {
    let (mut declarations, mut heading, mut comment) = (Vec::new(), Vec::new(), Vec::new());
    let mut lines = source.lines().map(str::trim_end);
    while let Some(first) = lines.next() {
        if first.starts_with("//") {
            comment.push(first);
        } else if !first.is_empty() {
            let mut words = first.split(|character| !is_in_word(character)).filter(|word| !word.is_empty());
            let keyword = words.next().unwrap_or_default();
            let name = words.nth(usize::from(keyword == "var")).unwrap_or_default();
            let (mut code, mut depth) = (Vec::new(), 0);
            for line in std::iter::once(first).chain(&mut lines) {
                let bare = without_comment(line).trim();
                code.push((depth - usize::from(bare.starts_with('}')), line));
                depth = depth + bare.matches('{').count() - bare.matches('}').count();
                if depth == 0 && bare.ends_with([';', '}']) {
                    break;
                }
            }
            let (heading, comment) = (heading.clone(), std::mem::take(&mut comment));
            declarations.push(Declaration { keyword, name, heading, comment, code });
        } else if !comment.is_empty() {
            heading = std::mem::take(&mut comment);
        }
    }
    declarations
}

struct Linker<'a> {
    by_name: HashMap<&'a str, &'a Declaration<'a>>,
    root: &'a str,
    name: &'a str,
    needed: HashSet<&'a str>,
    waiting: Vec<&'a str>,
}

impl Linker<'_> {
    /// Gives a line's global names their new spelling, and notes that they are needed. A local that hides a global is
    /// renamed with it, which keeps the meaning.
    fn rename(&mut self, line: &str, in_struct: bool) -> String {
        let (mut rest, comment) = line.split_at(without_comment(line).len());
        let mut renamed = String::new();
        while let Some(start) = rest.find(is_in_word) {
            renamed += &rest[..start];
            let length = rest[start..].find(|character| !is_in_word(character)).unwrap_or(rest.len() - start);
            let (word, after) = rest[start..].split_at(length);
            let is_member = renamed.ends_with('.') || (in_struct && after.starts_with(':'));
            renamed += &match self.by_name.get(word).copied().filter(|_| !is_member) {
                None => word.into(),
                Some(alias) if alias.keyword == "alias" => {
                    self.rename(alias.code[0].1.split(['=', ';']).nth(1).unwrap_or_default().trim(), false)
                }
                Some(_) if word == self.root => self.name.into(),
                Some(global) => {
                    self.waiting.extend(self.needed.insert(global.name).then_some(global.name));
                    format!("{}__{word}", self.name)
                }
            };
            rest = after;
        }
        renamed + rest + comment
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_needed_stays_and_only_globals_are_renamed() {
        let source = "\
alias real = f32;
alias Row = array<real, 2>;
// Sizes. Needs other.wgsl.

const size = 0x1.8p1; // a size {
const unused = 1;
var<private> turn: u32;
struct Pair { size: real, row: Row }
// Gives a size.
fn root(pair: Pair) -> real {
turn++;
    return pair.size * size;
}
";
        let linked = "
// Sizes.

const my__size = 0x1.8p1; // a size {
var<private> my__turn: u32;
struct my__Pair { size: f32, row: array<f32, 2> }

// Gives a size.
fn my(pair: my__Pair) -> f32 {
    my__turn++;
    return pair.size * my__size;
}
";
        assert_eq!(super::link(source, "root", "my"), linked);
    }
}
