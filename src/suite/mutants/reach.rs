//! Finds the sites that a kernel renders into code that its entry point can reach.

use super::sites::{Site, is_word};
use crate::suite::survey::Rendering;
use glass::shaders::{render, templates};
use minijinja::Environment;
use std::collections::HashMap;
use std::sync::Arc;

/// A site's number stands between two of these.
const MARK: char = '\u{1}';

pub struct Tracer(Environment<'static>);

/// A declaration at module scope.
#[derive(Default)]
struct Declaration {
    text: String,
    sites: Vec<usize>,
}

impl Tracer {
    pub fn new(sites: Arc<[Site]>) -> Self {
        Self(templates(move |file, text| {
            let mut marked = text.to_string();
            for (index, site) in sites.iter().enumerate().rev().filter(|(_, site)| site.file == file) {
                marked.insert_str(site.span.start, &format!("{MARK}{index}{MARK}"));
            }
            marked
        }))
    }

    /// The indices of the kernel's sites in order, and the length of its text with every call inlined.
    pub fn trace(&self, kernel: &Rendering) -> glass::Result<(Vec<usize>, usize)> {
        Ok(reachable(&render(&self.0, &kernel.shader, kernel.variables.clone())?, kernel.exported.as_deref()))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

fn reachable(marked: &str, exported: Option<&str>) -> (Vec<usize>, usize) {
    let (mut named, mut pending) = (HashMap::new(), Vec::new());
    let (mut current, mut depth) = (Declaration::default(), 0);
    for line in marked.lines().map(|line| line.split("//").next().unwrap_or_default().trim()) {
        for (index, piece) in line.split(MARK).enumerate() {
            if index % 2 == 1 { current.sites.extend(piece.parse::<usize>()) } else { current.text.push_str(piece) }
        }
        current.text.push('\n');
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        if depth == 0 && line.ends_with(['}', ';']) {
            let declaration = std::mem::take(&mut current);
            // The entry point starts with its attributes, so it has no name here, and is kept like types and variables.
            let name = match Vec::from_iter(words(&declaration.text).take(2))[..] {
                ["fn" | "const", name] if Some(name) != exported => Some(name.to_string()),
                _ => None,
            };
            match name {
                Some(name) => drop(named.insert(name, declaration)),
                None => pending.push(declaration),
            }
        }
    }
    let (mut sites, mut lengths) = (Vec::new(), HashMap::new());
    let length = pending.iter().map(|root| inlined_length(root, &named, &mut lengths)).sum();
    for declaration in pending.iter().chain(lengths.keys().map(|name| &named[*name])) {
        sites.extend(&declaration.sites);
    }
    sites.sort_unstable();
    sites.dedup();
    (sites, length)
}

/// `lengths` gains every declaration that this one needs.
fn inlined_length<'a>(
    declaration: &'a Declaration,
    named: &'a HashMap<String, Declaration>,
    lengths: &mut HashMap<&'a str, usize>,
) -> usize {
    let mut length = declaration.text.len();
    // The first two words are its kind and its own name.
    for (name, needed) in words(&declaration.text).skip(2).filter_map(|word| named.get_key_value(word)) {
        if !lengths.contains_key(name.as_str()) {
            // A local may have the name of its function.
            lengths.insert(name, 0);
            let inner = inlined_length(needed, named, lengths);
            lengths.insert(name, inner);
        }
        length += lengths[name.as_str()];
    }
    length
}

#[cfg(test)]
mod tests {
    #[test]
    fn sites_in_functions_that_nothing_calls_are_left_out() {
        let wgsl = "const C = ~3~1u;\nfn unused() { ~0~-1; }\nfn used() {\n{ ~1~-C; }\n}\n@compute\nfn main() { ~2~-used(); } // unused";
        assert_eq!(super::reachable(&wgsl.replace('~', "\u{1}"), None).0, [1, 2, 3]);
    }
}
