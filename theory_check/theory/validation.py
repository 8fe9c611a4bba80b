"""Range checks whose errors name the cause."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from theory_check.errors import InputError

# Within these, squares and ratios of the parameters stay far from the ends of a float.
SMALLEST_LAM = 1e-12
LARGEST_MAGNITUDE = 1e12
LARGEST_SCALE = 1e30
SMALLEST_DELTA = 1e-100
LARGEST_COUNT = 10**18


def require_count(name: str, value: object, least: int = 1, most: int = LARGEST_COUNT) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be an integer, not {value!r}")
    if int(value) < least:
        raise InputError(f"{name} must be at least {least}, not {value}")
    if int(value) > most:
        raise InputError(f"{name} must be at most {most:.6g}, not {value}")


def require_seed(value: Any) -> int:
    require_count("seed", value, least=0, most=2**128)
    return int(value)


def require_magnitude(
    name: str, value: object, least: float = 0, most: float = LARGEST_MAGNITUDE
) -> None:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {value!r}")
    if value < least or not value <= most:  # in this form NaN fails too
        raise InputError(f"{name} must be a number from {least:g} to {most:g}, not {value}")


def require_lam(value: object) -> None:
    require_magnitude("lam", value, least=SMALLEST_LAM)


def require_scale(value: object) -> None:
    require_magnitude("scale", value, most=LARGEST_SCALE)


def require_delta(value: object) -> None:
    if not isinstance(value, Real) or value <= 0 or not value < 1:
        raise InputError(f"delta must lie strictly between 0 and 1, not {value!r}")
    require_magnitude("delta", value, SMALLEST_DELTA, 1)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
