"""Searching for a counterexample to a deterministic statement, with Hypothesis.

Build strategies from integers between −99 and 99. Hypothesis mixes in floats and larger integers
that it finds in the source of imported modules, which would make a result depend on what else ran.
"""

import math
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeVar

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir

from theory_check.evidence.exhaustive import violates
from theory_check.evidence.model import Outcome, Trial, Verdict
from theory_check.evidence.words import number

PERSISTENT = 20_000
"""Examples for a search that is meant to succeed. It ends at the first violation."""


class Example(Protocol):
    def describe(self) -> Mapping[str, Any]:
        """Enough to verify the example by hand."""


Case = TypeVar("Case", bound=Example)


class _ViolationError(Exception):
    pass


def search(
    trial: Trial,
    strategy: hypothesis.strategies.SearchStrategy[Case],
    sides: Callable[[Case], tuple[float, float]],
    examples: int,
    built: Sequence[Case] = (),
) -> Outcome:
    """Try to break left ≤ right, where `sides` gives the two.

    `target` drives their ratio up, and a violation is shrunk. The `built` cases are tried last.
    """
    ratios: list[float] = []
    violations: list[Mapping[str, Any]] = []

    def measure(case: Case) -> None:
        left, right = sides(case)
        if violates(left, right):
            violations.append({**case.describe(), "left": float(left), "right": float(right)})
            raise _ViolationError
        ratios.append(max(float(left / right), 0.0) if 0 < right < math.inf else 0.0)

    @hypothesis.seed(int(trial.rng().integers(2**63)))
    @_settings(examples)
    @hypothesis.given(strategy)
    def holds(case: Case) -> None:
        measure(case)
        hypothesis.target(ratios[-1])

    searched = False
    with tempfile.TemporaryDirectory() as home, suppress(_ViolationError):
        set_hypothesis_home_dir(home)  # or it leaves a folder wherever the user happens to be
        try:
            holds()
        finally:
            set_hypothesis_home_dir(None)
        searched = True
        for case in built:
            measure(case)

    tried = len(ratios) + len(violations)
    if violations:
        witness = violations[-1]  # Hypothesis ends by replaying the smallest
        finder = "A case built to be tight is" if searched else "The search found"
        summary = (
            f"{finder} a violation: {number(witness['left'], 4)} > {number(witness['right'], 4)}."
        )
        return Outcome(Verdict.REFUTED, summary, samples=tried, witness=witness)
    found = max(ratios[: tried - len(built)])
    summary = f"No violation in {tried:,} examples; the search came to {found:.3f} of equality"
    summary += (
        f", and a case built to be tight to {max(ratios[-len(built) :]):.3f}." if built else "."
    )
    return Outcome(
        Verdict.SUPPORTED,
        summary,
        samples=tried,
        closeness=max(ratios),
        blind_spot="A violation outside the ranges searched, or in a corner that was missed.",
        measured={"closest_found": found, "closest": max(ratios)},
    )


def agreement(
    trial: Trial,
    strategy: hypothesis.strategies.SearchStrategy[Case],
    gap: Callable[[Case], float],
    tolerance: float,
    examples: int,
    subject: str,
) -> Outcome:
    """Try to make two computations differ by more than `tolerance`."""
    outcome = search(trial, strategy, lambda case: (gap(case), tolerance), examples)
    if not outcome.verdict.is_support:
        return outcome
    largest = outcome.measured["closest"] * tolerance
    extent = f"to within {number(largest, 2)}" if tolerance else "exactly"
    summary = f"In all {outcome.samples:,} examples {subject} agreed {extent}."
    measured = {"largest_gap": largest, "tolerance": tolerance}
    return outcome.having(summary=summary, closeness=None, measured=measured)


def _settings(examples: int) -> hypothesis.settings:
    """Nothing here depends on the clock, on earlier runs or on a profile that is loaded in CI."""
    phase = hypothesis.Phase
    return hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(phase.generate, phase.target, phase.shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
