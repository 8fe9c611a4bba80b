"""Claim 1: on an event E*, at least mp members count at every round."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from theory_check.bandits.descriptions import theorem_ensemble
from theory_check.bandits.laws import Array
from theory_check.bandits.sampling import price
from theory_check.bandits.theory.ensemble_size import (
    P_NORMAL,
    PAPER,
    SLIDES,
    Reading,
    count_vectors,
    ensemble_size,
    failure_bound,
    log_count_vectors_bound,
    shortfall_chance,
)
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.combining import all_of, for_each
from theory_check.checker.model import Check, Claim, Control, Cost, Outcome, Trial, Verdict
from theory_check.checker.plots import Plot, Series
from theory_check.checker.provers.exhaustive import holds_throughout
from theory_check.checker.provers.kernel import Theorem
from theory_check.checker.statistics.rates import at_most, between, runs_needed, runs_to_clear
from theory_check.papers.lee_oh_2024 import formal, optimism_constants
from theory_check.papers.lee_oh_2024.common import implementation, problems
from theory_check.papers.lee_oh_2024.common.counting import (
    Fractions,
    census_fractions,
    census_runs,
    event_failures,
    share_stays_up,
)
from theory_check.papers.lee_oh_2024.common.lookahead import steered_share

STATEMENT = r"""
Let λ ≥ 1 and δ/T ≤ p_N/2, as in the proof of Theorem 1.
Call a member optimistic if x*ᵀθ̃ ≥ β_T‖x*‖_{V⁻¹}.
Let q be one member's chance of counting.
There is an event E* on which at least mp members count at every round, and

$$
\Pr(E^{\ast} \text{ fails}) \le T^K e^{-m/C}, \qquad C = \frac{1}{2(q - p)^2}.
$$

That is at most δ for m = ⌈C(K·log T + log(1/δ))⌉. Two readings are checked. In the paper's, a
member counts if it is optimistic and ‖θ̃‖_V ≤ γ̃, with q = p_N/2 and p = p_N/4. In that of the
authors' slides it need only be optimistic, with q = p_N and p = 0.15; the C for it is ours.
"""

READINGS = {"paper": PAPER, "slides": SLIDES}
# Optimism alone, with a p that makes E* fail often enough to measure.
VISIBLE = Reading(chance=P_NORMAL, share=P_NORMAL / 2, within_radius=False)


def counting_vectors(trial: Trial, divisor: Callable[[int], int] = lambda horizon: 1) -> Outcome:
    cases = {}
    for num_arms, horizon in product(range(1, 5), range(1, 8)):
        setting = Setting(1, num_arms, horizon)
        sequences = (s for n in range(horizon) for s in product(range(num_arms), repeat=n))
        listed = len({tuple(sorted(sequence)) for sequence in sequences})
        bound = round(np.exp(log_count_vectors_bound(setting))) / divisor(horizon)
        name = f"K = {num_arms}, T = {horizon}"
        cases[f"{name}, listed against the formula"] = (abs(listed - count_vectors(setting)), 0)
        cases[f"{name}, listed against T^K"] = (listed, bound)
    return holds_throughout(cases, "Every sequence of arms, for K ≤ 4 and T ≤ 7")


def hoeffding_covers_binomial(trial: Trial, speed: int = 1) -> Outcome:
    sizes, one_vector = np.arange(1, 20_001), Setting(1, 1, 1)
    cases: dict[str, list[float]] = {}
    for name, reading in READINGS.items():
        tails, bounds = (
            shortfall_chance(reading, sizes),
            failure_bound(one_vector, reading, speed * sizes),
        )
        cases |= {f"{name}, m = {m}": pair for m, *pair in zip(sizes, tails, bounds, strict=True)}
    return holds_throughout(cases, "Both readings, every m up to 20,000")


def event_tail(
    trial: Trial, union: bool = True, copies: int = 1, sizes: int = 3, tables: int = 0
) -> Outcome:
    setting = Setting(dim=2, num_arms=2, horizon=50)
    members = np.array([100, 200, 300][: min(sizes, trial.size(2, 3, 3))])
    single = shortfall_chance(VISIBLE, members)
    ceiling = single * (count_vectors(setting) if union else 1)
    parts, tallies = {}, []
    branches = trial.split([f"m = {size}" for size in members])
    for (name, branch), size, low, high in zip(
        branches.items(), members, single, ceiling, strict=True
    ):
        # Neighbouring vectors fail together, so we plan on a rate far below the union bound, and
        # take enough tables to tell that rate from one vector's.
        planned = min(low * count_vectors(setting) / trial.size(16, 16, 64), 0.15)
        count = tables or runs_to_clear(low, planned)
        tallies.append(event_failures(branch, setting, VISIBLE, size, count, copies))
        parts[name] = between(tallies[-1], low, high, branch.false_alarm, "E* failed")
    rates, lows, highs = np.transpose([(t.rate, t.lower(), t.upper()) for t in tallies])
    series = [
        Series("measured, with 99% limits", members, rates, "points", lows, highs),
        Series("one count vector", members, single, "limit"),
        Series("exact union bound", members, ceiling, "limit"),
        Series("T^K·exp(−m/C)", members, failure_bound(setting, VISIBLE, members), "limit"),
    ]
    return all_of(parts).having(
        setting=(
            f"its own sizes, K = 2, T = 50, λ = 1, all {count_vectors(setting):,} count vectors; "
            "optimism alone counts, with q = p_N and p = p_N/2; a run is one table"
        ),
        blind_spot="An error that leaves the rate between two bounds that are far apart.",
        plot=Plot(
            "The chance that E* fails",
            "members m",
            "probability, or a bound on it",
            series,
            log_y=True,
        ),
    )


def event_at_literal_size(
    trial: Trial, members: int | None = None, shared: bool = False
) -> Outcome:
    horizons = trial.size((12, 3), (50, 10), (100, 30))
    settings = {
        name: Setting(2, 2, horizon) for name, horizon in zip(READINGS, horizons, strict=True)
    }

    def under(branch: Trial, name: str) -> Outcome:
        setting, reading = settings[name], READINGS[name]
        literal = ensemble_size(setting, reading)
        size, limit = members or literal, failure_bound(setting, reading, literal)
        typical = count_vectors(setting) * shortfall_chance(reading, literal)
        tables = runs_needed(limit, branch.false_alarm, min(typical, limit / 2))
        failures = event_failures(branch, setting, reading, size, tables, size if shared else 1)
        event = f"E* failed, at T = {setting.horizon} and m = {size:,}"
        return at_most(failures, limit, branch.false_alarm, event)

    return for_each(trial, list(READINGS), under).having(
        setting="its own sizes, d = K = 2, λ = 1, every count vector; a run is one table",
        blind_spot="Larger K and T, where the count vectors are too many to list.",
    )


def adaptive(
    trial: Trial,
    reading: Reading,
    members: int | None = None,
    runs: int | None = None,
    fractions: Fractions = census_fractions,
) -> Outcome:
    literal = ensemble_size(trial.setting, reading)
    runs = runs or census_runs(trial, reading, literal)
    outcome = share_stays_up(trial, reading, members or literal, runs, fractions)
    return problems.given_small_delta(outcome, trial.setting) if reading.within_radius else outcome


def steered_fractions(
    trial: Trial, reading: Reading, members: int, runs: int
) -> tuple[Array, Array]:
    setting, rng = trial.setting, trial.rng()
    shares = [[steered_share(setting, members, reading.within_radius, rng)] for _ in range(runs)]
    return np.array([setting.horizon]), np.array(shares)


def adaptive_check(name: str, at: problems.Problems, steered_horizon: int) -> Check:
    reading = READINGS[name]

    def cost(trial: Trial) -> Cost:
        policy = theorem_ensemble(trial.setting, reading)
        return price(
            trial.setting, policy, census_runs(trial, reading, policy.members), census=True
        )

    controls = [
        Control(
            "shared",
            "All members share one perturbation, which is simulated as m = 1",
            {"members": 1},
            problems.SMALL,
        ),
        Control("too-few", "m = 5, against the same δ", {"members": 5}, problems.SMALL),
        Control(
            "steered",
            "The T^K bound applied to every sequence of arms, with perturbations indexed by time: "
            "x* is pulled only when Σ_j Z_tʲ < 0",
            {"fractions": steered_fractions, "runs": 16},
            Setting(dim=2, num_arms=2, horizon=steered_horizon),
        ),
    ]
    statement = (
        f"In the adaptive algorithm at the literal m of the {name} reading, the share that counts "
        "falls below p in some round with probability ≤ δ"
    )
    test = partial(adaptive, reading=reading)
    return Check(f"adaptive-{name}", "monte-carlo", statement, test, controls, at, cost)


def large_check(name: str) -> Check:
    reading = READINGS[name]

    def one_run(trial: Trial) -> Outcome:
        outcome = adaptive(trial, reading, runs=1)
        return outcome.having(
            verdict=Verdict.ILLUSTRATION,
            summary=outcome.gist,
        )

    def cost(trial: Trial) -> Cost:
        policy = theorem_ensemble(trial.setting, reading)
        return replace(price(trial.setting, policy, 1, census=True), divisible=False)

    statement = f"One run of the {name} reading on a large problem"
    return Check(
        f"large-{name}", "monte-carlo", statement, one_run, (), problems.large_problem, cost
    )


CLAIM = Claim(
    id="optimism",
    title="At least mp members are optimistic in every round",
    source="Claim 1 and Appendix F",
    statement=STATEMENT,
    rests_on=("anti-concentration", "concentration", "hoeffding"),
    headline="adaptive-paper",
    remarks=[optimism_constants.slides_remark, optimism_constants.assumption_remark],
    departures=[
        "A member is optimistic at the threshold β_T. The paper has β_{t−1}, which is easier to "
        "meet.",
        "E* is the event that enough members count in the rounds that are played.",
        formal.SEEDS,
        formal.FIXED_TIES,
        formal.VILLE,
        formal.MEASURABLE,
    ],
    checks=[
        formal.kernel(
            "Claim 1, in both readings",
            Theorem("claim_1", "m * (p_N / 4)", "m * (2 * p_N)"),
            Theorem("claim_1_any_share", "p ≤ p_N", "p ≤ 1"),
        ),
        adaptive_check("paper", problems.every_problem, steered_horizon=20_000),
        adaptive_check("slides", problems.slides_problems, steered_horizon=4_000),
        large_check("paper"),
        large_check("slides"),
        Check(
            "event-tail",
            "monte-carlo",
            "The chance that E* fails lies between one vector's binomial tail and the union bound",
            event_tail,
            [
                Control(
                    "no-union",
                    "One vector's tail as the upper bound too",
                    {"union": False, "sizes": 1, "tables": 500},
                ),
                Control(
                    "shared",
                    "Members share perturbations in tens",
                    {"copies": 10, "sizes": 2, "tables": 400},
                ),
            ],
            cost=lambda trial: Cost(trial.size(0.5, 8, 40), divisible=False),
        ),
        Check(
            "event",
            "monte-carlo",
            "At the literal m of both readings, E* fails with probability ≤ T^K·exp(−m/C)",
            event_at_literal_size,
            [
                Control("too-few", "m = 5, against the same limit", {"members": 5}),
                Control("shared", "All members share one perturbation", {"shared": True}),
            ],
            cost=lambda trial: Cost(trial.size(0.7, 5, 30), divisible=False),
        ),
        Check(
            "count-vectors",
            "exact",
            "Sequences of up to T − 1 arms have C(T − 1 + K, K) ≤ T^K count vectors",
            counting_vectors,
            [
                Control(
                    "one-power-less",
                    "At most T^{K−1} of them",
                    {"divisor": lambda horizon: horizon},
                )
            ],
        ),
        Check(
            "binomial-tail",
            "exact",
            "At one count vector, P(Binomial(m, q) < mp) ≤ exp(−m/C)",
            hoeffding_covers_binomial,
            [Control("third-of-c", "C/3 in place of C", {"speed": 3})],
        ),
        implementation.INDEPENDENCE,
        *optimism_constants.CHECKS,
    ],
)
