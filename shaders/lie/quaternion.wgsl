// The algebra of Hamilton quaternions, as vec4(x, y, z, w). Needs common/vector.wgsl.

fn quat_mul(a: vec4<real>, b: vec4<real>) -> vec4<real> {
    return vec4(cross_add(a.xyz, b.xyz, scale_add(a.w, b.xyz, b.w * a.xyz)), fma(a.w, b.w, -dot3(a.xyz, b.xyz)));
}

fn quat_conj(q: vec4<real>) -> vec4<real> {
    return vec4(-q.xyz, q.w);
}

// Whichever of q and −q has w ≥ 0.
fn quat_canonical(q: vec4<real>) -> vec4<real> {
    return select(q, -q, q.w < 0.0);
}

// q/‖q‖, for a q whose squares neither overflow nor underflow.
fn quat_renormalize(q: vec4<real>) -> vec4<real> {
    return q * divide(1.0, square_root(fma(q.w, q.w, dot3(q.xyz, q.xyz))));
}

fn quat_rotate(q: vec4<real>, p: vec3<real>) -> vec3<real> {
    let turned = cross3(q.xyz, p);
    return scale_add(2.0, cross_add(q.xyz, turned, q.w * turned), p);
}

fn quat_to_rot(q: vec4<real>) -> mat3x3<real> {
    let twice = 2.0 * q.xyz;
    let diagonal = fma(-twice.yzx, q.yzx, fma(-twice.zxy, q.zxy, vec3<real>(1.0)));
    let plus = fma(twice.yzx, q.zxy, q.w * twice);
    let minus = fma(twice.yzx, q.zxy, -(q.w * twice));
    return mat3x3<real>(diagonal.x, plus.z, minus.y, minus.z, diagonal.y, plus.x, plus.y, minus.x, diagonal.z);
}

// Shepperd's method: r gives the matrix 4qqᵀ, and q is any of its rows over twice the root of that row's diagonal entry.
fn rot_to_quat(r: mat3x3<real>) -> vec4<real> {
    let diagonal = vec3(r[0].x, r[1].y, r[2].z);
    let below = vec3(r[1].z, r[2].x, r[0].y);
    let above = vec3(r[2].y, r[0].z, r[1].x);
    let sums = below + above;
    let with_w = below - above;
    let trace = diagonal.x + diagonal.y + diagonal.z;
    let squares = fma(vec3<real>(2.0), diagonal, vec3(1.0 - trace));
    var square = squares.z;
    var row = vec4(sums.y, sums.x, square, with_w.z);
    if trace > 0.0 {
        square = 1.0 + trace;
        row = vec4(with_w, square);
    } else if diagonal.x > diagonal.y && diagonal.x > diagonal.z {
        square = squares.x;
        row = vec4(square, sums.z, sums.y, with_w.x);
    } else if diagonal.y > diagonal.z {
        square = squares.y;
        row = vec4(sums.z, square, sums.x, with_w.y);
    }
    return quat_canonical(row * divide(0.5, square_root(square)));
}
