"""The report's own checks, each with its controls, at the quick profile."""

import math

import pytest

from theory_check.checker.checking import check_result, check_tasks, erratum_task, instances
from theory_check.checker.model import COQ_KINDS, Plan, Verdict
from theory_check.checker.programme import Programme
from theory_check.checker.results import ErratumResult
from theory_check.papers.lee_oh_2024 import PAPER
from theory_check.papers.lee_oh_2024.regret_scaling.erratum import SMALL_LAM

QUICK = Plan("quick")
NO_EVIDENCE = {
    "bound": Verdict.VACUOUS,
    "every-member": Verdict.ILLUSTRATION,
    "unit-ball-literal": Verdict.ILLUSTRATION,
}
CHECKS = [(claim, check) for claim in Programme.of(PAPER, QUICK).claims for check in claim.checks]


@pytest.mark.parametrize(
    ("claim", "check", "name"),
    [
        pytest.param(claim, check, name, id=name)
        for claim, check in CHECKS
        for name in instances(claim, check, QUICK)
    ],
)
def test_the_check_holds_and_catches_its_controls(claim, check, name, request):
    if check.kind in COQ_KINDS:
        request.getfixturevalue("coq")
    outcomes = dict(task.run() for task in check_tasks(claim, check, QUICK))
    result = check_result(claim, check, name, None, outcomes)
    is_proof = check.kind in ("symbolic", "smt", "interval", "kernel")
    usual = Verdict.PROVED if is_proof else Verdict.SUPPORTED
    assert result.verdict == NO_EVIDENCE.get(check.id, usual), result.summary
    assert all(control.caught for control in result.controls)


@pytest.mark.parametrize("erratum", PAPER.errata, ids=lambda each: each.id)
def test_the_erratum_has_its_witness(erratum):
    assert ErratumResult(erratum, erratum_task(erratum, QUICK).run()[1]).confirmed


def test_the_small_lambda_witness_is_the_one_worked_by_hand():
    witness = erratum_task(SMALL_LAM, QUICK).run()[1].witness
    bound = 1e-3 * (
        3 * math.sqrt(40 * 21 * math.log(1 + 20 / 21e-6)) + math.sqrt(40e6 * math.log(20))
    )
    assert (witness["regret"], witness["bound"]) == pytest.approx((19.8, bound))
