"""Lemmas 4 and 9: a perturbation stays within γ̃, so a selected estimate stays within γ of θ*."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import scipy

import theory_check as tc
from theory_check import stats
from theory_check.lemmas import Paths, Power, control
from theory_check.papers import formal
from theory_check.papers.lee_oh_2024 import fixed_arms, formulas as f, problems
from theory_check.papers.lee_oh_2024.paper import paper
from theory_check.papers.lee_oh_2024.symbols import EVERY_SETTING, SYMBOLIC, T, d, delta, shown
from theory_check.plots import Plot, Series, level, number

_BETA = (f.ridge_radius(SYMBOLIC), r"\beta_T")

lemma = paper.claim(
    "Lemmas 4 and 9",
    rf"""
Let λ ≥ 1 and ‖X_t‖ ≤ 1. Draw W from N(0, λβ_T²I), and each Z_t from N(0, β_T²),
independently of X_t and the past. Then for a fixed round t ≤ T and member j,

$$
\Pr\left(\lVert \tilde\theta_t^j \rVert_{{V_t}} > \tilde\gamma\right) \le \frac{{\delta}}{{T}},
\qquad \tilde\gamma = {shown(f.perturbation_radius(SYMBOLIC), _BETA)}.
$$

That is Lemma 4, and Lemma 9 is its form for sub-Gaussian draws. So under Assumptions 1 and 2, with
probability 1 − 2δ, every θ_t that the algorithm selects has ‖θ_t − θ*‖_{{V_{{t−1}}}} ≤ γ = γ̃ +
β_T.
""",
    id="concentration",
    title="Selected estimates stay within γ of θ*",
    topic="the radius γ",
    rests_on=["self-normalised", "ridge-ellipsoid", "gaussian-norm"],
    assumes=problems.USUAL,
    headline="estimate-radius",
    departures=[
        "Lemma 9 is repaired: Z_i is sub-Gaussian given W and all the past, and not only given "
        "the arms.",
        "Coq proves both lemmas for λ > 0. Its Lemma 9 does not ask that the Z_i be independent.",
        "Lemma 4 lets the arms be chosen in any random way, and not only by the agent. We read "
        "that as any way that cannot foresee Z_t: X_t may depend on all that was drawn before it. "
        "Running the algorithm implies this, and without it the lemma is false.",
        formal.SEEDS,
        formal.MEASURABLE,
        formal.SUB_GAUSSIAN,
        "The last sentence, on every selected θ_t, is a step in the proof of Theorem 1. We added "
        "up its chances of failure to get 2δ.",
        formal.NOISE,
        formal.FIXED_TIES,
    ],
)
lemma.coq(
    "Lemmas 4 and 9, and that every selected θ_t is within γ",
    lemma_4=("predictable X", "adapted X"),
    lemma_9=("predictable X", "adapted X"),
    played_within_γ=("> γ_T", "> β T"),
)

SQUARED_SCALE = control("squared-scale", "Scale β_T² in place of β_T", power=2)
LONGER = tc.Sizes(dim=2, num_arms=2, horizon=400)  # a clairvoyant's radius needs time to pass γ̃


def within(radius: float, name: str) -> dict[str, Any]:
    return {
        "ceiling": radius,
        "bound_name": name,
        "power": Power(refutes=2, usual=0),
        "extreme": "largest",
        "measured": {"radius": radius},
        "blind_spot": "Runs stay far inside the radius, so a small error in the scale would "
        "pass. The check `exact-law` catches such an error, by testing that ‖θ̃‖²_V/s² has the "
        "χ² law.",
    }


def ensemble(at: tc.Sizes, power: int) -> tc.Ensemble:
    return replace(f.theorem_ensemble(at), scale=f.ridge_radius(at) ** power)


def one_member(at: tc.Sizes, power: int, chance: float) -> tc.Watch:
    """The member selected in round T + 1 has the law of any one member after T pulls."""
    radius = f.ridge_radius(at) * f.perturbation_multiple(at, chance)
    larger = [each for each in (0.01, 0.05) if each > chance]
    watch = replace(
        tc.Watch(at, ensemble(at, power), "perturbation", **within(radius, "γ̃")),
        rounds=[at.horizon + 1],
        chance=chance,
        name="one member's ‖θ̃‖_V",
        power=Power(),
        cheaper=lambda trial: one_member(at, power, larger[0]) if larger else None,
    )
    if chance == at.delta / at.horizon:
        return watch
    return replace(
        watch,
        remark=f"A chance of δ/T is too small to measure here. So Lemma 4 is tested with ε = "
        f"{number(chance)} in its place, which shrinks γ̃ from {number(f.perturbation_radius(at))} "
        f"to {number(radius)}.",
        eased=f"with a chance of {number(chance)} in place of δ/T",
        measured={"radius": radius, "level": chance},
    )


@lemma.always(problems=problems.every_problem)
@SQUARED_SCALE
def member_radius(trial: tc.Trial, power: int = 1) -> tc.Watch:
    """After T rounds of the algorithm, one member's ‖θ̃‖_V exceeds γ̃ with probability ≤ δ/T"""
    return one_member(trial.setting, power, trial.setting.delta / trial.setting.horizon)


def clairvoyant_radii(at: tc.Sizes, rng: np.random.Generator, runs: int) -> f.Array:
    """‖θ̃‖_V in each round, if the first of two orthonormal arms is pulled exactly when Z_t > 0."""
    draws, squares = rng.standard_normal((runs, at.horizon - 1)), np.zeros((runs, at.horizon))
    for pulled in (draws > 0, draws <= 0):
        initial = np.sqrt(at.lam) * rng.standard_normal((runs, 1))
        sums = np.cumsum(np.hstack([initial, draws * pulled]), axis=1)
        squares += sums**2 / np.cumsum(np.hstack([np.full((runs, 1), at.lam), pulled]), axis=1)
    return np.asarray(f.ridge_radius(at) * np.sqrt(squares))


def with_longer(plan: tc.Plan) -> dict[str, tc.Sizes]:
    return problems.every_problem(plan) | ({} if plan.setting else problems.labelled(LONGER))


@lemma.always(problems=with_longer)
@SQUARED_SCALE
@control("clairvoyant", "Arms that foresee the sign of Z_t", at=LONGER, clairvoyant=True)
def selected_radius(trial: tc.Trial, power: int = 1, clairvoyant: bool = False) -> tc.Watch | Paths:
    """With probability 1 − δ, the selected member has ‖θ̃‖_V ≤ γ̃ in every round"""
    at = trial.setting
    bound = within(f.perturbation_radius(at), "γ̃")
    bound["name"] = "the selected member's ‖θ̃‖_V"
    if clairvoyant:
        draw, batch = partial(clairvoyant_radii, at), max(2**21 // at.horizon, 1)
        return Paths(draw, batch=batch, rounds=at.horizon, chance=at.delta, **bound)
    return tc.Watch(at, ensemble(at, power), "perturbation", **bound)


@lemma.always(problems=problems.every_problem)
@SQUARED_SCALE
def estimate_radius(trial: tc.Trial, power: int = 1) -> dict[str, tc.Watch]:
    """With probability 1 − 2δ, θ_t stays within γ of θ*, for Gaussian, ±1 or uniform noise"""
    at = trial.setting
    bound = within(f.estimate_radius(at), "γ")
    watch = tc.Watch(at, ensemble(at, power), "error", chance=2 * at.delta, **bound)
    return {noise: replace(watch, noise=noise) for noise in ("gaussian", "rademacher", "uniform")}


@lemma.test("monte-carlo", seconds=(0.1, 1, 6), divisible=False)
@fixed_arms.fault("prior-without-lam")
def exact_law(trial: tc.Trial, build: fixed_arms.Builder = fixed_arms.RIGHT) -> tc.Outcome:
    """On a fixed sequence of arms, ‖θ̃‖²_V/s² has the χ² law with d degrees of freedom"""
    tolerance, lengths = trial.size(0.03, 0.01, 0.004), (0, 3, 10, 60)
    members, law = stats.samples_for_law(tolerance), scipy.stats.chi2(fixed_arms.SETTING.dim)
    false_alarm, grid = trial.false_alarm / len(lengths), np.linspace(0, 12, 121)
    parts, series = {}, []
    for name, state in fixed_arms.snapshots(trial, build, members, lengths):
        squares = np.sort(np.sum(state.whitened() ** 2, axis=1))
        parts[name] = fixed_arms.is_chi_square(squares, tolerance, false_alarm)
        series.append(Series(name, grid, np.searchsorted(squares, grid) / members - law.cdf(grid)))
    series += [level("tolerance", grid, tolerance), level("", grid, -tolerance)]
    caption = "The law is right, within the tolerance, if all curves stay between the dashes."
    axes = "‖θ̃‖²_V / s²", "measured − exact CDF"
    return stats.all_of(parts).having(
        setting=fixed_arms.DESCRIPTION,
        samples=members,
        blind_spot="It does not look at the direction of θ̃, at dependence between members, or at "
        "arms that adapt to the members.",
        plot=Plot("Departure from the χ² law", *axes, series, caption=caption),
    )


@lemma.test("monte-carlo", seconds=(0.1, 1, 6))
@control("larger", "A scale that is 20% too large", factor=1.2)
def engine_law(trial: tc.Trial, factor: float = 1) -> tc.Outcome:
    """In the compiled simulator that the other checks use, ‖θ̃‖²_V/s² has that χ² law too

    With one arm the sequence of arms is fixed.
    """
    tolerance, scale = trial.size(0.04, 0.01, 0.004), fixed_arms.SCALE
    at = replace(fixed_arms.SETTING, num_arms=1, horizon=8)
    policy, runs = tc.Ensemble(3, factor * scale, at.lam), stats.samples_for_law(tolerance)
    censuses = {"lazy members": None, "the census": tc.Census()}

    def under(branch: tc.Trial, name: str) -> tc.Outcome:
        game = tc.standard_problem(at), policy, [at.horizon], runs
        radii = tc.sample(branch, *game, lambda trace: trace.perturbation[:, 0], censuses[name])
        return fixed_arms.is_chi_square((radii / scale) ** 2, tolerance, branch.false_alarm)

    return stats.for_each(trial, list(censuses), under).having(
        setting=f"{at}, m = {policy.members}; lazy members are drawn only when "
        "selected, and the census updates them all",
        blind_spot="It has one arm. The simulator's own tests cover faults that need several.",
    )


@lemma.test("monte-carlo")
@control("variance", "Noise of standard deviation σ² in place of σ", power=2)
def noise_law(trial: tc.Trial, power: int = 1) -> tc.Outcome:
    """In the simulator, the noise moves the ridge estimate by the amount that σ predicts

    With one arm and θ* = 0, after n pulls ‖θ̂‖_V is σ√(n/(λ + n)) times the size of a standard
    normal. The other checks have σ = 1, where a wrong power of σ cannot show.
    """
    tolerance, pulls, sigmas = trial.size(0.04, 0.02, 0.01), 7, {"σ = 0.5": 0.5, "σ = 3": 3.0}

    def under(branch: tc.Trial, name: str) -> tc.Outcome:
        problem, runs = (
            tc.Problem([[1]], [0], sigmas[name] ** power),
            stats.samples_for_law(tolerance),
        )
        game = problem, tc.Ensemble(3), [pulls + 1], runs
        errors = tc.sample(branch, *game, lambda trace: trace.ridge_error[:, 0])
        law = scipy.stats.halfnorm(scale=sigmas[name] * np.sqrt(pulls / (1 + pulls)))
        return stats.follows_law(errors, law.cdf, tolerance, branch.false_alarm)

    return stats.for_each(trial, list(sigmas), under).having(
        setting=f"one arm pulled {pulls} times, θ* = 0, λ = 1",
        blind_spot="It tries only Gaussian noise.",
    )


def without_union(at: tc.Sizes) -> f.Real:
    return f.perturbation_radius(at).subs(T / delta, 1 / delta)


@lemma.identity(EVERY_SETTING)
@control("no-union", "γ̃ with δ/2 in place of δ/2T", perturbation=without_union)
def sum_(
    perturbation: Any = f.perturbation_radius, estimate: Any = f.estimate_radius
) -> list[f.Sides]:
    """γ̃ is β_T times the radii of Lemmas 7 and 8, each at the chance δ/2T, and γ adds β_T"""
    each, beta = delta / T / 2, f.ridge_radius(SYMBOLIC)
    radius = beta * (f.gaussian_norm_radius(d, each) + f.self_normalised_radius(SYMBOLIC, each))
    return [(perturbation(SYMBOLIC), radius), (estimate(SYMBOLIC), radius + beta)]


@lemma.erratum(
    "Lemma 9 needs arms that cannot foresee the perturbations",
    stated="Lemma 9 asks only that the Z_i be independent, and each sub-Gaussian given X_1 … X_i. "
    "The authors plainly mean that X_i is chosen before Z_i is drawn.",
    repair="Each Z_i must be sub-Gaussian given W and the earlier perturbations, as well as the "
    "arms.",
    consequence="Lemma 4 must be read in the same way. The algorithm meets that condition, so "
    "Theorem 1 is not affected.",
    is_wording=True,
)
def dependent_arms(trial: tc.Trial) -> tc.Outcome:
    at = tc.Sizes(dim=1, num_arms=2, horizon=100)
    draws = trial.branch("Lemma 9").rng().standard_normal((1000, at.horizon + 1))
    initial, perturbations = draws[:, :1], draws[:, 1:]
    arms = np.sign(initial) * np.sign(perturbations)
    sums = initial[:, 0] + np.sum(arms * perturbations, axis=1)
    radii = np.abs(sums) / np.sqrt(at.lam + at.horizon)
    bound = f.self_normalised_radius(at, at.delta) + scipy.stats.norm.isf(at.delta / 2)
    event = f"‖θ̃‖_V exceeded the lemma's bound of {number(bound)}"
    outcome = tc.lemmas.probability_at_most(trial, radii > bound, 2 * at.delta, event)
    return outcome.having(
        summary=f"Take d = λ = s = 1 and X_i = sign(W)·sign(Z_i) for {at.horizon} pulls. "
        f"Given the arms alone, each Z_i is still standard normal. But ‖θ̃‖_V has the mean "
        f"{number(radii.mean())}. {outcome.summary}",
        witness={"Lemma 9": {"mean_radius": radii.mean(), "bound": bound, **outcome.measured}},
    )
