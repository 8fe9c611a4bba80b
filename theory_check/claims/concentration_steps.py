"""The arithmetic of `concentration`: how the radii and the chances of failure add up."""

from collections.abc import Callable
from typing import Any

import sympy

from theory_check.claims.common import displays, symbols
from theory_check.claims.common.hypotheses import failure_sum_check
from theory_check.claims.common.symbols import T, d, delta, lam, norms
from theory_check.evidence import smt
from theory_check.evidence.model import Check, Control, Outcome, Trial
from theory_check.theory.radii import (
    estimate_radius,
    gaussian_norm_radius,
    perturbation_radius,
    ridge_radius,
    self_normalised_radius,
)
from theory_check.theory.regression import initial_spread
from theory_check.theory.setting import SYMBOLIC, Setting


def radius_sum(
    trial: Trial, perturbation: Callable[[Setting], Any] = perturbation_radius
) -> Outcome:
    rounds, total, initial, martingale = norms("t perturbation W_length sum_norm")
    beta, failure = ridge_radius(SYMBOLIC), delta / (2 * T)
    premises = [
        *symbols.IN_RANGE,
        rounds <= T,
        total <= initial / sympy.sqrt(lam) + martingale,  # the triangle inequality, and V ⪰ λI
        initial <= initial_spread(lam, beta) * gaussian_norm_radius(d, failure),  # Lemma 7
        martingale <= beta * self_normalised_radius(SYMBOLIC, failure, rounds),  # Lemma 8
    ]
    anchor = symbols.ANCHOR | {rounds: 100}
    return smt.prove(premises, total <= perturbation(SYMBOLIC), symbols.EVERY_SETTING, anchor)


def triangle(trial: Trial, gamma: Callable[[Setting], Any] = estimate_radius) -> Outcome:
    rounds, error, perturbation, ridge_error = norms("t error perturbation ridge_error")
    premises = [
        *symbols.IN_RANGE,
        rounds <= T,
        error <= perturbation + ridge_error,
        perturbation <= perturbation_radius(SYMBOLIC),
        ridge_error <= ridge_radius(SYMBOLIC, rounds),  # Lemma 1
    ]
    anchor = symbols.ANCHOR | {rounds: 99}
    return smt.prove(premises, error <= gamma(SYMBOLIC), symbols.EVERY_SETTING, anchor)


def without_root_d(setting: Setting) -> Any:
    return perturbation_radius(setting) - ridge_radius(setting) * sympy.sqrt(setting.dim)


CHECKS = [
    Check(
        "radius-sum",
        "smt",
        "Lemmas 7 and 8, each at δ/2T, add up to at most γ̃",
        radius_sum,
        [Control("no-root-d", "γ̃ without its √d", {"perturbation": without_root_d})],
    ),
    Check(
        "triangle",
        "smt",
        "With Lemma 1, the selected θ_t is within γ of θ*",
        triangle,
        [Control("no-beta", "γ̃ in place of γ", {"gamma": perturbation_radius})],
    ),
    failure_sum_check(["P_ridge"], ["P_one_round"]),
    displays.RADII,
]
