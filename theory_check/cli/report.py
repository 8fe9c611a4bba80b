"""`report`: run the checks and write them up."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace

from theory_check.checker.checking import claim_results, claim_tasks
from theory_check.checker.model import Plan, Verdict
from theory_check.checker.report.contents import page_names, render
from theory_check.checker.report.findings import Findings
from theory_check.checker.report.folder import claim_folder
from theory_check.checker.report.terminal import print_summary
from theory_check.checker.validation import require_choice, require_seed
from theory_check.cli.options import announce, given_arms, own_setting
from theory_check.cli.own_claims import load_own_claims
from theory_check.cli.resume import Backlog
from theory_check.cli.work import approve, exit_status, hire, local_jobs
from theory_check.papers.lee_oh_2024 import CLAIM_IDS, load_claims
from theory_check.papers.lee_oh_2024.problems import SMALL
from theory_check.papers.lee_oh_2024.studies import STUDIES_BY_PROFILE, STUDY_IDS, load_studies


def run(options: Namespace) -> int:
    require_seed(options.seed)
    arms = given_arms(options)
    plan = Plan(options.profile, options.seed, own_setting(options, SMALL, arms))
    own = load_own_claims(options.claims, CLAIM_IDS + STUDY_IDS)
    own_ids = tuple(claim.id for claim in own)
    for name in options.only:
        require_choice("claim", name, CLAIM_IDS + STUDY_IDS + own_ids)
    chosen = options.only or CLAIM_IDS + STUDIES_BY_PROFILE[plan.profile] + own_ids
    claims, studies = load_claims(chosen), load_studies(chosen)
    own = [claim for claim in own if claim.id in chosen]
    tasks = claim_tasks(claims + studies, plan)
    tasks += [replace(task, local=True) for task in claim_tasks(own, plan)]
    claims = own + claims
    backlog = Backlog(tasks, options.cache)
    with hire(options) as workers, ExitStack() as held:
        approve(backlog.tasks, workers, options)
        folder = held.enter_context(claim_folder(options.out, page_names(claims + studies)))
        announce(arms)
        outcomes, reused = backlog.finish(workers)
        results = claim_results(claims, plan, outcomes)
        omitted = [name for name in CLAIM_IDS + own_ids if name not in chosen]
        findings = Findings(
            plan,
            results,
            omitted,
            options.out,
            claim_results(studies, plan, outcomes),
            arms.facts if arms else "",
            options.claims,
            reused,
        )
        folder.replace_report(render(findings, local_jobs(options)))
    print_summary(findings)
    unconfirmed = [Verdict.INCONCLUSIVE for erratum in findings.errata if not erratum.confirmed]
    return exit_status(findings.verdicts + unconfirmed)
