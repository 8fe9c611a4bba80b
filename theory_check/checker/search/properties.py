"""Searching for a counterexample to a deterministic statement, with Hypothesis."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, Protocol, TypeVar

import hypothesis
from hypothesis.strategies import SearchStrategy

from theory_check.checker.check import Trial
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.search import choices, rounding
from theory_check.checker.search.rounding import Finding, Reading
from theory_check.checker.words import counted, number, percent, verbatim

PERSISTENT = 20_000
"""Examples for a search that is meant to succeed. It ends at the first violation."""


class Example(Protocol):
    def describe(self) -> Mapping[str, Any]:
        """Enough to verify the example by hand."""


Case = TypeVar("Case", bound=Example)


class _ViolationError(Exception):
    pass


class _Log:
    """The examples tried so far, and the one that came closest."""

    def __init__(self, read: Callable[[Any], Reading]) -> None:
        self.read = read
        self.entries: list[tuple[Example, Reading]] = []
        self.seen: set[str] = set()
        self.best: choices.Choices = ()
        self.best_score = -math.inf

    def add(self, case: Example) -> Reading:
        reading = self.read(case)
        self.entries.append((case, reading))
        if reading.finding is Finding.VIOLATED:
            raise _ViolationError
        return reading

    def add_drawn(self, case: Example) -> Reading:
        made_by = choices.current()
        self.seen.add(repr(choices.values(made_by)))
        reading = self.add(case)
        if reading.score > self.best_score:
            self.best, self.best_score = made_by, reading.score
        return reading

    def add_if_new(self, case: Example) -> None:
        if repr(choices.values(choices.current())) not in self.seen:
            self.add_drawn(case)

    def having(self, finding: Finding) -> list[tuple[Example, Reading]]:
        return [entry for entry in self.entries if entry[1].finding is finding]


def search(
    trial: Trial,
    strategy: SearchStrategy[Case],
    sides: Callable[[Case], rounding.Pair],
    examples: int,
    built: Sequence[Case] = (),
    shrink: bool = True,
) -> Outcome:
    """Try to break left ≤ right, where `sides` gives the two. The `built` cases are tried last."""

    def read(case: Case) -> Reading:
        return rounding.read(sides, case, shake=not any(case is each for each in built))

    return _search(trial, strategy, read, examples, built, shrink=shrink)


def agreement(
    trial: Trial,
    strategy: SearchStrategy[Case],
    gap: Callable[[Case], float],
    tolerance: float,
    examples: int,
    subject: str,
) -> Outcome:
    """Try to make two computations differ by more than `tolerance`, which allows for rounding."""

    def read(case: Case) -> Reading:
        size = gap(case)
        if math.isnan(size):
            return Reading(Finding.UNSETTLED, reason="the difference is not a number")
        finding = Finding.VIOLATED if size > tolerance else Finding.HOLDS
        return Reading(finding, float(size), float(tolerance))

    outcome = _search(trial, strategy, read, examples, climb=False)
    if not outcome.verdict.is_support:
        margin = outcome.margin and replace(outcome.margin, quantity="largest difference")
        return outcome.having(margin=margin)
    largest = outcome.measured["closest"] * tolerance
    extent = f"to within {number(largest, 2)}" if tolerance else "exactly"
    summary = f"In all {outcome.samples:,} examples {subject} agreed {extent}."
    measured = {"largest_gap": largest, "tolerance": tolerance}
    margin = Margin(largest, most=tolerance, quantity="largest difference")
    return outcome.having(summary=summary, closeness=None, measured=measured, margin=margin)


def _search(
    trial: Trial,
    strategy: SearchStrategy[Case],
    read: Callable[[Case], Reading],
    examples: int,
    built: Sequence[Case] = (),
    climb: bool = True,
    shrink: bool = True,
) -> Outcome:
    """Draw examples, steering towards equality; try the corners; climb from the best so far."""
    log = _Log(read)
    seed = int(trial.repeatable_rng().integers(2**63))

    @hypothesis.seed(seed)
    @_settings(examples, shrink)
    @hypothesis.given(strategy)
    def holds(case: Case) -> None:
        hypothesis.target(log.add_drawn(case).closeness)

    finder = "The search found"
    try:
        with choices.isolated():
            with suppress(hypothesis.errors.Unsatisfiable):
                holds()
            drawn = len(log.entries)
            if climb:
                for chosen in choices.corners(log.best, random.Random(seed), examples // 2):
                    choices.replay(strategy, chosen, log.add_if_new)
                for chosen in islice(choices.climb(lambda: log.best), examples):
                    choices.replay(strategy, chosen, log.add_if_new)
        finder = "A case built to be tight is"
        for case in built:
            log.add(case)
    except _ViolationError:
        return _refutation(log, finder)
    return _doubt(log) or _support(log, drawn, len(built))


def _refutation(log: _Log, finder: str) -> Outcome:
    case, last = log.having(Finding.VIOLATED)[-1]  # Hypothesis ends by replaying the smallest
    shown = ([number(last.left, n), number(last.right, n)] for n in range(4, 18))
    tied = "the sides are exact, and floats cannot tell them apart"
    seen = next((f"{left} > {right}" for left, right in shown if left != right), tied)
    summary = f"{finder} a violation: {seen}."
    witness = {**case.describe(), "left": last.left, "right": last.right}
    margin = Margin(last.left, most=last.right, quantity="left side")
    return Outcome(
        Verdict.REFUTED, summary, samples=len(log.entries), witness=witness, margin=margin
    )


def _doubt(log: _Log) -> Outcome | None:
    tried, telling = len(log.entries), len(log.having(Finding.HOLDS))
    if unsettled := log.having(Finding.UNSETTLED):
        case, reading = unsettled[0]
        values = ", ".join(f"{name} = {value}" for name, value in case.describe().items())
        summary = (
            f"Floats cannot settle {len(unsettled):,} of {counted(tried, 'example')}. "
            f"At {verbatim(values)}, {reading.reason}. Narrow the ranges, or rewrite the sides."
        )
    elif not tried:
        summary = "The strategy gave no example that passed its filters."
    elif 10 * telling < tried:
        summary = (
            f"Only {telling:,} of {counted(tried, 'example')} said anything. In the rest both "
            "sides were 0, one was infinite, or they differed only by rounding."
        )
    else:
        return None
    return Outcome(Verdict.INCONCLUSIVE, summary, samples=tried)


def _support(log: _Log, drawn: int, built: int) -> Outcome:
    """The entries are those drawn, then the corners and the climb, then those built."""
    ratios = [reading.closeness for _, reading in log.entries]
    steps = len(ratios) - drawn - built
    found, climbed = max(ratios[:drawn], default=0.0), max(ratios[: drawn + steps], default=0.0)
    measured = {"closest_found": found, "closest": max([found, *ratios[drawn + steps :]])}
    if steps:
        measured |= {"further_examples": steps, "closest_after_climb": climbed}
    summary = (
        f"None of {counted(len(ratios), 'example')} broke it. In the worst case found, the left "
        f"side was {percent(climbed, 3)} of the right"
    )
    if built:
        summary += f", and in a case built to be tight, {percent(max(ratios[-built:]), 4)}"
    blind_spot = "A search can miss a violation outside its ranges, or in a small corner."
    if silent := len(log.having(Finding.SILENT)):
        blind_spot += (
            f" No evidence came from {counted(silent, 'example')} in which both sides were 0, one "
            "was infinite, or they differed only by rounding."
        )
    return Outcome(
        Verdict.SUPPORTED,
        f"{summary}.",
        samples=drawn + built,
        closeness=max(ratios),
        blind_spot=blind_spot,
        measured=measured,
        margin=ratio_margin(max(ratios), "left side ÷ right side"),
    )


def ratio_margin(ratio: float, quantity: str) -> Margin:
    """To four digits, so that a tie within rounding is shown as 100%."""
    return Margin(float(f"{ratio:.4g}"), most=1.0, is_share=True, quantity=quantity)


def _settings(examples: int, shrink: bool) -> hypothesis.settings:
    """Nothing here depends on the clock, on earlier runs or on a profile that is loaded in CI."""
    phase = hypothesis.Phase
    return hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=(phase.generate, phase.target, *[phase.shrink] * shrink),
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
    )
