"""Checks of a regret bound as it is stated. At most sizes "regret ≤ bound" cannot fail."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

import theory_check as tc
from theory_check import stats
from theory_check.bandits.sampling import price, regrets
from theory_check.checker.forms.always import affordable
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.symbols import EVERY_SETTING, SYMBOLIC, T, delta, lam
from theory_check.plots import number

_RUNS_FOR_A_MEAN = 8


def exceedances(trial: tc.Trial, regrets: f.Array, allowed: float, limit: float) -> tc.Outcome:
    """Whether `regrets` are above `allowed` with probability at most `limit`."""
    mean, event = regrets.mean(), "regret exceeded the bound"
    outcome = stats.at_most(stats.Tally.of(regrets > allowed), limit, trial.false_alarm, event)
    return outcome.having(
        measured={**outcome.measured, "bound": allowed, "mean_regret": mean},
        blind_spot=f"Regret could rise from its mean of {number(mean)} to {number(allowed)} "
        "and still pass.",
    )


@dataclass(frozen=True)
class Exceeds:
    """The regret of `policy` exceeds `bound` with probability at most deltas·δ."""

    bound: Callable[[tc.Sizes], float]
    deltas: int
    policy: Any

    def test(self, trial: tc.Trial, policy: Any = None, divisor: float = 1) -> tc.Outcome:
        at, runs = trial.setting, self._runs(trial)
        played = regrets(
            trial, tc.standard_problem(at), (policy or self.policy)(at), at.horizon, runs
        )
        allowed, trivial = self.bound(at) / divisor, f.trivial_bound(at)
        outcome = exceedances(trial, played, allowed, self.deltas * at.delta)
        if allowed < trivial:
            return outcome
        if trivial == 0:
            return outcome.set_aside(tc.Verdict.VACUOUS, "With S = 0 no policy has any regret.")
        horizon = f.informative_horizon(at, self.bound)
        until = f"until T = {number(horizon)}" if horizon else "at any T up to 1e18"
        reason = (
            f"No regret can exceed 2ST. At d = {at.dim} and T = {at.horizon:,} the bound is "
            f"{number(allowed / trivial)} times that, and it is not below it {until}."
        )
        return outcome.set_aside(tc.Verdict.VACUOUS, reason).having(gist=reason)

    def cost(self, trial: tc.Trial) -> tc.Cost:
        return price(trial.setting, self.policy(trial.setting), self._runs(trial))

    def _runs(self, trial: tc.Trial) -> int:
        at = trial.setting
        needed = stats.runs_needed(self.deltas * at.delta, trial.false_alarm)
        can_fail = trial.brief or self.bound(at) < f.trivial_bound(at)
        seconds = price(at, self.policy(at), 1).seconds
        return affordable(trial, seconds, needed if can_fail else _RUNS_FOR_A_MEAN, needed)


def add_sum(claim: tc.Claim, bound: Any, radius: f.Real, optimism: f.Real, where: str = "") -> None:
    """Add the check that `bound` is what Lemmas 5, 6 and 12 add up to, at this γ and p."""
    widths = sympy.sqrt(T * f.potential_bound(SYMBOLIC))  # by Cauchy–Schwarz
    deviation = f.hoeffding_radius(T, 1 / sympy.sqrt(lam), delta)

    def first_term(at: tc.Sizes) -> f.Real:
        return bound(at) - f.markov_bound(radius, optimism, deviation)

    @claim.identity(
        EVERY_SETTING, statement=f"Summing Lemmas 5, 6 and 12 gives the constants shown{where}"
    )
    @control("no-deviation", "The bound without Lemma 12's term", bound=first_term)
    def sum_(bound: Any = bound) -> f.Sides:
        total = radius * widths + f.markov_bound(radius, optimism, widths + deviation)
        return bound(SYMBOLIC), total
