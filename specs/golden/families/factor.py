"""Factorizations and solves, from SciPy and NumPy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

Case = dict[str, Any]
Array = NDArray[np.float64]


def draw(rng: np.random.Generator, *shape: int) -> Array:
    """Entries that are exact in f32, and short as text."""
    return rng.integers(-64, 65, shape) / 32


def lu_cases(label: str, a: Array, b: Array) -> Iterator[Case]:
    """getrf must give the very arrays that lu_solve is given here."""
    lu, piv = linalg.lu_factor(a)
    yield {
        "op": "getrf",
        "label": label,
        "args": [a],
        "expect": {"lu": lu, "piv": piv, "info": 0},
    }
    for trans in (0, 1):
        expect = {"x": linalg.lu_solve((lu, piv), b, trans=trans), "info": 0}
        yield {
            "op": "getrs",
            "label": label,
            "args": [lu, piv, b],
            "trans": "NT"[trans],
            "expect": expect,
        }


def ldlt_cases(label: str, a: Array, b: Array) -> Iterator[Case]:
    outer, d, order = linalg.ldl(a)
    ld = np.tril(outer[order], -1) + np.tril(d)
    ipiv = linalg.lapack.dsytrf(a, lower=True)[1]
    piv = np.where(ipiv > 0, ipiv - 1, ipiv)
    signs = np.sign(np.linalg.eigvalsh(a))
    inertia = [np.sum(signs == sign) for sign in (1, -1, 0)]
    yield {
        "op": "ldlt",
        "label": label,
        "args": [a],
        "expect": {"ld": ld, "piv": piv, "inertia": inertia, "info": 0},
    }
    yield {
        "op": "ldlt_solve",
        "label": label,
        "args": [ld, piv, b],
        "expect": {"x": linalg.solve(a, b), "info": 0},
    }


def qr_cases(label: str, a: Array, b: Array) -> Iterator[Case]:
    (qr, tau), _ = linalg.qr(a, mode="raw")
    yield {
        "op": "geqrf",
        "label": label,
        "args": [a],
        "expect": {"qr": qr, "tau": tau, "info": 0},
    }
    q = linalg.qr(a, mode="economic")[0]
    yield {
        "op": "orgqr",
        "label": label,
        "args": [qr[:, : len(tau)], tau],
        "expect": {"q": q},
    }
    yield {
        "op": "lstsq",
        "label": label,
        "args": [a, b],
        "expect": {"x": linalg.lstsq(a, b)[0], "info": 0},
    }


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(4)
    a, b = draw(rng, 5, 5), draw(rng, 5)
    yield from lu_cases("random", a, b)
    # After the first exchange, row 0 ties with a row that has a higher number and an earlier place.
    ties = np.array(
        [
            [0, 1, 0, 1, 0],
            [0, -1, 2, 0, 0],
            [0, 1, 2, 1, 1],
            [2, 0, 1, 0, 1],
            [-2, 0, 0, 1, 2],
        ],
        float,
    )
    yield from lu_cases("the first place wins a tie", ties, b)
    yield {
        "op": "solve",
        "label": "random",
        "args": [a, b],
        "expect": {"x": linalg.solve(a, b), "info": 0},
    }
    yield {
        "op": "inv_pivoted",
        "label": "random",
        "args": [a],
        "expect": {"result": linalg.inv(a), "info": 0},
    }
    yield {
        "op": "det",
        "label": "random",
        "args": [a],
        "expect": {"result": linalg.det(a), "info": 0},
    }
    sign, logarithm = np.linalg.slogdet(a)
    yield {
        "op": "slogdet",
        "label": "random",
        "args": [a],
        "expect": {"sign": sign, "result": logarithm},
    }
    piv = linalg.lu_factor(a)[1]
    for label, rows in (("a matrix", a), ("a vector", b)):
        swapped = linalg.lapack.dlaswp(rows.reshape(5, -1), piv).reshape(rows.shape)
        yield {
            "op": "laswp",
            "label": label,
            "args": [rows, piv],
            "expect": {"a": swapped, "info": 0},
        }
    symmetric = a + a.T
    yield from ldlt_cases("random", symmetric, b)
    yield from ldlt_cases("a zero diagonal", symmetric - np.diag(np.diag(symmetric)), b)
    yield from ldlt_cases(
        "one large diagonal entry",
        symmetric * (1 - np.eye(5)) + np.diag([0, 0, 9, 9, 9]),
        b,
    )
    yield from qr_cases("tall", a[:, :3], b)
    yield from qr_cases("wide", a[:3], draw(rng, 3, 2))
