// Products of 3-vectors and 3×3 matrices with every fma written out. The built-in ones round as the driver pleases.

fn dot3(a: vec3<real>, b: vec3<real>) -> real {
    return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

fn cross3(a: vec3<real>, b: vec3<real>) -> vec3<real> {
    return fma(a.yzx, b.zxy, -(a.zxy * b.yzx));
}

// a × b + c
fn cross_add(a: vec3<real>, b: vec3<real>, c: vec3<real>) -> vec3<real> {
    return fma(a.yzx, b.zxy, fma(-a.zxy, b.yzx, c));
}

// s·v + c
fn scale_add(s: real, v: vec3<real>, c: vec3<real>) -> vec3<real> {
    return fma(vec3(s), v, c);
}

fn matrix_vector(m: mat3x3<real>, v: vec3<real>) -> vec3<real> {
    return scale_add(v.x, m[0], scale_add(v.y, m[1], v.z * m[2]));
}

// The matrix [v], for which [v]x = v × x.
fn skew(v: vec3<real>) -> mat3x3<real> {
    return mat3x3<real>(0.0, v.z, -v.y, -v.z, 0.0, v.x, v.y, -v.x, 0.0);
}
