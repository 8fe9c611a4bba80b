"""Derived here: average over the members, and the bound needs no radius γ and no share p."""

from dataclasses import replace
from typing import Any

import numpy as np

import theory_check as tc
from theory_check.lemmas import Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.frozen_rounds import Round
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.problems import SMALL
from theory_check.papers.lee_oh_2024.symbols import SYMBOLIC, shown
from theory_check.plots import Plot, Series, number, percent

_NAMES = (f.ridge_radius(SYMBOLIC), r"\beta_T"), (f.sharper_total(SYMBOLIC), r"\Lambda")

claim = paper.claim(
    "derived here",
    rf"""
This is derived here and is not in the paper. We do not claim that it is new. Let
Λ = L_T + log(1/δ). Under the hypotheses of Theorem 1, with its scale and its m, with probability
1 − 4δ,

$$
R(T) \le {shown(f.sharper_bound(SYMBOLIC), *_NAMES)}.
$$

Under those of Corollary 1, on any arms, LinPHE has with probability 1 − 2δ

$$
R(T) \le {shown(f.sharper_linphe_bound(SYMBOLIC), *_NAMES)}.
$$

The key step averages over the arms that the members would pull. If δ ≤ 1/4, then with probability
1 − 3δ, in every round, their mean regret is at most β_T√(8(d + 2)) times the root mean square of
their widths ‖x‖_{{V⁻¹}}.
""",
    id="sharper-bound",
    title="A far smaller regret bound for the same algorithm",
    topic="a sharper bound",
    rests_on=["ridge-ellipsoid"],
    headline="ensemble",
    departures=[formal.MEASURABLE, formal.NOISE, formal.FIXED_TIES],
)
claim.coq(
    "Both bounds, and the step for one round",
    sharper_ensemble=("m ≥ members_needed K", "m ≥ 1"),
    sharper_linphe=("2 * (d + 4) * T", "0 * T"),
    sharper_round=("8 * (d + 2) *", "0 *"),
)

# A lone member that first values the best arm too low never pulls it, and loses 0.68 a round. That
# happens in about 39% of runs, and the runs are sized to catch 35%. Little noise makes β_T small,
# so that the bounds fall below that loss early.
TRAP = tc.Problem(np.eye(2), [0.96, 0.28], sigma=0.1)
AT, _STUCK = replace(SMALL, sigma=TRAP.sigma, delta=0.01), 0.35
_PROBLEM = "two orthonormal arms and θ* = (0.96, 0.28)"
ONE_MEMBER = control("one-member", "An ensemble of one member", lone=True)


def _policy(at: tc.Sizes, right: Any, lone: bool) -> Any:
    return tc.Ensemble(1, f.ridge_radius(at)) if lone else right


def _final_regret(at: tc.Sizes, policy: Any, bound: float, deltas: int) -> tc.Watch:
    return tc.Watch(
        at,
        policy,
        "regret",
        problem=TRAP,
        rounds=[at.horizon],
        ceiling=bound,
        name=f"{'LinPHE' if isinstance(policy, tc.LinPHE) else 'the ensemble'}'s regret",
        chance=deltas * at.delta,
        power=Power(refutes=_STUCK / (deltas * at.delta)),
        setting=f"{at}, {_PROBLEM}",
        remark=f"Here the bound is {percent(bound / f.trivial_bound(at))} of 2ST, so it can fail.",
        blind_spot="It tries one problem, which we chose after a pilot run so that the bound is "
        "below 2ST. Regret is so low there that a wrong constant would pass.",
    )


@claim.always
@ONE_MEMBER
def ensemble(trial: tc.Trial, lone: bool = False) -> tc.Watch:
    """At σ = 0.1, the ensemble's regret exceeds the bound with probability ≤ 4δ"""
    at = replace(AT, horizon=8000)
    return _final_regret(at, _policy(at, f.theorem_ensemble(at), lone), f.sharper_bound(at), 4)


@claim.always
@ONE_MEMBER
def linphe(trial: tc.Trial, lone: bool = False) -> tc.Watch:
    """At σ = 0.1, LinPHE's regret exceeds its bound with probability ≤ 2δ"""
    at = replace(AT, horizon=2000)
    policy = _policy(at, tc.LinPHE(f.ridge_radius(at)), lone)
    return _final_regret(at, policy, f.sharper_linphe_bound(at), 2)


@claim.always
@ONE_MEMBER
@control("twentieth", "A twentieth of the bound", divisor=20, seconds=1)
def per_round(trial: tc.Trial, lone: bool = False, divisor: float = 1) -> tc.Watch:
    """With probability 1 − 3δ, the members' mean regret is within its bound in six rounds"""
    at = replace(AT, horizon=200)

    def regret_over_width(state: tc.RunState) -> float:
        assert state.members is not None
        frozen = Round(np.eye(2), state.gram, TRAP.theta, state.members)
        regret = frozen.best_value - np.mean(frozen.pulled @ frozen.truth)
        return float(regret / np.sqrt(np.mean(frozen.widths**2)))

    return tc.Watch(
        at,
        _policy(at, f.theorem_ensemble(at), lone),
        "observed",
        problem=TRAP,
        rounds=[1, 3, 10, 30, 100, at.horizon],
        ceiling=f.sharper_step(at) / divisor,
        chance=3 * at.delta,
        power=Power(refutes=_STUCK / (3 * at.delta)),
        name="the members' mean regret per unit of width",
        census=tc.Census(radius=False),
        observe=regret_over_width,
        setting=f"{at}, {_PROBLEM}, seen in six rounds",
    )


def worst_regret(trial: tc.Trial, policy: Any, horizon: int) -> float:
    """The mean regret on two orthonormal arms, at the gap that was worst in separate runs."""

    def mean(branch: tc.Trial, gap: float, runs: int) -> float:
        problem = tc.Problem(np.eye(2), np.array([gap, -gap]) / 2)
        return float(tc.simulate(problem, policy, horizon, runs, branch.seed).regret.mean())

    gaps = np.sqrt(2) / 3.0 ** np.arange(trial.size(5, 6, 7))
    worst = max(gaps, key=lambda gap: mean(trial.branch("pilot"), gap, trial.size(2, 4, 8)))
    return mean(trial, worst, trial.size(8, 16, 32))


@claim.test("monte-carlo", seconds=(1, 3, 40), divisible=False)
def looseness(trial: tc.Trial) -> tc.Outcome:
    """The bounds beside the real regret"""
    horizons = [100, 1000, 10_000, *trial.size([30_000], [100_000], [100_000, 1_000_000])]
    sizes = [replace(SMALL, horizon=each) for each in horizons]
    real = [worst_regret(trial.branch(at), f.theorem_ensemble(at), at.horizon) for at in sizes]
    last = sizes[-1]
    small_scale = worst_regret(trial, replace(f.theorem_ensemble(last), scale=1), last.horizon)
    bounds = {
        "Theorem 1": f.ensemble_bound,
        "Section 5.1, for LinUCB": f.linucb_bound,
        "this bound": f.sharper_bound,
    }
    series = [
        Series("real regret", horizons, real, "points"),
        *(Series(name, horizons, list(map(bound, sizes))) for name, bound in bounds.items()),
        Series("2ST", horizons, list(map(f.trivial_bound, sizes)), "limit"),
    ]
    theorem, ours = f.ensemble_bound(last), f.sharper_bound(last)
    caption = (
        "Here d = K = 2 and σ = 1. No regret exceeds "
        "2ST, so a bound says something only below the dashed line."
    )
    return tc.Outcome(
        tc.Verdict.ILLUSTRATION,
        f"At d = K = 2 and T = {last.horizon:,}, Theorem 1's bound is "
        f"{number(theorem / real[-1], 2)} times the real regret on the hardest problem tried. For "
        f"the same algorithm we prove a bound that is {number(theorem / ours)} times smaller, and "
        f"still {number(ours / real[-1], 2)} times the real regret. The theorem's large "
        "perturbations are expensive too: at the scale σ in place of β_T, the regret is "
        f"{number(real[-1] / small_scale, 2)} times smaller.",
        setting="two orthonormal arms at the worst of several gaps; each T has its own β_T and m",
        samples=trial.size(8, 16, 32),
        measured={"horizons": horizons, "regret": real, "at_scale_sigma": small_scale},
        plot=Plot("Regret and its bounds", "horizon T", "regret", series, True, True, caption),
    )
