"""How many members an ensemble needs on one problem.

Regret is not monotone in m, so every size is played and none is inferred from another.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from theory_check.bandits.comparison import Comparison, compare, more_runs
from theory_check.bandits.exports import Exportable, Record
from theory_check.bandits.limits import Limits, least_sizes, ratio, ratio_limits, runs_to_settle
from theory_check.bandits.policies import AnyEnsemble, Policy
from theory_check.bandits.problem import Rounds
from theory_check.bandits.simulation import Runs
from theory_check.checker.error_rates import SUPPORT_ERROR
from theory_check.checker.machine.workers import Workers
from theory_check.checker.plots import Table
from theory_check.checker.words import number, percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WITHIN = 0.1
_HOPELESS = 2  # a size whose projected regret is this many times too large is not played on


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(Exportable, Mapping[int, Runs]):
    """The runs at each number of members, at its best scale, beside those of a baseline."""

    comparison: Comparison
    """The baselines first, and then the `ensembles`."""
    ensembles: Mapping[str, AnyEnsemble | Policy]
    """By name, in ascending order of size."""
    within: float
    long_horizon: int
    long_ratios: Mapping[str, float] = field(default_factory=dict)
    """Regret over the best baseline's at the long horizon, for those that were played that far."""
    long_baseline: str | None = None
    """The baseline with the least regret at the long horizon, which the advice goes by."""
    choice: str | None = None
    """The name of the ensemble to use."""
    asked: Mapping[str, int] = field(default_factory=dict)
    """The members that each theorem asks for."""
    remark: str = ""

    def __getitem__(self, members: int) -> Runs:
        if members not in self.members:
            raise KeyError(f"{members!r} is not among the sizes played, {self.members}")
        return self.comparison[self._names(members)[0]]

    def __iter__(self) -> Iterator[int]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    @property
    def members(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(each.members for each in self.ensembles.values()))

    @property
    def baseline(self) -> str:
        return min(self._baselines, key=self._mean)

    @property
    def _baselines(self) -> list[str]:
        return [name for name in self.comparison if name not in self.ensembles]

    @property
    def recommended(self) -> int | None:
        """The least size that stays within the allowance when the run goes on."""
        return self.ensembles[self.choice].members if self.choice else None

    @property
    def recommended_scale(self) -> float | None:
        return self.ensembles[self.choice].scale if self.choice else None

    @property
    def ratios(self) -> dict[int, Limits]:
        """Each size's mean regret over the baseline's."""
        return {members: self._ratios[self._names(members)[0]] for members in self}

    @property
    def plausible(self) -> int | None:
        """The least size that the limits do not rule out, at the horizon given."""
        return least_sizes(self.ratios.__getitem__, self.members, 1 + self.within)[0]

    @property
    def smallest(self) -> int | None:
        """The least size whose mean regret was within the allowance, at the horizon given."""
        return least_sizes(self.ratios.__getitem__, self.members, 1 + self.within)[1]

    @property
    def confirmed(self) -> int | None:
        """The least size whose upper limit is within the allowance, at the horizon given."""
        return least_sizes(self.ratios.__getitem__, self.members, 1 + self.within)[2]

    def _mean(self, name: str) -> float:
        return float(self.comparison[name].regret.mean())

    def _names(self, members: int) -> list[str]:
        """The ensembles of one size, best first."""
        names = (name for name, each in self.ensembles.items() if each.members == members)
        return sorted(names, key=self._mean)

    @property
    def _error(self) -> float:
        """The size and the baseline are picked from the data, so all pairs share the 1%."""
        return SUPPORT_ERROR / len(self.ensembles) / len(self._baselines)

    @cached_property
    def _ratios(self) -> dict[str, Limits]:
        baseline, worst = self.comparison[self.baseline].regret, self.comparison.worst
        return {
            name: ratio_limits(runs.regret, baseline, worst, self._error)
            for name, runs in self.comparison.items()
        } | {self.baseline: Limits(1, 1, 1)}

    def played_on(self, seed: np.random.SeedSequence, jobs: int | Workers) -> "Sweep":
        """Play the promising sizes to the long horizon, smallest first, until one can be advised.

        A sample may just have missed the rare runs that get stuck. So a size must hold even with
        one more such run, or else be twice a size that held.
        """
        short, allowed = self.comparison, 1 + self.within
        problem, far, runs = short.problem, self.long_horizon, len(short[self.baseline].regret)
        rounds = min(far, len(problem.rewards)) if isinstance(problem, Rounds) else far
        play = partial(compare, problem, horizon=rounds, runs=runs, seed=seed, jobs=jobs)

        def long_regret(name: str) -> float:
            played = play({name: short.policies[name]}) if rounds > short.horizon else short
            return played.projected(name, far)

        # The scale that is best at the horizon may explore too little and get stuck later. No size
        # could match both it and the scale that lasts, so the latter is the baseline throughout.
        target, baseline = min((long_regret(name), name) for name in self._baselines)
        found, held = {}, []
        hopeless = _HOPELESS * allowed * short.projected(baseline, far)
        for name in (name for members in self for name in self._names(members)):
            is_behind = ratio(self._mean(name), self._mean(baseline)) > allowed
            if is_behind or short.projected(name, far) > hopeless:
                continue
            regret, ensemble = long_regret(name), self.ensembles[name]
            found[name] = ratio(regret, target)
            if found[name] <= allowed:
                held.append((ensemble.members, ensemble.scale))
                is_double = any(2 * m <= ensemble.members and s == ensemble.scale for m, s in held)
                if (
                    is_double
                    or regret + far * self._stuck_loss(ensemble) / runs <= allowed * target
                ):
                    return replace(self, long_ratios=found, long_baseline=baseline, choice=name)
        return replace(self, long_ratios=found, long_baseline=baseline)

    def _stuck_loss(self, ensemble: AnyEnsemble | Policy) -> float:
        """What a stuck run loses per round, at the nearest size below that had any."""
        for name, each in reversed(list(self.ensembles.items())):
            stuck = self.comparison[name].stuck
            if each.members <= ensemble.members and stuck is not None and stuck.any():
                return float(self.comparison.late[name][stuck].mean())
        return self.comparison.worst / self.comparison.horizon

    def answer(self) -> str:
        sentences = [self._advice(), self._at_horizon()]
        if self.long_baseline not in (None, self.baseline):
            sentences.insert(1, f"{self.baseline} is the best at first, but falls behind later.")
        first, *others = (runs.regret for runs in self.values())
        if others and np.ptp(first) and all(np.array_equal(first, each) for each in others):
            sentences.append("Every size gave the same runs, so the policy may ignore `members`.")
        larger = (size for size in self if self.smallest and size > self.smallest)
        if worse := [f"{size:,}" for size in larger if self.ratios[size].value > 1 + self.within]:
            sentences.append(f"Larger is not always better: m = {', '.join(worse)} fell short.")
        sentences += [f"{source} asks for {size:,}." for source, size in self.asked.items()]
        return " ".join([*sentences, self.remark]).strip()

    def _advice(self) -> str:
        rival = self.long_baseline or self.baseline
        aim = f"within {percent(self.within)} of the regret of {rival}"
        later = f"{self.long_horizon:,} rounds"
        problem, horizon = self.comparison.problem, self.comparison.horizon
        if isinstance(problem, Rounds) and len(problem.rewards) < self.long_horizon:
            later += " (extrapolated past the end of the data)"
        held = [name for name, each in self.long_ratios.items() if each <= 1 + self.within]
        if self.choice:
            early = ratio(self._mean(self.choice), self._mean(rival))
            text = (
                f"Recommended: {self.choice}. It stayed {aim}, with a ratio of "
                f"{number(early, 2)} after {horizon:,} rounds and "
                f"{number(self.long_ratios[self.choice], 2)} after {later}."
            )
            if len(held) > 1:
                text += f" So did {held[0]}, but it would not have if one more run had been stuck."
            return text
        if held:
            return (
                f"No size is recommended yet. {held[0]} stayed {aim} for {later}, but it would "
                "not have if one more run had been stuck. Add a size twice as large, or more "
                "runs."
            )
        return f"No size is recommended: none stayed {aim} for {later}. Try other sizes or scales."

    def _at_horizon(self) -> str:
        if not self.smallest:
            return f"No size was enough even for {self.comparison.horizon:,} rounds."
        name = self._names(self.smallest)[0]
        text = f"For {self.comparison.horizon:,} rounds alone, {name} was enough"
        if (stuck := self.comparison.rows[name].stuck) and stuck.hits:
            text += f", but {percent(stuck.rate)} of its runs were stuck and would keep losing"
        short = self.comparison
        if self.choice and self._ratios[self.choice].value <= 1 + self.within:
            name = self.choice
        if self._ratios[name].high <= 1 + self.within:
            return f"{text}. At that horizon the 99% limits confirm {name}."
        savings = (1 + self.within) * short[self.baseline].regret - short[name].regret
        needed = more_runs(runs_to_settle(savings, short.worst, self._error))
        return f"{text}. At that horizon the 99% limits do not yet confirm {name}: {needed}."

    def table(self) -> Table:
        rows, later = self.comparison.rows, f"at {self.long_horizon:,}"
        ratios = {name: str(each) for name, each in self._ratios.items()} | {self.baseline: "1"}
        longer = {name: number(each) for name, each in self.long_ratios.items()}
        rival = "" if self.long_baseline in (None, self.baseline) else f" to {self.long_baseline}"
        return Table(
            f"{self.answer()}\nThe ratio is to {self.comparison.policies[self.baseline]!r}. Its "
            f"limits hold for all rows at once. “{later}” is the ratio{rival} in longer runs, "
            f"played only for promising sizes. {self.comparison.caption()}",
            ["policy", "mean regret", "ratio", later, *rows[self.baseline].cells()],
            [
                [name, row.mean(), ratios[name], longer.get(name, "–"), *row.cells().values()]
                for name, row in rows.items()
            ],
        )

    def records(self) -> list[Record]:
        return [
            {
                **record,
                "members": self.ensembles[name].members if name in self.ensembles else None,
                "scale": getattr(self.comparison.policies[name], "scale", None),
                **self._ratios[name].record("ratio"),
                "long_ratio": self.long_ratios.get(name),
            }
            for name, record in zip(self.comparison, self.comparison.records(), strict=True)
        ]

    def _draw(self) -> "Figure":
        from theory_check.bandits.figures import size_figure  # which loads Matplotlib

        longer = [(self.ensembles[name].members, each) for name, each in self.long_ratios.items()]
        marks = {"recommended": self.recommended} if self.recommended else {}
        return size_figure(self.ratios, longer, 1 + self.within, marks | dict(self.asked))
