"""Drop one assumption at a time: which lemma fails first, and does regret suffer?"""

from dataclasses import dataclass

import numpy as np

import theory_check as tc
from theory_check import stats
from theory_check.bandits.engine.trace import Trace
from theory_check.bandits.laws import Array
from theory_check.bandits.sampling import regrets
from theory_check.lemmas import control
from theory_check.papers.lee_oh_2024 import formulas as f
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.studies import dropped_assumptions as scenarios
from theory_check.papers.lee_oh_2024.studies.dropped_assumptions import Scenario
from theory_check.plots import Plot, Table, percent, with_limits

study = paper.study(
    "hypotheses",
    "What fails when an assumption is dropped",
    """
Each variant violates one assumption of Theorem 1, and leaves the policy's other parameters as they
were. We measure how often each step of the proof then fails. In the order of the proof, the
failures are: θ* leaves the confidence ellipsoid (Lemma 1); a selected perturbation is longer than
γ̃ (Lemma 4); too few members are good (Claim 1); Σ‖X_t‖²_{V⁻¹} exceeds 2L_T (Lemma 5). The first
three may happen with probability δ, and the last never. A step is broken when an exact test shows
that it fails more often than that.

We also compare the regret with a reference: the same problem, with the assumption restored. Theorem
1 gives no m for the unit ball, so there the reference has its m for K = 2d. Tracking every member
is expensive, so the steps are measured at a shorter horizon than regret, each with the m and β_T of
its own horizon. The experiment is supported if no step is broken when nothing is dropped.
""",
    profile="full",
    topic="dropped assumptions",
)
LEMMAS = ("Lemma 1", "Lemma 4", "Claim 1", "Lemma 5")


def lemma_outcomes(trial: tc.Trial, scenario: Scenario) -> dict[str, tc.Outcome]:
    at = scenario.assumed(trial.size(100, 200, 500))
    policy, rounds = scenario.policy(at.horizon), np.arange(at.horizon) + 1
    radii, cap = f.ridge_radius(at, rounds - 1), f.perturbation_radius(at)
    census = tc.Census(lift=f.ridge_radius(at) / policy.scale, cap=cap)

    def failures(trace: Trace) -> Array:
        columns = [
            np.any(trace.ridge_error > radii, axis=1),
            np.any(trace.perturbation > cap, axis=1),
            np.any(trace.counting_fraction < f.AS_PRINTED.share, axis=1),
            np.sum(trace.width**2, axis=1) > f.potential_bound(at),
        ]
        return np.stack(columns, axis=1)

    share = trial.false_alarm / len(LEMMAS)
    runs = stats.runs_needed(at.delta, share, typical=at.delta / 50, aim=8 * at.delta)
    flags = tc.sample(trial, scenario.problem(), policy, rounds, runs, failures, census)
    outcomes = {
        lemma: stats.at_most(stats.Tally.of(column), at.delta, share, f"{lemma} failed").having(
            setting=f"T = {at.horizon}, δ = {at.delta}, {runs} runs each"
        )
        for lemma, column in zip(LEMMAS, flags.T, strict=True)
    }
    if flags[:, -1].any():  # Lemma 5 is deterministic, so once is enough
        witness = {"run": int(flags[:, -1].argmax())}
        outcomes["Lemma 5"] = outcomes["Lemma 5"].having(
            verdict=tc.Verdict.REFUTED, witness=witness
        )
    return outcomes


def every_step(lemmas: dict[str, tc.Outcome]) -> tc.Outcome:
    """The steps are measured on the same runs, which count once."""
    return stats.all_of(lemmas).having(samples=lemmas[LEMMAS[0]].samples)


@dataclass(frozen=True)
class Effect:
    """What dropping one assumption does."""

    name: str
    lemmas: dict[str, tc.Outcome]
    curves: Array
    ratio: stats.Estimate

    @classmethod
    def of(cls, trial: tc.Trial, scenario: Scenario, rounds: Array, runs: int) -> "Effect":
        horizon = int(rounds[-1])
        game = scenario.problem(), scenario.policy(horizon)
        curves = tc.sample(trial.branch("regret"), *game, rounds, runs, lambda t: t.regret)
        reference = regrets(trial.branch("reference"), *scenario.reference(horizon), horizon, runs)
        ratio = stats.ratio_of(curves[:, -1], reference)
        return cls(scenario.name, lemma_outcomes(trial, scenario), curves / scenario.length, ratio)

    @property
    def first_broken(self) -> str:
        return next((lemma for lemma, each in self.lemmas.items() if each.rejects), "")

    @property
    def doubles_regret(self) -> bool:
        return self.ratio.low > 2

    def cells(self) -> list[str]:
        outcomes = self.lemmas.values()
        rates = (percent(each.measured["hits"] / each.measured["runs"]) for each in outcomes)
        otherwise = "none" if all(each.verdict.is_support for each in outcomes) else "unclear"
        return [self.name, *rates, self.first_broken or otherwise, str(self.ratio)]


@study.test("monte-carlo", seconds=(10, 25, 60))
@control("one-member", scenarios.ONE_MEMBER.name, only=scenarios.ONE_MEMBER, seconds=1)
@control("small-sigma", scenarios.SMALL_SIGMA.name, only=scenarios.SMALL_SIGMA, seconds=1)
@control("long-arms", scenarios.LONG_ARMS.name, only=scenarios.LONG_ARMS, seconds=1)
def one_at_a_time(trial: tc.Trial, only: Scenario | None = None) -> tc.Outcome:
    """With nothing dropped, each step fails with probability ≤ δ"""
    if only:
        return every_step(lemma_outcomes(trial, only))
    horizon, runs = trial.size((20_000, 50), (50_000, 100), (200_000, 75))
    rounds = np.geomspace(100, horizon, 8).round().astype(int)
    kept, *dropped = effects = [
        Effect.of(trial.branch(each.name), each, rounds, runs)
        for each in (scenarios.NONE, *scenarios.DROPPED)
    ]
    table = Table(
        f"The share of runs in which each step failed, at {kept.lemmas[LEMMAS[0]].setting}. "
        f"Regret is at T = {horizon:,}, with approximate 99% limits.",
        ["what is changed", *LEMMAS, "first step broken", "regret / the reference's"],
        [each.cells() for each in effects],
    )
    series = [
        with_limits(each.name, rounds, list(map(stats.mean_of, each.curves.T))) for each in effects
    ]
    caption = (
        "The axes are logarithmic, so a slope of 1 is linear regret. The unit ball and the "
        "understated S have their own references, which are not drawn. Long arms come with θ*/10, "
        "so the mean rewards are unchanged."
    )
    outcome = every_step(kept.lemmas)
    unbroken = "; ".join(each.name for each in dropped if not each.first_broken)
    harmed = "; ".join(each.name for each in dropped if each.doubles_regret)
    helped = "; ".join(each.name for each in dropped if each.ratio.high < 1 / 2)
    return outcome.having(
        gist=f"Of {len(dropped)} violated assumptions, "
        f"{sum(bool(each.first_broken) for each in dropped)} broke a step of the proof. No step "
        f"was seen to break with: {unbroken or 'none'}. By T = {horizon:,}, regret had more than "
        f"doubled with: {harmed or 'none'}. It had more than halved with: {helped or 'none'}.",
        setting=f"two orthonormal arms and θ* = {scenarios.DIRECTION.tolist()} unless stated; "
        f"steps at {outcome.setting}; regret at T = {horizon:,}, {runs} runs each",
        blind_spot="A dropped assumption may do more harm on other problems.",
        measured={
            each.name: {
                "failures": {lemma: part.measured["hits"] for lemma, part in each.lemmas.items()},
                "first": each.first_broken,
                "regret_ratio": each.ratio,
                "regret_follows": each.doubles_regret,
            }
            for each in effects
        },
        plot=Plot("Regret", "round", "mean regret / true S", series, True, True, caption),
        exhibits=[table],
    )
