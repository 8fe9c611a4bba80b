"""Several tests as one."""

from collections.abc import Callable, Mapping, Sequence

from theory_check.checker.check import Trial
from theory_check.checker.outcome import Outcome, weakest


def all_of(parts: Mapping[str, Outcome]) -> Outcome:
    """The outcome of the part that came closest to failing, with every part kept beside it."""
    verdict = weakest(part.verdict for part in parts.values())
    worst = [name for name, part in parts.items() if part.verdict is verdict]
    name = max(worst, key=lambda each: parts[each].closeness or 0)
    closest = parts[name]
    if len(parts) == 1:
        return closest.having(parts=parts)
    sampled = [part.samples for part in parts.values() if part.samples is not None]
    is_tied = sum((parts[each].closeness or 0) == (closest.closeness or 0) for each in worst) > 1
    rank = "one" if is_tied else "the worst"
    return closest.having(
        summary=f"{closest.summary} That is {rank} of {len(parts)} cases: “{name}”.",
        gist=closest.gist or closest.summary,
        detects=_detected(parts),
        samples=sum(sampled) if sampled else None,
        witness=None if closest.witness is None else {"case": name, **closest.witness},
        contradicted=any(part.contradicted for part in parts.values()),
        parts=parts,
    )


def _detected(parts: Mapping[str, Outcome]) -> str:
    """What the cases detect: once if they agree, and otherwise for each."""
    found = {name: part.detects for name, part in parts.items() if part.detects}
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    return "; ".join(f"{detects} ({name})" for name, detects in found.items())


def for_each(trial: Trial, names: Sequence[str], test: Callable[[Trial, str], Outcome]) -> Outcome:
    """Run `test` for each name, with its own streams and its part of the false-alarm rate."""
    return all_of({name: test(branch, name) for name, branch in trial.split(names).items()})
