"""Penalties in 80 digits, with derivatives from mpmath's differentiation. Inputs are exact in f32."""

from collections.abc import Callable
from functools import partial
from typing import Any

import mpmath as mp

from .lie import Case, case

MU, DELTA, ETA, LO, HI = 0.75, 0.125, 0.5, -1, 2


def barrier(x: mp.mpf) -> mp.mpf:
    return -MU * (mp.log(x) if x > DELTA else mp.log(DELTA) - 1.5 + 2 * x / DELTA - x**2 / (2 * DELTA**2))


def interval_barrier(g: mp.mpf) -> mp.mpf:
    return barrier(g - LO) + barrier(HI - g)


def hinge(x: mp.mpf) -> mp.mpf:
    return ETA / 2 - x if x <= 0 else min(x - ETA, 0) ** 2 / (2 * ETA)


def derivatives(ops: list[str], function: Callable[[mp.mpf], mp.mpf], points: list[float], *rest: Any) -> list[Case]:
    """`ops` are the function and its derivatives in order."""
    return [
        case("mpmath", op, [points, *rest], [float(mp.diff(function, mp.mpf(x), order)) for x in points], relative=True)
        for order, op in enumerate(ops)
    ]


def al_soc_value(multiplier: list[float], rho: float, g: list[float]) -> float:
    w = mp.matrix(multiplier) - rho * mp.matrix(g)
    radius = mp.norm(w[1:, 0])
    square = mp.norm(w) ** 2 if radius <= w[0] else max(w[0] + radius, 0) ** 2 / 2
    return float((square - mp.norm(mp.matrix(multiplier)) ** 2) / (2 * rho))


def cases() -> list[Case]:
    mp.mp.dps = 80
    orders = ["value", "grad", "hess"]
    points = [-3, 0, DELTA / 2, DELTA - 2**-20, DELTA + 2**-20, 1 + 2**-20, 7, 2.0**40]
    found = derivatives([f"relaxed_barrier_{order}" for order in orders], barrier, points, MU, DELTA)
    ops = [f"relaxed_barrier_interval_{order}" for order in orders]
    found += derivatives(ops, interval_barrier, [-3, -0.9375, 0, 1.9375, 5], LO, HI, MU, DELTA)
    found += derivatives(["smooth_hinge", "smooth_hinge_grad"], hinge, [-2, 0.125, ETA - 2**-20, 3], ETA)
    points = [2.0**-40, -(2.0**-10), 0.5, 1 - 2**-20, 1, -3, 30, 1000, -(2.0**100)]
    found += derivatives(["log_cosh"], lambda x: mp.log(mp.cosh(x)), points)
    found += derivatives(["log_cosh_grad"], mp.tanh, points)

    small = 2.0**-30
    gs = [[small, 2 * small, -small], [1, 2, -1], [3, 1, -2], [2.0**20, 1, 2], [-(2.0**20), 1, 2]]
    for multiplier in [[6.0, 3, 4], [1.0, 3, 4]]:
        values = list(map(partial(al_soc_value, multiplier, 2), gs))
        found.append(case("mpmath", "al_soc_value", [gs, multiplier, 2], values, relative=True))
    return found
