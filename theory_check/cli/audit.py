"""`audit`: test a user's policy, and write a report."""

import shlex
from argparse import Namespace

from theory_check.auditing.choices import BLIND_SPOT
from theory_check.auditing.policy_audit import run_audit
from theory_check.auditing.scenarios import Pins
from theory_check.checker.outcome import Verdict
from theory_check.checker.validation import InputError
from theory_check.checker.words import counted, number
from theory_check.cli.options import announce, given_arms, given_theta, named_in_file
from theory_check.cli.work import exit_status

_CLAIMS = {
    None: "it keeps to the interface",
    "thompson": "it is Thompson sampling",
    "ensemble": "it is ensemble sampling",
}


def run(options: Namespace) -> int:
    orthonormal = str(options.arms) == "orthonormal"
    options.arms = None if orthonormal else options.arms
    given = given_arms(options)
    if options.dim is not None and not given:
        raise InputError("--dim needs the arms themselves: add --arms FILE")
    arms = given.arms if given else "orthonormal" if orthonormal else None
    pins = Pins.checked(
        arms, options.lam, options.scale, options.members, options.perturbation, options.batch
    )
    factory, theta = named_in_file(options.target), given_theta(options)
    facts = [shlex.join(["theory-check", *options.arguments]), *([given.facts] if given else [])]
    announce(given)
    result = run_audit(
        factory, options.law, options.seed, pins, theta, options.timeout, options.out, facts
    )
    for finding in result.findings:
        print(finding, end="\n\n")
    for each in result.measured:
        print(
            f"For comparison only: at d = {each['dim']} with {each['num_arms']} arms, its mean "
            f"regret was {number(each['regret'])}, and LinTS's was {number(each['lints_regret'])}."
        )
    if options.law and any("radius" not in each for each in result.measured):
        print(BLIND_SPOT)
    findings = counted(len(result.findings), "finding")
    print(f"The claim that {_CLAIMS[options.law]} is {result.verdict}: {findings}.")
    if not options.law:
        print("To test its distribution too, add --law thompson or --law ensemble.")
    print(f"Open {options.out / 'index.html'}, or README.md beside it.")
    return exit_status([Verdict(result.verdict)])
