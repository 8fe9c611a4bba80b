"""Which check catches what: each planted fault is put through every check that can take it."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import sympy

import theory_check as tc
from theory_check import stats
from theory_check.bandits.wrong_ensembles import FAULTS
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.fixed_arms import planted
from theory_check.papers.lee_oh_2024.paper import paper

study = paper.study(
    "faults",
    "Every planted fault is caught by some check",
    """
We put wrong versions of the algorithm and of its constants through the report's own checks.

The table above has the wrong algorithms, with a tick for each check that caught one. In order, they
test the χ² law of ‖θ̃‖²_V, the chance p_N, the law of two members' difference, the closed form (with
W and Y + Z read back from the ensemble), and uniform selection. The wrong constants are under
“Every check in full”. Faults that need adaptive arms are tested under Claim 1.
""",
    profile="default",
    topic="planted faults",
    headline="algorithm",
)
CHECKS = {f"{claim.id}.{check.id}": check for claim in paper.claims for check in claim.checks}
ALGORITHM_CHECKS = (
    "concentration.exact-law",
    "anti-concentration.fixed-arms",
    "optimism.independence",
    "closed-form.least-squares",
    "ensemble-regret.uniform-selection",
)
CONSTANT_CHECKS = (
    "self-normalised.mixture",
    "ridge-ellipsoid.sum",
    "concentration.sum",
    "optimism.constant",
    "optimism.union-bound",
    "ensemble-regret.sum",
)


def run_checks(trial: tc.Trial, names: Sequence[str], **fault: Any) -> tc.Outcome:
    """Run each named check whose test has a parameter for `fault`."""

    def can_take(name: str) -> bool:
        return fault.keys() <= inspect.signature(CHECKS[name].test).parameters.keys()

    def run(branch: tc.Trial, name: str) -> tc.Outcome:
        # An error of 3% in the scale needs the default size. Larger ones would add only time.
        profile = trial.size("quick", "quick", "default")
        branch = replace(branch, profile="default" if name == ALGORITHM_CHECKS[0] else profile)
        return CHECKS[name].test(branch, **fault)

    outcome = stats.for_each(trial, list(filter(can_take, names)), run)
    if fault:
        return outcome.having(plot=None)
    passes = "passes" if outcome.verdict.is_support else "fails some of"
    return tc.Outcome(
        outcome.verdict,
        f"The right version {passes} these {len(names)} checks.",
        setting="as on the pages of those checks, with fewer samples",
        samples=outcome.samples,
        detects=outcome.detects,
        gist="The right version passes every check, and each wrong one is caught by at least one.",
        blind_spot="It says nothing of faults that we did not plant.",
        witness=outcome.witness,
        parts=outcome.parts,
    )


def with_single_logarithm(at: tc.Sizes, rounds: Any) -> Any:
    return f.ridge_radius(replace(at, delta=sympy.sqrt(at.delta)), rounds)


def without_root_d(at: tc.Sizes) -> Any:
    return f.perturbation_radius(at) - f.ridge_radius(at) * sympy.sqrt(at.dim)


def without_martingale(at: tc.Sizes) -> Any:
    failure = at.delta / (2 * at.horizon)
    return f.ridge_radius(at) * f.gaussian_norm_radius(at.dim, failure)


def in_base_ten(at: tc.Sizes, reading: f.Reading) -> Any:
    return f.unrounded_size(at, reading) / sympy.log(10)


def unsquared(reading: f.Reading) -> Any:
    return f.size_constant(reading) * (reading.chance - reading.share)


def with_four(at: tc.Sizes) -> Any:
    widths = sympy.sqrt(at.horizon * f.potential_bound(at))
    return f.ensemble_bound(at) - 4 / f.P_NORMAL_EXACT * f.estimate_radius(at) * widths


def with_tenth_power(at: tc.Sizes) -> Any:
    return f.ensemble_bound(at) + at.dim**10 * sympy.sqrt(at.horizon) * sympy.log(at.horizon)


OWN_CONTROLS = {each.id: each for name in CONSTANT_CHECKS for each in CHECKS[name].controls}
WRONG_CONSTANTS = [
    *(OWN_CONTROLS[name] for name in ("late-volume", "no-root-lam", "no-union", "half", "d-for-k")),
    tc.Control("single-log", "β with log(1/δ) for 2·log(1/δ)", {"ridge": with_single_logarithm}),
    tc.Control("no-root-d", "γ̃ without its √d", {"perturbation": without_root_d}),
    tc.Control("no-martingale", "γ̃ without Lemma 8's term", {"perturbation": without_martingale}),
    tc.Control("no-beta", "γ without its β_T", {"estimate": f.perturbation_radius}),
    tc.Control("unsquared", "C without the square", {"constant": unsquared}),
    tc.Control("base-ten", "m with logarithms in base 10", {"size": in_base_ten}),
    tc.Control("four-for-eight", "Theorem 1's bound with 4/p_N for 8/p_N", {"bound": with_four}),
    tc.Control("tenth-power", "Theorem 1's bound plus d¹⁰√T·log T", {"bound": with_tenth_power}),
]
study.add(
    tc.Check(
        "algorithm",
        "monte-carlo",
        "The correct ensemble passes the checks in the table",
        partial(run_checks, names=ALGORITHM_CHECKS),
        [replace(planted(fault), seconds=0.9) for fault in FAULTS],
    )
)
study.add(
    tc.Check(
        "wrong-formulas",
        "exact",
        "The correct constants pass the checks that catch the wrong ones",
        partial(run_checks, names=CONSTANT_CHECKS),
        WRONG_CONSTANTS,
    )
)
