"""Appendix F's argument: the algorithm may read its draws from a table, by arm and pull number.

That changes nothing in law, and makes every member a function of the count vector alone. Both
halves are tested with very few members, whose draws steer the arms most. Then E* is decided on
such tables, where every count vector can be listed.
"""

from typing import Any

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.bandits.plain import Ridge
from theory_check.bandits.policies.ensemble import PlainEnsemble
from theory_check.checker.statistics.rates import runs_to_clear
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.optimism.count_vectors import CountVectors, list_count_vectors
from theory_check.plots import Plot, Series

TOO_MANY_VECTORS = "It tries only small K and T, where every count vector can be listed."


class _Reader:
    """Hands the ensemble its W from the table, and then the draws that `next` is set to."""

    def __init__(self, start: f.Array) -> None:
        self.start = self.next = start

    def initial(self, count: int) -> f.Array:
        return self.start

    def rewards(self, count: int) -> f.Array:
        return self.next


@control("by-time", "The table is read by round, not by pull number", by_round=True)
def table_counts(trial: tc.Trial, by_round: bool = False) -> tc.Outcome:
    """When draws are read from Appendix F's table, the number of optimistic members depends only
    on how often each arm has been pulled
    """
    at, members, scale = tc.Sizes(dim=2, num_arms=3, horizon=30, lam=2.0), 6, 3.0
    problem, rng, cases = tc.standard_problem(at), trial.rng(), {}
    vectors = CountVectors(problem, at.lam, at.horizon)
    listed = list_count_vectors(at.num_arms, at.horizon).tolist()
    assert problem.arms is not None
    for run in range(1, trial.size(5, 20, 200) + 1):
        table = vectors.draw_table(members, rng)
        draws = np.diff(table[at.dim :].reshape(at.num_arms, -1, members), axis=1)
        reader = _Reader(scale * np.sqrt(at.lam) * table[: at.dim].T)
        ensemble = PlainEnsemble(members, at.lam, reader, lambda _: int(rng.integers(members)))
        ridge, pulls = Ridge(at.dim, at.lam), np.zeros(at.num_arms, int)
        for step in range(1, at.horizon):
            arm = int(np.argmax(problem.arms @ ensemble.sample()))
            reward = problem.reward(problem.arms[arm], rng)
            reader.next = scale * draws[arm, pulls.sum() if by_round else pulls[arm]]
            ensemble.update(problem.arms[arm], reward)
            ridge.update(problem.arms[arm], reward)
            pulls[arm] += 1
            width = np.sqrt(problem.best_arm @ np.linalg.solve(ridge.gram, problem.best_arm))
            lifts = (ensemble.estimates() - ridge.estimate()) @ problem.best_arm / (scale * width)
            place = listed.index(pulls.tolist())
            tabled = vectors.lift_maps[place] @ table[vectors.rows[place]]
            cases[f"run {run}, pull {step}"] = (abs(np.sum(lifts >= 1) - np.sum(tabled >= 1)), 0)
    return tc.provers.holds_throughout(cases, f"{at}, m = {members}, scale {scale:g}")


SHORT = tc.Sizes(dim=2, num_arms=2, horizon=5, lam=0.05)
PROBLEM, FEW = tc.Problem(np.eye(2), [1, 0]), tc.Ensemble(2, scale=3.0, lam=SHORT.lam)
CELLS = [
    f"{pulls} pulls of x* and a last θ̃ that {effect} it"
    for pulls in range(SHORT.horizon + 1)
    for effect in ("lowers", "lifts")
]


def _cells(arms: f.Array, lifts: f.Array) -> f.Array:
    """Each run's place in CELLS, from its arms and its last round's x*ᵀθ̃."""
    return np.asarray(2 * np.sum(arms == 0, axis=1) + (lifts > 0))


def _table_cells(runs: int, rng: np.random.Generator, tables: int) -> f.Array:
    """The algorithm on a table for each arm. The arms are orthonormal, so V is diagonal."""
    start = np.sqrt(FEW.lam) * rng.standard_normal((runs, FEW.members, 2))
    sums = rng.standard_normal((runs, FEW.members, tables, SHORT.horizon))
    sums[..., 0] = 0
    np.cumsum(sums, axis=3, out=sums)
    run, pulls, totals, arms = np.arange(runs), np.zeros((runs, 2), int), np.zeros((runs, 2)), []
    for _ in range(SHORT.horizon):
        member = rng.integers(FEW.members, size=runs)
        drawn = sums[run[:, None], member[:, None], np.arange(2) % tables, pulls]
        perturbation = FEW.scale * (start[run, member] + drawn)
        arms.append(arm := np.argmax((totals + perturbation) / (FEW.lam + pulls), axis=1))
        totals[run, arm] += PROBLEM.theta[arm] + rng.standard_normal(runs)
        pulls[run, arm] += 1
    return _cells(np.transpose(arms), perturbation[:, 0])


# A member that draws afresh at each selection is LinPHE's θ_t.
@control("reused", "Every arm reads the same draws", tables=1)
@control(
    "forgetful", "Members forget their draws between selections", lazy=tc.LinPHE(FEW.scale, FEW.lam)
)
def table_law(trial: tc.Trial, lazy: Any = FEW, tables: int = 2) -> tc.Outcome:
    """With two members, reading draws from the table gives the same law as drawing them afresh"""
    tolerance = trial.size(0.04, 0.04, 0.015)
    runs, rounds = stats.samples_for_cells(len(CELLS), tolerance), np.arange(SHORT.horizon) + 1
    engines = {"lazy members": (lazy, None), "every member": (FEW, tc.Census())}
    tabled = _table_cells(runs, trial.branch("table").rng(), tables)

    def against(branch: tc.Trial, name: str) -> tc.Outcome:
        policy, census = engines[name]
        game = PROBLEM, policy, rounds, runs
        fresh = tc.sample(branch, *game, lambda trace: _cells(trace.arm, trace.lift[:, -1]), census)
        first, second = (np.bincount(each, minlength=len(CELLS)) for each in (tabled, fresh))
        return stats.same_law(first, second, CELLS, tolerance, branch.false_alarm)

    return stats.for_each(trial, list(engines), against).having(
        setting=f"{SHORT}, m = {FEW.members}, orthonormal arms with a gap of 1",
        samples=runs,
        blind_spot="It would miss a difference that needs longer runs, or correlated arms.",
    )


def event_failures(
    trial: tc.Trial, at: tc.Sizes, reading: f.Reading, members: int, tables: int, copies: int = 1
) -> stats.Tally:
    """In how many tables E* fails. With `copies`, members share their draws in groups that size."""
    vectors = CountVectors(tc.standard_problem(at), at.lam, at.horizon)
    cap = f.perturbation_multiple(at) if reading.within_radius else np.inf
    rng, distinct = trial.rng(), members // copies
    drawn = (vectors.draw_table(distinct, rng) for _ in range(tables))
    fewest = np.array([vectors.fewest_counting(table, cap) for table in drawn])
    return stats.Tally.of(fewest < distinct * reading.share)


@control(
    "no-union", "One count vector's chance as the upper bound too", union=False, sizes=1, tables=500
)
@control("shared", "Members share perturbations in tens", copies=10, sizes=2, tables=400)
def event_tail(
    trial: tc.Trial, union: bool = True, copies: int = 1, sizes: int = 3, tables: int = 0
) -> tc.Outcome:
    """The chance that E* fails lies between the chance at one count vector (a number of pulls for
    each arm) and the union bound over all of them
    """
    at = tc.Sizes(dim=2, num_arms=2, horizon=50)
    reading = f.Reading(f.P_NORMAL, f.P_NORMAL / 2, False)  # E* then fails often enough to measure
    members, vectors = (
        np.array([100, 200, 300][: min(sizes, trial.size(2, 3, 3))]),
        f.count_vectors(at),
    )
    single = f.shortfall_chance(reading, members)
    ceiling = single * vectors if union else single
    parts, tallies = {}, []
    for place, (name, branch) in enumerate(trial.split([f"m = {m}" for m in members]).items()):
        # Neighbouring vectors fail together, so we plan on a rate far below the union bound, and
        # take enough tables to tell that rate from one vector's.
        low, high = single[place], ceiling[place]
        count = tables or runs_to_clear(low, min(low * vectors / trial.size(16, 16, 64), 0.15))
        tallies.append(event_failures(branch, at, reading, members[place], count, copies))
        parts[name] = stats.between(tallies[-1], low, high, branch.false_alarm, "E* failed")
    rates, lows, highs = np.transpose([(t.rate, t.lower(), t.upper()) for t in tallies])
    series = [
        Series("measured, with 99% limits", members, rates, "points", lows, highs),
        Series("one count vector", members, single, "limit"),
        Series("exact union bound", members, ceiling, "limit"),
        Series("T^K·exp(−m/C)", members, f.failure_bound(at, reading, members), "limit"),
    ]
    caption = (
        "The points must lie above one count vector's chance, and below the exact union bound."
    )
    axes = "members m", "probability, or a bound on it"
    return stats.all_of(parts).having(
        setting=f"K = 2, T = 50, λ = 1, all {vectors:,} count vectors; "
        "only Lemma 2's condition is asked for, with q = p_N and p = p_N/2; a run is one table",
        blind_spot="The two bounds are far apart, so an error that stays between them would pass.",
        plot=Plot("The chance that E* fails", *axes, series, log_y=True, caption=caption),
    )


@control("too-few", "5 members, against the same limit", members=5)
@control("shared", "All members share one perturbation", shared=True)
def event(trial: tc.Trial, members: int = 0, shared: bool = False) -> tc.Outcome:
    """With the m of either version, E* fails with probability ≤ T^K·exp(−m/C)"""
    horizons = dict(zip(f.READINGS, trial.size((12, 3), (50, 10), (100, 30)), strict=True))

    def under(branch: tc.Trial, name: str) -> tc.Outcome:
        at, reading = tc.Sizes(2, 2, horizons[name]), f.READINGS[name]
        asked = f.ensemble_size(at, reading)
        size, limit = members or asked, f.failure_bound(at, reading, asked)
        typical = f.count_vectors(at) * f.shortfall_chance(reading, asked)
        tables = stats.runs_needed(limit, branch.false_alarm, min(typical, limit / 2))
        failures = event_failures(branch, at, reading, size, tables, size if shared else 1)
        event = f"E* failed, at T = {at.horizon} and m = {size:,}"
        return stats.at_most(failures, limit, branch.false_alarm, event)

    return stats.for_each(trial, list(horizons), under).having(
        setting="d = K = 2, λ = 1, every count vector; a run is one table",
        blind_spot=TOO_MANY_VECTORS,
    )
