"""`replay`: repeat one check of a report, with its controls, and compare."""

from argparse import Namespace
from difflib import get_close_matches

from theory_check.claims import load_claims
from theory_check.commands.work import approve, exit_status, run_with_progress
from theory_check.evidence.checking import check_result, check_tasks, instances
from theory_check.evidence.model import Verdict
from theory_check.report.record import check_record, read_record
from theory_check.report.terminal import print_replay


def run(options: Namespace) -> int:
    plan, recorded = read_record(options.results)
    name = options.check
    if name not in recorded:
        near = get_close_matches(name, recorded)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise ValueError(f"{options.results} has no check {name!r}{hint}")
    for claim in load_claims():
        for check in claim.checks:
            settings = instances(claim, check, plan)
            if name in settings:
                others = settings.keys() - {name}
                tasks = [
                    task for task in check_tasks(claim, check, plan) if task.name not in others
                ]
                outcomes = run_with_progress(tasks, approve(tasks, options))
                result = check_result(claim, check, name, settings[name], outcomes)
                same = check_record(result) == recorded[name]
                print_replay(result, same)
                return exit_status([result.verdict] + [Verdict.INCONCLUSIVE] * (not same))
    raise ValueError(f"this version of theory_check has no check {name!r}")
