import sys

from theory_check.cli import main
from theory_check.cli.head_start import head_start

if __name__ == "__main__":
    head_start(sys.argv[1:])
    raise SystemExit(main())
