"""The regret bounds at horizons where they say something. Only the full profile goes that far."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from theory_check.bandits.engine.experiment import Workload
from theory_check.bandits.policies import Contrarian, Description
from theory_check.bandits.problem import Problem
from theory_check.bandits.sampling import regrets, sample
from theory_check.bandits.theory.regret import trivial_bound
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.model import Check, Control, Cost, Outcome, Trial, Verdict
from theory_check.checker.plots import Plot, Series
from theory_check.checker.statistics.rates import runs_needed
from theory_check.checker.words import number, outward, percent
from theory_check.papers.lee_oh_2024.formulas.ensemble_size import theorem_ensemble
from theory_check.papers.lee_oh_2024.formulas.regret import informative_horizon
from theory_check.papers.lee_oh_2024.problems import SMALL, only_in_full
from theory_check.papers.lee_oh_2024.regret_scaling.bounds import exceedances

Bound: TypeAlias = Callable[[Setting], float]

OPPOSITE_ARMS = Problem([[1, 0], [-1, 0]], [1, 0])
"""Each wrong pull costs 2S, so a policy can lose all of 2ST."""

_OWN, _WRONG_SIGN = "The paper's ensemble", "A greedy policy with a wrong sign"
_AIM = 0.9  # runs are dear, so they are sized to catch only a bound that nearly always fails
_ROUGH_RUNS = 40  # to price the control without loading SciPy


def setting_where(bound: Bound, share: float) -> Setting:
    """d = K = 2, at the first round horizon from which `bound` is below that share of 2ST."""
    horizon = informative_horizon(SMALL, lambda setting: bound(setting) / share)
    assert horizon is not None
    return replace(SMALL, horizon=round(outward(horizon, digits=2)))


def _seconds(setting: Setting, policy: Description, runs: int) -> float:
    return Workload(policy, setting.dim, setting.num_arms, setting.horizon, 1).seconds(runs)


def _scope(setting: Setting) -> str:
    members = theorem_ensemble(setting).members
    return f"two opposite unit arms, T = {setting.horizon:,}, the paper's m = {members:,}"


def _share(bound: Bound, setting: Setting) -> str:
    return f"The bound is {percent(bound(setting) / trivial_bound(setting))} of 2ST."


def long_bound_check(statement: str, bound: Bound, deltas: int, setting: Setting) -> Check:
    """Enough runs for a verdict on "regret exceeds `bound` with probability at most deltas·δ"."""
    limit = deltas * setting.delta

    def runs(false_alarm: float) -> int:
        return runs_needed(limit, false_alarm, aim=_AIM)

    def test(trial: Trial, policy: Description | None = None) -> Outcome:
        policy = policy or theorem_ensemble(setting)
        played = regrets(trial, OPPOSITE_ARMS, policy, setting.horizon, runs(trial.false_alarm))
        outcome = exceedances(trial, played, bound(setting), limit)
        summary = f"{_share(bound, setting)} {outcome.summary}"
        return outcome.having(summary=summary, setting=_scope(setting))

    def cost(trial: Trial) -> Cost:
        return Cost(_seconds(setting, theorem_ensemble(setting), runs(trial.false_alarm)))

    seconds = _seconds(setting, Contrarian(), _ROUGH_RUNS)
    control = Control("wrong-sign", _WRONG_SIGN, {"policy": Contrarian()}, setting, seconds=seconds)
    return Check("long-run", "monte-carlo", statement, test, [control], only_in_full(setting), cost)


def long_illustration(statement: str, bound: Bound, setting: Setting) -> Check:
    """One run of the theorem's ensemble, and one of a policy that breaks `bound`."""
    policies: dict[str, Description] = {
        _OWN: theorem_ensemble(setting),
        _WRONG_SIGN: Contrarian(),
    }

    def test(trial: Trial) -> Outcome:
        rounds = np.unique(np.geomspace(1, setting.horizon, 100).round().astype(np.int64))
        own, wrong = [
            sample(trial, OPPOSITE_ARMS, policy, rounds, 1, lambda trace: trace.regret)[0]
            for policy in policies.values()
        ]
        allowed = bound(setting)
        bounds = [bound(replace(setting, horizon=int(each))) for each in rounds]
        plot = Plot(
            "Regret until the bound says something",
            "round t",
            "R(t)",
            [
                Series(_OWN, rounds[own > 0], own[own > 0]),
                Series(_WRONG_SIGN, rounds[wrong > 0], wrong[wrong > 0], "control"),
                Series("The bound, for a horizon of t", rounds, bounds, "limit"),
            ],
            log_x=True,
            log_y=True,
            caption="The bound says something only where a bad policy can rise above the "
            "dashed line.",
        )

        def against(regret: float) -> str:
            return f"{number(regret)}, {'above' if regret > allowed else 'within'} it"

        return Outcome(
            Verdict.ILLUSTRATION,
            f"{_share(bound, setting)} It is {number(allowed)}. The ensemble lost "
            f"{against(own[-1])}. {_WRONG_SIGN} lost {against(wrong[-1])}. Two runs are an "
            "illustration, and say nothing of how often the bound fails.",
            setting=_scope(setting),
            samples=len(policies),
            measured={"bound": allowed, "regret": own[-1], "wrong_sign_regret": wrong[-1]},
            plot=plot,
        )

    cost = Cost(sum(_seconds(setting, each, 1) for each in policies.values()), divisible=False)
    problems = only_in_full(setting)
    return Check("long-run", "monte-carlo", statement, test, (), problems, lambda trial: cost)
