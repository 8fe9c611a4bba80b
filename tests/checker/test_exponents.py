import numpy as np
import pytest
from scipy import stats

from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.statistics import exponents
from theory_check.checker.statistics.exponents import Slope

SIZES = [10, 40, 90]
SAMPLES = [np.array([2.0, 3, 4, 5]), np.array([5.0, 6, 9]), np.array([8.0, 10, 11, 12, 20])]


def fitted(means):
    return np.polyfit(np.log(SIZES), np.log(means), 1)[0]


def test_the_slope_and_its_error_are_those_of_a_fitted_line():
    means = np.array([sample.mean() for sample in SAMPLES])
    gradient = [(fitted(means + step) - fitted(means)) / 1e-7 for step in 1e-7 * np.eye(3)]
    error = np.linalg.norm(
        gradient * np.array([sample.std(ddof=1) / len(sample) ** 0.5 for sample in SAMPLES])
    )
    value, margin = fitted(means), error * stats.t.ppf(0.99, 2)
    expected = (
        pytest.approx(each, rel=1e-5) for each in (value, error, value - margin, value + margin)
    )
    assert exponents.fit_slope(SIZES, SAMPLES) == Slope(*expected, 12, True)


@pytest.mark.parametrize("variation", [1e-4, 0.01, 0.02, 0.05, 0.3])
def test_the_runs_are_the_fewest_that_leave_room_for_bad_luck(variation):
    def reach(runs):  # two sizes a factor e apart, so the slope is a difference of two logarithms
        return (stats.t.ppf(0.99, runs - 1) + stats.norm.isf(1e-5)) * variation * (2 / runs) ** 0.5

    runs = exponents.runs_for_slope([1, np.e], variation)
    assert reach(runs) <= 0.1
    assert runs == 2 or reach(runs - 1) > 0.1


def test_a_supported_exponent_reports_everything():
    assert exponents.exponent_at_most(Slope(0.5, 0.02, 0.44, 0.6, 80), 0.5, "T") == Outcome(
        Verdict.SUPPORTED,
        "The measured exponent of T is 0.500. The claimed exponent is 0.5, and the test accepts "
        "up to 0.6.",
        margin=Margin(
            0.5, most=0.6, limits=(0.44, 0.6), approximate=True, quantity="exponent of T"
        ),
        samples=80,
        detects="an exponent of 0.707",
        blind_spot="A fitted exponent misses logarithms, and growth beyond the range tried.",
        measured={"slope": 0.5, "lower": 0.44, "upper": 0.6, "limit": 0.6},
    )


def test_an_exponent_is_never_refuted():
    above = exponents.exponent_at_most(Slope(0.7, 0.02, 0.61, 0.8, 80, False), 0.5, "T")
    assert (above.verdict, above.rejects) == (Verdict.INCONCLUSIVE, True)
    assert above.margin == Margin(
        0.7, most=0.6, limits=(0.61, 0.8), approximate=False, quantity="exponent of T"
    )
    astride = exponents.exponent_at_most(Slope(0.65, 0.02, 0.6, 0.8, 80), 0.5, "T")
    assert (astride.verdict, astride.rejects) == (Verdict.INCONCLUSIVE, False)
    assert astride.summary.endswith("0.6. At this slope about 720 runs would settle it.")
    assert exponents.exponent_at_most(Slope(0.6, 0.02, 0.5, 0.7, 80), 0.5, "T").summary.endswith(
        "up to 0.6."
    )
