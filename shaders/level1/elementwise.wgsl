// The functions that level1/map.wgsl applies.

fn axpy(alpha: real, x: real, y: real) -> real {
    return select(fma(alpha, x, y), y, alpha == 0.0);
}

fn copy(x: real) -> real {
    return x;
}
