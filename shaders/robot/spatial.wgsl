// Featherstone's spatial algebra, angular part first. Needs common/vector.wgsl.
// A 6×6 matrix is indexed by row first. An inertia is the mass, the first moment, and then xx, xy, xz, yy, yz and zz
// about the frame's origin. These types have no aliases because naga takes an array's alias for another type.

fn angular(x: array<real, 6>) -> vec3<real> {
    return vec3(x[0], x[1], x[2]);
}

fn linear(x: array<real, 6>) -> vec3<real> {
    return vec3(x[3], x[4], x[5]);
}

fn spatial(top: vec3<real>, bottom: vec3<real>) -> array<real, 6> {
    return array<real, 6>(top.x, top.y, top.z, bottom.x, bottom.y, bottom.z);
}

// α·(top, bottom) + βy
fn spatial_update(top: vec3<real>, bottom: vec3<real>, y: array<real, 6>, alpha: real, beta: real) -> array<real, 6> {
    return spatial(scale_add(beta, angular(y), alpha * top), scale_add(beta, linear(y), alpha * bottom));
}

fn spatial_rows(left: mat3x3<real>, right: mat3x3<real>) -> array<array<real, 6>, 3> {
    let l = transpose(left);
    let r = transpose(right);
    return array<array<real, 6>, 3>(spatial(l[0], r[0]), spatial(l[1], r[1]), spatial(l[2], r[2]));
}

// [a, b; c, d]
fn spatial_blocks(a: mat3x3<real>, b: mat3x3<real>, c: mat3x3<real>, d: mat3x3<real>) -> array<array<real, 6>, 6> {
    let top = spatial_rows(a, b);
    let bottom = spatial_rows(c, d);
    return array<array<real, 6>, 6>(top[0], top[1], top[2], bottom[0], bottom[1], bottom[2]);
}

fn motion_cross(m: array<real, 6>) -> array<array<real, 6>, 6> {
    return spatial_blocks(skew(angular(m)), mat3x3<real>(), skew(linear(m)), skew(angular(m)));
}

// An `axis` of 0 uses x, and k + 1 the k-th unit vector in its place.
fn motion_cross_mul(m: array<real, 6>, x: array<real, 6>, y: array<real, 6>, alpha: real, beta: real, axis: u32) -> array<real, 6> {
    let top = select(vec3<real>(vec3(axis) == vec3(1u, 2u, 3u)), angular(x), axis == 0u);
    let bottom = select(vec3<real>(vec3(axis) == vec3(4u, 5u, 6u)), linear(x), axis == 0u);
    return spatial_update(cross3(angular(m), top), cross_add(linear(m), top, cross3(angular(m), bottom)), y, alpha, beta);
}

fn force_cross(m: array<real, 6>) -> array<array<real, 6>, 6> {
    return spatial_blocks(skew(angular(m)), skew(linear(m)), mat3x3<real>(), skew(angular(m)));
}

fn force_cross_mul(m: array<real, 6>, f: array<real, 6>, y: array<real, 6>, alpha: real, beta: real) -> array<real, 6> {
    let moment = cross_add(angular(m), angular(f), cross3(linear(m), linear(f)));
    return spatial_update(moment, cross3(angular(m), linear(f)), y, alpha, beta);
}

fn force_cross_dual(f: array<real, 6>) -> array<array<real, 6>, 6> {
    return spatial_blocks(skew(-angular(f)), skew(-linear(f)), skew(-linear(f)), mat3x3<real>());
}

// −E[r]
fn transform_coupling(E: mat3x3<real>, r: vec3<real>) -> mat3x3<real> {
    let rows = transpose(E);
    return transpose(mat3x3<real>(cross3(r, rows[0]), cross3(r, rows[1]), cross3(r, rows[2])));
}

fn motion_transform(E: mat3x3<real>, r: vec3<real>) -> array<array<real, 6>, 6> {
    return spatial_blocks(E, mat3x3<real>(), transform_coupling(E, r), E);
}

fn force_transform(E: mat3x3<real>, r: vec3<real>) -> array<array<real, 6>, 6> {
    return spatial_blocks(E, transform_coupling(E, r), mat3x3<real>(), E);
}

// Transforms the part of a spatial vector that is the same at every point, and the part that is not.
fn transform_parts(E: mat3x3<real>, r: vec3<real>, free: vec3<real>, moment: vec3<real>, inverse: bool) -> mat2x3<real> {
    if inverse {
        let turned = matrix_vector(transpose(E), free);
        return mat2x3<real>(turned, cross_add(r, turned, matrix_vector(transpose(E), moment)));
    }
    return mat2x3<real>(matrix_vector(E, free), matrix_vector(E, cross_add(free, r, moment)));
}

fn motion_transform_mul(E: mat3x3<real>, r: vec3<real>, m: array<real, 6>, y: array<real, 6>, alpha: real, beta: real, inverse: bool) -> array<real, 6> {
    let parts = transform_parts(E, r, angular(m), linear(m), inverse);
    return spatial_update(parts[0], parts[1], y, alpha, beta);
}

fn force_transform_mul(E: mat3x3<real>, r: vec3<real>, f: array<real, 6>, y: array<real, 6>, alpha: real, beta: real, inverse: bool) -> array<real, 6> {
    let parts = transform_parts(E, r, linear(f), angular(f), inverse);
    return spatial_update(parts[1], parts[0], y, alpha, beta);
}

fn first_moment(i: array<real, 10>) -> vec3<real> {
    return vec3(i[1], i[2], i[3]);
}

fn rotational_inertia(i: array<real, 10>) -> mat3x3<real> {
    return mat3x3<real>(i[4], i[5], i[6], i[5], i[7], i[8], i[6], i[8], i[9]);
}

fn spatial_inertia(inertia: array<real, 10>) -> array<array<real, 6>, 6> {
    let h = first_moment(inertia);
    let mass = mat3x3<real>(inertia[0], 0.0, 0.0, 0.0, inertia[0], 0.0, 0.0, 0.0, inertia[0]);
    return spatial_blocks(rotational_inertia(inertia), skew(h), skew(-h), mass);
}

fn spatial_inertia_mul(inertia: array<real, 10>, m: array<real, 6>, y: array<real, 6>, alpha: real, beta: real) -> array<real, 6> {
    let h = first_moment(inertia);
    let moment = cross_add(h, linear(m), matrix_vector(rotational_inertia(inertia), angular(m)));
    return spatial_update(moment, cross_add(angular(m), h, inertia[0] * linear(m)), y, alpha, beta);
}
