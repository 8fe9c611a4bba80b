"""How many members are really needed."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.bandits.problem import gap_problem
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.studies import needed_size
from theory_check.papers.lee_oh_2024.studies.needed_size import (
    ALLOWED_RATIO,
    LARGEST,
    LENGTHS,
    Need,
)
from theory_check.plots import Plot, Series, Table, number

study = paper.study(
    "ensemble-size",
    "How many members are really needed",
    f"""
The theorem asks for about K·log T members, and related papers for d·log T. We search for the
smallest m that meets each of two aims.

The first aim is Claim 1's. On random unit arms, at the scale β_T, a share p = p_N/4 of members must
be good in every round, with probability 1 − δ. A slightly larger m can fail again, when ⌈mp⌉ jumps.

The second aim is not the theorem's. At the small scale s = σ, the worst mean regret must be at most
{ALLOWED_RATIO} times that of LinTS. The worst is over random unit arms and up to d orthonormal
ones, each with {len(LENGTHS)} lengths of θ*. LinTS's own worst case grows with K, so the m needed
can fall.

A bar in the figure runs from the smallest m that the 99% limits do not rule out to the smallest
that they confirm. Those limits hold for one m at a time and for these arms, and for regret they are
approximate. Each check takes the m confirmed for the fewest arms, and scales it as √K. A longer
horizon needs more members.
""",
    profile="full",
    topic="members really needed",
    headline="optimism",
)
FIELDS = {"K": "num_arms", "d": "dim", "T": "horizon"}
ORDERS = {"K·log T": f.log_count_vectors_bound, "d·log T": f.symmetrised_order}
STUCK_ARMS, STUCK_GAP, STUCK_HORIZON, STUCK_LIMIT = 5, 0.5, 1000, 0.01


def sweeps(trial: tc.Trial, horizon: int) -> dict[str, list[tc.Sizes]]:
    base = tc.Sizes(dim=4, num_arms=16, horizon=horizon)
    values: dict[str, Sequence[int]] = trial.size(
        {"K": (4, 16, 64), "d": (2, 4), "T": (horizon // 4, horizon)},
        {"K": (4, 16, 64), "d": (2, 4, 8), "T": (horizon // 4, horizon)},
        {"K": (4, 16, 64, 256), "d": (2, 4, 8, 16), "T": (horizon // 4, horizon, 4 * horizon)},
    )
    return {
        symbol: [replace(base, **{field: value}) for value in values[symbol]]
        for symbol, field in FIELDS.items()
    }


def _plot(needs: Mapping[tc.Sizes, Need], aim: str, by_theorem: bool) -> Plot:
    arms = [each.num_arms for each in needs]
    low, value, high = np.minimum([[*vars(each).values()] for each in needs.values()], LARGEST).T
    series = [Series("needed", arms, value, "points", low, high)]
    if by_theorem:
        series.append(Series("Theorem 1 asks", arms, list(map(f.ensemble_size, needs)), "limit"))
    caption = "If the m needed grew in proportion to K, the points would rise with slope 1."
    return Plot(f"Members needed {aim}", "arms K", "members m", series, True, True, caption)


def size_study(
    trial: tc.Trial,
    aim: str,
    horizon: int,
    need: Callable[[tc.Sizes], Need],
    suffices: Callable[[tc.Sizes, int], tc.Outcome],
    members: int | None,
    by_theorem: bool = False,
) -> tc.Outcome:
    """Find the need at each size, and test on fresh runs that it grows no faster than √K.

    A control gives the `members` to test, and nothing is searched for. `by_theorem` says that the
    aim and the scale are the theorem's, so that its m is a fair comparison.
    """
    swept = sweeps(trial, horizon)
    fewest, most = swept["K"][0], swept["K"][-1]
    if members:
        return suffices(most, members)
    needs = {at: need(at) for at in dict.fromkeys(at for each in swept.values() for at in each)}
    grown = math.ceil(min(needs[fewest].high, LARGEST) * math.sqrt(most.num_arms / fewest.num_arms))
    outcome = suffices(most, grown)
    gist = (
        f"At d = {most.dim} and T = {horizon:,}, the m needed {aim} was about "
        f"{needs[fewest].estimate} with {fewest.num_arms} arms, and {needs[most].estimate} with "
        f"{most.num_arms}."
    )
    if by_theorem:
        gist += f" Theorem 1 asks for {f.ensemble_size(fewest):,} and {f.ensemble_size(most):,}."
    table = Table(
        f"The smallest m {aim}.",
        ["d", "K", "T", "m needed", *(f"m / {name}" for name in ORDERS)],
        [
            [
                *map(str, (at.dim, at.num_arms, at.horizon, found)),
                *(number(found.value / order(at), 2) for order in ORDERS.values()),
            ]
            for at, found in needs.items()
        ],
    )
    return outcome.having(
        gist=gist,
        summary=f"{gist} Growth as √K would mean m = {grown} at K = {most.num_arms}, so fresh runs "
        f"tried that size. {outcome.summary}",
        measured={**outcome.measured, "needs": [[each, needs[each]] for each in needs]},
        plot=_plot({at: needs[at] for at in swept["K"]}, aim, by_theorem),
        exhibits=[table],
    )


@study.test("monte-carlo", seconds=(6, 20, 60))
@control("ten-members", "m = 10 at the largest K", members=10)
def optimism(trial: tc.Trial, members: int | None = None) -> tc.Outcome:
    """The m needed for the first aim grows at most as √K"""
    horizon, runs = trial.size((60, 400), (200, 600), (500, 400))

    def suffices(at: tc.Sizes, size: int) -> tc.Outcome:
        count = stats.runs_needed(at.delta, trial.false_alarm, typical=at.delta / 2)
        failures = needed_size.shortfalls(trial, at, size, count, "confirm")
        event = f"too few of {size} members were good at K = {at.num_arms}"
        return stats.at_most(failures, at.delta, trial.false_alarm, event)

    def need(at: tc.Sizes) -> Need:
        return needed_size.need_for_optimism(trial, at, runs)

    aim = "to keep Claim 1's share at the scale β_T"
    outcome = size_study(trial, aim, horizon, need, suffices, members, by_theorem=True)
    return outcome.having(setting=f"λ = σ = 1, δ = 0.05, scale β_T, {runs:,} runs for each m tried")


@study.test("monte-carlo", seconds=(5, 20, 90))
@control("one-member", "m = 1 at the largest K", members=1, seconds=1)
def regret(trial: tc.Trial, members: int | None = None) -> tc.Outcome:
    """The m needed for the second aim grows at most as √K"""
    horizon, runs = trial.size((400, 800), (1000, 1200), (2000, 1200))

    def suffices(at: tc.Sizes, size: int) -> tc.Outcome:
        ratio = needed_size.regret_ratios(trial, at, 4 * runs, "confirm")(size)
        name = f"The worst regret of {size} members at K = {at.num_arms}, divided by LinTS's"
        return stats.stays_below(ratio, ALLOWED_RATIO, name)

    def need(at: tc.Sizes) -> Need:
        return needed_size.need_for_regret(trial, at, runs)

    outcome = size_study(
        trial, "to match LinTS's regret at scale σ", horizon, need, suffices, members
    )
    return outcome.having(setting=f"λ = σ = s = 1, {runs:,} runs for each m tried")


@study.test(
    "monte-carlo",
    statement=f"128 members get stuck with probability at most {STUCK_LIMIT}",
    seconds=(4, 8, 18),
)
@control("two-members", "m = 2", sizes=(2,), seconds=1)
def stuck(trial: tc.Trial, sizes: Sequence[int] = (2, 8, 16, 32, 128)) -> tc.Outcome:
    runs = trial.size(1, 2, 4) * stats.runs_needed(STUCK_LIMIT, trial.false_alarm, STUCK_LIMIT / 4)
    policies = {"LinTS": tc.LinTS(), **{f"m = {size}": tc.Ensemble(size) for size in sizes}}
    game = gap_problem(STUCK_ARMS, STUCK_GAP), policies, STUCK_HORIZON, runs, trial.seed
    played = tc.compare(*game, trial.workers, checkpoints=[STUCK_HORIZON])
    tallies = {name: row.stuck for name, row in played.rows.items() if row.stuck}
    shares = np.geomspace(1, 3 / runs, 80)
    tails = [Series(name, np.quantile(e.regret, 1 - shares), shares) for name, e in played.items()]
    largest, event = tallies[f"m = {sizes[-1]}"], f"{sizes[-1]} members got stuck on a worse arm"
    return stats.at_most(largest, STUCK_LIMIT, trial.false_alarm, event).having(
        setting=f"{STUCK_ARMS} orthonormal arms with a gap of {STUCK_GAP}, T = {STUCK_HORIZON:,}, "
        f"λ = σ = s = 1, {runs:,} runs each",
        measured={"stuck": tallies},
        blind_spot="It tries one gap and one horizon. Over a longer horizon some stuck runs "
        "recover.",
        plot=Plot("The tail of the regret", "regret", "share of runs above it", tails, log_y=True),
        exhibits=[played.table()],
    )
