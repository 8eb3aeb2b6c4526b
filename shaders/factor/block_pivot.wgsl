// One row of the inverse of a 2×2 block of D. The block is divided by its off-diagonal entry first, or its determinant
// would overflow.
struct BlockRow {
    coupling: Pivot,
    // The other row's diagonal entry, and the determinant, after that division. The determinant of a bad block is 0.
    opposite: real,
    determinant: real,
    by: Pivot,
}

fn inverse_row(diagonal: real, other_diagonal: real, off_diagonal: real) -> BlockRow {
    let coupling = as_pivot(off_diagonal);
    let opposite = over(other_diagonal, coupling);
    let determinant = select(real(0.0), fma(over(diagonal, coupling), opposite, -1.0), is_usable(off_diagonal));
    return BlockRow(coupling, opposite, determinant, as_pivot(determinant));
}

// For a block that lies in the operand `a`.
fn block_row(i: u32, partner: u32) -> BlockRow {
    return inverse_row(a_get(i, i), a_get(partner, partner), a_get(max(i, partner), min(i, partner)));
}

fn through_block(row: BlockRow, own: real, other: real) -> real {
    return over(fma(row.opposite, over(own, row.coupling), -over(other, row.coupling)), row.by);
}
