//! Bounds a mutant's loops, since a kernel that never ends would take the device with it.
//!
//! A change of operator or constant leaves a condition depending on the same values, so what was uniform stays so, and
//! all lanes still meet at every barrier. Each loop has its own fuel to keep that so: a lane that has run dry in a loop
//! of its own still goes round the loop that holds a barrier.

use super::sites::{is_word, without_comments};

const COUNTER: &str = "var<private> fuel_burnt_#: u32;\n";
/// Few cases need more turns of one loop, and so many of the longest loop take about a second.
const EXIT: &str = " if fuel_burnt_# == 8191u { break; } fuel_burnt_#++;";

pub fn bounded(wgsl: &str) -> String {
    let (mut result, mut counters) = (String::new(), String::new());
    for (index, piece) in without_comments(wgsl).split_inclusive('{').enumerate() {
        result.push_str(piece);
        // No loop's header holds a brace, so the next one opens its body.
        if piece.split(|c| !is_word(c)).any(|word| matches!(word, "for" | "while" | "loop")) {
            result.push_str(&EXIT.replace('#', &index.to_string()));
            counters.push_str(&COUNTER.replace('#', &index.to_string()));
        }
    }
    result + &counters
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kind_of_loop_gets_an_exit_of_its_own() {
        let bounded = super::bounded("fn before() { for (;;) { while a { loop { if b { // for {\n} } } } }");
        let [first, second, third] = ["1", "2", "3"].map(|index| super::EXIT.replace('#', index));
        let expected = format!("fn before() {{ for (;;) {{{first} while a {{{second} loop {{{third} if b {{ ");
        assert!(bounded.starts_with(&expected), "{bounded}");
        assert_eq!([bounded.matches("break").count(), bounded.matches("var<private>").count()], [3, 3]);
    }
}
