"""`report`: run the checks and write them up."""

from argparse import Namespace
from dataclasses import replace

from theory_check.claims import CLAIM_IDS, load_claims
from theory_check.claims.common.problems import SMALL
from theory_check.commands.options import given_setting
from theory_check.commands.work import approve, exit_status, run_with_progress
from theory_check.evidence.checking import claim_results, claim_tasks
from theory_check.evidence.model import Plan, Verdict
from theory_check.report.contents import page_names, render
from theory_check.report.findings import Findings
from theory_check.report.folder import claim_folder
from theory_check.report.terminal import print_summary
from theory_check.studies import STUDIES_BY_PROFILE, STUDY_IDS, load_studies
from theory_check.theory.validation import require_choice, require_seed


def run(options: Namespace) -> int:
    require_seed(options.seed)
    given = given_setting(options)
    plan = Plan(options.profile, options.seed, replace(SMALL, **given) if given else None)
    for name in options.only:
        require_choice("claim", name, CLAIM_IDS + STUDY_IDS)
    chosen = options.only or CLAIM_IDS + STUDIES_BY_PROFILE[plan.profile]
    claims, studies = load_claims(chosen), load_studies(chosen)
    tasks = claim_tasks(claims + studies, plan)
    jobs = approve(tasks, options)
    with claim_folder(options.out, page_names(claims + studies)) as folder:
        outcomes = run_with_progress(tasks, jobs)
        results = claim_results(claims, plan, outcomes)
        omitted = [name for name in CLAIM_IDS if name not in chosen]
        findings = Findings(
            plan, results, omitted, options.out, claim_results(studies, plan, outcomes)
        )
        folder.replace_report(render(findings, jobs))
    print_summary(findings)
    unconfirmed = [Verdict.INCONCLUSIVE for erratum in findings.errata if not erratum.confirmed]
    return exit_status(findings.verdicts + unconfirmed)
