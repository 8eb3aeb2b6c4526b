//! Bounds a mutant's loops, since a kernel that never ends would take the device with it.

use super::sites::{is_word, without_comments};

/// Every kernel stays under this many iterations per invocation, as Mesa demands.
const FUEL: &str = "
var<private> fuel_burnt: u32;
fn is_out_of_fuel() -> bool { fuel_burnt += 1u; return fuel_burnt > 65535u; }
";

pub fn bounded(wgsl: &str) -> String {
    let mut result = String::new();
    for piece in without_comments(wgsl).split_inclusive('{') {
        result.push_str(piece);
        // No loop's header holds a brace, so the next one opens its body.
        if piece.split(|c| !is_word(c)).any(|word| matches!(word, "for" | "while" | "loop")) {
            result.push_str(" if is_out_of_fuel() { break; }");
        }
    }
    result + FUEL
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kind_of_loop_gets_an_exit() {
        let bounded = super::bounded("fn before() { for (;;) { while a { loop { if b { // for {\n} } } } }");
        let expected = "fn before() { for (;;) {@ while a {@ loop {@ if b { ";
        assert!(bounded.starts_with(&expected.replace('@', " if is_out_of_fuel() { break; }")), "{bounded}");
        assert_eq!(bounded.matches("break").count(), 3);
    }
}
