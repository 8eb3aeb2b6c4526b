// A Householder reflector, which takes the vector (α, x) to (β, 0). It is I − τvvᵀ with v = (1, x·inverse), as LAPACK's
// larfg makes it, and also I − weight·hhᵀ with h = (head, x).
struct Reflector {
    beta: real,
    tau: real,
    inverse: real,
    weight: real,
    head: real,
}

// `squares` is ‖x‖², so the vector must be near unit size. If `is_clear`, x counts as zero and nothing is reflected.
fn reflector(alpha: real, squares: real, is_clear: bool) -> Reflector {
    let norm = square_root(fma(alpha, alpha, squares));
    let gap = abs(alpha) + norm.value;
    let area = gap * norm.value;
    let sign = with_high_bits(0.0, high_bits(1.0) | (high_bits(alpha) & SIGN_BIT));
    return Reflector(
        select(-sign * norm.value, alpha, is_clear),
        select(divide(gap, norm), real(0.0), is_clear),
        select(sign * divide(1.0, Divisor(gap, 1.0 / gap)), real(0.0), is_clear),
        select(divide(1.0, Divisor(area, 1.0 / area)), real(0.0), is_clear),
        select(sign * gap, real(0.0), is_clear),
    );
}
