"""What the proofs assume of the algorithm, beyond the law of one member."""

import re

import numpy as np
import scipy

from theory_check.bandits.descriptions import Ensemble
from theory_check.bandits.plain import plain_ensemble
from theory_check.bandits.wrong_ensembles import (
    ClonedStreams,
    LastNeverSelected,
    SelectedInTurn,
    SharedRewardPerturbation,
    Wrong,
)
from theory_check.checker.combining import all_of
from theory_check.checker.model import Check, Control, Outcome, Trial
from theory_check.checker.statistics.distributions import follows_law, samples_for_law
from theory_check.papers.lee_oh_2024.common import fixed_arms


def hyphenated(fault: type) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", fault.__name__).lower()


def planted(fault: type[Wrong]) -> Control:
    """A wrong ensemble, as a control for any test that takes `build`."""
    return Control(hyphenated(fault), fault.__doc__ or "", {"build": fault})


def independence(trial: Trial, build: fixed_arms.Builder = plain_ensemble) -> Outcome:
    tolerance = trial.size(0.04, 0.02, 0.005)
    pairs = samples_for_law(tolerance)
    (state,) = fixed_arms.snapshots(trial, build, 2 * pairs, [20])
    members, law = state.whitened(), scipy.stats.chi2(fixed_arms.SETTING.dim)
    differences = {
        "neighbours": members[::2] - members[1::2],
        "half the ensemble apart": members[:pairs] - members[pairs:],
    }
    parts = {
        name: follows_law(np.sum(each**2, axis=1) / 2, law.cdf, tolerance, trial.false_alarm / 2)
        for name, each in differences.items()
    }
    return all_of(parts).having(
        setting=f"{fixed_arms.DESCRIPTION}, 20 times; a sample is a pair of members",
        samples=pairs,
        blind_spot="Dependence between other pairs, or among three or more members.",
    )


def uniform_selection(trial: Trial, build: fixed_arms.Builder = plain_ensemble) -> Outcome:
    members, tolerance, arm = 3, trial.size(0.1, 0.05, 0.01), fixed_arms.PROBLEM.best_arm
    pairs, ensemble = samples_for_law(tolerance), build(Ensemble(members), len(arm), trial.rng())
    selected = []
    for _ in range(2 * pairs):
        gaps = np.abs(ensemble.estimates() - ensemble.sample()).max(axis=1)
        selected.append(gaps.argmin() if gaps.min() < 1e-9 else -members)
        ensemble.update(arm, 0.0)
    # Spreading each pair's code over its cell makes the law continuous, and uniform if j_t is.
    codes = np.reshape(selected, (pairs, 2)) @ [members, 1] + trial.branch("cell").rng().random(
        pairs
    )
    return follows_law(
        codes, scipy.stats.uniform(0, members**2).cdf, tolerance, trial.false_alarm
    ).having(
        setting=f"its own sizes, m = {members}; a sample is the members of two successive rounds",
        blind_spot="A bias that shows only at larger m, or over longer stretches.",
    )


INDEPENDENCE = Check(
    "independence",
    "monte-carlo",
    "On a fixed sequence of arms, two members differ as independent ones would",
    independence,
    [planted(SharedRewardPerturbation), planted(ClonedStreams)],
)
UNIFORM_SELECTION = Check(
    "uniform-selection",
    "monte-carlo",
    "Each round plays one member, chosen uniformly and afresh",
    uniform_selection,
    [planted(LastNeverSelected), planted(SelectedInTurn)],
)
