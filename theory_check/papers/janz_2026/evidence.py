"""What the checks of several claims have in common."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers.janz_2026.formulas import Array
from theory_check.plots import Plot, Series, level, percent

Test: TypeAlias = Callable[..., tc.Outcome]

DELTA = 0.1
AVERAGE_SHARE = control(
    "average-share",
    "Claiming, in place of p, the share that is above the threshold on average",
    average=True,
)


def few_members(members: int) -> Callable[[Test], Test]:
    return control("few-members", f"m = {members}, far too few", members=members, drawn=True)


def unit_ball(dim: int) -> tc.Problem:
    return tc.Problem.unit_ball(np.eye(dim)[0])


def unable_to_refute(outcome: tc.Outcome) -> tc.Outcome:
    """A test of more than the paper says can support it, and cannot refute it."""
    if outcome.verdict is not tc.Verdict.REFUTED:
        return outcome
    return outcome.having(verdict=tc.Verdict.INCONCLUSIVE, contradicted=True, witness=None)


def share_stays(trial: tc.Trial, times: Array, shares: Array, p: float, axis: str) -> tc.Outcome:
    """Test that a run's share, a row of `shares`, ever falls below p with probability at most δ."""
    fell = shares.min(axis=1) < p
    kept = np.quantile(np.minimum.accumulate(shares, axis=1), DELTA, axis=0, method="lower")
    series = [Series("with the claimed m", times, kept), level("p", times, p)]
    title = "The lowest exceedance frequency so far"
    caption = (
        f"{percent(1 - DELTA)} of runs stay above the blue line. The claim needs it to be above p."
    )
    return tc.lemmas.probability_at_most(trial, fell, DELTA, "the frequency fell below p").having(
        gist=f"The lowest exceedance frequency in {len(shares):,} runs was "
        f"{percent(shares.min())}. The claim needs p = {percent(p)}.",
        plot=Plot(title, axis, "frequency", series, log_x=True, caption=caption),
    )
