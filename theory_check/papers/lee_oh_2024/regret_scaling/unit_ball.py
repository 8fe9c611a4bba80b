"""The d^{3/2} of `regret-scaling`, which shows on the unit ball.

There LinPHE's regret is about (d − 1)·s·√(T/2) (a heuristic of ours), and s = β_T grows as √d.
Regret cannot grow faster than T, so a policy that is bad enough has a low slope in d. The verdict
therefore comes from a constant fraction of β_T, at which regret stays far below T.
"""

from dataclasses import replace

import numpy as np

import theory_check as tc
from theory_check.bandits.sampling import regrets
from theory_check.checker.statistics.exponents import runs_for_slope
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.regret_scaling.worst_case import growth
from theory_check.plots import Series, percent

SATURATED = 0.2
"""Beyond this share of the regret of random play, the slope is not to be trusted."""


def _sweep(trial: tc.Trial, factors: dict[int, float], sigma: float, scaled: str) -> tc.Outcome:
    """`factors` gives each dimension's multiple of β_T."""
    dims, horizon = list(factors), trial.size(8_000, 50_000, 50_000)
    title = f"LinPHE on the unit ball, at {scaled} and σ = {sigma:g}"
    runs, samples, predicted = runs_for_slope(dims, trial.size(0.06, 0.08, 0.25)), [], []
    for dim, factor in factors.items():
        scale = factor * f.ridge_radius(tc.Sizes(dim, 1, horizon))
        problem = tc.Problem.unit_ball(np.eye(dim)[0], sigma)
        samples.append(regrets(trial.branch(dim), problem, tc.LinPHE(scale), horizon, runs))
        predicted.append((dim - 1) * scale * np.sqrt(horizon / 2))
    outcome = growth(dims, samples, 1.5, "d", "regret on the unit ball")
    assert outcome.plot is not None
    means = outcome.measured["means"]
    share = means.max() / horizon
    heuristic = Series("(d − 1)·s·√(T/2), our heuristic", dims, predicted, "rings")
    return outcome.having(
        summary=f"{outcome.summary} At most, regret was {percent(share)} of that of random play.",
        setting=f"T = {horizon:,}, ‖θ*‖ = 1, σ = {sigma:g}, {scaled}, {runs} runs each",
        measured={**outcome.measured, "against_heuristic": means / predicted, "saturation": share},
        plot=replace(outcome.plot, title=title, series=[*outcome.plot.series, heuristic]),
    )


@control("wider", "A scale in proportion to β_T·√d", drawn=True, extra_power=0.5)
def unit_ball(trial: tc.Trial, extra_power: float = 0) -> tc.Outcome:
    """At a fraction of the scale β_T and with little noise, LinPHE's regret on the unit ball grows
    no faster than d^{3/2}
    """
    # From d = 4, because between 2 and 4 the factor d − 1 alone has a slope of 1.6.
    dims, divisor = (4, 8, 16, 32), trial.size(32, 16, 16)
    factors = {dim: (dim / dims[-1]) ** extra_power / divisor for dim in dims}
    outcome = _sweep(trial, factors, 0.01, f"scale β_T/{divisor}").having(
        blind_spot=f"This tests LinPHE, and not the ensemble. We chose σ = 0.01, and 1/{divisor} "
        "of the β_T for σ = 1, after a pilot run. At the theorem's own scale, regret is too near "
        "that of random play, which caps its growth.",
    )
    if outcome.measured["saturation"] > SATURATED:
        return outcome.having(verdict=tc.Verdict.INCONCLUSIVE)
    return outcome


def unit_ball_literal(trial: tc.Trial) -> tc.Outcome:
    """The growth of LinPHE's regret in d, at the theorem's own scale"""
    outcome = _sweep(trial, dict.fromkeys((2, 4, 8, 16), 1), 1, "scale β_T")
    reason = "Regret cannot exceed that of random play, and is too near it for the slope to count."
    return outcome.set_aside(tc.Verdict.ILLUSTRATION, reason)
