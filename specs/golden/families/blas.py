"""Level 2 and 3 routines from SciPy's BLAS, which settles what each flag means. Small integers keep every result exact."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from scipy.linalg import blas

Case = dict[str, Any]


def case(op: str, output: str, expected: Any, flags: dict[str, str], **arguments: Any) -> Case:
    """A call in column-major BLAS form, as SciPy makes it."""
    flat = {name: value.ravel("F") if isinstance(value, np.ndarray) else value for name, value in arguments.items()}
    label = " ".join([op, *(f"{name}={word}" for name, word in flags.items())])
    call = {"label": label, "op": op, "dtype": "f32", "layout": "column-major"}
    return call | flags | flat | {"expect": {output: expected.ravel("F")}, "tol": 0}


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)

    def draw(*shape: int) -> Any:
        return rng.integers(-4, 5, shape).astype(float)

    x, y = draw(3), draw(3)
    wide = draw(2, 3)
    yield case(
        "ger",
        "a",
        blas.dger(2, x[:2], y, a=wide),
        {},
        m=2,
        n=3,
        alpha=2,
        x=x[:2],
        y=y,
        A=wide,
    )
    for lower, second in product([0, 1], repeat=2):
        uplo, trans = {"uplo": "UL"[lower]}, "NT"[second]
        a, b, c = draw(3, 3), draw(*((2, 3) if second else (3, 2))), draw(3, 3)
        np.fill_diagonal(a, [2, -4, 1])
        other, side = draw(*b.shape), {"side": "LR"[second]}
        sizes, blend = {"m": b.shape[0], "n": b.shape[1]}, {"alpha": 2, "beta": 3}
        if second:
            yield case(
                "symv",
                "y",
                blas.dsymv(2, a, x, 3, y, lower=lower),
                uplo,
                n=3,
                A=a,
                x=x,
                y=y,
                **blend,
            )
            yield case(
                "syr2",
                "a",
                blas.dsyr2(2, x, y, lower=lower, a=c),
                uplo,
                n=3,
                alpha=2,
                x=x,
                y=y,
                A=c,
            )
        flags = uplo | {"trans": trans}
        yield case(
            "trmv",
            "x",
            blas.dtrmv(a, x, lower=lower, trans=second),
            flags,
            n=3,
            A=a,
            x=x,
        )
        yield case(
            "syrk",
            "c",
            blas.dsyrk(2, b, 3, c, second, lower),
            flags,
            n=3,
            k=2,
            A=b,
            C=c,
            **blend,
        )
        expected = blas.dsyr2k(2, b, other, 3, c, second, lower)
        yield case("syr2k", "c", expected, flags, n=3, k=2, A=b, B=other, C=c, **blend)
        expected = blas.dsymm(2, a, b, 3, other, second, lower)
        yield case("symm", "c", expected, uplo | side, A=a, B=b, C=other, **sizes, **blend)
        for (op, routine), transposed in product([("trmm", blas.dtrmm), ("trsm", blas.dtrsm)], [0, 1]):
            unit = (lower + second + transposed) % 2
            flags = uplo | side | {"transA": "NT"[transposed], "diag": "NU"[unit]}
            yield case(
                op,
                "b",
                routine(2, a, b, second, lower, transposed, unit),
                flags,
                alpha=2,
                A=a,
                B=b,
                **sizes,
            )
