"""A user's paper or claims, from a Python file."""

import runpy
import sys
import traceback
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from theory_check.checker.errors import InputError
from theory_check.checker.model import Claim
from theory_check.checker.paper import Paper
from theory_check.checker.well_formed import require_claims

Wanted = TypeVar("Wanted")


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
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{path}{''.join(lines[-1:])}: {kind}{error}") from error


def paper_in(path: Path) -> Paper:
    """One that the file only loaded from this package does not count."""
    papers = [paper for paper in _at_top_level(path, Paper) if paper.file]
    if len(papers) != 1:
        raise InputError(f"{path} must define one Paper at its top level, and has {len(papers)}")
    return replace(papers[0], file=str(path))


def with_claims(paper: Paper, paths: Sequence[Path]) -> Paper:
    """The paper, with every Claim at the top level of the files added."""
    claims = []
    for path in paths:
        if not (found := _at_top_level(path, Claim)):
            raise InputError(f"{path} has no Claim, or list of them, at its top level")
        claims += found
    require_claims(claims, has_coq=False)
    for claim in claims:
        if claim.id in [each.id for each in paper.everything]:
            raise InputError(f"claim {claim.id}: the report already uses this id")
        if any(check.problems for check in claim.checks):
            raise InputError(
                f"claim {claim.id}: `problems` is for a whole paper; give each size its own check"
            )
    return replace(paper, added=[*paper.added, *claims])


def _at_top_level(path: Path, kind: type[Wanted]) -> list[Wanted]:
    found = {
        id(item): item
        for value in run_file(path).values()
        for item in (value if isinstance(value, list | tuple) else [value])
        if isinstance(item, kind)
    }
    return list(found.values())
