"""The audit as a claim, with checks and controls like any other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from theory_check.auditing import controls, laws
from theory_check.auditing.guarantee import guarantee
from theory_check.auditing.members import observe_ensemble
from theory_check.auditing.observations import Observations, observe_thompson
from theory_check.auditing.rules import require_rules
from theory_check.auditing.scenarios import SCENARIOS, Pins, Scenario
from theory_check.auditing.subject import PolicyError, Subject
from theory_check.bandits.problem import Problem
from theory_check.claims.common import wrong_ensembles as wrong
from theory_check.claims.common.implementation import hyphenated
from theory_check.evidence.budget import REPORT_FALSE_ALARM
from theory_check.evidence.model import Check, Claim, Control, Kind, Outcome, Trial, Verdict

Fault: TypeAlias = type[controls.Sampler] | type[wrong.Wrong]

STATEMENTS = {
    None: "The policy keeps to the interface. No law was named, so its draws are only measured.",
    "thompson": "Each θ is drawn afresh from N(θ̂, s²V⁻¹), with V = λI + Σxxᵀ and θ̂ = V⁻¹Σxy.",
    "ensemble": (
        "There are m members, and each draw selects one uniformly. On a fixed history they are "
        "independent, each with the law N(θ̂, s²V⁻¹), where V = λI + Σxxᵀ and θ̂ = V⁻¹Σxy. Each "
        "keeps its perturbations from round to round."
    ),
}
_OBSERVERS = {"thompson": observe_thompson, "ensemble": observe_ensemble}
_BLIND_SPOT = "A fault that needs other setups, other rewards, or more than 1,000 updates."


@dataclass(frozen=True)
class Aspect:
    """One thing that a law says, with a control for each law that says it."""

    id: str
    statement: str
    test: Callable[[Trial, Observations], Outcome]
    thompson: Fault | None
    ensemble: Fault | None
    kind: Kind = "monte-carlo"


ASPECTS = (
    Aspect("fresh", "Draws do not repeat", laws.fresh, controls.Pooled, None, "exact"),
    Aspect("members", "There are m members", laws.member_count, None, wrong.ClonedStreams, "exact"),
    Aspect(
        "selection",
        "Each draw selects uniformly and afresh",
        laws.selection,
        None,
        wrong.RoundedSelection,
    ),
    Aspect(
        "persistence",
        "An update changes a member's Vθ only along the arm",
        laws.persistence,
        None,
        wrong.Redrawn,
        "exact",
    ),
    Aspect(
        "independence",
        "Members are independent",
        laws.independent_members,
        None,
        wrong.SharedRewardPerturbation,
    ),
    Aspect("mean", "The mean is θ̂", laws.mean, controls.LateReward, wrong.RewardDropped),
    Aspect(
        "variance",
        "The variances are those of s²V⁻¹",
        laws.variance,
        controls.WideByATenth,
        wrong.PriorWithoutLam,
    ),
    Aspect(
        "correlation",
        "The correlations are those of V⁻¹",
        laws.correlation,
        controls.Untransposed,
        controls.CorrelatedPrior,
    ),
    Aspect(
        "shape", "The law is Gaussian", laws.shape, controls.UniformNoise, controls.TwoValuedPrior
    ),
    Aspect(
        "serial",
        "Successive draws of noise are uncorrelated",
        laws.serial,
        controls.Wandering,
        controls.KeptRewardPerturbation,
    ),
)


def _control(fault: Fault) -> Control:
    return Control(hyphenated(fault), fault.__doc__ or "", {"fault": fault})


def _interface_check(broken: PolicyError | None) -> Check:
    def test(trial: Trial, fault: Fault | None = None) -> Outcome:
        found = broken
        if fault:
            try:
                found = None
                require_rules(Subject(controls.as_factory(fault)), SCENARIOS[:1], trial.rng())
            except PolicyError as error:
                found = error
        if found:
            return Outcome(Verdict.REFUTED, str(found), witness={"seen": str(found)})
        return Outcome(Verdict.SUPPORTED, "Every call returned, and the draws follow `setup.rng`.")

    statement = "It returns a finite θ of shape (d,), drawn afresh from `setup.rng`"
    return Check("interface", "exact", statement, test, [_control(controls.OwnSeed)])


def _law_check(aspect: Aspect, law: str, seen: Observations, false_alarm: float) -> Check:
    def test(trial: Trial, fault: Fault | None = None) -> Outcome:
        if fault is None:
            return aspect.test(trial, seen).having(blind_spot=_BLIND_SPOT)
        wrong_subject = Subject(controls.as_factory(fault))
        # One scenario is enough, and nearly collinear arms show a wrong correlation best.
        return aspect.test(trial, _OBSERVERS[law](wrong_subject, SCENARIOS[1:2], trial.rng()))

    control = _control(getattr(aspect, law))
    return Check(aspect.id, aspect.kind, aspect.statement, test, [control], false_alarm=false_alarm)


def audit_claim(
    subject: Subject, law: str | None, pins: Pins, problems: Sequence[Problem], seed: int
) -> Claim:
    """Probe the policy now, and return the claim whose checks judge what was seen."""
    root = Trial(np.random.SeedSequence(seed), REPORT_FALSE_ALARM)
    scenarios: list[Scenario] = [pins.apply(each) for each in SCENARIOS]
    checks: list[Check] = []

    def probe() -> None:
        require_rules(subject, scenarios, root.branch("rules").rng())
        if law:
            seen = _OBSERVERS[law](subject, scenarios, root.branch("law").rng())
            share = REPORT_FALSE_ALARM / (len(ASPECTS) + 1)
            checks.extend(
                _law_check(each, law, seen, share) for each in ASPECTS if getattr(each, law)
            )
        measured = guarantee(subject, pins, problems, root.branch("play"))
        statement = "Its radius γ and optimism p, and the bound that Theorem 2 gives for them"
        checks.append(
            Check("guarantee", "monte-carlo", statement, lambda trial: measured, false_alarm=0)
        )

    broken = None
    try:
        subject.watch(probe)
    except PolicyError as error:
        broken = error
    title = f"Is the policy {'Thompson sampling' if law == 'thompson' else 'ensemble sampling'}?"
    return Claim(
        "audit",
        title if law else "What Theorem 2 says of the policy",
        STATEMENTS[law],
        [_interface_check(broken), *checks],
        source="your policy",
    )
