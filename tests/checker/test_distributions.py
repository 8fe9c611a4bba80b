import math

import numpy as np
import pytest
from scipy import stats

from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.statistics import distributions as laws

ALARM = 1e-4


def massart(samples, error):
    return (math.log(2 / error) / 2 / samples) ** 0.5


def shifted(distance, samples=10_000):
    """The outcome for evenly spaced values that are `distance` from the uniform law."""
    values = np.arange(samples) / samples + distance
    return laws.follows_law(values, stats.uniform.cdf, 0.02, ALARM)


def test_a_supported_law_reports_everything():
    upper = 0.00123 + massart(10_000, 0.01)
    assert shifted(0.00123) == Outcome(
        Verdict.SUPPORTED,
        "In 10,000 samples, the Kolmogorov–Smirnov distance from the claimed law is 0.0012. The "
        "test allows 0.02.",
        margin=Margin(
            pytest.approx(0.00123),
            most=0.02,
            limits=pytest.approx((0, upper)),
            quantity="distance between the two laws",
        ),
        samples=10_000,
        closeness=pytest.approx(0.0615),
        detects="a distance of 0.038",
        measured=pytest.approx({"distance": 0.00123, "upper": upper, "tolerance": 0.02}),
    )
    assert laws.detectable_distance(100, ALARM) == pytest.approx(
        massart(100, ALARM) + (math.log(100) / 200) ** 0.5
    )


def test_the_verdict_changes_at_massarts_bands():
    supported, refuted = 0.02 - massart(10_000, 0.01), massart(10_000, ALARM)
    distances = [supported - 1e-5, supported + 1e-5, refuted - 1e-5, refuted + 1e-5]
    assert [shifted(each).verdict for each in distances] == [
        "supported",
        "inconclusive",
        "inconclusive",
        "refuted",
    ]


def test_other_verdicts_explain_themselves():
    refuted = shifted(0.5)
    assert refuted.summary.endswith("is 0.5. That is too large to be chance.")
    assert refuted.witness == refuted.measured
    needed = 10_000 * (massart(10_000, 0.01) / 0.005) ** 2
    assert shifted(0.01).summary.endswith(f"tell. About {needed:,.0f} would settle it.")


def test_sample_sizes_leave_room_for_bad_luck():
    def reach(samples):
        return massart(samples, 1e-5) + massart(samples, 0.01)

    def cell_reach(samples):
        return 2**0.5 * massart(samples, 1e-5 / 8) + 2 * massart(samples, 0.01 / 16)

    for samples, margin in [
        (laws.samples_for_law(0.03), reach),
        (laws.samples_for_cells(8, 0.03), cell_reach),
    ]:
        assert margin(samples) <= 0.03 < margin(samples - 1)


def test_equal_laws_report_everything():
    first, second = np.array([5000, 3000, 2000]), np.array([4950, 2927, 2123])
    outcome = laws.same_law(first, second, "abc", 0.05, ALARM)
    limits = [
        [stats.binomtest(k, 10_000).proportion_ci(1 - 0.01 / 6) for k in sorted(pair)]
        for pair in zip(first, second, strict=True)
    ]
    upper = max(larger.high - smaller.low for smaller, larger in limits)
    assert outcome.measured == pytest.approx(
        {"distance": 0.0123, "upper": upper, "tolerance": 0.05}
    )
    assert (outcome.verdict, outcome.samples) == (Verdict.SUPPORTED, 10_000)
    assert outcome.summary.startswith(
        "Over 10,000 runs of each, the frequencies differ most for c, by 0.012. The test"
    )
    gap = 2**0.5 * (massart(10_000, ALARM / 3) + massart(10_000, 0.02))
    assert laws.detectable_gap(10_000, 3, ALARM) == pytest.approx(gap)
    assert outcome.detects == f"one probability that differs by {math.ceil(1000 * gap) / 1000}"


def test_two_laws_differ_when_fishers_test_says_so():
    first, second = np.array([70, 30]), np.array([45, 55])
    level = 2 * stats.fisher_exact([first, second]).pvalue  # for two cells
    assert laws.same_law(first, second, "ab", 0.1, 1.01 * level).verdict is Verdict.REFUTED
    assert laws.same_law(first, second, "ab", 0.1, 0.99 * level).verdict is Verdict.INCONCLUSIVE


def test_counts_of_different_cells_are_refused():
    with pytest.raises(ValueError, match="argument 2"):
        laws.same_law(np.array([5, 5]), np.array([10]), "ab", 0.1, ALARM)


def test_a_limit_exactly_at_the_tolerance_is_support():
    values = np.arange(100) / 100
    upper = laws.follows_law(values, stats.uniform.cdf, 1, ALARM).measured["upper"]
    assert laws.follows_law(values, stats.uniform.cdf, upper, ALARM).verdict == "supported"
