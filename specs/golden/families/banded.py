"""Box QPs from scipy.optimize, and block-tridiagonal systems from scipy.linalg."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import linalg, optimize

Case = dict[str, Any]


def box_qps(rng: np.random.Generator) -> Iterator[Case]:
    """½‖Mx − y‖² is the QP with P = MᵀM and q = −Mᵀy."""
    for n, condition in [(3, 1e1), (3, 1e4), (7, 1e2), (7, 1e4)]:
        vectors = np.linalg.qr(rng.normal(size=(n, n)))[0]
        m = (np.geomspace(1, condition**-0.5, n)[:, None] * vectors).round(4)
        y = (m @ rng.uniform(-2, 2, n)).round(4)
        lower, upper = (
            rng.uniform(-1.5, -0.5, n).round(2),
            rng.uniform(0.5, 1.5, n).round(2),
        )
        x = optimize.lsq_linear(m, y, (lower, upper), method="bvls", tol=1e-15).x
        for dtype, epsilon in [("f32", 2.0**-23), ("f64", 2.0**-52)]:
            yield {
                "op": "box_qp",
                "label": f"lsq_linear at n = {n} and condition {condition:g}",
                "dtype": dtype,
                "args": [(m.T @ m).round(8), (-m.T @ y).round(8), lower, upper],
                "expect": {"x": x, "info": 0},
                "tol": 30 * condition * epsilon,
            }


def systems(rng: np.random.Generator) -> Iterator[Case]:
    blocks, d = 3, 2
    left = rng.uniform(-1, 1, (blocks, d, d)).round(2)
    left[0] = 0
    right = np.roll(left, -1, axis=0).transpose(0, 2, 1)
    half = rng.uniform(-0.5, 0.5, (blocks, d, d)).round(2)
    main = (half + half.transpose(0, 2, 1) + 5 * np.eye(d)).round(2)
    below = np.roll(linalg.block_diag(*left), -d, axis=1)
    dense = linalg.block_diag(*main) + below + below.T
    b = rng.uniform(-1, 1, (blocks, d)).round(2)
    x = linalg.solve(dense, b.ravel()).reshape(blocks, d)
    factor = linalg.cholesky(dense, lower=True)
    f = np.array([factor[k : k + d, k : k + d] for k in range(0, blocks * d, d)])
    yield {
        "op": "bdmv",
        "label": "dense",
        "args": [left, main, right, x],
        "expect": {"result": b},
    }
    yield {
        "op": "bdsv",
        "label": "dense",
        "args": [left, main, b],
        "expect": {"x": x, "f": f, "info": 0},
    }
    yield {
        "op": "pcg",
        "label": "from zero",
        "args": [left, main, right, b],
        "rel_tol": 1e-30,
        "expect": {"x": x},
    }


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(6)
    yield from box_qps(rng)
    yield from systems(rng)
