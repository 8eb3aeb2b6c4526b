"""Riccati steps from SciPy's solution of the algebraic equation, and contractions from numpy.einsum."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import linalg

Case = dict[str, Any]


def riccati(rng: np.random.Generator) -> Iterator[Case]:
    """A sweep that starts from the solution of the algebraic equation stays there."""
    a, b, s = (rng.uniform(-size, size, shape).round(2) for size, shape in [(1, (3, 3)), (1, (3, 2)), (0.3, (2, 3))])
    q, r = np.diag([1.0, 2.0, 3.0]), np.array([[2.0, 0.5], [0.5, 1.0]])
    p = linalg.solve_discrete_are(a, b, q, r, s=s.T)
    h = r + b.T @ p @ b
    k = linalg.solve(h, s + b.T @ p @ a)
    yield {
        "op": "riccati_sweep",
        "label": "solve_discrete_are",
        "args": [[a, a], [b, b], [q, q, p], [r, r], np.zeros((3, 3)), np.zeros((2, 2))],
        "S": [s, s],
        "expect": {"K": [k, k], "P": [p, p, p], "p": np.zeros((3, 3)), "info": 0},
    }
    gain = linalg.solve(h, b.T @ p @ a)
    yield {
        "op": "riccati_gain",
        "label": "solve",
        "args": [p, a, b, r],
        "expect": {"result": gain, "info": 0},
    }


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(7)
    yield from riccati(rng)
    t = rng.integers(-9, 10, (2, 3, 5))
    for axis, subscripts, length in [
        ("K", "kab,k->ab", 2),
        ("A", "kab,a->kb", 3),
        ("B", "kab,b->ka", 5),
    ]:
        v = rng.integers(-9, 10, length)
        expect = {"result": np.einsum(subscripts, t, v)}
        yield {
            "op": "tensor_vec_contract",
            "label": subscripts,
            "args": [t, v],
            "axis": axis,
            "expect": expect,
        }
    j, r = rng.integers(-9, 10, (5, 3)), rng.integers(-9, 10, 5)
    step = linalg.lstsq(np.vstack([j, 2 * np.eye(3)]), np.concatenate([r, np.zeros(3)]))[0]
    yield {
        "op": "gn_step",
        "label": "lstsq",
        "args": [j, r],
        "lambda": 4,
        "damping": "identity",
        "expect": {"x": step},
    }
