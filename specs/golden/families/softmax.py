"""Softmax and logsumexp from SciPy. Inputs are exact in f32."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from .lie import Case, case


def cases() -> Iterator[Case]:
    x = np.array([[0.5, -1.25, 2, 0], [1000, 1001, 999, 1001], [-1000, -1002, -1001, -1003], [0, -32, -40, -64]])
    for alpha in [1, -0.5]:
        yield case("SciPy", "softmax", [x], special.softmax(alpha * x, axis=1), alpha=alpha, relative=True)
        yield case("SciPy", "logsumexp", [x], special.logsumexp(alpha * x, axis=1), alpha=alpha, relative=True)
