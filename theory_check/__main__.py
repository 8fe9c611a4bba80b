import gc
import sys

from theory_check.checker.machine.head_start import head_start

if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    if sys.argv[1:2] == ["report"] and not {"-h", "--help"} & {*sys.argv}:
        head_start("theory_check.cli.preload")
    from theory_check.cli import main

    status = main()
    gc.freeze()  # or Python would take a third of a second to free what it is about to leave
    raise SystemExit(status)
