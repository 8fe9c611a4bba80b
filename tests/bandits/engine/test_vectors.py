import numpy as np
import pytest

import theory_check as tc


@pytest.mark.parametrize(
    ("dim", "num_arms"), [(8, 9), (9, 24), (17, 33), (25, 65), (41, 8), (41, 50)]
)
def test_rows_of_every_width_give_the_arm_and_regression_that_numpy_gives(dim, num_arms):
    rng = np.random.default_rng(0)
    arms = rng.standard_normal((num_arms, dim))
    arms /= np.linalg.norm(arms, axis=1, keepdims=True)

    def errors(state):
        gram = np.eye(dim) + arms.T * state.pulls @ arms
        ridge = np.linalg.solve(gram, arms.T @ (state.pulls * (arms @ arms[0])))
        chosen = arms[np.argmax(arms @ state.theta)]
        pairs = (state.gram, gram), (state.estimate, ridge), (state.arm, chosen)
        return [np.abs(ours - theirs).max() for ours, theirs in pairs]

    noiseless = tc.Problem(arms, arms[0], sigma=0)
    assert tc.simulate(noiseless, tc.Ensemble(3), 200, 2, observe=errors).observed.max() < 1e-10
