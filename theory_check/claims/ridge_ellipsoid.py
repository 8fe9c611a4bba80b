"""Lemma 1: θ* stays in an ellipsoid around the ridge estimate."""

from dataclasses import replace
from typing import Any

import numpy as np

from theory_check.bandits.descriptions import Description, LinTS, theorem_ensemble, theorem_linucb
from theory_check.bandits.problem import standard_problem
from theory_check.claims.common import displays, symbols
from theory_check.claims.common.problems import SMALL, every_problem, given_lam, given_perturbation
from theory_check.claims.common.sampling import every_round, price, runs_to_see_double, sample
from theory_check.claims.common.symbols import S, X, columns, delta, lam, norms, pulls, sigma
from theory_check.evidence import smt
from theory_check.evidence.combining import for_each
from theory_check.evidence.exhaustive import ROUNDING
from theory_check.evidence.model import Check, Claim, Control, Cost, Outcome, Trial
from theory_check.evidence.rates import Tally, at_most
from theory_check.evidence.symbolic import identities
from theory_check.theory.radii import ridge_radius, self_normalised_radius
from theory_check.theory.regression import gram_matrix
from theory_check.theory.setting import SYMBOLIC, Setting

STATEMENT = r"""
With probability 1 − δ, for all t,

$$
\lVert \hat\theta_t - \theta^{\ast} \rVert_{V_t} \le \beta_t
= \sigma\sqrt{L_t + 2\log(1/\delta)} + \sqrt{\lambda} S.
$$
"""


def error_identity(trial: Trial, shrinkage: Any = lam) -> Outcome:
    (truth,), (noise,) = columns("θ*"), columns("η", pulls)
    scaled_error = X.T @ (X @ truth + noise) - gram_matrix(lam, X) @ truth
    return identities([(scaled_error, X.T @ noise - shrinkage * truth)], symbols.EVERY_SIZE)


def radius(trial: Trial, ridge: Any = ridge_radius, longest: Any = S) -> Outcome:
    error, noise, dual = norms("error noise_norm dual_norm")
    premises = [
        *symbols.IN_RANGE,
        error <= noise + lam * dual,  # the triangle inequality; dual_norm is ‖θ*‖ in V⁻¹
        lam * dual**2 <= longest**2,  # V ⪰ λI
        noise <= sigma * self_normalised_radius(SYMBOLIC, delta),  # Lemma 8
    ]
    anchor = symbols.ANCHOR | {lam: 4}
    return smt.prove(premises, error <= ridge(SYMBOLIC), symbols.EVERY_SETTING, anchor)


def players(setting: Setting) -> dict[str, tuple[Description, str]]:
    return {
        "the ensemble, Gaussian noise": (theorem_ensemble(setting), "gaussian"),
        "greedy, which follows its own errors, Rademacher": (LinTS(0, setting.lam), "rademacher"),
        "LinUCB, uniform noise": (theorem_linucb(setting), "uniform"),
    }


def coverage_runs(trial: Trial) -> int:
    return runs_to_see_double(trial.setting.delta, trial.false_alarm, trial.setting.delta / 2)


def coverage(trial: Trial, actual: Setting | None = None) -> Outcome:
    setting, rounds = trial.setting, every_round(trial.setting)
    radii = ridge_radius(setting, rounds - 1) * (1 + ROUNDING)

    def under(branch: Trial, name: str) -> Outcome:
        policy, noise = players(setting)[name]
        problem, runs = standard_problem(actual or setting, noise), coverage_runs(branch)
        left = sample(
            branch,
            problem,
            policy,
            rounds,
            runs,
            lambda trace: np.any(trace.ridge_error > radii, axis=1),
        )
        outcome = at_most(
            Tally.of(left), setting.delta, branch.false_alarm, "θ* left the ellipsoid"
        )
        return given_lam(given_perturbation(outcome, setting), setting)

    return for_each(trial, list(players(setting)), under).having(
        blind_spot="A radius that is too small by less than its slack."
    )


def cost(trial: Trial) -> Cost:
    runs = coverage_runs(trial)
    costs = [price(trial.setting, policy, runs) for policy, _ in players(trial.setting).values()]
    return Cost(sum(each.seconds for each in costs), max(each.memory for each in costs))


SHORT = replace(SMALL, horizon=20)

CLAIM = Claim(
    id="ridge-ellipsoid",
    title="θ* stays within β_t of the ridge estimate",
    source="Lemma 1",
    statement=STATEMENT,
    rests_on=("self-normalised",),
    headline="coverage",
    checks=[
        Check(
            "error",
            "symbolic",
            "V(θ̂ − θ*) = Σ X_iη_i − λθ*",
            error_identity,
            [Control("no-lam", "θ* in place of λθ*", {"shrinkage": 1})],
        ),
        Check(
            "radius",
            "smt",
            "Lemma 8 and ‖θ*‖ ≤ S give the radius β",
            radius,
            [Control("longer", "‖θ*‖ may be 2S", {"longest": 2 * S})],
        ),
        Check(
            "coverage",
            "monte-carlo",
            "Under three adaptive policies, θ* ever leaves the ellipsoid with probability ≤ δ",
            coverage,
            [
                Control("noisier", "The noise is 3σ", {"actual": replace(SHORT, sigma=3.0)}, SHORT),
                Control("longer", "‖θ*‖ is 4S", {"actual": replace(SHORT, norm_bound=4.0)}, SHORT),
            ],
            every_problem,
            cost,
        ),
        displays.BETA,
    ],
)
