"""The sentences that the pages and the terminal share. They are plain text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from theory_check.checker.model import NO_SOURCE, BaseClaim, BasePaper
from theory_check.checker.outcome import Verdict
from theory_check.checker.report.evidence import FAILURES, real_controls
from theory_check.checker.results import ClaimResult, Results
from theory_check.checker.words import counted, listed, verbatim

_MOST_NAMED = 6
_ANSWERS = {
    Verdict.PROVED: "{} holds",
    Verdict.SUPPORTED: "{} passed its tests, but this run did not prove it",
    Verdict.REFUTED: "{} is refuted",
    Verdict.INCONCLUSIVE: "This run could not settle {}",
}


def source_of(claim: BaseClaim, paper: BasePaper) -> str:
    """Its name in the paper, such as "Lemma 2". A study or a derived claim has none."""
    others = {*paper.beyond, *(each.id for group in paper.studies.values() for each in group)}
    return "" if claim.id in others or claim.source == NO_SOURCE else claim.source.strip()


def name_of(claim: BaseClaim, paper: BasePaper) -> str:
    return source_of(claim, paper) or claim.id


def qualifier(result: ClaimResult) -> str:
    """What must follow the verdict, if that is not on the statement as printed."""
    if not (result.errata and result.verdict.is_support):
        return ""
    is_wording = all(each.erratum.is_wording for each in result.errata)
    return "once clarified" if is_wording else "once corrected"


def main_result(results: Results) -> ClaimResult | None:
    return next((each for each in results.claims if each.claim.id == results.paper.main), None)


def answer(main: ClaimResult, paper: BasePaper) -> str:
    name = paper.main_name or name_of(main.claim, paper)
    if qualifier(main):
        name = f"{name}, {qualifier(main)},"
    return _ANSWERS.get(main.verdict, "This run has no evidence on {}").format(name)


def tally(results: Sequence[ClaimResult], one: str, many: str) -> str:
    """As in "of 3 claims, 2 are proved and 1 is refuted"."""
    counts = Counter(each.verdict for each in results)
    if len(counts) == 1:
        subject = {1: f"the one {one} is", 2: f"both {many} are"}
        return f"{subject.get(len(results), f'all {len(results)} {many} are')} {results[0].verdict}"
    shares = [f"{n} {'is' if n == 1 else 'are'} {each}" for each in Verdict if (n := counts[each])]
    return f"of {len(results)} {many}, {listed(shares)}"


def controls_caught(results: Sequence[ClaimResult]) -> str:
    controls = real_controls(results)
    return f"{sum(each.caught for each in controls)}/{len(controls)}" if controls else "–"


def conclusion(results: Results) -> str:
    """The whole run in one sentence."""
    main, studies = main_result(results), results.studies
    clauses = [answer(main, results.paper)] if main else []
    if len(results.claims) > bool(main):
        clauses.append(tally(results.claims, "claim", "claims"))
    if studies and (not clauses or any(each.verdict in FAILURES for each in studies)):
        clauses.append(tally(studies, "experiment", "experiments"))
    sentence = "; ".join(clauses) or "nothing was checked"
    return f"{sentence if main else sentence[0].upper() + sentence[1:]}."


def caveats(results: Results) -> Iterator[str]:
    """What a reader must know about this run before its verdicts."""
    plan = results.plan
    if plan.minutes:
        yield f"To fit `--budget {plan.minutes:g}`, this run used the {plan.profile} profile."
    if names := [verbatim(c.id) for c in results.checks if c.outcome.reason == "over-budget"]:
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
        yield f"There was no time for {listed(names)}."
    not_run = [check for check in results.checks if check.verdict is Verdict.NOT_RUN]
    if skipped := [check for check in not_run if check.outcome.reason != "over-budget"]:
        yield (
            f"Not run: {counted(len(skipped), 'check')} by Coq. {skipped[0].summary} "
            "`make proofs` sets it up, or names the versions."
        )
    if results.omitted:
        yield f"This report is partial: it leaves out {counted(len(results.omitted), 'claim')}."
    yield from results.not_checked
    if plan.setting:
        yield from _on_own_problem(results)
    if results.reused_tests or results.reused_runs:
        yield (
            f"Reused from the cache: {counted(len(results.reused_tests), 'finished test')} and "
            f"{counted(results.reused_runs, 'long run')}. `--no-cache` recomputes them."
        )
    yield from (f"This run did not confirm {e.id}." for e in results.errata if not e.confirmed)


def _on_own_problem(results: Results) -> Iterator[str]:
    setting = results.plan.setting
    checks = [check for check in results.checks if check.setting == setting]
    verdicts = Counter(check.verdict for check in checks)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()) or "none"
    yield f"Checks at your problem ({setting}): {counts}. The others use their own sizes."
    if eased := sum(bool(check.outcome.eased) for check in checks):
        yield (
            f"At this size, {counted(eased, 'check')} tested a cheaper statement, such as one "
            "with a larger δ. The pages say which."
        )
    if verdicts[Verdict.OUTSIDE_HYPOTHESES]:
        yield (
            "Your settings are outside the paper's hypotheses. "
            "The verdicts rest on the other checks."
        )
