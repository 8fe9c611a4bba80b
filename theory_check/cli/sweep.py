"""`sweep`: find how many members an ensemble needs on a user's problem."""

from argparse import Namespace

from theory_check.bandits.problem import Problem
from theory_check.bandits.sizing import Sweep
from theory_check.cli.playing import given_policy, play_and_report
from theory_check.papers.lee_oh_2024.bounds import sweep


def run(options: Namespace) -> int:
    members = [size for listed in options.members for size in listed]
    policy = given_policy(options.target, 1, options)

    def play(problem: Problem) -> Sweep:
        sizes = options.horizon, options.runs, options.seed, options.jobs
        return sweep(problem, policy, members, *sizes, within=options.within)

    return play_and_report(options, "How many members are needed", play)
