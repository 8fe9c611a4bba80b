import math

import numpy as np
import pytest
from scipy import stats

import theory_check as tc

PROBLEM = tc.Problem(np.eye(2), [1, 0])


class Wasteful:
    """Pulls the worse arm as often as `losses` says for its number of members."""

    def __init__(self, setup, losses):
        self.left = losses[setup.members]

    def sample(self):
        return [0, 1] if self.left > 0 else [1, 0]

    def update(self, arm, reward):
        self.left -= 1


def test_every_size_is_played_though_regret_is_not_monotone():
    policy = tc.Policy(Wasteful, losses={1: 30, 2: 21, 4: 23, 8: 20})
    sizes = tc.sweep(PROBLEM, policy, [8, 1, 4, 2, 4], 40, 3, baseline=policy)
    assert [ratio.value for ratio in sizes.ratios.values()] == [1.5, 1.05, 1.15, 1]
    assert (sizes.smallest, sizes[4].regret.tolist(), policy.members) == (2, [23] * 3, 8)
    assert "missed at m = 4." in str(sizes.answer())
    assert tc.sweep(PROBLEM, policy, [1, 2], 40, 3, baseline=policy, within=0.01).smallest is None


def test_a_sweep_brackets_its_answer_beside_the_theorems(tmp_path):
    sizes = tc.sweep(PROBLEM, tc.Ensemble(1, 1.5, 2), [1, 2, 4, 8, 16, 64], 300, 400)
    thompson = tc.simulate(PROBLEM, tc.LinTS(1.5, 2), 300, 400).regret.mean()
    means = {m: tc.simulate(PROBLEM, tc.Ensemble(m, 1.5, 2), 300, 400).regret.mean() for m in sizes}
    assert sizes.smallest == min(m for m, mean in means.items() if mean <= 1.1 * thompson)
    assert 1 < sizes.plausible <= sizes.smallest <= sizes.confirmed
    asked = math.ceil(8 / stats.norm.sf(1) ** 2 * (2 * math.log(300) + math.log(20)))
    assert sizes.asked["Theorem 1"] == asked == tc.bounds(2, 2, 300).members
    assert f"Theorem 1 asks for {asked:,}" in sizes.answer()
    assert [record["members"] for record in sizes.records()] == [None, 1, 2, 4, 8, 16, 64]
    line = sizes.plot(tmp_path / "sizes.svg").axes[0].lines[0]
    assert line.get_ydata() == pytest.approx(np.array([*means.values()]) / thompson)


def test_a_policy_that_ignores_its_size_is_pointed_out():
    def thompson(setup):
        return tc.LinTS().plain(PROBLEM, setup.horizon, setup.rng)

    ignored, used = (tc.sweep(PROBLEM, each, [2, 4], 30, 9) for each in (thompson, tc.Ensemble(1)))
    assert "may ignore `members`" in ignored.answer()
    assert "may ignore" not in used.answer()
    assert (2 in used, 3 in used, "LinTS" in used) == (True, False, False)


def test_any_size_is_enough_where_no_policy_has_regret():
    sizes = tc.sweep(tc.Problem([[1]], [1]), tc.Ensemble(1), [3, 5], 10, 2)
    assert (sizes.smallest, sizes.confirmed) == (3, 3)


def test_only_the_bound_for_any_arm_set_covers_the_unit_ball():
    sizes = tc.sweep(tc.Problem.unit_ball([1, 0]), tc.Ensemble(1), [3], 10, 2)
    assert [*sizes.asked.values()] == [tc.bounds(2, horizon=10).members_any_arms]
    assert "stuck" not in str(sizes)


@pytest.mark.parametrize(
    ("policy", "members", "cause"),
    [(tc.LinTS(), [2], "has none"), (tc.Ensemble(1), 8, "list"), (tc.Ensemble(1), [0], "least")],
)
def test_bad_input_is_refused(policy, members, cause):
    with pytest.raises(ValueError, match=cause):
        tc.sweep(PROBLEM, policy, members, 10)


def test_the_table_names_the_baselines_settings():
    swept = tc.sweep(tc.Problem([[1, 0], [0, 1]], [1, 0]), tc.Ensemble(1, 40, 80), [2], 10, 4)
    assert "scale, 40, and its λ, 80" in " ".join(str(swept).split())
