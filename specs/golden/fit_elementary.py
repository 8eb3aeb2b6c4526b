"""Writes shaders/common/coefficients.wgsl: the constants and polynomials of the elementary functions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import mpmath as mp
import numpy as np

TARGET = Path(__file__).parents[2] / "shaders/common/coefficients.wgsl"
FAR_EXPONENT = 7


@dataclass
class Precision:
    name: str
    type: type[np.float32] | type[np.float64]
    digits: int
    largest_exponent: int

    def literal(self, value: mp.mpf) -> str:
        return np.format_float_scientific(self.type(float(value)))

    def towards_zero(self, value: mp.mpf) -> mp.mpf:
        return mp.fadd(value, 0, prec=self.digits, rounding="d")


def parts(value: mp.mpf, widths: list[int]) -> Iterator[mp.mpf]:
    """Numbers of so many bits each, whose sum is the value."""
    for width in widths:
        part = mp.fadd(value, 0, prec=width)
        value -= part
        yield part


def odd_tail(function: Callable[[mp.mpf], mp.mpf]) -> Callable[[mp.mpf], mp.mpf]:
    """The p in function(x) = x + x³·p(x²)."""
    return lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def log_tail(x: mp.mpf) -> mp.mpf:
    """The p in ln(1 + x) = x + x²·p(x)."""
    return (mp.log1p(x) - x) / x**2


def polynomials() -> Iterator[tuple[str, Callable[[mp.mpf], mp.mpf], float, float, float]]:
    """Each has a name, a function, an interval, and the largest factor between its error and the result's."""
    quarter = 0.7855**2
    yield "sin", odd_tail(mp.sin), 0, quarter, 0.7
    yield "cos", lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2, 0, quarter, 0.55
    yield "atan", odd_tail(mp.atan), 0, 1, 1.3
    yield "exp", lambda r: (mp.expm1(r) - r) / r**2, -0.3467, 0.3466, 0.17
    yield "log", log_tail, -0.293, 0.4143, 0.5
    yield "sinh", odd_tail(mp.sinh), 0, 1, 0.86
    yield "tanh", odd_tail(mp.tanh), 0, 0.625**2, 0.45
    yield "log_cosh", lambda z: (mp.log(mp.cosh(mp.sqrt(z))) - z / 2) / z**2, 0, 1, 2.3
    yield "small_log", log_tail, 0, 0.1354, 0.043


def lines(real: Precision) -> Iterator[str]:
    largest = (2 - mp.ldexp(1, 1 - real.digits)) * mp.ldexp(1, real.largest_exponent)
    constants = {
        "EXP_LOWEST": real.towards_zero(mp.ln2 * (1 - real.largest_exponent)),
        "EXP_HIGHEST": real.towards_zero(mp.log(largest)),
        "SINH_HIGHEST": real.towards_zero(mp.log(2 * largest)),
    }
    # All parts but the last leave room for the largest multiplier, so their products are exact without fusing.
    half_pi = parts(mp.pi / 2, [real.digits - FAR_EXPONENT] * 2 + [real.digits])
    ln2 = parts(+mp.ln2, [real.digits - 11, real.digits])
    constants |= {f"HALF_PI_PART{at}": part for at, part in enumerate(half_pi)}
    constants |= {f"LN2_PART{at}": part for at, part in enumerate(ln2)}
    for name, value in constants.items():
        yield f"const {name}: real = {real.literal(value)};"

    for name, function, low, high, weight in polynomials():
        fits = (mp.chebyfit(function, [low, high], terms, error=True) for terms in range(2, 30))
        first, *rest = next(fit for fit, error in fits if error * weight < mp.ldexp(0.4, -real.digits))
        yield f"fn {name}_tail(z: real) -> real {{"
        yield f"    var sum: real = {real.literal(first)};"
        yield from (f"    sum = fma(sum, z, {real.literal(coefficient)});" for coefficient in rest)
        yield "    return sum;\n}"

    # A word for every 32 exponents, and three for each word of a significand.
    count = (real.largest_exponent + 1) // 32 + 3 * math.ceil(real.digits / 32)
    with mp.workprec(32 * count + 64):
        turns = mp.ldexp(1 / (2 * mp.pi), FAR_EXPONENT + 1 - real.digits)
        words = [f"0x{int(mp.ldexp(turns, 32 * (at + 1))) % 2**32:08x}u," for at in range(count)]
    yield "// From here on, an angle needs the long reduction."
    yield f"const FAR_ANGLE: real = {2**FAR_EXPONENT}.0;"
    yield "// The binary places of the turns that one unit in the last place of FAR_ANGLE makes."
    yield "const FAR_TURN_PLACES = array("
    yield from ("    " + " ".join(words[at : at + 8]) for at in range(0, count, 8))
    yield ");"


def main() -> None:
    mp.mp.dps = 80
    text = ["{# Written by specs/golden/fit_elementary.py. #}"]
    for real in [Precision("f32", np.float32, 24, 127), Precision("f64", np.float64, 53, 1023)]:
        text += [f'{{% if real == "{real.name}" %}}', *lines(real), "{% endif %}"]
    TARGET.write_text("\n".join(text) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
