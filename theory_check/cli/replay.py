"""`replay`: repeat one check of a report, with its controls, and compare."""

from argparse import Namespace
from dataclasses import replace
from difflib import get_close_matches

from theory_check.checker.checking import check_result, check_tasks, erratum_task, instances
from theory_check.checker.errors import InputError
from theory_check.checker.model import Check, Claim, Erratum, Plan, Verdict
from theory_check.checker.report.facts import Facts, check_facts, differences, erratum_facts
from theory_check.checker.report.record import check_record, erratum_record, read_record
from theory_check.checker.report.terminal import print_replay
from theory_check.checker.results import ErratumResult, erratum_name
from theory_check.cli.own_claims import load_own_claims
from theory_check.cli.work import approve, exit_status, hire, run_with_progress
from theory_check.papers.lee_oh_2024 import CLAIM_IDS, load_claims
from theory_check.papers.lee_oh_2024.replaced import REPLACED
from theory_check.papers.lee_oh_2024.studies import STUDY_IDS, load_studies


def run(options: Namespace) -> int:
    plan, recorded = read_record(options.results)
    name = options.check
    if name not in recorded:
        near = get_close_matches(name, recorded)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise InputError(f"{options.results} has no check {name!r}{hint}")
    facts = recorded[name]
    if name in REPLACED:
        print(f"{name} has been replaced by {REPLACED[name]}, which is run in its place.")
        name, facts = REPLACED[name], {}
    own = load_own_claims(options.claims, CLAIM_IDS + STUDY_IDS)
    for claim in load_claims() + load_studies() + own:
        for erratum in claim.errata:
            if erratum_name(erratum) == name:
                return _replay_erratum(claim, erratum, plan, facts)
        for check in claim.checks:
            if name in instances(claim, check, plan):
                return _replay_check(claim, check, name, plan, facts, options)
    raise InputError(
        f"there is no check {name!r} to repeat; if it is your own, pass --claims FILE.py"
    )


def _replay_check(
    claim: Claim, check: Check, name: str, plan: Plan, recorded: Facts, options: Namespace
) -> int:
    settings = instances(claim, check, plan)
    others = settings.keys() - {name}
    tasks = [task for task in check_tasks(claim, check, plan) if task.name not in others]
    if claim.id not in CLAIM_IDS + STUDY_IDS:
        tasks = [replace(task, local=True) for task in tasks]
    with hire(options) as workers:
        approve(tasks, workers, options)
        outcomes = {each.task: each.outcome for each in run_with_progress(tasks, workers)}
    result = check_result(claim, check, name, settings[name], outcomes)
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
