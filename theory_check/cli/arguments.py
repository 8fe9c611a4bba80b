"""The command line's options."""

import argparse
import os
import re
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NoReturn

from theory_check.checker.validation import InputError

EXIT_STATUS = (
    "exit status: 0 if all is as claimed, 1 if a claim is refuted or an audit has a finding, "
    "2 for bad input, 3 if a check is inconclusive or crashed"
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # or -0.6,0.8 reads as an option

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def integer(text: str) -> int:
    """An integer, which may be written as 1e6."""
    try:
        value = Decimal(text)
        if value.adjusted() < 60 and value == value.to_integral_value() and value.is_finite():
            return int(value)
    except InvalidOperation:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an integer of at most 60 digits")


def _quotable(text: str) -> str:
    """An argument that a report will quote, in the command that repeats it."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError(
            f"the name {os.fsencode(text)!r} is not UTF-8, so a report cannot quote it; rename it"
        ) from None
    return text


def _quotable_path(text: str) -> Path:
    return Path(_quotable(text))


def _add_setting(parser: argparse.ArgumentParser, description: str, required: bool) -> None:
    group = parser.add_argument_group("the problem", description)
    for flag, symbol, meaning in [
        ("--dim", "D", "dimension d"),
        ("--num-arms", "K", "number of arms K"),
        ("--horizon", "T", "number of rounds T"),
    ]:
        needed = required and flag != "--num-arms"
        group.add_argument(flag, type=integer, metavar=symbol, required=needed, help=meaning)
    for flag, meaning in [
        ("--delta", "failure probability, between 0 and 1 (default 0.05)"),
        ("--lam", "ridge parameter; the paper assumes at least 1 (default 1)"),
        ("--sigma", "sub-Gaussian scale of the reward noise (default 1)"),
        ("--norm-bound", "bound S on the length of the true parameter (default 1)"),
    ]:
        group.add_argument(flag, type=float, metavar="X", help=meaning)


def _add_work_limits(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=integer, default=2, metavar="N", help="workers (default 2)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster's workers")
    parser.add_argument(
        "--allow-long", action="store_true", help="go ahead when the estimate is over an hour"
    )


def _add_arms(parser: argparse.ArgumentParser, meaning: str) -> None:
    group = parser.add_argument_group("your own arms")
    group.add_argument("--arms", type=_quotable_path, metavar="FILE", help=meaning)
    group.add_argument("--theta", nargs="+", metavar="X", help="the true parameter, as 0.6,-0.8")
    for flag, question in [
        ("--header", "the first row holds labels"),
        ("--names", "the first column holds labels"),
        ("--thousands", "1,200 is twelve hundred"),
    ]:
        group.add_argument(
            flag,
            action=argparse.BooleanOptionalAction,
            help=f"whether {question}, if the file does not make that clear",
        )
    group.add_argument(
        "--rescale",
        action="store_true",
        help="if any arm is longer than 1, divide every arm by the greatest length",
    )
    columns = "the columns that hold the coordinates, by heading or by number from 1, as a,b"
    group.add_argument("--columns", nargs="+", metavar="NAME", help=columns)


def _add_paper(parser: argparse.ArgumentParser, default: str = "lee-oh-2024") -> None:
    parser.add_argument(
        "--paper",
        type=_quotable,
        metavar="ID|FILE.py",
        help=f"a paper of this package, or a file that defines one (default {default})",
    )


def _add_claims(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--claims",
        type=_quotable_path,
        action="append",
        default=[],
        metavar="FILE.py",
        help="run this file and add the claims that it defines; may be repeated",
    )


def _add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=integer, default=0, metavar="N", help="random seed (default 0)"
    )


def _add_out(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--out",
        type=_quotable_path,
        default=Path(default),
        metavar="DIR",
        help=f"a new or empty folder, or an earlier report (default {default})",
    )


def _add_audit(audit: argparse.ArgumentParser) -> None:
    audit.add_argument(
        "target",
        type=_quotable,
        metavar="FILE.py:FACTORY",
        help="a class or function that takes a setup and makes a policy, which has update(x, y) "
        "and either sample() or choose(arms)",
    )
    audit.add_argument(
        "--law",
        choices=("thompson", "ensemble"),
        help="the algorithm that it should be (without this, only its interface is tested)",
    )
    audit.add_argument(
        "--batch",
        type=integer,
        default=1,
        metavar="N",
        help="it learns after every N updates (default 1)",
    )
    _add_out(audit, "reports/audit")
    _add_seed(audit)
    audit.add_argument(
        "--timeout",
        type=float,
        default=10,
        metavar="S",
        help="a call that takes longer makes the audit inconclusive (default 10 seconds)",
    )
    pins = audit.add_argument_group("settings to hold fixed, if the policy cannot vary them")
    pins.add_argument("--lam", type=float, metavar="X", help="its ridge parameter λ")
    pins.add_argument("--scale", type=float, metavar="X", help="the scale s of its noise")
    pins.add_argument("--members", type=integer, metavar="M", help="its ensemble size")
    pins.add_argument(
        "--perturbation",
        default="gaussian",
        metavar="LAW",
        help="the distribution of an ensemble's perturbations: gaussian (default), rademacher, "
        "uniform or binomial",
    )
    pins.add_argument("--dim", type=integer, metavar="D", help="must agree with the file of --arms")
    _add_arms(audit, "CSV, .xlsx or array file, one arm in each row, or the word orthonormal")


def _integers(text: str) -> list[int]:
    return [integer(word) for word in text.replace(",", " ").split()]


def _floats(text: str) -> list[float]:
    try:
        return [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of numbers") from None


def _add_play(parser: argparse.ArgumentParser, out: str) -> None:
    """What `compare` and `sweep` share."""
    add = parser.add_argument
    add("--horizon", type=integer, required=True, metavar="T", help="rounds in each run")
    add("--runs", type=integer, default=200, metavar="N", help="runs of each policy (default 200)")
    add("--scale", type=float, metavar="X", help="perturbation scale of every policy that has one")
    add("--lam", type=float, metavar="X", help="ridge parameter of every policy")
    add("--sigma", type=float, default=1, metavar="X", help="scale of the reward noise (default 1)")
    add(
        "--noise",
        default="gaussian",
        metavar="LAW",
        help="distribution of the reward noise: gaussian (default), rademacher, uniform, "
        "binomial, student or cauchy",
    )
    _add_seed(parser)
    add("--jobs", type=integer, default=2, metavar="N", help="worker processes (default 2)")
    _add_out(parser, out)
    _add_arms(parser, "CSV, .xlsx or array file, one arm in each row (required)")


def _add_compare(compare: argparse.ArgumentParser) -> None:
    compare.add_argument(
        "targets",
        type=_quotable,
        nargs="+",
        metavar="POLICY",
        help="FILE.py:FACTORY, or a built-in one such as Ensemble, LinTS, LinPHE or LinUCB; if "
        "you name only your own, LinTS and LinUCB are added",
    )
    compare.add_argument(
        "--members", type=integer, default=8, metavar="M", help="ensemble size (default 8)"
    )
    _add_play(compare, "reports/compare")


def _add_sweep(sweep: argparse.ArgumentParser) -> None:
    sweep.add_argument(
        "target", type=_quotable, metavar="POLICY", help="FILE.py:FACTORY, or a built-in ensemble"
    )
    sweep.add_argument(
        "--members",
        type=_integers,
        nargs="+",
        default=[[1, 2, 4, 8, 16, 32, 64]],
        metavar="M",
        help="the ensemble sizes to try (default 1,2,4,8,16,32,64)",
    )
    sweep.add_argument(
        "--within",
        type=float,
        default=0.1,
        metavar="X",
        help="the fraction by which regret may exceed that of LinTS (default 0.1)",
    )
    scales = "perturbation scales to try, as 0.5,1,2; the baseline is the best LinTS among them"
    sweep.add_argument("--scales", type=_floats, nargs="+", metavar="X", help=scales)
    longer = "a recommended size must also hold at this many times the horizon (default 10)"
    sweep.add_argument("--longer", type=integer, default=10, metavar="N", help=longer)
    _add_play(sweep, "reports/sweep")


def command_line() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="theory-check",
        description="Check a theory paper lemma by lemma, or a bandit sampler. By default the "
        "paper is Lee and Oh's regret analysis of linear ensemble sampling.",
        epilog=EXIT_STATUS,
    )
    commands = parser.add_subparsers(dest="command", required=True)

    report = commands.add_parser(
        "report", help="run the checks and write a report", epilog=EXIT_STATUS
    )
    _add_paper(report)
    _add_out(report, "reports/latest")
    report.add_argument(
        "--profile",
        choices=("quick", "default", "full"),
        default="default",
        help="how many samples and experiments; a larger one detects smaller errors, and takes "
        "longer (the default is default)",
    )
    report.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="ID",
        help="run this claim or experiment; may be repeated",
    )
    _add_seed(report)
    report.add_argument(
        "--budget", type=float, metavar="MINUTES", help="size the checks to end in about this time"
    )
    _add_work_limits(report)
    report.add_argument(
        "--no-cache", dest="cache", action="store_false", help="reuse no result, and keep none"
    )
    _add_setting(
        report,
        "Give any of these to check one problem of your own. By default d = 2, K = 2 and T = 100.",
        required=False,
    )
    _add_arms(report, "CSV, .xlsx or array file, one arm in each row")
    _add_claims(report)

    _add_audit(commands.add_parser("audit", help="test a policy of your own", epilog=EXIT_STATUS))

    _add_compare(commands.add_parser("compare", help="compare policies on your own arms"))
    _add_sweep(commands.add_parser("sweep", help="find how many members an ensemble needs"))

    replay = commands.add_parser("replay", help="repeat one check of a report", epilog=EXIT_STATUS)
    replay.add_argument("results", type=Path, metavar="RESULTS.json", help="in the report's folder")
    replay.add_argument("check", metavar="CHECK", help="the check's id, such as my-lemma.statement")
    _add_work_limits(replay)
    _add_paper(replay, "the report's, unless that is your own file")
    _add_claims(replay)

    bounds = commands.add_parser("bounds", help="print the paper's constants for a problem")
    _add_setting(bounds, "", required=True)
    bounds.add_argument("--json", action="store_true", help="print JSON")

    calibrate = commands.add_parser("calibrate", help="measure how often the statistical tests err")
    calibrate.add_argument(
        "--repeats",
        type=integer,
        default=4000,
        metavar="N",
        help="how many times to repeat each test (default 4000)",
    )
    _add_seed(calibrate)

    _add_paper(commands.add_parser("list", help="list a paper's claims and experiments"))
    return parser
