"""A user's own claims, from a Python file."""

import re
import runpy
import sys
import traceback
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, get_args

from theory_check.checker.budget import REPORT_FALSE_ALARM, RESERVE
from theory_check.checker.errors import InputError
from theory_check.checker.model import COQ_KINDS, Check, Claim, Control, Kind
from theory_check.checker.validation import require_choice
from theory_check.papers.lee_oh_2024 import CLAIM_IDS

_PAGES = ("readme", "errata", "erratum", "results", "figures")
_KINDS = tuple(kind for kind in get_args(Kind) if kind not in COQ_KINDS)


def load_own_claims(paths: Sequence[Path], taken: Collection[str]) -> list[Claim]:
    """Every Claim at the top level of the files. Their Monte Carlo checks share the reserve."""
    claims = [claim for path in paths for claim in _claims_in(path)]
    _require_parts("claim", claims, Claim)
    for claim in claims:
        _require_well_formed(claim, [*taken, *_PAGES], [*CLAIM_IDS, *(each.id for each in claims)])
    try:
        TopologicalSorter({claim.id: claim.rests_on for claim in claims}).prepare()
    except CycleError as error:
        raise InputError(f"these claims rest on one another: {', '.join(error.args[1])}") from error
    sampled = sum(check.kind == "monte-carlo" for claim in claims for check in claim.checks)
    share = REPORT_FALSE_ALARM * RESERVE / max(sampled, 1)

    def funded(check: Check) -> Check:
        return replace(check, false_alarm=share if check.kind == "monte-carlo" else 0.0)

    return [replace(claim, checks=list(map(funded, claim.checks))) for claim in claims]


def run_file(path: Path) -> dict[str, Any]:
    """The names that a user's file defines. As with a script, it may import its neighbours."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    sys.path.append(str(path.resolve().parent))
    try:
        return runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise InputError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error


def _claims_in(path: Path) -> list[Claim]:
    found = {
        id(item): item
        for value in run_file(path).values()
        for item in (value if isinstance(value, list | tuple) else [value])
        if isinstance(item, Claim)
    }
    if not found:
        raise InputError(f"{path} has no Claim, or list of them, at its top level")
    return list(found.values())


def _require_parts(noun: str, parts: Any, kind: type) -> None:
    if not isinstance(parts, list | tuple) or not all(isinstance(each, kind) for each in parts):
        raise InputError(f"{noun}s must be a list of tc.{kind.__name__}")
    for name, count in Counter(str(each.id) for each in parts).items():
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
            raise InputError(f"the {noun} id {name!r} must be up to 60 of a–z, 0–9, - and _")
        if count > 1:
            raise InputError(f"two {noun}s have the id {name!r}")


def _require_well_formed(claim: Claim, taken: Collection[str], known: Collection[str]) -> None:
    try:
        if claim.id in taken:
            raise InputError("the report already uses this id")
        _require_parts("check", claim.checks, Check)
        if not claim.checks:
            raise InputError("it has no check")
        if not isinstance(claim.rests_on, list | tuple):
            raise InputError("rests_on must be a list of ids")
        for name in claim.rests_on:
            require_choice("claim in rests_on", name, known)
        texts = [claim.id, claim.title, claim.statement, claim.source]
        for check in claim.checks:
            require_choice("kind", check.kind, _KINDS)
            _require_parts("control", check.controls, Control)
            if check.problems:
                raise InputError(
                    "`problems` is for the paper's claims; give each size its own check"
                )
            texts += [check.statement, *(control.description for control in check.controls)]
        if not all(isinstance(text, str) for text in texts):
            raise InputError("its id, title, statements and descriptions must be strings")
    except ValueError as error:
        raise InputError(f"claim {claim.id}: {error}") from error
