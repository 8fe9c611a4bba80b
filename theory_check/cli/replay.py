"""`replay`: repeat one check of a report, with its controls, and compare."""

from argparse import Namespace
from dataclasses import replace
from difflib import get_close_matches

from theory_check.checker.checking import check_result, check_tasks, erratum_task, instances
from theory_check.checker.errors import InputError
from theory_check.checker.files import with_claims
from theory_check.checker.model import Check, Claim, Erratum, Plan, Verdict
from theory_check.checker.paper import Paper
from theory_check.checker.programme import Programme
from theory_check.checker.report.facts import Facts, check_facts, differences, erratum_facts
from theory_check.checker.report.record import Record, check_record, erratum_record
from theory_check.checker.report.terminal import print_replay
from theory_check.checker.results import ErratumResult, erratum_name
from theory_check.cli.work import approve, exit_status, hire, run_with_progress
from theory_check.papers import DEFAULT_PAPER, PAPER_IDS, load_paper


def run(options: Namespace) -> int:
    record, name = Record.read(options.results), options.check
    if name not in record.facts:
        near = get_close_matches(name, record.facts)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise InputError(f"{options.results} has no check {name!r}{hint}")
    paper = with_claims(_paper(record, options), options.claims)
    plan = record.plan(paper)
    name, facts = _as_it_is_now(paper, name, record.facts[name])
    programme = Programme.of(paper, plan, [claim.id for claim in paper.everything])
    for claim in (*programme.claims, *programme.studies):
        for erratum in claim.errata:
            if erratum_name(erratum) == name:
                share = record.shares.get(name, erratum.false_alarm)
                return _replay_erratum(claim, replace(erratum, false_alarm=share), plan, facts)
        for check in claim.checks:
            if name in instances(claim, check, plan):
                check = replace(check, false_alarm=record.shares.get(name, check.false_alarm))
                return _replay_check(programme, claim, check, name, facts, options)
    raise InputError(
        f"there is no check {name!r} to repeat; if it is your own, pass --claims FILE.py"
    )


def _as_it_is_now(paper: Paper, name: str, facts: Facts) -> tuple[str, Facts]:
    """Say what has replaced a check or a part of it, and keep the facts that can be compared."""
    check, at, label = name.partition("@")
    if check in paper.replaced:
        successor = paper.replaced[check] + at + label
        print(f"{name} has been replaced by {successor}, which is run in its place.")
        return successor, {}
    for old, successor in paper.replaced.items():
        owner, _, part = old.partition("/")
        kept = {place: fact for place, fact in facts.items() if not place.startswith(f"{part}/")}
        if owner == check and kept != facts:
            print(f"{name} no longer has its {part}. A control of {successor} has replaced it.")
            facts = kept
    return name, facts


def _paper(record: Record, options: Namespace) -> Paper:
    """A record never chooses a file to run: only the command line does."""
    name = record.paper or DEFAULT_PAPER
    if options.paper is None and name not in PAPER_IDS:
        raise InputError(f"{options.results} is about the paper {name!r}; pass --paper FILE.py")
    paper = load_paper(options.paper or name)
    if paper.id != name:
        raise InputError(f"{options.results} is about the paper {name!r}, and not {paper.id!r}")
    return paper


def _replay_check(
    programme: Programme, claim: Claim, check: Check, name: str, recorded: Facts, options: Namespace
) -> int:
    settings = instances(claim, check, programme.plan)
    others = settings.keys() - {name}
    tasks = [
        replace(task, local=task.local or programme.is_users(claim))
        for task in check_tasks(claim, check, programme.plan)
        if task.name not in others
    ]
    with hire(options) as workers:
        approve(tasks, workers, options)
        outcomes = {each.task: each.outcome for each in run_with_progress(tasks, workers)}
    result = check_result(claim, check, name, programme.plan, outcomes)
    if not recorded or Verdict.NOT_RUN in (recorded["verdict"], result.verdict):
        print(f"{name}: {result.verdict}. {result.summary} Nothing is compared with the report.")
        return exit_status([result.verdict])
    changes = differences(recorded, check_facts(check_record(result)))
    print_replay(
        f"{name}: {result.verdict}. {result.summary}", result.outcome, result.controls, changes
    )
    return exit_status([result.verdict] + [Verdict.INCONCLUSIVE] * bool(changes))


def _replay_erratum(claim: Claim, erratum: Erratum, plan: Plan, recorded: Facts) -> int:
    name, outcome = erratum_task(erratum, plan).run()
    result = ErratumResult(erratum, outcome)
    changes = differences(recorded, erratum_facts(erratum_record(claim, result)))
    print_replay(f"{name}: {outcome.verdict}. {outcome.summary}", outcome, [], changes)
    return 0 if result.confirmed and not changes else exit_status([Verdict.INCONCLUSIVE])
