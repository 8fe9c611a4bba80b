"""The verdict on a statement about ranges: the search, the proof, the constants and the control."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any, Protocol, Self

import sympy

from theory_check.checker.check import Trial
from theory_check.checker.forms.constants import (
    Constant,
    Values,
    first_refuted,
    setting_of,
    with_sharpest,
)
from theory_check.checker.forms.ranges import Range
from theory_check.checker.outcome import Margin, Outcome, Verdict
from theory_check.checker.search.climbing import Example, Point, Search, Seen, Space, Status
from theory_check.checker.search.properties import ratio_margin
from theory_check.checker.words import counted, listed, number, outward, percent, verbatim

_SHARES = sympy.S("1/10, 1/2, 9/10, 999/1000")
_MARGINS = sympy.S("1/10, 1, 10, 1000, 10**9")
_ENOUGH = 30
"""Examples that hold and are no ties, for support. A tenth will do where the ranges have few."""
_VARIANT_SHARE = 0.1
_LONGEST_VALUE = 60


class Statement(Protocol):
    @property
    def ranges(self) -> Mapping[str, Range]: ...
    @property
    def examples(self) -> tuple[int, int, int]:
        """How many plain examples each profile tries."""

    def moved(self, constants: Values) -> Self: ...
    def tightened(self, share: sympy.Expr, margin: sympy.Expr) -> Self:
        """With the larger side reduced by a share of its size, or else by a margin."""

    def space(self, trial: Trial) -> Space: ...
    def read(self, example: Example) -> Seen: ...
    def sides(self, example: Example) -> list[str]: ...
    def written(self, example: Example) -> dict[str, Any]: ...
    def prove(self, domain: str) -> Outcome | None: ...


def domain_of(ranges: Mapping[str, Range]) -> str:
    return "all " + listed([each.words(name) for name, each in ranges.items()])


def at(statement: Statement, example: Example) -> str:
    """An example in a sentence. A long array is left to the witness."""
    texts = (
        f"{name} = {value}".replace("'", "") for name, value in statement.written(example).items()
    )
    return ", ".join(verbatim(shorten(text, _LONGEST_VALUE, placeholder=" …")) for text in texts)


@dataclass(frozen=True)
class Searched:
    """The test of a lemma. A control names the constant to `tighten`, or with "" the bound."""

    statement: Statement
    constants: Mapping[str, Constant]

    def __call__(self, trial: Trial, tighten: str | None = None) -> Outcome:
        stated = self.statement
        judge = _Judge(trial, domain_of(stated.ranges), stated.space(trial))
        if tighten is not None:
            attempts = (
                (text, judge(each, _VARIANT_SHARE)) for text, each in self._variants(tighten)
            )
            return first_refuted(attempts, "Mark a constant on which the inequality depends.")
        if not (outcome := judge(stated)).verdict.is_support:
            return outcome
        outcome = with_sharpest(
            outcome,
            self.constants,
            lambda moved: judge.refutes(stated.moved(moved)),
            past_zero=True,
        )
        if judge.hints:  # what broke a variant may lead to what breaks the statement
            search = judge.search(stated, _VARIANT_SHARE)
            return judge.refutation(stated, search) if Status.FAILS in search.best else outcome
        return outcome

    def _variants(self, name: str) -> Iterator[tuple[str, Statement]]:
        if name:
            for value in self.constants[name].nearest_first(past_zero=True):
                yield setting_of(name, value), self.statement.moved({name: value})
            return
        for share in _SHARES:
            text = f"one side reduced by {percent(float(share), 3)}"
            yield text, self.statement.tightened(share, 0)
        for margin in _MARGINS:
            yield (
                f"one side reduced by {number(float(margin))}",
                self.statement.tightened(0, margin),
            )


@dataclass
class _Judge:
    """Searches and proves a statement and its variants. Z3 is not asked again once it gives up."""

    trial: Trial
    domain: str
    space: Space
    has_prover: bool = True
    hints: list[Point] = field(default_factory=list)
    """The points that came closest so far, the latest first."""

    def __call__(self, statement: Statement, share: float = 1) -> Outcome:
        proof = self._prove(statement)
        is_settled = proof is not None and proof.verdict is not Verdict.INCONCLUSIVE
        search = self.search(statement, min(share, 0.2) if is_settled else share)
        if Status.FAILS in search.best:
            return self.refutation(statement, search)
        if proof and (proof.verdict is Verdict.REFUTED or "undefined_at" in proof.measured):
            return proof
        searched = unrefuted(statement, search)
        if proof is None:
            return searched
        if proof.verdict is Verdict.INCONCLUSIVE:
            return searched.having(summary=f"{searched.summary} It is not proved: {proof.summary}")
        if not searched.verdict.is_support:
            return proof
        return searched.having(
            verdict=Verdict.PROVED,
            summary=f"{proof.summary} {searched.summary}",
            gist="The solver Z3 proved it.",
            blind_spot="",
            formal=proof.formal,
        )

    def refutes(self, statement: Statement) -> bool:
        for point in self.hints[:3]:
            if statement.read(self.space.example(point)).status is Status.FAILS:
                return True
        if (proof := self._prove(statement)) and proof.verdict is not Verdict.INCONCLUSIVE:
            return proof.verdict is Verdict.REFUTED
        return Status.FAILS in self.search(statement, _VARIANT_SHARE).best

    def search(self, statement: Statement, share: float) -> Search:
        search = Search(self.space, statement.read, self.trial.repeatable_rng())
        search.run(share * self.trial.size(*statement.examples), self.hints)
        if found := search.best.get(Status.FAILS) or search.best.get(Status.HOLDS):
            self.hints.insert(0, found[1])
        return search

    def refutation(self, statement: Statement, search: Search) -> Outcome:
        example = search.witness(_VARIANT_SHARE * statement.examples[0])
        left, right = statement.sides(example)
        allowed, found = sorted([float(left), float(right)])
        margin = Margin(found, most=allowed, quantity="value at the counterexample")
        return Outcome(
            Verdict.REFUTED,
            f"It fails at {at(statement, example)}, where the left side is {left} and the right "
            f"side is {right}.",
            self.domain,
            witness=statement.written(example),
            margin=margin if math.isfinite(found - allowed) else None,
        )

    def _prove(self, statement: Statement) -> Outcome | None:
        proof = statement.prove(self.domain) if self.has_prover else None
        self.has_prover = proof is not None and proof.verdict is not Verdict.INCONCLUSIVE
        return proof


def unrefuted(statement: Statement, search: Search) -> Outcome:
    """Support, if a search that found no violation has earned it."""
    tally, domain = search.tally, domain_of(statement.ranges)
    held, tried = tally[Status.HOLDS], tally.total()
    if Status.DOUBT in search.best:
        example = search.witness(_VARIANT_SHARE * statement.examples[0], Status.DOUBT)
        seen, where = statement.read(example), at(statement, example)
        summary = (
            f"At {where}, {seen.note}. Correct the lemma, or rule that case out with `assume`."
        )
        return Outcome(Verdict.INCONCLUSIVE, summary, domain, samples=tried)
    reasons = {
        Status.EXCLUDED: "did not meet the hypotheses",
        Status.TIE: "made the sides equal",
        Status.SILENT: "could not be settled at the precision used",
    }
    others = listed([f"{tally[each]:,} {text}" for each, text in reasons.items() if tally[each]])
    if held < min(_ENOUGH, tried / 10) or not held:
        summary = f"Too few examples could be used: of {tried:,} that were tried, {others}."
        return Outcome(Verdict.INCONCLUSIVE, summary, domain, samples=tried)
    summary = f"It held in {counted(held + tally[Status.TIE], 'example')}."
    score = search.best[Status.HOLDS][0].score
    closeness = (1 + score) / (1 - score) if score > -1 else 0.0
    if closeness > 0.9999:
        summary += " In some, the two sides were nearly equal."
    elif closeness:
        lead = "Where the sides differed, the" if tally[Status.TIE] else "The"
        digits = 4 if closeness > 0.99 else 2
        share = percent(outward(closeness, digits=digits), digits)
        summary += f" {lead} smaller side was at most {share} of the larger."
    unseen = "A search can miss a violation in a narrow region, or at very large or small values."
    if reached := [f"{name} up to {number(most)}" for name, most in search.largest.items()]:
        unseen += f" It tried {listed(reached)}."
    if others:
        unseen += f" Of the {tried:,} examples, {others}."
    margin = ratio_margin(closeness, "ratio of the two sides")
    return Outcome(
        Verdict.SUPPORTED,
        summary,
        domain,
        samples=held,
        closeness=closeness,
        blind_spot=unseen,
        margin=margin if closeness else None,
    )
