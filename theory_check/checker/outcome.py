"""What one call of a test found."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, Self

from theory_check.checker.plots import Plot, Table

COQ_PREMISES = "Terms and notation are as defined by:"
"""In `Outcome.formal`, this line ends Coq's statements and begins what they all rest on."""


class Verdict(StrEnum):
    PROVED = "proved"
    SUPPORTED = "supported"
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"
    VACUOUS = "vacuous"
    ILLUSTRATION = "illustration"
    OUTSIDE_HYPOTHESES = "outside-hypotheses"
    NOT_RUN = "not-run"
    CITED = "cited"

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def is_support(self) -> bool:
        return self in (Verdict.PROVED, Verdict.SUPPORTED)

    @property
    def counts(self) -> bool:
        """Whether this verdict on a check bears on its claim."""
        return self.is_support or self in (Verdict.REFUTED, Verdict.INCONCLUSIVE)


_WORST_FIRST = (
    Verdict.REFUTED,
    Verdict.INCONCLUSIVE,
    Verdict.SUPPORTED,
    Verdict.PROVED,
    Verdict.OUTSIDE_HYPOTHESES,
    Verdict.VACUOUS,
    Verdict.ILLUSTRATION,
    Verdict.NOT_RUN,
    Verdict.CITED,
)


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on a conjunction. One that does not count prevails only if none counts."""
    return min(verdicts, key=_WORST_FIRST.index)


@dataclass(frozen=True)
class Margin:
    """What a test found, and the range that the claim allows."""

    found: float
    least: float = -math.inf
    most: float = math.inf
    limits: tuple[float, float] | None = None
    """One-sided 99% limits on the true value."""
    is_share: bool = False
    approximate: bool = False
    quantity: str = ""
    """What `found` measures, as in "exponent of T". A page compares margins of one quantity."""

    @property
    def used(self) -> float:
        """How much of the range it took up: 1 at its end, and NaN where no ratio can say."""
        if self.least == -math.inf:
            return self.found / self.most if self.most > 0 else math.nan
        if self.most == math.inf:
            return self.least / self.found if self.found > 0 else math.inf
        width = self.most - self.least
        return abs(2 * self.found - self.least - self.most) / width if width else math.nan


@dataclass(frozen=True, repr=False)
class Outcome:
    """The result of one test. Its sentences state what was seen, whatever the verdict."""

    verdict: Verdict
    summary: str
    setting: str = ""
    """The sizes used, or the domain of a proof."""
    gist: str = ""
    """One sentence for the report's first screen, if the summary is too long for it."""
    samples: int | None = None
    closeness: float | None = None
    """Ranks the cases of one test: what was measured, over what is allowed."""
    detects: str = ""
    """The smallest departure that the test catches with probability 99%."""
    blind_spot: str = ""
    measured: Mapping[str, Any] = field(default_factory=dict)
    witness: Mapping[str, Any] | None = None
    formal: Sequence[str] = ()
    """The statement exactly as a prover was given it."""
    contradicted: bool = False
    """Clearly against the statement, by a test that is not allowed to refute."""
    parts: Mapping[str, "Outcome"] = field(default_factory=dict)
    plot: Plot | None = None
    exhibits: Sequence[Plot | Table] = ()
    """Tables and further plots for the page."""
    margin: Margin | None = None
    eased: str = ""
    """In a few words, how what was tested differs from the statement: it is cheaper, or a control.
    """
    reason: Literal["", "over-budget", "code-at-fault"] = ""
    """Why there is no verdict, where a report must tell this cause from others."""

    def __repr__(self) -> str:
        return f"<Outcome {self.verdict}: {self.summary}>"

    @property
    def rejects(self) -> bool:
        """Whether a control with this outcome was caught."""
        return self.verdict is Verdict.REFUTED or self.contradicted

    def having(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def set_aside(self, verdict: Verdict, reason: str) -> Self:
        """Keep what was measured, but as no evidence for or against."""
        parts = {name: part.having(verdict=verdict) for name, part in self.parts.items()}
        return self.having(
            verdict=verdict,
            summary=f"{reason} {self.summary}",
            witness=None,
            contradicted=False,
            parts=parts,
        )
