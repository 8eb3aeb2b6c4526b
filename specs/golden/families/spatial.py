"""Spatial algebra from Pinocchio, which puts the linear part first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pinocchio as pin
from scipy.spatial.transform import Rotation

from .lie import Array, Case, case

SWAP = [3, 4, 5, 0, 1, 2]


def swapped(array: Array) -> Array:
    return array[SWAP] if array.ndim == 1 else array[np.ix_(SWAP, SWAP)]


def pinocchio(op: str, args: list[Any], expected: Array, **options: Any) -> Case:
    return case("Pinocchio", op, args, swapped(expected), **options)


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(13)
    m, x, f, y = rng.uniform(-1, 1, (4, 6)).round(3)
    motion, other, force = pin.Motion(swapped(m)), pin.Motion(swapped(x)), pin.Force(swapped(f))
    units = [pin.Motion(unit) for unit in np.eye(6)]
    yield pinocchio("motion_cross", [m], motion.action)
    yield pinocchio("motion_cross_mul", [m, x], motion.cross(other).vector)
    yield pinocchio("motion_cross_mul", [m], motion.cross(units[SWAP[2]]).vector, axis=2)
    yield pinocchio("force_cross", [m], motion.dualAction)
    yield pinocchio("force_cross_mul", [m, f], motion.cross(force).vector)
    yield pinocchio("force_cross_mul", [m, f, y], 2 * motion.cross(force).vector - swapped(y), alpha=2, beta=-1)
    yield pinocchio("force_cross_dual", [f], np.column_stack([unit.cross(force).vector for unit in units]))

    e, r = Rotation.from_rotvec([0.7, -1.1, 0.4]).as_matrix(), rng.uniform(-1, 1, 3).round(3)
    b_in_a = pin.SE3(e.T, r)
    yield pinocchio("motion_transform", [e, r], b_in_a.inverse().action)
    yield pinocchio("force_transform", [e, r], b_in_a.inverse().dualAction)
    for inverse, act in [(False, b_in_a.actInv), (True, b_in_a.act)]:
        yield pinocchio("motion_transform_mul", [e, r, m], act(motion).vector, inverse=inverse)
        yield pinocchio("force_transform_mul", [e, r, f], act(force).vector, inverse=inverse)

    body = pin.Inertia(1.7, np.array([0.3, -0.2, 0.5]), e @ np.diag([0.4, 0.5, 0.7]) @ e.T)
    inertia = body.toDynamicParameters()[[0, 1, 2, 3, 4, 5, 7, 6, 8, 9]]
    yield pinocchio("spatial_inertia", [inertia], body.matrix())
    yield pinocchio("spatial_inertia_mul", [inertia, m], (body * motion).vector)
