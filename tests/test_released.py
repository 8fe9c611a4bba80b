"""Programs and pickles made for version 0.1.0."""

import pickle
from importlib import import_module

import numpy as np
import pytest

import theory_check as tc
from theory_check.released import moves


def test_every_old_path_leads_to_modules_that_exist():
    for old in moves():
        assert import_module(f"theory_check.{old}").__name__ == f"theory_check.{old}"


@pytest.mark.parametrize(
    ("old", "name"),
    [
        ("auditing.subject", "Setup"),
        ("bandits.descriptions", "LinTS"),
        ("engine.simulation", "Runs"),
        ("evidence.model", "Outcome"),
        ("evidence.model", "Verdict"),
        ("policy_audit", "audit"),
    ],
)
def test_an_old_path_gives_the_very_same_object(old, name):
    assert getattr(import_module(f"theory_check.{old}"), name) is getattr(tc, name)


def test_a_path_that_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("theory_check.evidence.nothing")


def test_a_pickle_that_names_an_old_path_opens():
    assert pickle.loads(b"ctheory_check.bandits.descriptions\nEnsemble\n.") is tc.Ensemble


def test_the_plain_policies_are_still_in_their_old_module():
    from theory_check.bandits.plain import PlainLinTS, plain_policy

    problem = tc.Problem(np.eye(2), [1.0, 0.0])
    assert isinstance(plain_policy(tc.LinTS(), problem, 5, np.random.default_rng(0)), PlainLinTS)
