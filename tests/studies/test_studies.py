import numpy as np
import pytest

from theory_check.claims.common import fixed_arms
from theory_check.evidence.budget import SHARE
from theory_check.evidence.checking import claim_results, claim_tasks
from theory_check.evidence.distributions import detectable_distance, samples_for_law
from theory_check.evidence.model import Plan, Trial, Verdict
from theory_check.evidence.rates import Tally
from theory_check.report.contents import render
from theory_check.report.findings import Findings
from theory_check.studies import STUDY_IDS, load_studies
from theory_check.studies.calibration import FALSE_ALARM, Row, calibrate


@pytest.mark.parametrize("name", STUDY_IDS)
def test_the_study_holds_and_catches_every_control(name, tmp_path):
    studies, plan = load_studies([name]), Plan("quick")
    results = claim_results(studies, plan, dict(task.run() for task in claim_tasks(studies, plan)))
    assert results[0].verdict is Verdict.SUPPORTED, results[0].evidence
    page = render(Findings(plan, [], [], tmp_path, results), jobs=1)[f"{name}.md"].decode()
    assert page.count("**caught**") >= 20 if name == "faults" else "Tightened by a factor" in page


def test_a_scale_wrong_by_three_percent_is_missed_once_in_a_billion_at_most():
    share = SHARE / 5 / 4  # five checks in the table of faults, and four lengths in this one
    detectable = detectable_distance(samples_for_law(0.01), share, power=1 - 1e-9)
    assert detectable < fixed_arms.scale_distance(0.03)


def test_the_tests_err_no_more_often_than_they_say():
    rows = list(calibrate(Trial(np.random.SeedSequence(0), FALSE_ALARM), repeats=200))
    assert [row for row in rows if row.relied_on and not row.agrees] == []
    assert sum(row.observed.hits for row in rows if row.stated == FALSE_ALARM) > 20


def test_calibration_can_disagree():
    assert not Row("", "", 0.05, Tally(30, 200)).agrees
