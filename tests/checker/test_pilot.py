"""A tail bound over a range, which may fail only where its event is rare."""

import numpy as np
import pytest
import scipy
import sympy

import theory_check as tc
from theory_check.lemmas import between


@pytest.mark.parametrize(
    ("law", "verdict"), [(scipy.stats.t(15), "refuted"), (scipy.stats.norm, "supported")]
)
def test_a_gaussian_bound_is_tried_at_small_probabilities(law, verdict):
    @tc.Paper("p", "P").tail("L", delta=between(0, 1, strict=True), at_most=lambda delta: delta)
    def exceeds(rng, runs, delta):
        return law.rvs(size=runs, random_state=rng) >= np.sqrt(2 * np.log(1 / delta))

    assert law.sf(np.sqrt(2 * np.log(100))) < 0.01  # so the first runs could not tell them apart
    assert exceeds.check("quick").verdict == verdict


@pytest.mark.parametrize(("cap", "verdict"), [(6.5, "refuted"), (np.inf, "supported")])
def test_so_is_a_lower_bound(cap, verdict):
    @tc.Paper("p", "P").tail("L", a=between(1, 30), at_least=lambda a: sympy.exp(-a) / 2)
    def exceeds(rng, runs, a):
        return np.minimum(rng.exponential(1, runs), cap) >= a

    assert exceeds.check("quick").verdict == verdict
