"""Lemma 5.2, Proposition 5.5 and Corollary 5.6: the share of members that exceed a level."""

import math
from itertools import product

import numpy as np
from hypothesis import strategies as st

import theory_check as tc
from theory_check.lemmas import control
from theory_check.papers import formal, plane
from theory_check.papers.janz_2026 import evidence, formulas
from theory_check.papers.janz_2026.evidence import AVERAGE_SHARE, DELTA, few_members
from theory_check.papers.janz_2026.formulas import INFLATION, SHARE, Array
from theory_check.papers.janz_2026.paper import paper

DIM, LAM = 2, 1.0
"""In the plane every direction can be tried, and the least λ lets the clocks run longest."""
FALLS = "In the worst direction, the frequency falls below p with probability ≤ δ"


def least_share(sums: Array, gram: Array, level: float) -> float:
    """The least share of the sums with ⟨u, S⟩ ≥ level·‖u‖_V, over all u in the plane."""
    return plane.least_share(np.linalg.solve(np.linalg.cholesky(gram), sums.T).T, level)


def first_share(sums: Array, gram: Array, level: float) -> float:
    """The share in the direction of θ*, the first unit vector."""
    return float(np.mean(sums[:, 0] >= level * math.sqrt(gram[0, 0])))


def member_sums(state: tc.RunState) -> Array:
    """Each Sʲ. A census gives θʲ before the factor β, which is θ̂ + γ̄V⁻¹Sʲ."""
    assert state.members is not None
    return np.asarray((state.members - state.estimate) @ state.gram / INFLATION)


def watch(
    trial: tc.Trial, members: int, horizon: int, average: bool, *, everywhere: bool
) -> tc.Outcome:
    """Run Algorithm 1, and test that the share stays above p: in one direction, or everywhere."""
    share, level, looks = (least_share, 1 / 40, 8) if everywhere else (first_share, 1 / 20, 60)

    def observe(state: tc.RunState) -> float:
        return share(member_sums(state), state.gram, level)

    policy = tc.AdaptiveEnsemble(members, INFLATION, LAM, delta=DELTA)
    rounds = np.unique(np.geomspace(1, horizon, looks).round())
    game = (evidence.unit_ball(DIM), policy, horizon, trial.size(60, 60, 100), trial.seed)
    runs = tc.simulate(*game, census=True, checkpoints=rounds, observe=observe)
    floor = formulas.upper_tail(level) if average else SHARE
    return evidence.share_stays(trial, rounds, np.asarray(runs.observed), floor, "round").having(
        setting=f"the unit ball, d = {DIM}, λ = {LAM:g}, δ = {DELTA}, threshold {level}, p = "
        f"{SHARE}, m = {members:,}, n = {horizon:,}, tested at {len(rounds)} rounds",
        blind_spot="It tries only d = 2, and looks at only some rounds. The stated m is far "
        "larger than needed, so a wrong constant in it would pass.",
    )


net = paper.claim(
    "Lemma 5.2",
    r"""
The algorithm, E_t and γ_t are as in Lemma 5.1. Suppose that m ≥ m₀(c, δ, p) keeps E_t(u, c) ≥ p
for all t ≤ n with probability 1 − δ, for each unit u, c > 0, 0 < δ < 1 and 0 < p < p₀(c). Let γ̄ ≥
1 and p < p₀(2/γ̄). Then with probability 1 − δ, E_t(u, 1/γ̄) ≥ p for all unit u and t ≤ n, if

$$
m \ge m_0\left(\frac{2}{\bar\gamma}, \frac{\delta}{2(3\bar\gamma L)^d}, p\right), \quad
L = 2\gamma_{n-1}^{\delta/m}\sqrt{1 + n/\lambda}.
$$
""",
    id="net",
    title="From one direction to all",
    topic="the net",
    rests_on=["tail-bounds"],
)


@net.test("monte-carlo", statement=FALLS)
@few_members(4)
@AVERAGE_SHARE
def share(trial: tc.Trial, members: int = 0, average: bool = False) -> tc.Outcome:
    horizon, least = trial.size(256, 2048, 16_384), 1
    while (asked := formulas.net_members(DIM, horizon, LAM, DELTA, least)) > least:
        least = asked  # the lemma's demand grows with m, so climb to it
    return watch(trial, members or least, horizon, average, everywhere=True)


@net.test("property")
@control("smaller", "0.9 in place of the 2 in L", factor=0.9)
def lipschitz(trial: tc.Trial, factor: float = 2) -> tc.Outcome:
    """For a member within the radius γ, ⟨u, S⟩/‖u‖_V is L-Lipschitz in u

    Two directions span a plane, and there the worst S lies along their whitened gap.
    """

    def sides(case: tuple[float, float, float]) -> tuple[float, float]:
        angle, turn, growth = case
        units = np.array([[math.cos(each), math.sin(each)] for each in (angle, angle + turn)])
        stretched = units * [1, math.sqrt(growth)]
        first, second = stretched / np.linalg.norm(stretched, axis=1, keepdims=True)
        return math.dist(first, second), factor * math.sqrt(growth) * math.dist(*units)

    cases = st.tuples(st.floats(0, math.pi), st.floats(1e-3, math.pi), st.floats(1, 1e4))
    outcome = tc.lemmas.search(trial, cases, sides, trial.size(100, 500, 2000))
    return outcome.having(setting="1 + n/λ up to 10,000")


@net.erratum(
    "Lemma 5.2 fails for a tiny inflation factor γ̄",
    stated="It allows any γ̄ > 0, and covers the sphere with a net of (3γ̄L)^d points, where L "
    "is a Lipschitz constant. That needs γ̄L ≥ 1. For a tiny γ̄ the net has less than one point, "
    "so the ensemble size m₀ is evaluated at a failure probability above 1. One may also read "
    "the lemma as making no claim there.",
    repair="Assume γ̄ ≥ 1, as Lemma 5.1 does.",
    consequence="Theorem 4.1 has γ̄ = 40, and is not affected.",
    is_wording=True,
)
def small_inflation(trial: tc.Trial, inflation: float = 0.001) -> tc.Outcome:
    failure, level = formulas.net_failure(DIM, 1, LAM, DELTA, 1, inflation), 2 / inflation
    windows = math.ceil(math.log(1 + 1 / LAM) / min(1, *formulas.largest_step(level, level)))
    least = least_share(trial.rng().standard_normal((1, DIM)), np.eye(DIM), 1 / inflation)
    return tc.Outcome(
        tc.Verdict.REFUTED if failure >= windows and least == 0 else tc.Verdict.INCONCLUSIVE,
        f"Take d = {DIM}, n = m = λ = 1, δ = {DELTA} and γ̄ = {inflation}. Take m₀ from Theorem "
        "5.4, with c = 2/γ̄, τ = 1 and τ′ = 2. Let p be so small that h* is large enough for "
        f"⌈log(τ′/τ)/h*⌉ = {windows}. The failure "
        f"probability passed to m₀ is {failure:.1f}, so m₀ = (4/p)·log({windows}/{failure:.1f}) "
        "is negative and m = 1 is allowed. But one member cannot exceed the threshold in both "
        f"directions u and −u, so its lowest exceedance frequency is {least:g}.",
        measured={"failure": failure, "windows": windows, "share": least},
    )


one_direction = paper.claim(
    "Proposition 5.5",
    "Run Algorithm 1 with standard normal perturbations. Fix a unit u, 0 < c ≤ 1/20, 0 < p ≤ 1/10 "
    "and 0 < δ < 1. Let m be at least m₀ = (4/p)·log(⌈250·log(1 + n/λ)⌉/δ). With probability "
    "1 − δ, before every round t ≤ n a share p of the members have ⟨u, Sʲ⟩ ≥ c‖u‖_V.",
    id="one-direction",
    title="In one direction, log log n members suffice",
    topic="one direction",
    rests_on=["embedding", "brownian-share"],
)


@one_direction.test("monte-carlo")
@few_members(2)
@AVERAGE_SHARE
def fixed(trial: tc.Trial, members: int = 0, average: bool = False) -> tc.Outcome:
    """The frequency falls below p with probability ≤ δ"""
    horizon = trial.size(256, 2048, 16_384)
    least = formulas.brownian_members(1 + horizon / LAM, SHARE, DELTA)
    return watch(trial, members or least, horizon, average, everywhere=False)


all_directions = paper.claim(
    "Corollary 5.6",
    "Give m members standard normal perturbations, so that member j has the sum Sʲ = √λ·ζʲ + "
    "Σ ξ_sʲ·X_s. Let any rule choose X_t, of length at most 1, from the past and a fresh draw. "
    "Let λ ≥ 1, n ≥ max(2, d), 0 < δ < 1/2 and m ≥ 2000·d·max(1, log(n/δ)).\n\n"
    "With probability 1 − δ, before every round t ≤ n and for every unit u, at least a tenth of "
    "the members have ⟨u, Sʲ⟩ ≥ ‖u‖_V/40.",
    id="all-directions",
    title="In every direction, a tenth of perturbations are large",
    topic="all directions",
    headline="worst",
    rests_on=["net", "one-direction", "log-inequality"],
    departures=[
        "The paper states it for Algorithm 1. Coq states it for any rule that chooses the arms, "
        "and does not state that Algorithm 1 is such a rule.",
        formal.SEEDS,
        formal.MEASURABLE,
    ],
    other_argument="The paper states it only for Algorithm 1. Coq's proof is in discrete time, "
    "with no Brownian motion. So it confirms the corollary, and not Theorems 5.3 and 5.4.",
)


all_directions.coq(janz_corollary_5_6=("< 1 / 10", "< 1 / 2"))


@all_directions.test("monte-carlo", statement=FALLS, seconds=5)
@few_members(4)
@AVERAGE_SHARE
def worst(trial: tc.Trial, members: int = 0, average: bool = False) -> tc.Outcome:
    horizon = trial.size(16, 64, 512)
    least = formulas.theorem_members(DIM, horizon, DELTA)
    return watch(trial, members or least, horizon, average, everywhere=True)


@all_directions.test("exact")
@control("smaller", "400 in place of 2000", constant=400)
def size(trial: tc.Trial, constant: float = 2000) -> tc.Outcome:
    """2000·dℓ members are enough for Lemma 5.2"""
    cases = {}
    grid = product((1, 2, 5, 20), (2, 20, 10**4, 10**9), (1, 80, 1e6), (0.499, 0.05, 1e-9))
    for dim, horizon, lam, delta in (each for each in grid if each[1] >= each[0]):
        members = formulas.theorem_members(dim, horizon, delta, constant)
        asked = formulas.net_members(dim, horizon, lam, delta, members)
        cases[f"d = {dim}, n = {horizon:,}, λ = {lam:g}, δ = {delta:g}"] = (asked, members)
    return tc.provers.holds_throughout(cases, "a grid with d ≤ 20, n ≤ 1e9 and δ ≥ 1e-9")
