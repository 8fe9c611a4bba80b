"""`report`: run a paper's checks and write them up."""

import time
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace

from theory_check.bandits.theory.setting import Setting
from theory_check.checker.errors import InputError
from theory_check.checker.files import with_claims
from theory_check.checker.fitting import OUT_OF_TIME, fitted, stopping_in_time
from theory_check.checker.model import Plan
from theory_check.checker.paper import Paper
from theory_check.checker.programme import PaperResult, Programme
from theory_check.checker.report.contents import page_names, render
from theory_check.checker.report.folder import claim_folder
from theory_check.checker.report.terminal import print_summary
from theory_check.cli.options import GivenArms, announce, given_arms, given_setting, own_setting
from theory_check.cli.resume import Backlog
from theory_check.cli.work import approve, exit_status, hire, local_jobs, needs_compiling
from theory_check.papers import DEFAULT_PAPER, load_paper


def run(options: Namespace) -> int:
    started, plan = time.monotonic(), Plan.checked(options.profile, options.seed)
    arms = given_arms(options)
    paper = with_claims(load_paper(options.paper or DEFAULT_PAPER), options.claims)
    plan = replace(plan, setting=_setting(options, paper, arms))
    programme = Programme.of(paper, plan, options.only)
    with hire(options) as workers, ExitStack() as held:
        if options.budget is not None:
            programme = fitted(paper, plan, options.only, options.budget, workers.count)
            options.allow_long = True
        backlog = Backlog(programme.tasks, options.cache)
        if (
            options.budget is not None
            and options.budget < 1
            and needs_compiling(backlog.tasks, workers)
        ):
            raise InputError(
                "the engine must first be compiled, so --budget must be 1 or more this once"
            )
        approve(backlog.tasks, workers, options)
        pages = page_names(paper, [*programme.claims, *programme.studies])
        folder = held.enter_context(claim_folder(options.out, pages))
        announce(arms)
        with stopping_in_time(options.budget, time.monotonic() - started):
            backlog.finish(workers)
        outcomes = {task.name: OUT_OF_TIME for task in backlog.tasks} | backlog.outcomes
        findings = replace(
            programme.findings(outcomes, options.out),
            problem_facts=arms.facts if arms else "",
            claim_files=options.claims,
            reused=backlog.reused,
        )
        folder.replace_report(render(findings, local_jobs(options)))
    print_summary(findings)
    return exit_status([PaperResult(findings).verdict])


def _setting(options: Namespace, paper: Paper, arms: GivenArms | None) -> Setting | None:
    if paper.settings and isinstance(paper.settings.default, Setting):
        return own_setting(options, paper.settings.default, arms)
    if arms or options.theta or given_setting(options):
        raise InputError(f"the checks of {paper.id} choose their own sizes, and take no problem")
    return None
