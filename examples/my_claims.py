from functools import partial

import numpy as np

import theory_check as tc


def largest_of_ten(trial, constant=2.0):
    draws = trial.rng().standard_normal((20_000, 10))
    passed = draws.max(axis=1) > np.sqrt(constant * np.log(10 / 0.05))
    return tc.lemmas.probability_at_most(trial, passed, 0.05, "the largest passed the bound")


def lemma(name, constant):
    bound = f"√({constant:g}·log(n/δ))"
    text = f"The largest of n standard normals passes {bound} with probability at most δ"
    control = tc.Control("half", "The constant ½", {"constant": 0.5})
    test = partial(largest_of_ten, constant=constant)
    check = tc.Check("tail", "monte-carlo", "At n = 10 and δ = 0.05", test, [control])
    return tc.Claim(id=name, title="A maximal inequality", statement=text, checks=[check])


CLAIMS = [lemma("maximum", 2), lemma("maximum-too-tight", 1)]
