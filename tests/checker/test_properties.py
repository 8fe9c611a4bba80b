from dataclasses import dataclass

import hypothesis
import numpy as np
from hypothesis import strategies as st

from theory_check.checker.check import Trial
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.search.properties import _settings, agreement, search

TRIAL = Trial(np.random.SeedSequence(0), 0)


@dataclass(frozen=True)
class Number:
    value: int

    def describe(self):
        return {"value": self.value}


def numbers(low, high):
    return st.builds(Number, st.integers(low, high))


def against(limit):
    return lambda case: (case.value / 3, limit / 3)


def test_a_search_reports_how_close_it_came():
    assert search(TRIAL, numbers(-1, 2), against(8), 50, [Number(4), Number(6)]) == Outcome(
        Verdict.SUPPORTED,
        "None of 6 examples broke it. In the worst case found, the left side was 25% of "
        "the right, and in a case built to be tight, 75%.",
        margin=Margin(0.75, most=1, is_share=True, quantity="left side ÷ right side"),
        samples=6,
        closeness=0.75,
        blind_spot="A search can miss a violation outside its ranges, or in a small corner.",
        measured={"closest_found": 0.25, "closest": 0.75},
    )
    assert search(TRIAL, numbers(0, 7), against(8), 50, [Number(2)]).summary.endswith("25%.")
    for limit in (0, 5):
        summary = search(TRIAL, numbers(-2, -1), against(limit), 50).summary
        assert summary.endswith("the left side was 0% of the right.")


def test_a_violation_is_shrunk():
    outcome = search(TRIAL, numbers(0, 99), against(40), 50)
    assert (outcome.verdict, outcome.summary) == (
        "refuted",
        "The search found a violation: 13.67 > 13.33.",
    )
    assert outcome.witness == {"value": 41, "left": 41 / 3, "right": 40 / 3}


def test_a_built_case_is_credited_with_its_violation():
    outcome = search(TRIAL, numbers(0, 1), against(4), 50, [Number(5)])
    assert (outcome.summary, outcome.samples) == (
        "A case built to be tight is a violation: 1.667 > 1.333.",
        3,
    )


def test_the_search_is_steered_towards_equality():
    sums = st.builds(Number, st.tuples(*[st.integers(0, 99)] * 6).map(sum))
    assert search(TRIAL, sums, against(594), 400).closeness > 0.97


def test_the_seed_decides_the_examples_and_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def examples(trial):
        seen = []
        search(trial, numbers(0, 99), lambda case: seen.append(case) or (0, 1), 10)
        return seen

    assert examples(TRIAL) == examples(TRIAL) != examples(TRIAL.branch("other"))
    assert list(tmp_path.iterdir()) == []


def test_nothing_depends_on_the_clock_or_on_earlier_runs():
    hypothesis.settings.register_profile("other", derandomize=True, print_blob=True)
    hypothesis.settings.load_profile("other")
    settings = _settings(7, shrink=True)
    hypothesis.settings.load_profile("default")
    assert (settings.database, settings.deadline, settings.derandomize) == (None, None, False)
    assert (settings.report_multiple_bugs, settings.verbosity) == (
        False,
        hypothesis.Verbosity.quiet,
    )
    assert set(settings.suppress_health_check) == set(hypothesis.HealthCheck)
    assert [phase.name for phase in settings.phases] == ["generate", "target", "shrink"]


def test_agreement_reports_the_largest_gap():
    near = agreement(TRIAL, numbers(0, 2), lambda case: case.value / 3, 4, 50, "both")
    assert (near.summary, near.closeness) == ("In all 3 examples both agreed to within 0.67.", None)
    assert near.measured == {"largest_gap": 2 / 3, "tolerance": 4}
    assert (
        agreement(TRIAL, numbers(0, 2), lambda case: 0, 0, 2, "both").summary
        == "In all 2 examples both agreed exactly."
    )
    assert agreement(TRIAL, numbers(0, 2), lambda case: case.value, 1, 50, "").witness["value"] == 2


def test_closeness_is_measured_against_a_small_bound_and_not_an_infinite_one():
    assert search(TRIAL, numbers(0, 3), lambda case: (0.125, 0.5), 10).closeness == 0.25
    assert search(TRIAL, numbers(0, 3), lambda case: (np.inf, np.inf), 10).closeness is None


def test_a_search_stores_nothing_in_the_working_folder(tmp_path, monkeypatch):
    def sides(case):
        folders.append(hypothesis.configuration.storage_directory(intent_to_write=False).path)
        return 0, 1

    folders = []
    monkeypatch.chdir(tmp_path)
    search(TRIAL, numbers(0, 3), sides, 1)
    assert folders[0].name != ".hypothesis"
    assert not folders[0].exists()
