"""Derived here: exact counting certifies Claim 1's event with a constant factor fewer members."""

from dataclasses import replace
from typing import Any

import sympy

import theory_check as tc
from theory_check import stats
from theory_check.checker.provers.intervals import chi_square_tail
from theory_check.lemmas import Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import formulas as f, problems
from theory_check.papers.lee_oh_2024.optimism import shares, tables
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.plots import number
from theory_check.provers import ball

claim = paper.claim(
    "derived here",
    r"""
This is derived here, and may not be new. Run the algorithm as in Theorem 1, with any m, and let
0 < p ≤ q = p_N − δ/T. The chance that fewer than mp members are good in some round, in the sense of
Claim 1, is at most

$$
\binom{T - 1 + K}{K}
\exp\left(-m\left(p\log\frac{p}{q} + (1 - p)\log\frac{1 - p}{1 - q}\right)\right).
$$

The gain comes from this larger q, from Chernoff's bound in place of Hoeffding's, and from the exact
number of count vectors.
""",
    id="smaller-ensemble",
    title="Claim 1 holds with far fewer members",
    topic="fewer members",
    rests_on=["anti-concentration", "optimism"],
    assumes=problems.USUAL,
    headline="certificate",
    other_argument="Coq does not prove the numbers of members above. They use the exact binomial "
    "tail in place of Chernoff's bound, and are checked by interval arithmetic.",
    departures=[
        "The smaller m, here and in `bounds`, takes q = p_N − P(χ²_d > γ̃²/β_T²). The binomial "
        "tail is not monotone in m, so it is the least m from which every larger one works too.",
        "Coq bounds the shares in the rounds that are played, and not Appendix F's event.",
        formal.MEASURABLE,
        formal.NOISE,
        formal.FIXED_TIES,
    ],
)
claim.coq("The bound in Chernoff's form", smaller_ensemble=("≤ C (T - 1 + K) K *", "≤ 0 *"))


def smaller_size(setting: tc.Sizes) -> int:
    return f.certified_size(setting, f.sharp_reading(setting))


@claim.test("smt")
@control("no-escapes", "With probability at least p_N", weight=0)
def counting_chance(trial: tc.Trial, weight: int = 1) -> tc.Outcome:
    """A member is good with probability at least p_N, less the chance that ‖θ̃‖_V exceeds γ̃"""
    names = "P_counts P_optimistic_but_escapes p_N P_escapes"
    both, optimistic_only, optimistic, escapes = sympy.symbols(names, nonnegative=True)
    premises = [sympy.Eq(both + optimistic_only, optimistic), optimistic_only <= escapes]
    return tc.lemmas.prove(premises, both >= optimistic - weight * escapes, "any two events")


def union_bounds(at: tc.Sizes, first: int) -> dict[str, tuple[Any, Any]]:
    """The exact union bound against δ from m = `first` to where Chernoff's bound takes over."""
    exact = tc.Sizes(*(sympy.Rational(str(value)) for value in at.parameters().values()))
    square = ball(f.perturbation_multiple(exact) ** 2)
    q = ball(f.P_NORMAL_EXACT) - chi_square_tail(at.dim, square)
    p, delta = ball(f.paper_reading(f.P_NORMAL_EXACT).share), ball(exact.delta)
    vectors, last = f.count_vectors(at), f.chernoff_size(at, f.sharp_reading(at))
    name, cases = f"({at.dim}, {at.num_arms}, {at.horizon}), m", {}
    for members in range(first, last):
        enough = int((members * p).ceil().unique_fmpz())
        term = tail = (1 - q) ** members
        for count in range(1, enough):
            term *= q / (1 - q) * (members - count + 1) / count
            tail += term
        cases[f"{name} = {members}"] = (vectors * tail, delta)
    chernoff = ((q / p) ** p * ((1 - q) / (1 - p)) ** (1 - p)) ** last
    return cases | {f"{name} ≥ {last}": (vectors * chernoff, delta)}


@claim.test("interval")
@control("one-fewer", "m − 1 members in place of m", fewer=1)
def certificate(trial: tc.Trial, fewer: int = 0) -> tc.Outcome:
    """The union bound is at most δ at the smaller m, and at every m above it"""
    settings = problems.SMALL, problems.WIDE, problems.MEDIUM, problems.LARGE
    sizes = {at: smaller_size(at) - fewer for at in settings}
    cases = {name: pair for each in sizes.items() for name, pair in union_bounds(*each).items()}
    scope = "those four values of (d, K, T), at δ = 0.05 and λ = 1"
    outcome = tc.provers.certify(cases, scope)
    if not outcome.verdict.is_support:
        return outcome
    found = "; ".join(
        f"{size:,} against {f.ensemble_size(at):,} at ({at.dim}, {at.num_arms}, {at.horizon})"
        for at, size in sizes.items()
    )
    return outcome.having(
        summary="With the exact binomial tail, far fewer members suffice than in the paper: "
        f"{found}."
    )


@claim.test("monte-carlo", seconds=(0.2, 2, 8), divisible=False)
@control("quarter", "A quarter as many members", divisor=4)
def event(trial: tc.Trial, divisor: int = 1) -> tc.Outcome:
    """With the smaller m, Claim 1's event E* fails with probability ≤ δ"""
    at = replace(problems.SMALL, horizon=trial.size(15, 50, 100))
    members, runs = (
        smaller_size(at) // divisor,
        Power(supports=1 / 2).runs(at.delta, trial.false_alarm),
    )
    failures = tables.event_failures(trial, at, f.sharp_reading(at), members, runs)
    outcome = stats.at_most(failures, at.delta, trial.false_alarm, f"E* failed at m = {members}")
    setting = f"{at}, every count vector; a run is one table"
    return outcome.having(setting=setting, blind_spot=tables.TOO_MANY_VECTORS)


@claim.always(problems=problems.every_problem)
@control("tenth", "A tenth of the m for K = 2 and T = 100", tenth=True)
def adaptive(trial: tc.Trial, tenth: bool = False) -> tc.Watch:
    """When the algorithm has the smaller m, a share p of members are good in every round, with
    probability 1 − δ
    """
    at, reading = trial.setting, f.sharp_reading(trial.setting)
    members = smaller_size(problems.SMALL) // 10 if tenth else smaller_size(at)
    # A run visits T count vectors. When those are nearly all, the rate can be close to δ.
    visited = at.horizon * f.shortfall_chance(reading, members) / at.delta
    return replace(
        shares.counting_share(at, reading, members),
        power=Power(supports=min(2 * visited, (visited + 1) / 2, 0.99)),
        remark=f"The paper asks for {number(f.ensemble_size(at) / members)} times as many members.",
    )
