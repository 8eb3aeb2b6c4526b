"""Eigenvalues, singular values and nearest matrices from SciPy. The vectors' signs are free, so they are left out."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.spatial.transform import Rotation


def cases() -> Iterator[dict[str, object]]:
    rng = np.random.default_rng(5)

    def draw(m: int, n: int) -> NDArray[np.float64]:
        """Sixteenths, which both precisions hold exactly."""
        return rng.integers(-32, 33, (m, n)) / 16

    def case(op: str, label: str, a: NDArray[np.float64], **expect: object) -> dict[str, object]:
        return {"label": label, "op": op, "args": [a], "expect": expect | {"info": 0}}

    for op, n in [("syev", 6), ("eig3", 3)]:
        a = draw(n, n)
        for uplo in ["lower", "upper"]:
            yield case(op, f"{uplo} triangle", a, w=linalg.eigvalsh(a, lower=uplo == "lower")) | {"uplo": uplo}

    for op, m, n in [("svd", 7, 4), ("svd", 3, 6), ("svd3", 3, 3)]:
        a = draw(m, n)
        yield case(op, f"{m} by {n}", a, s=linalg.svdvals(a))

    a = draw(5, 5)
    a += a.T
    # Higham's nearest positive semidefinite matrix is the mean of A and its polar factor.
    for floor in [0.0, 0.5]:
        shift = floor * np.eye(5)
        nearest = (a + shift + linalg.polar(a - shift)[1]) / 2
        yield case("psd_project", f"floor {floor}", a, result=nearest) | {"floor": floor}

    a = draw(3, 3) / 4 + np.diag([3, 2, 1])
    for label, matrix in [("positive determinant", a), ("negative determinant", -a)]:
        rotation = Rotation.align_vectors(matrix.T, np.eye(3))[0]
        yield case("closest_rotation", label, matrix, result=rotation.as_matrix())
