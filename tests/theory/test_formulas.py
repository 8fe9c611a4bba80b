import math
from dataclasses import astuple, replace
from statistics import NormalDist

import pytest

from theory_check.theory import ensemble_size as sizes
from theory_check.theory import radii, regret
from theory_check.theory.setting import SYMBOLIC, Setting

AWKWARD = Setting(dim=3, num_arms=7, horizon=250, delta=0.02, lam=2.5, sigma=0.7, norm_bound=1.9)
P_NORMAL = 1 - NormalDist().cdf(1)


def test_constants_match_the_papers_displays_away_from_one():
    d, arms, horizon, delta, lam, sigma, norm = astuple(AWKWARD)
    volume = d * math.log(1 + horizon / (d * lam))
    ell = 2 * math.log(2 * horizon / delta)
    beta = sigma * (volume - 2 * math.log(delta)) ** 0.5 + lam**0.5 * norm
    gamma = beta * ((volume + ell) ** 0.5 + d**0.5 + ell**0.5) + beta
    bound = gamma * (1 + 8 / P_NORMAL) * (2 * horizon * volume) ** 0.5
    bound += 4 * gamma / P_NORMAL * (-2 * horizon / lam * math.log(delta)) ** 0.5
    members = 8 / P_NORMAL**2 * (arms * math.log(horizon) - math.log(delta))

    assert radii.ridge_radius(AWKWARD) == pytest.approx(beta, rel=1e-12)
    assert radii.estimate_radius(AWKWARD) == pytest.approx(gamma, rel=1e-12)
    assert regret.ensemble_bound(AWKWARD) == pytest.approx(bound, rel=1e-12)
    assert regret.trivial_bound(AWKWARD) == pytest.approx(950)
    assert sizes.ensemble_size(AWKWARD) == math.ceil(members)
    assert sizes.failure_bound(AWKWARD, sizes.PAPER, members) == pytest.approx(delta)


def test_the_ridge_radius_starts_at_its_prior_term():
    assert radii.ridge_radius(replace(AWKWARD, sigma=0), rounds=0) == pytest.approx(2.5**0.5 * 1.9)
    assert radii.log_volume(AWKWARD, rounds=0) == 0


@pytest.mark.parametrize("formula", [radii.estimate_radius, regret.ensemble_bound])
def test_a_symbolic_formula_evaluates_to_the_numeric_one(formula):
    values = dict(zip(vars(SYMBOLIC).values(), astuple(AWKWARD), strict=True))
    assert float(formula(SYMBOLIC).subs(values)) == pytest.approx(formula(AWKWARD), rel=1e-12)


@pytest.mark.parametrize(("members", "too_few"), [(8, [0, 1]), (9, [0, 1, 2])])
def test_exactly_mp_members_are_enough(members, too_few):
    reading = sizes.Reading(chance=0.4, share=0.25, within_radius=False)
    expected = sum(math.comb(members, k) * 0.4**k * 0.6 ** (members - k) for k in too_few)
    assert sizes.shortfall_chance(reading, members) == pytest.approx(expected)


@pytest.mark.parametrize(("dim", "about"), [(1, 4.0e8), (2, 1.5e9), (5, 1.2e10), (10, 7.3e10)])
def test_the_bound_turns_informative_at_the_horizon_given(dim, about):
    horizon = regret.informative_horizon(Setting(dim, 2, 100))
    assert horizon == pytest.approx(about, rel=0.05)
    assert regret.ensemble_bound(Setting(dim, 2, horizon)) < 2 * horizon
    assert regret.ensemble_bound(Setting(dim, 2, horizon - 1)) >= 2 * (horizon - 1)


def test_with_no_regret_to_bound_it_never_does():
    assert regret.informative_horizon(Setting(2, 2, 100, norm_bound=0)) is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("delta", value) for value in (0, 1, -0.1, math.nan, 1e-200, "0.1")),
        *(("lam", value) for value in (0, -1, math.nan, math.inf, True)),
        *(("horizon", value) for value in (0, 2.5, math.nan, 10**19, True)),
        *((name, -1) for name in ("dim", "num_arms", "sigma", "norm_bound")),
        ("sigma", math.nan),
        ("norm_bound", 1e13),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=name):
        replace(AWKWARD, **{name: value})
