"""Draws the two barriers of Probability/Barriers.v: `python proofs/figures/draw.py`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.polynomial.hermite_e import hermeval
from scipy.stats import norm

from theory_check.bandits.laws import Array
from theory_check.checker.plots import Plot, Series
from theory_check.checker.report.figures import draw

POSITIONS = np.linspace(-2.8, 2.8, 1000)
QUARTIC = np.array([0.849, -0.2882, -0.0079, 0.0367, 0.0552])


def heat(x: Array, clock: float) -> Array:
    return np.asarray(norm.cdf(1.062 - x, scale=np.sqrt(1 - clock)) / 0.996)


def quartic(x: Array, clock: float) -> Array:
    """The heat polynomial of degree n is a^{n/2}·He_n(x/√a), which at a = 0 is xⁿ."""
    if clock == 0:
        return np.asarray(np.polyval(QUARTIC[::-1], x))
    root = np.sqrt(clock)
    return np.asarray(hermeval(x / root, QUARTIC * root ** np.arange(5)))


def picture(
    title: str, barrier: Callable[[Array, float], Array], edge: float, clocks: Sequence[float]
) -> bytes:
    def curve(clock: float) -> Series:
        values = barrier(POSITIONS, clock)
        return Series(f"clock a = {clock:g}", POSITIONS, np.where(values < 2, values, np.nan))

    start = barrier(np.zeros(1), 0)
    series = [
        *map(curve, clocks),
        Series(f"the start, f(0, 0) = {start[0]:.3f}", [0], start, "rings"),
        Series(f"in the window, f must cover x < {edge}", POSITIONS, edge > POSITIONS, "limit"),
    ]
    return draw(Plot(title, "position x", "f(x, a)", series))


if __name__ == "__main__":
    pictures = {
        "heat": picture("The barrier for normal steps", heat, 1.002, (0.9996, 0.7, 0)),
        "quartic": picture("The barrier for four moments", quartic, 0.045, (1, 0.7, 0)),
    }
    for name, image in pictures.items():
        Path(__file__).with_name(f"{name}-barrier.png").write_bytes(image)
