"""Proposition 1: T members, selected in turn, are LinPHE."""

from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.checker.search import properties
from theory_check.lemmas import control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.linphe_equivalence import coupling
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.plots import Plot, Series

claim = paper.claim(
    "Proposition 1",
    r"""
An ensemble of m = T members that selects member t in round t is LinPHE. To couple them, let LinPHE
use member t's perturbations in round t, and let both see the same reward noise. Then in every round
both pull the best arm for

$$
\theta_t = V_{t-1}^{-1}\left(W^t + \sum_{i=1}^{t-1} X_i\left(Y_i + Z_i^t\right)\right).
$$

With independent draws, the θ_t and the rewards have the same law in both. That needs noise which
does not depend on the members that are still to be selected.
""",
    id="linphe-equivalence",
    title="T members selected in turn are LinPHE",
    topic="ensemble is LinPHE",
    rests_on=["closed-form"],
    headline="exact-arithmetic",
    departures=[
        "Coq takes member t in round t, where the paper allows any deterministic order. That "
        "Gaussian LinPHE has the law of LinTS is tested and not proved.",
        "For equality in law, η_t may depend on the earlier estimates and noises, on θ_t and on a "
        "fresh number, but not on an unplayed member's draws. W has independent coordinates with "
        "the law of √λ·Z. Coq shows that each event of LinPHE is as likely for the ensemble.",
        formal.FIXED_TIES,
    ],
)
claim.coq(
    "Proposition 1, draw by draw and in law",
    proposition_1=("selected D i = i", "selected D i = 1%nat"),
    proposition_1_in_law=("ensemble_draws T scale", "ensemble_draws T (2 * scale)"),
)

THREE = control("three-members", "Round-robin over 3 members", drawn=True, select=lambda t: t % 3)
ONE = control("one-member", "Member 1 in every round", select=lambda t: 0)
_SIZES = "d ≤ 4, K from 2 to 5, λ from 0.01 to 10"


@claim.test("property")
@THREE
@ONE
def pathwise(trial: tc.Trial, select: Any = lambda t: t) -> tc.Outcome:
    """On the same draws, the ensemble and LinPHE have the same θ_t and pull the same arms"""
    gap, examples = partial(coupling.Table.gap, select=select), trial.size(40, 300, 3000)
    tables = coupling.tables(longest=30)
    outcome = properties.agreement(trial, tables, gap, 1e-8, examples, "θ_t and the arms")
    # One stream whatever the trial, so that a control is drawn on the same table.
    rng, rounds = np.random.default_rng(trial.seed.entropy), np.arange(1, 31)
    arms = np.asarray(tc.standard_problem(tc.Sizes(2, 3, 1)).arms)
    table = coupling.draw_table(arms, arms[0], 2.0, len(rounds), rng)
    series = [
        Series("ensemble, member t in round t", rounds, table.ensemble_path(select)[:, 0]),
        Series("LinPHE", rounds, table.linphe_path()[:, 0], "rings"),
    ]
    title, caption = (
        "Two programs on the same draws",
        "The claim needs LinPHE's circles to lie on the ensemble's blue line.",
    )
    plot = Plot(title, "round", "first coordinate of θ_t", series, caption=caption)
    return outcome.having(setting=f"{_SIZES}, T from 4 to 30; tolerance 1e-8", plot=plot)


@claim.test("exact")
@THREE
@ONE
def exact_arithmetic(trial: tc.Trial, select: Any = lambda t: t) -> tc.Outcome:
    """On the same draws and in rational arithmetic, the ensemble and LinPHE agree exactly"""
    gap, examples = partial(coupling.Table.gap, select=select), trial.size(40, 300, 3000)
    tables = coupling.tables(longest=10).map(coupling.Table.exactly)
    subject = "the θ_t and arms of two separately written programs, in rational arithmetic,"
    outcome = properties.agreement(trial, tables, gap, 0, examples, subject)
    return outcome.having(setting=f"{_SIZES}, T from 4 to 10; no tolerance")


SHORT = tc.Sizes(dim=2, num_arms=2, horizon=4, lam=2.0)
LINPHE, LINTS = tc.LinPHE(1.5, SHORT.lam), tc.LinTS(1.5, SHORT.lam)
IN_TURN = tc.Ensemble(SHORT.horizon, LINPHE.scale, SHORT.lam, selection="round-robin")
SEQUENCES = ["".join(arms) for arms in product("12", repeat=SHORT.horizon)]


def sequence_counts(trial: tc.Trial, policy: Any, runs: int) -> f.Array:
    rounds = np.arange(1, SHORT.horizon + 1)
    # Lazy members would assume what is to be shown, so an ensemble is played in full.
    census = tc.Census() if isinstance(policy, tc.Ensemble) else None
    game, places = (tc.standard_problem(SHORT), policy, rounds, runs), 2 ** (SHORT.horizon - rounds)
    codes = tc.sample(trial, *game, lambda trace: trace.arm @ places, census)
    return np.bincount(codes.astype(int), minlength=len(SEQUENCES))


def equal_in_law(trial: tc.Trial, rival: Any, label: str) -> tc.Outcome:
    tolerance = trial.size(0.035, 0.008, 0.003)
    runs = stats.samples_for_cells(len(SEQUENCES), tolerance)
    theirs = sequence_counts(trial.branch("rival"), rival, runs)
    ours = sequence_counts(trial.branch("linphe"), LINPHE, runs)
    names = [f"the sequence of arms {', '.join(sequence)}" for sequence in SEQUENCES]
    series = [
        Series(label, SEQUENCES, theirs / runs, "points"),
        Series("LinPHE", SEQUENCES, ours / runs, "rings"),
    ]
    title = f"The first four arms of LinPHE and {label}"
    caption = "The two laws are equal if each point sits in its ring."
    return stats.same_law(theirs, ours, names, tolerance, trial.false_alarm).having(
        setting=f"{SHORT}, scale {LINPHE.scale}, independent seeds",
        blind_spot="It would miss a difference after round four, or one that changes no arm.",
        plot=Plot(title, "arms pulled", "frequency", series, caption=caption),
    )


@claim.test("monte-carlo", seconds=(0.3, 2, 14), divisible=False)
@control("two-members", "Round-robin with m = 2", members=2)
@control("uniform", "Uniform selection among m = T", drawn=True, selection="uniform")
def in_law(trial: tc.Trial, **changes: Any) -> tc.Outcome:
    """With independent draws, the first four arms of the ensemble and LinPHE have the same law"""
    return equal_in_law(trial, replace(IN_TURN, **changes), "the ensemble")


@claim.test("monte-carlo", seconds=(0.3, 2, 14), divisible=False)
@control("small-scale", "LinTS with a third of the scale", scale=LINTS.scale / 3)
def thompson(trial: tc.Trial, scale: float = LINTS.scale) -> tc.Outcome:
    """The first four arms of Gaussian LinPHE and of LinTS have the same law"""
    return equal_in_law(trial, replace(LINTS, scale=scale), "LinTS")


@claim.erratum(
    "Proposition 1 needs that no member is selected twice",
    stated="Proposition 1 is worded for any deterministic way of selecting members, with "
    "round-robin as its example. The text before it makes the intention clear.",
    repair="Assume round-robin, and noise that does not depend on unplayed members.",
    consequence="Theorem 1 does not use the proposition, and is not affected.",
    is_wording=True,
)
def repeated_member(trial: tc.Trial) -> tc.Outcome:
    # The difference is so large that the quick profile's runs serve in every profile.
    lone = tc.Ensemble(1, LINPHE.scale, SHORT.lam)
    outcome = equal_in_law(replace(trial, profile="quick"), lone, "member 1 in every round")
    return outcome.having(
        summary=f"Select member 1 in every round, at {SHORT}. Then the law of the arms differs "
        f"from LinPHE's. {outcome.summary}"
    )
