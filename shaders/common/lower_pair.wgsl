// The row and column of a lower triangle's entry `index`, counting by rows.
fn lower_pair(index: u32) -> vec2<u32> {
    var row = u32(sqrt(2.0 * f32(index)));
    row -= u32(row * (row + 1u) / 2u > index);
    return vec2(row, index - row * (row + 1u) / 2u);
}
