"""What a test shows: figures and tables as data, and numbers as a sentence has them."""

from theory_check.checker.plots import Plot, Series, Table, level, spread
from theory_check.checker.statistics.series import with_limits
from theory_check.checker.words import counted, number, percent

__all__ = [
    "Plot",
    "Series",
    "Table",
    "counted",
    "level",
    "number",
    "percent",
    "spread",
    "with_limits",
]
