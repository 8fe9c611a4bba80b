"""A reviewer's own settings, at the edges."""

from dataclasses import replace

import pytest

from theory_check.bandits.theory.setting import Setting
from theory_check.checker.checking import claim_tasks
from theory_check.checker.model import Plan, Verdict
from theory_check.papers.lee_oh_2024 import load_claims


def verdicts(**changes):
    setting = replace(Setting(dim=2, num_arms=2, horizon=4, delta=0.2), **changes)
    tasks = claim_tasks(load_claims(), Plan("quick", setting=setting))
    checks = [task for task in tasks if task.trial.setting == setting and "/" not in task.name]
    outcomes = dict(task.run() for task in checks if "@" in task.name)
    return {name.partition("@")[0]: outcome.verdict for name, outcome in outcomes.items()}


@pytest.mark.parametrize(
    "changes",
    [
        {"horizon": 1},
        {"num_arms": 1},
        {"dim": 1},
        {"dim": 6},
        {"sigma": 0},
        {"norm_bound": 0},
        {"delta": 0.99},
        {"lam": 1e12},
        {"lam": 1e-12},
        {"sigma": 1e12, "norm_bound": 1e-12},
        {"dim": 1, "num_arms": 1, "horizon": 1, "sigma": 0, "norm_bound": 0},
    ],
    ids=str,
)
def test_an_edge_refutes_nothing_and_leaves_nothing_open(changes):
    failed = {name: v for name, v in verdicts(**changes).items() if v.counts and not v.is_support}
    assert not failed


def test_a_small_lambda_is_outside_the_hypotheses():
    found = verdicts(lam=0.1)
    for name in ("concentration.member-radius", "optimism.adaptive-paper", "regret-scaling.bound"):
        assert found[name] is Verdict.OUTSIDE_HYPOTHESES


def test_a_large_delta_is_outside_the_papers_reading_only():
    found = verdicts(horizon=1)
    assert found["optimism.adaptive-paper"] is Verdict.OUTSIDE_HYPOTHESES
    assert found["optimism.adaptive-slides"] is Verdict.SUPPORTED


def test_without_randomness_no_sampled_check_gives_support():
    assert not any(verdict.is_support for verdict in verdicts(sigma=0, norm_bound=0).values())
