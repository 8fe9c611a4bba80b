"""`compare`: several policies on one problem, and on the same noise."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from theory_check.bandits.exports import Exportable, Record
from theory_check.bandits.laws import Array
from theory_check.bandits.limits import Limits, mean_limits, runs_to_settle
from theory_check.bandits.policies import BasePolicy, Factory
from theory_check.bandits.problem import Problem, Rounds
from theory_check.bandits.simulation import Runs, as_policy, checked_rounds, naming, simulate_each
from theory_check.checker.machine.workers import Workers
from theory_check.checker.plots import Table
from theory_check.checker.statistics.means import Estimate, mean_of
from theory_check.checker.statistics.rates import Tally
from theory_check.checker.validation import InputError, require_count
from theory_check.checker.words import counted, number, outward, percent, verbatim

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LONGER = 10
"""Advice looks this many horizons ahead."""
_CURVE_POINTS = 100


@dataclass(frozen=True)
class Row:
    """What the runs of one policy come to."""

    regret: Estimate
    limits: Limits
    difference: Limits
    """Its regret minus that of the first policy, run by run."""
    late: float
    high_quantile: float
    optimism: float | None
    stuck: Tally | None

    def mean(self) -> str:
        return f"{number(self.regret.value)} ± {number(self.regret.error, 2)}"

    def cells(self) -> dict[str, str]:
        cells = {
            "late regret": number(self.late, 2),
            "95th pct.": number(self.high_quantile),
            "optimistic": "–" if self.optimism is None else percent(self.optimism),
        }
        if self.stuck:
            cells["stuck runs"] = f"{percent(self.stuck.rate)} (≤ {percent(self.stuck.upper())})"
        return cells

    def record(self) -> Record:
        return {
            **self.limits.record("regret"),
            "regret_standard_error": self.regret.error,
            **self.difference.record("difference"),
            "late_regret": self.late,
            "regret_q95": self.high_quantile,
            "optimism": self.optimism,
            "stuck": self.stuck.rate if self.stuck else None,
            "stuck_high": self.stuck.upper() if self.stuck else None,
        }


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Exportable, Mapping[str, Runs]):
    """Each policy's runs by its name, as `simulate` gives them."""

    problem: Problem
    policies: Mapping[str, BasePolicy]
    horizon: int
    played: Mapping[str, Runs]
    late: Mapping[str, Array]
    """Each run's regret per round in its second half."""

    def __getitem__(self, name: str) -> Runs:
        return self.played[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.played)

    def __len__(self) -> int:
        return len(self.played)

    @property
    def worst(self) -> float:
        return self.problem.worst_regret(self.horizon)

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {name: self._row(name) for name in self}

    def _row(self, name: str) -> Row:
        first, runs, worst = next(iter(self.values())), self[name], self.worst
        assert runs.optimism is not None
        spread = 0 if runs is first else worst
        return Row(
            mean_of(runs.regret),
            mean_limits(runs.regret, 0, worst),
            mean_limits(runs.regret - first.regret, -spread, spread),
            float(self.late[name].mean()),
            float(np.quantile(runs.regret, 0.95)),
            None if np.isnan(runs.optimism).any() else float(runs.optimism.mean()),
            None if runs.stuck is None else Tally.of(runs.stuck),
        )

    def projected(self, name: str, horizon: int) -> float:
        """A guess at the mean regret at a later `horizon`.

        Stuck runs keep losing at their late rate, and the regret of the rest grows as √T. Without
        a fixed list of arms nothing tells them apart, so every run keeps its late rate.
        """
        return float(self._each_projected(name, horizon).mean())

    def _each_projected(self, name: str, horizon: int) -> Array:
        runs, now = self[name], self.horizon
        slowing = now * ((horizon / now) ** 0.5 - 1) / (2 - 2**0.5)
        is_steady = True if runs.stuck is None or self.problem.arms is None else runs.stuck
        more = self.late[name] * np.where(is_steady, horizon - now, slowing)
        return np.asarray(runs.regret + more)

    def answer(self) -> str:
        sentences = [*map(self._ranking, list(self)[1:]), *self._reversals()]
        return " ".join(sentences) or "There is only one policy, so there is nothing to compare."

    def _ranking(self, name: str) -> str:
        first, gap = next(iter(self)), self.rows[name].difference
        subject, other = verbatim(name), verbatim(first)
        if not gap.value:
            return f"{subject} had the same mean regret as {other}."
        relation = "more" if gap.value > 0 else "less"
        if gap.low > 0 or gap.high < 0:
            return f"{subject} has {relation} regret than {other}, with 99% confidence."
        lead = np.sign(gap.value) * (self[name].regret - self[first].regret)
        return (
            f"{subject} had {relation} regret than {other}, but that is not confirmed: "
            f"{more_runs(runs_to_settle(lead, self.worst))}."
        )

    def _reversals(self) -> Iterator[str]:
        horizons = [self.horizon * times for times in range(1, LONGER + 1)]
        curves = {name: np.array([self.projected(name, far) for far in horizons]) for name in self}
        for name, rival in permutations(self, 2):
            lead = curves[rival] - curves[name]
            last = (self._each_projected(each, horizons[-1]) for each in (rival, name))
            if lead[0] > 0 > mean_of(np.subtract(*last)).high:  # and not by luck
                yield (
                    f"{verbatim(name)} is ahead of {verbatim(rival)} but keeps losing, so their "
                    f"ranking is likely to reverse by round {horizons[np.argmax(lead < 0)]:,}."
                )

    def table(self) -> Table:
        first, *_ = self.rows.values()
        return Table(
            f"{self.answer()}\nThe difference is from the first policy. {self.caption()}",
            ["policy", "mean regret", "difference", *first.cells()],
            [
                [
                    name,
                    row.mean(),
                    "–" if row is first else str(row.difference),
                    *row.cells().values(),
                ]
                for name, row in self.rows.items()
            ],
        )

    def caption(self) -> str:
        first, *_ = self.values()
        text = (
            f"Each policy played {len(first.regret):,} runs of {counted(self.horizon, 'round')}, "
            "on the same noise. ± is one standard error. Brackets hold one-sided 99% confidence "
            "limits, valid for any number of runs. Late regret is per round, in the second half of "
            "a run. A round is optimistic if its θ promises at least the best mean reward."
        )
        if self.problem.num_arms:
            text += " A run is stuck if its second half never pulls a best arm."
        if isinstance(self.problem, Rounds):
            text += (
                " Regret is against each round's best arm, and the limits are for these rounds in "
                "this order. The paper's theorems do not cover arms and rewards given as data."
            )
        return text

    def records(self) -> list[Record]:
        return [{"policy": name, **row.record()} for name, row in self.rows.items()]

    def _draw(self) -> "Figure":
        from theory_check.bandits.figures import regret_figure  # which loads Matplotlib

        return regret_figure(self)


def more_runs(needed: float) -> str:
    if needed > 1e7:
        return "it would take millions of runs to settle"
    return f"about {number(outward(needed, digits=2))} runs would settle it"


def compare(
    problem: Problem,
    policies: Mapping[str, BasePolicy | Factory],
    horizon: float,
    runs: float = 200,
    seed: int | np.random.SeedSequence = 0,
    jobs: int | Workers = 1,
    *,
    checkpoints: Iterable[int] | None = None,
) -> Comparison:
    """Play each of `policies` as `simulate` would, so that run i of each meets the same noise.

    Curves are kept at `checkpoints`, by default a hundred rounds evenly spread.
    """
    if not isinstance(policies, Mapping) or not policies:
        raise InputError(f'policies must be a dict such as {{"LinTS": LinTS()}}, not {policies!r}')
    checked = {}
    for name, policy in policies.items():
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise InputError(f"a policy's name must be one line of text, not {name!r}")
        with naming(name):
            checked[name] = as_policy(policy)
    horizon = require_count("horizon", horizon)
    runs = require_count("runs (limits need more than one)", runs, least=2)
    if checkpoints is None:
        steps = range(1, _CURVE_POINTS + 1)
        checkpoints = sorted({-(-horizon * step // _CURVE_POINTS) for step in steps})
    half, late = horizon // 2, {}
    rounds = [max(half, 1), *checked_rounds(checkpoints, horizon)]
    played = simulate_each(problem, checked, horizon, runs, seed, jobs, rounds)
    for name, each in played.items():
        curve = each.regret_curve
        late[name] = (each.regret - (curve[:, 0] if half else 0)) / (horizon - half)
        played[name] = replace(each, checkpoints=each.checkpoints[1:], regret_curve=curve[:, 1:])
    return Comparison(problem, checked, horizon, played, late)
