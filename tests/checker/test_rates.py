import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from scipy import stats

import theory_check as tc
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.statistics import rates
from theory_check.checker.statistics.quantiles import thresholds
from theory_check.checker.statistics.rates import Tally

ALARM = 1e-4


def limit(hits, runs, side, error=0.01):
    interval = stats.binomtest(hits, runs, alternative=side).proportion_ci(1 - error)
    return interval.high if side == "less" else interval.low


def power(rate, ceiling, runs, error=ALARM):
    """The chance of refuting "rate ≤ ceiling", summed over the counts that do."""
    hits = np.arange(runs + 1)
    return stats.binom.pmf(hits, runs, rate)[stats.binom.sf(hits - 1, runs, ceiling) <= error].sum()


def test_a_tally_counts_flags():
    assert Tally.of([[True, False], [True, True]]) == Tally(3, 4)


@pytest.mark.parametrize("hits", [0, 1, 7, 19, 20])
def test_limits_are_clopper_and_pearsons(hits):
    assert Tally(hits, 20).lower() == pytest.approx(limit(hits, 20, "greater"))
    assert Tally(hits, 20).upper(0.2) == pytest.approx(limit(hits, 20, "less", 0.2))


@pytest.mark.parametrize(
    ("low", "high", "tolerance"), [(0, 0.3, 0), (0.3, 1, 0), (0.2, 0.6, 0), (0.4, 0.4, 0.15)]
)
def test_every_count_gets_the_verdict_of_the_binomial_tails(low, high, tolerance):
    runs, error = 100, ALARM / ((low > 0) + (high < 1))
    for hits in range(runs + 1):
        above, below = stats.binom(runs, high).sf(hits - 1), stats.binom(runs, low).cdf(hits)
        clear = (high == 1 or stats.binom(runs, high + tolerance).cdf(hits) <= 0.01) and (
            low == 0 or stats.binom(runs, low - tolerance).sf(hits - 1) <= 0.01
        )
        expected = (
            "refuted" if min(above, below) < error else "supported" if clear else "inconclusive"
        )
        if expected != "inconclusive" or hits % 10 == 5:  # those are slow, as they seek a size
            assert (
                rates.between(Tally(hits, runs), low, high, ALARM, "", tolerance).verdict
                == expected
            )


def test_a_supported_ceiling_reports_everything():
    measured = {"hits": 2, "runs": 1000, "allowed": [0, 0.05]}
    assert rates.at_most(Tally(2, 1000), 0.05, ALARM, "it broke") == Outcome(
        Verdict.SUPPORTED,
        "In 0.2% of 1,000 runs, it broke. The claim allows 5%.",
        margin=Margin(
            0.002,
            most=0.05,
            limits=pytest.approx((limit(2, 1000, "greater"), limit(2, 1000, "less"))),
            is_share=True,
            quantity="share of runs in which it broke",
        ),
        samples=1000,
        closeness=pytest.approx(0.04),
        detects="a probability above "
        f"{math.ceil(1e4 * rates.detectable_rate(0.05, 1000, ALARM)) / 100:g}%",
        measured=measured
        | {
            "lower": pytest.approx(limit(2, 1000, "greater")),
            "upper": pytest.approx(limit(2, 1000, "less")),
        },
    )


def test_a_floor_is_the_mirror_image():
    outcome = rates.at_least(Tally(500, 1000), 0.2, ALARM, "it held")
    assert outcome.summary == "In 50% of 1,000 runs, it held. The claim needs 20%."
    assert outcome.margin.used == 0.4
    assert (
        outcome.detects == "a probability below "
        f"{math.floor(1e3 * (1 - rates.detectable_rate(0.8, 1000, ALARM))) / 10:g}%"
    )
    assert (outcome.closeness, outcome.measured["allowed"]) == (0.4, [0.2, 1])
    assert rates.at_least(Tally(0, 1000), 0.2, ALARM, "").closeness == 200


def test_a_refutation_gives_the_limit_that_it_rests_on():
    high = rates.at_most(Tally(50, 100), 0.1, 1.234e-4, "it broke")
    low = rates.at_least(Tally(50, 100), 0.9, 1.234e-4, "it held")
    least = 100 * limit(50, 100, "greater", 1.234e-4)
    ending = "with confidence 1 − 0.00012."
    assert high.summary.endswith(f"The true probability is at least {least:.3g}%, {ending}")
    assert low.summary.endswith(f"The true probability is at most {100 - least:.3g}%, {ending}")
    assert high.witness == {"hits": 50, "runs": 100, "allowed": [0, 0.1]}


def test_an_equality_and_a_range_give_both_limits():
    tally, lower, upper = Tally(500, 1000), limit(500, 1000, "greater"), limit(500, 1000, "less")
    opening = "In 50% of 1,000 runs, x. The claimed probability is"
    equal = rates.between(tally, 0.51234, 0.51234, ALARM, "x", tolerance=0.1)
    assert equal.summary == f"{opening} 51.2%, and is tested to within 10%."
    assert (equal.closeness, equal.margin.used) == (None, pytest.approx(0.1234))
    assert equal.margin.limits == pytest.approx((lower, upper))
    ranged = rates.between(tally, 0.4, 0.7, ALARM, "x")
    above, below = (rates.detectable_rate(each, 1000, ALARM / 2) for each in (0.7, 0.6))
    assert (ranged.summary, ranged.closeness) == (f"{opening} 40% to 70%.", 0.8)
    assert ranged.detects == (
        f"a probability above {math.ceil(1e3 * above) / 10:g}% or below "
        f"{math.floor(1e3 * (1 - below)) / 10:g}%"
    )


def test_a_limit_that_nothing_could_break_is_vacuous():
    ceiling, floor = (
        rates.at_most(Tally(5, 5), 1, ALARM, "x"),
        rates.at_least(Tally(0, 5), 0, ALARM, "x"),
    )
    assert (ceiling.verdict, floor.verdict, ceiling.closeness) == (
        Verdict.VACUOUS,
        Verdict.VACUOUS,
        None,
    )
    assert ceiling.summary.startswith("The claim allows a chance of 1 or more, so nothing")
    assert floor.summary.startswith("The claim needs no chance above 0, so nothing")
    assert ceiling.detects == "nothing, in so few runs"


def test_a_limit_too_small_to_sample_is_not_called_the_rate():
    assert rates.at_most(Tally(0, 50_000), 1e-21, ALARM, "it broke").summary == (
        "In 0 of 50,000 runs, it broke. The claim allows 1e-21. "
        "Sampling cannot confirm that: it would take more than 1e13 runs."
    )


def test_an_inconclusive_verdict_says_how_many_runs_would_settle_it():
    assert math.log(0.01) / math.log(0.95) == pytest.approx(89.8, abs=0.1)
    summary = rates.at_most(Tally(0, 85), 0.05, ALARM, "").summary
    assert summary.endswith("to tell. About 90 would settle it.")
    summary = rates.at_most(Tally(10**12, 2 * 10**12), 0.5, ALARM, "").summary
    assert summary.endswith(". The rate is on its limit, where no number of runs would settle it.")
    needed = int(rates.at_most(Tally(20, 100), 0.25, ALARM, "").summary.split()[-4])
    assert limit(needed // 5, needed, "less") < 0.2505 < limit(needed // 6, needed * 5 // 6, "less")


def test_the_detectable_rate_has_the_stated_power():
    assert power(rates.detectable_rate(0.1, 200, ALARM), 0.1, 200) == pytest.approx(0.99)
    assert rates.detectable_rate(0.5, 13, ALARM) is None  # 2⁻¹³ is above the false-alarm rate
    assert rates.detectable_rate(0.5, 14, ALARM) == pytest.approx(0.99 ** (1 / 14))


def support_chance(rate, runs, low, high):
    hits = np.arange(runs + 1)
    clear = (stats.binom.cdf(hits, runs, high) <= 0.01) | (high == 1)
    clear &= (stats.binom.sf(hits - 1, runs, low) <= 0.01) | (low == 0)
    return stats.binom.pmf(hits, runs, rate)[clear].sum()


@pytest.mark.parametrize(
    ("ceiling", "typical", "aim", "target"),
    [
        (0.05, 0, None, 0.5),
        (0.001, 0, None, 0.01),
        (0.6, 0, None, 0.8),
        (0.1, 0.07, None, 0.55),
        (0.1, 0, 0.15, 0.15),
    ],
)
def test_the_runs_are_enough_and_not_wasteful(ceiling, typical, aim, target):
    def miss(runs):
        return 1 - min(
            power(target, ceiling, runs, 1e-8), support_chance(typical, runs, 0, ceiling)
        )

    runs = rates.runs_needed(ceiling, 1e-8, *((typical, aim) if typical or aim else ()))
    assert miss(runs) <= 1e-5 < miss(int(0.9 * runs))


def test_other_sizes_are_enough_and_not_wasteful():
    assert rates.runs_needed(1, ALARM) == rates.runs_needed(0.5, ALARM)
    assert rates.runs_needed(1e-15, ALARM) == pytest.approx(math.log(100) * 1e15)
    runs = rates.runs_for_floor(0.1, ALARM)
    assert 1 - power(0.95, 0.9, runs) <= 1e-5 < 1 - power(0.95, 0.9, int(0.9 * runs))
    runs = rates.runs_for_floor(0.1, 0.4)
    assert (
        1 - support_chance(0.2, runs, 0.1, 1)
        <= 1e-5
        < 1 - support_chance(0.2, int(0.85 * runs), 0.1, 1)
    )
    runs = rates.runs_to_clear(0.01, 0.05)
    assert (
        1 - support_chance(0.05, runs, 0.01, 1)
        <= 1e-5
        < 1 - support_chance(0.05, int(0.85 * runs), 0.01, 1)
    )
    for rate in (0.2, 0.8):
        runs, ends = rates.runs_for_equality(rate, 0.05), (rate - 0.05, rate + 0.05)
        assert (
            1 - support_chance(rate, runs, *ends)
            <= 1e-5
            < 1 - support_chance(rate, int(0.85 * runs), *ends)
        )


def test_thresholds_are_where_the_verdict_changes():
    values = np.arange(500.0)
    found = thresholds(values, 0.1, ALARM)

    def verdict(threshold):
        return rates.at_most(Tally.of(values > threshold), 0.1, ALARM, "").verdict

    assert [verdict(found.refuted_below - 0.5), verdict(found.refuted_below)] == [
        "refuted",
        "inconclusive",
    ]
    assert [verdict(found.supported_from - 0.5), verdict(found.supported_from)] == [
        "inconclusive",
        "supported",
    ]


def test_a_limit_exactly_on_the_claim_supports_it_and_does_not_refute_it():
    tally = Tally(30, 100)
    assert rates.at_most(tally, tally.upper(), ALARM, "").verdict == "supported"
    assert rates.at_most(tally, tally.lower(ALARM), ALARM, "").verdict == "inconclusive"
    assert rates.at_least(tally, tally.upper(ALARM), ALARM, "").verdict == "inconclusive"
    ceiling = Tally(0, 100).upper()
    assert rates.runs_needed(ceiling, 0.5, aim=0.99) in (100, 101)


def test_the_runs_for_a_small_floor_aim_at_half_of_it():
    assert power(0.995, 0.99, rates.runs_for_floor(0.01, ALARM)) >= 1 - 1e-5
    assert power(0.8, 0.6, rates.runs_for_floor(0.4, ALARM)) >= 1 - 1e-5


@pytest.mark.parametrize("runs", range(200, 1000, 100))
def test_a_printed_shortfall_is_rounded_to_one_that_is_caught(runs):
    printed = rates.at_least(Tally(runs, runs), 0.5, ALARM, "it held").detects
    assert power(1 - float(printed.split()[-1].rstrip("%")) / 100, 0.5, runs) >= 0.99


@pytest.mark.parametrize("hits", [999, 1000, 1001])
@pytest.mark.parametrize("runs", [3 * 10**7, 150_000_000, 10**12])
def test_limits_of_rare_events_are_poissons(hits, runs):
    tally = Tally(hits, runs)
    assert tally.lower(1e-8) * runs == pytest.approx(stats.gamma.ppf(1e-8, hits), rel=1e-4)
    assert tally.upper(1e-8) * runs == pytest.approx(stats.gamma.isf(1e-8, hits + 1), rel=1e-4)


def test_a_thousand_hits_below_the_limit_support_it():
    assert rates.at_most(Tally(1000, 150_000_000), 1e-5, 1e-8, "it did").verdict == "supported"


@pytest.mark.parametrize("limit", [Fraction(1, 4), sympy.Rational(1, 4), sympy.exp(-1)])
def test_a_limit_may_be_an_exact_number(limit):
    trial, flags = tc.Trial(np.random.SeedSequence(0), 1e-6), np.arange(1000) < 100
    assert tc.lemmas.probability_at_most(trial, flags, limit, "it rained").verdict == "supported"
    assert tc.lemmas.probability_at_least(trial, flags, limit, "it rained").verdict == "refuted"
