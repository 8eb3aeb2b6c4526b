"""Level 1 from the BLAS that SciPy wraps, for the conventions that a formula could get wrong."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg import blas

Case = dict[str, Any]

X = [0.5, -1.25, 2.0, -3.5, 3.5, 0.75]
Y = [1.5, 0.25, -2.0, 1.0, -0.5, 4.0]


def givens() -> Iterator[Case]:
    a, b = (
        [3.0, -3.0, 4.0, -4.0, 1.0, 0.0, -2.0, 0.0],
        [4.0, 4.0, -3.0, 3.0, -1.0, -2.0, 0.0, 0.0],
    )
    c, s = np.array([blas.drotg(*pair) for pair in zip(a, b)]).T
    yield {
        "label": "every sign",
        "op": "rotg",
        "a": a,
        "b": b,
        "expect": {"c": c, "s": s, "r": c * a + s * b},
    }
    x, y = blas.drot(X, Y, 0.6, 0.8, n=3, incx=2, incy=-1)
    yield {
        "label": "opposite increments",
        "op": "rot",
        "n": 3,
        "x": X,
        "incx": 2,
        "y": Y,
        "incy": -1,
        "c": 0.6,
        "s": 0.8,
        "expect": {"x": x, "y": y},
    }


def modified_givens() -> Iterator[Case]:
    for label, operands in {
        "first is larger": (2.0, 3.0, 5.0, 1.0),
        "second is larger": (2.0, 3.0, 1.0, -5.0),
        "nothing to zero": (2.0, 3.0, 1.0, 0.0),
        "negative first weight": (-1.0, 3.0, 1.0, 1.0),
        "downdate": (4.0, -1.0, 2.0, 1.0),
        "small weight is rescaled": (1e-9, 1.0, 1e6, 1.0),
        "large weight is rescaled": (1.0, 1e10, 1.0, 2.0),
    }.items():
        expect = {"param": blas.drotmg(*operands)}
        yield {
            "label": label,
            "op": "rotmg",
            "args": operands,
            "expect": expect,
            "relative": True,
        }
    for flag in (-2, -1, 0, 1):
        param = [flag, 2.0, -3.0, 0.5, 4.0]
        x, y = blas.drotm(X, Y, param)
        yield {
            "label": f"flag {flag}",
            "op": "rotm",
            "n": 6,
            "x": X,
            "y": Y,
            "param": param,
            "expect": {"x": x, "y": y},
        }


def cases() -> Iterator[Case]:
    yield from givens()
    yield from modified_givens()
    yield {
        "label": "first of a tie",
        "op": "iamax",
        "x": X,
        "expect": {"result": blas.idamax(X)},
    }
    yield {
        "label": "backwards",
        "op": "dot",
        "n": 3,
        "x": X,
        "incx": -2,
        "y": Y,
        "offsety": 1,
        "expect": {"result": blas.ddot(X, Y, n=3, incx=-2, offy=1)},
    }
