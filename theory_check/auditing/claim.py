"""The audit as a claim, with checks and controls like any other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from theory_check.auditing import choices, laws, mistakes
from theory_check.auditing.guarantee import guarantee
from theory_check.auditing.interface import (
    FixedSeed,
    PolicyError,
    Subject,
    TimedOut,
    learnt_after,
    require_methods,
    require_rules,
)
from theory_check.auditing.mistakes import Chooser, Fault, as_factory
from theory_check.auditing.observations import observe_ensemble, observe_thompson
from theory_check.auditing.p_values import Aspect
from theory_check.auditing.scenarios import MOST_BATCH, SCENARIOS, Pins, Scenario
from theory_check.bandits.problem import Problem
from theory_check.checker.check import Check, Control, Trial
from theory_check.checker.claim import Claim
from theory_check.checker.error_rates import REPORT_FALSE_ALARM
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.words import counted, hyphenated

_TITLES = {
    None: "Does the policy keep to the interface?",
    "thompson": "Is the policy Thompson sampling?",
    "ensemble": "Is the policy ensemble sampling?",
}
_STATEMENTS = {
    None: "The policy keeps to the interface. No law was named, so its draws are only measured.",
    "thompson": "Each θ is drawn afresh from N(θ̂, s²V⁻¹), with V = λI + Σxxᵀ and θ̂ = V⁻¹Σxy.",
    "ensemble": (
        "There are m members, and each draw selects one uniformly. On a fixed history they are "
        "independent, each being V⁻¹(W + Σx(y + Z)) with V = λI + Σxxᵀ. W and Z are {}, with "
        "variances λs² and s². Each member keeps its perturbations from round to round."
    ),
}
_OBSERVERS = {"thompson": observe_thompson, "ensemble": observe_ensemble}

# Two more checks test the interface and the lag. No law has every aspect, which leaves a share for
# the chances that are called negligible.
_SHARE = REPORT_FALSE_ALARM / (len(laws.ASPECTS) + 2)


def _check(id: str, statement: str, test: Callable[..., Outcome], fault: Fault) -> Check:
    control = Control(hyphenated(fault), fault.__doc__ or "", {"fault": fault})
    return Check(id, "monte-carlo", statement, test, [control], false_alarm=_SHARE)


def _test_interface(
    broken: PolicyError | None, trial: Trial, fault: Fault | None = None
) -> Outcome:
    if fault:
        broken = None
        try:
            require_rules(Subject(as_factory(fault)), SCENARIOS[:1], trial.rng(), _SHARE)
        except PolicyError as error:
            broken = error
    if isinstance(broken, TimedOut):
        return Outcome(Verdict.INCONCLUSIVE, str(broken))
    if broken:
        return Outcome(Verdict.REFUTED, str(broken), witness={"seen": str(broken)})
    return Outcome(Verdict.SUPPORTED, "Every call returned, and the draws follow `setup.rng`.")


def _batch_of(learnt: dict[int, int]) -> int | None:
    """The size of batch that explains when each update took effect, if there is one."""
    size = min(learnt.values(), default=0)
    fits = 0 < size <= MOST_BATCH and all(at == n + -n % size for n, at in learnt.items())
    return size if fits else None


def _every(batch: int) -> str:
    return "after every update" if batch == 1 else f"after every {batch} updates"


def _test_lag(
    learnt: dict[int, int], batch: int, trial: Trial, fault: Fault | None = None
) -> Outcome:
    if fault:
        learnt, batch = learnt_after(Subject(as_factory(fault)), SCENARIOS[0], trial.rng()), 1
    if not learnt:
        return Outcome(Verdict.VACUOUS, "No reward changed what the policy did.")
    if all(at == n + -n % batch for n, at in learnt.items()):
        return Outcome(
            Verdict.SUPPORTED,
            "Every reward that we tracked changed the policy when it should have.",
        )
    if size := _batch_of(learnt):
        summary = (
            f"It learns {_every(size)}, so the other checks assume that. If this lag is meant, "
            f"say `batch={size}` or `--batch {size}`."
        )
    else:
        delays = [at - n for n, at in learnt.items()]
        least = f"{min(delays)} to " if min(delays) < max(delays) else ""
        summary = (
            f"A reward takes effect {least}{counted(max(delays), 'update')} late. No batch size "
            "fits that, so the law was not tested."
        )
    return Outcome(Verdict.REFUTED, summary, witness={"took effect after": list(learnt.items())})


@dataclass
class _Session:
    """Probes the policy, and collects the checks that will judge what was seen."""

    subject: Subject
    law: str | None
    pins: Pins
    problems: Sequence[Sequence[Problem]]
    root: Trial
    checks: list[Check] = field(default_factory=list)
    broken: PolicyError | None = None
    only_chooses: bool = False

    @property
    def scenarios(self) -> list[Scenario]:
        return [self.pins.apply(each) for each in SCENARIOS]

    def probe(self) -> None:
        rng = self.root.branch("rules").rng()
        self.only_chooses = require_methods(self.subject, self.scenarios[0], rng).only_chooses
        try:
            require_rules(self.subject, self.scenarios, rng, _SHARE)
        except FixedSeed as error:
            # A library may not take a seed. One sampler's choices can be tested all the same.
            if not (self.only_chooses and self.law == "thompson"):
                raise
            self.broken = error
        if self.law and self._probe_lag():
            self._probe_law(self.law)
        self.subject.step = "its regret"
        outcome = guarantee(self.subject, self.pins, self.problems, self.root.branch("play"))
        statement = "Its regret beside that of LinTS"
        if not self.only_chooses:
            statement = (
                "Its radius γ and optimism p, and the bound that Lee and Oh's Theorem 2 gives "
                "for them"
            )
        self.checks.append(
            Check("guarantee", "monte-carlo", statement, lambda trial: outcome, false_alarm=0)
        )

    def _probe_lag(self) -> bool:
        """Whether the policy learns in batches of one size, which the later probes then assume."""
        learnt = learnt_after(self.subject, self.scenarios[0], self.root.branch("lag").rng())
        test = partial(_test_lag, learnt, self.pins.batch)
        statement = f"It learns {_every(self.pins.batch)}"
        self.checks.append(_check("lag", statement, test, mistakes.LateReward))
        batch = _batch_of(learnt) if learnt else self.pins.batch
        self.pins = replace(self.pins, batch=batch or self.pins.batch)
        return batch is not None

    def _probe_law(self, law: str) -> None:
        rng, seen = self.root.branch("law").rng(), object()
        if self.only_chooses:
            seen = choices.Choices(self.subject, self.scenarios, rng, law == "ensemble")
            seen.collect(independent=not self.broken)
        else:
            seen = _OBSERVERS[law](self.subject, self.scenarios, rng)
        for each in choices.ASPECTS if self.only_chooses else laws.ASPECTS:
            if law in each.controls:
                test = partial(self._test_law, each, law, seen)
                self.checks.append(_check(each.id, each.statement, test, each.controls[law]))

    def _test_law(
        self, aspect: Aspect, law: str, seen: object, trial: Trial, fault: Fault | None = None
    ) -> Outcome:
        if fault is None:
            return aspect.judge(trial, seen)
        perturbation, rng = self.pins.perturbation, trial.branch("control").rng()
        factory = as_factory(fault, perturbation)
        if self.only_chooses:  # what choices can show depends on the pins, so the control has them
            wrong = Subject(lambda setup: Chooser(factory(setup)))
            scenarios = [replace(each, batch=1) for each in self.scenarios[:2]]
            seen = choices.Choices(wrong, scenarios, rng, law == "ensemble", depth=4)
            return aspect.test(trial, seen)
        # Three short histories of one scenario are enough. Nearly collinear arms show a wrong
        # correlation best, but other laws need more dimensions, or members are equal by chance.
        scenario = SCENARIOS[1]
        if perturbation != "gaussian":
            scenario = replace(SCENARIOS[3], members=3, perturbation=perturbation)
        return aspect.test(trial, _OBSERVERS[law](Subject(factory), [scenario], rng, 3))


def audit_claim(
    subject: Subject, law: str | None, pins: Pins, problems: Sequence[Sequence[Problem]], seed: int
) -> Claim:
    """Probe the policy now, and return the claim whose checks judge what was seen."""
    session = _Session(subject, law, pins, problems, Trial(np.random.SeedSequence(seed), _SHARE))
    try:
        subject.watch(session.probe)
    except TimedOut as error:
        session.broken = session.broken or error
    except PolicyError as error:
        session.broken = error
    rule = "It shares no state, and draws a finite θ of shape (d,) afresh from setup.rng"
    statement = _STATEMENTS[law].format(pins.perturbation)
    if session.only_chooses:
        rule = "It shares no state, and chooses an index with random numbers from setup.rng"
        statement += " It chooses the arm x with the largest xᵀθ." if law else ""
    if law and pins.batch > 1:
        statement += f" The sums run over the finished batches of {pins.batch} updates."
    checks = [_check("interface", rule, partial(_test_interface, session.broken), mistakes.OwnSeed)]
    return Claim("audit", _TITLES[law], statement, checks + session.checks, source="your policy")
