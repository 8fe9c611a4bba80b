"""What a claim is made of, and what checking one yields."""

import hashlib
import inspect
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, TypeVar

import numpy as np

from theory_check.checker.budget import SHARE
from theory_check.checker.errors import InputError
from theory_check.checker.plots import Plot, Table
from theory_check.checker.running.store import Store
from theory_check.checker.running.workers import Workers
from theory_check.checker.validation import require_choice, require_seed, settle

if TYPE_CHECKING:
    from theory_check.checker.results import ClaimResult

Kind: TypeAlias = Literal[
    "monte-carlo", "property", "exact", "symbolic", "smt", "interval", "kernel", "tie", "cited"
]
Size = TypeVar("Size")

COQ_KINDS = ("kernel", "tie")
PROFILES = ("quick", "default", "full")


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
    """In a few words, how the question that was tested is cheaper than the check's statement."""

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


@dataclass(frozen=True)
class Trial:
    """What a test is given: its own random streams, its share of the error budget, its sizes."""

    seed: np.random.SeedSequence
    false_alarm: float
    profile: str = "default"
    setting: Any = None
    workers: Workers = field(default_factory=Workers)
    store: Store | None = None
    brief: bool = False
    """Whether dear runs may be few, as for a control at the user's own problem."""
    pace: float = 1.0
    """What a budget lets the test spend, as a multiple of the usual."""

    def branch(self, *names: object) -> Self:
        """The same trial with independent streams, keyed by `names`."""
        digest = hashlib.sha256("/".join(map(str, names)).encode()).digest()
        key = (*self.seed.spawn_key, int.from_bytes(digest[:8]))
        return replace(self, seed=np.random.SeedSequence(self.seed.entropy, spawn_key=key))

    def split(self, names: Sequence[str]) -> dict[str, Self]:
        """A branch for each name, which share this trial's false-alarm rate."""
        share = self.false_alarm / len(names)
        return {name: replace(self.branch(name), false_alarm=share) for name in names}

    def rng(self) -> np.random.Generator:
        """The trial's stream, from its start."""
        return np.random.Generator(np.random.SFC64(self.seed))

    def size(self, quick: Size, default: Size, full: Size) -> Size:
        return (quick, default, full)[PROFILES.index(self.profile)]


@dataclass(frozen=True)
class Plan:
    """All that a run's results depend on. `setting` is the user's own problem, if there is one."""

    profile: str = "default"
    seed: int = 0
    setting: Any = None
    pace: float = 1.0

    @classmethod
    def checked(cls, profile: str, seed: int) -> Self:
        require_choice("profile", profile, PROFILES)
        return cls(profile, require_seed(seed))


@dataclass(frozen=True)
class Cost:
    """An estimate for one core. It orders the work, and refuses a size before any is done."""

    seconds: float = 0.2
    memory: float = 0.0
    divisible: bool = True
    """Whether the test can use several workers."""
    simulates: bool = False
    """Whether it is sure to play the engine, which is then worth compiling before any test runs."""

    def __add__(self, other: "Cost") -> "Cost":
        """One after the other."""
        return Cost(
            self.seconds + other.seconds,
            max(self.memory, other.memory),
            self.divisible and other.divisible,
            self.simulates or other.simulates,
        )


@dataclass(frozen=True)
class Control:
    """A nearby false statement or wrong algorithm: the check's test, called with `changes`."""

    id: str
    description: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    setting: Hashable = None
    drawn: bool = False
    """Whether the first series of its plot joins the check's plot."""
    seconds: float = 0.2
    """Roughly how long it takes, so that a slow one starts early."""


@dataclass(frozen=True, repr=False)
class Check:
    """One test of a claim: `test(trial)`, whose keyword arguments default to the true statement.

    `problems` names the settings to run it at. Without it the test chooses its own sizes.
    """

    id: str
    kind: Kind
    statement: str
    test: Callable[..., Outcome]
    controls: Sequence[Control] = ()
    problems: Callable[[Plan], Mapping[str, Hashable]] | None = None
    cost: Callable[[Trial], Cost] = lambda trial: Cost()
    tabulated: bool = False
    """Whether the report sets its controls against the cases of its test, in a table."""
    false_alarm: float = SHARE
    """Its share of the error budget, if it is a Monte Carlo check. Its paper sets this."""

    def __post_init__(self) -> None:
        if not callable(self.test):
            raise InputError(f"the test of the check {self.id} must be a function")
        for control in self.controls if isinstance(self.controls, Sequence) else ():
            if isinstance(control, Control):
                self._require_keywords(control)

    def _require_keywords(self, control: Control) -> None:
        signature = inspect.signature(self.test, follow_wrapped=False)
        try:
            signature.bind_partial("trial", **control.changes)
        except TypeError as error:
            known = ", ".join(list(signature.parameters)[1:]) or "none"
            raise InputError(
                f"the control {control.id} does not fit the test of {self.id}: {error}; "
                f"the test's keywords are {known}"
            ) from None

    def __repr__(self) -> str:
        return f"<Check {self.id} ({self.kind}): {self.statement}>"


@dataclass(frozen=True)
class Erratum:
    """A reading of a claim that is false as stated. `test` recomputes the witness."""

    id: str
    title: str
    stated: str
    repair: str
    consequence: str
    test: Callable[[Trial], Outcome]
    proof: str = ""
    """The claim's check that proves the reading false, if there is one."""
    false_alarm: float = SHARE
    """Its share of the error budget. Its paper sets this."""
    is_wording: bool = False
    """Whether the claim is right as its authors clearly meant it."""


@dataclass(frozen=True, repr=False)
class Claim:
    """`headline` is the check that speaks for the claim in a summary."""

    id: str
    title: str
    statement: str
    checks: Sequence[Check]
    source: str = "your claim"
    rests_on: Sequence[str] = ()
    """The ids of the claims that it uses. A claim given here stands for its id."""
    headline: str = ""
    steps: Sequence[str] = ()
    """The argument, in words."""
    errata: Sequence[Erratum] = ()
    remarks: Sequence[Callable[[], str]] = ()
    departures: Sequence[str] = ()
    """Where its formal statement is narrower than its source, or its proof takes another route."""
    topic: str = ""
    """Two or three words that label it on the map of the argument."""

    def __post_init__(self) -> None:
        if isinstance(self.rests_on, list | tuple):
            settle(self, rests_on=[getattr(each, "id", each) for each in self.rests_on])

    def __repr__(self) -> str:
        return f"<Claim {self.id} ({self.source}): {self.title}>"

    def check(self, profile: str = "default", seed: int = 0) -> "ClaimResult":
        """Run its checks alone, in this process. What it rests on is not run."""
        from theory_check.checker.checking import check_alone  # which imports this module

        return check_alone(self, Plan.checked(profile, seed))
