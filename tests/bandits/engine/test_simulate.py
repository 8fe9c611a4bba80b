import numpy as np
import pytest

import theory_check as tc
from theory_check.bandits.engine.batches import summarise_runs
from theory_check.bandits.engine.experiment import Experiment
from theory_check.bandits.policies import Boundary
from theory_check.bandits.problem import gap_problem

PROBLEM, POLICY = gap_problem(2, 0.3), tc.Ensemble(10)


def test_results_depend_on_the_seed_and_not_on_workers_or_later_runs():
    regret = tc.simulate(PROBLEM, POLICY, 500, 30, seed=3).regret
    assert np.array_equal(regret, tc.simulate(PROBLEM, POLICY, 500, 30, seed=3, jobs=2).regret)
    assert np.array_equal(regret[:7], tc.simulate(PROBLEM, POLICY, 500, 7, seed=3).regret)
    assert not np.array_equal(regret, tc.simulate(PROBLEM, POLICY, 500, 30, seed=4).regret)


def test_checkpoints_keep_only_those_rounds():
    whole = tc.simulate(PROBLEM, POLICY, 50, 3, census=True)
    some = tc.simulate(PROBLEM, POLICY, 50, 3, census=True, checkpoints=[20, 1])
    assert whole.radius.shape == whole.optimistic_fraction.shape == (3, 50)
    assert np.array_equal(some.radius, whole.radius[:, [19, 0]])
    assert np.array_equal(some.optimistic_fraction, whole.optimistic_fraction[:, [19, 0]])
    assert np.array_equal(some.regret, whole.regret_curve[:, -1])


@pytest.mark.parametrize("policy", [POLICY, tc.LinPHE(), tc.LinTS(), tc.LinUCB()])
@pytest.mark.parametrize(
    "problem",
    [tc.Problem([[0.5]], [1], 0), tc.Problem(np.eye(2), [0, 0]), tc.Problem([[0, 0]], [1, 0])],
    ids=["one-arm", "zero-theta", "zero-arm"],
)
@pytest.mark.parametrize("horizon", [1, 20])
def test_there_is_no_regret_without_a_worse_arm(problem, policy, horizon):
    assert tc.simulate(problem, policy, horizon, 2).regret.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"horizon": 0}, "horizon"),
        ({"runs": 0}, "runs"),
        ({"seed": -1}, "seed"),
        ({"jobs": 0}, "jobs"),
        ({"checkpoints": [0]}, "checkpoint"),
        ({"checkpoints": [11]}, "checkpoint"),
        ({"checkpoints": []}, "checkpoints"),
        ({"census": "no"}, "census"),
        ({"policy": "ensemble"}, "policy"),
        ({"policy": tc.LinTS(), "census": True}, "Ensemble"),
        ({"horizon": 10**15}, "days"),
        ({"horizon": 10**13, "census": True}, "memory"),
        ({"policy": tc.Ensemble(10**12), "census": True}, "memory"),
    ],
)
def test_bad_input_is_refused(changes, cause):
    with pytest.raises(ValueError, match=cause):
        tc.simulate(**{"problem": PROBLEM, "policy": POLICY, "horizon": 10, **changes})


def test_widths_stay_accurate_on_nearly_collinear_arms():
    # With both arms as a basis, ‖x_k‖²_{V⁻¹} is an entry of (λG⁻¹ + diag(pulls))⁻¹, G = their Gram.
    angle, horizon = 1e-3, 200_000
    arms = np.array([[1, 0], [np.cos(angle), np.sin(angle)]])
    experiment = Experiment(tc.Problem(arms, [0, 0]), tc.LinTS(), np.arange(1, horizon + 1))
    pulled, widths = summarise_runs(
        experiment,
        lambda trace: np.stack([trace.arm, trace.width], 1),
        1,
        np.random.SeedSequence(0),
    )[0]
    pulls = np.bincount(pulled[:-1].astype(int), minlength=2)
    exact = np.linalg.inv(np.linalg.inv(arms @ arms.T) + np.diag(pulls)).diagonal()
    assert widths[-1] ** 2 == pytest.approx(exact[int(pulled[-1])], rel=1e-8, abs=0)


def test_the_boundary_policy_meets_both_hypotheses_and_no_more():
    experiment = Experiment(gap_problem(3, 0.01), Boundary(4, 0.25), np.arange(1, 4001))
    errors = summarise_runs(experiment, lambda trace: trace.error, 1, np.random.SeedSequence(0))
    assert set(np.round(errors[0], 9)) == {0, 4}
    assert np.mean(errors == 0) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("narrow", "plain", "census"),
    [
        (tc.Ensemble(np.uint8(250), np.float16(2), np.int8(3)), tc.Ensemble(250, 2, 3), True),
        (tc.Ensemble(1e3), tc.Ensemble(1000), False),
        (tc.LinUCB(lam=np.float16(2), norm_bound=np.uint8(1)), tc.LinUCB(lam=2), False),
    ],
)
def test_the_type_of_a_number_changes_nothing(narrow, plain, census):
    given = tc.simulate(PROBLEM, narrow, 1e2, np.uint8(3), 1.0, census=census, checkpoints=[1e1])
    expected = tc.simulate(PROBLEM, plain, 100, 3, 1, census=census, checkpoints=[10])
    np.testing.assert_equal(vars(given), vars(expected))


def test_a_subclass_is_never_played_as_its_parent_in_silence():
    class Frozen(tc.Ensemble):
        def update(self, arm, reward): ...

    class Noiseless(tc.Problem):
        def reward(self, arm, rng): ...

    class Choosy(tc.Ensemble):
        def select(self): ...

    with pytest.raises(ValueError, match=r"Frozen .* never call its update"):
        tc.simulate(PROBLEM, Frozen(10), 10)
    with pytest.raises(ValueError, match=r"Noiseless .* never call its reward"):
        tc.simulate(Noiseless(np.eye(2), [1, 0]), POLICY, 10)
    with pytest.warns(UserWarning, match="never call its select"):
        tc.simulate(PROBLEM, Choosy(10), 10)


@pytest.mark.filterwarnings("error")
def test_a_subclass_that_only_sets_parameters_is_played():
    class Ten(tc.Ensemble):
        def __init__(self):
            super().__init__(10)

    assert tc.simulate(PROBLEM, Ten(), 99).regret == tc.simulate(PROBLEM, POLICY, 99).regret


def test_the_engine_says_that_it_needs_its_compiler(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    with pytest.raises(ValueError, match="unset NUMBA_DISABLE_JIT"):
        tc.simulate(PROBLEM, POLICY, 10)
