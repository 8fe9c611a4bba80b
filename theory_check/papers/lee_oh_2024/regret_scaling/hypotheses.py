"""Measuring Theorem 2's two hypotheses on a policy that is claimed to meet them."""

from dataclasses import replace

from theory_check.bandits.descriptions import Description, LinTS
from theory_check.bandits.engine.trace import Trace
from theory_check.bandits.laws import Array
from theory_check.bandits.problem import Problem
from theory_check.bandits.sampling import sample
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.model import Control, Outcome, Trial
from theory_check.checker.provers.exhaustive import ROUNDING
from theory_check.checker.statistics.rates import Tally, at_least, runs_for_floor
from theory_check.papers.lee_oh_2024.problems import SMALL, given_lam, given_perturbation


def meets_both(trace: Trace, setting: Setting, radius: float) -> Array:
    """Whether θ_t is truly optimistic and within `radius` of θ*, up to rounding."""
    optimistic = trace.excess_value >= -ROUNDING * setting.norm_bound
    return optimistic & (trace.error <= radius * (1 + ROUNDING))


def floor_runs(trial: Trial, floor: float) -> int:
    # The true rate is far above any floor, so a tiny floor needs no more runs than this one.
    return runs_for_floor(max(floor, 0.01), trial.false_alarm)


def optimistic_often(
    trial: Trial,
    setting: Setting,
    problem: Problem,
    policy: Description,
    radius: float,
    floor: float,
) -> Outcome:
    """Test that in round T both hypotheses hold with probability at least `floor`."""

    def summary(trace: Trace) -> Array:
        return meets_both(trace, setting, radius)[:, 0]

    flags = sample(trial, problem, policy, [setting.horizon], floor_runs(trial, floor), summary)
    event = "θ_T was truly optimistic and within γ of θ*"
    outcome = at_least(Tally.of(flags), floor, trial.false_alarm, event)
    outcome = outcome.having(blind_spot="Rare histories after which optimism is unlikely.")
    return given_lam(given_perturbation(outcome, setting), setting)


def greedy(setting: Setting) -> Description:
    return LinTS(0, setting.lam)


UNPERTURBED = Control(
    "unperturbed",
    "No perturbation, so that the ridge penalty keeps θ_t too short",
    {"policy": greedy},
    replace(SMALL, lam=100.0),
)
