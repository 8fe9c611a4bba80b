"""`compare`: play several policies on a user's problem, and write a short report."""

from argparse import Namespace
from collections import Counter

from theory_check.bandits.comparison import Comparison, compare
from theory_check.bandits.problem import Problem
from theory_check.cli.playing import given_policy, play_and_report


def run(options: Namespace) -> int:
    targets = dict.fromkeys(options.targets)
    if all(":" in target for target in targets):
        targets |= dict.fromkeys(["LinTS", "LinUCB"])
    short = {target: target.rpartition(":")[-1] for target in targets}
    uses = Counter(short.values())
    policies = {
        name if uses[name] == 1 else target: given_policy(target, options.members, options)
        for target, name in short.items()
    }

    def play(problem: Problem) -> Comparison:
        return compare(problem, policies, options.horizon, options.runs, options.seed, options.jobs)

    return play_and_report(options, "Policies compared", play)
