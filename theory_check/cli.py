"""Arguments in, exit status out."""

import argparse
import io
import signal
import sys
import traceback
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from importlib import import_module
from pathlib import Path
from typing import NoReturn

BAD_INPUT, CRASHED, INTERRUPTED = 2, 3, 130

EXIT_STATUS = (
    "exit status: 0 if all is as claimed, 1 if a claim is refuted, 2 for bad input, "
    "3 if a check is inconclusive or crashed"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def integer(text: str) -> int:
    """An integer, which may be written as 1e6."""
    try:
        value = Decimal(text)
        if value.adjusted() < 60 and value == value.to_integral_value() and value.is_finite():
            return int(value)
    except InvalidOperation:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an integer of at most 60 digits")


def _add_setting(parser: argparse.ArgumentParser, description: str, required: bool) -> None:
    group = parser.add_argument_group("the problem", description)
    for flag, symbol, meaning in [
        ("--dim", "D", "dimension d"),
        ("--num-arms", "K", "number of arms K"),
        ("--horizon", "T", "number of rounds T"),
    ]:
        group.add_argument(flag, type=integer, metavar=symbol, required=required, help=meaning)
    for flag, meaning in [
        ("--delta", "failure probability, between 0 and 1 (default 0.05)"),
        ("--lam", "ridge parameter; the paper assumes at least 1 (default 1)"),
        ("--sigma", "sub-Gaussian scale of the reward noise (default 1)"),
        ("--norm-bound", "bound S on the length of the true parameter (default 1)"),
    ]:
        group.add_argument(flag, type=float, metavar="X", help=meaning)


def _add_work_limits(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=integer, default=2, metavar="N", help="workers (default 2)")
    parser.add_argument(
        "--allow-long", action="store_true", help="go ahead when the estimate is over an hour"
    )


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="theory-check",
        description="Check Lee and Oh's regret analysis of linear ensemble sampling.",
        epilog=EXIT_STATUS,
    )
    commands = parser.add_subparsers(dest="command", required=True)

    report = commands.add_parser(
        "report", help="run the checks and write a report", epilog=EXIT_STATUS
    )
    report.add_argument(
        "--out",
        type=Path,
        default=Path("reports/latest"),
        metavar="DIR",
        help="a new or empty folder, or an earlier report (default reports/latest)",
    )
    report.add_argument(
        "--profile",
        choices=("quick", "default", "full"),
        default="default",
        help="at most 20 seconds, 2 minutes or 30 minutes on two cores",
    )
    report.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="ID",
        help="run this claim or study; may be repeated",
    )
    report.add_argument("--seed", type=integer, default=0, metavar="N", help="default 0")
    _add_work_limits(report)
    _add_setting(
        report,
        "Any of these replaces the profile's problems by one: d = 2, K = 2, T = 100 unless given.",
        required=False,
    )

    replay = commands.add_parser("replay", help="repeat one check of a report", epilog=EXIT_STATUS)
    replay.add_argument("results", type=Path, metavar="RESULTS.json")
    replay.add_argument("check", metavar="CHECK", help="its id in the report")
    _add_work_limits(replay)

    bounds = commands.add_parser("bounds", help="print the paper's constants for a problem")
    _add_setting(bounds, "", required=True)
    bounds.add_argument("--json", action="store_true", help="print JSON")

    calibrate = commands.add_parser("calibrate", help="measure how often the statistical tests err")
    calibrate.add_argument(
        "--repeats", type=integer, default=4000, metavar="N", help="of each test (default 4000)"
    )
    calibrate.add_argument("--seed", type=integer, default=0, metavar="N", help="default 0")

    commands.add_parser("list", help="list the claims and studies")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # A polite kill then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal can show Greek
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parser().parse_args(arguments)
        status: int = import_module(f"theory_check.commands.{options.command}").run(options)
    except (ValueError, OSError) as error:
        print("theory-check: error:", *str(error).split(), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("theory-check: interrupted; any earlier report is as it was", file=sys.stderr)
        return INTERRUPTED
    except Exception:  # Python's own status, 1, would read as a refutation
        traceback.print_exc()
        return CRASHED
    return status
