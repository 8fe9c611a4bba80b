"""The exponent of worst-case regret.

On one instance regret grows like log T, and with a gap of 1/√T even random play shows √T. So at
each size the worst of a grid of gaps is chosen on pilot runs, and measured on fresh ones.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from theory_check.bandits.laws import Array
from theory_check.bandits.policies import BasePolicy, Boundary, ExploreThenCommit
from theory_check.bandits.problem import gap_problem
from theory_check.bandits.sampling import regrets
from theory_check.bandits.theory import Sizes, ridge_radius
from theory_check.checker.check import Trial, control
from theory_check.checker.claim import Decorator
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.plots import Plot, Series
from theory_check.checker.statistics.exponents import (
    TOLERANCE,
    exponent_at_most,
    fit_slope,
    runs_for_slope,
)


@dataclass(frozen=True)
class Point:
    """One size of a sweep. Regret is measured in multiples of `unit`."""

    policy: BasePolicy
    dim: int
    horizon: int
    pilot_runs: int
    unit: float = 1.0


def growth(
    sizes: Sequence[float],
    samples: Sequence[Array],
    exponent: float,
    variable: str,
    y_label: str,
) -> Outcome:
    """Test the exponent of the samples' means, and plot them beside a line of that slope."""
    slope = fit_slope(sizes, samples)
    means = np.array([sample.mean() for sample in samples])
    margins = scipy.stats.norm.isf(0.005) * np.array([scipy.stats.sem(each) for each in samples])
    note, line = f", slope {slope.value:.2f}", means[0] * np.divide(sizes, sizes[0]) ** exponent
    series = [
        Series("measured", sizes, means, "points", means - margins, means + margins, note),
        Series(f"the bound's slope, {exponent:g}", sizes, line, "limit"),
    ]
    plot = Plot(
        f"How regret grows with {variable}",
        variable,
        y_label,
        series,
        log_x=True,
        log_y=True,
        caption="On these logarithmic axes, a slope is an exponent.",
    )
    outcome = exponent_at_most(slope, exponent, variable)
    return outcome.having(
        plot=plot,
        gist=f"The fitted exponent of {variable} is {slope.value:.2f}. The bound's exponent is "
        f"{exponent:g}, and the test accepts up to {exponent + TOLERANCE:g}.",
        measured={**outcome.measured, "sizes": sizes, "means": means},
    )


def worst_case_growth(
    trial: Trial,
    points: dict[float, Point],
    gaps: Array,
    runs: int,
    exponent: float,
    variable: str,
    y_label: str = "regret on the hardest problem tried",
) -> Outcome:
    def measure(point: Point, gap: float, count: int, *key: object) -> Array:
        problem = gap_problem(point.dim, gap)
        return regrets(trial.branch(*key), problem, point.policy, point.horizon, count) / point.unit

    worst, samples = [], []
    for size, point in points.items():
        pilots = [measure(point, gap, point.pilot_runs, "pilot", size, gap).mean() for gap in gaps]
        worst.append(float(gaps[np.argmax(pilots)]))
        samples.append(measure(point, worst[-1], runs, "fresh", size))
    outcome = growth(list(points), samples, exponent, variable, y_label)
    outcome = outcome.having(
        measured={**outcome.measured, "worst_gaps": worst},
        setting=(
            f"{variable} from {min(points):,g} to {max(points):,g}; "
            "orthonormal arms; λ = σ = 1; "
            f"{runs} runs at the worst of {len(gaps)} gaps"
        ),
    )
    if {gaps[0], gaps[-1]} & set(worst):
        reason = "The worst gap was the largest or least tried, so a worse one may exist."
        summary = f"{outcome.summary} {reason}"
        return outcome.having(verdict=Verdict.INCONCLUSIVE, summary=summary)
    return outcome


def horizon_growth(
    trial: Trial, policy: Callable[[Sizes], BasePolicy], fewest_pilots: int, dim: int = 2
) -> Outcome:
    """The exponent in T at d = K. Dividing by β_T takes out the policy's known √log T."""
    points = {}
    for power in range(trial.size(3, 4, 5)):
        setting = Sizes(dim, dim, horizon=1000 * 4**power)
        # The worst gap is nearest the end of the grid at short horizons, where runs are cheap.
        pilots = max(fewest_pilots, 400_000 // setting.horizon)
        points[float(setting.horizon)] = Point(
            policy(setting), dim, setting.horizon, pilots, ridge_radius(setting)
        )
    gaps = 0.5 ** np.arange(trial.size(5, 7, 8))
    runs = runs_for_slope(list(points), trial.size(0.17, 0.4, 1.0))
    outcome = worst_case_growth(
        trial, points, gaps, runs, 0.5, "T", "regret on the hardest problem, divided by β_T"
    )
    return outcome.having(
        setting=f"{outcome.setting}; d = K = {dim}",
        blind_spot="It would miss a logarithmic factor. We chose d = 2 after a pilot run.",
    )


def boundary_growth(
    trial: Trial, variable: str, policies: dict[float, tuple[float, float, int]], exponent: float
) -> Outcome:
    """The exponent of the boundary policy. `policies` maps each size to a γ, a p and a d."""
    horizon = trial.size(8_000, 32_000, 128_000)
    points = {
        size: Point(Boundary(radius, optimism), dim, horizon, 1)
        for size, (radius, optimism, dim) in policies.items()
    }
    # Its regret hardly varies between runs, but has a sharp peak in the gap.
    steps = trial.size(2, 4, 4)
    gaps = 0.5 ** (np.arange(8 * steps + 1) / steps)
    outcome = worst_case_growth(
        trial, points, gaps, runs_for_slope(list(points), 0.1), exponent, variable
    )
    return outcome.having(
        setting=f"{outcome.setting}; T = {horizon:,}; θ_t is θ* with chance p, and otherwise the "
        "point within γ of θ* that most favours a worse arm"
    )


def optimism_growth(trial: Trial, exponent: float) -> Outcome:
    """The exponent in 1/p, at d = 2 and γ = 2."""
    inverses = trial.size((16, 32, 64), (16, 32, 64, 128, 256), (16, 32, 64, 128, 256))
    policies = {float(inverse): (2.0, 1 / inverse, 2) for inverse in inverses}
    return boundary_growth(trial, "1/p", policies, exponent)


def smaller_exponent(exponent: float) -> Decorator:
    return control("smaller-exponent", f"Claiming an exponent of {exponent:g}", exponent=exponent)


EXPLORE_THEN_COMMIT = control(
    "explore-then-commit",
    "Exploring for T^{2/3} rounds, then committing",
    drawn=True,
    seconds=1,
    policy=lambda setting: ExploreThenCommit(round(setting.horizon ** (2 / 3))),
    pilots=24,
)
