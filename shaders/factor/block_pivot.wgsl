// One row of the inverse of a 2×2 block of D, which lies in the operand `a`. The block is divided by its off-diagonal
// entry first, or its determinant would overflow.
struct BlockRow {
    coupling: Pivot,
    // The other row's diagonal entry, and the determinant, after that division. The determinant of a bad block is 0.
    opposite: real,
    determinant: real,
    by: Pivot,
}

fn block_row(i: u32, partner: u32) -> BlockRow {
    let stored = a_get(max(i, partner), min(i, partner));
    let coupling = as_pivot(stored);
    let opposite = over(a_get(partner, partner), coupling);
    let determinant = select(real(0.0), fma(over(a_get(i, i), coupling), opposite, -1.0), is_usable(stored));
    return BlockRow(coupling, opposite, determinant, as_pivot(determinant));
}

fn through_block(row: BlockRow, own: real, other: real) -> real {
    return over(fma(row.opposite, over(own, row.coupling), -over(other, row.coupling)), row.by);
}
