"""Checking an inequality on every case of a finite list."""

import math
from collections.abc import Mapping, Sequence

from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.words import number

ROUNDING = 1e-9
"""An inequality evaluated in floats is violated only if it fails by more than this, relatively."""


def violates(left: float, right: float) -> bool:
    """Whether left ≤ right is seen to fail, which it never is with a NaN."""
    return left > right and not math.isclose(left, right, rel_tol=ROUNDING)


def holds_throughout(cases: Mapping[str, Sequence[float]], scope: str) -> Outcome:
    """Each case is a pair (left, right) for which left ≤ right is claimed."""
    unsettled = [name for name, sides in cases.items() if not all(map(math.isfinite, sides))]
    for name, (left, right) in cases.items():
        if violates(left, right) and name not in unsettled:
            summary = f"It fails at {name}: {number(left, 4)} > {number(right, 4)}."
            witness = {"case": name, "left": left, "right": right}
            return Outcome(Verdict.REFUTED, summary, scope, witness=witness)
    if unsettled:
        summary = f"A side is not a finite number at {unsettled[0]}."
        return Outcome(Verdict.INCONCLUSIVE, summary, scope)
    if not cases:
        return Outcome(Verdict.INCONCLUSIVE, "There is no case to check.", scope)
    closeness = max((left / right for left, right in cases.values() if right), default=None)
    return Outcome(
        Verdict.SUPPORTED,
        f"It holds in all {len(cases):,} cases.",
        scope,
        closeness=closeness,
        blind_spot="It tries no case outside its setting.",
    )
