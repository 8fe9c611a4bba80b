"""The share of good members, followed through every round of the real algorithm."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy

import theory_check as tc
from theory_check import stats
from theory_check.checker.forms.always import allowance
from theory_check.checker.outcome import Margin
from theory_check.checker.statistics.rates import detectable_rate
from theory_check.lemmas import Power
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.plots import Plot, Series, level, number, percent

_NARROW_RUNS = 10  # nearly every run of that control fails
_PLAYED_ROUNDS = 200_000
_LEAST_CHANCE = 1e-300  # a smaller one is lost to underflow


def _failures(at: tc.Sizes, reading: f.Reading, members: f.Real) -> f.Real:
    """About how often a run fails, since a member is really good with a chance near p_N."""
    return at.horizon * f.shortfall_chance(replace(reading, chance=f.P_NORMAL), members)


def above_floor(at: tc.Sizes, reading: f.Reading, members: int) -> dict[str, Any]:
    """What a `Watch` or `Paths` of that share must keep, and how a page words it."""
    sizes = np.geomspace(10, 1e8, 170).round()
    fewest = sizes[np.argmax(_failures(at, reading, sizes) <= at.delta / 10)]
    version = {"bound_source": "the slides' version"} if reading == f.SLIDES else {}
    return version | {
        "floor": reading.share,
        "chance": at.delta,
        "name": "the share of good members",
        "bound_name": f"p = {percent(reading.share, 3)}",
        "is_share": True,
        "extreme": "lowest_share",
        "measured": {"members": members},
        "blind_spot": f"It ran {members:,} members, but does not show that so many are needed: "
        f"about {number(fewest, 2)} would pass too. It tries no other arms or noise.",
    }


def counting_share(at: tc.Sizes, reading: f.Reading, members: int, scale: float = 1) -> tc.Watch:
    """`scale` multiplies the perturbations, and not the threshold."""
    cap = f.perturbation_radius(at) if reading.within_radius else np.inf
    policy = tc.Ensemble(members, scale * f.ridge_radius(at), at.lam)
    census, floor = tc.Census(1 / scale, cap, radius=False), above_floor(at, reading, members)
    return tc.Watch(at, policy, "counting_fraction", census=census, **floor)


def at_theorem_size(at: tc.Sizes, reading: f.Reading, members: int, scale: float) -> tc.Watch:
    """A control may give other `members`."""
    size = f.theorem_ensemble(at, reading).members
    watch = replace(
        counting_share(at, reading, members or size, scale),
        power=Power(supports=min(_failures(at, reading, size) / at.delta, 1 / 2)),
        most_runs=None if scale == 1 else _NARROW_RUNS,
    )

    def unselected(trial: tc.Trial) -> Unselected | None:
        affordable = int(allowance(trial) / 4 / watch.cost(1).seconds)
        found = Unselected(**vars(watch), reading=reading, pictured=affordable if scale == 1 else 0)
        return found if found.bound <= min(trial.false_alarm / found.played, at.delta) else None

    return replace(watch, cheaper=None if members else lambda trial: unselected(trial))


@dataclass(frozen=True, kw_only=True)
class Unselected(tc.Watch):
    """Claim 1 where m is well above T, without playing the members that are never selected.

    Until a member is selected it has not moved the arms. So given the arms, in round t at least
    m − t + 1 members are independent and N(0, s²V⁻¹), and the number of good ones is binomial.
    """

    reading: f.Reading
    pictured: int = 0
    """The runs in which every member is followed all the same, for the picture."""

    @property
    def counting_chance(self) -> float:
        return f.sharp_reading(self.sizes).chance if self.reading.within_radius else f.P_NORMAL

    @property
    def played(self) -> int:
        return math.ceil(_PLAYED_ROUNDS / self.sizes.horizon)

    @property
    def bound(self) -> float:
        """T·P(Binomial(m − T + 1, q) < mp), which takes every selected member not to be good."""
        members, horizon = self.measured["members"], self.sizes.horizon
        unselected, needed = max(members - horizon + 1, 0), math.ceil(members * self.reading.share)
        tail = scipy.stats.binom.cdf(needed - 1, unselected, self.counting_chance)
        return max(horizon * float(tail), _LEAST_CHANCE)

    def cost(self, runs: int) -> tc.Cost:
        played = tc.Watch(self.sizes, self.policy, "perturbation", floor=0).cost(self.played)
        return played + super().cost(self.pictured) if self.pictured else played

    def test(self, trial: tc.Trial, runs: int | None = None) -> tc.Outcome:
        outcome = self._by_selected(trial.branch("selected"))
        if not self.pictured:
            return outcome
        seen = super().test(trial, self.pictured)
        return outcome.having(
            verdict=tc.Verdict.INCONCLUSIVE if seen.measured["hits"] else outcome.verdict,
            summary=f"{outcome.summary} {seen.gist}",
            measured={**seen.measured, **outcome.measured},
            plot=seen.plot,
        )

    def _by_selected(self, trial: tc.Trial) -> tc.Outcome:
        """Test the law that `bound` rests on, by playing only the members that are selected.

        Whatever came before, the one selected is new with chance (m − T + 1)/m or more, and then
        is good with chance q.
        """
        assert self.census
        at, members, share = self.sizes, self.measured["members"], self.reading.share
        cap, rounds = self.census.cap, self.played * at.horizon

        def counting(trace: Any) -> f.Array:
            fails = (trace.lift < f.ridge_radius(at)) | (trace.perturbation > cap)
            return np.asarray(np.sum(~fails, axis=1))

        game = tc.standard_problem(at), self.policy, self.times, self.played
        found = stats.Tally(int(tc.sample(trial, *game, counting).sum()), rounds)
        expected = self.counting_chance * max(1 - (at.horizon - 1) / members, 0)
        is_short = bool(found.hits < scipy.stats.binom.ppf(trial.false_alarm, rounds, expected))
        is_enough = not is_short and found.lower() >= share
        gist = (
            f"Most of the {members:,} members are never selected, so their law is known. By that "
            f"law, the share of good members ever falls below {percent(share, 3)} with "
            f"probability at most {number(self.bound, 2)}. The claim allows {number(at.delta)}."
        )
        seen = (
            f"The selected member was good in {percent(found.rate, 3)} of {rounds:,} rounds played"
        )
        detected = 1 - (detectable_rate(1 - expected, rounds, trial.false_alarm) or 1)
        return tc.Outcome(
            tc.Verdict.SUPPORTED if is_enough else tc.Verdict.INCONCLUSIVE,
            f"{gist} {seen}." if is_enough else f"{seen}, too few to confirm what follows. {gist}",
            gist=gist if is_enough else "",
            eased="calculated from the members never selected",
            samples=self.played,
            contradicted=is_short,
            detects=f"selected members that are good in under {percent(detected, 3)} of rounds",
            blind_spot="The chance is calculated, and not sampled. So it would miss members that "
            "depend on one another, which the check of independence catches.",
            measured={"members": members, "chance_bound": self.bound, "selected_share": found.rate},
            margin=Margin(
                found.rate,
                least=share,
                is_share=True,
                quantity="share of rounds in which the selected member was good",
            ),
            plot=self._calculated_plot(members),
        )

    def _calculated_plot(self, members: int) -> Plot:
        at = self.sizes
        rounds, tail = np.unique(np.linspace(1, at.horizon, 100).round()), at.delta / at.horizon
        fewest = scipy.stats.binom.ppf(tail, members - rounds + 1, self.counting_chance) / members
        series = [
            Series("calculated lower limit, which fails with chance δ/T", rounds, fewest),
            level(self.bound_name, rounds, self.reading.share),
        ]
        title = f"The share of {members:,} members that are good and were never selected"
        caption = "The claim holds if the blue line stays above the dashed one."
        return Plot(title, "round", "share", series, caption=caption)
