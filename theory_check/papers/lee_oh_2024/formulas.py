"""This paper's constants and bounds, each written once, for floats and SymPy symbols alike."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import scipy
import sympy

from theory_check.bandits.laws import Array as Array
from theory_check.bandits.policies import Ensemble, theorem_linucb as theorem_linucb
from theory_check.bandits.theory import (
    Sizes,
    general_bound as general_bound,
    gram_matrix as gram_matrix,
    potential_bound as potential_bound,
    ridge_radius as ridge_radius,
    self_normalised_radius as self_normalised_radius,
    trivial_bound as trivial_bound,
)
from theory_check.checker.algebra import Real as Real, constant, exp, log, log1p, sqrt as sqrt
from theory_check.checker.validation import LARGEST_COUNT, InputError

Sides: TypeAlias = tuple[Real, Real]


# The tail bounds of the auxiliary lemmas.

LEMMA_11_LIFT = sympy.Rational(1, 3)
LEMMA_11_CHANCE = sympy.Rational(1, 100)
"""Lemma 11: P(uᵀZ ≥ ‖u‖/3) ≥ 0.01."""

CHORD_SLOPE = 1 - sympy.exp(-1)
"""e⁻ʸ ≤ 1 − (1 − 1/e)y on [0, 1]."""


def hoeffding_tail(count: Real, span: Real, deviation: Real) -> Real:
    """exp(−2r²/(n(b − a)²)) bounds the chance that a centred sum of n increments exceeds r."""
    return exp(-2 * deviation**2 / (count * span**2))


def hoeffding_radius(count: Real, span: Real, failure: Real) -> Real:
    """(b − a)√(n·log(1/δ)/2), the radius of Lemma 12."""
    return span * sqrt(count * log(1 / failure) / 2)


def chi_square_threshold(dim: Real, exponent: Real) -> Real:
    """d + 2√(dx) + 2x, which χ²_d reaches with probability ≤ e⁻ˣ (Laurent and Massart)."""
    return dim + 2 * sqrt(dim * exponent) + 2 * exponent


def subgaussian_norm_radius(dim: Real, failure: Real) -> Real:
    """√(2d + 4·log(1/δ)), the radius of Lemma 10 for 1-sub-Gaussian coordinates."""
    return sqrt(2 * dim + 4 * log(1 / failure))


def expectation_bound(total: Real, failure: Real) -> Real:
    """(ΣY_t + log(1/δ))/(1 − 1/e), which bounds Σ E_tY_t for Y_t in [0, 1] (derived here)."""
    return (total + log(1 / failure)) / constant(CHORD_SLOPE, like=failure)


def gaussian_norm_radius(dim: Real, failure: Real) -> Real:
    """√d + √(2·log(1/δ)), the radius of Lemma 7."""
    return sqrt(dim) + sqrt(2 * log(1 / failure))


# How far a perturbation, and so a member's estimate, can stray in the norm of V.


def perturbation_multiple(setting: Sizes, level: float | None = None) -> Real:
    """γ̃/β_T = √(L_T + ℓ) + √d + √ℓ with ℓ = 2·log(2T/δ): Lemmas 8 and 7, each at δ/2T.

    The proof works for any `level` in place of δ/T.
    """
    failure = level / 2 if level else setting.delta / (2 * setting.horizon)
    return self_normalised_radius(setting, failure) + gaussian_norm_radius(setting.dim, failure)


def perturbation_radius(setting: Sizes) -> Real:
    """γ̃, the radius of Lemma 4."""
    return ridge_radius(setting) * perturbation_multiple(setting)


def estimate_radius(setting: Sizes) -> Real:
    """γ = γ̃ + β_T, the radius of Lemma 3."""
    return perturbation_radius(setting) + ridge_radius(setting)


# How many members keep a fixed share of the ensemble optimistic (Claim 1).

P_NORMAL_EXACT = sympy.erfc(1 / sympy.sqrt(2)) / 2
P_NORMAL = float(P_NORMAL_EXACT)
"""p_N = P(N(0, 1) ≥ 1)."""

SLIDES_SHARE = sympy.Rational(15, 100)


@dataclass(frozen=True)
class Reading:
    """A member is good with probability `chance` (q), and a `share` (p) of them must be.

    To count is to be optimistic and, if `within_radius`, to have ‖θ̃‖_V ≤ γ̃ as well.
    """

    chance: Real
    share: Real
    within_radius: bool


def paper_reading(p_normal: Real) -> Reading:
    return Reading(chance=p_normal / 2, share=p_normal / 4, within_radius=True)


def slides_reading(p_normal: Real) -> Reading:
    return Reading(p_normal, constant(SLIDES_SHARE, like=p_normal), within_radius=False)


AS_PRINTED = paper_reading(P_NORMAL)
SLIDES = slides_reading(P_NORMAL)


def has_small_delta(setting: Sizes) -> bool:
    """δ/T ≤ p_N/2, which the paper assumes in order to have q = p_N/2."""
    return setting.delta / setting.horizon <= P_NORMAL / 2


def size_constant(reading: Reading) -> Real:
    """C = 1/(2(q − p)²)."""
    return 1 / (2 * (reading.chance - reading.share) ** 2)


def log_count_vectors_bound(setting: Sizes) -> Real:
    """K·log T: the paper bounds the number of count vectors by T^K."""
    return setting.num_arms * log(setting.horizon)


def unrounded_size(setting: Sizes, reading: Reading) -> Real:
    """C(K·log T + log(1/δ))."""
    return size_constant(reading) * (log_count_vectors_bound(setting) + log(1 / setting.delta))


def ensemble_size(setting: Sizes, reading: Reading = AS_PRINTED) -> int:
    """m = ⌈C(K·log T + log(1/δ))⌉."""
    return math.ceil(float(unrounded_size(setting, reading)))


def failure_bound(setting: Sizes, reading: Reading, members: Real) -> Real:
    """T^K·exp(−m/C), Claim 1's bound on the chance that E* fails."""
    return exp(log_count_vectors_bound(setting) - members / size_constant(reading))


def count_vectors(setting: Sizes) -> int:
    """The number of (n_1 … n_K) with n_k ≥ 0 and Σn_k ≤ T − 1."""
    return math.comb(setting.horizon - 1 + setting.num_arms, setting.num_arms)


def shortfall_chance(reading: Reading, members: Real) -> Real:
    """P(Binomial(m, q) < mp): the chance that too few members are good at one count vector."""
    return scipy.stats.binom.cdf(np.ceil(members * reading.share) - 1, members, reading.chance)


def theorem_ensemble(setting: Sizes, reading: Reading = AS_PRINTED) -> Ensemble:
    """The ensemble of Theorem 1: its literal size, and scale β_T."""
    members = ensemble_size(setting, reading)
    if members > LARGEST_COUNT:
        raise InputError(f"this size needs {members:.3g} members, which is too many to simulate")
    return Ensemble(members, ridge_radius(setting), setting.lam)


READINGS = {"paper": AS_PRINTED, "slides": SLIDES}


# A smaller ensemble (derived here). It takes the exact number of count vectors for T^K, the exact
# binomial tail for Hoeffding's bound, and the χ² law for Lemma 4.

_LARGEST_EXACT = 10**9  # beyond it, floats blur the gain of the exact tail over Chernoff's
_TERMS = 60  # of the tail; each is less than half of the one before, because q ≥ 2p


def sharp_reading(setting: Sizes) -> Reading:
    """The paper's event, with q = p_N − P(χ²_d > γ̃²/β_T²)."""
    escapes = scipy.special.chdtrc(setting.dim, perturbation_multiple(setting) ** 2)
    return Reading(P_NORMAL - float(escapes), AS_PRINTED.share, within_radius=True)


def divergence(reading: Reading) -> Real:
    """KL(p ‖ q). By Chernoff's bound, P(Binomial(m, q) < mp) ≤ exp(−m·KL)."""
    p, q = reading.share, reading.chance
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


def _log_choose(total: Real, chosen: Real) -> Real:
    return -np.log1p(total) - scipy.special.betaln(total - chosen + 1, chosen + 1)


def _log_allowance(setting: Sizes) -> float:
    """log(δ/N), where N = C(T − 1 + K, K) may be far beyond a float."""
    horizon, arms = float(setting.horizon), float(setting.num_arms)
    return float(np.log(setting.delta * (horizon + arms)) + scipy.special.betaln(horizon, arms + 1))


def chernoff_size(setting: Sizes, reading: Reading) -> int:
    """From this m on, Chernoff's bound alone gives N·P(Binomial(m, q) < mp) ≤ δ."""
    return math.ceil(-_log_allowance(setting) / float(divergence(reading)))


def certified_size(setting: Sizes, reading: Reading) -> int:
    """The least m from which N·P(Binomial(m, q) < mp) ≤ δ holds for every larger m too.

    The tail jumps up whenever ⌈mp⌉ does, so the search runs downward from a size that is safe.
    """
    members = chernoff_size(setting, reading)
    while 1 < members <= _LARGEST_EXACT and _log_tail(reading, members - 1) <= _log_allowance(
        setting
    ):
        members -= 1
    return members


def _log_tail(reading: Reading, members: int) -> float:
    most = math.ceil(members * reading.share) - 1
    counts = np.arange(max(0, most - _TERMS), most + 1)
    logs = counts * np.log(reading.chance) + (members - counts) * np.log1p(-reading.chance)
    return float(np.logaddexp.reduce(_log_choose(members, counts) + logs))


# The regret bounds that follow from Theorem 2, and the second-moment one that is derived here.


def markov_bound(radius: Real, optimism: Real, mean_width: Real) -> Real:
    """(2γ/p)·E‖X_t‖_{V⁻¹}, Appendix B's bound on g = J(θ*) − J(θ⁻)."""
    return 2 * radius / optimism * mean_width


def ensemble_bound(setting: Sizes) -> Real:
    """The bound of Theorem 1: Theorem 2 with the γ of Lemma 3 and p = p_N/4."""
    return general_bound(setting, estimate_radius(setting), _paper_reading(setting).share)


def second_moment_step(radius: Real, optimism: Real, mean_square_width: Real) -> Real:
    """2γ√(E‖X_t‖²_{V⁻¹}/p), a second bound on g (derived here)."""
    return 2 * radius * sqrt(mean_square_width / optimism)


def second_moment_bound(setting: Sizes, radius: Real, optimism: Real) -> Real:
    """γ√(2T·L_T) + 2γ√(T(2L_T + log(1/δ))/((1 − 1/e)p)), for λ ≥ 1 (derived here)."""
    potential = potential_bound(setting)
    expected = setting.horizon * expectation_bound(potential, setting.delta)
    own = radius * sqrt(setting.horizon * potential)
    return own + second_moment_step(radius, optimism, expected)


def second_moment_ensemble_bound(setting: Sizes) -> Real:
    """The second-moment bound at the γ and p of Theorem 1."""
    return second_moment_bound(setting, estimate_radius(setting), _paper_reading(setting).share)


def linphe_bound(setting: Sizes) -> Real:
    """The bound of Corollary 1: Theorem 2 with the γ of Lemma 3 and p = p_N/2."""
    return general_bound(setting, estimate_radius(setting), _paper_reading(setting).chance)


def linucb_radius(setting: Sizes) -> Real:
    """γ = 2β_T."""
    return 2 * ridge_radius(setting)


def linucb_bound(setting: Sizes) -> Real:
    """Theorem 2 with γ = 2β_T and p = 1."""
    return general_bound(setting, linucb_radius(setting), 1)


def _paper_reading(setting: Sizes) -> Reading:
    return paper_reading(constant(P_NORMAL_EXACT, like=setting.delta))


def sharper_total(setting: Sizes) -> Real:
    """Λ = L_T + log(1/δ)."""
    return potential_bound(setting) / 2 + log(1 / setting.delta)


def sharper_step(setting: Sizes) -> Real:
    """β_T√(8(d + 2)): the members' mean regret, per unit of their root mean square width."""
    return ridge_radius(setting) * sqrt(8 * (setting.dim + 2))


def _sum_of_steps(setting: Sizes, step: Real) -> Real:
    total = sharper_total(setting)
    return step * sqrt(2 * setting.horizon * total) + 2 * setting.norm_bound * total


def sharper_bound(setting: Sizes) -> Real:
    """4β_T√((d + 2)TΛ) + 2SΛ, for the ensemble of Theorem 1 (derived here)."""
    return _sum_of_steps(setting, sharper_step(setting))


def sharper_linphe_bound(setting: Sizes) -> Real:
    """β_T√(2(d + 4)TΛ) + 2SΛ, for the LinPHE of Corollary 1 (derived here)."""
    return _sum_of_steps(setting, ridge_radius(setting) * sqrt(setting.dim + 4))


def informative_horizon(
    setting: Sizes, bound: Callable[[Sizes], float] = ensemble_bound
) -> int | None:
    """The horizon from which `bound` is below 2ST, or None if that is beyond 1e18.

    bound/T may rise over the first rounds, while it is far above 2S, and then falls for good.
    """

    def informative(horizon: int) -> bool:
        longer = replace(setting, horizon=horizon)
        return bool(bound(longer) < trivial_bound(longer))

    if not informative(LARGEST_COUNT):
        return None
    return bisect_left(range(LARGEST_COUNT), True, lo=1, key=informative)


# Ensemble sizes that do not depend on K, and the bound for random signs (all derived here).


@dataclass(frozen=True)
class Guarantee:
    """With probability 1 − δ, a `share` of the members exceed `threshold` in every direction.

    The proof's grid has the mesh ε, and each of its points fails with probability exp(−rate·m).
    """

    threshold: float
    share: float
    mesh: float
    rate: float

    def unrounded_size(self, setting: Sizes) -> Real:
        """(d·log(d√(1 + T/λ)/ε + 1) + log(1/δ))/rate."""
        side = setting.dim * sqrt(1 + setting.horizon / setting.lam) / self.mesh
        return (setting.dim * log1p(side) + log(1 / setting.delta)) / self.rate

    def size(self, setting: Sizes) -> int:
        return math.ceil(float(self.unrounded_size(setting)))

    def scale(self, setting: Sizes) -> Real:
        """The scale at which a member that exceeds in the direction V⁻¹x* is optimistic."""
        return ridge_radius(setting) / self.threshold


ANY_ARMS = Guarantee(threshold=1, share=0.04, mesh=1e-4, rate=1 / 20)
ANY_LAW = Guarantee(threshold=1 / 40, share=0.1, mesh=1e-3, rate=1 / 100)


def rademacher_bound(setting: Sizes) -> Real:
    """Theorem 2 with γ = 40γ̃ + β_T and p = 1/10."""
    radius = perturbation_radius(setting) / ANY_LAW.threshold + ridge_radius(setting)
    return general_bound(setting, radius, ANY_LAW.share)


# What other papers ask for. Only `adaptive_size` comes with a constant.


def posterior_matched_order(setting: Sizes) -> Real:
    """KT, the order of the ensemble of Qin, Wen, Lu and Van Roy 2022."""
    return setting.num_arms * setting.horizon


def symmetrised_order(setting: Sizes) -> Real:
    """d·log T, the order of the ensemble of Janz, Litvak and Szepesvári 2023."""
    return setting.dim * log(setting.horizon)


def adaptive_size(setting: Sizes) -> Real:
    """2000·d·log(T/δ), the ensemble of Janz, Akhavan and Szepesvári 2026."""
    return 2000 * setting.dim * log(setting.horizon / setting.delta)
