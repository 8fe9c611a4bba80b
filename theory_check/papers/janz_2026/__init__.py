"""Janz, Akhavan and Szepesvári (2026), written with the package's public names alone."""

from importlib import import_module

import theory_check as tc
from theory_check.papers import formal
from theory_check.papers.janz_2026.paper import paper as PAPER

for _module in ("regret", "lower_bound", "shares", "brownian", "arithmetic", "cited"):
    import_module(f"{__name__}.{_module}")

COMPARED = tc.provers.Compared(
    formal.PROOFS,
    {
        "Definitions.v": "adf8a236",
        "tail-bounds": "fed830ca",
        "all-directions": "1e1f1729",
        "regret": "4c3d7f23",
        "lemma-3-1": "23033084",
    },
)
PAPER.claims = [COMPARED.guard(claim) for claim in PAPER.claims]
