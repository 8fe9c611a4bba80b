"""Having Coq's kernel check that a development proves its statements.

Statements.v defines each statement NAME. Theorems.v exports a proof `NAME_holds`, and an instance
of its hypotheses `NAME_not_empty`, whose type is `not_empty NAME`. Nothing in Theorems.v
is trusted: it is imported only to look those two names up.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial, wraps
from typing import Any, TypeVar

from theory_check.checker.check import Check, Control, Trial
from theory_check.checker.outcome import COQ_PREMISES, Outcome, Verdict
from theory_check.checker.provers.coq_build import Build, CoqFailure, CoqMissing, Development, build
from theory_check.checker.provers.coq_session import Session, session
from theory_check.checker.words import verbatim

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# The meaning of `not_empty` is ours, since a development could give it any other.
_WITH_FALSE_CONCLUSION = """Ltac with_false_conclusion statement :=
  lazymatch statement with
  | forall x : ?A, @?rest x =>
      let given := fresh "given" in
      constr:(forall given : A, ltac:(
        let body := eval cbv beta in (rest given) in
        let result := with_false_conclusion body in exact result))
  | _ => constr:(False)
  end."""


@dataclass(frozen=True)
class Theorem:
    """A statement by its name. Putting `false` for the piece `true` of its text makes it false."""

    name: str
    true: str
    false: str


def using_coq(test: Callable[..., Outcome]) -> Callable[..., Outcome]:
    """A test that is not run without Coq, and is inconclusive if Coq rejects what it needs."""

    @wraps(test)
    def guarded(*arguments: Any, **changes: Any) -> Outcome:
        try:
            return test(*arguments, **changes)
        except CoqMissing as reason:
            return Outcome(Verdict.NOT_RUN, f"{reason}.")
        except CoqFailure as reason:
            said = verbatim(str(reason)[:400])
            return Outcome(Verdict.INCONCLUSIVE, f"The proof was not accepted: {said}.")

    return guarded


def kernel_check(
    development: Development, statement: str, *theorems: Theorem, id: str = "kernel"
) -> Check:
    controls = [
        Control(
            f"false-{each.name}",
            f"The same proof, for `{each.name}` with `{each.false}` in place of `{each.true}`",
            {"falsified": each},
            seconds=0,
        )
        for each in theorems
    ]
    development.cited.extend(theorems)
    names = [each.name for each in theorems]
    return Check(id, "kernel", statement, partial(prove, development, names), controls)


@using_coq
def prove(
    development: Development, names: Sequence[str], trial: Trial, falsified: Theorem | None = None
) -> Outcome:
    built = build(development, trial.workers.count)
    if falsified:
        return _together(_offer, built, [falsified], development.cited)[falsified]
    axioms = _together(_audit, built, names, statement_names(development))
    printed = _together(_printed, built, names, statement_names(development))
    return Outcome(
        Verdict.PROVED,
        f"Coq checked every step of the proof of {', '.join(map(verbatim, names))}.",
        setting="all values that meet the hypotheses",
        formal=[
            *(printed[name] for name in names),
            COQ_PREMISES,
            *_imports(development),
            "Axioms that the development uses:",
            *(axioms or ["none"]),
        ],
    )


def _together(
    ask: Callable[[Build, Sequence[Item]], Answer],
    built: Build,
    wanted: Sequence[Item],
    others: Sequence[Item],
) -> Answer:
    """Starting Coq is slow, so one answer serves every check, unless another's part spoils it."""
    try:
        answer: Answer = _asked_once(ask, built, tuple(sorted({*wanted, *others}, key=repr)))
    except CoqFailure:
        answer = ask(built, wanted)
    return answer


@cache
def _asked_once(ask: Callable[..., Any], built: Build, items: tuple[object, ...]) -> Any:
    """A build is named by its sources, so an edit of those makes this a new question."""
    return ask(built, items)


def statement_names(development: Development) -> list[str]:
    return re.findall(r"^Definition (\S+) :=", development.text("Statements"), re.MULTILINE)


def _imports(development: Development) -> list[str]:
    """The sentences after which Coq reads and prints as it does in Statements.v."""
    own = f"Require Import {development.name}.Statements."
    return [*_requirements(development.text("Statements")), own]


@cache
def _requirements(text: str) -> list[str]:
    found = re.findall(r"(?:\bFrom\s+\S+\s+)?\bRequire\s.*?\.(?=\s)", text, re.DOTALL)
    return [" ".join(each.split()) for each in found]


def _printed(built: Build, names: Sequence[str]) -> dict[str, str]:
    questions = [f"Print {built.development.name}.Statements.{name}." for name in names]
    answers = session(built, *_imports(built.development)).answers(questions)
    return {name: each.partition("\n\n")[0] for name, each in zip(names, answers, strict=True)}


def _looked_up(development: Development, names: Iterable[str]) -> list[str]:
    """Sentences that define `Found.NAME`. The notations of Theorems.v end with the module."""
    return [
        f"Require {development.name}.Statements {development.name}.Theorems.",
        "Module Found.",
        f"Import {development.name}.Theorems.",
        *(f"Definition {name} := @{name}." for name in sorted(set(names))),
        "End Found.",
    ]


def _audit(built: Build, names: Sequence[str]) -> list[str]:
    """Check the proofs and instances against the statements, and list their axioms."""
    development, types = built.development, {}
    for name in names:
        stated = types[f"{name}_holds"] = f"{development.name}.Statements.{name}"
        # A negation has no hypotheses to meet.
        if not re.match(r"Definition \S+ := [¬~]", development.definition("Statements", name)):
            types[f"{name}_not_empty"] = (
                f"ltac:(let whole := eval cbv delta [{stated}] zeta in {stated} in "
                "let emptied := with_false_conclusion whole in exact (not emptied))"
            )
    coq = session(
        built,
        *_looked_up(development, types),
        _WITH_FALSE_CONCLUSION,
        *(f"Definition {name} : {type} := @Found.{name}." for name, type in types.items()),
        f"Definition audited := {''.join(f'let _ := @{name} in ' for name in types)}I.",
    )
    return require_axioms(coq, "audited")


def require_axioms(coq: Session, name: str) -> list[str]:
    """The axioms of `name` by their full names, if they are all listed and no check was off."""
    listed = coq.build.development.axioms
    _, answer, *places = coq.answers(
        ["Set Printing Width 100000.", f"Print Assumptions {name}."]
        + [f"Locate Term {axiom}." for axiom in listed]
    )
    full_names = {}
    for axiom, place in zip(listed, places, strict=True):
        if found := re.match(rf"Constant {re.escape(axiom)}(?:\s+\(shorter .* (\S+)\)|$)", place):
            full_names[found[1] or axiom] = axiom
    lines = [each for each in answer.splitlines() if not each.startswith("Fetching opaque proofs")]
    if lines == ["Closed under the global context"]:
        return []
    entries = [line.split(" :")[0] for line in lines[1:] if re.match(r"[^\s:]", line)]
    if lines[:1] != ["Axioms:"] or not entries:
        raise CoqFailure(f"Coq did not list the axioms: {answer}")
    for entry in entries:
        if " " in entry:
            raise CoqFailure(f"a check of the kernel was switched off: {entry}")
        if entry not in full_names:
            raise CoqFailure(f"{entry} is admitted, or is an axiom that is not listed")
    return sorted(full_names[entry] for entry in entries)


def _offer(built: Build, theorems: Sequence[Theorem]) -> dict[Theorem, Outcome]:
    """Offer each proof for an edited statement. Coq refuses it for any other, true or false."""
    development, edited = built.development, []
    prelude = _looked_up(development, (f"{each.name}_holds" for each in theorems))
    prelude += _imports(development)
    questions = []
    for index, each in enumerate(theorems):
        copy = development.definition("Statements", each.name)
        edited.append(development.definition("Statements", each.name, (each.true, each.false)))
        proof = f"@Found.{each.name}_holds"
        prelude += [
            copy.replace(f" {each.name} ", f" copy_{index} ", 1),
            f"Definition fits_{index} : copy_{index} := {proof}.",  # so only the edit can matter
            edited[-1].replace(f" {each.name} ", f" edited_{index} ", 1),
        ]
        accepts = f"let _ := constr:({proof} : edited_{index}) in idtac"
        questions.append(f"Check ltac:(tryif ({accepts}) then exact I else exact tt).")
    outcomes = {}
    answers = session(built, *prelude).answers(questions)
    for each, sentence, answer in zip(theorems, edited, answers, strict=True):
        verdict, summary = Verdict.PROVED, "Coq accepted the same proof for it."
        if answer.split()[:1] == ["tt"]:
            verdict, summary = Verdict.REFUTED, "Coq rejects the proof as one of something else."
        outcomes[each] = Outcome(verdict, summary, formal=[sentence])
    return outcomes


def recheck(development: Development, jobs: int) -> list[str]:
    """The axioms of all the statements, if no file admits anything, used or not."""
    built = build(development, jobs)
    if assumed := sorted({*built.assumed} - {*development.axioms}):
        raise CoqFailure(f"these are admitted or assumed: {', '.join(assumed)}")
    return _together(_audit, built, statement_names(development), ())
