"""Claims to tasks, and the tasks' outcomes back to claims."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from theory_check.checker.budget import REPORT_FALSE_ALARM, share_of
from theory_check.checker.model import (
    COQ_KINDS,
    Check,
    Claim,
    Control,
    Cost,
    Erratum,
    Outcome,
    Plan,
)
from theory_check.checker.results import (
    BUILT_IN,
    CheckResult,
    ClaimResult,
    ControlResult,
    ErratumResult,
    erratum_name,
)
from theory_check.checker.tasks import Task
from theory_check.checker.well_formed import require_claims
from theory_check.checker.words import listed


def instances(claim: Claim, check: Check, plan: Plan) -> dict[str, Hashable]:
    """The ids under which `check` runs, each with its setting."""
    name = f"{claim.id}.{check.id}"
    if check.problems is None:
        return {name: None}
    problems = dict(check.problems(plan))
    if problems and plan.setting:  # a control counts only at a setting where its check runs too
        needed = [each.setting for each in check.controls if each.setting not in problems.values()]
        usual = check.problems(replace(plan, setting=None))
        problems |= {BUILT_IN + label: each for label, each in usual.items() if each in needed}
    return {f"{name}@{label}": setting for label, setting in problems.items()}


def funded(claims: Sequence[Claim], plan: Plan, total: float) -> list[Claim]:
    """Share `total` among the errata, and the Monte Carlo checks at each of their settings."""
    sampled = [(c, check) for c in claims for check in c.checks if check.kind == "monte-carlo"]
    tests = sum(len(instances(claim, check, plan)) for claim, check in sampled)
    share = share_of(total, tests + sum(len(claim.errata) for claim in claims))
    return [
        replace(
            claim,
            checks=[
                replace(check, false_alarm=share if check.kind == "monte-carlo" else 0.0)
                for check in claim.checks
            ],
            errata=[replace(erratum, false_alarm=share) for erratum in claim.errata],
        )
        for claim in claims
    ]


def _control_name(claim: Claim, check: Check, control: Control) -> str:
    return f"{claim.id}.{check.id}/{control.id}"


def _moved_controls(check: Check, plan: Plan) -> list[Control]:
    """Those that belong to one of the paper's problems, tried again at the user's."""
    problems = check.problems(plan) if check.problems else {}
    return [
        replace(control, id=f"{control.id}@{label}", setting=setting)
        for label, setting in problems.items()
        for control in check.controls
        if setting == plan.setting and control.setting not in (None, *problems.values())
    ]


def check_tasks(claim: Claim, check: Check, plan: Plan) -> Iterator[Task]:
    """The check at each of its settings, and then its controls."""
    settings, in_coq = instances(claim, check, plan), check.kind in COQ_KINDS
    for name, setting in settings.items():
        task = Task.planned(name, check.test, plan, setting, check.false_alarm)
        yield replace(task, cost=check.cost(task.trial), local=in_coq, threaded=in_coq)
    for control in check.controls if settings else ():
        name = _control_name(claim, check, control)
        task = Task.planned(name, check.test, plan, control.setting, check.false_alarm)
        cost = Cost(control.seconds)
        yield replace(task, changes=control.changes, cost=cost, local=in_coq, threaded=in_coq)
    for control in _moved_controls(check, plan):
        name = _control_name(claim, check, control)
        task = Task.planned(name, check.test, plan, control.setting, check.false_alarm)
        trial = replace(task.trial, brief=True)
        yield replace(task, trial=trial, changes=control.changes, cost=check.cost(trial))


def erratum_task(erratum: Erratum, plan: Plan) -> Task:
    return Task.planned(erratum_name(erratum), erratum.test, plan, None, erratum.false_alarm)


def claim_tasks(claims: Sequence[Claim], plan: Plan) -> list[Task]:
    tasks = [erratum_task(erratum, plan) for claim in claims for erratum in claim.errata]
    for claim in claims:
        tasks += [
            replace(task, check=f"{claim.id}.{check.id}")
            for check in claim.checks
            for task in check_tasks(claim, check, plan)
        ]
    return tasks


def check_result(
    claim: Claim, check: Check, name: str, plan: Plan, outcomes: Mapping[str, Outcome]
) -> CheckResult:
    """A control that is caught at its own problem, and not at the user's, is a blind spot."""
    setting = instances(claim, check, plan)[name]
    retried = _moved_controls(check, plan) if setting == plan.setting else []
    controls, moved = (
        [ControlResult(each, outcomes[_control_name(claim, check, each)]) for each in group]
        for group in (check.controls, retried)
    )
    outcome = outcomes[name]
    if outcome.verdict.is_support and (missed := [each for each in moved if not each.caught]):
        names = listed([f"“{each.control.description}”" for each in missed])
        outcome = outcome.having(summary=f"{outcome.summary} At this problem it missed {names}.")
    controls += [each for each in moved if each.caught]
    return CheckResult(name, check, setting, outcome, controls)


def claim_results(
    claims: Sequence[Claim], plan: Plan, outcomes: Mapping[str, Outcome]
) -> list[ClaimResult]:
    by_id = {claim.id: claim for claim in claims}
    order = TopologicalSorter({claim.id: claim.rests_on for claim in claims}).static_order()
    results: dict[str, ClaimResult] = {}
    for claim in (by_id[name] for name in order if name in by_id):
        checks = [
            check_result(claim, check, name, plan, outcomes)
            for check in claim.checks
            for name in instances(claim, check, plan)
        ]
        premises = {name: results[name] for name in claim.rests_on if name in results}
        errata = [ErratumResult(each, outcomes[erratum_name(each)]) for each in claim.errata]
        results[claim.id] = ClaimResult(claim, checks, premises, errata)
    return [results[claim.id] for claim in claims]


def check_alone(claim: Claim, plan: Plan) -> ClaimResult:
    require_claims([claim], has_coq=True)
    claims = funded([claim], plan, REPORT_FALSE_ALARM)
    (result,) = claim_results(claims, plan, dict(task.run() for task in claim_tasks(claims, plan)))
    return result
