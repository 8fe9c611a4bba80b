"""`calibrate`: measure how often the statistical tests err, and print a Markdown table."""

from argparse import Namespace

import numpy as np

from theory_check.evidence.model import Trial
from theory_check.evidence.words import percent
from theory_check.report.markup import table
from theory_check.studies.calibration import FALSE_ALARM, calibrate
from theory_check.theory.validation import require_count, require_seed


def run(options: Namespace) -> int:
    require_count("repeats", options.repeats, least=10, most=50_000)
    require_seed(options.seed)
    rows = list(
        calibrate(Trial(np.random.SeedSequence(options.seed), FALSE_ALARM), options.repeats)
    )
    cells = (
        [
            row.test,
            row.error,
            percent(row.stated),
            percent(row.observed.rate),
            ("yes" if row.agrees else "no") + " (not relied on)" * (not row.relied_on),
        ]
        for row in rows
    )
    print(table(["test", "error", "stated, at most", "observed", "agrees"], cells))
    return int(any(row.relied_on and not row.agrees for row in rows))
