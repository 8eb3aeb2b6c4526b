"""Collision geometry from SciPy."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import lsq_linear
from scipy.spatial.transform import Rotation

from .lie import Case, case


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(15)
    rotation, p, sphere = Rotation.from_rotvec([0.7, -1.1, 0.4]), [0.5, -2, 1], [0.3, 0.9, -0.4, 0.25]
    for order in ["xyzw", "wxyz"]:
        args = [rotation.as_quat(scalar_first=order == "wxyz"), p, sphere]
        yield case("SciPy", "transform_sphere", args, [*(rotation.apply(sphere[:3]) + p), sphere[3]], quat_order=order)

    for p1, q1, p2, q2 in rng.integers(-16, 17, (6, 4, 3)) / 16:
        fit = lsq_linear(np.column_stack([q1 - p1, p2 - q2]), p2 - p1, bounds=(0, 1), method="bvls")
        s, t = fit.x
        expected = {"result": 2 * fit.cost, "s": s, "t": t, "c1": p1 + s * (q1 - p1), "c2": p2 + t * (q2 - p2)}
        yield case("SciPy", "segment_segment_closest", [p1, q1, p2, q2], expected)
