"""Quaternions, SO(3), SE(3), pose errors and angles.

Pinocchio loses digits at small angles, so it serves from θ = 1 up. Below that, and for Hessians, mpmath takes the
exponentials of the algebra's matrices, which shares no formula with the shaders.
"""

from collections.abc import Callable, Iterator
from typing import Any

import mpmath as mp
import numpy as np
import pinocchio as pin
from numpy.typing import NDArray
from scipy.spatial.transform import RigidTransform, Rotation

Array = NDArray[np.float64]
Case = dict[str, Any]

SMALL = [0, 1e-9, 1.3e-4, 1e-2, 0.7]
LARGE = [1.0, 2.2, 3.1]


def case(source: str, op: str, args: list[Any], expected: Any, **options: Any) -> Case:
    expect = expected if isinstance(expected, dict) else {"result": expected}
    return {"label": source, "op": op, "args": args, **options, "expect": expect}


def each(function: Callable[..., Any], *batches: Array) -> Array:
    return np.array([function(*problem) for problem in zip(*batches, strict=True)])


def tangents(angles: list[float], seed: int) -> tuple[Array, Array]:
    rho, axes = np.random.default_rng(seed).uniform(-1, 1, (2, len(angles), 3))
    return rho.round(3), axes / np.linalg.norm(axes, axis=1, keepdims=True) * np.array(angles)[:, None]


def split(tangent: Array) -> dict[str, Array]:
    return {"rho": tangent[:, :3], "phi": tangent[:, 3:]}


def from_scipy(order: str) -> Iterator[Case]:
    def quat(rotation: Rotation, canonical: bool = False) -> Array:
        return np.asarray(rotation.as_quat(canonical, scalar_first=order == "wxyz"))

    def pose(transform: RigidTransform, rotation: Rotation) -> Array:
        """A transform forgets the sign of its quaternion, so that comes from the rotations alone."""
        return np.hstack([transform.translation, quat(rotation)])

    def scipy(op: str, args: list[Any], expected: Any, **options: Any) -> Case:
        return case("SciPy", op, args, expected, quat_order=order, **options)

    angles = [1e-9, 0.3, 2.2, 3.1] if order == "xyzw" else [2.5]
    (p, phi), (p_b, phi_b) = tangents(angles, 1), tangents([4.0] * len(angles), 2)
    a, b = Rotation.from_rotvec(phi), Rotation.from_rotvec(phi_b)
    yield scipy("quat_mul", [quat(a), quat(b)], quat(a * b))
    yield scipy("quat_conj", [quat(a)], quat(a.inv(), canonical=True))
    yield scipy("quat_normalize", [7 * quat(b)], quat(b))
    yield scipy("quat_normalize", [7 * quat(b)], quat(b, canonical=True), canonical=True)
    yield scipy("quat_exp", [phi], quat(a))
    yield scipy("quat_log", [-quat(a)], a.as_rotvec())
    yield scipy("quat_rotate", [quat(a), p], a.apply(p))
    yield scipy("quat_to_rot", [quat(a)], a.as_matrix())
    yield scipy("rot_to_quat", [b.as_matrix()], quat(b, canonical=True))
    axes = {f"{name}_axis": a.apply(axis) for name, axis in zip("xyz", np.eye(3), strict=True)}
    yield scipy("quat_to_basis", [3 * quat(a)], axes)
    yield scipy("quat_retract", [quat(b), phi], quat(b * a))
    yield scipy("quat_angle", [quat(b * a), quat(b)], a.magnitude())

    first, second = RigidTransform.from_components(p, a), RigidTransform.from_components(p_b, b)
    poses = [pose(first, a), pose(second, b)]
    yield scipy("se3_compose", poses, pose(first * second, a * b))
    yield scipy("se3_inverse", poses[:1], np.hstack([first.inv().translation, quat(a.inv(), canonical=True)]))
    yield scipy("rot_to_quat", [first.as_matrix()], quat(a, canonical=True), ld=4)
    into = RigidTransform.from_components(p, b).as_matrix()
    yield scipy("quat_to_rot", [quat(a), into], first.as_matrix(), ld=4)
    for frame, error in [("local", b.inv() * a), ("world", a * b.inv())]:
        yield scipy("quat_error", [quat(a), quat(b)], error.as_rotvec(), frame=frame)
        yield scipy("pose_error", poses, np.hstack([p - p_b, error.as_rotvec()]), frame=frame)
    if order == "xyzw":
        yield case("SciPy", "so3_exp", [phi], a.as_matrix())
        yield case("SciPy", "so3_log", [a.as_matrix()], a.as_rotvec())


def jacobian_cases(source: str, rho: Array, phi: Array, in_q: Array, in_v: Array, inverse: Array) -> Iterator[Case]:
    """`inverse` is that of the right Jacobian of SO(3)."""
    yield case(source, "so3_right_jacobian", [phi], in_v[:, :3, :3])
    yield case(source, "so3_left_jacobian", [-phi], in_v[:, :3, :3])
    yield case(source, "so3_right_jacobian_inv", [phi], inverse)
    yield case(source, "so3_left_jacobian_inv", [-phi], inverse)
    yield case(source, "se3_q_block", [rho, phi], in_v[:, :3, 3:])
    yield case(source, "se3_retract_jacobian_q", [rho, phi], in_q)
    yield case(source, "se3_retract_jacobian_v", [rho, phi], in_v)


def from_pinocchio() -> Iterator[Case]:
    model = pin.Model()
    model.addJoint(0, pin.JointModelFreeFlyer(), pin.SE3.Identity(), "base")
    (rho, phi), (p, turn) = tangents(LARGE, 3), tangents([0.4, 1.9, 3.0], 4)
    step, base = np.hstack([rho, phi]), np.hstack([p, each(pin.exp3_quat, turn)])
    neutral = np.tile(pin.neutral(model), (len(LARGE), 1))
    moved, exp = (each(lambda q, v: pin.integrate(model, q, v), start, step) for start in (base, neutral))
    source = "Pinocchio"
    yield case(source, "skew", [rho], each(pin.skew, rho))
    yield case(source, "so3_exp", [phi], each(pin.exp3, phi))
    yield case(source, "so3_log", [each(pin.exp3, phi)], each(pin.log3, each(pin.exp3, phi)))
    yield case(source, "se3_exp", [rho, phi], exp)
    yield case(source, "se3_log", [exp], split(each(lambda q: pin.difference(model, neutral[0], q), exp)))
    yield case(source, "se3_retract", [base, rho, phi], moved)
    yield case(
        source, "se3_difference", [base, moved], split(each(lambda a, b: pin.difference(model, a, b), base, moved))
    )
    in_q, in_v = each(lambda q, v: pin.dIntegrate(model, q, v), base, step).swapaxes(0, 1)
    yield from jacobian_cases(source, rho, phi, in_q, in_v, each(pin.Jlog3, each(pin.exp3, phi)))


def blocks(rows: list[list[mp.matrix]]) -> mp.matrix:
    return mp.matrix(np.block([[np.array(block.tolist()) for block in row] for row in rows]).tolist())


def rounded(matrix: mp.matrix) -> Array:
    return np.array(mp.chop(matrix, 1e-30).tolist(), dtype=float)


def hat(vector: Array) -> mp.matrix:
    return mp.matrix(pin.skew(vector).tolist())


def adjoint(step: Array) -> mp.matrix:
    return blocks([[hat(step[3:]), hat(step[:3])], [mp.zeros(3), hat(step[3:])]])


def exp_and_jacobian(algebra: mp.matrix) -> tuple[mp.matrix, mp.matrix]:
    """Σ Aⁿ/n! and Σ Aⁿ/(n + 1)!"""
    n = algebra.rows
    both = mp.expm(blocks([[algebra, mp.eye(n)], [mp.zeros(n), mp.zeros(n)]]))
    return both[:n, :n], both[:n, n:]


def exact_pose(step: Array) -> Array:
    """A quaternion is the last column of the exponential of left multiplication by φ/2."""
    phi = mp.matrix(step[3:].tolist())
    quaternion = mp.expm(blocks([[hat(step[3:]), phi], [-phi.T, mp.zeros(1)]]) / 2)[:, 3]
    position = exp_and_jacobian(hat(step[3:]))[1] * mp.matrix(step[:3].tolist())
    return rounded(blocks([[position], [quaternion]])).ravel()


def exact_hessians(step: Array) -> Array:
    """The derivative of a matrix function f at A along E is the corner of f([A, E; 0, A])."""
    along = [blocks([[adjoint(step), adjoint(axis)], [mp.zeros(6), adjoint(step)]]) for axis in np.eye(6)]
    return np.array([[rounded(both[:6, 6:]) for both in exp_and_jacobian(-matrix)] for matrix in along]).swapaxes(0, 1)


def from_mpmath() -> Iterator[Case]:
    rho, phi = tangents(SMALL, 5)
    step, source = np.hstack([rho, phi]), "mpmath"
    exp, rotation = each(exact_pose, step), each(lambda v: rounded(mp.expm(hat(v))), phi)
    yield case(source, "quat_exp", [phi], exp[:, 3:], relative=True)
    yield case(source, "quat_log", [exp[:, 3:]], phi, relative=True)
    yield case(source, "so3_exp", [phi], rotation)
    yield case(source, "so3_log", [rotation], phi)
    yield case(source, "se3_exp", [rho, phi], exp)
    yield case(source, "se3_log", [exp], split(step))
    in_q, in_v = each(lambda w: [rounded(both) for both in exp_and_jacobian(-adjoint(w))], step).swapaxes(0, 1)
    inverse = each(lambda v: rounded(exp_and_jacobian(-hat(v))[1] ** -1), phi)
    yield from jacobian_cases(source, rho, phi, in_q, in_v, inverse)

    rho, phi = tangents([1.3e-4, 3.1], 6)
    for jacobian, hessian in zip("qv", each(exact_hessians, np.hstack([rho, phi])).swapaxes(0, 1), strict=True):
        yield case(source, "se3_retract_hessian", [rho, phi], hessian, jacobian=jacobian)


def angles() -> Iterator[Case]:
    def wrap(x: mp.mpf) -> float:
        return float(mp.arg(mp.expj(x)))

    a, b = np.array([0.5, 3.0, -3.25, 7.0, -9.5]), np.array([0.75, -3.0, 2.0, 0.5, 4.0])
    far, t = np.append(a, [1000.0, -(2.0**40), 2.0**100]), np.array([0.0, 0.25, 0.5, 1.0, 1.5])
    yield case("mpmath", "angle_wrap", [far], each(wrap, far))
    yield case("mpmath", "angle_diff", [a, b], each(wrap, a - b))
    yield case("mpmath", "angle_lerp", [a, b, t], each(wrap, a + t * each(wrap, b - a)))
    yield case("NumPy", "clamp_unit", [a], np.clip(a, -1, 1))


def cases() -> Iterator[Case]:
    with mp.workdps(50):
        for group in [from_scipy("xyzw"), from_scipy("wxyz"), from_pinocchio(), from_mpmath(), angles()]:
            yield from group
