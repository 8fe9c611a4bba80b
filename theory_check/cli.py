"""Arguments in, exit status out."""

import io
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from theory_check.arguments import command_line
from theory_check.running import fingerprint  # noqa: F401 (it notes the source before that loads)
from theory_check.running.workers import ClusterError

BAD_INPUT, CRASHED, INTERRUPTED = 2, 3, 130


def main(arguments: Sequence[str] | None = None) -> int:
    # A polite kill then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal can show Greek
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = command_line().parse_args(arguments)
        options.arguments = sys.argv[1:] if arguments is None else arguments
        status: int = import_module(f"theory_check.commands.{options.command}").run(options)
    except (ValueError, OSError) as error:
        print("theory-check: error:", *str(error).split(), file=sys.stderr)
        return BAD_INPUT
    except ClusterError as error:
        print("theory-check: error:", *str(error).split(), file=sys.stderr)
        return CRASHED
    except KeyboardInterrupt:
        print("theory-check: interrupted; any earlier report is as it was", file=sys.stderr)
        return INTERRUPTED
    except Exception:  # Python's own status, 1, would read as a refutation
        traceback.print_exc()
        return CRASHED
    return status
