"""The paper's constants and formulas, in its own symbols."""

import math
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

INFLATION, LAM, SHARE, STEP = 40, 80, 0.1, 1 / 250
"""γ̄, the least λ, p and h, as Theorem 4.1 and its proof take them."""


def upper_tail(level: float) -> float:
    """1 − Φ(c), the share of members that exceed c at one fixed time, on average."""
    return float(scipy.special.ndtr(-level))


def ridge_radius(lam: float, delta: float, gram: Array | None = None) -> float:
    """β of display (1). With no V it is β_0, the least that β can be."""
    growth = 0 if gram is None else np.linalg.slogdet(gram / lam).logabsdet
    return math.sqrt(lam) + math.sqrt(2 * math.log(1 / delta) + growth)


def potential(dim: Any, rounds: Any, lam: Any, maths: ModuleType = np) -> Any:
    """d·log(1 + t/(λd)), the most that log(det V_t/λᵈ) can be."""
    return dim * maths.log(1 + rounds / (lam * dim))


def member_radius(dim: Any, rounds: Any, lam: Any, failure: Any, maths: ModuleType = np) -> Any:
    """γ_t^α of Lemma 5.1."""
    inside = 2 * maths.log(4 / failure) + potential(dim, rounds, lam, maths)
    return maths.sqrt(dim) + 2 * maths.sqrt(inside)


def leading_term(dim: int, rounds: Any, lam: float) -> Any:
    """√(2dt·log(1 + t/(dλ)))."""
    return np.sqrt(2 * rounds * potential(dim, rounds, lam))


def martingale_term(steps: Any, delta: float) -> Any:
    """√((s + 1)·log(√(s + 1)/δ))."""
    return np.sqrt((steps + 1) * np.log(np.sqrt(steps + 1) / delta))


def explicit_bound(dim: int, horizon: Any, lam: float, delta: float, inflation: float) -> Any:
    """Lemma 5.1's bound on R_n over β, at p = 1/10."""
    terms = 2 * leading_term(dim, horizon, lam) + 2**0.5 * martingale_term(4 * horizon / lam, delta)
    return 2 * inflation / SHARE * member_radius(dim, horizon - 1, lam, delta / horizon) * terms


def theorem_shape(dim: int, horizon: Any, lam: float, delta: float) -> Any:
    """Theorem 4.1's bound on R_n over Cβ."""
    terms = leading_term(dim, horizon, lam) / 2**0.5 + martingale_term(horizon / lam, delta)
    return np.sqrt(dim * np.log(horizon / delta)) * terms


def theorem_members(dim: int, horizon: float, delta: float, constant: float = 2000) -> int:
    """2000·dℓ."""
    return math.ceil(constant * dim * max(1, math.log(horizon / delta)))


def largest_step(level: Any, slack: Any, maths: ModuleType = np) -> tuple[Any, Any]:
    """The two limits on h in Theorem 5.4, where `slack` is ε. h* is the least of them and 1."""
    drift = 2 * maths.log((level + 3 * slack) / (level + 2 * slack))
    return drift, maths.log(1 + 2 * slack**2 / maths.log(8))


def brownian_members(ratio: float, share: float, delta: float, step: float = STEP) -> int:
    """Display (3), where `ratio` is τ′/τ."""
    return math.ceil(4 / share * math.log(math.ceil(math.log(ratio) / step) / delta))


def net_failure(dim: int, horizon: int, lam: float, delta: float, m: int, inflation: float) -> Any:
    """(δ/2)/(3/ε)ᵈ, the chance of failure that Lemma 5.2 gives each point of its net."""
    lipschitz = 2 * member_radius(dim, horizon - 1, lam, delta / m) * math.sqrt(1 + horizon / lam)
    return delta / 2 / (3 * inflation * lipschitz) ** dim


def net_members(dim: int, horizon: int, lam: float, delta: float, members: int) -> int:
    """What Lemma 5.2 asks of an ensemble of this size, with Proposition 5.5's m₀."""
    failure = net_failure(dim, horizon, lam, delta, members, INFLATION)
    return brownian_members(1 + horizon / lam, SHARE, failure)
