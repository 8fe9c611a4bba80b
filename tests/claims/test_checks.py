"""The report's own checks, each with its controls, at the quick profile."""

import pytest

from theory_check.claims import load_claims
from theory_check.evidence.budget import SLOTS
from theory_check.evidence.checking import check_result, check_tasks, instances
from theory_check.evidence.model import PROFILES, Plan, Verdict

QUICK = Plan("quick")
NO_EVIDENCE = {"bound": Verdict.VACUOUS, "every-member": Verdict.ILLUSTRATION}
CHECKS = [(claim, check) for claim in load_claims() for check in claim.checks]


@pytest.mark.parametrize(
    ("claim", "check", "name"),
    [
        pytest.param(claim, check, name, id=name)
        for claim, check in CHECKS
        for name in instances(claim, check, QUICK)
    ],
)
def test_the_check_holds_and_catches_its_controls(claim, check, name):
    outcomes = dict(task.run() for task in check_tasks(claim, check, QUICK))
    result = check_result(claim, check, name, None, outcomes)
    usual = Verdict.PROVED if check.kind in ("symbolic", "smt", "interval") else Verdict.SUPPORTED
    assert result.verdict == NO_EVIDENCE.get(check.id, usual), result.summary
    assert all(control.caught for control in result.controls)


@pytest.mark.parametrize("profile", PROFILES)
def test_the_error_budget_covers_every_monte_carlo_check(profile):
    sampled = [pair for pair in CHECKS if pair[1].kind == "monte-carlo"]
    assert sum(len(instances(*pair, Plan(profile))) for pair in sampled) <= SLOTS
