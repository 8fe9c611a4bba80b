"""Which of a claim's checks, cases and figures a page puts first."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from theory_check.checker.outcome import COQ_PREMISES, Outcome, Verdict, weakest
from theory_check.checker.plots import Plot
from theory_check.checker.results import BUILT_IN, CheckResult, ClaimResult, ControlResult

FAILURES = (Verdict.REFUTED, Verdict.INCONCLUSIVE)
_SHARED_BY = 4


def closest_case(outcome: Outcome) -> Outcome:
    """The case that came nearest to its limit, among those that measure what the outcome does."""
    if not outcome.margin:
        return outcome
    cases = (
        case
        for case in outcome.parts.values()
        if case.margin and (case.verdict, _quantity(case)) == (outcome.verdict, _quantity(outcome))
    )
    return max([outcome, *cases], key=_nearness)


def setting_of(check: CheckResult) -> str:
    """That of its closest case."""
    return closest_case(check.outcome).setting or check.outcome.setting or str(check.setting or "")


def case_name(outcome: Outcome) -> str:
    """That of the closest case, if there are several."""
    margin = closest_case(outcome).margin
    names = (name for name, case in outcome.parts.items() if margin and case.margin is margin)
    return next(names, "") if len(outcome.parts) > 1 else ""


def _quantity(outcome: Outcome) -> str:
    return outcome.margin.quantity if outcome.margin else ""


def _nearness(outcome: Outcome) -> tuple[float, float]:
    used = outcome.margin.used if outcome.margin else math.nan
    return 0 if math.isnan(used) else used, outcome.closeness or 0


def at_each_problem(result: ClaimResult, check: CheckResult) -> list[CheckResult]:
    return [each for each in result.checks if each.check.id == check.check.id]


def _at_worst_problem(group: Sequence[CheckResult]) -> CheckResult:
    """A user's own problem is preferred to the built-in one beside it, unless that one fails."""
    group = [each for each in group if f"@{BUILT_IN}" not in each.id or each.verdict in FAILURES]
    verdict = weakest(each.verdict for each in group)
    alike = (each for each in group if each.verdict is verdict)
    return max(alike, key=lambda each: _nearness(closest_case(each.outcome)))


def ranked_checks(result: ClaimResult) -> list[CheckResult]:
    """Each check at its worst problem, with failures first.

    Then come the headline and the checks that measure the same quantity, the closest first.
    """
    groups = {each.check.id: at_each_problem(result, each) for each in result.checks}
    checks = {name: _at_worst_problem(group) for name, group in groups.items()}
    headline = checks.get(result.claim.headline)
    quantity = _quantity(headline.outcome) if headline else ""

    def rank(each: CheckResult) -> tuple[float, ...]:
        leads = each.check.id == result.claim.headline or "" != quantity == _quantity(each.outcome)
        return (
            each.verdict is not Verdict.REFUTED,
            each.verdict not in FAILURES,
            not each.verdict.counts,
            -_nearness(closest_case(each.outcome))[0] if leads else math.inf,
            each.outcome.margin is None,
        )

    return sorted(checks.values(), key=rank)


def measurements(result: ClaimResult) -> list[CheckResult]:
    """The ranked checks that ran, without Coq's proofs."""
    return [
        each
        for each in ranked_checks(result)
        if each.check.kind not in ("kernel", "cited") and each.verdict is not Verdict.NOT_RUN
    ]


def leading(result: ClaimResult) -> list[CheckResult]:
    """Those that a page shows outside its folds: the first two, the headline, and every failure."""
    return [
        each
        for place, each in enumerate(measurements(result))
        if place < 2 or each.verdict in FAILURES or each.check.id == result.claim.headline
    ]


def first_limit(checks: Sequence[CheckResult]) -> list[CheckResult]:
    """The one whose blind spot a page shows outside its folds, if there is one."""
    return [each for each in checks if each.verdict.counts and each.outcome.blind_spot][:1]


def is_set_aside(check: CheckResult) -> bool:
    """It is no evidence, and a reader could take it for some, for or against."""
    if check.verdict is Verdict.ILLUSTRATION:
        return bool(check.outcome.margin and check.outcome.margin.used > 1)
    return check.verdict in (Verdict.VACUOUS, Verdict.OUTSIDE_HYPOTHESES)


def coq_statements(check: CheckResult) -> list[str]:
    """As Coq prints them, without what `coq_premises` gives once for the whole report."""
    statements = takewhile(lambda line: line != COQ_PREMISES, check.outcome.formal)
    return [each.removesuffix(": Prop").rstrip() for each in statements]


def coq_premises(results: Iterable[ClaimResult]) -> list[str]:
    """The imports and the axioms. They differ between checks only if some proof failed."""
    checks = (check for result in results for check in result.kernel_checks)
    blocks = ("\n".join(each.outcome.formal[len(coq_statements(each)) :]) for each in checks)
    return list(dict.fromkeys(filter(None, blocks)))


def shared_departures(results: Iterable[ClaimResult]) -> list[str]:
    """Those that so many claims have that the summary lists them once."""
    counts = Counter(each for result in results for each in result.claim.departures)
    return [each for each, count in counts.items() if count >= _SHARED_BY]


def real_controls(results: Iterable[ClaimResult]) -> list[ControlResult]:
    """Without those of Coq's proofs. Coq refuses a proof for any other statement, true or false."""
    return [
        control
        for result in results
        for check in measurements(result)
        if check.verdict.counts
        for control in check.controls
    ]


def plots(check: CheckResult) -> dict[str, Plot]:
    """A check's plots, by the path of each one's file. Its controls join the first."""
    stem, outcome = f"figures/{check.id.replace('@', '.')}", check.outcome
    overlays = [
        replace(drawn.series[0], label=f"control: {each.control.description}", style="control")
        for each in check.controls
        if each.control.drawn and (drawn := each.outcome.plot)
    ]
    plot = outcome.plot
    if any(plot is case.plot for case in outcome.parts.values()):  # show the case that is quoted
        plot = closest_case(outcome).plot or plot
    main = plot and replace(plot, series=[*plot.series, *overlays])
    return {
        f"{stem}.{place}.png" if place else f"{stem}.png": each
        for place, each in enumerate([main, *outcome.exhibits])
        if isinstance(each, Plot)
    }


def all_plots(result: ClaimResult) -> dict[str, Plot]:
    """Those of a page. A check is drawn only at its worst problem."""
    return {path: plot for check in measurements(result) for path, plot in plots(check).items()}


def main_plot(result: ClaimResult, featured: str = "") -> dict[str, Plot]:
    """At most one, and by preference that of the check which the summary features.

    Under a failure, the picture of a check that passed would mislead.
    """
    checks = sorted(measurements(result), key=lambda each: each.id != featured)
    checks = [each for each in checks if each.verdict in FAILURES] or checks
    return dict([found for check in checks for found in plots(check).items()][:1])
